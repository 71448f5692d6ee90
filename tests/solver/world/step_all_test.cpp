// Many worlds at once.
#include <atomic>
#include <filesystem>
#include <thread>

#include <throng/step_all.hpp>

#include "tests/support/support.hpp"

namespace throng::test {
namespace {

/// Starts a thread for each part but the first. It must not be called from one of its own parts.
struct PlainJobs : JobSystem {
  std::atomic<int> calls = 0;
  std::atomic<bool> busy = false;

  [[nodiscard]] int threads() const override { return 3; }
  void run(Job& job, int parts) override {
    ++calls;
    EXPECT_FALSE(busy.exchange(true));
    std::vector<std::thread> helpers;
    for (int part = 1; part < parts; ++part) helpers.emplace_back([&job, part] { job.run(part); });
    job.run(0);
    for (std::thread& helper : helpers) helper.join();
    busy = false;
  }
};

/// Bodies of all shapes that fall on each other. Some worlds have a joint, and some another method.
World small_world(std::uint32_t seed, JobSystem* jobs = nullptr) {
  World world({.method = seed % 7 == 6 ? Method::sequential : Method::averaged, .jobs = jobs});
  Random random(seed);
  world.add_plane({});
  const std::vector<MaterialId> materials = add_random_materials(world, random, 0.8);
  std::vector<BodyDefinition> bodies = random_crowd(random, 2 + static_cast<int>(seed * 5 % 23), 2, materials);
  for (BodyDefinition& body : bodies) body.velocity = {0, -4, 0};
  const std::vector<BodyId> ids = world.add(bodies);
  if (seed % 7 == 3) world.add_joint({.a = ids[0], .b = ids[1], .anchor = bodies[0].position});
  return world;
}

/// Three tiles of balls that press on each other.
World large_world(JobSystem* jobs = nullptr) {
  World world({.substeps = 2, .jobs = jobs});
  world.add_plane({});
  for (int i = 0; i < 2100; ++i) world.add(ball({0.999 * (i % 50), 0.5, 0.999 * std::floor(i / 50.0)}));
  return world;
}

std::vector<World> small_worlds(std::uint32_t count, JobSystem* jobs = nullptr) {
  std::vector<World> worlds;
  worlds.reserve(count);
  for (std::uint32_t seed = 0; seed < count; ++seed) worlds.push_back(small_world(seed, jobs));
  return worlds;
}

std::vector<World*> pointers_to(std::vector<World>& worlds) {
  std::vector<World*> pointers;
  pointers.reserve(worlds.size());
  for (World& world : worlds) pointers.push_back(&world);
  return pointers;
}

/// Whether each world is, in every byte of its checkpoint, as its twin is.
testing::AssertionResult are_alike(const std::vector<World>& worlds, const std::vector<World>& twins) {
  for (std::size_t i = 0; i < worlds.size(); ++i) {
    if (worlds[i].save() != twins[i].save()) return testing::AssertionFailure() << "world " << i << " differs";
  }
  return testing::AssertionSuccess();
}

/// On a new thread for each, whose scratch memory no other world has been in.
void step_each_alone(std::vector<World>& worlds, int steps) {
  for (World& world : worlds) {
    std::thread([&] {
      for (int step = 0; step < steps; ++step) world.step(Lab::dt);
    }).join();
  }
}

TEST(StepAll, GivesTheBitsOfEachAloneInAnyOrderOnAnyThreads) {
  std::vector<World> alone = small_worlds(14);
  step_each_alone(alone, 12);
  Random random(1);
  for (const int threads : {1, 3, 0}) {
    std::vector<World> worlds = small_worlds(14);
    std::vector<World*> list = pointers_to(worlds);
    for (const int steps : {1, 0, 1, 7, 1}) {
      random.shuffle(list);
      step_all(list, Lab::dt, steps, threads);
    }
    step_all(worlds, Lab::dt, 2, threads);
    EXPECT_TRUE(are_alike(worlds, alone)) << threads << " threads";
  }
}

TEST(StepAll, MixesLargeAndSmallWorldsOnItsThreadsOrAJobSystem) {
  const auto mixture = [](JobSystem* of_small, JobSystem* of_large) {
    std::vector<World> worlds = small_worlds(5, of_small);
    worlds.insert(worlds.begin() + 2, large_world(of_large));
    return worlds;
  };
  std::vector<World> alone = mixture(nullptr, nullptr);
  step_each_alone(alone, 2);
  for (const auto& [small_has_jobs, large_has_jobs] :
       {std::pair(false, false), {true, false}, {false, true}, {true, true}}) {
    PlainJobs jobs;
    std::vector<World> worlds = mixture(small_has_jobs ? &jobs : nullptr, large_has_jobs ? &jobs : nullptr);
    step_all(worlds, Lab::dt, 2, 3);
    EXPECT_TRUE(are_alike(worlds, alone));
    if (small_has_jobs) {
      EXPECT_EQ(jobs.calls > 1, large_has_jobs) << "the large world takes all threads";
    }
  }
}

TEST(StepAll, GivesEachOfManyLargeWorldsOneOfItsThreads) {
  PlainJobs jobs;
  std::vector<World> worlds;
  worlds.reserve(3);
  for (int i = 0; i < 3; ++i) worlds.push_back(large_world(&jobs));
  step_all(worlds, Lab::dt);
  EXPECT_EQ(jobs.calls, 1);
  World alone = large_world();
  alone.step(Lab::dt);
  for (const World& world : worlds) EXPECT_EQ(world.hash(), alone.hash());
}

TEST(StepAll, AFailureStopsOnlyItsWorldAndTheFirstIsThrownOnAnyThreads) {
  std::vector<World> alone = small_worlds(6);
  step_each_alone(alone, 4);
  for (const int threads : {1, 3}) {
    std::vector<World> worlds = small_worlds(6);
    World runaway;
    const BodyId fast = runaway.add({.position = {1e15 - 1e12 * (1 + 2.5 * Lab::dt), 0, 0}, .velocity = {1e12, 0, 0}});
    World crowded({.contact_memory_limit = 1000});
    crowded.add(std::vector(50, ball()));
    std::vector<World*> list = pointers_to(worlds);
    list.insert(list.begin() + 1, &runaway);
    list.insert(list.begin() + 4, &crowded);
    try {
      step_all(list, Lab::dt, 4, threads);
      ADD_FAILURE() << "nothing was thrown";
    } catch (const StepError& error) {
      EXPECT_EQ(dynamic_cast<const ContactLimitError*>(&error), nullptr);
      EXPECT_EQ(error.world(), 1);
      EXPECT_EQ(error.body(), fast);
      EXPECT_TRUE(std::string_view(error.what()).starts_with("world 1: body 0: ")) << error.what();
    }
    EXPECT_EQ(runaway.steps_taken(), 2);
    EXPECT_EQ(crowded.steps_taken(), 0);
    EXPECT_TRUE(are_alike(worlds, alone));

    runaway.remove(fast);
    EXPECT_THROW(step_all(list, Lab::dt, 1, threads), ContactLimitError);
    list.erase(list.begin() + 4);
    EXPECT_NO_THROW(step_all(list, Lab::dt, 1, threads));
  }
}

TEST(StepAll, RefusesBadInputBeforeAnyWorldChanges) {
  std::vector<World> worlds = small_worlds(2);
  World* const first = worlds.data();
  World* const second = &worlds[1];
  const auto refused = [&](std::string_view words, std::vector<World*> list, double dt, int steps, int threads) {
    return refuses(*first, {words}, [&] { step_all(list, dt, steps, threads); });
  };
  EXPECT_TRUE(refused("world 1: it is a null pointer", {first, nullptr}, Lab::dt, 1, 0));
  EXPECT_TRUE(refused("world 2: it is also listed as world 0", {first, second, first}, Lab::dt, 1, 0));
  EXPECT_TRUE(refused("world 1: it is also listed as world 0", {first, first}, 0, 0, 0));
  EXPECT_TRUE(refused("dt", {first}, -1, 1, 0));
  EXPECT_TRUE(refused("dt", {}, NAN, 1, 0));
  EXPECT_TRUE(refused("steps", {first}, Lab::dt, -1, 0));
  EXPECT_TRUE(refused("threads", {first}, Lab::dt, 1, -1));
  EXPECT_TRUE(refused("threads", {first}, Lab::dt, 1, 5000));
  const World taken = std::move(*second);
  EXPECT_TRUE(refused("world 1: it has been moved from", {first, second}, Lab::dt, 1, 0));

  step_all(std::span<World>(), Lab::dt);
  step_all(std::span(first, 1), 0);
  EXPECT_EQ(first->steps_taken(), 0);
}

TEST(StepAll, LeavesTheClockOfPhasesRunningForLaterSteps) {
  std::vector<World> worlds = small_worlds(1);
  const auto seconds = [&] {
    double sum = 0;
    for (const PhaseTime& phase : worlds[0].statistics().phases) sum += phase.seconds;
    return sum;
  };
  step_all(worlds, Lab::dt);
  EXPECT_EQ(seconds(), 0);
  EXPECT_EQ(worlds[0].statistics().awake_bodies, 2);
  worlds[0].step(Lab::dt);
  EXPECT_GT(seconds(), 0);
}

TEST(SmallWorlds, OwnNoThreads) {
  const auto alive = [] {
    std::error_code unlisted;
    return std::distance(std::filesystem::directory_iterator("/proc/self/task", unlisted), {});
  };
  const auto before = alive();
  PlainJobs jobs;
  for (JobSystem* const system : std::initializer_list<JobSystem*>{nullptr, &jobs}) {
    std::vector<World> worlds = small_worlds(7, system);
    for (World& world : worlds) {
      for (int step = 0; step < 8; ++step) world.step(Lab::dt);
      world.restore(world.save());
    }
    EXPECT_LE(alive(), before);
  }
  EXPECT_EQ(jobs.calls, 0);
}

}  // namespace
}  // namespace throng::test
