// What a game tells single bodies: locks, gravity scales, targets, sleep and user data.
#include <cmath>

#include "tests/support/support.hpp"

namespace throng::test {
namespace {

constexpr Locks in_a_plane{.z = true, .spin_x = true, .spin_y = true};
constexpr Locks no_turning{.spin_x = true, .spin_y = true, .spin_z = true};

TEST(Locks, KeepAHeapExactlyInItsPlane) {
  Random random(1);
  Lab lab = Lab::floor();
  lab.add_walls(6);
  lab.set(&WorldSettings::gravity, {0, -g, 3});
  const std::vector<MaterialId> materials = add_random_materials(lab, random, 0.6);
  std::vector<std::pair<BodyId, BodyState>> starts;
  for (int i = 0; i < 24; ++i) {
    BodyDefinition body = random_body(random, materials);
    body.position = {(i % 4 - 1.5) * crowd_pitch, 1 + std::floor(i / 4.0) * crowd_pitch, random.between(-0.2, 0.2)};
    body.velocity = random.direction();
    body.locks = in_a_plane;
    const BodyId id = lab.add(body);
    starts.emplace_back(id, lab.state(id));
  }
  const double energy = lab.energy();
  for (int step = 0; step < 360; ++step) {
    lab.run(1);
    ASSERT_LT(lab.energy(), energy + 1);
  }
  for (const auto& [id, start] : starts) {
    const BodyState now = lab.state(id);
    EXPECT_EQ(now.position.z, start.position.z);
    EXPECT_EQ(std::tuple(now.velocity.z, now.spin.x, now.spin.y), std::tuple(0, 0, 0));
    EXPECT_TRUE(near(rotate(now.orientation * conjugate(start.orientation), {0, 0, 1}), {0, 0, 1}, 1e-4));
  }
  EXPECT_LT(lab.overlap_statistics().max, 0.03);
}

TEST(Locks, HoldATiltedBoxOnItsCornerAndLetItBounceStraight) {
  for (const double restitution : {0.0, 0.8}) {
    Lab lab = Lab::floor(rough(0.5, restitution));
    BodyDefinition body{.shape = Box{{0.2, 0.8, 0.3}}, .orientation = turn({0.6, 0, 0.8}, 35), .locks = no_turning};
    const double rest = reach(body, {0, -1, 0});
    body.position.y = rest + 1;
    const BodyId box = lab.add(body);
    const Quatd orientation = lab.state(box).orientation;
    lab.run(35);
    double top = 0;
    for (int step = 0; step < 30; ++step) {
      lab.run(1);
      top = std::max(top, lab.position(box).y - rest);
    }
    EXPECT_NEAR(top, restitution * restitution, 0.01);
    lab.run_for(6);
    EXPECT_TRUE(near(lab.position(box), {0, rest, 0}, 0.002));
    EXPECT_EQ(lab.state(box).orientation, orientation);
  }
}

TEST(Locks, ABallBouncesOffALockedAxisAsOffAWall) {
  Lab lab = Lab::space(frictionless(1));
  BodyDefinition gate = cube();
  gate.locks.x = true;
  const BodyId id = lab.add(gate);
  const BodyId shot = lab.add(ball({-2, 0, 0}, {5, 0, 0}));
  lab.run(30);
  EXPECT_TRUE(near(lab.velocity(shot), {-5, 0, 0}, 1e-3));
  EXPECT_EQ(lab.position(id), Vec3d{});
}

TEST(Locks, GiveTheInertiaAboutTheFreeAxis) {
  Lab lab = Lab::space();
  const BodyId id =
      lab.add({.shape = Box{}, .orientation = turn({1, 0, 0}, 45), .inertia = Vec3d{1, 2, 6}, .locks = in_a_plane});
  lab.apply_impulse(id, {.linear = {0, 0, 9}, .angular = {5, 5, 4}});
  EXPECT_TRUE(near(lab.spin(id), {0, 0, 1}, 1e-5));
  lab.set_steady_force(id, {.torque = {0, 0, 8}});
  lab.run_for(1);
  EXPECT_TRUE(near(lab.spin(id), {0, 0, 3}, 0.01));
  EXPECT_EQ(lab.position(id), Vec3d{});
}

TEST(GravityScale, ScalesTheFallAndTheEnergyUnderEveryMethod) {
  for (const Method method : {Method::averaged, Method::sequential, Method::penalty}) {
    Lab lab = Lab::floor();
    lab.set(&WorldSettings::method, method);
    const BodyId plain = lab.add(ball({-2, 50, 0}));
    std::vector<BodyId> ids;
    for (const double scale : {-1.0, 0.0, 0.5, 3.0})
      ids.push_back(lab.add({.position = {2 * scale + 9, 50, 0}, .mass = 1, .gravity_scale = scale}));
    const double energy = lab.energy();
    lab.run_for(1);
    EXPECT_NEAR(lab.velocity(plain).y, -g, 1e-4);
    for (const BodyId id : ids) EXPECT_NEAR(lab.velocity(id).y, -g * lab.definition(id).gravity_scale, 1e-4);
    EXPECT_NEAR(lab.energy(), energy, method == Method::averaged ? 0.01 : 10);
  }
}

TEST(Targets, AreReachedExactlyInOneStepOfAnyLength) {
  Random random(1);
  Lab lab = Lab::space();
  const BodyId id = lab.add({.shape = Box{}, .motion = Motion::kinematic});
  for (int i = 0; i < 40; ++i) {
    const Pose target{random.direction() * 3, random.rotation()};
    lab.set_target(id, {});
    lab.set_target(id, target);
    lab.run(1 + i % 20, random.between(0.001, 0.1));
    EXPECT_EQ(lab.position(id), target.position);
    EXPECT_TRUE(near(rotate(lab.state(id).orientation, {1, 2, 3}), rotate(target.orientation, {1, 2, 3}), 1e-5));
    EXPECT_EQ(lab.velocity(id), Vec3d{});
  }
  EXPECT_TRUE(refuses(lab, {"kinematic"}, [&, other = lab.add(ball({9, 9, 9}))] { lab.set_target(other, {}); }));
  EXPECT_TRUE(refuses(lab, {"orientation"}, [&] { lab.set_target(id, {.orientation = {0, 0, 0, 0}}); }));
}

TEST(Targets, CarryWhatSleepsOnThePlatform) {
  Lab lab = Lab::floor(rough(1));
  lab.set(&WorldSettings::sleep, true);
  const BodyId platform = lab.add({.shape = Box{{3, 0.5, 3}}, .position = {0, 1, 0}, .motion = Motion::kinematic});
  const BodyId crate = lab.add(cube({1, 2, 0}));
  lab.run_for(2);
  ASSERT_TRUE(lab.asleep(crate));
  for (int step = 1; step <= 180; ++step) {
    const double share = (1 - std::cos(radians(step))) / 2;
    lab.set_target(platform, {{2 * share, 1 + share, 0}, turn({0, 1, 0}, 90 * share)});
    lab.run(1);
  }
  EXPECT_TRUE(near(lab.position(crate), {2, 3, -1}, 0.02));
}

struct Asleep : testing::Test {
  Lab lab = Lab::floor();

