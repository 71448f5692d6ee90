// The keys of joints, of pairs that do not collide, and of a game's controls on a body.
#include <cmath>

#include "tests/solver/io/scene/scene_reading.hpp"

namespace throng::test {
namespace {

class JointKeys : public SceneReading {
 protected:
  static std::string with_two_bodies(const std::string& keys) {
    return R"({"bodies": [{"name": "door"}, {"name": "post", "position": [2, 0, 0]}], )" + keys + "}";
  }

  static std::string second_joint(const std::string& keys) {
    return with_two_bodies(R"("joints": [{"a": 0}, {)" + keys + "}]");
  }

  static JointDefinition joint_at(const World& world, std::size_t row) { return world.joint(world.joints().ids[row]); }

  static double apart(const Vec3d& a, const Vec3d& b) { return std::sqrt(dot(a - b, a - b)); }
};

TEST_F(JointKeys, ReadsEveryKey) {
  const World world = load(with_two_bodies(R"("joints": [
    {"kind": "hinge", "a": "door", "anchor": [0, 1, 0], "axis": [0, 0, 2], "limits": [-1, 0.5], "friction": 3,
     "motor": {"speed": 1, "max_effort": 10}, "spring": {"frequency": 2, "damping_ratio": 0.75, "target": 0.25},
     "break_force": 1000, "break_torque": 50},
    {"a": 1, "b": "DOOR", "cone": 0.5, "collide": true},
    {"kind": "distance", "a": "post", "anchor_b": [2, 3, 0], "limits": [1, null]},
    {"kind": "slider", "a": 1, "axis": [1, 0, 0], "limits": [null, 2]},
    {"kind": "Weld", "a": 1}])"))
                          .world;
  EXPECT_THAT(
      std::vector(world.joints().kinds.begin(), world.joints().kinds.end()),
      testing::ElementsAre(JointKind::hinge, JointKind::ball, JointKind::distance, JointKind::slider, JointKind::weld));
  const JointDefinition hinge = joint_at(world, 0);
  EXPECT_EQ(hinge.a, BodyId{0});
  EXPECT_EQ(hinge.b, BodyId{});
  EXPECT_LT(apart(hinge.anchor, {0, 1, 0}) + apart(hinge.axis, {0, 0, 1}), 1e-6);
  EXPECT_EQ(hinge.limits, (JointLimits{-1, 0.5}));
  EXPECT_EQ(hinge.motor, (Motor{1, 10}));
  EXPECT_EQ(hinge.spring, (Spring{2, 0.75, 0.25}));
  EXPECT_EQ(hinge.friction, 3);
  EXPECT_EQ(hinge.break_force, 1000);
  EXPECT_EQ(hinge.break_torque, 50);
  EXPECT_FALSE(hinge.collide);
  const JointDefinition ball = joint_at(world, 1);
  EXPECT_EQ(ball.a, BodyId{1});
  EXPECT_EQ(ball.b, BodyId{0});
  EXPECT_LT(apart(ball.anchor, {2, 0, 0}), 1e-6);
  EXPECT_EQ(ball.cone, 0.5);
  EXPECT_TRUE(ball.collide);
  EXPECT_LT(apart(joint_at(world, 2).anchor_b.value(), {2, 3, 0}), 1e-6);
  EXPECT_EQ(joint_at(world, 2).limits, (JointLimits{1, unlimited}));
  EXPECT_EQ(joint_at(world, 3).limits, (JointLimits{-unlimited, 2}));
}

TEST_F(JointKeys, IdsReachTheBodiesOfTablesAndFills) {
  write("bodies.csv", "x,radius\n5,0.25\n");
  const World world = load(R"({"bodies": [{}], "bodies_csv": "bodies.csv", "joints": [{"a": 1, "b": 2}],
    "fill": {"region": {"min": [9, 0, 0], "max": [13, 4, 4]}, "count": 2}, "no_collide": [[0, 3]]})")
                          .world;
  EXPECT_EQ(world.state(joint_at(world, 0).a).position.x, 5);
  EXPECT_GT(world.state(joint_at(world, 0).b).position.x, 9);
  EXPECT_FALSE(world.may_collide({0}, {3}));
  EXPECT_TRUE(world.may_collide({0}, {2}));
}

TEST_F(JointKeys, ANamedBodySwingsAsAPendulum) {
  // A small swing of 1 m takes 1.003 s from one side to the other.
  io::Scene scene = load(R"({"bodies": [{"name": "bob", "radius": 0.02, "position": [0.1, -0.995, 0]}],
    "joints": [{"a": "bob", "anchor": [0, 0, 0]}], "sleep": false})");
  for (int step = 0; step < 60; ++step) scene.step();
  EXPECT_LT(apart(scene.world.state({0}).position, {-0.1, -0.995, 0}), 0.003);
}

TEST_F(JointKeys, JointsAreMadeBeforeAStateTableMovesTheBodies) {
  write("state.csv", "id,x\n0,0.25\n");
  const World world =
      load(R"({"bodies": [{}], "joints": [{"kind": "slider", "a": 0, "axis": [1, 0, 0]}], "state_csv": "state.csv"})")
          .world;
  EXPECT_NEAR(world.joint_state(world.joints().ids[0]).coordinate, 0.25, 1e-6);
}

