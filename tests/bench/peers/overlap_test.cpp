#include "bench/peers/overlap.hpp"

#include <cmath>
#include <numbers>
#include <vector>

#include <gtest/gtest.h>

#include <throng/geometry.hpp>

#include "bench/peers/trial.hpp"
#include "bench/scenes/loose_bodies.hpp"

namespace throng::bench {
namespace {

using std::numbers::sqrt2;

Quatd turned(double degrees, const Vec3d& axis) {
  const double half = degrees * std::numbers::pi / 360;
  const Vec3d v = axis * std::sin(half);
  return {std::cos(half), v.x, v.y, v.z};
}

void expect_depth(const BodyDefinition& a, const BodyDefinition& b, double depth) {
  EXPECT_NEAR(overlap(a, b), depth, 1e-9);
  EXPECT_NEAR(overlap(b, a), depth, 1e-9);
}

const BodyDefinition cube{.shape = Box{}};

TEST(Overlap, OfRoundShapes) {
  const BodyDefinition upright{.shape = Capsule{0.25, 1}};
  expect_depth({.shape = Sphere{1}}, {.shape = Sphere{4.5}, .position = {3, 4, 0}}, 0.5);
  expect_depth({.shape = Sphere{1}}, {.shape = Sphere{1}, .position = {3, 4, 0}}, 0);
  expect_depth(upright, {.shape = Sphere{0.5}, .position = {0.7, 0.6, 0}}, 0.05);
  expect_depth(upright, {.shape = Sphere{0.5}, .position = {0.3, 1.4, 0}}, 0.25);
  expect_depth(upright, {.shape = Capsule{0.25, 1}, .position = {0.4, 0.3, 0.2}, .orientation = turned(90, {1, 0, 0})},
               0.1);
}

TEST(Overlap, OfRoundShapesWithABox) {
  expect_depth(cube, {.shape = Sphere{0.6}, .position = {0.8, 0.9, 0}}, 0.1);  // At an edge.
  expect_depth(cube, {.shape = Sphere{0.45}, .position = {0.8, 0.9, 0}}, 0);   // Though every shadow overlaps.
  expect_depth(cube, {.shape = Sphere{0.2}, .position = {0, 0.4, 0}}, 0.3);    // With its centre inside.
  expect_depth(cube, {.shape = Capsule{0.3, 2}, .position = {0.7, 0.7, 0}, .orientation = turned(45, {0, 0, 1})},
               0.3 - 0.2 * sqrt2);
  expect_depth(cube, {.shape = Capsule{0.1, 2}, .position = {0.3, 0, 0}}, 0.3);  // Right through.
}

TEST(Overlap, OfBoxes) {
  expect_depth(cube, {.shape = Box{}, .position = {0.2, 0.97, 0.1}}, 0.03);
  expect_depth(cube, {.shape = Box{}, .position = {0.2, 1.01, 0.1}}, 0);
  // Two edges cross.
  expect_depth({.shape = Box{}, .orientation = turned(45, {1, 0, 0})},
               {.shape = Box{}, .position = {0, 1.4, 0}, .orientation = turned(45, {0, 0, 1})}, sqrt2 - 1.4);
}

TEST(Overlap, OfABoxIsTheSameWhenItIsAHull) {
  std::vector<Vec3d> corners;
  corners.reserve(8);
  for (int i = 0; i < 8; ++i) corners.push_back({i % 2 - 0.5, (i & 2) / 2.0 - 0.5, (i & 4) / 4.0 - 0.5});
  const BodyDefinition hull{.shape = convex_hull(corners)};
  Random random(2);
  for (int i = 0; i < 50; ++i) {
    for (BodyDefinition body : {random_sphere(random), random_box(random), random_capsule(random)}) {
      body.position = random.in_cube(-1, 1);
      expect_depth(hull, body, overlap(cube, body));
    }
  }
}

TEST(Overlap, OfAHullThatIsNotSymmetric) {
  // The pyramid's centre is 0.25 above its base.
  const BodyDefinition pyramid{
      .shape = convex_hull(std::vector<Vec3d>{{-1, 0, -1}, {1, 0, -1}, {-1, 0, 1}, {1, 0, 1}, {0, 1, 0}})};
  expect_depth(pyramid, {.shape = Box{}, .position = {0, 1.2, 0}}, 0.05);
  expect_depth(pyramid, {.shape = Box{}, .position = {0, -0.7, 0}}, 0.05);
  EXPECT_NEAR(overlap(pyramid, PlaneDefinition{}), 0.25, 1e-9);
}

TEST(Overlap, WithAPlane) {
  const BodyDefinition on_edge{.shape = Box{}, .position = {0, 2.6, 0}, .orientation = turned(45, {1, 0, 0})};
  EXPECT_NEAR(overlap(on_edge, PlaneDefinition{.offset = 2}), sqrt2 / 2 - 0.6, 1e-12);
  EXPECT_EQ(overlap(on_edge, PlaneDefinition{.offset = 1}), 0);
}

TEST(Score, FindsEveryPairOnceAroundAGiant) {
  Random random(1);
  std::vector<BodyDefinition> bodies{{.shape = Sphere{5}}};
  for (int i = 0; i < 60; ++i) {
    for (BodyDefinition body : {random_sphere(random), random_box(random), random_capsule(random)}) {
      body.position = {random.between(-2, 2), random.between(-2, 2), random.between(-9, 9)};
      bodies.push_back(body);
    }
  }
  std::size_t count = 0;
  double sum = 0;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const double depth = overlap(bodies[i], bodies[j]);
      count += depth > 0 ? 1 : 0;
      sum += depth;
    }
  }
  const Score result = score(bodies, {});
  EXPECT_GT(count, 150);
  EXPECT_EQ(result.overlaps, count);
  EXPECT_NEAR(result.mean_depth, sum / static_cast<double>(count), 1e-9);
}

