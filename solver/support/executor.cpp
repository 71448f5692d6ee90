// What all kinds of pool share.
#include "solver/support/executor.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "core/float_mode.hpp"
#include "solver/support/checks.hpp"

namespace throng::detail {
namespace {

thread_local const Executor* lent_executor = nullptr;

}  // namespace

Executor::Loan::Loan(const Executor* lent) : before_(std::exchange(lent_executor, lent)) {}
Executor::Loan::~Loan() { lent_executor = before_; }

const Executor& Executor::this_thread() {
  static const Executor alone(1, std::nullopt);
  return alone;
}

std::size_t Executor::workers() const {
  return static_cast<std::size_t>(lent_executor == nullptr ? threads_ : lent_executor->threads_);
}

Executor::Executor(JobSystem& jobs, int threads) : Executor(1, std::nullopt) {
  const int offered = jobs.threads();
  Subject("settings").in_range("jobs.threads()", offered, 1, 4096);
  threads_ = threads > 0 ? std::min(threads, offered) : offered;
  jobs_ = std::make_unique<SharedLoop>(jobs, threads_);
}

void Executor::Loop::run_part(std::size_t first, std::size_t last, std::size_t worker) const {
  const StandardFloatMode mode;
  for (std::size_t i = first; i < last; ++i) task(i, worker);
}

void Executor::for_each(std::size_t count, FunctionRef<std::size_t, std::size_t> task) const {
  // A loan has set the floating-point mode, and reading that waits for all arithmetic under way.
  if (count == 1 && lent_executor != nullptr) {
    task(0, 0);
    return;
  }
  const Loop loop{count, task};
  if (loop.count <= 1) {
    loop.run_part(0, loop.count, 0);
    return;
  }
  const auto start = std::chrono::steady_clock::now();
  const Executor& runner = lent_executor == nullptr ? *this : *lent_executor;
  if (runner.threads_ == 1) {
    loop.run_part(0, loop.count, 0);
  } else if (runner.jobs_) {
    runner.jobs_->run(count, task);
  } else {
    runner.run_on_pool(loop);
  }
  parallel_seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace throng::detail
