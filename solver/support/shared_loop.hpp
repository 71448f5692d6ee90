// The executor on the application's job system.
#pragma once

#include <atomic>
#include <cstddef>
#include <vector>

#include <throng/jobs.hpp>

#include "solver/support/function_ref.hpp"

namespace throng::detail {

/// Runs a loop as one job, with a part for each worker. A part takes its own share of the tasks, which keeps the same
/// tiles with the same worker from loop to loop, and then helps with the others. So parts that start late cost little,
/// and the application need not number its threads.
class SharedLoop {
 public:
  SharedLoop(JobSystem& system, int workers) : system_(system), shares_(static_cast<std::size_t>(workers)) {}

  /// As `Executor::for_each`. After an exception no more tasks are begun.
  void run(std::size_t count, FunctionRef<std::size_t, std::size_t> task);

 private:
  struct alignas(64) Share {
    std::atomic<std::size_t> next = 0;
    std::size_t end = 0;
  };
  class Parts;

  JobSystem& system_;
  std::vector<Share> shares_;
};

}  // namespace throng::detail
