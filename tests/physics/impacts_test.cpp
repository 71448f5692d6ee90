// Impacts against rigid-body theory.
#include "tests/support/support.hpp"

namespace throng::test {
namespace {

Lab weightless_floor(const Surface& surface) {
  Lab lab = Lab::space(surface);
  lab.add_plane({});
  return lab;
}

double rebound(double speed, double threshold) {
  Lab lab = weightless_floor(frictionless(0.8));
  lab.set(&WorldSettings::restitution_threshold, threshold);
  const BodyId body = lab.add(ball({0, 0.5 + 0.1 * speed, 0}, {0, -speed, 0}));
  lab.run(30);
  return lab.velocity(body).y;
}

TEST(Impacts, BounceOnlyAboveTheThreshold) {
  EXPECT_EQ(WorldSettings{}.restitution_threshold, follows_size);
  EXPECT_NEAR(rebound(0.24, 0.25), 0, 0.005);
  EXPECT_NEAR(rebound(0.26, 0.25), 0.208, 1e-4);
  EXPECT_NEAR(rebound(1.9, 2), 0, 0.04);
  EXPECT_NEAR(rebound(2.1, 2), 1.68, 1e-4);
  EXPECT_NEAR(rebound(0.01, 0), 0.008, 1e-5);
}

TEST(Impacts, TwoBodiesPartAtRestitutionTimesTheirApproach) {
  for (const auto& [name, shape] : sample_shapes()) {
    for (const double e : {0.0, 0.3, 1.0}) {
      for (const double mass : {1.0, 3.0, 1000.0}) {
        SCOPED_TRACE(testing::Message() << name << ", e " << e << ", mass " << mass);
        Lab lab = Lab::space(rough(0.5, e));
        const BodyId light = lab.add({.shape = shape, .position = {0, -1.23, 0}, .velocity = {0, 4, 0}, .mass = 1});
        const BodyId heavy = lab.add({.shape = shape, .mass = mass});
        lab.run(10);
        EXPECT_TRUE(near(lab.velocity(light), {0, 4 * (1 - e * mass) / (1 + mass), 0}, 0.04));
        EXPECT_TRUE(near(lab.velocity(heavy), {0, 4 * (1 + e) / (1 + mass), 0}, 0.04));
      }
    }
  }
}

TEST(Impacts, ABallThatBouncesHitsItsFollowerInTheSameStep) {
  // Both fly 0.1 m in a step. The leader turns after 0.005 m, and they meet after 0.05 m and swap velocities.
  Lab lab = weightless_floor(frictionless(1));
  const BodyId leader = lab.add(ball({0, 0.505, 0}, {0, -6, 0}));
  const BodyId follower = lab.add(ball({0, 1.595, 0}, {0, -6, 0}));
  lab.run(1);
  EXPECT_NEAR(lab.velocity(follower).y, 6, 1e-3);
  EXPECT_NEAR(lab.position(follower).y, 1.595, 1e-3);
  EXPECT_GT(lab.position(follower).y - lab.position(leader).y, 1);
}

TEST(Impacts, AnObliqueBounceGripsOrSlidesAsCoulombSays) {
  constexpr double e = 0.8;
  for (const double friction : {0.0, 0.05, 0.2, 1.0}) {
    for (const double spin : {0.0, 12.0, -20.0}) {
      SCOPED_TRACE(testing::Message() << "friction " << friction << ", spin " << spin);
      Lab lab = weightless_floor(rough(friction, e));
      const BodyId body = lab.add({.position = {0, 0.71, 0}, .velocity = {3, -4, 0}, .spin = {0, 0, spin}});
      lab.run(10);
      const double slip = 3 + 0.5 * spin;
      const double loss = std::copysign(std::fmin(std::abs(slip) * 2 / 7, friction * (1 + e) * 4), slip);
      EXPECT_TRUE(near(lab.velocity(body), {3 - loss, 4 * e, 0}, 0.01));
      EXPECT_TRUE(near(lab.spin(body), {0, 0, spin - 5 * loss}, 0.05));
    }
  }
}

TEST(Impacts, AParticleLosesSlipInProportionToItsBounce) {
  for (const double radius : {0.0, 0.1}) {
    for (const double friction : {0.0, 0.2, 1.0}) {
      Lab lab = weightless_floor(rough(friction, 0.5));
      const BodyId body =
          lab.add({.shape = Particle{radius}, .position = {0, 0.31, 0}, .velocity = {3, -4, 0}, .mass = 1});
      lab.run(10);
      EXPECT_TRUE(near(lab.velocity(body), {std::fmax(0, 3 - friction * 1.5 * 4), 2, 0}, 0.01)) << friction;
      EXPECT_EQ(lab.spin(body), Vec3d{});
    }
  }
}

TEST(Impacts, ABodyThatLandsFlatBouncesStraightBack) {
  const Quatd lying = turn({0, 0, 1}, 90);
  for (const Shape& shape : {Shape{Box{}}, Shape{Box{{0.1, 1, 0.4}}}, Shape{Capsule{0.2, 0.8}}}) {
    for (const double e : {0.3, 1.0}) {
      for (const double friction : {0.0, 0.6}) {
        SCOPED_TRACE(testing::Message() << "shape " << shape.index() << ", e " << e << ", friction " << friction);
        Lab lab = weightless_floor(rough(friction, e));
        const BodyId body =
            lab.add({.shape = shape, .position = {0, 0.71, 0}, .orientation = lying, .velocity = {0, -3, 0}});
        lab.run(20);
        EXPECT_TRUE(near(lab.velocity(body), {0, 3 * e, 0}, 0.03));
        EXPECT_TRUE(near(lab.spin(body), {}, 0.03));
      }
    }
  }
}

TEST(Impacts, ABoxThatLandsOnACornerSpinsAsTheImpulseFormulaSays) {
  const Vec3d half{0.5, 0.3, 0.4};
  const Sym3<double> inverse_inertia{3 / 0.25, 3 / 0.41, 3 / 0.34};
  const Quatd tilt = turn({0.6, 0, -0.8}, 25);
  const Vec3d up = rotate(conjugate(tilt), {0, 1, 0});  // This and the next two are in the box's axes.
  const Vec3d corner{-std::copysign(half.x, up.x), -std::copysign(half.y, up.y), -std::copysign(half.z, up.z)};
  const Vec3d spin_per_impulse = inverse_inertia * cross(corner, up);
  for (const double e : {0.0, 0.5, 1.0}) {
    Lab lab = weightless_floor(frictionless(e));
    const BodyId box = lab.add({.shape = Box{half},
                                .position = {0, 0.012 - dot(corner, up), 0},
                                .orientation = tilt,
                                .velocity = {0, -1, 0},
                                .mass = 1});
    lab.run(2);
    const double impulse = (1 + e) / (1 + dot(cross(corner, up), spin_per_impulse));
    EXPECT_TRUE(near(lab.velocity(box), {0, impulse - 1, 0}, 0.02)) << e;
    EXPECT_TRUE(near(lab.spin(box), rotate(tilt, spin_per_impulse) * impulse, 0.08)) << e;
  }
}

TEST(Impacts, AKinematicBatSendsABallOffAndKeepsItsOwnSpeed) {
  Lab lab = Lab::space(rough(0.5, 0.5));
  const BodyId bat =
      lab.add({.shape = Box{}, .position = {-1.3, 0, 0}, .velocity = {6, 0, 0}, .motion = Motion::kinematic});
  const BodyId body = lab.add({.mass = 1e6});
  lab.run(10);
  EXPECT_TRUE(near(lab.velocity(body), {9, 0, 0}, 0.01));
  EXPECT_EQ(lab.velocity(bat), (Vec3d{6, 0, 0}));
}

TEST(SimultaneousImpacts, OneBallIntoTwoGivesTheRigidAnswer) {
  for (const double e : {0.0, 0.5, 1.0}) {
    Lab lab = Lab::space(frictionless(e));
    const BodyId cue = lab.add(ball({-0.3, 0, 0}, {5, 0, 0}));
    const BodyId upper = lab.add(ball({0.8, 0.6, 0}));
    const BodyId lower = lab.add(ball({0.8, -0.6, 0}));
    lab.run(30);
    const double impulse = (1 + e) * 5 * 0.8 / (1 + 2 * 0.8 * 0.8);
    EXPECT_TRUE(near(lab.velocity(cue), {5 - 1.6 * impulse, 0, 0}, 0.1)) << e;
    EXPECT_TRUE(near(lab.velocity(upper), Vec3d{0.8, 0.6, 0} * impulse, 0.1)) << e;
    EXPECT_TRUE(near(lab.velocity(lower), Vec3d{0.8, -0.6, 0} * impulse, 0.1)) << e;
  }
}

TEST(SimultaneousImpacts, ABodyHitFromBothSidesStaysPut) {
  for (const auto& [name, shape] : sample_shapes()) {
    Lab lab = Lab::space(rough(0.3, 0.7));
    const BodyId below = lab.add({.shape = shape, .position = {0, -1.2, 0}, .velocity = {0, 3, 0}});
    const BodyId middle = lab.add({.shape = shape});
    const BodyId above = lab.add({.shape = shape, .position = {0, 1.2, 0}, .velocity = {0, -3, 0}});
    lab.run(20);
    EXPECT_TRUE(near(lab.velocity(middle), {}, 0.003)) << name;
    EXPECT_TRUE(near(lab.velocity(below), {0, -2.1, 0}, 0.02)) << name;
    EXPECT_TRUE(near(lab.velocity(above), {0, 2.1, 0}, 0.02)) << name;
  }
}

TEST(SimultaneousImpacts, ABreakShotIsAMirrorImageOfItself) {
  Lab lab = Lab::space(frictionless(1));
  lab.add(ball({-1.5, 0, 0}, {8, 0, 0}));
  std::vector<std::vector<BodyId>> rack(5);
  for (int row = 0; std::vector<BodyId> & ids : rack) {
    for (int i = 0; i <= row; ++i)
      ids.push_back(lab.add(ball(Vec3d{row * std::sqrt(0.75), 0, i - row / 2.0} * 1.0001)));
    ++row;
  }
  lab.run(30);
  for (const std::vector<BodyId>& ids : rack) {
    for (std::size_t i = 0; i < ids.size(); ++i) {
      const Vec3d mirrored = lab.velocity(ids[ids.size() - 1 - i]);
      EXPECT_TRUE(near(lab.velocity(ids[i]), {mirrored.x, mirrored.y, -mirrored.z}, 0.01));
    }
  }
  EXPECT_TRUE(near(lab.totals().momentum, {8, 0, 0}, 1e-4));
  EXPECT_NEAR(lab.energy(), 32, 0.32);
}

TEST(SimultaneousImpacts, MixedRestitutionsNeverAddEnergy) {
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    Random random(seed);
    Lab lab = Lab::space();
    const std::vector<MaterialId> materials = add_random_materials(lab, random, 1);
    lab.add({.mass = random.between(0.1, 10), .material = materials[random.below(5)]});
    const Quatd whole = random.rotation();
    for (const Vec3d& axis : {Vec3d{1, 0, 0}, Vec3d{-0.6, 0.8, 0}, Vec3d{-0.6, -0.8, 0}, Vec3d{0.28, 0, 0.96}}) {
      BodyDefinition body = random_body(random, materials);
      const Vec3d out = rotate(whole, axis);
      body.shape = Sphere{0.3};
      body.position = out * 0.8001;
      body.velocity = random.in_cube(-1, 1) - out * random.between(2, 6);
      body.spin = random.in_cube(-10, 10);
      lab.add(body);
    }
    const double before = lab.energy();
    lab.run(3);
    ASSERT_LT(lab.energy(), before * 1.0001) << "seed " << seed;
  }
}

/// How far a body ever rises above where it ends, after it first gets down there.
double hop(Lab& lab, BodyId body, double resting_height) {
  while (lab.position(body).y > resting_height + 0.001 && lab.velocity(body).y <= 0) lab.run(1);
  double highest = 0;
  for (int step = 0; step < 60; ++step) {
    lab.run(1);
    highest = std::fmax(highest, lab.position(body).y - resting_height);
  }
  return highest;
}

TEST(DeadImpacts, NothingBouncesOffTheFloor) {
  for (const auto& [name, shape] : sample_shapes()) {
    for (const double drop : {0.05, 1.0, 20.0}) {
      Lab lab = Lab::floor();
      const BodyId body = lab.add({.shape = shape, .position = {0, 0.5 + drop, 0}});
      EXPECT_LT(hop(lab, body, 0.5), 0.002) << name << " from " << drop;
    }
  }
}

TEST(DeadImpacts, NothingBouncesOffAStack) {
  for (const int height : {1, 3, 8}) {
    for (const double drop : {0.2, 2.0}) {
      Lab lab = Lab::floor();
      add_stack(lab, height);
      const BodyId body = lab.add(cube({0, height + 0.5 + drop, 0}));
      // Each contact of a tall stack is springy below the restitution threshold, and they add up.
      EXPECT_LT(hop(lab, body, height + 0.5), height <= 3 ? 0.01 : 0.01 + 0.005 * drop)
          << "onto " << height << " from " << drop;
    }
  }
}

TEST(Impacts, ABouncyBodyComesToRest) {
  for (const auto& [name, shape] : sample_shapes()) {
    Lab lab = Lab::floor(rough(0.5, 0.7));
    const BodyId body = lab.add({.shape = shape, .position = {0, 1.5, 0}});
    lab.run(360);
    EXPECT_NEAR(lab.velocity(body).y, 0, 1e-3) << name;
    EXPECT_NEAR(lab.position(body).y, reach(lab.definition(body), {0, 1, 0}), 1e-3) << name;
  }
}

TEST(Impacts, AnElasticStackStands) {
  Lab lab = Lab::floor(rough(0.5, 1));
  const BodyId top = add_stack(lab, 10).back();
  lab.run(300);
  EXPECT_TRUE(near(lab.position(top), {0, 9.5, 0}, 0.02));
  EXPECT_LT(lab.top_speed(), 0.01);
}

}  // namespace
}  // namespace throng::test
