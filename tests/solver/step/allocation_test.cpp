// A steady step allocates nothing. To see that, this file replaces the program's `operator new` with one that counts.
#include <atomic>
#include <cstdlib>
#include <latch>
#include <new>

#if !THRONG_STD_THREADS
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#endif

#include <throng/step_all.hpp>

#include "tests/support/support.hpp"

namespace {

std::atomic<std::size_t> allocations = 0;
std::atomic<std::size_t> failing_allocation = SIZE_MAX;

[[gnu::noinline]] void* allocate(std::size_t bytes, std::size_t alignment = alignof(std::max_align_t)) {
  if (allocations.fetch_add(1, std::memory_order_relaxed) == failing_allocation) throw std::bad_alloc();
  void* memory = nullptr;
  if (posix_memalign(&memory, alignment, bytes) != 0) std::abort();
  return memory;
}

[[gnu::noinline]] void release(void* memory) { std::free(memory); }

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
void* operator new(std::size_t bytes) { return allocate(bytes); }
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  try {
    return allocate(bytes);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}
void* operator new(std::size_t bytes, std::align_val_t to) { return allocate(bytes, static_cast<std::size_t>(to)); }
void operator delete(void* memory) noexcept { release(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { release(memory); }
void operator delete(void* memory, std::align_val_t /*to*/) noexcept { release(memory); }
void operator delete(void* memory, std::size_t /*bytes*/, std::align_val_t /*to*/) noexcept { release(memory); }
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

namespace throng::test {
namespace {

#if THRONG_STD_THREADS
using Allocation = testing::Test;
#else
/// oneTBB allocates when it starts a thread, which it does whenever it sees fit. So this has them all started first.
class Allocation : public testing::Test {
 protected:
  static constexpr int threads = 4;
  static constexpr auto parallelism = tbb::global_control::max_allowed_parallelism;

  Allocation() {
    std::latch all_here(threads);
    tbb::task_arena(threads).execute([&] {
      tbb::parallel_for(0, threads, [&](int /*task*/) { all_here.arrive_and_wait(); }, tbb::simple_partitioner());
    });
  }

 private:
  tbb::global_control more_than_the_cores_{parallelism, threads};
};
#endif

/// Counts over 48 steps, after a while in which tables may grow.
std::size_t steady_allocations(Lab& lab, int warm_up) {
  const auto run = [&](int steps) {
    for (int step = 0; step < steps; ++step) {
      lab.run(1);
      if (lab.settings().events) static_cast<void>(lab.contacts().size() + lab.touching_pairs());
    }
  };
  const std::size_t at_first = allocations;
  run(warm_up);
  const std::size_t before = allocations;
  EXPECT_GT(before, at_first) << "the counter must see the world's tables";
  run(48);
  return allocations - before;
}

TEST_F(Allocation, NoneWhileStacksRestAwakeOrAsleep) {
  for (const bool sleep : {false, true}) {
    Lab lab = Lab::floor();
    lab.set(&WorldSettings::sleep, sleep);
    lab.set(&WorldSettings::threads, 2);
    for (int i = 0; i < 600; ++i) {
      const int line = i / 25;
      const Vec3d foot{2.0 * (i % 25), 0, 2.0 * line};
      add_stack(lab, 1, foot);
      lab.add({.shape = sample_shapes()[static_cast<std::size_t>(i % 4)].shape,
               .position = foot + Vec3d{0, 1.5, 0},
               .mass = 1});
    }
    EXPECT_EQ(steady_allocations(lab, 70), 0) << "sleep " << sleep;
  }
}

#if !THRONG_STD_THREADS
/// On a busy machine, a worker may get its first task long after the world has become steady.
TEST_F(Allocation, NoneWhenWorkersJoinLate) {
  for (const Method method : {Method::averaged, Method::sequential, Method::lcp}) {
    Lab lab = Lab::floor(frictionless(1));
    lab.set(&WorldSettings::sleep, false);
    lab.set(&WorldSettings::method, method);
    lab.set(&WorldSettings::threads, threads);
    const Mesh slab(Triangles{{{-1, 0, -1}, {-1, 0, 99}, {99, 0, 99}, {99, 0, -1}}, {{0, 1, 2}, {0, 2, 3}}});
    lab.add({.shape = slab, .position = {0, 4, 0}, .motion = Motion::fixed});
    lab.add({.shape = Field::box({99, 1, 99}), .position = {0, 7, 0}, .motion = Motion::fixed});
    for (int i = 0; i < 360; ++i) {
      const int line = i / 20;
      const Vec3d foot{2.0 * (i % 20), 0, 2.0 * line};
      lab.add(ball(foot + Vec3d{0, 0.8, 0}));  // It bounces.
      lab.add(cube(foot + Vec3d{0, 4.5, 0}));
      lab.add(cube(foot + Vec3d{0, 8.5, 0}));
    }
    {
      const tbb::global_control alone(parallelism, 1);
      lab.run(60);
    }
    const std::size_t before = allocations;
    lab.run(30);
    EXPECT_EQ(allocations - before, 0) << to_string(method);
  }
}
#endif

TEST_F(Allocation, NoneUnderTheOtherImpulseMethodsOrASearchForImpacts) {
  for (const Method method : {Method::classic, Method::sequential, Method::micro_impulse}) {
    Lab lab = Lab::floor(frictionless(1));
    lab.set(&WorldSettings::method, method);
    lab.add_walls(1.4);
    lab.add(cube({0, 0.5, 0}));
    EXPECT_EQ(steady_allocations(lab, 10), 0) << to_string(method);

    // It hits the walls several times in every step.
    lab.set(&WorldSettings::stepping, method == Method::classic ? Stepping::bisection : Stepping::predictive);
    lab.add(ball({0, 1e3, 0}, {78, 0, 0}));
    EXPECT_EQ(steady_allocations(lab, 20), 0) << to_string(method);
  }
}

TEST_F(Allocation, NoneUnderTheMethodsOfSpringsOrVertices) {
  for (const Method method : {Method::penalty, Method::barrier, Method::vertex_impulse, Method::shape_matching}) {
    Lab lab = Lab::floor();
    lab.set(&WorldSettings::method, method);
    lab.add(cube({0, 0.51, 0}));
    EXPECT_EQ(steady_allocations(lab, 30), 0) << to_string(method);
  }
}

TEST_F(Allocation, NoneWhileJointedAndLockedBodiesBounce) {
  Lab lab = Lab::floor(frictionless(1));
  const BodyId lift = lab.add({.position = {0, 9, 0}, .motion = Motion::kinematic});
  lab.add_joint({.a = lab.add(ball({2, 9, 0})), .b = lift, .anchor = {0, 9, 0}});
  lab.add({.position = {5, 0.8, 0}, .locks = {.x = true}});
  lab.add_joint({.kind = JointKind::slider, .a = lab.add(cube({0, 0.8, 0}))});
  EXPECT_EQ(steady_allocations(lab, 100), 0);
}

TEST_F(Allocation, NoneOnAFieldOrUnderThrust) {
  Lab lab = Lab::floor();
  lab.add({.shape = Field::box({9, 1, 9}), .motion = Motion::fixed});
  lab.add(ball({0, 1.5, 0}));
  lab.add(cube({2, 1.5, 0}));
  const BodyId ship = lab.add(cube({0, 1e3, 0}));
  lab.set_thrusters(ship, thrusters_of({}));
  lab.steer(ship, {.orientation = turn({0, 1, 0}, 170)});
  EXPECT_EQ(steady_allocations(lab, 30), 0);
}

TEST_F(Allocation, NoneWhileBallsBounceWithOrWithoutReports) {
  for (const bool events : {false, true}) {
    Lab lab = Lab::floor(frictionless(1));
    lab.set(&WorldSettings::events, events);
    for (int i = 0; i < 100; ++i) lab.add(ball({2.0 * i, 0.8, 0}));
    EXPECT_EQ(steady_allocations(lab, 100), 0) << "events " << events;
  }
}

TEST_F(Allocation, NoneWhileManyWorldsRest) {
  std::vector<World> worlds(20);
  std::vector<World*> backwards;
  for (World& world : worlds) {
    world.add_plane({});
    add_stack(world, 1 + static_cast<int>(backwards.size() % 3));
    backwards.insert(backwards.begin(), &world);
  }
  step_all(backwards, Lab::dt, 100, 1);
  for (World& world : worlds) world.wake({0});
  step_all(backwards, Lab::dt, 100, 1);
  for (World& world : worlds) world.wake({0});
  const std::size_t before = allocations;
  for (int step = 0; step < 8; ++step) step_all(backwards, Lab::dt, 1, 1);
  EXPECT_EQ(allocations - before, 0);
}

/// Returns false if that many allocations were not enough.
bool roll_back_within(std::size_t allowed, World& world, const RollbackPoint& point) {
  failing_allocation = allocations + allowed;
  bool done = true;
  try {
    world.roll_back(point);
  } catch (const std::bad_alloc&) {
    done = false;
  }
  failing_allocation = SIZE_MAX;
  return done;
}

TEST(OutOfMemory, ARollbackLeavesTheWorldAsItWas) {
  World world({.threads = 1});
  for (int i = 0; i < 600; ++i) world.add({.shape = Box{}, .position = {2.0 * i, 0, 0}, .motion = Motion::fixed});
  const BodyId crate = world.add({.shape = Box{}, .position = {0, 1, 0}});
  for (int step = 0; step < 70; ++step) world.step(Lab::dt);
  ASSERT_TRUE(world.asleep(crate));
  world.add({.position = {8, 1, 0}});
  world.step(Lab::dt);
  const RollbackPoint point = world.rollback_point();
  const std::vector<std::byte> then = world.save();
  world.remove(BodyId{0});
  for (int i = 0; i < 3; ++i) world.add({.position = {20.0 + 2 * i, 1, 0}});
  world.step(Lab::dt);
  const std::vector<std::byte> now = world.save();

  std::size_t allowed = 0;
  for (; !roll_back_within(allowed, world, point); ++allowed) ASSERT_TRUE(world.save() == now) << allowed;
  EXPECT_GT(allowed, 10);
  EXPECT_TRUE(world.save() == then);
}

}  // namespace
}  // namespace throng::test
