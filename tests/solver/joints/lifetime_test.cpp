// Adding, changing and removing joints, what is refused, and how joints bear on sleep and collisions.
#include <unordered_set>

#include <gmock/gmock.h>

#include "tests/solver/joints/rig.hpp"

namespace throng::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(JointIds, AreKeysThatNoLaterJointMatches) {
  Lab lab = open_air();
  const BodyId body = lab.add(cube());
  const JointId first = lab.add_joint({.a = body});
  lab.remove_joint(first);
  const std::unordered_set removed{first};
  EXPECT_TRUE(removed.contains(first));
  EXPECT_FALSE(removed.contains(lab.add_joint({.a = body})));
}

TEST(JointInput, IsRefusedByNameAndChangesNothing) {
  Lab lab = open_air();
  const BodyId a = lab.add(cube());
  const BodyId b = lab.add(cube(along_x * 2));
  const BodyId gone = lab.add(cube(along_x * 4));
  lab.remove(gone);
  const auto refused = [&](std::string_view words, const JointDefinition& bad) {
    const std::vector<JointDefinition> batch{{.a = a, .b = b}, bad};
    const std::vector<std::byte> before = lab.save();
    EXPECT_TRUE(refuses(lab, {"joint 1", words}, [&] { lab.add_joints(batch); }));
    EXPECT_EQ(lab.save(), before) << words;
  };
  using enum JointKind;
  refused("a is stale", {.a = gone});
  refused("a is stale", {.b = b});
  refused("b is stale", {.a = a, .b = gone});
  refused("itself", {.a = a, .b = a});
  refused("kind", {.kind = static_cast<JointKind>(5), .a = a});
  refused("axis", {.kind = hinge, .a = a, .axis = {}});
  refused("anchor", {.a = a, .anchor = {NAN, 0, 0}});
  refused("anchor is more than", {.a = a, .anchor = along_x * 1e12});
  refused("out of order", {.kind = hinge, .a = a, .limits = JointLimits{1, -1}});
  refused("limits", {.kind = slider, .a = a, .limits = JointLimits{NAN, 1}});
  refused("radians", {.a = a, .limits = JointLimits{10, 45}});
  refused("cone", {.a = a, .cone = 45});
  refused("only for a ball", {.kind = hinge, .a = a, .cone = 1});
  refused("needs anchor_b", {.kind = distance, .a = a});
  refused("only for a distance", {.a = a, .anchor_b = Vec3d{}});
  refused("same point", {.kind = distance, .a = a, .anchor_b = Vec3d{}});
  refused("weld", {.kind = weld, .a = a, .motor = Motor{1, 1}});
  refused("max_effort", {.kind = hinge, .a = a, .motor = Motor{1, -1}});
  refused("frequency", {.a = a, .spring = Spring{0, 1}});
  refused("damping_ratio", {.a = a, .spring = Spring{1, -1}});
  refused("friction", {.a = a, .friction = -1});
  refused("break_force", {.a = a, .break_force = NAN});

  const JointId joint = lab.add_joint({.kind = hinge, .a = a});
  const std::vector<std::byte> before = lab.save();
  EXPECT_TRUE(refuses(lab, {"twice"}, [&] { lab.remove_joints(std::vector{joint, joint}); }));
  EXPECT_TRUE(refuses(lab, {"stale"}, [&] { lab.remove_joints(std::vector{joint, JointId{}}); }));
  EXPECT_TRUE(
      refuses(lab, {"stale"}, [&] { lab.set_motors(std::vector{joint, JointId{}}, std::vector<Motor>(2, {1, 1})); }));
  EXPECT_TRUE(refuses(lab, {"out of order"}, [&] { lab.adjust_joint(joint, {.limits = JointLimits{1, 0}}); }));
  EXPECT_TRUE(refuses(lab, {"from", "joints"}, [&] { lab.set_behaviour(a, {.during = {.from = 1}}); }));
  EXPECT_TRUE(refuses(lab, {"both"}, [&] { lab.set_collision(a, a, false); }));
  EXPECT_EQ(lab.save(), before);
}