TEST(Score, RanksDepthsAndCountsLostBodies) {
  std::vector<BodyDefinition> bodies;
  for (int mm = 1; mm <= 200; ++mm)
    bodies.push_back({.position = {2.0 * mm, 0.5 - 0.001 * mm, 0}, .velocity = {3, 0, 4}});
  const Surroundings floor{.planes = {PlaneDefinition{}}};
  const Score result = score(bodies, floor);
  EXPECT_NEAR(result.mean_depth, 0.1005, 1e-12);
  EXPECT_NEAR(result.p99_depth, 0.198, 1e-12);
  EXPECT_NEAR(result.max_depth, 0.2, 1e-12);
  EXPECT_NEAR(result.rms_speed, 5, 1e-12);
  EXPECT_EQ(result.lost, 0);

  bodies[0].position.y = -0.1;
  bodies[1].position.z = NAN;
  EXPECT_EQ(score(bodies, floor).lost, 2);
}

TEST(Score, CountsABodyOnTheGroundOnceAndLosesWhatIsNotOverIt) {
  const Triangles square{{{-9, 0, -9}, {9, 0, -9}, {9, 0, 9}, {-9, 0, 9}}, {{0, 2, 1}, {0, 3, 2}}};
  const Surroundings around{
      .fixtures = {{.shape = Mesh(square), .position = {0, 1, 0}}, {.shape = Box{}, .position = {5, 1, -5}}}};
  const BodyDefinition on_the_seam{.shape = Box{}, .position = {0, 1.48, 0}};
  const BodyDefinition on_edge{.shape = Box{}, .position = {-5, 1.7, 2}, .orientation = turned(45, {1, 0, 0})};
  const BodyDefinition on_the_fixture{.position = {5, 1.97, -5}};
  std::vector<BodyDefinition> bodies{on_the_seam, on_edge, on_the_fixture, {.position = {3, 50, 1}}};
  const Score result = score(bodies, around);
  EXPECT_EQ(result.overlaps, 3);
  EXPECT_NEAR(result.mean_depth, (0.02 + (sqrt2 / 2 - 0.7) + 0.03) / 3, 1e-9);
  EXPECT_EQ(result.lost, 0);

  for (const Vec3d& place : {Vec3d{3, 0.9, 6}, Vec3d{3, -50, 1}, Vec3d{9.1, 5, 0}})
    bodies.push_back({.position = place});
  EXPECT_EQ(score(bodies, around).lost, 3);
}

TEST(Score, MeasuresABoreAtTheCorners) {
  const std::vector<BodyDefinition> bodies{{.shape = Box{{3, 1, 1}}, .position = {0, -3, 0}}};
  EXPECT_NEAR(score(bodies, {.bore = 4.9}).max_depth, 0.1, 1e-12);
  EXPECT_EQ(score(bodies, {.bore = 4.9}).lost, 0);
  EXPECT_EQ(score(bodies, {.bore = 2.9}).lost, 1);
}

TEST(Trial, TheDrumOfBoxesHasTheHollowOfTheField) {
  const Drum drum = box_drum(100);
  const Field field = drum.field();
  const std::vector<BodyDefinition> boxes = boxes_of(drum);
  const Surroundings scored = surroundings_of({.drum = drum}, 0, false);
  Random random(3);
  for (int i = 0; i < 200; ++i) {
    const BodyDefinition ball{.position = random.in_cube(-drum.radius, drum.radius)};
    const double distance = field.distance(ball.position);
    if (distance < 0.1) continue;
    double deepest = 0;
    for (const BodyDefinition& box : boxes) deepest = std::max(deepest, overlap(ball, box));
    EXPECT_NEAR(deepest, std::max(0.5 - distance, 0.0), 0.002 * drum.radius);
    EXPECT_NEAR(score({&ball, 1}, scored).max_depth, deepest, 1e-6);
  }
}

}  // namespace
}  // namespace throng::bench
