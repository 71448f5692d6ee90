// Chains, nets and hubs: heavy loads on light links, and rest.
#include "tests/solver/joints/rig.hpp"

namespace throng::test {
namespace {

struct ChainCase {
  const char* name;
  Shape link;
  double pitch, load;
};

class HeavyChain : public testing::TestWithParam<ChainCase> {};

TEST_P(HeavyChain, StaysWithinAHundredthOfItsLengthAsItSwings) {
  const auto& [name, link, pitch, load] = GetParam();
  Lab lab = open_air();
  const std::vector<BodyId> links = add_chain(lab, 50, link, along_x, pitch);
  const double whole = 50 * pitch;
  const BodyId weight =
      lab.add({.shape = Sphere{2 * pitch}, .position = along_x * (whole + 2 * pitch), .mass = load, .filter = ghost});
  lab.add_joint({.a = weight, .b = links.back(), .anchor = along_x * whole});
  const double fall = (load + 25) * g * whole;
  double lowest = 0;
  double stretch = 0;
  double gain = 0;
  while (lab.time() < 7 * std::sqrt(whole / g)) {
    lab.run(1);
    double sum = 0;
    for (const JointId id : lab.joints().ids) sum += lab.joint_state(id).error;
    stretch = std::max(stretch, sum);
    lowest = std::min(lowest, lab.position(weight).y);
    gain = std::max(gain, lab.energy());
  }
  EXPECT_LT(stretch, 0.01 * whole);
  EXPECT_LT(gain, 0.015 * fall);
  EXPECT_LT(lowest, -whole);
  if (load >= 100) {
    EXPECT_GT(lab.energy(), -0.05 * fall);
  }
}

INSTANTIATE_TEST_SUITE_P(Links, HeavyChain,
                         testing::Values(ChainCase{"balls", Sphere{0.05}, 0.1, 1000},
                                         ChainCase{"spaced_balls", Sphere{0.1}, 1, 1000},
                                         ChainCase{"capsules", Capsule{0.05, 0.2}, 0.5, 1000},
                                         ChainCase{"thin_bars", Box{{0.01, 0.25, 0.02}}, 0.5, 1000},
                                         ChainCase{"necklace", Sphere{0.005}, 0.01, 1000},
                                         ChainCase{"light_load", Capsule{0.02, 0.08}, 0.2, 1},
                                         ChainCase{"heavier_load", Capsule{0.05, 0.2}, 0.5, 10'000}),
                         [](const auto& test) { return test.param.name; });

/// Hangs from its top row, in the plane z = 0.
void add_net(World& world, int side, const Damping& damping = {}) {
  for (int i = 0; i < side * side; ++i) {
    const int row = i % side;
    const Vec3d centre{std::floor(i / static_cast<double>(side)), -static_cast<double>(row), 0};
    const BodyId knot = world.add({.shape = Sphere{0.4},
                                   .position = centre,
                                   .motion = row == 0 ? Motion::fixed : Motion::dynamic,
                                   .damping = damping});
    if (row == 0) continue;
    world.add_joint({.a = knot, .b = {knot.index - 1}, .anchor = centre + along_y * 0.5});
    if (i >= side)
      world.add_joint(
          {.a = knot, .b = {knot.index - static_cast<std::uint32_t>(side)}, .anchor = centre - along_x * 0.5});
  }
}

TEST(HangingNet, ComesToRestWithSleepOff) {
  Lab lab = open_air();
  add_net(lab, 30);
  lab.run_for(10);
  EXPECT_LT(lab.top_speed(), 1e-3);
  lab.run_for(10);
  EXPECT_LT(lab.top_speed(), 1e-3);
  EXPECT_LT(worst_error(lab), 0.005);
  double held = 0;
  const JointColumns joints = lab.joints();
  for (std::size_t i = 0; i < joints.size(); ++i) held += joints.b[i].index % 30 == 0 ? joints.forces.y[i] : 0;
  EXPECT_NEAR(held, lab.totals().mass * g, 1e-3 * held);
}

TEST(HangingNet, DoesNotFlutterAfterAPush) {
  for (const double damping : {0.0, 1.0}) {
    Lab lab = open_air();
    add_net(lab, 12, {damping, damping});
    lab.run_for(2);
    const double at_rest = lab.energy();
    lab.apply_impulse({77}, {.linear = {500, 0, 500}});
    lab.run(1);
    const double given = lab.energy() - at_rest;
    lab.run_for(20);
    EXPECT_LT(lab.energy() - at_rest, given);
    if (damping > 0) {
      EXPECT_LT(lab.top_speed(), 1e-3);
    }
  }
}

TEST(Hub, CarriesMoreJointsThanThereAreColours) {
  Lab lab = open_air();
  const BodyId hub = lab.add({.shape = Sphere{0.5}, .mass = 50, .filter = ghost});
  const JointId top = lab.add_joint({.kind = JointKind::weld, .a = hub});
  for (int i = 0; i < 200; ++i) {
    const Vec3d pin = rotate(turn(along_y, i * 1.8), along_x * 0.5);
    lab.add_joint({.a = lab.add({.shape = Sphere{0.1}, .position = pin - along_y * 0.3, .mass = 1, .filter = ghost}),
                   .b = hub,
                   .anchor = pin});
  }
  lab.run_for(1);
  EXPECT_TRUE(near(lab.joint_state(top).force, along_y * (250 * g), 2));
  EXPECT_LT(lab.top_speed(), 1e-3);
}

TEST(Bridge, HoldsALoadThatDropsOnIt) {
  for (const double load : {10.0, 1000.0}) {
    Lab lab = open_air();
    const auto pin = [](int i) { return Vec3d{i * 0.5 - 5, 0.04 * std::pow(i * 0.5 - 5, 2), 0}; };
    BodyId last;
    for (int i = 0; i < 20; ++i) {
      const Vec3d along = pin(i + 1) - pin(i);
      const BodyId plank = lab.add({.shape = Box{{0.24, 0.04, 1}},
                                    .position = pin(i) + along / 2,
                                    .orientation = {length(along) + along.x, 0, 0, along.y},
                                    .mass = 1});
      lab.add_joint({.kind = JointKind::hinge, .a = plank, .b = last, .anchor = pin(i), .axis = along_z});
      last = plank;
    }
    lab.add_joint({.kind = JointKind::hinge, .a = last, .anchor = pin(20), .axis = along_z});
    const BodyId cargo = lab.add({.shape = Box{{0.5, 0.5, 0.5}}, .position = along_y * 1.5, .mass = load});
    for (int step = 0; step < 240; ++step) {
      lab.run(1);
      ASSERT_LT(worst_error(lab), 0.02) << load << ", " << step;
    }
    EXPECT_LT(worst_error(lab), 0.005);
    EXPECT_NEAR(lab.position(cargo).y, 0.4, 0.2);
  }
}

TEST(Ram, AMotorOrASpringPressesWithoutSinkingIn) {
  for (const double force : {1e3, 1e5}) {
    for (const bool sprung : {false, true}) {
      Lab lab = Lab::floor();
      const BodyId ram = lab.add(cube(along_y * 0.6));
      JointDefinition slider{.kind = JointKind::slider, .a = ram, .motor = Motor{-1, force}};
      if (sprung)
        slider = {.kind = JointKind::slider, .a = ram, .spring = Spring{10, 20, -0.1 - force / (400 * pi * pi)}};
      const JointId joint = lab.add_joint(slider);
      lab.run_for(3);
      EXPECT_NEAR(lab.position(ram).y, 0.5, 0.02) << force << ", " << sprung;
      EXPECT_NEAR(lab.joint_state(joint).force.y, -force, 0.02 * force);
    }
  }
}

TEST(Ram, AHeavyBodyDoesNotDriveItsLightFootIntoTheFloor) {
  for (const double mass : {10.0, 1000.0}) {
    Lab lab = Lab::floor();
    const BodyId foot = lab.add({.shape = Sphere{0.2}, .position = along_y, .velocity = along_y * -10, .mass = 1});
    const BodyId trunk = lab.add({.position = along_y * 2, .velocity = along_y * -10, .mass = mass});
    lab.add_joint({.kind = JointKind::weld, .a = foot, .b = trunk, .anchor = along_y * 1.2});
    double deepest = 0;
    double fastest = 0;
    for (int step = 0; step < 30; ++step) {
      lab.run(1);
      deepest = std::max(deepest, 0.2 - lab.position(foot).y);
      fastest = std::max(fastest, lab.velocity(trunk).y);
    }
    EXPECT_LT(deepest, 0.08) << mass;
    EXPECT_LT(fastest, 1.5) << mass;
  }
}

TEST(HeavyChains, HoldFromAnyAngleAndAfterAPush) {
  for (const double pitch : {0.1, 1.0}) {
    for (const double degrees : {0.0, 30.0, 60.0}) {
      Lab lab = open_air();
      const Vec3d way{std::sin(radians(degrees)), -std::cos(radians(degrees)), 0};
      const double whole = 50 * pitch;
      const BodyId last = add_chain(lab, 50, Sphere{0.4 * pitch}, way, pitch).back();
      const Vec3d push = along_x * (degrees == 0 ? std::sqrt(g * whole) : 0);
      const BodyId weight =
          lab.add({.shape = Sphere{pitch}, .position = way * (whole + pitch), .velocity = push, .mass = 1000});
      lab.add_joint({.a = weight, .b = last, .anchor = way * whole});
      double furthest = 0;
      while (lab.time() < 3 * std::sqrt(whole / g)) {
        lab.run(1);
        furthest = std::max(furthest, length(lab.position(weight)));
      }
      EXPECT_LT(furthest, 1.01 * (whole + pitch)) << pitch << ", " << degrees;
    }
  }
}

TEST(Cart, DrivesAsItsWheelsTurn) {
  Lab lab = Lab::floor(rough(1));
  const BodyId chassis = lab.add({.shape = Box{{1.5, 0.2, 0.7}}, .position = along_y * 0.5, .mass = 1000});
  for (const double x : {-1.2, 1.2}) {
    for (const double z : {-0.9, 0.9}) {
      const Vec3d axle{x, 0.35, z};
      const BodyId wheel = lab.add({.shape = Sphere{0.35}, .position = axle, .mass = 15});
      lab.add_joint({.kind = JointKind::hinge,
                     .a = wheel,
                     .b = chassis,
                     .anchor = axle,
                     .axis = along_z,
                     .motor = Motor{-60, 400}});
    }
  }
  lab.run_for(2);
  EXPECT_NEAR(lab.velocity(chassis).x, 2 * 1600 / 0.35 / (1000 + 60 * 1.4), 0.1);
  lab.run_for(4);
  EXPECT_TRUE(near(lab.velocity(chassis), along_x * 21, 0.1));
  EXPECT_LT(worst_error(lab), 0.005);
}

TEST(JointedHeap, SettlesAndGainsNoEnergy) {
  for (std::uint64_t seed = 1; seed <= 6; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Lab lab = Lab::floor();
    lab.add_walls(7);
    const std::vector<MaterialId> materials = add_random_materials(lab, random, seed % 2 == 0 ? 0.6 : 0);
    for (int i = 0; i < 6; ++i)
      add_random_assembly(lab, random, 6, {-1, 1 + std::floor(i / 3.0) * 4, i % 3 * 1.4 - 1.4}, materials);
    const double energy = lab.energy();
    for (int step = 0; step < 300; ++step) {
      lab.run(1);
      ASSERT_LT(lab.energy(), energy * 1.001);
      ASSERT_LT(worst_error(lab), 0.05);
    }
    EXPECT_LT(lab.totals().kinetic_energy, 0.01 * energy);
    EXPECT_LT(worst_error(lab), 0.01);
  }
}

TEST(JointedHeap, APileOfThinChainsGainsNoEnergy) {
  Lab lab = Lab::floor();
  for (int chain = 0; chain < 4; ++chain) {
    const Quatd pose = turn(along_y, chain * 50) * turn(along_z, 80);
    const Vec3d way = rotate(pose, along_y);
    BodyId last;
    for (int i = 0; i < 6; ++i) {
      const Vec3d centre = along_y * (0.4 + 0.4 * chain) + way * (0.5 * i - 1.25);
      const BodyId link = lab.add({.shape = Capsule{0.006, 0.24}, .position = centre, .orientation = pose});
      if (i > 0) lab.add_joint({.a = link, .b = last, .anchor = centre - way * 0.25});
      last = link;
    }
  }
  const double energy = lab.energy();
  for (int step = 0; step < 150; ++step) {
    lab.run(1);
    ASSERT_LT(lab.energy(), energy * 1.001) << step;
  }
  EXPECT_LT(lab.energy(), 0.03 * energy);
}

}  // namespace
}  // namespace throng::test
