// The materials of a mesh's triangles and of a compound's parts, against Coulomb's law and plain geometry.
#include <algorithm>
#include <set>

#include "solver/shapes/shape_tools.hpp"
#include "tests/solver/methods/under_method.hpp"
#include "tests/support/props.hpp"

namespace throng::test {
namespace {

using OptionalMaterials = std::vector<std::optional<MaterialId>>;

Vec3d middle_of(const Triangles& surface, std::size_t triangle) {
  const auto& [a, b, c] = surface.indices.at(triangle);
  return (surface.vertices[a] + surface.vertices[b] + surface.vertices[c]) / 3;
}

template <class MaterialAt>
Mesh painted(const Triangles& surface, MaterialAt material_at) {
  OptionalMaterials materials;
  for (std::size_t i = 0; i < surface.indices.size(); ++i) materials.push_back(material_at(middle_of(surface, i)));
  return {surface, materials};
}

Triangles level_squares(std::uint32_t cells) {
  return sheet(cells, cells, [](double u, double v) { return Vec3d{20 * u, 0, 20 * v}; });
}

/// A world whose default material has a friction of 0.8, and a second material that has this surface against it.
struct TwoMaterials : Lab {
  explicit TwoMaterials(const Surface& with_default, Lab lab = Lab::space(rough(0.8))) : Lab(std::move(lab)) {
    other = add_material({.name = "other", .surface = with_default, .density = 1});
    set_surface(other, default_material, with_default);
    set(&WorldSettings::gravity, {0, -g, 0});
  }

  /// A floor that has the other material where z is negative.
  BodyId add_halves() {
    const auto material_at = [&](const Vec3d& at) { return at.z < 0 ? std::optional(other) : std::nullopt; };
    return add({.shape = painted(level_squares(4), material_at), .motion = Motion::fixed});
  }

