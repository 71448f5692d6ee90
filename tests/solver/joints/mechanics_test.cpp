// Single joints and free assemblies, against mechanics.
#include "tests/solver/joints/rig.hpp"

namespace throng::test {
namespace {

/// A simple pendulum's period over that of its small swings, by the arithmetic-geometric mean.
double period_factor(double amplitude) {
  double a = 1;
  double b = std::cos(amplitude / 2);
  for (int i = 0; i < 8; ++i) b = std::sqrt(std::exchange(a, (a + b) / 2) * b);
  return 1 / a;
}

TEST(Pendulum, HasItsPeriodAndKeepsItsEnergy) {
  for (const JointKind kind : {JointKind::ball, JointKind::hinge, JointKind::distance}) {
    for (const double arm : {0.05, 1.0, 10.0}) {
      for (const double amplitude : {0.1, 2.0}) {
        SCOPED_TRACE(testing::Message() << to_string(kind) << ", " << arm << " m, " << amplitude);
        Lab lab = open_air();
        const double radius = arm / 20;
        const Vec3d start{arm * std::sin(amplitude), -arm * std::cos(amplitude), 0};
        const BodyId bob = lab.add({.shape = Sphere{radius}, .position = start, .mass = 2});
        const bool rod = kind == JointKind::distance;
        lab.add_joint(rod ? JointDefinition{.kind = kind, .a = bob, .anchor = start, .anchor_b = Vec3d{}}
                          : JointDefinition{.kind = kind, .a = bob, .axis = along_z});
        const double energy = lab.energy();
        const double inertia = arm * arm + (rod ? 0 : 0.4 * radius * radius);
        const double period = 2 * pi * std::sqrt(inertia / (g * arm)) * period_factor(amplitude);
        EXPECT_NEAR(period_of(lab, 4, [&] { return lab.position(bob).x; }), period, 0.003 * period);
        EXPECT_NEAR(lab.energy(), energy, 0.01 * 2 * g * arm * (1 - std::cos(amplitude)));
        EXPECT_LT(worst_error(lab), 0.001 * arm);
      }
    }
  }
}

TEST(Pendulum, AThinRodCirclesAtItsAngle) {
  Lab lab = open_air();
  const double tilt = 0.7;
  const Vec3d way{std::sin(tilt), -std::cos(tilt), 0};
  const Vec3d spin = along_y * std::sqrt(1.5 * g / std::cos(tilt));
  const BodyId rod = add_chain(lab, 1, Box{{0.004, 0.5, 0.004}}, way, 1)[0];
  lab.set_state(rod, {way * 0.5, lab.state(rod).orientation, cross(spin, way * 0.5), spin});
  for (int step = 0; step < 600; ++step) {
    lab.run(1);
    ASSERT_NEAR(lab.position(rod).y, way.y / 2, 0.005) << step;
  }
}

TEST(Pendulum, ADoubleOneKeepsItsEnergy) {
  Lab lab = open_air();
  const std::vector<BodyId> links = add_chain(lab, 2, Box{{0.05, 0.5, 0.1}}, along_x, 1);
  lab.apply_impulse(links[1], {.linear = along_z});
  lab.run(1);
  const double energy = lab.energy();
  lab.run_for(10);
  EXPECT_NEAR(lab.energy(), energy, 0.02 * 2 * g);
}

TEST(Gyroscope, Precesses) {
  Lab lab = open_air();
  const double spin = 200;
  const double rate = g * 0.2 / (0.02 * spin);
  const BodyId wheel = lab.add({.shape = Box{{0.02, 0.15, 0.15}},
                                .position = along_x * 0.2,
                                .velocity = cross(along_y * rate, along_x * 0.2),
                                .spin = {spin, rate, 0},
                                .mass = 1,
                                .inertia = Vec3d{0.02, 0.011, 0.011}});
  lab.add_joint({.a = wheel});
  lab.run_for(3);
  EXPECT_TRUE(near(lab.position(wheel), Vec3d{std::cos(3 * rate), 0, -std::sin(3 * rate)} * 0.2, 0.002));
}

/// A door of 12 kg and 1 m, hinged at its edge, so that its inertia is 4.01 kg m^2.
struct Door {
  Lab lab;
  BodyId body = lab.add({.shape = Box{{0.5, 1, 0.05}}, .position = along_x * 0.5, .mass = 12});
  JointId hinge;
  static constexpr double inertia = 4.01;

