#include <numbers>

#include <throng/stress.hpp>

#include "tests/support/support.hpp"

namespace throng::test {
namespace {

void step_for(World& world, int steps, double dt) {
  for (int step = 0; step < steps; ++step) world.step(dt);
}

BodyStress stress_in(const World& world, BodyId id) { return body_stresses(world).at(world.row(id)); }

/// The mean stress in a cube of a column is that at its middle: the weight above, over the area.
void expect_weight_above(const World& world, const std::vector<BodyId>& column) {
  const double weight = 9.81 * *world.definition(column[0]).mass;
  for (std::size_t i = 0; i < column.size(); ++i) {
    const BodyStress found = stress_in(world, column[i]);
    const double above = weight * (static_cast<double>(column.size() - i) - 0.5);
    EXPECT_NEAR(found.stress.yy / -above, 1, 0.02) << i;
    EXPECT_NEAR(found.stress.xy / above, 0, 0.01) << i;
    EXPECT_EQ(found.contacts, i + 1 < column.size() ? 2U : 1U);
  }
}

TEST(Stress, InAColumnIsTheWeightAboveOverTheAreaAtAnyStep) {
  for (const double dt : {1.0 / 30, 1.0 / 100}) {
    World world({.threads = 1});
    world.add_plane({});
    const std::vector<BodyId> column = add_stack(world, 4);
    step_for(world, 60, dt);
    expect_weight_above(world, column);
  }
}

TEST(Stress, OutlastsSleepAnotherStepLengthAndACheckpoint) {
  World world({.sleep = true, .threads = 1});
  world.add_plane({});
  const std::vector<BodyId> column = add_stack(world, 3);
  step_for(world, 150, 1.0 / 60);
  ASSERT_EQ(count_asleep(world), 3);
  world.step(1.0 / 500);
  World restored({.threads = 1});
  restored.restore(world.save());
  expect_weight_above(restored, column);
}

/// Two bodies 0.1 m thick meet at 2 m/s early in a step, while both drift sideways by five times that thickness.
BodyStress stress_of_a_blow_in_flight(const Shape& shape) {
  World world({.gravity = {}, .threads = 1});
  const MaterialId elastic = world.add_material({.name = "elastic", .surface = {.restitution = 1}});
  const auto add = [&](double x, double speed) {
    return world.add(
        {.shape = shape, .position = {x, 0, 0}, .velocity = {speed, 30, 0}, .mass = 1, .material = elastic});
  };
  const BodyId left = add(-0.052, 1);
  add(0.052, -1);
  world.step(1.0 / 60);
  return stress_in(world, left);
}

TEST(Stress, OfABlowDoesNotGrowWithThePairsDrift) {
  // Each gets 2 N s in 1/60 s, at 0.05 m from its centre.
  const double moment = 2 * 60 * 0.05;
  const Sym3<double> ball = stress_of_a_blow_in_flight(Sphere{0.05}).stress;
  EXPECT_NEAR(ball.xx * (std::numbers::pi / 6 * 1e-3) / -moment, 1, 0.02);
  EXPECT_NEAR(ball.xy / ball.xx, 0, 0.01);
  const Sym3<double> cube = stress_of_a_blow_in_flight(Box{{0.05, 0.05, 0.05}}).stress;
  EXPECT_NEAR(cube.xx * 1e-3 / -moment, 1, 0.02);
  EXPECT_NEAR(cube.xy / cube.xx, 0, 0.01);
}

TEST(Stress, FrictionShearsABlockOnASlope) {
  World world({.gravity = {0, -10, 2}, .threads = 1});
  world.add_plane({});
  const BodyId block = world.add({.shape = Box{}, .position = {0, 0.5, 0}, .mass = 100});
  step_for(world, 60, 1.0 / 60);
  // The floor holds it with 200 N towards -z, half a metre below its centre.
  const Sym3<double> stress = stress_in(world, block).stress;
  EXPECT_NEAR(stress.yz, 100, 3);
  EXPECT_NEAR(stress.yy, -500, 10);
  EXPECT_NEAR(stress.xz, 0, 3);
}

TEST(Stress, APairAcrossASeamHasTheArmsOfItsNearestImages) {
  World world({.gravity = {}, .threads = 1, .periodic = {.x = Ends{0, 10}}});
  const BodyId left = world.add({.position = {9.7, 0, 0}, .force = {1000, 0, 0}});
  const BodyId right = world.add({.position = {0.7, 0, 0}, .force = {-1000, 0, 0}});
  step_for(world, 60, 1.0 / 60);
  for (const BodyId ball : {left, right}) {
    EXPECT_NEAR(stress_in(world, ball).stress.xx, -1000 * 0.5 / (std::numbers::pi / 6), 15);
    EXPECT_EQ(stress_in(world, ball).contacts, 1U);
  }
}

TEST(Stress, IsZeroInSceneryAndPointsAndIgnoresTheDensitiesOfParts) {
  World world({.threads = 1});
  const BodyId slab = world.add({.shape = Box{{5, 0.5, 5}}, .position = {0, -0.5, 0}, .motion = Motion::fixed});
  const BodyId point = world.add({.shape = Particle{}, .position = {2, 0, 0}, .mass = 1});
  const BodyId dense =
      world.add({.shape = Compound{{.shape = Box{}, .relative_density = 4}}, .position = {0, 0.5, 0}, .mass = 100});
  EXPECT_EQ(stress_in(world, dense).stress, Sym3<double>{});
  step_for(world, 60, 1.0 / 60);
  EXPECT_EQ(stress_in(world, slab).stress, Sym3<double>{});
  EXPECT_EQ(stress_in(world, slab).contacts, 2U);
  EXPECT_EQ(stress_in(world, point).stress, Sym3<double>{});
  EXPECT_NEAR(stress_in(world, dense).stress.yy, -981.0 / 2, 10);
}

}  // namespace
}  // namespace throng::test
