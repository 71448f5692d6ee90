// The executor on oneTBB. Each world has an arena of its own, and leaves `global_control` to the application.
#include <algorithm>

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "solver/support/executor.hpp"

namespace throng::detail {

struct Executor::Pool {
  explicit Pool(int threads) : arena(threads) {}

  tbb::task_arena arena;
};

Executor::Executor(int threads, std::optional<int> quota) {
  const auto allowed = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  const int cores = tbb::info::default_concurrency();
  const int wanted = threads > 0 ? threads : std::min(cores, quota.value_or(cores));
  threads_ = static_cast<int>(std::min(static_cast<std::size_t>(wanted), allowed));
}

Executor::Executor(Executor&&) noexcept = default;
Executor& Executor::operator=(Executor&&) noexcept = default;
Executor::~Executor() = default;

void Executor::run_on_pool(const Loop& loop) const {
  if (!pool_) pool_ = std::make_unique<Pool>(threads_);
  pool_->arena.execute([&] {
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
