#include "bench/scenes/scenes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <set>
#include <string>
#include <vector>

#include <gtest/gtest.h>

namespace throng::bench {
namespace {

World make(std::string_view name, std::size_t bodies, std::uint64_t seed = 1) {
  return make_scene(*find_built_in_scene(name), bodies, seed).world;
}

std::vector<BodyDefinition> bodies_of(const World& world) {
  std::vector<BodyDefinition> bodies;
  for (const BodyId id : world.bodies().ids) bodies.push_back(world.definition(id));
  return bodies;
}

bool is_scenery_body(const BodyDefinition& body) {
  return std::holds_alternative<Mesh>(body.shape) || std::holds_alternative<Field>(body.shape);
}

double length(const Vec3d& v) { return std::sqrt(dot(v, v)); }

double bounding_radius(const Shape& shape) {
  if (const auto* box = std::get_if<Box>(&shape)) return length(box->half_extents);
  if (const auto* capsule = std::get_if<Capsule>(&shape)) return capsule->radius + capsule->half_length;
  if (const auto* particle = std::get_if<Particle>(&shape)) return particle->radius;
  return std::get<Sphere>(shape).radius;
}

/// The least distance between the bounding spheres of two bodies, or from one to a plane or a field.
double least_clearance(const World& world) {
  std::vector<BodyDefinition> bodies;
  std::vector<Field> fields;
  for (const BodyDefinition& body : bodies_of(world)) {
    if (!is_scenery_body(body)) bodies.push_back(body);
    if (const auto* field = std::get_if<Field>(&body.shape)) fields.push_back(field->moved(body.position));
  }
  double least = HUGE_VAL;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const double radius = bounding_radius(bodies[i].shape);
    for (const Field& field : fields) least = std::min(least, field.distance(bodies[i].position) - radius);
    for (const PlaneId id : world.planes()) {
      least = std::min(least, dot(world.plane(id).normal, bodies[i].position) - world.plane(id).offset - radius);
    }
    for (std::size_t j = 0; j < i; ++j) {
      least =
          std::min(least, length(bodies[i].position - bodies[j].position) - radius - bounding_radius(bodies[j].shape));
    }
  }
  return least;
}

/// Whether a unit cube overlaps none of `cubes`, and has the floor or a whole face's worth of cubes under it.
bool stands(const BodyDefinition& cube, const std::vector<BodyDefinition>& cubes) {
  double support = cube.position.y == 0.5 ? 1 : 0;
  for (const BodyDefinition& other : cubes) {
    const Vec3d apart = cube.position - other.position;
    const double shared_area = std::max(0.0, 1 - std::abs(apart.x)) * std::max(0.0, 1 - std::abs(apart.z));
    if (&other != &cube && std::abs(apart.y) < 1 && shared_area > 0) return false;
    if (apart.y == 1) support += shared_area;
  }
  return support == 1;
}

TEST(BuiltInScenes, HaveExactlyTheBodiesAskedForBesideAMeshOrField) {
  for (const BuiltInScene& scene : built_in_scenes()) {
    for (const std::size_t bodies : {1U, 2U, 56U, 501U}) {
      std::vector<BodyDefinition> made = bodies_of(make_scene(scene, bodies).world);
      EXPECT_LE(std::erase_if(made, is_scenery_body), 1U) << scene.name;
      // The net's top row counts among its bodies.
      const auto is_static = [&](const BodyDefinition& body) {
        return body.motion == Motion::fixed && scene.name != "net";
      };
      EXPECT_EQ(std::erase_if(made, is_static), scene.name == "level" ? bodies / 4 : 0) << scene.name;
      EXPECT_EQ(made.size(), bodies) << scene.name;
    }
  }
  EXPECT_EQ(make("spheres", 20'000).bodies().size(), 20'000);
  for (const char* name : {"hopper", "drum", "box_drum"}) EXPECT_EQ(make(name, 20'000).bodies().size(), 20'001) << name;
  EXPECT_THROW(make("spheres", 0), InputError);
}

TEST(BuiltInScenes, LooseBodiesStartClearOfEachOtherAndOfTheWalls) {
  for (const char* name : {"spheres", "boxes", "mixed", "gas", "heaps", "silo", "giant", "terrain", "hopper", "drum",
                           "particles", "debris", "box_drum"}) {
    for (const std::size_t bodies : {1U, 9U, 500U}) EXPECT_GT(least_clearance(make(name, bodies, bodies)), 0) << name;
  }
}

TEST(BuiltInScenes, EveryStackedCubeIsFullySupported) {
  for (const char* name : {"pyramids", "bigpyramid", "tower"}) {
    const std::vector<BodyDefinition> cubes = bodies_of(make(name, 400));
    for (const BodyDefinition& cube : cubes) ASSERT_TRUE(stands(cube, cubes)) << name;
  }
}

TEST(BuiltInScenes, TheSeedAloneDecidesTheState) {
  for (const char* name : {"spheres", "boxes", "mixed", "gas", "hopper", "drum", "particles", "ragdolls", "bridge"}) {
    EXPECT_EQ(make(name, 100, 7).hash(), make(name, 100, 7).hash());
    EXPECT_NE(make(name, 100, 7).hash(), make(name, 100, 8).hash());
  }
}

TEST(BuiltInScenes, TheHopperEmptiesAndTheDrumLiftsItsLoad) {
  const auto centre_after = [](std::string_view name, int steps) {
    World world = make(name, 150);
    for (int step = 0; step < steps; ++step) world.step(1.0 / 60);
    Vec3d centre;
    for (const BodyDefinition& body : bodies_of(world)) centre += is_scenery_body(body) ? Vec3d{} : body.position / 150;
    return centre;
  };
  EXPECT_LT(centre_after("hopper", 300).y, 1);
  EXPECT_GT(centre_after("drum", 300).x, 0.5);
}

TEST(BuiltInScenes, MostDebrisComesToLieOnTheMesh) {
  World world = make("debris", 100);
  for (int step = 0; step < 180; ++step) world.step(1.0 / 60);
  const BodyId ground{100};
  std::set<std::uint32_t> on_ground;
  for (const Contact& contact : world.contacts()) {
    if (contact.a == ground || contact.b == ground)
      on_ground.insert((contact.a == ground ? contact.b : contact.a).index);
  }
  EXPECT_GT(on_ground.size(), 50);
  for (const BodyDefinition& body : bodies_of(world)) EXPECT_GT(body.position.y, -3.5);
}

TEST(BuiltInScenes, TheLevelStartsClearOfItsStaticsAndExplodesEachSecond) {
  io::Scene scene = make_scene(*find_built_in_scene("level"), 100, 1, {.threads = 1});
  EXPECT_TRUE(scene.world.settings().sleep);
  for (const BodyDefinition& body : bodies_of(scene.world)) {
    if (body.motion != Motion::dynamic) continue;
    EXPECT_EQ(scene.world.overlaps({body.shape, body.position, body.orientation}).size(), 1);
  }
  for (int step = 0; step <= 60; ++step) {
    const std::uint64_t before = scene.world.hash();
    if (step >= 59) scene.script(scene.world);
    EXPECT_EQ(scene.world.hash() != before, step == 60);
    scene.world.step(scene.dt);
  }
}

TEST(BuiltInScenes, ARagdollIsAFigureOfHumanMassWhoseBonesStartClear) {
  const World world = make("ragdolls", 14 * 9);
  EXPECT_NEAR(world.totals().mass / 9, 71, 1);
  EXPECT_EQ(std::ranges::count(world.joints().kinds, JointKind::ball), 9 * 9);
  EXPECT_EQ(std::ranges::count(world.joints().kinds, JointKind::hinge), 4 * 9);
  for (const BodyId id : world.bodies().ids) {
    const BodyDefinition bone = world.definition(id);
    if (is_scenery_body(bone)) continue;
    for (const Overlap& overlap : world.overlaps({bone.shape, bone.position, bone.orientation})) {
      const BodyId other = overlap.body;
      EXPECT_TRUE(other == id || !world.may_collide(id, other)) << id.index << " and " << other.index;
    }
  }
}

TEST(BuiltInScenes, TheNetJoinsAllNeighboursButThoseOfItsTopRow) {
  const World world = make("net", 100);
  EXPECT_EQ(world.joints().size(), 2 * 10 * 9 - 9);
  for (const JointId id : world.joints().ids) {
    const JointDefinition joint = world.joint(id);
    const Vec3d a = world.state(joint.a).position;
    const Vec3d b = world.state(joint.b).position;
    EXPECT_EQ(length(a - b), 1);
    EXPECT_LT(length(joint.anchor - (a + b) / 2), 1e-6);
  }
}

TEST(BuiltInScenes, ABridgeCatchesItsCubes) {
  World world = make("bridge", 10);
  EXPECT_EQ(world.joints().size(), 8 + 1);
  for (int step = 0; step < 90; ++step) world.step(1.0 / 60);
  for (const BodyDefinition& body : bodies_of(world)) EXPECT_GT(body.position.y, 5);
}

TEST(BuiltInScenes, MixedHasEqualSharesOfThreeShapes) {
  std::array<int, std::variant_size_v<Shape>> counts{};
  for (const BodyDefinition& body : bodies_of(make("mixed", 300))) ++counts.at(body.shape.index());
  for (const Shape& shape : {Shape{Sphere{}}, Shape{Box{}}, Shape{Capsule{}}}) EXPECT_EQ(counts.at(shape.index()), 100);
}

TEST(BuiltInScenes, GasFillsATenthOfItsBoxAndFliesEveryWay) {
  constexpr double count = 4000;
  const World world = make("gas", static_cast<std::size_t>(count));
  const double edge = -world.plane(world.planes()[1]).offset;
  EXPECT_NEAR(count * std::numbers::pi / 6 / (edge * edge * edge), 0.1, 1e-12);
  EXPECT_EQ(world.settings().gravity, Vec3d{});
  EXPECT_EQ(world.surface(default_material, default_material), (Surface{0, 0, 0, 1}));

  Vec3d sum;
  double fourth_powers = 0;
  for (const BodyDefinition& body : bodies_of(world)) {
    ASSERT_NEAR(length(body.velocity), 5, 1e-12);
    const Vec3d u = body.velocity / 5;
    sum += u;
    fourth_powers += std::pow(u.x, 4) + std::pow(u.y, 4) + std::pow(u.z, 4);
  }
  EXPECT_LT(length(sum) / count, 0.05);
  // Over a sphere this is 3/5. Directions drawn from a cube would give 0.54.
  EXPECT_NEAR(fourth_powers / count, 0.6, 0.015);
}

}  // namespace
}  // namespace throng::bench