  Asleep() { lab.set(&WorldSettings::sleep, true); }

  BodyId add_cube(const Vec3d& position) {
    BodyDefinition body = cube(position);
    body.asleep = true;
    return lab.add(body);
  }
};

TEST_F(Asleep, ABodyHangsInTheAirUntilItIsTouched) {
  const BodyId hanging = add_cube({0, 5, 0});
  const BodyId other = add_cube({4, 5, 0});
  EXPECT_TRUE(lab.asleep(hanging));
  lab.run(30);
  EXPECT_EQ(lab.position(hanging), (Vec3d{0, 5, 0}));
  EXPECT_EQ(lab.statistics().awake_bodies, 0U);
  lab.add(ball({0, 7, 0}));
  lab.run_for(3);
  EXPECT_NEAR(lab.position(hanging).y, 0.5, 0.01);
  EXPECT_EQ(lab.position(other), (Vec3d{4, 5, 0}));
}

TEST_F(Asleep, AStackFallsWhenWhatItStandsOnGoes) {
  for (int i = 0; i < 3; ++i) {
    const double x = 4.0 * i;
    BodyDefinition foot = cube({x, 0.5, 0});
    foot.motion = i == 0 ? Motion::fixed : Motion::dynamic;
    foot.asleep = i > 0;
    const BodyId base = lab.add(foot);
    if (i == 2) lab.run(1);
    add_cube({x, 1.5, 0});
    const BodyId top = add_cube({x, 2.5, 0});
    lab.run(5);
    ASSERT_TRUE(lab.asleep(top));
    lab.remove(base);
    lab.run_for(2);
    EXPECT_NEAR(lab.position(top).y, 1.5, 0.01) << i;
  }
}

TEST_F(Asleep, ABodyThatIsPutToSleepKeepsItsContactsAndGivesNoEvents) {
  lab.set(&WorldSettings::events, true);
  const BodyId crate = lab.add(cube({0, 0.5, 0}, {5, 0, 0}));
  lab.run(5);
  const Vec3d position = lab.position(crate);
  lab.put_to_sleep(crate);
  for (int step = 0; step < 3; ++step) {
    lab.run(1);
    EXPECT_EQ(lab.position(crate), position);
    EXPECT_EQ(lab.contacts(crate).size(), 4U);
    EXPECT_EQ(lab.contacts().size(), 4U);
    EXPECT_EQ(lab.events().began.size() + lab.events().ended.size() + lab.moved_bodies().size(), 0U);
  }
}

TEST_F(Asleep, AnyChangeBeforeTheNextStepWakesIt) {
  const BodyId id = add_cube({0, 5, 0});
  lab.apply_impulse(id, {.linear = {1, 0, 0}});
  EXPECT_FALSE(lab.asleep(id));
  lab.run(6);
  EXPECT_TRUE(near(lab.velocity(id), {1, -g / 10, 0}, 1e-4));
}

TEST_F(Asleep, ABodyThatIsKeptAwakeKeepsItsStackAwake) {
  const std::vector<BodyId> stack = add_stack(lab, 3);
  add_stack(lab, 2, {5, 0, 0});
  BodyDefinition top = lab.definition(stack[2]);
  top.keep_awake = true;
  lab.redefine(stack[2], top);
  lab.run_for(3);
  EXPECT_EQ(count_asleep(lab), 2U);
  EXPECT_TRUE(refuses(lab, {"keep_awake"}, [&] { lab.put_to_sleep(stack); }));
  top.keep_awake = false;
  lab.redefine(stack[2], top);
  lab.run_for(3);
  EXPECT_EQ(count_asleep(lab), 5U);
}

TEST_F(Asleep, WhatCannotSleepIsRefused) {
  EXPECT_TRUE(refuses(lab, {"velocity", "asleep"}, [&] { lab.add({.velocity = {1, 0, 0}, .asleep = true}); }));
  EXPECT_TRUE(refuses(lab, {"dynamic"}, [&] { lab.add({.motion = Motion::fixed, .asleep = true}); }));
  EXPECT_TRUE(refuses(lab, {"locks", "dynamic"}, [&] { lab.add({.motion = Motion::kinematic, .locks = in_a_plane}); }));
  EXPECT_TRUE(refuses(lab, {"gravity_scale"}, [&] { lab.add({.gravity_scale = NAN}); }));
  lab.set(&WorldSettings::sleep, false);
  EXPECT_TRUE(refuses(lab, {"sleep is off"}, [&] { add_cube({}); }));
}

TEST(UserData, KeepsAllItsBitsThroughSleepCheckpointsAndRollbacks) {
  World world({.threads = 1});
  std::vector<BodyId> ids(600);
  for (std::uint64_t i = 0; i < 600; ++i)
    ids[i] = world.add({.position = {2.0 * static_cast<double>(i), 0, 0}, .asleep = true, .user_data = ~i});
  world.step(Lab::dt);
  const RollbackPoint point = world.rollback_point();
  world.set_user_data(ids[7], 1);
  EXPECT_TRUE(world.asleep(ids[7]));
  World copy;
  copy.restore(world.save());
  world.roll_back(point);
  for (std::uint64_t i = 0; i < 600; ++i) {
    ASSERT_EQ(world.user_data(ids[i]), ~i);
    ASSERT_EQ(copy.definition(ids[i]).user_data, i == 7 ? 1 : ~i);
  }
}

}  // namespace
}  // namespace throng::test
