// What a run cost and how it ended, for people and for programs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <throng/io.hpp>

#include "bench/command/cluster.hpp"
#include "bench/command/losses.hpp"
#include "solver/support/team.hpp"

namespace throng::bench {

/// The times and starting totals of a run, which the world does not keep.
struct RunRecord {
  std::string scene;
  Totals at_start{};
  std::size_t steps = 0;
  bool interrupted = false;  ///< Whether a signal cut the steps short.
  double seconds = 0;        ///< Of stepping alone.
  double parallel_seconds = 0;
  std::vector<PhaseTime> phases{};  ///< Summed over the steps.
  std::uint64_t substeps = 0;       ///< The most that any body took in each step, summed.
  int most_substeps = 0, most_rounds = 0;
  std::size_t limited_steps = 0;
  std::size_t broken_joints = 0;
  std::size_t entered = 0, left = 0;  ///< Of sensors.
  Traffic traffic{};                  ///< Of this rank, in the steps alone.
  LostBodies lost{};
  std::vector<std::string> warnings{};
  std::optional<std::string> error{};  ///< Why the step after the last one failed.

  void add_step(double step_seconds, const StepStatistics& statistics);
  void add_traffic(const Traffic& before, const Traffic& after);
  void add_events(const Events& events);
  /// A time that was summed over the run, as milliseconds a step.
  [[nodiscard]] double ms_per_step(double total_seconds) const;
};

/// m/s, over all bodies.
double rms_speed(const World& world);

/// The state hash, as 16 hexadecimal digits.
std::string hash_text(const World& world);

/// What the user must know of the steps before trusting the result.
std::vector<std::string> warnings_of(const RunRecord& record, const World& world);

// Ranks call these together.
std::string text_report(const RunRecord& record, const io::Scene& scene);
std::string json_report(const RunRecord& record, const io::Scene& scene);

}  // namespace throng::bench