TEST(JointInput, TheOtherMethodsRefuseJointsAndLocks) {
  for (const Method method : available_methods().subspan(1)) {
    Lab lab = open_air();
    const BodyId body = lab.add(cube());
    const JointId joint = lab.add_joint({.a = body});
    EXPECT_TRUE(refuses(lab, {"joint", to_string(method)}, [&] { lab.set(&WorldSettings::method, method); }));
    lab.remove_joint(joint);
    const BodyId locked = lab.add({.position = along_x * 3, .locks = {.z = true}});
    EXPECT_TRUE(refuses(lab, {"lock", to_string(method)}, [&] { lab.set(&WorldSettings::method, method); }));
    lab.remove(locked);
    lab.set(&WorldSettings::method, method);
    EXPECT_TRUE(refuses(lab, {"joint", to_string(method)}, [&] { lab.add_joint({.a = body}); }));
    EXPECT_TRUE(refuses(lab, {"lock", to_string(method)}, [&] { lab.add({.locks = {.z = true}}); }));
  }
}

TEST(JointInput, TheyAlsoRefuseTheLocksOfBodiesThatAreYetToCome) {
  const Feed feed{.bodies = {.region = Field::box({3, 3, 3}), .body = {.locks = {.z = true}}}, .count_rate = 1};
  Lab fed = open_air();
  fed.add_feed(feed);
  Lab waiting = open_air();
  waiting.set_behaviour(waiting.add(feed.bodies.body), {.during = {.from = 1}});
  for (Lab* lab : {&fed, &waiting})
    EXPECT_TRUE(refuses(*lab, {"lock"}, [&] { lab->set(&WorldSettings::method, Method::classic); }));
  World classic({.method = Method::classic});
  EXPECT_TRUE(refuses(classic, {"lock"}, [&] { classic.add_feed(feed); }));
}

TEST(JointIds, GoStaleWithTheJointOrItsBody) {
  Lab lab = open_air();
  const std::vector<BodyId> links = add_chain(lab, 4, Sphere{0.2}, -along_y, 1);
  const std::vector<JointId> ids(lab.joints().ids.begin(), lab.joints().ids.end());
  EXPECT_THAT(lab.joints_of(links[1]), ElementsAre(ids[1], ids[2]));
  lab.remove(links[1]);
  EXPECT_THAT(lab.joints_of(links[0]), ElementsAre(ids[0]));
  const JointId fresh = lab.add_joint({.a = links[2], .anchor = along_y * -2});
  EXPECT_FALSE(lab.has_joint(ids[1]) || lab.has_joint(ids[2]));
  EXPECT_TRUE(lab.has_joint(ids[3]) && lab.has_joint(fresh));
  lab.run(30);
  EXPECT_NEAR(lab.joint_state(fresh).force.y, 2 * g, 0.01);
  lab.remove_joints(lab.joints().ids);
  EXPECT_EQ(lab.joints().size(), 0U);
  lab.run(30);
  EXPECT_NEAR(lab.velocity(links[3]).y, -g / 2, 0.001);
}

