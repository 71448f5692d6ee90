// The executor on oneTBB. Each world has an arena of its own, and leaves `global_control` to the application.
#include <algorithm>
#include <tuple>

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <pthread.h>

#include "solver/support/executor.hpp"

namespace throng::detail {
namespace {

/// Set in a child of `fork` whose parent had a pool. It has none of oneTBB's threads, and they may have held oneTBB's
/// locks, so it must keep out of oneTBB altogether.
bool pool_threads_are_lost = false;

}  // namespace

struct Executor::Pool {
  explicit Pool(int threads) : arena(std::make_unique<tbb::task_arena>(threads)) {
    [[maybe_unused]] static const int once = ::pthread_atfork(nullptr, nullptr, [] { pool_threads_are_lost = true; });
  }
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool() {
    if (pool_threads_are_lost) std::ignore = arena.release();
  }

  std::unique_ptr<tbb::task_arena> arena;
};

Executor::Executor(int threads, std::optional<int> quota) {
  if (pool_threads_are_lost) return;
  const auto allowed = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  const int cores = tbb::info::default_concurrency();
  const int wanted = threads > 0 ? threads : std::min(cores, quota.value_or(cores));
  threads_ = static_cast<int>(std::min(static_cast<std::size_t>(wanted), allowed));
}

Executor::Executor(Executor&&) noexcept = default;
Executor& Executor::operator=(Executor&&) noexcept = default;
Executor::~Executor() = default;

void Executor::run_on_pool(const Loop& loop) const {
  if (pool_threads_are_lost) {
    loop.run_part(0, loop.count, 0);
    return;
  }
  if (!pool_) pool_ = std::make_unique<Pool>(threads_);
  pool_->arena->execute([&] {
    tbb::parallel_for(
        tbb::blocked_range<std::size_t>(0, loop.count),
        [&](const tbb::blocked_range<std::size_t>& part) {
          loop.run_part(part.begin(), part.end(),
                        static_cast<std::size_t>(tbb::this_task_arena::current_thread_index()));
        },
        tbb::simple_partitioner());
  });
}

}  // namespace throng::detail
