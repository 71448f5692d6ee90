#include "tests/solver/processes/grains.hpp"

namespace throng::test {
namespace {

TEST(Gauge, ReadsAWeightAndItsMomentAwakeOrAsleep) {
  Lab lab = Lab::floor();
  lab.set(&WorldSettings::sleep, true);
  lab.set_behaviour(lab.planes()[0], {.name = "floor"});
  lab.set_behaviour(lab.add({.shape = Box{{2, 0.5, 2}}, .position = {10, 0.5, 0}, .motion = Motion::fixed}),
                    {.name = "table"});
  add_stack(lab, 3, {2, 0, 0});
  lab.add(ball({10, 1.5, 1}));
  lab.run_for(3);
  ASSERT_EQ(count_asleep(lab), 4);
  // Since nothing moves in the end, the floor has taken all that gravity gave.
  EXPECT_TRUE(near(gauge_named(lab, "floor").impulse, {0, -9 * g, 0}, 0.02));
  const MeanLoad on_floor = load_over(lab, "floor", 1);
  EXPECT_TRUE(near(on_floor.force, {0, -3 * g, 0}, 0.02));
  EXPECT_TRUE(near(on_floor.torque, {0, 0, -6 * g}, 0.1));
  const MeanLoad on_table = load_over(lab, "table", 1);
  EXPECT_TRUE(near(on_table.force, {0, -g, 0}, 0.01));
  EXPECT_TRUE(near(on_table.torque, {g, 0, 0}, 0.02));
}

TEST(Gauge, TakesTheImpulseOfABounce) {
  for (const double speed : {3.0, 300.0}) {
    Lab lab = Lab::space(frictionless(0.5));
    lab.set_behaviour(lab.add_plane({}), {.name = "wall"});
    const BodyId bouncer = lab.add(ball({0, 1, 0}, {0, -speed, 0}));
    lab.set_behaviour(bouncer, {.name = "ball"});
    lab.run_for(0.5);
    EXPECT_TRUE(near(gauge_named(lab, "wall").impulse, {0, -1.5 * speed, 0}, 0.01 * speed));
    EXPECT_TRUE(near(gauge_named(lab, "ball").impulse, lab.velocity(bouncer) + Vec3d{0, speed, 0}, 1e-4 * speed));
  }
}

TEST(Gauge, OfAWallThatHasVanishedKeepsItsTotal) {
  Lab lab = Lab::floor();
  lab.set_behaviour(lab.planes()[0], {.name = "gate", .during = {.until = 0.77}});
  lab.add(cube({0, 0.5, 0}));
  lab.run_for(2);
  EXPECT_TRUE(near(gauge_named(lab, "gate").impulse, {0, -0.77 * g, 0}, 0.01));
}

TEST(Gauge, CountsASleeperUntilItsWallVanishesWithinAStep) {
  Lab lab = Lab::floor();
  lab.set(&WorldSettings::sleep, true);
  lab.set_behaviour(lab.planes()[0], {.name = "gate", .during = {.until = 2.9}});
  const BodyId box = lab.add(cube({0, 0.5, 0}));
  lab.run_for(2);
  ASSERT_TRUE(lab.asleep(box));
  lab.step(1);
  EXPECT_TRUE(near(gauge_named(lab, "gate").impulse, {0, -2.9 * g, 0}, 0.02));
}

TEST(Gauge, CountsASleeperUntilItIsHitWithinAStep) {
  Lab lab = Lab::floor();
  lab.set(&WorldSettings::sleep, true);
  lab.set_behaviour(lab.planes()[0], {.name = "floor"});
  const BodyId box = lab.add(cube({0, 0.5, 0}));
  lab.run_for(2);
  ASSERT_TRUE(lab.asleep(box));
  // A grain of next to no weight, which lands after 0.9 s.
  lab.add({.shape = Sphere{0.05}, .position = {0, 1.05 + g * 0.405, 0}, .mass = 1e-4});
  lab.step(1);
  ASSERT_FALSE(lab.asleep(box));
  EXPECT_NEAR(gauge_named(lab, "floor").impulse.y, -3 * g, 0.05);
}

TEST(Gauge, TakesTheSpinThatABallLosesToTwistingFriction) {
  Lab lab = Lab::floor({.rolling_friction = 0.05});
  lab.set_behaviour(lab.planes()[0], {.name = "floor"});
  lab.add({.position = {0, 0.5, 0}, .spin = {0, 20, 0}, .mass = 1});
  lab.run_for(0.2);
  const double before = lab.totals().angular_momentum.y;
  const double torque = load_over(lab, "floor", 1).torque.y;
  EXPECT_NEAR(torque, before - lab.totals().angular_momentum.y, 0.002);
  EXPECT_NEAR(torque, 0.05 * 0.5 * g, 0.002);
}

}  // namespace
}  // namespace throng::test