TEST(JointIds, ReadBackWhatWasGivenForAnyAxis) {
  Random random(1);
  for (int i = 0; i < 50; ++i) {
    Lab lab = Lab::space();
    const BodyId a = lab.add({.position = random.direction() * 3, .orientation = random.rotation()});
    const BodyId b = lab.add({.position = random.direction() * 3, .orientation = random.rotation()});
    const Vec3d axis = i < 2 ? along_x * (2 * i - 1) : random.direction();
    const JointDefinition given{.kind = JointKind::hinge,
                                .a = a,
                                .b = b,
                                .anchor = random.direction(),
                                .axis = axis * 3,
                                .limits = JointLimits{-0.5, unlimited},
                                .motor = Motor{2, 4},
                                .spring = Spring{1, 0.5},
                                .friction = 0.25,
                                .break_force = 8,
                                .collide = true};
    const JointDefinition found = lab.joint(lab.add_joint(given));
    EXPECT_TRUE(near(found.anchor, given.anchor, 1e-6) && near(found.axis, axis, 1e-6));
    EXPECT_EQ(std::tie(found.a, found.b, found.limits, found.motor, found.spring, found.friction, found.break_force,
                       found.break_torque, found.collide),
              std::tie(a, b, given.limits, given.motor, given.spring, given.friction, given.break_force,
                       given.break_torque, given.collide));
  }
}

TEST(JointSides, TheCoordinateIsOfARelativeToBWhicheverMoves) {
  for (const bool a_moves : {true, false}) {
    Lab lab = Lab::space();
    const BodyId post = lab.add({.position = {1e6, 0, 0}, .orientation = turn(along_x, 30), .motion = Motion::fixed});
    const BodyId wheel = lab.add(ball({1e6, 2, 0}));
    const JointId joint = lab.add_joint({.kind = JointKind::hinge,
                                         .a = a_moves ? wheel : post,
                                         .b = a_moves ? post : wheel,
                                         .anchor = {1e6, 2, 0},
                                         .axis = along_z,
                                         .motor = Motor{1, 1000}});
    lab.run(60);
    EXPECT_NEAR(lab.joint_state(joint).coordinate, 1, 0.002);
    EXPECT_TRUE(near(lab.spin(wheel), along_z * (a_moves ? 1 : -1), 1e-3));
    EXPECT_LT(worst_error(lab), 1e-5);
  }
}

TEST(JointSides, AStaticHubMayBecomeDynamic) {
  Lab lab = open_air();
  const BodyId hub = lab.add({.mass = 1, .motion = Motion::fixed});
  for (int i = 0; i < 8; ++i) {
    const Vec3d spoke = rotate(turn(along_y, 45.0 * i), along_x * 2);
    lab.add_joint({.kind = JointKind::weld, .a = lab.add(ball(spoke)), .b = hub, .anchor = spoke / 2});
  }
  lab.run(30);
  BodyDefinition free = lab.definition(hub);
  free.motion = Motion::dynamic;
  lab.redefine(hub, free);
  lab.run(60);
  EXPECT_TRUE(near(lab.totals().momentum, along_y * (-9 * g), 0.01));
  EXPECT_TRUE(near(lab.velocity(hub), along_y * -g, 0.01));
}

TEST(JointSides, ABodyThatIsMovedAwayIsDrawnBackWithoutAnExplosion) {
  Lab lab = Lab::space();
  const std::vector<BodyId> links = add_chain(lab, 5, Sphere{0.4}, -along_y, 1);
  lab.set_state(links[2], {.position = {1, -2.5, 0}});
  for (int step = 0; step < 60; ++step) {
    lab.run(1);
    ASSERT_LT(lab.top_speed(), 15);
  }
  EXPECT_LT(worst_error(lab), 0.002);
}

TEST(JointSides, AChainCrossesAPeriodicSide) {
  Lab lab = Lab::space();
  lab.set(&WorldSettings::periodic, {.x = Ends{0, 5}});
  const BodyId first = lab.add(ball({4.5, 0, 0}, {3, 1, 0}));
  const BodyId second = lab.add(ball({0.7, 0, 0}, {3, -1, 0}));
  lab.add_joint({.kind = JointKind::weld, .a = first, .b = second, .anchor = {5.1, 0, 0}});
  for (int step = 0; step < 240; ++step) {
    lab.run(1);
    Vec3d apart = lab.position(first) - lab.position(second);
    apart.x = std::remainder(apart.x, 5);
    ASSERT_NEAR(length(apart), 1.2, 0.001);
  }
  EXPECT_TRUE(near(lab.totals().momentum, along_x * 6, 1e-3));
}

