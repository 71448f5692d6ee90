// Costly pairs keep their manifolds while they barely move. Whatever changes under them must still be felt.
#include "solver/step/simulation.hpp"
#include "solver/world/access.hpp"
#include "tests/support/props.hpp"

namespace throng::test {
namespace {

/// Each has a flat top at y = 0, from −2 to 2 along x and z.
std::vector<BodyDefinition> table_tops() {
  const Vec3d half{2, 0.5, 2};
  std::vector<BodyDefinition> tops;
  for (const Shape& shape : {Shape(Hull(cuboid(half))), Shape(Mesh(cuboid(half, {}, 3))), Shape(Field::box(half)),
                             Shape(Compound{{Box{half}}})}) {
    tops.push_back({.shape = shape, .position = {0, -0.5, 0}, .motion = Motion::fixed});
  }
  return tops;
}

Lab under_gravity(const Surface& surface = {}) {
  Lab lab = Lab::space(surface);
  lab.set(&WorldSettings::gravity, {0, -g, 0});
  return lab;
}

/// It rests on three points, with its centre 0.25 m up. `up` is −1 for the same upside down.
Hull tetrahedron(double up = 1) {
  return Hull(Triangles{{{1, -0.25 * up, 0}, {-0.5, -0.25 * up, 1}, {-0.5, -0.25 * up, -1}, {0, 0.75 * up, 0}},
                        {{0, 1, 2}, {0, 3, 1}, {1, 3, 2}, {2, 3, 0}}});
}

TEST(KeptManifolds, ABodyThatCreepsUpToAnotherStopsWhereTheyTouch) {
  for (const BodyDefinition& top : table_tops()) {
    for (const double speed : {0.002, 0.02, 0.2}) {
      Lab lab = Lab::space();
      lab.add(top);
      const BodyId id =
          lab.add({.shape = tetrahedron(), .position = {0, 0.25 + 2 * speed, 0}, .velocity = {0, -speed, 0}});
      lab.run_for(1.9);
      EXPECT_NEAR(lab.velocity(id).y, -speed, 1e-3 * speed) << top.shape.index();
      double lowest = 1;
      for (int step = 0; step < 18; ++step) {
        lab.run(1);
        lowest = std::min(lowest, lab.position(id).y);
      }
      EXPECT_NEAR(lowest, 0.25, 0.02 * speed) << top.shape.index() << " at " << speed;
      EXPECT_GT(lab.velocity(id).y, -1e-3 * speed) << top.shape.index() << " at " << speed;
    }
  }
}

TEST(KeptManifolds, ABodyCreepsAcrossTheSeamBetweenTwoTops) {
  for (BodyDefinition top : table_tops()) {
    for (const double speed : {0.005, 0.02, 0.1}) {
      Lab lab = under_gravity(frictionless());
      lab.add(top);
      top.position.x += 4;
      lab.add(top);
      top.position.x -= 4;
      const BodyId id = lab.add({.shape = Hull(cuboid({0.5, 0.5, 0.5})), .position = {1.5 - speed, 0.5, 0}});
      lab.run(20);
      lab.set_velocities({{id}}, {{{speed, 0, 0}}});
      lab.run_for(2);
      EXPECT_NEAR(lab.velocity(id).x, speed, 0.05 * speed) << top.shape.index();
    }
  }
}

TEST(KeptManifolds, EachPairKeepsItsOwnPoseHoweverFullItsBlockIs) {
  for (const std::size_t pairs : {1U, 2U, 15U, 16U, 19U}) {
    Lab lab = Lab::space();
    for (std::size_t i = 0; i < pairs; ++i) {
      const auto place = static_cast<double>(i);
      lab.add({.shape = tetrahedron(), .position = {10 * place, 0, 0}});
      lab.add({.shape = tetrahedron(-1), .position = {10 * place + 0.01 * place, -0.5, 0}});
    }
    lab.run(1);
    const detail::KeptTable& kept = detail::WorldAccess::inside(lab).contact_cache.tiles.at(0).kept;
    ASSERT_EQ(kept.pairs.all().size(), pairs);
    for (const detail::KeptPair& pair : kept.pairs.all()) {
      const std::uint32_t place = detail::Tag(static_cast<std::uint32_t>(pair.key)).index() / 2;
      EXPECT_NEAR(kept.pose_of(pair).offset.x, -0.01 * place, 1e-4) << place << " of " << pairs;
    }
  }
}

TEST(KeptManifolds, ABodyThatCreepsOverARimTipsAsItsCentrePasses) {
  for (const BodyDefinition& top : table_tops()) {
    Lab lab = under_gravity(frictionless());
    lab.add(top);
    const BodyId id = lab.add({.shape = tetrahedron(), .position = {1.95, 0.25, 0}, .velocity = {0.02, 0, 0}});
    lab.run_for(2);
    EXPECT_LT(length(lab.spin(id)), 1e-3) << top.shape.index();
    EXPECT_NEAR(lab.position(id).x, 1.99, 5e-3) << top.shape.index();
    lab.run_for(2.5);
    EXPECT_LT(lab.position(id).y, 0) << top.shape.index();
  }
}

TEST(KeptManifolds, ABodyOfAnotherShapeInTheSamePlaceIsFelt) {
  for (const BodyDefinition& top : table_tops()) {
    for (const bool replaced : {false, true}) {
      Lab lab = under_gravity();
      const BodyId table = lab.add(top);
      const BodyId id = lab.add({.shape = tetrahedron(), .position = {0, 0.25, 0}});
      lab.run(30);
      BodyDefinition lower = top;
      lower.shape = top.shape.index() == Shape(tetrahedron()).index() ? Shape(Hull(cuboid({2, 0.4, 2})))
                                                                      : Mesh(cuboid({2, 0.4, 2}));
      if (replaced) {
        lab.remove(table);
        lab.run(1);
        lab.add(lower);
      } else {
        lab.redefine(table, lower);
      }
      lab.run(60);
      EXPECT_NEAR(lab.position(id).y, 0.15, 1e-3) << top.shape.index() << ' ' << replaced;
    }
  }
}

TEST(KeptManifolds, AMirrorImageOfTheSameSizeIsFelt) {
  for (const BodyDefinition& top : table_tops()) {
    Lab lab = under_gravity();
    lab.add(top);
    const BodyId id = lab.add({.shape = tetrahedron(), .position = {0, 0.25, 0}});
    lab.run(30);
    BodyDefinition flipped = lab.definition(id);
    flipped.shape = tetrahedron(-1);
    lab.redefine(id, flipped);
    lab.run(5);
    EXPECT_GT(lab.position(id).y, 0.27) << top.shape.index();
  }
}

TEST(KeptManifolds, EachWallOfAGrooveKeepsItsOwnLoad) {
  constexpr double radius = 0.25;
  const double left = radians(15);
  const double right = radians(60);
  const Vec3d left_rim{-3 * std::cos(left), 3 * std::sin(left), 0};
  const Vec3d right_rim{3 * std::cos(right), 3 * std::sin(right), 0};
  const Vec3d end{0, 0, 50};
  const Vec3d seat = (left_rim + right_rim) * (radius / (3 * std::sin(left + right)));

  Lab lab = under_gravity(frictionless());
  std::vector<BodyId> logs;
  logs.reserve(21);
  for (int i = 0; i < 21; ++i) {
    logs.push_back(lab.add({.shape = Capsule{radius, 0.4},
                            .position = seat + Vec3d{0, 0, 2.0 * i - 20},
                            .orientation = turn({1, 0, 0}, 90),
                            .mass = 1 + i}));
  }
  const Triangles groove{{left_rim - end, left_rim + end, -end, end, right_rim - end, right_rim + end},
                         {{0, 1, 3}, {0, 3, 2}, {2, 3, 5}, {2, 5, 4}}};
  lab.add({.shape = Mesh(groove), .motion = Motion::fixed});
  lab.run_for(2);

  std::vector<double> on_the_right(logs.size());
  for (const Contact& contact : lab.contacts()) {
    if (contact.normal.x < 0) on_the_right[contact.a.index] += length(contact.impulse) / Lab::dt;
  }
  for (const BodyId log : logs) {
    const double weight = g * (1 + log.index);
    EXPECT_NEAR(on_the_right[log.index], weight * std::sin(left) / std::sin(left + right), 1e-3 * weight) << log;
    EXPECT_TRUE(near(lab.position(log), seat + Vec3d{0, 0, 2.0 * log.index - 20}, 1e-3 * radius)) << log;
    EXPECT_LT(length(lab.velocity(log)), 1e-5) << log;
  }
}

TEST(KeptManifolds, ACheckpointHasThemAndForgetsThoseOfAReshapedBody) {
  for (const BodyDefinition& top : table_tops()) {
    for (const bool reshaped : {false, true}) {
      Lab lab = under_gravity();
      lab.add(top);
      const BodyId id =
          lab.add({.shape = tetrahedron(), .position = {0, 0.26, 0}, .orientation = turn({1, 0, 0}, 0.5)});
      lab.run(8);
      BodyDefinition flipped = lab.definition(id);
      flipped.shape = tetrahedron(-1);
      if (reshaped) lab.redefine(id, flipped);
      World copy;
      copy.restore(lab.save());
      for (int step = 0; step < 10; ++step) copy.step(Lab::dt);
      lab.run(10);
      EXPECT_EQ(copy.hash(), lab.hash()) << top.shape.index() << ' ' << reshaped;
    }
  }
}

}  // namespace
}  // namespace throng::test
