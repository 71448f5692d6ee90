// Bodies on distance fields, against brute force and against mechanics.
#include <algorithm>

#include "tests/support/solids.hpp"
#include "tests/support/surfaces.hpp"

namespace throng::test {
namespace {

constexpr Vec3d brick{0.6, 0.4, 0.5};

/// Each reaches 0.4 m below its centre, and can lie so.
std::vector<Sample> field_visitors() {
  return {{"sphere", Sphere{0.4}},
          {"box", Box{brick}},
          {"hull", Hull(cuboid(brick))},
          {"capsule", Compound{{Capsule{0.4, 0.3}, {}, turn({0, 0, 1}, 90)}}},
          {"pair", Compound{{Sphere{0.4}, {-0.4, 0, 0}}, {Sphere{0.4}, {0.4, 0, 0}}}}};
}

/// The least distance from a solid of any point of a sphere, capsule or brick, by a search that narrows.
double gap_by_search(const Solid& solid, const BodyDefinition& body) {
  Vec3d half = brick;
  double radius = 0;
  if (const auto* sphere = std::get_if<Sphere>(&body.shape)) return solid.distance(body.position) - sphere->radius;
  if (const auto* capsule = std::get_if<Capsule>(&body.shape)) {
    half = {0, capsule->half_length, 0};
    radius = capsule->radius;
  }
  const auto gap_at = [&](const Vec3d& p) { return solid.distance(body.position + rotate(body.orientation, p)); };
  Random random(1);
  double least = HUGE_VAL;
  for (int start = 0; start < 3; ++start) {
    Vec3d best;
    double gap = HUGE_VAL;
    for (double range = 2; range > 1e-3; range *= 0.97) {
      const Vec3d p = best + random.in_cube(-range, range);
      const Vec3d guess{std::clamp(p.x, -half.x, half.x), std::clamp(p.y, -half.y, half.y),
                        std::clamp(p.z, -half.z, half.z)};
      if (const double found = gap_at(guess); found < gap) std::tie(best, gap) = std::pair(guess, found);
    }
    least = std::min(least, gap);
  }
  return least - radius;
}

/// Sends a body at a solid from a random side. Returns the least of its gaps, and the gap when it is first pushed.
std::pair<double, double> bump_into(const Solid& solid, BodyDefinition body, Random& random) {
  const Quatd pose = random.rotation();
  do {
    body.position = random.in_cube(-4, 4);
    body.orientation = random.rotation();
  } while (solid.distance(body.position) < 0.3 || solid.distance(body.position) > 1 ||
           gap_by_search(solid, body) < 0.01);
  // Going straight for the surface, it is put 2 cm short of it.
  const Vec3d way = -solid.field.gradient(body.position);
  for (int i = 0; i < 3; ++i) body.position += way * (gap_by_search(solid, body) - 0.02);

  Lab lab = Lab::space(frictionless());
  const Vec3d site{3e5, 0, -2e4};
  lab.add({.shape = solid.field, .position = site, .orientation = pose, .motion = Motion::fixed});
  const Vec3d velocity = rotate(pose, way * 0.5);
  const BodyId id = lab.add({.shape = body.shape,
                             .position = site + rotate(pose, body.position),
                             .orientation = pose * body.orientation,
                             .velocity = velocity});
  const auto gap = [&] {
    body.position = rotate(conjugate(pose), lab.position(id) - site);
    body.orientation = conjugate(pose) * lab.state(id).orientation;
    return gap_by_search(solid, body);
  };
  for (int step = 0; step < 120 && near(lab.velocity(id), velocity, 1e-3); ++step) lab.run(1);
  const double at_first = near(lab.velocity(id), velocity, 1e-3) ? 0 : gap();
  lab.run(4);
  return {std::min(at_first, gap()), at_first};
}

TEST(FieldContacts, EveryShapeStopsAtTheTrueSurfaceOfEverySolid) {
  std::vector<Solid> solids = primitive_solids();
  for (const Solid& solid : combined_solids()) solids.push_back(solid);
  Random random(1);
  for (const Solid& solid : solids) {
    for (const Shape& shape : std::vector<Shape>{Sphere{0.4}, Capsule{0.25, 0.6}, Box{brick}, Hull(cuboid(brick))}) {
      for (int trial = 0; trial < 2; ++trial) {
        const auto [least, at_first] = bump_into(solid, {.shape = shape}, random);
        EXPECT_GT(least, -0.004) << solid.name << ", shape " << shape.index() << ", trial " << trial;
        EXPECT_LT(at_first, 0.004) << solid.name << ", shape " << shape.index() << ", trial " << trial;
      }
    }
  }
}

/// Each is flat at y = 0 for 3 m around the origin.
std::vector<std::pair<std::string_view, Field>> flat_tops() {
  const Field tile = Field::box({2, 1, 4});
  return {{"half-space", Field::half_space()},
          {"box", Field::box({4, 1, 4}).moved({0, -1, 0})},
          {"cylinder", Field::cylinder(5, 1).moved({0, -1, 0})},
          {"drum", Field::cylinder(5, 2).inverted().moved({0, 2, 0})},
          {"pit", Field::difference(Field::box({6, 2, 6}), Field::box({4, 2, 4}).moved({0, 2, 0}))},
          {"dome", Field::intersection_of({Field::sphere(5), Field::half_space()})},
          {"tiles", Field::union_of({tile.moved({-2, -1, 0}), tile.moved({2, -1, 0})})},
          {"baked", Field::baked(Mesh(cuboid({5, 1.5, 5}, {0, -1.5, 0})), 0.5, 1)}};
}

TEST(FieldContacts, EveryShapeRestsOnAFlatTopAndSleeps) {
  for (const auto& [top, field] : flat_tops()) {
    for (const auto& [name, shape] : field_visitors()) {
      Lab lab = field_lab(field);
      lab.set(&WorldSettings::sleep, true);
      const BodyId id = lab.add({.shape = shape, .position = {0.1, 0.6, 0.2}, .mass = 2});
      lab.run(80);
      EXPECT_TRUE(lab.asleep(id)) << name << " on " << top;
      EXPECT_TRUE(near(lab.position(id), {0.1, 0.4, 0.2}, 2e-3)) << name << " on " << top;
      Vec3d force;
      for (const Contact& contact : lab.contacts()) force += contact.impulse / Lab::dt;
      EXPECT_TRUE(near(force, {0, -2 * g, 0}, 0.2)) << name << " on " << top;
    }
  }
}

TEST(FieldContacts, EveryShapeSlidesAsOnAPlaneAlsoOverASeam) {
  for (const auto& [top, field] : flat_tops()) {
    for (const auto& [name, shape] : field_visitors()) {
      for (const double speed : {0.6, 10.0}) {
        Lab lab = field_lab(field, frictionless());
        const BodyId id = lab.add({.shape = shape, .position = {-0.9, 0.4, 0}, .orientation = turn({0, 1, 0}, 20)});
        lab.run(20);
        lab.set_velocities({{id}}, {{{speed, 0, 0}}});
        double bump = 0;
        while (lab.position(id).x < 0.3 + speed / 10 && bump < 5e-3) {
          lab.run(1);
          bump = std::max(bump, length(lab.velocity(id) - Vec3d{speed, 0, 0}));
        }
        EXPECT_LT(bump, 5e-3) << name << " on " << top << " at " << speed;
      }
    }
  }
}

TEST(FieldContacts, ABoxOrHullSlidesFromAnotherBodyOntoAFlushField) {
  for (const Shape& shape : {Shape(Box{brick}), Shape(Hull(cuboid(brick)))}) {
    for (const auto& [speed, yaw] :
         {std::pair(0.6, 0.0), {0.6, 20.0}, {2.0, 0.0}, {2.0, 45.0}, {10.0, 0.0}, {10.0, 20.0}}) {
      Lab lab = field_lab(Field::box({3, 1, 3}).moved({3, -1, 0}), frictionless());
      lab.add({.shape = Box{{3, 1, 3}}, .position = {-3, -1, 0}, .motion = Motion::fixed});
      const BodyId id = lab.add({.shape = shape, .position = {-1, 0.4, 0}, .orientation = turn({0, 1, 0}, yaw)});
      lab.run(20);
      lab.set_velocities({{id}}, {{{speed, 0, 0}}});
      lab.run_for(2 / speed);
      EXPECT_TRUE(near(lab.velocity(id), {speed, 0, 0}, 5e-3))
          << shape.index() << " at " << speed << ", turned by " << yaw;
    }
  }
}

TEST(FieldContacts, ALowStepStopsABoxThatSlidesFromAnotherBody) {
  for (const double height : {0.01, 0.1}) {
    Lab lab = field_lab(Field::box({3, 1, 3}).moved({3, height - 1, 0}), frictionless());
    lab.add({.shape = Box{{3, 1, 3}}, .position = {-3, -1, 0}, .motion = Motion::fixed});
    const BodyId id =
        lab.add({.shape = Box{brick}, .position = {-brick.x - 0.05, brick.y, 0}, .velocity = {0.1, 0, 0}});
    lab.run_for(1);
    EXPECT_LT(lab.position(id).x, 1e-3 - brick.x) << height;
  }
}

TEST(FieldContacts, TheMaterialsSetFrictionAndBounce) {
  Lab lab = Lab::space();
  lab.set(&WorldSettings::gravity, {0, -g, 0});
  lab.set_surface(rubber, stone, frictionless(0.5));
  lab.add({.shape = Field::box({9, 1, 9}), .position = {0, -1, 0}, .material = stone, .motion = Motion::fixed});
  const BodyId sled = lab.add({.shape = Box{brick}, .position = {0, 0.4, 0}, .velocity = {3, 0, 0}, .material = wood});
  const BodyId toy = lab.add({.shape = Sphere{0.4}, .position = {0, 2.4, 3}, .material = rubber});
  double apex = 0;
  for (int step = 0; step < 70; ++step) {
    lab.run(1);
    if (step > 45) apex = std::max(apex, lab.position(toy).y - 0.4);
  }
  EXPECT_NEAR(lab.position(sled).x, 3 * 3 / (2 * 0.4 * g), 0.02);
  EXPECT_NEAR(apex, 2 * 0.5 * 0.5, 0.01);
}

TEST(FieldContacts, BodiesRestWhereOnlyTheirMiddleOrARingHoldsThem) {
  struct Seat {
    std::string_view name;
    Field field;
    Shape shape;
    double height;
  };
  const Field rail = Field::cylinder(0.2, 3).turned(turn({1, 0, 0}, 90));
  const Field rails = Field::union_of({rail.moved({-1, 0, 0}), rail.moved({1, 0, 0})});
  const Field holed = Field::difference(Field::half_space(), Field::cylinder(0.3, 2));
  const Field groove = Field::union_of({Field::half_space({1, 1, 0}), Field::half_space({-1, 1, 0})});
  const Box plank{{2, 0.1, 0.5}};
  const std::vector<Seat> seats{
      {"plank on rails", rails, plank, 0.3},
      {"rod on rails", rails, Compound{{Capsule{0.1, 2}, {}, turn({0, 0, 1}, 90)}}, 0.3},
      {"slab on a post", Field::cylinder(0.3, 1), Box{{1, 0.1, 1}}, 1.1},
      {"slab on a block", Field::box({0.3, 1, 0.3}), Hull(cuboid({1, 0.1, 1})), 1.1},
      {"slab on a ring", Field::torus(0.6, 0.1), Box{{1, 0.1, 1}}, 0.2},
      {"slab over a hole", holed, Box{{0.5, 0.1, 0.5}}, 0.1},
      {"ball in a ring", Field::torus(0.6, 0.1), Sphere{0.9}, 0.8},
      {"ball in a hole", holed, Sphere{0.5}, 0.4},
      {"ball in a cone", Field::cone(0, 4, 2).inverted(), Sphere{0.5}, std::sqrt(0.5) - 2},
      {"ball in a groove", groove, Sphere{0.5}, std::sqrt(0.5)},
      {"cube in a bowl", Field::sphere(2).inverted(), Box{}, 0.5 - std::sqrt(3.5)},
  };
  for (const auto& [name, field, shape, height] : seats) {
    Lab lab = field_lab(field);
    lab.set(&WorldSettings::sleep, true);
    const BodyId id = lab.add({.shape = shape, .position = {0.002, height + 0.05, 0.001}});
    lab.run(120);
    EXPECT_TRUE(near(lab.position(id), {0, height, 0}, 0.005)) << name;
    EXPECT_TRUE(lab.asleep(id)) << name << " moves at " << lab.speed(id);
  }
}

TEST(FieldContacts, ABallSwingsInABowlWithThePeriodOfTheory) {
  Lab lab = field_lab(Field::sphere(3).inverted(), rough(1));
  const BodyId id = lab.add(ball({2.5 * std::sin(0.1), -2.5 * std::cos(0.1), 0}));
  const double period = 2 * std::numbers::pi * std::sqrt(1.4 * 2.5 / g);
  lab.run(225, 1.25 * period / 225);
  EXPECT_NEAR(lab.position(id).x, 0, 0.005);
  EXPECT_NEAR(lab.speed(id), 0.25 * 2 * std::numbers::pi / period, 0.01);
}

TEST(FieldContacts, WhatSlidesInASmoothBowlGainsNoEnergy) {
  const Field globe = Field::sphere(4);
  std::vector<Sample> shapes = field_visitors();
  shapes.push_back({"point", Particle{}});
  for (const Field& bowl : {globe.inverted(), Field::difference(Field::box({5, 5, 5}), globe)}) {
    for (const auto& [name, shape] : shapes) {
      Lab lab = field_lab(bowl, frictionless());
      const Quatd tilt = turn({0, 0, 1}, 12);
      const double depth = name == "point" ? 3.99 : 3.52;
      const BodyId id =
          lab.add({.shape = shape, .position = rotate(tilt, {0, -depth, 0}), .orientation = tilt, .mass = 1});
      lab.run(20);
      const double swing = g * depth * (1 - std::cos(radians(12)));
      const double before = lab.energy();
      lab.run(240);
      EXPECT_LT(lab.energy(), before + 0.01 * swing) << name;
      EXPECT_GT(lab.energy(), before - 0.02 * swing) << name << " is at " << lab.position(id);
    }
  }
}

TEST(FieldContacts, FastBodiesStayInThinShells) {
  const auto shell = [](const Field& room) { return Field::difference(room.scaled(1.005), room); };
  const std::vector<Field> rooms{Field::box({4, 3, 5}), Field::sphere(4), Field::cylinder(4, 3), Field::cone(1, 5, 4),
                                 Field::baked(Mesh(cuboid({4, 3, 5})), 0.5, 1)};
  std::vector<Sample> shapes = field_visitors();
  shapes.insert(shapes.end(), {{"point", Particle{}}, {"rod", Capsule{0.1, 0.8}}, {"tile", Box{{0.6, 0.05, 0.5}}}});
  Random random(9);
  for (std::size_t room = 0; room < rooms.size(); ++room) {
    for (const auto& [name, shape] : shapes) {
      for (int shot = 0; shot < (name == "point" ? 10 : 1); ++shot) {
        Lab lab = field_lab(shell(rooms[room]), rough(0.3, 0.8), {});
        const BodyId id = lab.add(
            {.shape = shape, .orientation = random.rotation(), .velocity = random.in_cube(-200, 200), .mass = 1});
        const double energy = lab.energy();
        lab.run(20);
        EXPECT_LT(rooms[room].distance(lab.position(id)), 1e-3) << name << " in room " << room << ", shot " << shot;
        EXPECT_LT(lab.energy(), energy) << name << " in room " << room;
      }
    }
  }
}

TEST(FieldContacts, AShotThatGrazesOneWallOfAGridIsStoppedByTheNext) {
  const Field room = Field::baked(Mesh(cuboid({4, 3, 5})), 0.5, 1);
  for (const auto& [name, shape] : field_visitors()) {
    Lab lab = field_lab(Field::difference(room.scaled(1.005), room), frictionless(), {});
    const BodyId id = lab.add({.shape = shape, .position = {2, -2.59, 0}, .velocity = {200, -2, 0}});
    lab.run(3);
    EXPECT_LT(lab.position(id).x, 4) << name;
  }
}

TEST(FieldContacts, ANearMissIsNotDeflected) {
  const Field plate = Field::difference(Field::box({0.2, 3, 3}), Field::box({1, 0.42, 0.52}));
  const Field post = Field::cylinder(1, 3).moved({0, 0, 1.52});
  for (const Field& field : {plate, post}) {
    for (const auto& [name, shape] : field_visitors()) {
      for (const double speed : {5.0, 100.0}) {
        Lab lab = field_lab(field, {}, {});
        const BodyId id = lab.add({.shape = shape, .position = {-2.3, 0, 0}, .velocity = {speed, 0, 0}});
        lab.run(static_cast<int>(300 / speed));
        EXPECT_TRUE(near(lab.velocity(id), {speed, 0, 0}, 1e-4)) << name;
      }
    }
  }
}

TEST(FieldContacts, ASmoothDrumSlipsUnderItsLoadAndARoughOneCarriesIt) {
  const Field drum = Field::cylinder(3, 2).inverted().turned(turn({1, 0, 0}, 90));
  for (const auto& [name, shape] : field_visitors()) {
    Lab lab = Lab::space(frictionless());
    lab.set(&WorldSettings::gravity, {0, -g, 0});
    lab.add({.shape = drum, .spin = {0, 0, 8}, .motion = Motion::kinematic});
    const BodyId id = lab.add({.shape = shape, .position = {0, -2.53, 0}});
    lab.run(90);
    EXPECT_LT(lab.speed(id), 0.02) << name;
  }
  Lab lab = Lab::space(rough(1));
  lab.set(&WorldSettings::gravity, {0, -g, 0});
  lab.add({.shape = drum, .spin = {0, 0, 0.2}, .motion = Motion::kinematic});
  const double depth = std::sqrt(9 - 0.25) - 0.1;
  const BodyId id = lab.add(slab({0, -depth, 0}, {0.2 * depth, 0, 0}));
  lab.run(150);
  EXPECT_TRUE(near(lab.position(id), Vec3d{std::sin(0.5), -std::cos(0.5), 0} * depth, 0.01));
}

TEST(FieldContacts, APaddleWakesAndStrikesWhatItSweepsInto) {
  for (const auto& [name, shape] : field_visitors()) {
    Lab lab = Lab::floor(frictionless());
    lab.set(&WorldSettings::sleep, true);
    const BodyId paddle = lab.add({.shape = Field::box({4, 1, 0.02}), .motion = Motion::kinematic});
    const BodyId id = lab.add({.shape = shape, .position = {2, 0.4, -2}});
    lab.run(60);
    ASSERT_TRUE(lab.asleep(id)) << name;
    lab.set_spins({{paddle}}, {{{0, 15, 0}}});
    lab.run(5);
    const Vec3d seen = rotate(conjugate(lab.state(paddle).orientation), lab.position(id));
    EXPECT_LT(seen.z, -0.3) << name;
    EXPECT_GT(lab.speed(id), 20) << name;
  }
}

TEST(FieldContacts, WhatStartsInsideComesOutGently) {
  const Field block = Field::box({3, 2, 3});
  for (const Field& field : {block, Field::difference(block, Field::sphere(1).moved({0, -2, 0}))}) {
    for (const auto& [name, shape] : field_visitors()) {
      Lab lab = field_lab(field);
      const BodyId id = lab.add({.shape = shape, .position = {0, 1.45, 0}});
      lab.run(330);
      EXPECT_TRUE(near(lab.position(id), {0, 2.4, 0}, 0.01)) << name;
    }
  }
}

TEST(FieldContacts, APileInADrumHasTheSameBitsEverywhere) {
  const Field rock = Field::baked(Mesh(cuboid({2, 1, 2})), 0.5, 1);
  const Field drum = Field::union_of({Field::difference(Field::box({30, 9, 30}), Field::cone(24, 26, 2)),
                                      Field::torus(8, 0.5).moved({0, -2.2, 0}), rock.moved({0, -2.7, 0})});
  const std::vector<Sample> shapes = field_visitors();
  const auto run = [&](Isa isa, int threads) {
    World world({.threads = threads, .isa = isa});
    world.add({.shape = drum, .spin = {0, 0.1, 0.01}, .motion = Motion::kinematic});
    Random random(1);
    for (int i = 0; i < 1100; ++i) {  // More than one tile.
      const int row = i / 20 % 20;
      const int layer = i / 400;
      world.add({.shape = i % 7 == 0 ? Particle{} : shapes[random.below(3) == 0 ? random.below(5) : 0].shape,
                 .position = {1.7 * (i % 20) - 16, 1.1 * layer - 1.2, 1.7 * row - 16},
                 .orientation = random.rotation(),
                 .velocity = {0, -7, 0},
                 .mass = 1});
    }
    for (int step = 0; step < 10; ++step) world.step(Lab::dt);
    return world.hash();
  };
  EXPECT_TRUE(has_same_bits_everywhere(run));
}

}  // namespace
}  // namespace throng::test
