// The one place where work meets threads. Every stage is a loop over tasks that the data alone defines.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "core/float_mode.hpp"
#include "solver/support/control_groups.hpp"
#include "solver/support/function_ref.hpp"
#include "solver/support/shared_loop.hpp"

namespace throng::detail {

/// Runs on the application's job system if there is one. Otherwise on oneTBB, or with THRONG_STD_THREADS on a twin that
/// ThreadSanitizer can follow.
class Executor {
 public:
  /// `threads` is 0 for one on each core, but no more than `quota`. More would use up the quota early in each period,
  /// and then all stand still.
  explicit Executor(int threads, std::optional<int> quota = cpu_quota());
  /// `threads` is 0 for all that the system has. Throws `InputError` if that is out of range.
  Executor(JobSystem& jobs, int threads);
  Executor(const Executor&) = delete;
  Executor(Executor&&) noexcept;
  Executor& operator=(const Executor&) = delete;
  Executor& operator=(Executor&&) noexcept;
  ~Executor();

  /// While it lives, the loops that this thread begins on any executor run on `lent`. Null gives each its own back.
  /// Never lend one with a job system: a thread that waits for it may turn to another world.
  class Loan {
   public:
    explicit Loan(const Executor* lent);
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan();

   private:
    const Executor* before_;
    StandardFloatMode mode_;
  };

  /// Runs every task on the thread that calls it.
  [[nodiscard]] static const Executor& this_thread();

  [[nodiscard]] int threads() const { return threads_; }
  /// The threads that a loop would have now, which differ under a `Loan`.
  [[nodiscard]] std::size_t workers() const;

  /// The time spent so far in loops of more than one task, which more threads could share.
  [[nodiscard]] double parallel_seconds() const { return parallel_seconds_; }

  /// Calls `task(i, worker)` for each i below `count`, and waits. `worker` is below `workers()`, and no two calls that
  /// run at once share it. Tasks run in the standard floating-point mode. An exception reaches the caller.
  void for_each(std::size_t count, FunctionRef<std::size_t, std::size_t> task) const;

 private:
  struct Loop {
    std::size_t count;
    FunctionRef<std::size_t, std::size_t> task;

    void run_part(std::size_t first, std::size_t last, std::size_t worker) const;
  };
  struct Pool;

  void run_on_pool(const Loop& loop) const;

  int threads_ = 1;
  mutable double parallel_seconds_ = 0;
  mutable std::unique_ptr<Pool> pool_;  ///< Made for the first loop that needs it.
  std::unique_ptr<SharedLoop> jobs_;
};

}  // namespace throng::detail
