// A world that ranks share takes its steps to the same bits as one process.
#include <algorithm>
#include <bit>
#include <cstdint>
#include <iterator>
#include <vector>

#include <gtest/gtest.h>

#include <throng/throng.hpp>

#include "bench/common/random.hpp"
#include "bench/scenes/hills.hpp"
#include "bench/scenes/rocks.hpp"
#include "core/algebra.hpp"
#include "tests/support/ranks.hpp"

namespace throng::test {
namespace {

/// What a random bed has beside spheres on a floor. Each takes the step down another path.
enum Extra : std::uint16_t {
  shapes = 1U << 0U,
  with_scenery = 1U << 1U,
  bounce = 1U << 2U,
  bullets = 1U << 3U,     ///< Continuous collision, and groups that are deferred.
  hard_cases = 1U << 4U,  ///< Tiny and heavy bodies, which take other paces.
  walls = 1U << 5U,       ///< A press, a shaker, a paddle and a belt, with gauges.
  flow = 1U << 6U,        ///< Periodic sides, a feed and an outlet.
  loose = 1U << 7U,       ///< Rows of bodies that lie apart, and take blows as clusters.
  narrow = 1U << 8U,      ///< A confined crowd.
  layers = 1U << 9U,
};

struct Bed {
  unsigned extras;
  std::uint64_t seed;
  int steps = 6;
  std::size_t bodies = 2600;

