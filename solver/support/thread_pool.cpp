// The executor on plain threads. ThreadSanitizer cannot see into a oneTBB that was not built for it.
#include <algorithm>
#include <atomic>
#include <barrier>
#include <exception>
#include <thread>
#include <utility>
#include <vector>

#include "solver/support/executor.hpp"

namespace throng::detail {

struct Executor::Pool {
  explicit Pool(int threads) : meeting(threads), errors(static_cast<std::size_t>(threads)) {
    for (std::size_t worker = 1; worker < errors.size(); ++worker) {
      workers.emplace_back([this, worker] {
        while (work(worker)) {
        }
      });
    }
  }
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;

  ~Pool() {
    loop = nullptr;
    meeting.arrive_and_wait();
    for (std::thread& worker : workers) worker.join();
  }

  /// Takes part in one loop. Returns false when there will be no more.
  bool work(std::size_t worker) {
    meeting.arrive_and_wait();
    if (loop == nullptr) return false;
    try {
      for (std::size_t i = next++; i < loop->count; i = next++) loop->run_part(i, i + 1, worker);
    } catch (...) {
      errors[worker] = std::current_exception();
    }
    meeting.arrive_and_wait();
    return true;
  }

  std::barrier<> meeting;
  const Loop* loop = nullptr;
  std::atomic<std::size_t> next = 0;
  std::vector<std::exception_ptr> errors;
  std::vector<std::thread> workers;
};

Executor::Executor(int threads, std::optional<int> quota) {
  const int cores = std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
  threads_ = threads > 0 ? threads : std::min(cores, quota.value_or(cores));
}

Executor::Executor(Executor&&) noexcept = default;
Executor& Executor::operator=(Executor&&) noexcept = default;
Executor::~Executor() = default;

void Executor::run_on_pool(const Loop& loop) const {
  if (!pool_) pool_ = std::make_unique<Pool>(threads_);
  pool_->loop = &loop;
  pool_->next = 0;
  pool_->work(0);
  std::exception_ptr failure;
  for (std::exception_ptr& error : pool_->errors) {
    if (error) failure = std::exchange(error, nullptr);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace throng::detail
