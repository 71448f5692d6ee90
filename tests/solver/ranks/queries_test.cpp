// Queries and fills in a world that ranks share. One process is the reference.
#include <cstdint>
#include <optional>
#include <vector>

#include <gtest/gtest.h>

#include <throng/fill.hpp>
#include <throng/throng.hpp>

#include "bench/common/random.hpp"
#include "tests/support/ranks.hpp"

namespace throng::test {
namespace {

struct Answers {
  std::vector<std::optional<CastHit>> rays, spheres, shapes;
  std::vector<Overlap> overlaps;
  std::vector<Penetration> penetrations;

  friend bool operator==(const Answers&, const Answers&) = default;
};

Answers ask_at_random(const World& world) {
  bench::Random random(3);
  std::vector<Ray> rays;
  std::vector<SphereSweep> spheres;
  std::vector<ShapeSweep> shapes;
  std::vector<OverlapQuery> places;
  for (int i = 0; i < 40; ++i) {
    const Vec3d from = random.in_cube(-9, 9) + Vec3d{0, i % 2 * 20.0, 0};
    const Vec3d way = random.in_cube(-9, 9) - from;
    rays.push_back({from, way, 50});
    spheres.push_back({from, way, 0.2, 50});
    shapes.push_back({.shape = Capsule{0.2, 0.2}, .position = from, .direction = way, .max_distance = 2, .skin = 0.1});
    places.push_back({.shape = Sphere{1.5}, .position = from});
  }
  return {world.cast_rays(rays), world.sweep_spheres(spheres), world.sweep_shapes(shapes), world.overlaps(places),
          world.penetrations({.shape = Sphere{3}, .position = {0, -8, 0}})};
}

/// Asks again after a removal, which moves bodies to other ranks and changes no pose.
std::vector<Answers> ask_a_crowd(WorldSettings settings, bool periodic) {
  if (periodic) settings.periodic.x = Ends{-10, 10};
  World world(settings);
  world.add_plane({.offset = -9});
  bench::Random random(2);
  std::vector<BodyDefinition> bodies(2300);
  for (BodyDefinition& body : bodies) {
    body = {.shape = Sphere{0.3}, .position = random.in_cube(-10, 10)};
    if (random.below(4) == 0) body = {.shape = Box{{0.2, 0.3, 0.4}}, .position = body.position, .material = metal};
  }
  const std::vector<BodyId> ids = world.add(bodies);
  const Answers before = ask_at_random(world);
  world.remove(std::span(ids).first(200));
  return {before, ask_at_random(world)};
}

TEST(SharedQueries, AnswerAsOneProcess) {
  for (const bool periodic : {false, true}) {
    const std::vector<Answers> expected = ask_a_crowd({.sleep = false}, periodic);
    ASSERT_GT(expected[1].penetrations.size(), 10U);
    on_ranks(3, [&](Ranks& ranks) {
      EXPECT_TRUE(ask_a_crowd({.sleep = false, .threads = 1, .ranks = &ranks}, periodic) == expected) << periodic;
    });
  }
}

/// About a closed mesh, and then among those bodies.
std::uint64_t fill_twice(WorldSettings settings) {
  settings.periodic.x = Ends{0, 8};
  World world(settings);
  const Mesh wedge(Triangles{.vertices = {{0, 0, 0}, {3, 0, 0}, {0, 3, 0}, {0, 0, 3}},
                             .indices = {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}});
  world.add({.shape = wedge, .position = {2, 1, 2}, .motion = Motion::fixed});
  const auto box = [](const Vec3d& low, const Vec3d& high) {
    return Field::box((high - low) / 2).moved((low + high) / 2);
  };
  fill(world, {.region = box({0, 0, 0}, {8, 8, 8}), .body = {.shape = Sphere{0.2}}, .count = 2100});
  fill(world, {.region = box({0, 0, 0}, {8, 8, 8}), .body = {.shape = Sphere{0.2}}, .count = 200, .seed = 2});
  return world.hash();
}

/// A periodic slab with a slanting floor and a post in it.
std::uint64_t fill_slab(WorldSettings settings, Fill request) {
  settings.periodic.x = Ends{-9, 9};
  World world(settings);
  world.add_plane({.normal = {0, 1, 0.1}, .offset = -1.5});
  world.add({.shape = Box{{0.5, 3, 0.5}}, .motion = Motion::fixed});
  request.region = Field::box({9, 1.5, 1.5});
  EXPECT_GT(fill(world, request).size(), 100U);
  return world.hash();
}

TEST(SharedQueries, LetFillsOfEveryWayPlaceTheSameBodies) {
  const Field any = Field::sphere(1);
  for (const Fill& request : {Fill{.region = any, .size = SizeRange{0.2, 0.5}, .count = 900},
                              Fill{.region = any, .size = SizeRange{0.1, 0.1}, .count = 9000},
                              Fill{.region = any, .size = SizeRange{0.8, 1.0}, .count = 170},
                              Fill{.region = any, .size = SizeRange{0.6, 0.7}},
                              Fill{.region = any, .size = SizeRange{1.0, 1.2}, .dense = true}}) {
    const std::uint64_t expected = fill_slab({.sleep = false}, request);
    on_ranks(3, [&](Ranks& ranks) {
      EXPECT_EQ(fill_slab({.sleep = false, .threads = 1, .ranks = &ranks}, request), expected) << request.size->least;
    });
  }
}

TEST(SharedQueries, LetFillsPlaceTheSameBodies) {
  const std::uint64_t expected = fill_twice({.sleep = false});
  on_ranks(2, [&](Ranks& ranks) { EXPECT_EQ(fill_twice({.sleep = false, .threads = 1, .ranks = &ranks}), expected); });
}

}  // namespace
}  // namespace throng::test