  [[nodiscard]] bool has(Extra extra) const { return (extras & extra) != 0; }
  [[nodiscard]] std::size_t side() const { return has(narrow) ? 6 : 24; }
  [[nodiscard]] Vec3d pitch() const { return has(loose) ? Vec3d{0.9, 2, 2} : Vec3d{1.02, 1.02, 1.02}; }
  [[nodiscard]] Vec3d half() const {
    const auto count = static_cast<double>(side());
    return {pitch().x * count / 2, pitch().y * static_cast<double>(bodies) / (2 * count * count),
            pitch().z * count / 2};
  }
};

void add_crowd(World& world, const Bed& bed, bench::Random& random) {
  const std::vector<Hull> rocks = bench::random_rocks(random);
  const Compound peanut{{Sphere{0.25}, {-0.2, 0, 0}}, {Sphere{0.25}, {0.2, 0, 0}}};
  const std::vector<Shape> others{Box{{0.3, 0.3, 0.25}}, Capsule{0.25, 0.2}, rocks[0], rocks[1], peanut, Particle{0.3}};
  std::vector<BodyDefinition> crowd(bed.bodies);
  for (std::size_t i = 0; BodyDefinition & body : crowd) {
    const auto site = [&](std::size_t index, double pitch) { return (static_cast<double>(index) + 0.5) * pitch; };
    body.shape = Sphere{bed.has(loose) ? 0.45 : random.between(0.42, 0.5)};
    if (bed.has(shapes) && random.below(3) == 0) body.shape = others[random.below(others.size())];
    body.position = {site(i % bed.side(), bed.pitch().x) - bed.half().x,
                     site(i / (bed.side() * bed.side()), bed.pitch().y),
                     site(i / bed.side() % bed.side(), bed.pitch().z) - bed.half().z};
    body.velocity = bed.has(loose) ? Vec3d{i % 13 == 0 ? 3.0 : 0.0, 0, 0} : random.in_cube(-3, 3) - Vec3d{0, 2, 0};
    if (bed.has(layers) && random.below(10) == 0) body.filter = {.layers = 2, .mask = 1};
    if (bed.has(with_scenery) && random.below(100) == 0) {
      body.velocity = {};
      body.motion = Motion::fixed;
    }
    ++i;
  }
  random.shuffle(crowd);
  world.add(crowd);
}

void add_troubles(World& world, const Bed& bed, bench::Random& random) {
  const auto above = [&](double height) {
    return Vec3d{random.between(-0.8, 0.8) * bed.half().x, 2 * bed.half().y + height,
                 random.between(-0.8, 0.8) * bed.half().z};
  };
  for (int i = 0; bed.has(bullets) && i < 12; ++i)
    world.add(
        {.shape = Sphere{0.2}, .position = above(1.5 + i), .velocity = random.in_cube(-20, 20) - Vec3d{0, 90, 0}});
  for (int i = 0; bed.has(hard_cases) && i < 6; ++i) {
    world.add({.shape = Box{{0.01, 0.01, 0.01}}, .position = above(1 + 0.3 * i), .velocity = {0, -8, 0}});
    const Vec3d aside{0, 0.5, bed.half().z + 3 + 2 * i};
    world.add({.shape = Box{}, .position = aside, .damping = {.linear = 0.1}});
    world.add({.shape = Box{}, .position = aside + Vec3d{0, 1, 0}, .mass = 1e5 * (i + 1)});
  }
}

void add_walls(World& world, const Bed& bed) {
  const auto add = [&](const Shape& shape, const Vec3d& position, const Vec3d& spin, const Behaviour& behaviour) {
    world.set_behaviour(world.add({.shape = shape, .position = position, .spin = spin, .motion = Motion::kinematic}),
                        behaviour);
  };
  const Box plate{{0.9 * bed.half().x, 0.2, 0.9 * bed.half().z}};
  add(plate, {0, 2 * bed.half().y - 0.2, 0}, {}, {.name = "lid", .press = Press{{0, -1e6, 0}, 6}});
  add(plate, {0, -0.19, 0}, {}, {.name = "tray", .shake = Shake{{0, 0.02, 0}, 10, {.from = 0.02}}});
  add(Capsule{0.2, bed.half().y}, {1, bed.half().y, 0}, {0, 0, 2}, {.name = "paddle", .during = {.until = 0.07}});
  world.set_behaviour(world.planes()[0], {.name = "floor", .surface_velocity = {1, 0, 0}});
}

World make_bed(const Bed& bed, Ranks* ranks) {
  WorldSettings settings{.sleep = false, .threads = 1, .max_substeps = 96, .ranks = ranks};
  const Vec3d half = bed.half();
  if (bed.has(flow)) settings.periodic.x = Ends{-half.x, half.x};
  World world(settings);
  Material material = world.materials()[default_material.index];
  material.surface.restitution = bed.has(bounce) ? 0.8 : 0;
  material.surface.rolling_friction = bed.has(walls) ? 0.05 : 0;
  world.set_material(default_material, material);
  world.add_plane({});
  for (const double sign : {-1.0, 1.0}) {
    if (!bed.has(flow)) world.add_plane({.normal = {sign, 0, 0}, .offset = -half.x});
    if (bed.has(narrow)) world.add_plane({.normal = {0, 0, sign}, .offset = -half.z});
  }

  bench::Random random(bed.seed);
  add_crowd(world, bed, random);
  add_troubles(world, bed, random);
  if (bed.has(walls)) add_walls(world, bed);
  if (bed.has(with_scenery)) {
    world.add(
        {.shape = bench::basin(20, 1), .position = {0, 0.3, 0}, .spin = {0, 0.5, 0}, .motion = Motion::kinematic});
    world.add({.shape = Field::torus(half.x / 2, 0.3), .motion = Motion::fixed});
  }
  if (bed.has(flow)) {
    const Field region = Field::between({-half.x, 2 * half.y - 1, -half.z}, {half.x, 2 * half.y + 2, half.z});
    world.add_feed({.bodies = {.region = region, .body = {.velocity = {0, -6, 0}}, .size = SizeRange{0.5, 0.9}},
                    .count_rate = 3000,
                    .during = {.from = 0.01}});
    world.add_outlet({.region = Field::between({-half.x, 0, -2}, {half.x, 1.45, 2})});
  }
  return world;
}

/// All that a user could compare after a step.
std::vector<std::uint64_t> digest_of(const World& world) {
  const StepStatistics statistics = world.statistics();
  std::vector<std::uint64_t> digest{world.hash(), world.body_count(), world.touching_pairs(),
                                    statistics.candidate_pairs};
  std::vector<double> numbers{statistics.overlap, world.overlap_statistics().mean, world.totals().kinetic_energy};
  numbers.insert(numbers.end(), {1.0 * statistics.substeps, 1.0 * statistics.rounds, statistics.limited ? 1.0 : 0.0});
  for (const Gauge& gauge : world.gauges()) numbers.insert(numbers.end(), {gauge.impulse.y, gauge.angular_impulse.x});
  for (const Flow& flow : world.flows()) numbers.push_back(flow.mass);
  std::ranges::transform(numbers, std::back_inserter(digest), std::bit_cast<std::uint64_t, double>);
  return digest;
}

void expect_same_steps(const Bed& bed, std::size_t rank_count) {
  World alone = make_bed(bed, nullptr);
  std::vector<std::vector<std::uint64_t>> expected;
  for (int step = 0; step < bed.steps; ++step) {
    alone.step(1.0 / 60);
    expected.push_back(digest_of(alone));
  }
  on_ranks(rank_count, [&](Ranks& ranks) {
    World world = make_bed(bed, &ranks);
    for (std::size_t step = 0; step < expected.size(); ++step) {
      world.step(1.0 / 60);
      ASSERT_EQ(digest_of(world), expected[step])
          << "step " << step << ", extras " << bed.extras << ", seed " << bed.seed;
    }
  });
}

TEST(SharedSteps, ABedOfEveryShapeOnScenery) { expect_same_steps({shapes | with_scenery | layers, 1}, 2); }
TEST(SharedSteps, ABouncingBedUnderBullets) { expect_same_steps({bounce | bullets, 2}, 3); }
TEST(SharedSteps, GroupsOfManyPaces) { expect_same_steps({hard_cases | bullets, 3}, 3); }
TEST(SharedSteps, WallsThatPressAndShake) { expect_same_steps({walls | bounce, 4}, 2); }
TEST(SharedSteps, APeriodicFlowOnMoreRanksThanTiles) { expect_same_steps({flow, 5}, 5); }
TEST(SharedSteps, BlowsThroughClusters) { expect_same_steps({loose, 6}, 3); }
TEST(SharedSteps, AConfinedColumn) { expect_same_steps({narrow, 7}, 3); }

TEST(SharedSteps, WorkIsBalancedByPairsAsTheCrowdMoves) {
  on_ranks(2, [](Ranks& ranks) {
    // The bodies on the left are in a heap, and as many on the right touch nothing.
    World world({.gravity = {}, .sleep = false, .threads = 1, .ranks = &ranks});
    std::vector<BodyDefinition> bodies(12 * 1024);
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      const std::size_t site = i / 2;
      const Vec3d place = detail::cast<double>(Vec3<std::size_t>{site / 256 + 1, site / 16 % 16, site % 16});
      bodies[i].position = i % 2 == 0 ? -place : place * 3;
    }
    world.add(bodies);
    EXPECT_EQ(world.bodies().size(), 6 * 1024);
    for (int step = 0; step < 2; ++step) world.step(0.001);
    EXPECT_EQ(world.bodies().size() < 6 * 1024, ranks.rank() == 0);
    EXPECT_NE(world.bodies().size(), 6 * 1024);
  });
}

TEST(SharedSteps, AStepThatFailsOnOneRankFailsOnAllAndIsUndone) {
  const auto fail = [](Ranks* ranks) {
    World world = make_bed({0, 8}, ranks);
    // It is so small that it takes its rounds after the crowd has moved, and it overflows in a later one.
    const BodyId id = world.add({.shape = Sphere{0.001}, .position = {0, 0.9e15, 0}, .velocity = {0, 0.9e15, 0}});
    std::uint64_t before = 0;
    try {
      for (;;) {
        before = world.hash();
        world.step(1.0 / 30);
      }
    } catch (const StepError& error) {
      EXPECT_EQ(error.body(), id);
    }
    EXPECT_EQ(world.hash(), before);
    world.remove(id);
    world.step(1.0 / 30);
    return world.hash();
  };
  const std::uint64_t expected = fail(nullptr);
  on_ranks(3, [&](Ranks& ranks) { EXPECT_EQ(fail(&ranks), expected); });
}

}  // namespace
}  // namespace throng::test
