// The files tests/data/version1*.throng were written by the first release, and every later one must read them whole.
// Never make them again: a new version of the format gets files of its own. They were made, in tests/data/, by
//
//   checkpoint_tests --gtest_also_run_disabled_tests --gtest_filter=Version1.DISABLED_MakeTheFiles
//
// What they hold is checked against the definitions and against mechanics, so the solver is free to change.
#include <cmath>
#include <filesystem>

#include <gtest/gtest.h>

#include <throng/checkpoint.hpp>

#include "bench/scenes/scenes.hpp"

namespace throng::test {
namespace {

constexpr double saved_dt = 0.0125;
constexpr double saved_gravity = 8;
constexpr MaterialId cork{9};

/// Few have their defaults, and no two are alike.
const WorldSettings saved_settings{
    .gravity = {0, -saved_gravity, 0},
    .substeps = 10,
    .restitution_threshold = 0.3,
    .condition = Condition::sticky,
    .events = true,
    .threads = 1,
    .contact_memory_limit = 123'456'789'012,
    .classic = {5, FrictionModel::constant, 2.5, OverlapCorrection::partial, 0.35, 0.45, 555},
    .sequential = {6},
    .micro_impulse = {7},
    .lcp = {12, 99, 8888},
    .penalty = {4e4, 0.003, 77},
    .barrier = {0.25, unlimited, 88},
    .vertex_impulse = {9, 2.25},
    .shape_matching = {3, 0.65},
    .impact_search = {1e-5, 11},
};

/// The slots of the bodies.
enum Cast : std::uint8_t { sleeper, woken, moved, rock, ship, drifter, dust, terrain, bowl, jelly, gone, just_gone };

const Triangles wedge{{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}}, {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}};
const std::vector<Vec3d> jelly_points{{0, 0, 0}, {0.4, 0, 0}, {0, 0, 0.4}, {0.1, 0.4, 0.1}};
const std::vector<Thruster> nozzles{{{0, 1, 0}, {0, 0, 1}, 4, true}, {{0, -1, 0}, {0, 0, -1}, 4, true}, {{-1, 0, 0}}};
const Steering order{.acceleration = {0.25, 0, 0}, .orientation = Quatd{1, 1, 0, 0}, .axes = Axes::body};

Field every_term() {
  const Field grid = Field::grid({{2, 2, 2}, {9, 0, 0}, 2, {-1, -1, 1, 1, -1, -0.5, 1, 1.5}});
  const Field cut = Field::difference(Field::box({1, 2, 3}), Field::cone(0.5, 1.5, 4).turned({3, 1, 0, 0}));
  return Field::union_of({cut, grid, grid.scaled(1.5), Field::torus(2, 0.5).moved({-5, 0, 0}),
                          Field::capsule(0.5, 1).moved({0, 0, 6}), Field::half_space({0, 1, 0}, -4)});
}

std::vector<BodyDefinition> cast_of_bodies() {
  const Hull hull(wedge);
  const Compound compound(
      {{hull}, {Sphere{0.25}, {1, 0, 0}, {}, 2}, {Box{{1, 2, 3}}}, {Capsule{0.5, 2}, {}, {0, 1, 0, 0}}});
  return {{.shape = Box{{0.5, 0.25, 0.75}}, .position = {0, 0.25, 0}, .mass = 4},
          {.shape = Sphere{0.5}, .position = {3, 0.5, 0}, .mass = 2, .material = cork},
          {.shape = Capsule{0.25, 0.5}, .position = {6, 0.25, 0}, .orientation = {1, 1, 0, 0}, .mass = 3},
          {.shape = hull, .position = {0, 50, 9}, .velocity = {1, 0, 0}, .material = stone, .force = {0, 0, 5}},
          {.shape = compound, .position = {20, 50, 9}, .mass = 6, .inertia = Vec3d{3, 4, 5}, .filter = {6, 5}},
          {.shape = hull, .position = {40, 50, 9}, .spin = {0, 1, 0}, .motion = Motion::kinematic},
          {.shape = Particle{0.125}, .position = {60, 50, 9}, .mass = 0.5, .torque = {1, 2, 3}, .damping = {0.5, 0.25}},
          {.shape = Mesh(wedge), .position = {0, 5, -20}, .motion = Motion::fixed},
          {.shape = every_term(), .position = {0, 0, -60}, .motion = Motion::fixed},
          {.shape = PointSet(jelly_points, 0.125, 0.25), .position = {9, 0.25, 0}, .velocity = {0, -3, 0}, .mass = 1},
          {.position = {80, 50, 9}},
          {.position = {90, 50, 9}}};
}

io::Scene make_version1_scene() {
  WorldSettings settings = saved_settings;
  settings.method = Method::shape_matching;
  World world(settings);
  world.add_material({"cork", {0.9, 0.8, 0.05, 0.5}, 240});
  world.set_material(ice, {"slush", {0.3, 0.2, 0.1, 0}, 950});
  world.set_surface(cork, wood, {0.4, 0.3, 0.2, 0.1}, Condition::slippery);
  world.remove_plane(world.add_plane({}));
  world.add_plane({});
  world.add_plane({.normal = {1, 0, 0}, .offset = -30, .material = glass, .filter = {2, 7}});
  world.add(cast_of_bodies());
  for (const Cast body : {ship, rock}) world.set_thrusters({body}, nozzles);
  world.set_thrusts({rock}, std::vector<double>{1, -2, 0.5});
  world.remove(BodyId{gone});
  for (int step = 0; step < 3; ++step) world.step(saved_dt);  // The jelly is squashed, and then stays so.
  world.set_settings(saved_settings);
  for (int step = 3; step < 79; ++step) world.step(saved_dt);
  world.set_state({moved}, {.position = {6, 0.26, 0}, .orientation = {1, 1, 0, 0}, .velocity = {0, -2, 0}});
  world.step(saved_dt);

  world.set_positions({{{moved}}}, {{{6, 7, 0}}});
  world.apply_force({woken}, {.force = {0, 2 * (saved_gravity + 10), 0}});
  world.set_steady_force({moved}, {.force = {6, 0, 0}, .axes = Axes::body});
  world.steer({ship}, order);
  world.remove(BodyId{just_gone});
  return {std::move(world), saved_dt, {}, [] { return "the script's own words"; }};
}

io::Scene young_fleet() { return bench::make_scene(*bench::find_built_in_scene("fleet"), 4, 1, {.threads = 1}); }

TEST(Version1, DISABLED_MakeTheFiles) {
  io::save_checkpoint("version1.throng", make_version1_scene());
  io::Scene fleet = young_fleet();
  for (int step = 0; step < 122; ++step) fleet.step();
  io::save_checkpoint("version1_fleet.throng", fleet);
}

io::Scene load_version1() { return io::load_checkpoint(THRONG_TEST_DATA "/version1.throng", {.threads = 1}); }

double distance_between(const Vec3d& a, const Vec3d& b) { return std::sqrt(dot(a - b, a - b)); }

TEST(Version1, HasItsSettingsMaterialsAndPlanes) {
  io::Scene scene = load_version1();
  World& world = scene.world;
  EXPECT_EQ(scene.dt, saved_dt);
  EXPECT_EQ(scene.describe_script(), "the script's own words");

  const auto listed = [](const WorldSettings& s) {
    return std::tuple(s.gravity, s.substeps, s.method, s.stepping, s.sleep, s.restitution_threshold, s.condition,
                      s.events, s.contact_memory_limit, s.classic.iterations, s.classic.friction,
                      s.classic.friction_force, s.classic.correction, s.classic.angular_limit, s.classic.fraction,
                      s.classic.stiffness, s.sequential.iterations, s.micro_impulse.iterations,
                      s.lcp.friction_directions, s.lcp.max_points, s.lcp.max_pivots, s.penalty.stiffness,
                      s.penalty.buffer, s.penalty.max_pieces, s.barrier.strength, s.barrier.reach, s.barrier.max_pieces,
                      s.vertex_impulse.iterations, s.vertex_impulse.fade_ratio, s.shape_matching.iterations,
                      s.shape_matching.damping, s.impact_search.min_step, s.impact_search.max_events);
  };
  EXPECT_TRUE(listed(world.settings()) == listed(saved_settings));

  EXPECT_EQ(world.find_material("cork"), cork);
  EXPECT_EQ(world.find_material("slush"), ice);
  EXPECT_EQ(world.materials()[cork.index].density, 240);
  EXPECT_EQ(world.materials()[cork.index].surface, (Surface{0.9, 0.8, 0.05, 0.5}));
  EXPECT_EQ(world.surface(wood, cork, Condition::slippery), (Surface{0.4, 0.3, 0.2, 0.1}));

  ASSERT_EQ(world.planes(), (std::vector<PlaneId>{{1}, {2}}));
  EXPECT_FALSE(world.plane({1}).material);
  const PlaneDefinition wall = world.plane({2});
  EXPECT_TRUE(wall.normal == (Vec3d{1, 0, 0}) && wall.offset == -30 && wall.material == glass);
  EXPECT_EQ(wall.filter, (CollisionFilter{2, 7}));
  EXPECT_EQ(world.add_plane({}), PlaneId{3});
}

TEST(Version1, HasItsBodiesAndTheirIds) {
  World world = load_version1().world;
  const std::vector<BodyDefinition> cast = cast_of_bodies();
  ASSERT_EQ(world.bodies().size(), gone);
  for (std::uint32_t slot = 0; slot < gone; ++slot) {
    const BodyDefinition found = world.definition({slot});
    const BodyDefinition& given = cast[slot];
    EXPECT_TRUE(found.shape.index() == given.shape.index() && found.motion == given.motion &&
                found.material == given.material && found.filter == given.filter && found.force == given.force &&
                found.torque == given.torque && found.damping.linear == given.damping.linear &&
                found.damping.angular == given.damping.angular && (!given.mass || found.mass == given.mass) &&
                (!given.inertia || found.inertia == given.inertia))
        << slot;
  }
  EXPECT_NEAR(*world.definition({rock}).mass, 2700, 1e-9) << "a cubic metre of stone";

  // One second has passed.
  EXPECT_LT(distance_between(world.state({rock}).position, {1, 50 - saved_gravity / 2, 9}), 0.01);
  EXPECT_LT(distance_between(world.state({rock}).velocity, {1, -saved_gravity, 0}), 0.01);
  EXPECT_NEAR(world.state({drifter}).orientation.y, std::sin(0.5), 1e-4);
  EXPECT_EQ(world.state({drifter}).spin, (Vec3d{0, 1, 0}));
  EXPECT_EQ(world.state({moved}).position, (Vec3d{6, 7, 0}));

  EXPECT_EQ(world.thrusters({ship}), nozzles);
  EXPECT_EQ(world.steering({ship}), order);
  EXPECT_EQ(world.thrusts({rock}), (std::vector<double>{1, -2, 0.5}));

  EXPECT_EQ(world.add({.position = {0, 99, 0}}), (BodyId{gone, 1}));
  EXPECT_EQ(world.add({.position = {0, 97, 0}}), (BodyId{just_gone + 1, 0}));
  world.step(saved_dt);
  EXPECT_EQ(world.add(BodyDefinition{}), (BodyId{just_gone, 1}));
}

TEST(Version1, HasItsShapes) {
  const World world = load_version1().world;
  const auto shape = [&]<class Kind>(Cast body, const Kind& /*like*/) {
    return std::get<Kind>(world.definition({body}).shape);
  };
  EXPECT_EQ(shape(sleeper, Box{}).half_extents, (Vec3d{0.5, 0.25, 0.75}));
  EXPECT_EQ(shape(woken, Sphere{}).radius, 0.5);
  EXPECT_EQ(shape(moved, Capsule{}).radius, 0.25);
  EXPECT_EQ(shape(moved, Capsule{}).half_length, 0.5);
  EXPECT_EQ(shape(dust, Particle{}).radius, 0.125);

  const auto hull = std::get<Hull>(world.definition({rock}).shape);
  EXPECT_LT(distance_between(hull.mass_properties().centre, {0.25, 0.5, 0.75}), 1e-12);
  EXPECT_TRUE(shape(drifter, hull) == hull);
  const auto compound = std::get<Compound>(world.definition({ship}).shape);
  ASSERT_EQ(compound.parts().size(), 4);
  EXPECT_TRUE(std::get<Hull>(compound.parts()[0].shape) == hull);
  EXPECT_TRUE(compound.parts()[1].position == (Vec3d{1, 0, 0}) && compound.parts()[1].relative_density == 2);
  EXPECT_EQ(std::get<Box>(compound.parts()[2].shape).half_extents, (Vec3d{1, 2, 3}));
  EXPECT_EQ(compound.parts()[3].orientation, (Quatd{0, 1, 0, 0}));

  const auto mesh = std::get<Mesh>(world.definition({terrain}).shape);
  EXPECT_EQ(mesh.triangles().indices.size(), 4);
  EXPECT_NEAR(mesh.mass_properties().volume, 1, 1e-12);

  const Field given = every_term();
  const Field field = shape(bowl, given);
  for (int i = 0; i < 500; ++i) {
    const Vec3d point{4 + 12 * std::sin(i), 4 * std::sin(1.7 * i), 2 + 5 * std::sin(2.3 * i)};
    ASSERT_NEAR(field.distance(point), given.distance(point), 1e-5) << i;
  }

  const auto set = std::get<PointSet>(world.definition({jelly}).shape);
  EXPECT_TRUE(set.points() == jelly_points && set.radius() == 0.125 && set.stiffness() == 0.25);
  const std::vector<Vec3d> points = world.points({jelly});
  EXPECT_LT(distance_between(points[0], points[3]), distance_between(jelly_points[0], jelly_points[3]) - 0.01);
}

TEST(Version1, HasItsContactsEventsAndSleepAndGoesOn) {
  World world = load_version1().world;
  const auto load_on = [&](Cast body) {
    double impulse = 0;
    for (const Contact& contact : world.contacts()) impulse += contact.a.index == body ? contact.impulse.y : 0;
    return impulse / saved_dt;
  };
  EXPECT_TRUE(world.asleep({sleeper}));
  EXPECT_FALSE(world.asleep({woken}));
  EXPECT_NEAR(load_on(sleeper), 4 * saved_gravity, 0.1);
  EXPECT_NEAR(load_on(woken), 2 * saved_gravity, 0.1);
  for (const Contact& contact : world.contacts()) EXPECT_NEAR(contact.point.y, 0, 0.01) << "where the step left them";
  ASSERT_EQ(world.events().hits.size(), 1);
  EXPECT_EQ(world.events().hits[0].a, BodyId{moved});
  EXPECT_NEAR(world.events().hits[0].speed, 2, 0.1);

  const Vec3d velocity = world.state({moved}).velocity;
  world.step(saved_dt);
  EXPECT_TRUE(world.asleep({sleeper}));
  EXPECT_NEAR(world.state({woken}).velocity.y, 10 * saved_dt, 0.01) << "by the force for one step";
  EXPECT_NEAR(world.state({moved}).velocity.x - velocity.x, 2 * saved_dt, 1e-3) << "by the force in body axes";
  EXPECT_EQ(world.events().ended.back().a, BodyId{moved});
  world.wake({sleeper});
  world.step(saved_dt);
  EXPECT_NEAR(load_on(sleeper), 4 * saved_gravity, 0.5) << "it starts from the impulses that it fell asleep with";
}

TEST(Version1, LosesNothingWhenItIsSavedInTheLatestFormat) {
  World opened = load_version1().world;
  World converted({.threads = 1});
  converted.restore(opened.save());
  EXPECT_EQ(converted.settings().max_substeps, WorldSettings{}.max_substeps);
  EXPECT_EQ(converted.contacts().size(), opened.contacts().size());
  for (int step = 0; step < 60; ++step) {
    opened.step(saved_dt);
    converted.step(saved_dt);
  }
  EXPECT_EQ(converted.hash(), opened.hash());
}

TEST(Version1, FleetGoesOnReplacingItsShots) {
  io::Scene scene = bench::resume_scene(THRONG_TEST_DATA "/version1_fleet.throng", {.threads = 1});
  io::Scene made = young_fleet();
  for (int step = 0; step < 122; ++step) made.step();
  for (int step = 0; step < 120; ++step) {
    scene.step();
    made.step();
    ASSERT_EQ(scene.world.bodies().size(), 8);
    for (const BodyId id : made.world.bodies().ids) ASSERT_TRUE(scene.world.contains(id)) << step;
  }
}

}  // namespace
}  // namespace throng::test