  MaterialId other;
};

TEST(ChildMaterials, EveryShapeSlidesOnTheIcyHalfOfAMeshAndGripsOnTheOther) {
  for (const Sample& sample : convex_and_compound()) {
    SCOPED_TRACE(sample.name);
    TwoMaterials lab(rough(0.05));
    lab.add_halves();
    const auto launch = [&](double z) {
      // So much inertia keeps it from rolling.
      return lab.add({.shape = sample.shape,
                      .position = {-1, 0.5, z},
                      .velocity = {4, 0, 0},
                      .mass = 1,
                      .inertia = Vec3d{1e4, 1e4, 1e4}});
    };
    const BodyId on_ice = launch(-5);
    const BodyId on_grit = launch(5);
    lab.run(24);
    EXPECT_NEAR(lab.velocity(on_ice).x, 4 - 0.05 * g * 0.4, 0.02);
    EXPECT_NEAR(lab.velocity(on_grit).x, 4 - 0.8 * g * 0.4, 0.06);
  }
}

TEST(ChildMaterials, EveryMethodTreatsATriangleOrPartAsItDoesABodyOfThatMaterial) {
  const Shape soft = PointSet(std::vector<Vec3d>{{0, 0, 0}, {1, 0, 0}, {0, 0, 1}, {1, 0, 1}}, 0.1, 0.5);
  for (const Method method : available_methods()) {
    for (const Shape& shape : {Shape(Box{{0.5, 0.1, 0.5}}), soft}) {
      SCOPED_TRACE(testing::Message() << to_string(method) << ", shape " << shape.index());
      // The speed that is left, after sliding on a floor that `add_floor` makes.
      const auto speed_on = [&](auto add_floor) {
        TwoMaterials lab(rough(0.05), under(method, Lab::space(rough(0.8))));
        add_floor(lab);
        const BodyId body = lab.add({.shape = shape, .position = {3, 0.101, -5}, .velocity = {3, 0, 0}, .mass = 1});
        lab.run(10);
        return lab.velocity(body).x;
      };
      const auto whole = [](bool icy) {
        return [icy](TwoMaterials& lab) {
          lab.add({.shape = Mesh(level_squares(4)),
                   .material = icy ? lab.other : default_material,
                   .motion = Motion::fixed});
        };
      };
      const double on_ice = speed_on(whole(true));
      EXPECT_GT(on_ice, speed_on(whole(false)) + 0.3);
      EXPECT_NEAR(speed_on([](TwoMaterials& lab) { lab.add_halves(); }), on_ice, 1e-6);
      const auto add_slabs = [](TwoMaterials& lab) {
        const Box slab{{10, 1, 5}};
        lab.add({.shape = Compound{{slab, {0, 0, 5}}, {.shape = slab, .position = {0, 0, -5}, .material = lab.other}},
                 .position = {0, -1, 0},
                 .motion = Motion::fixed});
      };
      EXPECT_NEAR(speed_on(add_slabs), on_ice, 0.1);
    }
  }
}

TEST(ChildMaterials, ASlabAcrossTwoMaterialsHasTheFrictionOfEachUnderItsOwnCorners) {
  TwoMaterials lab(frictionless());
  lab.add_halves();
  const BodyId body = lab.add(slab({3, 0.1, 0}));
  lab.run(20);
  lab.set_state(body, {.position = lab.position(body), .velocity = {3, 0, 0}});
  lab.run(1);
  ASSERT_EQ(lab.contacts().size(), 4);
  for (const Contact& contact : lab.contacts()) {
    const bool icy = contact.point.z < 0;
    EXPECT_EQ(contact.material_a, icy ? lab.other : default_material);
    EXPECT_EQ(contact.material_b, default_material);
    EXPECT_NEAR(std::hypot(contact.impulse.x, contact.impulse.z) / -contact.impulse.y, icy ? 0 : 0.8, 0.01);
  }
  EXPECT_NEAR(lab.velocity(body).x, 3 - 0.4 * g * Lab::dt, 0.01);
}

/// Two runners in one plane, of which the second has a material of its own.
Compound sledge(std::optional<MaterialId> second) {
  const Box runner{{0.5, 0.05, 0.05}};
  return {{runner, {0, 0, 0.5}}, {.shape = runner, .position = {0, 0, -0.5}, .material = second}};
}

TEST(ChildMaterials, PartsInOnePlaneKeepTheirFrictionsWhileTheirManifoldsAreKept) {
  // Both runners together hold 0.4 of the weight. The sledge cannot turn.
  for (const double slope : {0.35, 0.45}) {
    TwoMaterials lab(frictionless());
    lab.add_plane({.material = default_material});
    lab.set(&WorldSettings::gravity, {slope * g, -g, 0});
    const BodyId body =
        lab.add({.shape = sledge(lab.other), .position = {0, 0.05, 0}, .mass = 1, .inertia = Vec3d{0.3, 1e6, 0.1}});
    lab.run(60);
    EXPECT_NEAR(lab.velocity(body).x, std::max(slope - 0.4, 0.0) * g, 0.03);
    for (const Contact& contact : lab.contacts()) {
      EXPECT_EQ(contact.part_a, contact.point.z < 0 ? 1 : 0);
      EXPECT_EQ(contact.material_a, contact.point.z < 0 ? lab.other : default_material);
    }
  }
}

TEST(ChildMaterials, AChangeOfMaterialReachesABodyAtRest) {
  TwoMaterials lab(rough(0.8));
  const BodyId floor = lab.add_halves();
  lab.set(&WorldSettings::gravity, {0.3 * g, -g, 0});
  const BodyId on_own = lab.add(slab({3, 0.1, -5}));
  const BodyId on_rest = lab.add(slab({3, 0.1, 5}));
  lab.run(20);
  BodyDefinition changed = lab.definition(floor);
  changed.material = lab.add_material({.name = "soap", .surface = frictionless()});
  EXPECT_EQ(lab.contacts().back().material_a, default_material);
  lab.redefine(floor, changed);
  EXPECT_EQ(lab.contacts().back().material_a, changed.material);
  lab.run(12);
  EXPECT_LT(lab.speed(on_own), 1e-3);
  EXPECT_NEAR(lab.velocity(on_rest).x, 0.3 * g * 0.2, 0.01);
  lab.set_surface(lab.other, default_material, frictionless());
  lab.run(12);
  EXPECT_NEAR(lab.velocity(on_own).x, 0.3 * g * 0.2, 0.01);
}

TEST(ChildMaterials, ABallBouncesOnlyOnTheElasticHalfAndItsHitNamesTheTriangle) {
  TwoMaterials lab(rough(0.8, 0.75));
  lab.set(&WorldSettings::gravity, {});
  lab.set(&WorldSettings::events, true);
  const BodyId lively = lab.add(ball({3, 0.53, -6}, {0, -4, 0}));
  const BodyId floor = lab.add_halves();
  const BodyId dead = lab.add(ball({3, 0.53, 6}, {0, -4, 0}));
  lab.run(1);
  EXPECT_NEAR(lab.velocity(lively).y, 3, 0.01);
  EXPECT_NEAR(lab.velocity(dead).y, 0, 0.01);
  World copy;
  copy.restore(lab.save());
  for (const World* world : std::initializer_list<const World*>{&lab, &copy}) {
    const std::span<const Hit> hits = world->events().hits;
    ASSERT_EQ(hits.size(), 2);
    const CastHit under_lively = world->cast_ray({{3, -1, -6}, {0, 1, 0}}).value();
    const CastHit under_dead =
        world->cast_ray({.origin = {3, -1, 6}, .direction = {0, 1, 0}, .filter = {.ignore = dead}}).value();
    EXPECT_TRUE(under_lively.body == floor && under_lively.material == lab.other);
    EXPECT_EQ(under_dead.material, default_material);
    EXPECT_TRUE(hits[0].part_a == 0 && hits[0].part_b == under_lively.part && hits[0].material_b == lab.other);
    EXPECT_TRUE(hits[1].part_a == under_dead.part && hits[1].part_b == 0 && hits[1].material_a == default_material);
  }
}

TEST(ChildMaterials, RollingFrictionFollowsTheTriangle) {
  TwoMaterials lab({.static_friction = 0.8, .dynamic_friction = 0.8, .rolling_friction = 0.1});
  lab.add_halves();
  const auto roll = [&](double z) {
    return lab.add({.shape = Sphere{0.5}, .position = {1, 0.5, z}, .velocity = {2, 0, 0}, .spin = {0, 0, -4}});
  };
  const BodyId braked = roll(-5);
  const BodyId free = roll(5);
  lab.run(30);
  EXPECT_NEAR(lab.velocity(braked).x, 2 - 0.1 * g * 5 / 7 * 0.5, 0.02);
  EXPECT_NEAR(lab.velocity(free).x, 2, 0.01);
}

TEST(ChildMaterials, AStickyPartHangsFromACeilingWhoseMaterialIsThatOfWhatMeetsIt) {
  for (const double side : {1.0, -1.0}) {
    TwoMaterials lab({.adhesion = 20});  // It holds 47 N.
    lab.add_plane({.normal = {0, -1, 0}});
    const Compound pair{{.shape = Sphere{0.5}, .position = {0, 0.5 * side, 0}, .material = lab.other},
                        {Sphere{0.5}, {0, -0.5 * side, 0}}};
    const BodyId body = lab.add({.shape = pair, .position = {0, -1, 0}, .mass = 1});
    lab.run(20);
    EXPECT_NEAR(lab.velocity(body).y, side > 0 ? 0 : -g / 3, 0.01);
    for (const Contact& contact : lab.contacts()) EXPECT_EQ(contact.material_b, lab.other);
  }
}

TEST(ChildMaterials, TheDensityIsTheBodys) {
  World world;
  const BodyId body = world.add({.shape = sledge(metal), .material = wood});
  EXPECT_NEAR(world.definition(body).mass.value(), 600 * 2 * 0.01, 1e-9);
}

TEST(ChildMaterials, SurviveTheRepairOfAMeshAndItsScaling) {
  const auto material_at = [](const Vec3d& at) { return std::optional(at.y > 0.9 ? ice : at.z > 0.9 ? wood : stone); };
  Triangles untidy{{{0, 0, 0}, {1, 1, 1}}, {{0, 0, 1}}};
  append(untidy, cuboid({1, 1, 1}));
  untidy.indices.insert(untidy.indices.begin() + 3, untidy.indices[1]);
  Triangles cracked = untidy;
  cracked.vertices.back().x += 1e-6;
  Triangles open = untidy;
  open.indices.pop_back();
  Triangles solids{{{0, 0, 0}, {1, 1, 1}}, {{0, 0, 1}}};
  for (const double x : {0.0, 2.0}) append(solids, cuboid({1, 1, 1}, {x, 0, 0}));
  for (const auto& [surface, closed] : {std::pair(untidy, true), {cracked, true}, {open, false}, {solids, true}}) {
    const Mesh mesh = painted(surface, material_at);
    EXPECT_EQ(mesh.closed(), closed);
    const Mesh mirrored = std::get<Mesh>(geometry::scaled(mesh, {-2, 1, 1}));
    for (const Mesh& kept : {mesh, mirrored}) {
      ASSERT_EQ(kept.materials().size(), kept.triangles().indices.size());
      for (std::size_t i = 0; i < kept.materials().size(); ++i)
        EXPECT_EQ(kept.materials()[i], material_at(middle_of(kept.triangles(), i)));
    }
  }
  EXPECT_TRUE(Mesh(open, OptionalMaterials(open.indices.size())).materials().empty());
}

TEST(ChildMaterials, ThoseThatAreUnknownOrTooFewAreRefused) {
  World world;
  const BodyId body = world.add(ball());
  const Mesh mesh(level_squares(1), std::vector<MaterialId>{ice, {99}});
  EXPECT_TRUE(refuses(world, {"material 99 of triangle 1 is unknown"},
                      [&] { world.add({.shape = mesh, .motion = Motion::fixed}); }));
  EXPECT_TRUE(refuses(world, {"material 9 of part 1 is unknown"},
                      [&] { world.redefine(body, {.shape = sledge(MaterialId{9})}); }));
  EXPECT_TRUE(refuses(world, {"1 materials for 2 triangles"},
                      [&] { static_cast<void>(Mesh(level_squares(1), std::vector{ice})); }));
  world.add_material({.name = "ninth"});
  world.redefine(body, {.shape = sledge(MaterialId{9})});
}

/// Compounds of three balls or boxes, each of its own material, that fall on a chequered floor and on each other.
Lab chequered_heap(std::uint64_t seed) {
  Random random(seed);
  Lab lab = Lab::space(rough(0.6));
  lab.set(&WorldSettings::gravity, {0, -g, 0});
  lab.set(&WorldSettings::sleep, true);
  const std::array<std::optional<MaterialId>, 4> choices{meat, velcro, stone, std::nullopt};
  const auto any_material = [&](const Vec3d& /*at*/) { return choices.at(random.below(choices.size())); };
  for (int i = 0; i < 8; ++i) {
    if (i == 4) lab.add({.shape = painted(level_squares(20), any_material), .material = meat, .motion = Motion::fixed});
    std::vector<Part> parts;
    for (const Vec3d& at : {Vec3d{0.5, 0, 0}, Vec3d{-0.3, 0, 0.45}, Vec3d{-0.3, 0, -0.45}}) {
      parts.push_back({.shape = Box{{0.25, 0.25, 0.25}}, .position = at, .material = any_material(at)});
      if (random.below(3) == 0) parts.back().shape = Sphere{0.25};
    }
    const int stack = i / 2;
    lab.add({.shape = Compound(parts),
             .position = {3.3 * stack, 0.3 + 0.6 * (i % 2), random.between(0, 0.1)},
             .material = velcro});
  }
  return lab;
}

/// How far a point is from one child of a body, or more.
double distance_from_child(const BodyDefinition& body, std::uint32_t child, const Vec3d& point) {
  Vec3d local = rotate(conjugate(body.orientation), point - body.position);
  if (const auto* mesh = std::get_if<Mesh>(&body.shape)) {
    const Triangles& surface = mesh->triangles();
    double outside = std::abs(local.y);
    for (std::size_t k = 0; k < 3; ++k) {
      const Vec3d from = surface.vertices[surface.indices.at(child)[k]];
      const Vec3d across = cross(surface.vertices[surface.indices[child][(k + 1) % 3]] - from, Vec3d{0, 1, 0});
      const double sign = dot(across, middle_of(surface, child) - from) > 0 ? -1 : 1;
      outside = std::max(outside, sign * dot(across, local - from) / length(across));
    }
    return outside;
  }
  const auto& compound = std::get<Compound>(body.shape);
  const Part& part = compound.parts()[child];
  local += compound.mass_properties().centre - part.position;
  if (std::holds_alternative<Sphere>(part.shape)) return length(local) - 0.25;
  return std::max({std::abs(local.x), std::abs(local.y), std::abs(local.z)}) - 0.25;
}

void expect_on_its_child(const BodyDefinition& body, std::uint32_t child, MaterialId material, const Contact& contact) {
  const auto* mesh = std::get_if<Mesh>(&body.shape);
  const std::optional<MaterialId> own =
      mesh != nullptr ? mesh->materials()[child] : std::get<Compound>(body.shape).parts()[child].material;
  EXPECT_EQ(material, own.value_or(body.material));
  EXPECT_LT(distance_from_child(body, child, contact.point), 0.08);
}

TEST(ChildMaterials, EachContactLiesOnThePartsThatItNamesAwakeAsleepAndRestored) {
  for (const std::uint64_t seed : {1U, 2U}) {
    Lab lab = chequered_heap(seed);
    World copy;
    std::set<MaterialId> seen;
    std::size_t most_asleep = 0;
    for (int step = 0; step < 110 && !HasFailure(); ++step) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", step " << step);
      lab.run(1);
      if (step % 15 == 0) copy.restore(lab.save());
      if (step % 15 != 0) copy.step(Lab::dt);
      ASSERT_EQ(copy.hash(), lab.hash());
      const auto children_of = [](const Contact& c) {
        return std::tie(c.part_a, c.part_b, c.material_a, c.material_b);
      };
      ASSERT_TRUE(std::ranges::equal(lab.contacts(), copy.contacts(), {}, children_of, children_of));
      for (const Contact& contact : lab.contacts()) {
        expect_on_its_child(lab.definition(contact.a), contact.part_a, contact.material_a, contact);
        expect_on_its_child(lab.definition(contact.b), contact.part_b, contact.material_b, contact);
        seen.insert(contact.material_a);
      }
      most_asleep = std::max(most_asleep, count_asleep(lab));
    }
    EXPECT_EQ(seen.size(), 3);
    EXPECT_GT(most_asleep, 0);
  }
}

TEST(ChildMaterials, GiveTheSameBitsEverywhere) {
  EXPECT_TRUE(has_same_bits_everywhere([](Isa isa, int threads) {
    Lab lab = chequered_heap(3);
    lab.set(&WorldSettings::isa, isa);
    lab.set(&WorldSettings::threads, threads);
    lab.run(40);
    std::uint64_t hash = lab.hash();
    for (const Contact& contact : lab.contacts()) hash = (hash * 1009 + contact.part_a) * 1009 + contact.part_b;
    return hash;
  }));
}

}  // namespace
}  // namespace throng::test
