// Times the phases of a step.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <span>

#include <throng/report.hpp>

#include "solver/support/executor.hpp"

namespace throng::detail {

enum class Phase : std::uint8_t {
  thrusters,
  bounds,
  sort,
  pairs,
  contacts,
  masses,
  impacts,
  passes,
  joints,
  pace,
  poses,
  sleep,
  events,
  processes
};

class PhaseClock {
 public:
  /// Steps that start while it is stopped have no times.
  void set_running(bool running) { running_ = running; }

  void start(const Executor& executor) {
    parallel_before_ = executor.parallel_seconds();
    for (PhaseTime& phase : phases_) phase.seconds = 0;
    if (running_) last_ = Clock::now();
  }

  /// Books the time since the last call to `phase`.
  void book(Phase phase) {
    if (!running_) return;
    const Clock::time_point now = Clock::now();
    phases_[static_cast<std::size_t>(phase)].seconds += std::chrono::duration<double>(now - last_).count();
    last_ = now;
  }

  [[nodiscard]] std::span<const PhaseTime> phases() const { return phases_; }
  /// The time since `start` that more threads could have shared.
  [[nodiscard]] double parallel_seconds(const Executor& executor) const {
    return running_ ? executor.parallel_seconds() - parallel_before_ : 0;
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::array<PhaseTime, 14> phases_{{{"thrusters"},
                                     {"bounds"},
                                     {"sort"},
                                     {"pairs"},
                                     {"contacts"},
                                     {"masses"},
                                     {"impacts"},
                                     {"passes"},
                                     {"joints"},
                                     {"pace"},
                                     {"poses"},
                                     {"sleep"},
                                     {"events"},
                                     {"processes"}}};
  Clock::time_point last_;
  double parallel_before_ = 0;
  bool running_ = true;
};

}  // namespace throng::detail
