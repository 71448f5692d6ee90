// The penalty and barrier methods, against mechanics and tests/data/contact_cases.json.
#include <algorithm>
#include <fstream>

#include <nlohmann/json.hpp>

#include "kernels/methods/forces/spring_laws.hpp"
#include "tests/solver/methods/force_support.hpp"
#include "tests/support/surfaces.hpp"

namespace throng::test::forces {
namespace {

using Json = nlohmann::json;

Vec3d vector_in(const Json& v) { return {v.at(0), v.at(1), v.at(2)}; }

Json spring_cases(const char* family) {
  return Json::parse(std::ifstream(THRONG_TEST_DATA "/contact_cases.json")).at(family);
}

/// A ball that is too heavy to move much, `phi` from a plane.
Lab ball_by_plane(Method method, const Json& input, double radius) {
  Lab lab = under(method, Lab::space(frictionless(1)));
  const Vec3d normal = vector_in(input.at("normal"));
  lab.add_plane({.normal = normal});
  lab.add({.shape = Sphere{radius}, .position = normal * (radius + input.at("phi").get<double>()), .mass = 1e12});
  return lab;
}

/// Checks the kernels' law in doubles, and the force that a step gives in floats.
template <bool Barrier>
void expect_force(const Json& test, Lab& lab, double coefficient, double range) {
  const Vec3d expected = vector_in(test.at("expected").at("force"));
  detail::Spring<double, Barrier> spring({Barrier, 0, 0, 1, detail::any_share}, coefficient, 0.04);
  spring.range = range;
  const Vec3d force = vector_in(test.at("input").at("normal")) * spring.force(test.at("input").at("phi"));
  EXPECT_TRUE(near(force, expected, 1e-9 + 1e-8 * length(expected))) << test.at("name");
  lab.run(1);
  EXPECT_TRUE(near(lab.totals().momentum / Lab::dt, expected, 1e-4 * (1 + length(expected)))) << test.at("name");
}

TEST(Penalty, GivesTheReferenceForces) {
  for (const char* family : {"penalty_quadratic", "penalty_buffered"}) {
    for (const Json& test : spring_cases(family)) {
      const Json& input = test.at("input");
      const PenaltySettings settings{input.at("stiffness").get<double>(), input.value("buffer", 0.0)};
      Lab lab = ball_by_plane(Method::penalty, input, 0.5);
      lab.set(&WorldSettings::penalty, settings);
      expect_force<false>(test, lab, *settings.stiffness, settings.buffer);
    }
  }
}

TEST(Barrier, GivesTheReferenceForces) {
  for (const Json& test : spring_cases("penalty_barrier")) {
    const Json& input = test.at("input");
    const double strength = input.at("strength");
    const double reach = input.at("reach").is_null() ? unlimited : input.at("reach").get<double>();
    Lab lab = ball_by_plane(Method::barrier, input, 1.0 / 1024);
    lab.set(&WorldSettings::barrier, {strength, reach});
    if (test.at("expected").at("force").is_null()) {
      EXPECT_TRUE(refuses_step(lab, {"barrier: body 0", "starts inside or touching plane 0"})) << test.at("name");
    } else {
      expect_force<true>(test, lab, strength, std::min(reach, 1e9));
    }
  }
}

TEST(Penalty, ABodyRestsWhereItsSpringCarriesIt) {
  for (const double buffer : {0.0, 0.05}) {
    Lab lab = under(Method::penalty, Lab::floor());
    lab.set(&WorldSettings::penalty, {2000, buffer});
    const BodyId id = lab.add(ball({0, 0.6, 0}));
    lab.run(120);
    EXPECT_NEAR(lowest(lab, id), buffer - g / 2000, 1e-5);
    EXPECT_TRUE(near(contact_force(lab), {0, g, 0}, 0.01));
  }
}

TEST(Barrier, ABodyHoversWhereItsForceCarriesIt) {
  for (const double reach : {0.1, unlimited}) {
    Lab lab = under(Method::barrier, Lab::floor());
    lab.set(&WorldSettings::barrier, {0.2, reach});
    const BodyId id = lab.add(ball({0, 0.53, 0}));
    lab.run(240);
    EXPECT_NEAR(lowest(lab, id), 0.2 / g, 1e-5);
  }
}

// In whole steps it would leave at 27 m/s.
TEST(Penalty, TheStepShrinksToWhatTheStiffnessAllows) {
  for (const double stiffness : {1e5, 1e7, 1e9}) {
    Lab lab = under(Method::penalty, Lab::space(frictionless(1)));
    lab.set(&WorldSettings::penalty, {stiffness});
    lab.add_plane({});
    const BodyId id = lab.add(ball({0, 0.52, 0}, {0, -1, 0}));
    lab.run(4);
    EXPECT_TRUE(near(lab.velocity(id), {0, 1, 0}, 0.005)) << stiffness;
  }
}

TEST(Penalty, RefusesAStiffnessThatNeedsTooManyPieces) {
  Lab lab = under(Method::penalty, Lab::floor());
  lab.add(cube({0, 0.5, 0}));
  lab.run(2);
  lab.set(&WorldSettings::penalty, {1e18});
  EXPECT_TRUE(refuses_step(lab, {"penalty: ", "penalty.max_pieces", "too stiff"}));
}

TEST(Barrier, RefusesAStiffnessThatOverflows) {
  Lab lab = under(Method::barrier, Lab::floor());
  lab.add({.shape = Sphere{0.001}, .position = {0, 0.00101, 0}, .mass = 1e-12});
  lab.set(&WorldSettings::barrier, {1e18});
  EXPECT_TRUE(refuses_step(lab, {"barrier: ", "barrier.max_pieces"}));
}

TEST(Barrier, NeverOverlaps) {
  Random random(4);
  for (const double speed : {3.0, 30.0}) {
    Lab lab = under(Method::barrier, Lab::floor());
    lab.add_walls(2 * crowd_pitch);
    std::vector<BodyDefinition> crowd = random_crowd(random, 8, 2, add_random_materials(lab, random, 0.8));
    for (BodyDefinition& body : crowd) body.velocity = random.in_cube(-speed, speed);
    const std::vector<BodyId> ids = lab.add(crowd);
    for (int step = 0; step < 40; ++step) {
      lab.run(1);
      for (const BodyId id : ids) ASSERT_GT(lowest(lab, id), 0) << id;
      for (const Contact& contact : lab.contacts()) ASSERT_LE(contact.depth, 0) << contact;
      for (const ContactPair& pair : step % 8 == 7 ? touching(lab) : std::vector<ContactPair>{}) {
        ASSERT_TRUE(pair.plane || overlap(lab, pair.a, pair.b) < 0) << pair;
      }
    }
  }
}

TEST(Barrier, StopsABulletAtAThinWall) {
  Lab lab = under(Method::barrier, Lab::space());
  lab.add({.shape = Box{{0.005, 1, 1}}, .motion = Motion::fixed});
  const BodyId id = lab.add({.shape = Sphere{0.01}, .position = {-3, 0, 0}, .velocity = {400, 0, 0}});
  lab.run(3);
  EXPECT_LT(lab.position(id).x, -0.015);
  EXPECT_LE(lab.velocity(id).x, 0.01);
}

TEST(Barrier, RefusesAStartInsideAndGoesOnWhenItIsMended) {
  Lab lab = under(Method::barrier, Lab::floor());
  lab.add(cube({0, 0.505, 0}));
  lab.run(5);
  const BodyId intruder = lab.add(ball({0.9, 0.7, 0}));
  EXPECT_TRUE(refuses_step(lab, {"barrier: body", "starts inside or touching body"}));
  lab.set_state(intruder, {.position = {1.1, 0.7, 0}});
  EXPECT_NO_THROW(lab.run(1));
}

TEST(Barrier, RefusesToCrushABody) {
  Lab lab = under(Method::barrier, Lab::floor());
  lab.set(&WorldSettings::barrier, {.max_pieces = 300});
  lab.add(ball({0, 0.505, 0}));
  lab.add({.shape = Box{{2, 0.5, 2}}, .position = {0, 1.51, 0}, .velocity = {0, -1, 0}, .motion = Motion::kinematic});
  EXPECT_TRUE(refuses_step(lab, {"barrier: "}));
}

TEST(Barrier, WithoutAReachRefusesALargeWorld) {
  Lab lab = under(Method::barrier, Lab::space());
  lab.set(&WorldSettings::barrier, {.reach = unlimited});
  for (int i = 0; i < 513; ++i) lab.add(ball({2.0 * i, 0, 0}));
  EXPECT_TRUE(refuses_step(lab, {"barrier: ", "at most 512 bodies"}));
}

TEST(Springs, KeepATiltedCubeAboveTheFloorWithoutAddingEnergy) {
  for (const Method method : {Method::penalty, Method::barrier}) {
    Lab lab = under(method, Lab::floor());
    const BodyId id = add_tilted_cube(lab);
    const double start = lab.energy();
    for (int step = 0; step < 180; ++step) {
      lab.run(1);
      ASSERT_GT(lowest(lab, id), method == Method::barrier ? 0 : -0.02) << to_string(method) << ", step " << step;
      ASSERT_LT(lab.energy(), start * (1 + 1e-6)) << to_string(method) << ", step " << step;
    }
    EXPECT_LT(lab.speed(id), 1e-3) << to_string(method);
    EXPECT_NEAR(lab.position(id).y, 0.5, 0.011) << to_string(method);
  }
}

TEST(Penalty, KeepsTheEnergyOfABallThatStrikesAnEdge) {
  const Triangles block = cuboid({0.7, 0.3, 0.7});
  for (const Shape& target : std::vector<Shape>{Box{{0.7, 0.3, 0.7}}, Hull(block), Mesh(block)}) {
    Random random(5);
    int hits = 0;
    for (int attempt = 0; attempt < 60; ++attempt) {
      Lab lab = under(Method::penalty, Lab::space(frictionless(1)));
      lab.add({.shape = target, .motion = Motion::fixed});
      const Vec3d velocity = random.direction() * 10.0;
      const BodyId id = lab.add(ball(random.in_cube(-0.9, 0.9) - velocity * 0.4, velocity));
      lab.run(48);
      hits += length(lab.velocity(id) - velocity) > 1 ? 1 : 0;
      EXPECT_NEAR(lab.energy() / 50, 1, 0.1) << "shape " << target.index() << ", attempt " << attempt;
    }
    EXPECT_GT(hits, 40);
  }
}

TEST(Springs, TwoBallsPartWithTheirRestitutionAtAnySize) {
  for (const Method method : {Method::penalty, Method::barrier}) {
    for (const double restitution : {0.5, 0.8, 1.0}) {
      for (const double radius : {0.005, 0.5}) {
        Lab lab = under(method, Lab::space(frictionless(restitution)));
        const double speed = 3 * std::sqrt(2 * radius);
        const BodyId a = lab.add({.shape = Sphere{radius}, .velocity = {speed, 0, 0}, .mass = 1});
        const BodyId b = lab.add({.shape = Sphere{radius}, .position = {2.2 * radius, 0, 0}, .mass = 3});
        lab.run(6);
        EXPECT_NEAR((lab.velocity(b).x - lab.velocity(a).x) / speed, restitution, 0.02)
            << to_string(method) << ", radius " << radius;
        EXPECT_TRUE(near(lab.totals().momentum, {speed, 0, 0}, 1e-5 * speed));
      }
    }
  }
}

TEST(Springs, ASlabHoldsOrSlidesAsCoulombSays) {
  for (const Method method : {Method::penalty, Method::barrier}) {
    for (const double degrees : {20.0, 35.0}) {
      Lab lab = under(method, Lab::slope(degrees));
      const BodyId id = lab.add(slab({0, 0.102, 0}));
      lab.run(30);
      const double before = lab.velocity(id).x;
      lab.run(30);
      const double acceleration = std::max(g * (std::sin(radians(degrees)) - 0.5 * std::cos(radians(degrees))), 0.0);
      EXPECT_NEAR(lab.velocity(id).x, (acceleration > 0 ? before : 0) + acceleration / 2, 2e-3) << to_string(method);
    }
  }
}

TEST(Springs, RefuseBadSettings) {
  Lab lab = Lab::floor();
  EXPECT_TRUE(refuses(lab, {"penalty.stiffness"}, [&] { lab.set(&WorldSettings::penalty, {0.0}); }));
  EXPECT_TRUE(refuses(lab, {"penalty.buffer"}, [&] { lab.set(&WorldSettings::penalty, {.buffer = -1}); }));
  EXPECT_TRUE(refuses(lab, {"barrier.strength"}, [&] { lab.set(&WorldSettings::barrier, {std::nan("")}); }));
  EXPECT_TRUE(refuses(lab, {"barrier.reach"}, [&] { lab.set(&WorldSettings::barrier, {.reach = 0}); }));
  EXPECT_TRUE(refuses(lab, {"barrier.max_pieces"}, [&] { lab.set(&WorldSettings::barrier, {.max_pieces = 0}); }));
}

}  // namespace
}  // namespace throng::test::forces