TEST_F(JointKeys, ReadsTheControlsOfABody) {
  const World world = load(R"({"bodies": [
    {"locks": ["x", "Spin_Z"], "gravity_scale": -0.5, "keep_awake": true, "user_data": 18446744073709551615},
    {"locks": ["y", "z", "spin_x", "spin_y"], "user_data": 9007199254740993, "position": [2, 0, 0]},
    {"sensor": true, "motion": "static"}]})")
                          .world;
  EXPECT_EQ(body_at(world, 0).locks, (Locks{.x = true, .spin_z = true}));
  EXPECT_EQ(body_at(world, 1).locks, (Locks{.y = true, .z = true, .spin_x = true, .spin_y = true}));
  EXPECT_EQ(body_at(world, 0).gravity_scale, -0.5);
  EXPECT_TRUE(body_at(world, 0).keep_awake);
  EXPECT_EQ(world.user_data({0}), UINT64_MAX);
  EXPECT_EQ(world.user_data({1}), (std::uint64_t{1} << 53U) + 1);
  EXPECT_TRUE(body_at(world, 2).sensor);
  EXPECT_FALSE(body_at(world, 1).sensor);
}

TEST_F(JointKeys, ABodyStartsAsleepInSpiteOfItsNameItsJointAndAnOutlet) {
  io::Scene scene =
      load(R"({"bodies": [{"name": "door", "asleep": true}, {"position": [2, 0, 0]}, {"position": [5, 0, 0]}],
    "joints": [{"a": "door", "b": 1}], "outlets": {"region": {"shape": "half_space", "offset": -50}},
    "fill": {"region": {"min": [9, 0, 0], "max": [13, 4, 4]}, "count": 1, "asleep": true}})");
  for (int step = 0; step < 3; ++step) scene.step();
  for (const std::uint32_t index : {0U, 1U, 2U, 3U}) EXPECT_EQ(scene.world.asleep({index}), index != 2) << index;
  EXPECT_EQ(scene.world.state({0}).position, Vec3d{});
}

TEST_F(JointKeys, ErrorsNameTheEntryAndTheCause) {
  expect_refused({
      {second_joint(""), "scene.json, joint 1: a must be given"},
      {second_joint(R"("a": "dor")"), R"(joint 1: a: unknown body "dor"; the nearest known one is "door")"},
      {second_joint(R"("a": 0, "b": 2)"), "joint 1: b is 2, which is no body's id"},
      {second_joint(R"("a": -1)"), "joint 1: a must be a body's name in quotes, or its id, not -1"},
      {second_joint(R"("a": 0.5)"), "joint 1: a must be a body's name"},
      {second_joint(R"("a": 0, "kind": "hinge")"), "joint 1: axis must be given for a hinge"},
      {second_joint(R"("a": 0, "kind": "slider")"), "joint 1: axis must be given for a slider"},
      {second_joint(R"("a": 0, "kind": "hnge")"), R"(unknown kind "hnge"; the nearest known one is "hinge")"},
      {second_joint(R"("a": 0, "limit": [0, 1])"), R"(unknown key "limit"; the nearest known one is "limits")"},
      {second_joint(R"("a": 0, "limits": [1])"), "limits must be a list of the low limit and the high one, not [1]"},
      {second_joint(R"("a": 0, "motor": {"speed": 1})"), "joint 1, motor: max_effort must be given"},
      {second_joint(R"("a": 0, "spring": {"frequency": 1, "damping": 1})"),
       R"(joint 1, spring: unknown key "damping")"},
      {second_joint(R"("a": 0, "limits": [1, -1])"), "joint 1: limits"},
      {second_joint(R"("a": 0, "kind": "hinge", "axis": [0, 0, 0])"), "joint 1: axis"},
      {second_joint(R"("a": 0, "b": "door")"), "scene.json, joint 1: "},
      {second_joint(R"("a": 0, "kind": "distance")"), "anchor_b"},
      {R"({"bodies": [{}], "joints": [{"a": "door"}]})", R"(joint 0: a is "door", but no body has a name)"},
      {R"({"bodies": [{"name": "late", "from": 1}], "joints": [{"a": "late"}]})", "out of the world at the start"},
      {with_two_bodies(R"("method": "classic", "joints": [{"a": 0}])"), "classic"},
      {with_two_bodies(R"("no_collide": [[0, 1], [0]])"), "no_collide[1] must be a list of 2 bodies' names or ids"},
      {with_two_bodies(R"("no_collide": [[0, 1], [0, 7]])"), "scene.json, no_collide 1: the second body is 7"},
      {R"({"bodies": [{"locks": ["spinx"]}]})", R"(body 0: unknown lock "spinx")"},
      {R"({"bodies": [{"locks": "x"}]})", "body 0: locks must be a list"},
      {R"({"bodies": [{"user_data": -1}]})", "body 0: user_data must be a whole number from 0"},
      {R"({"bodies": [{"user_data": 18446744073709551616}]})", "body 0: user_data must be a whole number from 0"},
  });
}

}  // namespace
}  // namespace throng::test
