// The viewer in worlds with joints and sensors.
#include "bench/viewer/joint_marks.hpp"
#include "bench/viewer/view.hpp"
#include "tests/bench/viewer/checks.hpp"

namespace throng::viewer {
namespace {

TEST(JointMarks, JoinTheBodiesToTheirAnchors) {
  World world({.threads = 1});
  const BodyId door = world.add({.position = {1, 0, 0}});
  const BodyId bob = world.add({.position = {9, 0, 0}});
  world.add_joint({.kind = JointKind::hinge, .a = door, .anchor = {0, 2, 0}, .axis = {0, 0, 3}});
  world.add_joint({.kind = JointKind::distance, .a = bob, .b = door, .anchor = {8, 0, 0}, .anchor_b = Vec3d{2, 0, 0}});
  const Catalogue catalogue = catalogue_of(world);
  EXPECT_EQ(joint_marks(world, catalogue, {}, 5).size(), 2);

  const JointMark hinge = joint_marks(world, catalogue, {}, 1).at(0);
  EXPECT_TRUE(near(hinge.centre_a, {1, 0, 0}, 1e-6));
  for (const Vec3d& point : {hinge.anchor_a, hinge.anchor_b, hinge.centre_b}) EXPECT_TRUE(near(point, {0, 2, 0}, 1e-6));
  EXPECT_TRUE(near(unit(hinge.half_axis), z_axis, 1e-6));

  const JointMark rod = joint_marks(world, catalogue, {10, 0, 0}, 1).at(0);
  EXPECT_TRUE(near(rod.anchor_a, {8, 0, 0}, 1e-6));
  EXPECT_TRUE(near(rod.anchor_b, {2, 0, 0}, 1e-6));
  EXPECT_TRUE(near(rod.centre_b, {1, 0, 0}, 1e-6));
  EXPECT_EQ(rod.half_axis, Vec3d{});
}

TEST(ViewedJoints, APivotIsInThePictureAndASensorIsGlass) {
  EmptyPlayer player;
  World& world = player.world();
  world.add_joint({.a = world.add({.shape = Sphere{0.01}}), .anchor = {0, 10, 0}});
  world.add({.shape = Box{}, .motion = Motion::fixed, .sensor = true});
  ASSERT_TRUE(player.step());
  View view;
  view.fit(player, 1);
  EXPECT_NEAR(view.camera.target.y, 5, 0.5);
  EXPECT_FALSE(view.compose(player).marks.empty());
  EXPECT_EQ(view.compose(player).batches[stock_box].glass.size(), 1);
  EXPECT_TRUE(view.compose(player).batches[stock_box].solid.empty());
  view.show_joints = false;
  EXPECT_TRUE(view.compose(player).marks.empty());
}

TEST(ViewedJoints, AResetBringsThemBack) {
  Player player(small_scene("bridge", 5));
  player.world().remove_joint(player.world().joints().ids[0]);
  ASSERT_TRUE(player.reset());
  EXPECT_EQ(player.world().joints().size(), 5);
}

/// A ball of 1 kg in the hand, and one of 30 kg that hangs from it.
struct HeldChain : testing::Test {
  World world{{.threads = 1}};
  BodyId handle = world.add({.mass = 1});
  BodyId load = world.add({.position = {0, -1.5, 0}, .mass = 30});
  Hand hand;

  HeldChain() {
    world.add_joint({.a = load, .b = handle});
    hand.grab(world, {.body = handle}, -z_axis);
    hand.move({{3, 4, 20}, -z_axis});
  }
};

TEST_F(HeldChain, IsCarriedByItsLightEnd) {
  for (int step = 0; step < 90; ++step) {
    hand.pull(world, step_length);
    world.step(step_length);
  }
  EXPECT_TRUE(near(world.state(handle).position, {3, 4, 0}, 0.02));
  EXPECT_TRUE(near(world.state(load).position, {3, 2.5, 0}, 0.1));
}

TEST_F(HeldChain, IsPlacedWholeUnlessItIsHeldToTheWorld) {
  hand.place(world);
  EXPECT_TRUE(near(world.state(load).position, {3, 2.5, 0}, 1e-9));
  world.add_joint({.a = load});
  hand.move({{0, 0, 20}, -z_axis});
  hand.place(world);
  EXPECT_TRUE(near(world.state(handle).position, {3, 4, 0}, 1e-9));
}

}  // namespace
}  // namespace throng::viewer
