// Worlds on the application's job system.
#include <atomic>
#include <barrier>
#include <cfenv>
#include <filesystem>
#include <stdexcept>
#include <thread>

#include "solver/support/executor.hpp"
#include "tests/support/support.hpp"

namespace throng::test {
namespace {

/// Runs the parts in reverse on the calling thread, and rounds upwards as it does.
struct BackwardJobs : JobSystem {
  int offered = 3;
  int calls = 0;
  int most_parts = 0;

  [[nodiscard]] int threads() const override { return offered; }
  void run(Job& job, int parts) override {
    ++calls;
    most_parts = std::max(most_parts, parts);
    const int mode = std::fegetround();
    std::fesetround(FE_UPWARD);
    for (int part = parts; part-- > 0;) job.run(part);
    EXPECT_EQ(std::fegetround(), FE_UPWARD);
    std::fesetround(mode);
  }
};

/// Two threads of its own. The caller only waits.
class PooledJobs : public JobSystem {
 public:
  PooledJobs() {
    for (std::thread& worker : workers_) worker = std::thread([this] { serve(); });
  }
  PooledJobs(const PooledJobs&) = delete;
  PooledJobs& operator=(const PooledJobs&) = delete;
  ~PooledJobs() override {
    job_ = nullptr;
    meeting_.arrive_and_wait();
    for (std::thread& worker : workers_) worker.join();
  }

  [[nodiscard]] int threads() const override { return 2; }
  void run(Job& job, int parts) override {
    job_ = &job;
    left_ = parts;
    meeting_.arrive_and_wait();
    meeting_.arrive_and_wait();
  }

 private:
  void serve() {
    for (meeting_.arrive_and_wait(); job_ != nullptr; meeting_.arrive_and_wait()) {
      if (const int part = --left_; part >= 0) job_->run(part);
      meeting_.arrive_and_wait();
    }
  }

  std::barrier<> meeting_{3};
  Job* job_ = nullptr;
  std::atomic<int> left_ = 0;
  std::array<std::thread, 2> workers_;
};

/// Three tiles of balls that fall into each other.
World heap_on(JobSystem* jobs, int threads = 0) {
  World world({.substeps = 3, .threads = threads, .jobs = jobs});
  world.add_plane({});
  Random random(1);
  for (int i = 0; i < 2200; ++i)
    world.add(ball({1.0 * (i % 30), 0.5 + std::floor(i / 900.0), 1.0 * (i / 30 % 30)}, random.in_cube(-0.1, 0.1)));
  return world;
}

auto outcome_on(JobSystem* jobs, int threads = 0) {
  World world = heap_on(jobs, threads);
  for (int step = 0; step < 2; ++step) world.step(Lab::dt);
  std::vector<Ray> rays;
  rays.reserve(300);
  for (int i = 0; i < 300; ++i) rays.push_back({.origin = {0.1 * i, 9, 3}, .direction = {0, -1, 0.1}});
  return std::tuple(world.hash(), world.contacts().size(), world.cast_rays(rays));
}

/// Of this process, or 0 where the system does not list them.
std::ptrdiff_t threads_alive() {
  std::error_code unlisted;
  return std::distance(std::filesystem::directory_iterator("/proc/self/task", unlisted), {});
}

TEST(Jobs, GiveTheSameBitsOnAnyThreadsAndStartNone) {
  const auto expected = outcome_on(nullptr, 1);
  PooledJobs pool;
  const std::ptrdiff_t before = threads_alive();
  EXPECT_EQ(outcome_on(&pool), expected);
  BackwardJobs backward;
  EXPECT_EQ(outcome_on(&backward), expected);
  EXPECT_EQ(backward.most_parts, 3);
  EXPECT_LE(threads_alive(), before);
}

TEST(Jobs, OutliveRestoringAndFollowTheSettings) {
  BackwardJobs jobs;
  World world = heap_on(&jobs, 2);
  EXPECT_EQ(world.threads(), 2);
  const std::vector<Ray> rays(300, {.direction = {0, 1, 0}});
  const auto uses_jobs = [&] {
    static_cast<void>(world.cast_ray(rays[0]));
    jobs.calls = 0;
    static_cast<void>(world.cast_rays(rays));
    const bool for_rays = std::exchange(jobs.calls, 0) > 0;
    world.step(Lab::dt / 4);
    EXPECT_EQ(for_rays, jobs.calls > 0);
    return for_rays;
  };
  world.restore(heap_on(nullptr, 1).save());
  world.roll_back(world.rollback_point());
  EXPECT_EQ(world.settings().jobs, &jobs);
  EXPECT_TRUE(uses_jobs());
  EXPECT_EQ(jobs.most_parts, 2);

  WorldSettings settings = world.settings();
  settings.jobs = nullptr;
  world.set_settings(settings);
  EXPECT_FALSE(uses_jobs());
  settings.jobs = &jobs;
  jobs.offered = 0;
  EXPECT_TRUE(refuses(world, {"jobs.threads()"}, [&] { world.set_settings(settings); }));
  EXPECT_EQ(world.settings().jobs, nullptr);
}

TEST(Jobs, RunEachTaskOnceAndPassOnExceptionsFromOtherThreads) {
  PooledJobs pool;
  const detail::Executor executor(pool, 0);
  for (std::size_t count = 0; count < 20; ++count) {
    std::vector<int> runs(count);
    std::array<std::size_t, 2> by_worker{};
    executor.for_each(count, [&](std::size_t i, std::size_t worker) {
      ++runs[i];
      ++by_worker.at(worker);
    });
    EXPECT_EQ(runs, std::vector(count, 1));
    EXPECT_EQ(by_worker[0] + by_worker[1], count);
    const auto fail = [](std::size_t /*task*/, std::size_t /*worker*/) { throw std::length_error("task"); };
    EXPECT_THROW(executor.for_each(count + 1, fail), std::length_error);
  }
}

}  // namespace
}  // namespace throng::test
