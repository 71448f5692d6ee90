// Shows on standard error how far a run has come, if that is a terminal.
#pragma once

#include <chrono>
#include <cstddef>
#include <string_view>

namespace throng::bench {

class ProgressBar {
 public:
  explicit ProgressBar(std::size_t steps);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar(ProgressBar&&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ProgressBar& operator=(ProgressBar&&) = delete;
  /// Wipes the bar, so that a summary or an error starts on a clean line.
  ~ProgressBar();

  /// Call it after each step: it draws at most ten times a second.
  void show(std::size_t steps_done);

  /// Prints a message on standard error, in place of any bar.
  static void say(std::string_view message);

 private:
  using Clock = std::chrono::steady_clock;

  std::size_t steps_;
  bool on_terminal_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_drawing_ = start_;
  std::size_t drawn_width_ = 0;
};

}  // namespace throng::bench
