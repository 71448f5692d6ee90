// A world that is rolled back is the one that a checkpoint would give, whatever has changed meanwhile.
#include "bench/common/random.hpp"
#include "tests/solver/checkpoint/yard.hpp"

namespace throng::test {
namespace {

using bench::Random;

constexpr std::uint32_t slab_count = 900;

Vec3d place_of_slab(std::uint32_t slab) {
  const std::uint32_t line = slab / 30;
  return {20 + 2.0 * (slab % 30), 1, 2.0 * line};
}

/// The yard beside several pages of static slabs, with crates on some.
World make_depot(const WorldSettings& settings) {
  World world = make_yard(settings, 3);
  for (std::uint32_t slab = 0; slab < slab_count; ++slab) {
    world.add({.shape = Box{{0.8, 0.1, 0.8}}, .position = place_of_slab(slab), .motion = Motion::fixed});
    if (slab % 30 == 0) world.add({.shape = Box{}, .position = place_of_slab(slab) + Vec3d{0, 0.6, 0}});
  }
  return world;
}

std::vector<std::optional<CastHit>> look_down_on_slabs(const World& world) {
  std::vector<Ray> rays;
  rays.reserve(slab_count);
  for (std::uint32_t slab = 0; slab < slab_count; ++slab)
    rays.push_back({place_of_slab(slab) + Vec3d{0, 9, 0}, {0, -1, 0}});
  return world.cast_rays(rays);
}

/// Moves, removes, reshapes or adds a static body.
void rebuild(World& world, Random& random) {
  const BodyId id = world.bodies().ids[random.below(world.bodies().size())];
  BodyDefinition body = world.definition(id);
  if (body.motion != Motion::fixed || body.position.x < 20) return;
  body.position.y -= 0.25;
  const std::size_t choice = random.below(4);
  if (choice == 0) world.set_state(id, {.position = body.position});
  if (choice == 1) world.remove(id);
  body.shape = Compound({{Sphere{0.1}, {-0.1, 0, 0}}, {Sphere{0.1}, {0.1, 0, 0}}});
  if (choice == 2) world.redefine(id, body);
  if (choice == 3) world.add(body);
}

void play(World& world, std::uint64_t seed, int first, int count) {
  Random random(seed);
  for (int step = first; step < first + count; ++step) {
    meddle(world, seed, step);
    rebuild(world, random);
    take_step(world, step);
    if (step % 3 == 0) rebuild(world, random);
  }
}

testing::AssertionResult same_to_queries_too(const World& found, const World& expected) {
  if (look_down_on_slabs(found) != look_down_on_slabs(expected)) return testing::AssertionFailure() << "rays differ";
  return same_worlds(found, expected);
}

class Rollback : public testing::TestWithParam<Method> {};

TEST_P(Rollback, UndoesEveryChangeAndGoesOnAsAnUnbrokenRun) {
  const WorldSettings settings{.substeps = 6, .method = GetParam(), .events = true, .threads = 1};
  World unbroken = make_depot(settings);
  World world = make_depot(settings);
  std::size_t most_asleep = 0;
  for (int step = 0; step < 70; step += 7) {
    const RollbackPoint point = world.rollback_point();
    play(world, 99, step + 48, step % 2 == 0 ? 2 : 17);
    static_cast<void>(look_down_on_slabs(world));
    world.roll_back(point);
    ASSERT_TRUE(same_to_queries_too(world, unbroken)) << "at step " << step;
    for (World* each : {&world, &unbroken}) play(*each, static_cast<std::uint64_t>(step), step, 7);
    most_asleep = std::max(most_asleep, sleepers_in(world));
  }
  EXPECT_TRUE(same_to_queries_too(world, unbroken));
  EXPECT_GT(most_asleep, 0);
}

INSTANTIATE_TEST_SUITE_P(RigidAndSoft, Rollback, testing::Values(Method::averaged, Method::shape_matching),
                         [](const auto& method) { return std::string(to_string(method.param)); });

TEST(RollbackPoints, ServeInAnyOrderAndInAnyWorld) {
  std::vector<std::pair<RollbackPoint, std::vector<std::byte>>> history;
  World world = make_depot({.threads = 1});
  for (int step = 0; step < 60; step += 12) {
    history.emplace_back(world.rollback_point(), world.save());
    play(world, 5, step, 12);
  }
  World other({.threads = 2, .isa = Isa::scalar});
  World expected({.threads = 1});
  for (const std::size_t index : {3U, 4U, 1U, 0U, 4U, 2U}) {
    for (World* each : {&world, &other}) {
      each->roll_back(history[index].first);
      expected.restore(history[index].second);
      ASSERT_TRUE(same_to_queries_too(*each, expected)) << index;
      for (World* both : {each, &expected}) play(*both, 6, 50, 2);
      ASSERT_TRUE(same_worlds(*each, expected)) << index;
    }
  }
  EXPECT_EQ(other.isa(), Isa::scalar);
}

TEST(RollbackPoints, FollowManySleepersThatWakeAndSleepAgain) {
  World world({.substeps = 4, .threads = 1});
  world.add_plane({.offset = 0.5});
  for (std::uint32_t i = 0; i < slab_count; ++i) world.add({.position = place_of_slab(i)});
  const auto nudge_and_wait = [](World& each, std::uint32_t first, int steps) {
    for (std::uint32_t i = first; i < slab_count; i += 211)
      each.set_state({i}, {.position = place_of_slab(i) + Vec3d{0.7, 0, 0}});
    for (int step = 0; step < steps; ++step) each.step(1.0 / 20);
  };
  nudge_and_wait(world, slab_count, 34);
  World unbroken({.threads = 1});
  unbroken.restore(world.save());
  for (std::uint32_t round = 0; round < 6; ++round) {
    ASSERT_GT(sleepers_in(world), slab_count - 20);
    const RollbackPoint point = world.rollback_point();
    nudge_and_wait(world, 30 * round, round < 3 ? 1 : 34);
    static_cast<void>(look_down_on_slabs(world));
    world.roll_back(point);
    for (World* each : {&world, &unbroken}) nudge_and_wait(*each, 17 * round, round % 2 == 0 ? 34 : 1);
    ASSERT_TRUE(same_to_queries_too(world, unbroken)) << round;
  }
}

TEST(RollbackPoints, BringBackAStaticThatWasGoneBeforeTheFirstQuery) {
  World world({.threads = 1});
  const BodyId slab = world.add({.shape = Box{}, .motion = Motion::fixed});
  world.add({.shape = Box{}, .position = {5, 0, 0}, .motion = Motion::fixed});
  world.step(1.0 / 60);
  const RollbackPoint point = world.rollback_point();
  const Ray ray{{0, 5, 0}, {0, -1, 0}};
  world.remove(slab);
  EXPECT_FALSE(world.cast_ray(ray));
  world.roll_back(point);
  EXPECT_EQ(world.cast_ray(ray).value_or(CastHit{}).body, slab);
}

TEST(RollbackPoints, MayHoldAnEmptyWorldButNotNothing) {
  const RollbackPoint of_empty_world = World().rollback_point();
  World world = make_yard({.threads = 1}, 1);
  const std::uint64_t hash = world.hash();
  EXPECT_THROW(world.roll_back(RollbackPoint()), InputError);
  EXPECT_EQ(world.hash(), hash);
  world.roll_back(of_empty_world);
  EXPECT_TRUE(same_worlds(world, World()));
}

}  // namespace
}  // namespace throng::test
