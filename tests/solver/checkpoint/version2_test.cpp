// The files tests/data/version2*.throng have what version 2 of the format added, and every later release must read them
// whole. Once that version is released, never make them again. They were made, in tests/data/, by
//
//   checkpoint_tests --gtest_also_run_disabled_tests --gtest_filter=Version2.DISABLED_*
#include <fstream>
#include <iterator>

#include <gtest/gtest.h>

#include <throng/checkpoint.hpp>

#include "solver/checkpoint/sections.hpp"

namespace throng::test {
namespace {

constexpr auto version2_file = THRONG_TEST_DATA "/version2.throng";
constexpr BodyId steel_cube{1};
constexpr BodyId bead{2};

TEST(Version2, DISABLED_MakeTheFile) {
  io::Scene scene{World({.sleep = false, .threads = 1, .max_substeps = 54'321, .overlap_tolerance = 0.015}), 0.02};
  World& world = scene.world;
  world.add_plane({});
  world.add({.shape = Box{{0.1, 0.1, 0.1}}, .position = {0, 0.1, 0}, .material = wood});
  world.add({.shape = Box{{0.5, 0.5, 0.5}}, .position = {0, 0.7, 0}, .mass = 5000});
  world.add({.shape = Sphere{0.002}, .position = {2, 0.002, 0}, .velocity = {0.1, 0, 0}, .spin = {0, 0, -50}});
  world.add({.position = {4, 0.5, 0}});
  // Two trees of resting bodies, and a leaver in the first.
  const auto add_post = [&](double x) { return world.add({.position = {x, 0, 9}, .motion = Motion::fixed}); };
  for (int post = 0; post < 256; ++post) add_post(2 * post);
  for (int step = 0; step < 100; ++step) scene.step();
  add_post(-2);
  world.remove(BodyId{4});
  for (int step = 0; step < 100; ++step) scene.step();
  scene.dt = 0.01;
  for (int step = 0; step < 20; ++step) scene.step();
  io::save_checkpoint("version2.throng", scene);
}

/// In the middle of a process: a belt under a feed, a shaker, a press, and a box and a plane that are yet to appear.
TEST(Version2, DISABLED_MakeTheFileOfProcesses) {
  io::Scene scene{World({.threads = 1, .periodic = {.z = Ends{-1, 1}}}), 0.02};
  World& world = scene.world;
  const MaterialId powder = world.add_material({"powder", {0.5, 0.5, 0.125, 0, 0.0625, 0.25}});
  world.set_behaviour(world.add_plane({}), {.name = "belt", .surface_velocity = {1, 0, 0}});
  world.set_behaviour(world.add_plane({.normal = {1, 0, 0}, .offset = -50}), {.during = {2, 3}});
  const auto add_wall = [&](double x) {
    return world.add({.shape = Box{}, .position = {x, 5, 0}, .motion = Motion::kinematic});
  };
  world.set_behaviour(add_wall(-10), {.shake = Shake{{0, 0.25, 0}, 0.125}});
  world.set_behaviour(add_wall(-20), {.press = Press{{0, -10, 0}, 0.5}});
  world.set_behaviour(add_wall(-30), {.name = "late", .during = {.from = 1.5}, .schedule = {{1.75, Vec3d{0, 2, 0}}}});
  world.add_feed({.bodies = {.region = Field::box({0.25, 0.125, 1}).moved({0, 0.25, 0}),
                             .body = {.material = powder},
                             .sizes = {{{0.1, 0.125}, 1}, {{0.15, 0.2}, 3}}},
                  .count_rate = 10,
                  .during = {.until = 1.5}});
  world.add_outlet({.region = Field::half_space({-1, 0, 0}, -1), .during = {.from = 1.25}});
  for (int step = 0; step < 50; ++step) scene.step();
  io::save_checkpoint("version2_processes.throng", scene);
}

/// A door in mid swing, a load that has just broken off, a bullet in a sensor, and orders for the next step.
TEST(Version2, DISABLED_MakeTheFileOfJoints) {
  io::Scene scene{World({.threads = 1}), 0.02};
  World& world = scene.world;
  const BodyId door = world.add({.shape = Box{}, .position = {0.5, 0, 0}, .user_data = 0xFEDC'BA98'7654'3210});
  const BodyId lift = world.add({.position = {5, 0, 0}, .motion = Motion::kinematic});
  const BodyId kite =
      world.add({.position = {10, 0, 0}, .gravity_scale = -0.5, .locks = {.x = true}, .keep_awake = true});
  world.add({.shape = Box{{2, 9, 2}}, .position = {10, 0, 0}, .motion = Motion::fixed, .sensor = true});
  world.add_joint({.kind = JointKind::hinge, .a = door, .limits = JointLimits{0, 15}, .motor = Motor{10, unlimited}});
  world.set_collision(lift, kite, false);
  for (int step = 0; step < 49; ++step) scene.step();
  world.add_joint({.a = world.add({.position = {15, 0, 0}, .mass = 1}), .anchor = {15, 0, 0}, .break_force = 5});
  scene.step();
  world.add({.position = {20, 0, 0}, .asleep = true});
  world.set_target(lift, {.position = {5, 1, 0}});
  io::save_checkpoint("version2_joints.throng", scene);
}

TEST(Version2, GoesOnWithItsJointsAndControls) {
  io::Scene scene = io::load_checkpoint(THRONG_TEST_DATA "/version2_joints.throng", {.threads = 1});
  World& world = scene.world;
  const JointId hinge{0};
  const BodyId kite{2};
  EXPECT_NEAR(world.joint_state(hinge).coordinate, 10, 0.01);
  EXPECT_EQ(world.user_data({0}), 0xFEDC'BA98'7654'3210);
  EXPECT_FALSE(world.may_collide({1}, kite));
  EXPECT_TRUE(world.definition(kite).locks.x && world.definition(kite).keep_awake);
  EXPECT_EQ(world.bodies_in({3}), std::vector{kite});
  ASSERT_EQ(world.events().broken.size(), 1);
  EXPECT_NEAR(world.events().broken[0].force.y, 5, 0.01);

  for (int step = 0; step < 50; ++step) scene.step();
  EXPECT_NEAR(world.joint_state(hinge).coordinate, 15, 0.01);
  EXPECT_EQ(world.state({1}).position.y, 1);
  EXPECT_NEAR(world.state(kite).velocity.y, 9.81, 1e-3);
  EXPECT_TRUE(world.asleep({5}));
  EXPECT_TRUE(world.bodies_in({3}).empty());
}

TEST(Version2, GoesOnWithItsProcesses) {
  io::Scene scene = io::load_checkpoint(THRONG_TEST_DATA "/version2_processes.throng", {.threads = 1});
  World& world = scene.world;
  EXPECT_NEAR(world.time(), 1, 1e-12);
  EXPECT_EQ(world.settings().periodic.z, (Ends{-1, 1}));
  EXPECT_EQ(world.materials().back().surface.twisting_friction, 0.0625);
  EXPECT_EQ(world.materials().back().surface.adhesion, 0.25);
  EXPECT_EQ(world.flows()[0].count, 10);
  EXPECT_EQ(world.feeds()[0].bodies.sizes.size(), 2);
  EXPECT_LT(world.gauges()[0].impulse.y, 0);
  EXPECT_FALSE(world.contains(BodyId{2}));
  EXPECT_EQ(world.planes().size(), 1);

  for (int step = 0; step < 50; ++step) scene.step();
  EXPECT_EQ(world.planes().size(), 2);
  EXPECT_NEAR(world.state(BodyId{0}).position.y, 5.25, 1e-6);
  EXPECT_NEAR(world.state(BodyId{1}).position.y, 4, 1e-3);
  EXPECT_NEAR(world.state(BodyId{2}).position.y, 5.5, 1e-6);
  EXPECT_EQ(world.flows()[0].count, 15);
  EXPECT_GT(world.flows()[1].count, 0);
}

TEST(Version2, HasItsSettingsAndItsTime) {
  const io::Scene scene = io::load_checkpoint(version2_file, {.threads = 1});
  EXPECT_EQ(scene.world.settings().max_substeps, 54'321);
  EXPECT_EQ(scene.world.settings().overlap_tolerance, 0.015);
  EXPECT_EQ(scene.world.settings().restitution_threshold, follows_size);
  EXPECT_EQ(scene.dt, 0.01);
  EXPECT_NEAR(scene.world.time(), 4.2, 1e-12);
  EXPECT_NEAR(scene.world.state(bead).position.x, 2.42, 1e-3);
}

TEST(Version2, GoesOnAtEachGroupsPaceWithItsLoads) {
  io::Scene scene = io::load_checkpoint(version2_file, {.threads = 1});
  const double height = scene.world.state(steel_cube).position.y;
  EXPECT_NEAR(height, 0.7, 0.005);
  for (int step = 0; step < 2; ++step) {
    double load = 0;
    for (const Contact& contact : scene.world.contacts())
      load -= contact.b == steel_cube ? contact.impulse.y / scene.dt : 0;
    EXPECT_NEAR(load, 5000 * 9.81, 500 * 9.81) << step;
    scene.step();
  }
  EXPECT_NEAR(scene.world.state(steel_cube).position.y, height, 1e-4);
  EXPECT_NEAR(scene.world.state(bead).velocity.x, 0.1, 1e-3);
}

TEST(Version2, HasItsRestingBodies) {
  io::Scene scene = io::load_checkpoint(version2_file, {.threads = 1});
  std::vector<BodyId> balls;
  for (const double x : {-2, 0, 2}) balls.push_back(scene.world.add({.position = {x, 1, 9}}));
  for (int step = 0; step < 50; ++step) scene.step();
  EXPECT_NEAR(scene.world.state(balls[0]).position.y, 1, 0.01);
  EXPECT_NEAR(scene.world.state(balls[1]).position.y, 0.5, 0.01);
  EXPECT_NEAR(scene.world.state(balls[2]).position.y, 1, 0.01);
}

TEST(Version2, IsWrittenBackAsItWasWhileThatIsTheFormat) {
  if (detail::format_version != 2) GTEST_SKIP();
  std::ifstream file(version2_file, std::ios::binary);
  const std::string content(std::istreambuf_iterator<char>(file), {});
  const std::vector<std::byte> bytes = io::load_checkpoint(version2_file, {.threads = 1}).world.save();
  const std::string again(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  const std::size_t sections = content.rfind("SCEN") - detail::checkpoint_header_size;
  ASSERT_EQ(again.size(), detail::checkpoint_header_size + sections + detail::checksum_size);
  EXPECT_TRUE(again.substr(detail::checkpoint_header_size, sections) ==
              content.substr(detail::checkpoint_header_size, sections));
}

}  // namespace
}  // namespace throng::test
