#include <array>
#include <vector>

#include "tests/solver/processes/grains.hpp"
#include "tests/support/props.hpp"

namespace throng::test {
namespace {

std::vector<Sample> moving_shapes() {
  std::vector<Sample> samples = convex_and_compound();
  samples.push_back({"lone capsule", Capsule{0.3, 0.4}});
  samples.push_back({"particle", Particle{0.5}});
  return samples;
}

/// Two bodies after an oblique collision about `place`.
std::array<BodyState, 2> collide_at(const Vec3d& place, const Shape& first, const Shape& second) {
  Lab lab = with_sides(Lab::space(rough(0.3, 0.5)), square_cell(10));
  const BodyId a = lab.add({first, place + Vec3d{-1.5, 0.1, -0.1}, turn({0.6, 0, 0.8}, 20), {3, 0, 0}, {}, 1});
  const BodyId b = lab.add({second, place + Vec3d{1.5, -0.1, 0.1}, turn({0, 0.6, 0.8}, 50), {-2, 0, 0}, {}, 2});
  lab.run_for(0.7);
  EXPECT_TRUE(near(lab.totals().momentum, {-1, 0, 0}, 1e-4));
  EXPECT_LT(lab.velocity(a).x, 2);
  return {lab.state(a), lab.state(b)};
}

TEST(PeriodicSides, ACollisionAcrossASeamIsTheSameAsInTheMiddle) {
  for (const auto& [name, shape] : moving_shapes()) {
    for (const Shape& other : {shape, Shape(Sphere{0.4})}) {
      const std::array in_middle = collide_at({}, shape, other);
      for (const Vec3d& place : {Vec3d{5, 0, 0}, Vec3d{5, 0, 5}}) {
        SCOPED_TRACE(testing::Message() << name << " on shape " << other.index() << " at " << place);
        const std::array on_seam = collide_at(place, shape, other);
        for (std::size_t i = 0; i < 2; ++i) {
          EXPECT_TRUE(near(shortest(on_seam.at(i).position - place, {10, 0, 10}), in_middle.at(i).position, 0.003));
          EXPECT_TRUE(near(on_seam.at(i).velocity, in_middle.at(i).velocity, 0.01));
          EXPECT_TRUE(near(on_seam.at(i).spin, in_middle.at(i).spin, 0.03));
        }
      }
    }
  }
}

TEST(PeriodicSides, ABodyComesBackInOnTheOtherSide) {
  Lab lab = with_sides(Lab::space(), square_cell(4));
  const BodyId slow = lab.add(ball({9, 0, 0}, {2, 1, -3}));
  const BodyId fast = lab.add(ball({0, 9, 0}, {601, 0, 0}));
  EXPECT_TRUE(near(lab.position(slow), {1, 0, 0}, 1e-12));
  lab.run_for(1);
  EXPECT_TRUE(near(lab.position(slow), {-1, 1, 1}, 1e-4));
  EXPECT_TRUE(near(lab.position(fast), {1, 9, 0}, 1e-3));
}

TEST(PeriodicSides, AFastBallMeetsOneBeyondTheSeam) {
  Lab lab = with_sides(Lab::space(frictionless(1)), square_cell(10));
  const BodyId bullet = lab.add(ball({0, 0, 0}, {540, 0, 0}));
  const BodyId target = lab.add(ball({-2, 0, 0}));
  lab.run(1);
  EXPECT_NEAR(lab.velocity(bullet).x, 0, 10);
  EXPECT_NEAR(lab.velocity(target).x, 540, 10);
}

TEST(PeriodicSides, AnElasticGasKeepsItsMomentumAndItsEnergy) {
  Lab lab = with_sides(Lab::space(frictionless(1)), {Ends{0, 6}, Ends{0, 6}, Ends{0, 6}});
  lab.set(&WorldSettings::restitution_threshold, 0);
  const std::vector<BodyId> ids = fill(lab, {.region = box_between({}, {6, 6, 6}), .body = ball(), .count = 80});
  Random random(1);
  for (const BodyId id : ids) lab.apply_impulse(id, {.linear = random.in_cube(-2, 4)});
  const Totals before = lab.totals();
  lab.run_for(2);
  EXPECT_TRUE(near(lab.totals().momentum, before.momentum, 1e-3));
  EXPECT_NEAR(lab.totals().kinetic_energy / before.kinetic_energy, 1, 0.01);
  for (const BodyId a : ids) {
    for (const BodyId b : ids)
      EXPECT_TRUE(a == b || length(shortest(lab.position(a) - lab.position(b), {6, 6, 6})) > 0.98);
  }
}

TEST(PeriodicSides, TheFloorCarriesAllOfABed) {
  Lab lab = with_sides(Lab::floor({0.5, 0.5, 0.1}), square_cell(4));
  lab.set_behaviour(lab.planes()[0], {.name = "floor"});
  fill(lab, {.region = box_between({-2, 0, -2}, {2, 5, 2}), .body = ball(), .count = 75});
  lab.run_for(3);
  EXPECT_TRUE(near(load_over(lab, "floor", 1).force, {0, -75 * g, 0}, 0.005 * 75 * g));
  EXPECT_LT(lab.overlap_statistics().max, 0.02);
}

TEST(PeriodicSides, ASlabSlidesOverTheSeamOfAnyFloor) {
  const Triangles fitted = sheet(2, 2, [](double u, double v) { return Vec3d{2 * u, 0.5, 2 * v}; });
  for (const Shape& floor : std::vector<Shape>{Box{{9, 0.5, 9}}, Mesh(fitted), Field::half_space({0, 1, 0}, 0.5)}) {
    Lab lab = with_sides(Lab::space(rough(0.2)), square_cell(4));
    lab.set(&WorldSettings::gravity, {0, -g, 0});
    lab.add({.shape = floor, .position = {0, -0.5, 0}, .motion = Motion::fixed});
    const BodyId slider = lab.add(slab({0, 0.1, 0}, {4, 0, 0}));
    lab.run_for(2.5);
    EXPECT_TRUE(near(lab.position(slider), {16 / (0.4 * g) - 4, 0.1, 0}, 0.05)) << floor.index();
  }
}

TEST(PeriodicSides, BodiesSleepAndWakeAcrossTheSeam) {
  Lab lab = with_sides(Lab::floor(), square_cell(6));
  lab.set(&WorldSettings::sleep, true);
  const BodyId below = lab.add(cube({2.9, 0.5, 0}));
  const BodyId above = lab.add(cube({-2.9, 1.5, 0}));
  lab.run_for(2);
  EXPECT_EQ(count_asleep(lab), 2);
  EXPECT_TRUE(near(lab.position(above), {-2.9, 1.5, 0}, 0.01));
  ASSERT_EQ(lab.touching_pairs(), 2);
  lab.remove(below);
  lab.run_for(2);
  EXPECT_TRUE(near(lab.position(above), {-2.9, 0.5, 0}, 0.02));
  ASSERT_TRUE(lab.asleep(above));

  lab.add(ball({1.5, 0.5, 0}, {5, 0, 0}));
  lab.run_for(0.25);
  EXPECT_FALSE(lab.asleep(above));
  EXPECT_GT(lab.position(above).x, -2.85);
}

TEST(PeriodicSides, AKinematicBodyWrapsAndPushesASleeperRoundTheCell) {
  Lab lab = with_sides(Lab::floor(), square_cell(6));
  lab.set(&WorldSettings::sleep, true);
  const BodyId box = lab.add(cube({-2.6, 0.5, 0}));
  lab.run_for(1.5);
  ASSERT_TRUE(lab.asleep(box));
  const BodyId pusher = lab.add(
      {.shape = Box{{0.3, 0.3, 1}}, .position = {1, 0.5, 0}, .velocity = {1, 0, 0}, .motion = Motion::kinematic});
  lab.run_for(7);
  EXPECT_NEAR(lab.position(pusher).x, 2, 1e-5);
  EXPECT_NEAR(lab.position(box).x, 2.8, 0.005);
}

TEST(PeriodicSides, QueriesSeeAcrossTheSeam) {
  Lab lab = with_sides(Lab::space(), square_cell(10));
  const BodyId target = lab.add(ball({-4.8, 0, 0}));
  const auto expect_hit = [&](const std::optional<CastHit>& hit, double distance, const Vec3d& point) {
    ASSERT_TRUE(hit);
    EXPECT_EQ(hit->body, target);
    EXPECT_NEAR(hit->distance, distance, 1e-4);
    EXPECT_TRUE(near(hit->point, point, 1e-4));
  };
  expect_hit(lab.cast_ray({.direction = {1, 0, 0}}), 4.7, {4.7, 0, 0});
  expect_hit(lab.cast_ray({.origin = {4.9, 3, 0}, .direction = {0, -1, 0}}), 2.6, {4.9, 0.4, 0});
  expect_hit(lab.cast_ray({.origin = {-4.8, 0, 21}, .direction = {0, 0, 1}}), 8.5, {-4.8, 0, -0.5});
  expect_hit(lab.sweep_sphere({.direction = {1, 0, 0}, .radius = 0.25}), 4.45, {4.7, 0, 0});
  // It comes down by 1 in 40, and so passes over the ball in the first seven cells.
  const Vec3d way = Vec3d{40, -1, 0} / length(Vec3d{40, -1, 0});
  const std::optional<CastHit> late = lab.cast_ray({.origin = Vec3d{-4.8, 0, 0} - way * 100, .direction = way});
  ASSERT_TRUE(late);
  EXPECT_GT(late->distance, 70);
  EXPECT_NEAR(length(shortest(late->point - lab.position(target), {10, 0, 10})), 0.5, 1e-4);
  EXPECT_FALSE(lab.cast_ray({.direction = {1, 0, 0}, .max_distance = 4.6}));
  EXPECT_FALSE(lab.cast_ray({.direction = {0, 0, 1}}));

  EXPECT_EQ(lab.overlaps({.shape = Sphere{0.25}, .position = {4.5, 0, 0}}), (std::vector<Overlap>{{0, target}}));
  EXPECT_EQ(lab.overlaps({.shape = Box{{20, 1, 20}}}), (std::vector<Overlap>{{0, target}}));
  EXPECT_TRUE(lab.overlaps({.shape = Sphere{0.15}, .position = {4.5, 0, 0}}).empty());
}

TEST(PeriodicSides, WhatCannotRepeatIsRefused) {
  Lab lab = with_sides(Lab::floor(), square_cell(3));
  lab.add(ball({0, 0.5, 0}));
  EXPECT_TRUE(refuses(lab, {"periodic.x", "too small"}, [&] { lab.add({.shape = Sphere{0.8}}); }));
  EXPECT_TRUE(refuses(lab, {"periodic.x", "too small"}, [&] { lab.set(&WorldSettings::periodic, square_cell(1.9)); }));
  EXPECT_TRUE(
      refuses(lab, {"periodic.x", "too small"}, [&] { fill(lab, {.region = Field::sphere(5), .size = {{1, 2}}}); }));
  EXPECT_TRUE(refuses(lab, {"periodic.z", "low end"}, [&] { lab.set(&WorldSettings::periodic, {.z = Ends{4, 0}}); }));
  EXPECT_TRUE(refuses(lab, {"plane", "periodic axis x"}, [&] { lab.add_plane({.normal = {1, 1, 0}}); }));
  EXPECT_TRUE(
      refuses(lab, {"plane", "periodic axis y"}, [&] { lab.set(&WorldSettings::periodic, {.y = Ends{0, 4}}); }));
  EXPECT_EQ(lab.settings().periodic, square_cell(3));
}

}  // namespace
}  // namespace throng::test