TEST(JointSides, ACrowdAtOrbitalSpeedHoldsTogether) {
  Lab lab = Lab::space();
  const Vec3d orbit{7800, 0, 0};
  const BodyId first = lab.add(ball({0, 0, 0}, orbit + along_z));
  const BodyId second = lab.add(ball({0, 2, 0}, orbit - along_z));
  lab.add_joint({.kind = JointKind::distance, .a = first, .b = second, .anchor_b = along_y * 2});
  lab.run_for(5);
  EXPECT_NEAR(length(lab.velocity(first) - orbit), 1, 0.002);
  EXPECT_LT(worst_error(lab), 1e-4);
}

TEST(JointPaces, BodiesOfVeryDifferentSizesGoTogether) {
  Lab lab = Lab::floor();
  const BodyId beam = lab.add({.shape = Box{{2, 0.5, 0.5}}, .position = along_y * 4, .mass = 100});
  const BodyId bead = lab.add({.shape = Sphere{0.004}, .position = {0, 3, 0}});
  lab.add_joint({.kind = JointKind::slider, .a = beam, .motor = Motor{-1, 1e4}});
  lab.add_joint({.kind = JointKind::distance, .a = bead, .b = beam, .anchor = along_y * 3, .anchor_b = along_y * 4});
  const BodyId other = lab.add(cube({9, 0.5, 0}));
  lab.run_for(1);
  EXPECT_NEAR(lab.position(beam).y - lab.position(bead).y, 1, 0.001);
  EXPECT_NEAR(lab.position(beam).y, 3, 0.01);
  EXPECT_NEAR(lab.position(other).y, 0.5, 0.001);
}

TEST(JointCollisions, AreOffUnlessAskedFor) {
  for (const bool collide : {false, true}) {
    Lab lab = Lab::floor();
    const BodyId below = lab.add(cube(along_y * 0.5));
    const BodyId above = lab.add({.shape = Box{{0.25, 0.25, 0.25}}, .position = along_y * 2, .mass = 1});
    lab.add_joint({.kind = JointKind::slider, .a = above, .b = below, .anchor = along_y * 2, .collide = collide});
    EXPECT_EQ(lab.may_collide(above, below), collide);
    lab.run_for(2);
    EXPECT_NEAR(lab.position(above).y, collide ? 1.25 : 0.25, 0.005);
  }
}

TEST(JointCollisions, AnAssemblyThatStartsInAWallComesOutSlowly) {
  Lab lab = Lab::space();
  lab.add_plane({});
  const BodyId foot = lab.add(cube(along_y * 0.2));
  lab.add_joint({.kind = JointKind::weld, .a = lab.add(cube(along_y * 1.2)), .b = foot, .anchor = along_y * 0.7});
  for (int step = 0; step < 180; ++step) {
    lab.run(1);
    ASSERT_LT(lab.top_speed(), 1);
    ASSERT_LT(worst_error(lab), 0.05);
  }
  EXPECT_GT(lab.position(foot).y, 0.49);
}

TEST(ExcludedPairs, PassThroughEachOtherOnlyAndUnderEveryMethod) {
  for (const Method method : {Method::averaged, Method::sequential, Method::penalty}) {
    Lab lab = Lab::space(frictionless());
    lab.set(&WorldSettings::method, method);
    const BodyId shot = lab.add(ball({}, along_x * 10));
    const BodyId owner = lab.add(ball(along_x * 2));
    const BodyId target = lab.add(ball(along_x * 5));
    lab.set_collision(owner, shot, false);
    EXPECT_FALSE(lab.may_collide(shot, owner));
    lab.run(60);
    EXPECT_EQ(lab.velocity(owner), Vec3d{});
    EXPECT_GT(lab.velocity(target).x, 4.9);
  }
}