  explicit Door(JointDefinition joint, const Surface& surface = {}) : lab(open_air(surface)) {
    joint.kind = JointKind::hinge;
    joint.a = body;
    hinge = lab.add_joint(joint);
  }

  void swing(double speed) { lab.apply_impulse(body, {.angular = along_y * (inertia * speed)}); }
  [[nodiscard]] JointState state() const { return lab.joint_state(hinge); }
};

TEST(Motor, GivesItsTorqueUntilItHasItsSpeedAndCountsTurns) {
  Door door({.motor = Motor{.speed = 5, .max_effort = 10}});
  door.lab.run_for(1);
  EXPECT_NEAR(door.state().speed, 10 / Door::inertia, 0.005);
  EXPECT_NEAR(door.state().torque.y, 10, 0.01);
  door.lab.run_for(4);
  EXPECT_NEAR(door.state().speed, 5, 0.002);
  EXPECT_NEAR(door.state().torque.y, 0, 0.02);
  EXPECT_NEAR(door.state().coordinate, 25 - 12.5 * Door::inertia / 10, 0.02);
  door.lab.set_motor(door.hinge, {.speed = 0, .max_effort = unlimited});
  door.lab.run(2);
  EXPECT_NEAR(door.state().speed, 0, 0.002);
}

TEST(Motor, LiftsOnlyWhatItCan) {
  for (const JointKind kind : {JointKind::slider, JointKind::distance}) {
    for (const double share : {0.9, 1.1}) {
      Lab lab = open_air();
      const BodyId load = lab.add(cube(along_y * 5));
      lab.add_joint({.kind = kind,
                     .a = load,
                     .anchor = along_y * 5,
                     .anchor_b = kind == JointKind::distance ? std::optional(Vec3d{}) : std::nullopt,
                     .motor = Motor{0.5, share * g}});
      lab.run_for(1);
      EXPECT_TRUE(near(lab.velocity(load), along_y * std::min(0.5, (share - 1) * g), 0.002)) << to_string(kind);
    }
  }
}

TEST(Motor, TwistsABallJointAndStopsAtItsLimit) {
  Lab lab = Lab::space();
  const BodyId body = lab.add(slab({}));
  const JointId joint = lab.add_joint({.a = body, .limits = JointLimits{-1, 2}, .motor = Motor{4, 1e6}});
  lab.run(15);
  EXPECT_NEAR(lab.joint_state(joint).coordinate, 1, 0.002);
  lab.run(45);
  EXPECT_NEAR(lab.joint_state(joint).coordinate, 2, 0.001);
  EXPECT_LT(length(lab.spin(body)), 0.001);
}

TEST(Spring, HasItsFrequencyAndDamping) {
  for (const double ratio : {0.0, 0.1}) {
    Door door({.spring = Spring{2, ratio, 0.3}});
    const double period = 0.5 / std::sqrt(1 - ratio * ratio);
    EXPECT_NEAR(period_of(door.lab, 4, [&] { return door.state().coordinate - 0.3; }), period, 0.002);
    const double amplitude = std::hypot(door.state().coordinate - 0.3, door.state().speed / (4 * pi));
    EXPECT_NEAR(amplitude, 0.3 * std::exp(-ratio * 4 * pi * door.lab.time()), 0.004);
  }
}

TEST(Spring, SagsAsItsFrequencySaysHoweverStiff) {
  for (const JointKind kind : {JointKind::slider, JointKind::distance, JointKind::weld}) {
    for (const double frequency : {1.0, 20.0, 200.0}) {
      Lab lab = open_air();
      const BodyId load = lab.add(cube());
      lab.add_joint({.kind = kind,
                     .a = load,
                     .anchor_b = kind == JointKind::distance ? std::optional(along_y * 0.1) : std::nullopt,
                     .spring = Spring{frequency, 1}});
      lab.run_for(3);
      const double sag = g / std::pow(2 * pi * frequency, 2);
      EXPECT_NEAR(-lab.position(load).y, sag, 0.01 * sag) << to_string(kind) << ", " << frequency;
    }
  }
}

TEST(Spring, OfABallJointSwingsAndTwistsAlikeAndAddsNoEnergy) {
  for (const Vec3d& axis : {along_x, along_y, along_z}) {
    Lab lab = Lab::space();
    const BodyId arm = lab.add({.shape = Box{{0.1, 0.5, 0.2}}, .position = along_y * 0.5});
    lab.add_joint({.a = arm, .spring = Spring{1.5, 0}});
    lab.set_state(arm, {along_y * 0.5, {}, cross(axis, along_y * 0.5), axis});
    EXPECT_NEAR(period_of(lab, 3, [&] { return dot(lab.spin(arm), axis); }), 1 / 1.5, 0.002);
  }
  Lab lab = Lab::space();
  const BodyId arm = lab.add({.shape = Box{{0.1, 0.5, 0.2}}, .position = along_y * 0.5});
  lab.add_joint({.a = arm, .spring = Spring{1, 0}});
  const Vec3d spin{4, 5, 3};
  lab.set_state(arm, {along_y * 0.5, {}, cross(spin, along_y * 0.5), spin});
  const double energy = lab.energy();
  for (int step = 0; step < 1200; ++step) {
    lab.run(1);
    ASSERT_LT(lab.energy(), 1.01 * energy) << step;
  }
}

TEST(JointFriction, StopsADoorAfterItsAngle) {
  Door door({.friction = 8});
  door.lab.set_state(door.body, {along_x * 0.5, {}, along_z * -1, along_y * 2});
  door.lab.run_for(2);
  EXPECT_NEAR(door.state().coordinate, Door::inertia * 4 / 16, 0.005);
  EXPECT_NEAR(door.state().speed, 0, 1e-4);
}

TEST(JointFriction, HoldsUpToItsTorque) {
  for (const JointKind kind : {JointKind::ball, JointKind::hinge}) {
    for (const double share : {0.9, 1.05}) {
      Lab lab = open_air();
      const BodyId arm = lab.add({.shape = Box{{0.5, 0.05, 0.05}}, .position = along_x * 0.5, .mass = 1});
      const JointId joint = lab.add_joint({.kind = kind, .a = arm, .axis = along_z, .friction = share * g / 2});
      lab.run(15);
      const double fall = std::max(1 - share, 0.0) * g / 2 / (1.0 / 3 + 0.01 / 12);
      EXPECT_NEAR(-lab.joint_state(joint).coordinate, fall / 32, 0.001) << to_string(kind);
    }
  }
}

TEST(JointLimits, StopADoorWithoutABounce) {
  for (const double speed : {-30.0, -2.0, 2.0, 30.0}) {
    Door door({.limits = JointLimits{-0.5, 1}});
    door.swing(speed);
    for (int step = 0; step < 60; ++step) {
      door.lab.run(1);
      ASSERT_NEAR(door.state().coordinate, 0.25, 0.755);
    }
    EXPECT_LT(std::abs(door.state().speed), 0.05 * std::abs(speed));
    EXPECT_NEAR(door.state().coordinate, speed > 0 ? 1 : -0.5, 0.05 * std::abs(speed));
  }
}

TEST(JointLimits, MayLieSeveralTurnsAway) {
  Door door({.limits = JointLimits{-unlimited, 20}, .motor = Motor{15, 200}});
  door.lab.run_for(3);
  EXPECT_NEAR(door.state().coordinate, 20, 0.005);
}

TEST(JointLimits, AConeHoldsAnArmUp) {
  Lab lab = open_air();
  const Vec3d way{0.6, 0, 0.8};
  const BodyId arm = lab.add({.shape = Sphere{0.1}, .position = way, .mass = 3, .damping = {1, 1}});
  const JointId joint = lab.add_joint({.a = arm, .axis = way, .cone = 0.4});
  lab.run_for(3);
  EXPECT_TRUE(near(lab.position(arm), way * std::cos(0.4) - along_y * std::sin(0.4), 0.001));
  EXPECT_NEAR(lab.joint_state(joint).swing, 0.4, 0.001);
  EXPECT_NEAR(length(lab.joint_state(joint).torque), 3 * g * std::cos(0.4), 0.05);
}

TEST(JointLimits, ARopeIsSlackUntilItIsTaut) {
  Lab lab = open_air();
  const BodyId load = lab.add(ball(along_y * -1));
  const JointId rope = lab.add_joint({.kind = JointKind::distance,
                                      .a = load,
                                      .anchor = along_y * -1,
                                      .anchor_b = Vec3d{},
                                      .limits = JointLimits{0, 3}});
  lab.run(30);
  EXPECT_NEAR(lab.velocity(load).y, -g / 2, 1e-4);
  EXPECT_EQ(lab.joint_state(rope).force, Vec3d{});
  lab.run(60);
  EXPECT_NEAR(lab.position(load).y, -3, 0.001);
  EXPECT_TRUE(near(lab.joint_state(rope).force, along_y * g, 0.01));
}

TEST(Slider, ABeadFliesOutAlongATurningRail) {
  Lab lab = Lab::space();
  const BodyId rail = lab.add({.shape = Sphere{0.1}, .spin = along_y * 2, .motion = Motion::kinematic});
  const BodyId bead =
      lab.add({.shape = Sphere{0.1}, .position = along_x, .velocity = along_z * -2, .spin = along_y * 2, .mass = 1});
  const JointId joint =
      lab.add_joint({.kind = JointKind::slider, .a = bead, .b = rail, .anchor = along_x, .axis = along_x});
  lab.run_for(1);
  EXPECT_NEAR(lab.joint_state(joint).coordinate + 1, std::cosh(2), 0.01);
  EXPECT_LT(worst_error(lab), 0.001);
}

TEST(Reactions, AreTheLoadsThatStaticsGives) {
  Lab lab = open_air();
  std::vector<BodyId> beam;
  for (int i = 0; i < 6; ++i) {
    const BodyId last = i == 0 ? BodyId{} : beam.back();
    beam.push_back(lab.add({.shape = Box{{0.5, 0.2, 0.2}}, .position = along_x * (i + 0.5), .mass = 2}));
    lab.add_joint({.kind = JointKind::weld, .a = beam.back(), .b = last, .anchor = along_x * i});
  }
  lab.run_for(8);
  const JointColumns joints = lab.joints();
  for (std::size_t i = 0; i < joints.size(); ++i) {
    const auto beyond = static_cast<double>(6 - i);
    EXPECT_NEAR(joints.forces.y[i], 2 * g * beyond, 0.01 * 2 * g * beyond);
    EXPECT_NEAR(joints.torques.z[i], g * beyond * beyond, 0.01 * g * beyond * beyond);
  }
  EXPECT_GT(lab.position(beam.back()).y, -0.01 * 6);
}

TEST(Reactions, IncludeTheCentripetalForce) {
  Lab lab = Lab::space();
  const BodyId bob = lab.add(
      {.shape = Sphere{0.2}, .position = along_x * 2, .velocity = along_y * 40, .spin = along_z * 20, .mass = 3});
  const JointId joint = lab.add_joint({.a = bob});
  lab.run_for(2);
  const double turn = 20 * Lab::dt / 2;
  EXPECT_NEAR(length(lab.joint_state(joint).force), 2400 * std::sin(turn) / turn, 24);
  EXPECT_NEAR(lab.speed(bob), 40, 0.1);
  EXPECT_LT(worst_error(lab), 0.01);
}

TEST(Breaking, HappensAtItsLoad) {
  for (const bool by_torque : {false, true}) {
    for (const double share : {0.97, 1.03}) {
      Lab lab = open_air();
      const BodyId load = lab.add(cube(along_x * 2));
      JointDefinition weld{.kind = JointKind::weld, .a = load};
      (by_torque ? weld.break_torque : weld.break_force) = share * g * (by_torque ? 2 : 1);
      const JointId joint = lab.add_joint(weld);
      lab.run(1);
      ASSERT_EQ(lab.events().broken.size(), share < 1 ? 1U : 0U);
      if (share < 1) {
        EXPECT_EQ(lab.events().broken[0].id, joint);
        EXPECT_EQ(lab.events().broken[0].a, load);
        EXPECT_NEAR(lab.events().broken[0].force.y, share * g, 0.01 * g);
      }
      lab.run(60);
      EXPECT_TRUE(lab.events().broken.empty());
      EXPECT_EQ(lab.has_joint(joint), share > 1);
      EXPECT_NEAR(lab.velocity(load).y, share < 1 ? -g : 0, 0.02);
    }
  }
}

TEST(Breaking, TakesNoMoreFromABlowThanTheJointCouldBear) {
  for (const double restitution : {0.0, 0.5}) {
    Lab lab = Lab::space(frictionless(restitution));
    const BodyId pane = lab.add(cube());
    lab.add_joint({.kind = JointKind::weld, .a = pane, .break_force = 60});
    lab.add({.shape = Sphere{0.3}, .position = along_x * -2, .velocity = along_x * 20, .mass = 5});
    lab.run(20);
    EXPECT_EQ(lab.joints().size(), 0U);
    EXPECT_NEAR(lab.totals().momentum.x, 100 - 60 * Lab::dt, 0.05);
  }
}

TEST(Blows, TurnADoorAsARigidImpactWould) {
  for (const double restitution : {0.0, 0.5, 1.0}) {
    for (const double arm : {0.3, 0.9}) {
      Door door({}, frictionless(restitution));
      door.lab.set(&WorldSettings::gravity, {});
      const BodyId shot =
          door.lab.add({.shape = Sphere{0.05}, .position = {arm, 0.4, 0.3}, .velocity = along_z * -5, .mass = 2});
      door.lab.run(6);
      const double impulse = (1 + restitution) * 5 / (0.5 + arm * arm / Door::inertia);
      EXPECT_NEAR(door.state().speed, impulse * arm / Door::inertia, 0.03) << restitution << ", " << arm;
      EXPECT_NEAR(door.lab.velocity(shot).z, impulse / 2 - 5, 0.1) << restitution << ", " << arm;
    }
  }
}

TEST(Blows, AWeldedStackBouncesAsOneBody) {
  Lab lab = Lab::floor(frictionless(0.8));
  BodyId last;
  for (int i = 0; i < 5; ++i) {
    const BodyId next = lab.add(cube(along_y * (2.5 + i)));
    if (i > 0) lab.add_joint({.kind = JointKind::weld, .a = next, .b = last, .anchor = along_y * (2 + i)});
    last = next;
  }
  lab.run(45);
  double top = 0;
  for (int step = 0; step < 45; ++step) {
    lab.run(1);
    top = std::max(top, lab.position(last).y - 4.5);
  }
  EXPECT_NEAR(top, 2 * 0.64, 0.03);
}

TEST(Blows, OnALimbMoveTheWholeAssembly) {
  Lab lab = Lab::space(frictionless());
  const BodyId limb = lab.add(cube());
  const BodyId trunk = lab.add({.shape = Sphere{0.5}, .position = along_x * 2, .mass = 48});
  lab.add_joint({.a = limb, .b = trunk, .anchor = along_x});
  const BodyId shot = lab.add(ball(along_x * -3, along_x * 50));
  lab.run(30);
  for (const BodyId id : {limb, trunk}) EXPECT_TRUE(near(lab.velocity(id), along_x, 0.1));
  EXPECT_LT(lab.position(shot).x, lab.position(limb).x);
  EXPECT_NEAR(lab.totals().momentum.x, 50, 0.001);
}

TEST(FreeAssembly, KeepsItsMomentaAndGainsNoEnergy) {
  for (std::uint64_t seed = 1; seed <= 30; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Lab lab = Lab::space();
    for (const BodyId part : add_random_assembly(lab, random, 2 + static_cast<int>(seed % 9))) {
      BodyDefinition body = lab.definition(part);
      const double factor = std::pow(10, random.between(-1, 1));
      body.mass = *body.mass * factor;
      body.inertia = body.inertia.value_or(Vec3d{}) * factor;
      body.velocity = rotate(random.rotation(), along_x);
      body.spin = rotate(random.rotation(), along_x * 2);
      lab.redefine(part, body);
    }
    const Totals before = lab.totals();
    for (int step = 0; step < 120; ++step) {
      lab.run(1);
      ASSERT_LT(lab.totals().kinetic_energy, before.kinetic_energy * 1.001);
    }
    EXPECT_TRUE(near(lab.totals().momentum, before.momentum, 1e-4 * before.mass));
    EXPECT_TRUE(near(lab.totals().angular_momentum, before.angular_momentum, 2e-3 * before.mass));
    EXPECT_LT(worst_error(lab), 0.005);
  }
}

}  // namespace
}  // namespace throng::test
