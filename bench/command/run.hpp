// `throng run`: steps a scene, writes the files asked for, and prints a report.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "bench/command/cluster.hpp"
#include "bench/scenes/scene_options.hpp"

namespace throng::bench {

struct RunOptions : SceneOptions {
  static constexpr std::size_t usual_steps = 600;
  static constexpr std::size_t most_steps = 1'000'000'000'000;

  std::optional<std::size_t> steps;
  std::optional<double> time;
  std::optional<std::string> state_file;
  std::optional<std::string> contacts_file;
  std::optional<std::string> checkpoint_file;
  double seconds_between_saves = 600;  ///< Of wall time.
  std::optional<std::string> record_file;
  bool records_contacts = false;
  std::optional<std::string> series_file;
  std::size_t steps_per_frame = 1;  ///< And for each row of the series.
  bool json = false;
};

/// Returns false if a step failed, or a file could not be written. The cause has then been printed.
/// `options.ranks` are those of the cluster, and all call it together.
[[nodiscard]] bool run(const RunOptions& options, const Cluster& cluster);

}  // namespace throng::bench
