// Forces, impulses, damping, mass and materials, as they act in a world.
#include <fstream>

#include <nlohmann/json.hpp>

#include "tests/support/support.hpp"

namespace throng::test {
namespace {

/// 2 kg with moments 1, 2 and 4. Its x axis points along the world's y, and its y axis along the world's -x.
const BodyDefinition turned{
    .shape = Box{}, .position = {10, 20, 30}, .orientation = turn({0, 0, 1}, 90), .mass = 2, .inertia = Vec3d{1, 2, 4}};

struct Push {
  Force given;
  Vec3d acceleration;
  Vec3d angular_acceleration;
};

const std::vector<Push>& pushes() {
  static const std::vector<Push> all{
      {{.force = {2, 0, 0}}, {1, 0, 0}, {}},
      {{.force = {2, 0, 0}, .axes = Axes::body}, {0, 1, 0}, {}},
      {{.torque = {1, 0, 0}}, {}, {0.5, 0, 0}},
      {{.torque = {1, 0, 0}, .axes = Axes::body}, {}, {0, 1, 0}},
      {{.force = {2, 0, 0}, .point = Vec3d{10, 21, 30}}, {1, 0, 0}, {0, 0, -0.5}},
      {{.force = {0, 0, 2}, .point = Vec3d{0, 1, 0}, .axes = Axes::body}, {0, 0, 1}, {0, 2, 0}},
      {{.force = {2, 0, 0}, .torque = {0, 0, 2}, .point = Vec3d{10, 21, 30}}, {1, 0, 0}, {}},
  };
  return all;
}

Impulse impulse_like(const Force& force) { return {force.force, force.torque, force.point, force.axes}; }

TEST(Forces, AnImpulseActsAtOnce) {
  for (const auto& [given, velocity, spin] : pushes()) {
    Lab lab = Lab::space();
    const BodyId body = lab.add(turned);
    lab.apply_impulse(body, impulse_like(given));
    EXPECT_TRUE(near(lab.velocity(body), velocity, 1e-6));
    EXPECT_TRUE(near(lab.spin(body), spin, 1e-6));
    lab.run(10);
    EXPECT_TRUE(near(lab.spin(body), spin, 1e-5));
  }
}

TEST(Forces, AForceActsForOneStepAndCallsAddUp) {
  for (const auto& [given, acceleration, angular_acceleration] : pushes()) {
    Lab lab = Lab::space();
    const BodyId body = lab.add(turned);
    lab.apply_force(body, given);
    lab.apply_force(body, given);
    lab.step(0);
    lab.run(3);
    EXPECT_TRUE(near(lab.velocity(body), acceleration * (2 * Lab::dt), 1e-6));
    EXPECT_TRUE(near(lab.spin(body), angular_acceleration * (2 * Lab::dt), 1e-6));
  }
}

TEST(Forces, ASteadyForceActsUntilItIsSetAgain) {
  for (const auto& [given, acceleration, angular_acceleration] : pushes()) {
    Lab lab = Lab::space();
    const BodyId body = lab.add(turned);
    lab.set_steady_force(body, given);
    lab.set_steady_force(body, given);
    lab.run(6);
    lab.set_steady_force(body, {.axes = given.axes});
    lab.run(6);
    EXPECT_TRUE(near(lab.velocity(body), acceleration * 0.1, 1e-3));
    EXPECT_TRUE(near(lab.spin(body), angular_acceleration * 0.1, 1e-5));
  }
}

TEST(Forces, BulkCallsDoWhatSingleCallsDo) {
  Random random(1);
  const std::vector<BodyDefinition> crowd = random_crowd(random, 40, 4, {});
  Lab single = Lab::space();
  Lab bulk = Lab::space();
  single.add(crowd);
  std::vector<BodyId> ids = bulk.add(crowd);
  ids.push_back(ids[3]);
  std::vector<Force> forces;
  std::vector<Impulse> impulses;
  for (const BodyId id : ids) {
    forces.push_back(
        {random.in_cube(-1, 1), random.in_cube(-1, 1), random.in_cube(-1, 1), id.index % 2 ? Axes::body : Axes::world});
    impulses.push_back(impulse_like(forces.back()));
    single.apply_force(id, forces.back());
    single.set_steady_force(id, forces.back());
    single.apply_impulse(id, impulses.back());
  }
  bulk.apply_forces(ids, forces);
  bulk.set_steady_forces(ids, forces);
  bulk.apply_impulses(ids, impulses);
  single.run(5);
  bulk.run(5);
  EXPECT_GT(bulk.energy(), 0);
  EXPECT_EQ(single.hash(), bulk.hash());
}

TEST(Forces, ASteadyForceInBodyAxesTurnsWithTheBody) {
  Lab lab = Lab::space();
  const BodyId body = lab.add({.spin = {0, 0, std::numbers::pi}, .mass = 1});
  lab.set_steady_force(body, {.force = {1, 0, 0}, .axes = Axes::body});
  lab.set_steady_force(body, {.force = {0, 0, 3}});
  lab.run(60);
  EXPECT_TRUE(near(lab.velocity(body), {0, 2 / std::numbers::pi, 3}, 0.005));
}

TEST(Forces, KinematicAndStaticBodiesIgnoreThem) {
  Lab lab = Lab::floor();
  const BodyId fixed = lab.add({.position = {0, 5, 0}, .motion = Motion::fixed, .force = {9, 9, 9}});
  const BodyId driven = lab.add({.position = {5, 0, 0},
                                 .velocity = {0, -1, 0},
                                 .spin = {0, 2, 0},
                                 .motion = Motion::kinematic,
                                 .damping = {1, 1}});
  for (const BodyId id : {fixed, driven}) {
    lab.apply_force(id, {{1, 2, 3}, {4, 5, 6}});
    lab.apply_impulse(id, {{1, 2, 3}, {4, 5, 6}});
    lab.set_steady_force(id, {.force = {1, 2, 3}, .torque = {4, 5, 6}, .axes = Axes::body});
  }
  lab.run(60);
  EXPECT_EQ(lab.position(fixed), (Vec3d{0, 5, 0}));
  EXPECT_TRUE(near(lab.position(driven), {5, -1, 0}, 1e-6));
  EXPECT_TRUE(near(rotate(lab.state(driven).orientation, {1, 0, 0}), {std::cos(2), 0, -std::sin(2)}, 1e-4));
  EXPECT_EQ(lab.totals().mass, 0);
}

TEST(FreeFlight, AThrowFollowsItsParabola) {
  Lab lab = Lab::floor();
  const BodyId body = lab.add(ball({0, 1, 0}, {3, 20, 0}));
  lab.run(120);
  EXPECT_TRUE(near(lab.velocity(body), {3, 20 - 2 * g, 0}, 1e-4));
  EXPECT_TRUE(near(lab.position(body), {6, 41 - 2 * g, 0}, 0.02));
}

TEST(FreeFlight, WeakThrustCountsAtOrbitalSpeed) {
  Lab lab = Lab::space();
  const BodyId probe =
      lab.add({.position = {7e6, 0, 0}, .velocity = {7800, 0, 0}, .mass = 1000, .force = {0.01, 0, 0}});
  lab.run(600);
  EXPECT_NEAR(lab.velocity(probe).x - 7800, 1e-4, 1e-7);
  EXPECT_NEAR(lab.position(probe).x - 7e6 - 78'000, 5e-4, 1e-5);
}

TEST(FreeFlight, AStackStandsOnADeckAtOrbitalSpeed) {
  for (const int bystanders : {0, 20}) {
    const Vec3d orbit{7800, 300, -2000};
    Lab lab = Lab::space();
    lab.set(&WorldSettings::gravity, {0, -g, 0});
    for (int i = 0; i < bystanders; ++i) lab.add(ball({-100, 0, 2.0 * i}));
    const BodyId deck =
        lab.add({.shape = Box{{5, 0.5, 5}}, .position = {0, -0.5, 0}, .velocity = orbit, .motion = Motion::kinematic});
    const std::vector<BodyId> stack = add_stack(lab, 5);
    lab.set_velocities(stack, std::vector(5, orbit));
    lab.run(300);
    EXPECT_TRUE(near(lab.position(stack.back()) - lab.position(deck), {0, 5, 0}, 0.01)) << bystanders;
    EXPECT_TRUE(near(lab.velocity(stack.back()), orbit, 0.005)) << bystanders;
  }
}

TEST(FreeFlight, ASlowImpactIsTheSameAtOrbitalSpeed) {
  Lab lab = Lab::space(frictionless(0.5));
  const BodyId chaser = lab.add(ball({-1.1, 0, 0}, {7801, 0, 0}));
  const BodyId target = lab.add(ball({}, {7800, 0, 0}));
  lab.run(30);
  EXPECT_NEAR(lab.velocity(chaser).x, 7800.25, 1e-3);
  EXPECT_NEAR(lab.velocity(target).x, 7800.75, 1e-3);
}

TEST(Damping, IsOffUnlessAskedForAndThenExponential) {
  Lab lab = Lab::space();
  const BodyId free = lab.add({.velocity = {4, 0, 0}, .spin = {0, 50, 0}});
  const BodyId damped = lab.add({.position = {0, 5, 0}, .velocity = {4, 0, 0}, .spin = {0, 6, 0}, .damping = {0.5, 1}});
  const BodyId stiff =
      lab.add({.position = {0, 9, 0}, .velocity = {4, 0, 0}, .spin = {0, 6, 0}, .damping = {1e6, 1e6}});
  lab.run(120);
  EXPECT_EQ(lab.velocity(free), (Vec3d{4, 0, 0}));
  EXPECT_NEAR(lab.spin(free).y, 50, 1e-3);
  EXPECT_NEAR(lab.velocity(damped).x, 4 * std::exp(-1), 0.005);
  EXPECT_NEAR(lab.position(damped).x, 8 * (1 - std::exp(-1)), 0.01);
  EXPECT_NEAR(lab.spin(damped).y, 6 * std::exp(-2), 0.005);
  EXPECT_TRUE(near(lab.velocity(stiff) + lab.spin(stiff), {}, 1e-6));
}

TEST(Damping, GivesATerminalSpeed) {
  Lab lab = Lab::floor();
  const BodyId body = lab.add({.position = {0, 100, 0}, .damping = {.linear = 4}});
  lab.run(240);
  EXPECT_NEAR(lab.velocity(body).y, -g / 4, 0.01);
}

TEST(Mass, CuboidsHaveTheReferenceInertia) {
  const auto cases = nlohmann::json::parse(std::ifstream(THRONG_TEST_DATA "/contact_cases.json")).at("cuboid_inertia");
  ASSERT_FALSE(cases.empty());
  const auto vector = [](const nlohmann::json& v) { return Vec3d{v[0], v[1], v[2]}; };
  for (const nlohmann::json& each : cases) {
    Vec3d half = vector(each["input"]["size"]) / 2;
    half.y = std::fmax(half.y, 1e-6);  // The plate has no thickness, which no body can have.
    Lab lab = Lab::space();
    const BodyId box = lab.add({.shape = Box{half}, .mass = each["input"]["mass"].get<double>()});
    const Vec3d expected = vector(each["expected"]["moments"]);
    EXPECT_TRUE(near(*lab.definition(box).inertia, expected, 1e-8 * length(expected))) << each["name"].dump();
  }
}

TEST(Mass, ComesFromDensityAsAnIntegralOverTheShapeSays) {
  for (const double half_length : {0.0, 0.7}) {
    constexpr double radius = 0.3;
    constexpr double slice = 1e-4;
    Lab lab = Lab::space();
    const Shape shape = half_length > 0 ? Shape{Capsule{radius, half_length}} : Shape{Sphere{radius}};
    const BodyDefinition body = lab.definition(lab.add({.shape = shape, .material = metal}));
    double mass = 0;
    Vec3d inertia;
    for (int i = -10'000; i < 10'000; ++i) {
      const double y = (i + 0.5) * slice;
      const double square = std::fmax(0, radius * radius - std::pow(std::fmax(0, std::abs(y) - half_length), 2));
      const double disc = 7800 * std::numbers::pi * square * slice;
      mass += disc;
      inertia += Vec3d{square / 4 + y * y, square / 2, square / 4 + y * y} * disc;
    }
    EXPECT_NEAR(*body.mass, mass, 1e-6 * mass);
    EXPECT_TRUE(near(*body.inertia, inertia, 1e-6 * length(inertia)));
  }
  Lab lab = Lab::space();
  EXPECT_DOUBLE_EQ(*lab.definition(lab.add({.shape = Box{{1, 2, 3}}, .material = wood})).mass, 48 * 600);
}

TEST(Mass, InertiaSetsHowFastABodyRollsDownhill) {
  const auto speed_of = [](BodyDefinition body) {
    Lab lab = Lab::slope(15);
    body.position = {0, 0.5, 0};
    body.mass = 1;
    const BodyId id = lab.add(body);
    lab.run(120);
    return lab.velocity(id).x / (2 * g * std::sin(radians(15)));
  };
  EXPECT_NEAR(speed_of({}), 5.0 / 7, 0.005);
  EXPECT_NEAR(speed_of({.inertia = Vec3d{1, 1, 1} / 6}), 0.6, 0.005);
  EXPECT_NEAR(speed_of({.inertia = Vec3d{0.125, 0.125, 0.25}}), 0.5, 0.005);
  EXPECT_NEAR(speed_of({.shape = Capsule{0.5, 1}, .orientation = turn({1, 0, 0}, 90)}), 1 / 1.475, 0.005);
  EXPECT_NEAR(speed_of({.shape = Particle{0.5}}), 0, 0.001);
}

TEST(Particles, NeverTurn) {
  Lab lab = Lab::floor();
  const BodyId body =
      lab.add({.shape = Particle{0.1}, .position = {0, 0.1, 0}, .velocity = {5, 0, 0}, .torque = {1, 1, 1}});
  lab.apply_impulse(body, {.angular = {1, 2, 3}});
  lab.run(120);
  EXPECT_NEAR(lab.position(body).x, 25 / g, 0.025);
  EXPECT_EQ(lab.spin(body), Vec3d{});
  EXPECT_EQ(lab.state(body).orientation, Quatd{});
}

TEST(Particles, APointRestsOnABox) {
  Lab lab = Lab::floor();
  lab.add(cube({0, 0.5, 0}));
  const BodyId point = lab.add({.shape = Particle{}, .position = {0.2, 2, 0.1}, .mass = 0.1});
  lab.run(120);
  EXPECT_TRUE(near(lab.position(point), {0.2, 1, 0.1}, 0.002));
}

/// The dynamic friction that a sliding slab shows over a quarter of a second.
double felt_friction(Lab& lab, BodyId body) {
  const double before = lab.velocity(body).x;
  lab.run(15);
  return (before - lab.velocity(body).x) / (0.25 * g);
}

BodyId add_sliding_slab(Lab& lab, MaterialId material, std::optional<MaterialId> ground) {
  lab.remove_plane(lab.planes().front());
  lab.add_plane({.material = ground});
  BodyDefinition body = slab({0, 0.1, 0}, {20, 0, 0});
  body.material = material;
  const BodyId id = lab.add(body);
  lab.run(10);
  return id;
}

TEST(Materials, ThePairTableAndTheConditionSetTheFriction) {
  Lab lab = Lab::floor();
  const BodyId tyre = add_sliding_slab(lab, rubber, stone);
  EXPECT_NEAR(felt_friction(lab, tyre), 0.8, 0.01);
  lab.set(&WorldSettings::condition, Condition::sticky);
  EXPECT_NEAR(felt_friction(lab, tyre), 1.0, 0.01);
  lab.set(&WorldSettings::condition, Condition::slippery);
  EXPECT_NEAR(felt_friction(lab, tyre), 0.5, 0.01);
  lab.set_surface(stone, rubber, rough(0.2), Condition::slippery);
  EXPECT_NEAR(felt_friction(lab, tyre), 0.2, 0.01);
}

TEST(Materials, UnlistedPairsMixAndEditsActAtOnce) {
  Lab lab = Lab::floor(rough(0.9));
  const MaterialId soap = lab.add_material({.name = "soap", .surface = rough(0.1)});
  const BodyId body = add_sliding_slab(lab, soap, default_material);
  EXPECT_NEAR(felt_friction(lab, body), 0.3, 0.005);
  lab.set_material(soap, {.name = "soap", .surface = frictionless()});
  EXPECT_NEAR(felt_friction(lab, body), 0, 1e-4);
  BodyDefinition changed = lab.definition(body);
  changed.material = lab.add_material({.name = "cork", .surface = rough(0.4)});
  lab.redefine(body, changed);
  EXPECT_NEAR(felt_friction(lab, body), 0.6, 0.01);
}

TEST(Materials, APlaneWithNoneActsAsWhatTouchesIt) {
  Lab lab = Lab::floor();
  EXPECT_NEAR(felt_friction(lab, add_sliding_slab(lab, ice, {})), 0.03, 0.001);
}

TEST(Materials, RestitutionIsTheMeanOfTheTwo) {
  Lab lab = Lab::space(rough(0.5, 0.2));
  lab.add_plane({.material = lab.add_material({.name = "springy", .surface = rough(0.5, 1)})});
  const BodyId body = lab.add(ball({0, 0.7, 0}, {0, -5, 0}));
  lab.run(10);
  EXPECT_NEAR(lab.velocity(body).y, 3, 1e-3);
}

TEST(Forces, ABodyInFlightFollowsItsLawWhetherOrNotItsNeighboursInTheTableTouch) {
  constexpr double damping = 0.8;
  std::vector<Vec3d> ends;
  for (const double pitch : {3.0, 0.999}) {
    Lab lab = Lab::space();
    lab.set(&WorldSettings::gravity, {0, -g, 0});
    BodyDefinition thrown = ball({0, 0, 0});
    thrown.velocity = {0, 0, 4};
    thrown.damping.linear = damping;
    const BodyId id = lab.add(thrown);
    for (int i = 0; i < 15; ++i) lab.add(ball({10 + pitch * i, 0, 0}));
    lab.run_for(1);
    const double lost = 1 - std::exp(-damping);
    EXPECT_TRUE(near(lab.position(id), {0, -g / damping * (1 - lost / damping), 4 / damping * lost}, 0.005));
    ends.push_back(lab.position(id));
  }
  EXPECT_EQ(ends[0], ends[1]);
}

TEST(Materials, ASlabHoldsUpToTheAngleOfStaticFriction) {
  for (const double share : {0.95, 1.05}) {
    Lab lab = Lab::slope(std::atan(0.6 * share) / radians(1), {.static_friction = 0.6, .dynamic_friction = 0.4});
    const BodyId body = lab.add(slab());
    lab.run(180);
    EXPECT_TRUE(share < 1 ? lab.position(body).x < 0.002 : lab.position(body).x > 5) << lab.position(body);
  }
}

TEST(Materials, RollingFrictionHoldsABallOnASlopeBelowIt) {
  for (const double gradient : {0.08, 0.15}) {
    const double angle = std::atan(gradient);
    Lab lab = Lab::slope(angle / radians(1), {.rolling_friction = 0.1});
    const BodyId body = lab.add(ball({0, 0.5, 0}));
    lab.run(180);
    EXPECT_NEAR(lab.velocity(body).x, 3 * g * std::cos(angle) * std::fmax(0, gradient - 0.1) / 1.4, 0.01);
  }
}

TEST(Materials, FrictionStopsASlabThatSpinsOnTheSpot) {
  Lab lab = Lab::floor();
  const BodyId body = lab.add({.shape = Box{{0.5, 0.1, 0.5}}, .position = {0, 0.1, 0}, .spin = {0, 5, 0}});
  lab.run(60);
  EXPECT_TRUE(near(lab.spin(body), {}, 1e-3));
  EXPECT_TRUE(near(lab.position(body), {0, 0.1, 0}, 0.005));
}

}  // namespace
}  // namespace throng::test
