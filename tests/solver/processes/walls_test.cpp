#include <algorithm>
#include <numbers>

#include "tests/solver/processes/grains.hpp"

namespace throng::test {
namespace {

constexpr double two_pi = 2 * std::numbers::pi;

TEST(TimedWall, VanishesAtItsTimeWhateverTheStep) {
  for (const int steps : {1, 7, 60}) {
    for (const bool is_plane : {true, false}) {
      Lab lab = Lab::floor();
      lab.set(&WorldSettings::sleep, true);
      const Behaviour gate{.during = {.until = 1.37}};
      if (is_plane) {
        lab.set_behaviour(lab.planes()[0], gate);
      } else {
        lab.remove_plane(lab.planes()[0]);
        lab.set_behaviour(lab.add(moving_as(Motion::fixed, tray())), gate);
      }
      const BodyId box = lab.add(cube({0, 0.5, 0}));
      lab.run(2 * steps, 1.0 / steps);
      EXPECT_NEAR(lab.velocity(box).y, -g * 0.63, 0.01) << steps;
      EXPECT_TRUE(lab.planes().empty());
      EXPECT_EQ(lab.bodies().size(), 1);
    }
  }
}

TEST(TimedWall, AppearsAtItsTimeUnderItsOwnId) {
  for (const int steps : {1, 7, 60}) {
    Lab lab = Lab::space(frictionless(1));
    const BodyId late = lab.add(ball({0, 9, 0}, {1, 0, 0}));
    lab.set_behaviour(late, {.during = {.from = 0.37}});
    const PlaneId floor = lab.add_plane({});
    lab.set_behaviour(floor, {.during = {.from = 0.6}});
    EXPECT_FALSE(lab.contains(late));
    // It rises through where the floor will be, and is past it in time.
    const BodyId early = lab.add(ball({5, -1.5, 0}, {0, 4, 0}));
    const BodyId falling = lab.add(ball({-5, 3.5, 0}, {0, -4, 0}));
    lab.run(steps, 1.0 / steps);
    EXPECT_TRUE(near(lab.position(late), {0.63, 9, 0}, 1e-4)) << steps;
    EXPECT_NEAR(lab.position(early).y, 2.5, 1e-4);
    EXPECT_NEAR(lab.velocity(falling).y, 4, 0.05);
    EXPECT_EQ(lab.planes(), std::vector{floor});
  }
}

TEST(Belt, SpeedsABoxUpByFrictionAndThenCarriesIt) {
  Lab lab = Lab::floor(rough(0.4));
  lab.set(&WorldSettings::sleep, true);
  const BodyId box = lab.add(slab());
  lab.run_for(2);
  ASSERT_TRUE(lab.asleep(box));
  lab.set_behaviour(lab.planes()[0], {.surface_velocity = {2, 0, 0}});
  lab.run_for(0.25);
  EXPECT_NEAR(lab.velocity(box).x, 0.4 * g * 0.25, 0.02);
  lab.run_for(1.75);
  EXPECT_TRUE(near(lab.velocity(box), {2, 0, 0}, 1e-3));
  EXPECT_NEAR(lab.position(box).x, 4 - 2 / (0.4 * g), 0.02);
}

TEST(Belt, RunsInItsOwnAxesAndSpinsABall) {
  const Triangles band{{{-9, 0, -9}, {-9, 0, 9}, {9, 0, 9}, {9, 0, -9}}, {{0, 1, 2}, {0, 2, 3}}};
  for (const Shape& shape : std::vector<Shape>{Mesh(band), Field::half_space(), Box{{9, 1e-3, 9}}}) {
    Lab lab = Lab::space();
    lab.set(&WorldSettings::gravity, {0, -g, 0});
    const BodyId belt = lab.add({.shape = shape, .orientation = turn({0, 1, 0}, 90), .motion = Motion::fixed});
    lab.set_behaviour(belt, {.surface_velocity = {1.4, 0, 0}});
    const BodyId box = lab.add(slab({2, 0.101, 0}));
    const BodyId roller = lab.add(ball({-2, 0.501, 0}));
    lab.run_for(1);
    EXPECT_TRUE(near(lab.velocity(box), {0, 0, -1.4}, 0.01)) << shape.index();
    // A solid ball keeps its angular momentum about the belt, and so ends at 2/7 of its speed.
    EXPECT_TRUE(near(lab.velocity(roller), {0, 0, -0.4}, 0.01)) << shape.index();
    EXPECT_EQ(lab.position(belt), Vec3d{});
  }
}

TEST(Shake, FollowsItsSineWhateverTheStep) {
  for (const double dt : {0.003, 1.0 / 60, 0.13}) {
    Lab lab = Lab::space();
    BodyDefinition drifting = tray();
    drifting.velocity = {1, 0, 0};
    const BodyId wall = lab.add(drifting);
    lab.set_behaviour(wall, {.shake = Shake{{0, 0.01, 0}, 7, {0.1, 1.1}}});
    while (lab.time() < 1.3) {
      lab.step(dt);
      const bool is_shaking = lab.time() >= 0.1 - 1e-9 && lab.time() < 1.1 - 1e-9;
      const double phase = two_pi * 7 * (lab.time() - 0.1);
      ASSERT_TRUE(near(lab.position(wall), {lab.time(), -0.5 + (is_shaking ? 0.01 * std::sin(phase) : 0), 0}, 1e-6))
          << dt << " " << lab.time();
      ASSERT_NEAR(lab.velocity(wall).y, is_shaking ? 0.01 * two_pi * 7 * std::cos(phase) : 0, 1e-6)
          << dt << " " << lab.time();
    }
  }
}

/// The widest gap under a bead on a tray that shakes at 10 Hz with a peak acceleration of `strength` times g, over the
/// amplitude.
double widest_flight(double strength, double dt) {
  const double amplitude = strength * g / std::pow(two_pi * 10, 2);
  Lab lab = Lab::space();
  lab.set(&WorldSettings::gravity, {0, -g, 0});
  const BodyId wall = lab.add(tray());
  lab.set_behaviour(wall, {.shake = Shake{{0, amplitude, 0}, 10}});
  const BodyId bead = lab.add({.shape = Sphere{0.005}, .position = {0, 0.005, 0}, .velocity = lab.velocity(wall)});
  double widest = 0;
  while (lab.time() < 1) {
    lab.step(dt);
    widest = std::max(widest, lab.position(bead).y - lab.position(wall).y - 0.505);
  }
  return widest / amplitude;
}

TEST(Shake, ThrowsABeadOnlyAboveOneG) {
  // At 2 g it leaves at a phase of 30 degrees, and flies on a parabola.
  double expected = 0;
  for (int step = 0; step < 500; ++step) {
    const double phase = 0.01 * step;
    expected = std::max(expected, 0.5 + std::sqrt(0.75) * phase - phase * phase / 4 - std::sin(two_pi / 12 + phase));
  }
  for (const double dt : {0.003, 0.017}) {
    EXPECT_LT(widest_flight(0.9, dt), 0.005) << dt;
    EXPECT_NEAR(widest_flight(2, dt), expected, 0.05 * expected) << dt;
  }
}

TEST(Schedule, ChangesComeAtTheirTimesWhateverTheStep) {
  for (const int steps : {1, 7, 60}) {
    Lab lab = Lab::space();
    const BodyId wall = lab.add(tray());
    lab.set_behaviour(wall, {.schedule = {{.time = 0.21, .velocity = Vec3d{2, 0, 0}},
                                          {.time = 0.4, .spin = Vec3d{0, 1, 0}},
                                          {.time = 0.56, .velocity = Vec3d{}},
                                          {.time = 5, .spin = Vec3d{}}}});
    const BodyId pushed = lab.add(ball({0, 9, 0}));
    lab.set_behaviour(pushed, {.schedule = {{.time = 0.33, .force = Vec3d{0, 0, 2}}}});
    lab.run(steps, 1.0 / steps);
    EXPECT_TRUE(near(lab.position(wall), {0.7, -0.5, 0}, 1e-5)) << steps;
    EXPECT_NEAR(lab.state(wall).orientation.y, std::sin(0.3), 1e-4);
    EXPECT_NEAR(lab.velocity(pushed).z, 2 * 0.67, 1e-4);
    EXPECT_EQ(lab.behaviour(wall).schedule.size(), 1);
  }
}

TEST(Schedule, StopsABelt) {
  Lab lab = Lab::floor();
  lab.set(&WorldSettings::sleep, true);
  lab.set_behaviour(lab.planes()[0],
                    {.surface_velocity = {1, 0, 0}, .schedule = {{.time = 1, .surface_velocity = Vec3d{}}}});
  const BodyId box = lab.add(slab());
  lab.run_for(3);
  // It slides as far at the end as it fell behind at the start.
  EXPECT_NEAR(lab.position(box).x, 1, 0.01);
  EXPECT_TRUE(lab.asleep(box));
}

TEST(Press, ComesAtItsSpeedAndThenCarriesItsForce) {
  Lab lab = Lab::floor();
  lab.set(&WorldSettings::sleep, true);
  lab.set_behaviour(lab.planes()[0], {.name = "floor"});
  add_stack(lab, 2);
  const BodyId lid = lab.add({.shape = Box{{2, 0.5, 2}}, .position = {0, 3, 0}, .motion = Motion::kinematic});
  lab.set_behaviour(
      lid, {.name = "lid", .press = Press{{0, -200, 0}, 0.5}, .schedule = {{.time = 3, .force = Vec3d{0, -50, 0}}}});
  lab.run_for(0.5);
  EXPECT_NEAR(lab.position(lid).y, 2.75, 0.005);
  lab.run_for(1.5);
  EXPECT_TRUE(near(load_over(lab, "lid", 0.5).force, {0, 200, 0}, 2));
  EXPECT_TRUE(near(load_over(lab, "floor", 0.5).force, {0, -200 - 2 * g, 0}, 2));
  EXPECT_NEAR(lab.position(lid).y, 2.5, 0.03);
  lab.run_for(0.5);
  EXPECT_TRUE(near(load_over(lab, "lid", 0.5).force, {0, 50, 0}, 0.5));
}

TEST(Press, HoldsItsForceOnABedOfGrains) {
  Lab lab = with_sides(Lab::floor(), square_cell(0.04));
  fill(lab, {.region = box_between({-1, 0, -1}, {1, 0.04, 1}), .size = {{0.008, 0.01}}, .dense = true});
  const BodyId lid = lab.add({.shape = Box{{0.1, 0.01, 0.1}}, .position = {0, 0.051, 0}, .motion = Motion::kinematic});
  lab.set_behaviour(lid, {.name = "lid", .press = Press{{0, -2, 0}, 0.05}});
  lab.run_for(0.2);
  EXPECT_NEAR(load_over(lab, "lid", 0.1).force.y, 2, 0.002);
  EXPECT_LT(lab.speed(lid), 1e-4);
  EXPECT_LT(lab.overlap_statistics().mean, lab.settings().overlap_tolerance);
}

TEST(Press, HoldsItsForceOnABedThatIsSheared) {
  Lab lab = with_sides(Lab::floor(), square_cell(0.04));
  lab.set_behaviour(lab.planes()[0], {.surface_velocity = {0.2, 0, 0}});
  fill(lab, {.region = box_between({-1, 0, -1}, {1, 0.03, 1}), .size = {{0.008, 0.01}}, .dense = true});
  const BodyId lid = lab.add({.shape = Box{{0.1, 0.01, 0.1}}, .position = {0, 0.041, 0}, .motion = Motion::kinematic});
  lab.set_behaviour(lid, {.name = "lid", .press = Press{{0, -0.3, 0}, 0.2}});
  lab.run_for(0.2);
  EXPECT_NEAR(load_over(lab, "lid", 0.3).force.y, 0.3, 0.006);
}

TEST(Press, YieldsToAGreaterForce) {
  Lab lab = Lab::space();
  const BodyId lid = lab.add(tray());
  lab.set_behaviour(lid, {.press = Press{{0, 10, 0}, 0.2}});
  lab.set_steady_force(lab.add(cube({0, 0.5, 0})), {.force = {0, -30, 0}});
  lab.run_for(1);
  EXPECT_NEAR(lab.velocity(lid).y, -0.2, 1e-3);
}

}  // namespace
}  // namespace throng::test
