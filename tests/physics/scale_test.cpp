// Properties of steps that follow the scene, over seeded random scenes: size, load and what lies far away must not
// matter.
#include <algorithm>
#include <array>

#include "bench/validation/props.hpp"
#include "tests/support/support.hpp"

namespace throng::test {
namespace {

/// Lengths times `scale`. With gravity as it is, speeds and times go with the root of that.
BodyDefinition scaled(BodyDefinition body, double scale) {
  if (auto* sphere = std::get_if<Sphere>(&body.shape)) sphere->radius *= scale;
  if (auto* box = std::get_if<Box>(&body.shape)) box->half_extents = box->half_extents * scale;
  if (auto* capsule = std::get_if<Capsule>(&body.shape))
    *capsule = {capsule->radius * scale, capsule->half_length * scale};
  body.position = body.position * scale;
  body.velocity = body.velocity * std::sqrt(scale);
  body.spin = body.spin / std::sqrt(scale);
  return body;
}

/// Takes steps of the default length, and a last one to end on time.
void run_scaled(Lab& lab, double seconds, double scale) {
  const double time = seconds * std::sqrt(scale);
  const double steps = std::floor(time / Lab::dt);
  lab.run(static_cast<int>(steps));
  if (const double rest = time - steps * Lab::dt; rest > 1e-9) lab.step(rest);
}

constexpr std::array scales{1e-4, 3e-3, 0.05, 100.0};

std::vector<BodyDefinition> falling_crowd(std::uint64_t seed) {
  Random random(seed);
  std::vector<BodyDefinition> crowd;
  for (int site = 0; site < 128; ++site) {
    const int layer = site / 16;
    const Vec3d place = Vec3d{site % 4 - 1.5, layer + 1.0, (site >> 2 & 3) - 1.5} * 1.5;
    const std::array<Shape, 3> shapes{Sphere{random.between(0.4, 0.5)}, Box{random.in_cube(0.3, 0.4)},
                                      Capsule{0.3, 0.3}};
    crowd.push_back({shapes[random.below(3)], place + random.in_cube(-0.03, 0.03), random.rotation()});
  }
  return crowd;
}

TEST(AnyScale, PilesEndAsHighAndAsFirm) {
  const auto height_at = [](double scale) {
    double sum = 0;
    for (const std::uint64_t seed : {1U, 2U, 3U}) {
      Lab lab = Lab::floor();
      lab.add_walls(6.2 * scale);
      std::vector<BodyId> ids;
      for (const BodyDefinition& body : falling_crowd(seed)) ids.push_back(lab.add(scaled(body, scale)));
      run_scaled(lab, 4, scale);
      EXPECT_LT(lab.overlap_statistics().p99, lab.settings().overlap_tolerance) << scale;
      EXPECT_FALSE(lab.statistics().limited) << scale;
      sum += mean_height(lab, ids) / scale;
    }
    return sum;
  };
  const double at_one_metre = height_at(1);
  for (const double scale : scales) EXPECT_NEAR(height_at(scale) / at_one_metre, 1, 0.05) << scale;
}

TEST(AnyScale, ABodyBouncesAndSlidesAsMechanicsSays) {
  Random random(1);
  for (int trial = 0; trial < 40; ++trial) {
    const double scale = std::pow(10, random.between(-4, 2));
    const double restitution = random.between(0.3, 1);
    const double drop = random.between(1, 10);
    Lab bouncy = Lab::floor(frictionless(restitution));
    bouncy.add(scaled(ball({0, 0.5 + drop, 0}), scale));
    run_scaled(bouncy, (1 + restitution) * std::sqrt(2 * drop / g), scale);
    EXPECT_NEAR((bouncy.energy() / (g * scale) - 0.5) / drop, squared(restitution), 0.01) << scale;

    const double friction = random.between(0.2, 0.8);
    const double speed = random.between(2, 6);
    Lab gripping = Lab::floor(rough(friction));
    const BodyId body = gripping.add(scaled(slab({0, 0.1, 0}, {speed, 0, 0}), scale));
    run_scaled(gripping, speed / (friction * g) + 0.5, scale);
    EXPECT_NEAR(gripping.position(body).x / scale * (2 * friction * g) / squared(speed), 1, 0.02) << scale;
  }
}

/// Boxes of any shape and of masses up to 1,000 to 1, each with the weight above it well inside its foot.
std::vector<BodyDefinition> random_stack(Random& random) {
  std::vector<BodyDefinition> stack(2 + random.below(10));
  double top = 0;
  for (BodyDefinition& body : stack) {
    const Vec3d half{random.between(0.4, 1), random.between(0.1, 0.5), random.between(0.4, 1)};
    body = {.shape = Box{half},
            .position = {random.between(-0.08, 0.08), top + half.y, random.between(-0.08, 0.08)},
            .orientation = turn(y_axis, random.between(0, 360)),
            .mass = std::pow(10, random.between(0, 3))};
    top += 2 * half.y;
  }
  return stack;
}

/// A slab on three to six loose columns that stand in a ring.
std::vector<BodyDefinition> random_table(Random& random) {
  const auto legs = static_cast<int>(3 + random.below(4));
  const double height = random.between(1, 3);
  const double thickness = random.between(0.2, 1);
  std::vector<BodyDefinition> table{box_at({3, thickness / 2, 3}, {0, height + thickness / 2, 0})};
  for (int leg = 0; leg < legs; ++leg) {
    const Quatd round = turn(y_axis, 360.0 * leg / legs + random.between(-10, 10));
    table.push_back({Box{{0.25, height / 2, 0.25}}, rotate(round, {2, height / 2, 0}), round});
  }
  return table;
}

TEST(AnyScale, StructuresInEquilibriumStayThere) {
  Random random(2);
  for (int trial = 0; trial < 40; ++trial) {
    const double scale = std::pow(10, random.between(-4, 2));
    const std::vector<BodyDefinition> structure = trial % 2 == 0 ? random_stack(random) : random_table(random);
    Lab lab = Lab::floor();
    std::vector<BodyId> ids;
    ids.reserve(structure.size());
    for (const BodyDefinition& body : structure) ids.push_back(lab.add(scaled(body, scale)));
    const double energy = lab.energy();
    run_scaled(lab, 20, scale);
    EXPECT_LE(lab.energy(), energy * (1 + 1e-6)) << trial << " at " << scale;
    // A top-heavy stack still sways a little on its contacts.
    EXPECT_LT(lab.top_speed() / std::sqrt(scale), trial % 2 == 0 ? 0.05 : 0.002) << trial << " at " << scale;
    for (std::size_t i = 0; i < ids.size(); ++i) {
      const Vec3d moved = lab.position(ids[i]) / scale - structure[i].position;
      EXPECT_LT(std::hypot(moved.x, moved.z), 0.03) << trial << " at " << scale;
      EXPECT_LT(std::abs(moved.y), 0.02 * (structure[i].position.y + 0.5)) << trial << " at " << scale;
    }
  }
}

TEST(AnyStep, AStackStandsWhateverTheLengthsOfTheSteps) {
  Random random(3);
  const std::array<std::function<double(int)>, 3> lengths{[](int step) { return step % 100 == 99 ? 0.1 : Lab::dt; },
                                                          [&](int /*step*/) { return random.between(0.002, 0.05); },
                                                          [](int step) { return step / 50 % 2 == 0 ? 1e-4 : 0.25; }};
  for (const auto& length_of : lengths) {
    Lab lab = Lab::floor();
    const BodyId top = add_stack(lab, 10).back();
    for (int step = 0; step < 600; ++step) {
      lab.step(length_of(step));
      ASSERT_TRUE(near(lab.position(top), {0, 9.5, 0}, 0.15)) << step;
    }
    EXPECT_LT(std::hypot(lab.position(top).x, lab.position(top).z), 0.01);
  }
}

/// Small groups that each need a pace of their own, and are not chaotic, so that rounding stays rounding.
std::vector<BodyDefinition> sensitive_groups(Random& random, World& world) {
  const MaterialId bouncy = world.add_material({"bouncy", frictionless(0.9), 1000});
  const double edge = random.between(0.05, 0.15);
  const double bead = random.between(0.001, 0.02);
  std::vector<BodyDefinition> bodies{
      box_at({edge, edge, edge}, {0, edge, 0}, wood),
      box_at({0.4, 0.4, 0.4}, {0, 2 * edge + 0.4 + random.between(0, 0.1), 0}, metal),
      {.shape = Sphere{bead}, .position = {5, random.between(0.2, 1), 0}, .material = bouncy},
      {.shape = regular_prism(32, 0.5, 0.25),
       .position = {0, 0.5, 5},
       .orientation = turn(x_axis, 90),
       .velocity = {1, 0, 0},
       .spin = {0, 0, -2}},
      {.shape = Box{{0.25, 0.2, 1}},
       .position = {-0.6, 0.25, -5},
       .velocity = {random.between(0.5, 2), 0, 0},
       .motion = Motion::kinematic}};
  for (int i = 0; i < 5; ++i) bodies.push_back(box_at({0.25, 0.25, 0.25}, {0.5 * i, 0.25, -5}));
  return bodies;
}

TEST(Locality, GroupsBehaveTheSameBesideADistantAvalanche) {
  for (const std::uint64_t seed : {1U, 2U, 3U}) {
    const auto ends_beside = [&](int crowd) {
      Random random(seed);
      Lab lab = with_sleep(Lab::floor());
      const std::vector<BodyId> ids = lab.add(sensitive_groups(random, lab));
      std::vector<BodyDefinition> avalanche = random_crowd(random, crowd, 6, add_random_materials(lab, random, 0.9));
      for (BodyDefinition& body : avalanche) body.position += {500, 2, 0};
      lab.add(avalanche);
      lab.run(100);
      std::vector<Vec3d> ends(ids.size());
      std::ranges::transform(ids, ends.begin(), [&](BodyId id) { return lab.position(id); });
      return ends;
    };
    const std::vector<Vec3d> alone = ends_beside(0);
    const std::vector<Vec3d> beside = ends_beside(600);
    for (std::size_t i = 0; i < alone.size(); ++i)
      EXPECT_TRUE(near(beside[i], alone[i], 1e-4)) << seed << ", body " << i;
  }
}

TEST(Locality, AHardGroupDoesNotChangeTheStackBesideIt) {
  const auto top_of_stack = [](bool hard_group) {
    Lab lab = Lab::floor();
    const BodyId top = add_stack(lab, 10).back();
    if (hard_group)
      lab.add(std::array{box_at({0.05, 0.05, 0.05}, {5, 0.05, 0}, wood), box_at({0.5, 0.5, 0.5}, {5, 0.6, 0}, metal)});
    lab.run(60);
    EXPECT_EQ(lab.statistics().substeps > 100, hard_group);
    return lab.position(top);
  };
  EXPECT_TRUE(near(top_of_stack(true), top_of_stack(false), 1e-7)) << "with its substeps, it would stand 7 mm higher";
}

}  // namespace
}  // namespace throng::test