TEST(ExcludedPairs, WakeTheirBodiesAndEndWithThem) {
  Lab lab = Lab::floor();
  lab.set(&WorldSettings::sleep, true);
  const BodyId shelf = lab.add({.shape = Box{{1, 0.1, 1}}, .position = along_y * 2, .motion = Motion::fixed});
  const BodyId crate = lab.add(cube(along_y * 2.6));
  lab.run_for(2);
  ASSERT_TRUE(lab.asleep(crate));
  lab.set_collision(shelf, crate, false);
  lab.run_for(2);
  EXPECT_NEAR(lab.position(crate).y, 0.5, 0.001);
  lab.remove(crate);
  lab.run(1);
  const BodyId next = lab.add(cube(along_y * 2.6));
  ASSERT_EQ(next.index, crate.index);
  EXPECT_TRUE(lab.may_collide(shelf, next));
}

/// Three links that hang from a hook, and sleep.
struct Sleepers : testing::Test {
  Lab lab = open_air();
  BodyId hook = lab.add({.shape = Sphere{0.1}, .position = along_y, .motion = Motion::kinematic});
  std::vector<BodyId> links;
  std::vector<JointId> joints;

  Sleepers() {
    lab.set(&WorldSettings::sleep, true);
    for (int i = 0; i < 3; ++i) {
      links.push_back(lab.add(ball(along_y * (-1 - 2 * i))));
      joints.push_back(lab.add_joint({.kind = JointKind::hinge,
                                      .a = links.back(),
                                      .b = i == 0 ? hook : links.end()[-2],
                                      .anchor = along_y * (-2 * i),
                                      .axis = along_z}));
    }
    lab.run_for(2);
    EXPECT_EQ(count_asleep(lab), 3U);
  }
};

TEST_F(Sleepers, KeepTheirReactionsAndWakeTogetherWhenOneIsHit) {
  EXPECT_NEAR(lab.joint_state(joints[0]).force.y, 3 * g, 0.01);
  lab.add({.position = {-2, -5, 0}, .velocity = along_x * 10, .mass = 1, .gravity_scale = 0});
  lab.run(10);
  EXPECT_EQ(count_asleep(lab), 0U);
  EXPECT_LT(worst_error(lab), 0.005);
}

TEST_F(Sleepers, FollowTheirHook) {
  for (int step = 1; step <= 120; ++step) {
    lab.set_target(hook, {.position = along_y * (1 + step * 1e-4)});
    lab.run(1);
  }
  EXPECT_NEAR(lab.position(links[2]).y, -5 + 0.012, 0.001);
}

TEST_F(Sleepers, FallWhenTheirHookOrAJointGoes) {
  lab.remove_joint(joints[2]);
  lab.run(120);
  EXPECT_NEAR(lab.velocity(links[2]).y, -2 * g, 0.01);
  EXPECT_TRUE(lab.asleep(links[1]));
  lab.remove(hook);
  lab.run(60);
  EXPECT_NEAR(lab.velocity(links[1]).y, -g, 0.01);
}

TEST_F(Sleepers, StayAwakeUnderTheSlowestMotor) {
  lab.set_motor(joints[2], {1e-3, 100});
  lab.run_for(5);
  EXPECT_NEAR(lab.joint_state(joints[2]).coordinate, 5e-3, 1e-4);
}

TEST_F(Sleepers, ArePutToSleepAsOneAndThenKeepStill) {
  lab.apply_impulse(links[2], {.linear = along_x * 5});
  lab.run(20);
  lab.put_to_sleep(links[0]);
  const std::uint64_t hash = lab.hash();
  lab.run(20);
  EXPECT_EQ(count_asleep(lab), 3U);
  EXPECT_EQ(lab.hash(), hash);
  lab.wake(links[1]);
  EXPECT_EQ(count_asleep(lab), 0U);
  EXPECT_THAT(lab.events().broken, IsEmpty());
}

}  // namespace
}  // namespace throng::test
