// Sensors, against straight-line kinematics and against overlap queries.
#include <algorithm>
#include <set>

#include "tests/support/support.hpp"
#include "tests/support/surfaces.hpp"

namespace throng::test {
namespace {

using SensorPairs = std::vector<SensorPair>;

SensorPairs entered(const World& world) { return {world.events().entered.begin(), world.events().entered.end()}; }
SensorPairs left(const World& world) { return {world.events().left.begin(), world.events().left.end()}; }

BodyDefinition sensor_of(const Shape& shape, const Vec3d& position = {}, const Vec3d& velocity = {}) {
  return {.shape = shape,
          .position = position,
          .velocity = velocity,
          .motion = velocity == Vec3d{} ? Motion::fixed : Motion::kinematic,
          .sensor = true};
}

/// 1 mm thick, across the x axis.
BodyDefinition curtain(double x) { return sensor_of(Box{{0.0005, 1, 1}}, {x, 0, 0}); }

BodyDefinition slug(const Vec3d& position, const Vec3d& velocity, const Shape& shape = Sphere{0.02}) {
  return {.shape = shape, .position = position, .velocity = velocity, .mass = 0.01};
}

testing::AssertionResult step_gives(Lab& lab, const SensorPairs& in, const SensorPairs& out) {
  lab.run(1);
  if (entered(lab) == in && left(lab) == out) return testing::AssertionSuccess();
  testing::AssertionResult failure = testing::AssertionFailure();
  for (const auto& [sensor, body] : entered(lab)) failure << body << " entered " << sensor << "; ";
  for (const auto& [sensor, body] : left(lab)) failure << body << " left " << sensor << "; ";
  return failure << "that is all";
}

/// Each method, and the steppings that search for impacts.
void under_every_method(const Surface& surface, const std::function<void(Lab&)>& trial) {
  const auto run = [&](Method method, Stepping stepping) {
    SCOPED_TRACE(testing::Message() << to_string(method) << ", " << to_string(stepping));
    Lab lab = Lab::space(surface);
    lab.set(&WorldSettings::method, method);
    lab.set(&WorldSettings::stepping, stepping);
    trial(lab);
  };
  for (const Method method : available_methods()) run(method, Stepping::fixed);
  for (const Stepping stepping : {Stepping::bisection, Stepping::predictive}) run(Method::averaged, stepping);
}

TEST(Sensors, ReportABodyInTheStepsInWhichItEntersAndLeaves) {
  const Vec3d half{1, 1, 1};
  for (const Shape& shape : std::vector<Shape>{Sphere{1}, Box{half}, Capsule{1, 1}, Compound{{Box{half}}},
                                               Mesh(cuboid(half)), Field::box(half)}) {
    SCOPED_TRACE(shape.index());
    Lab lab = Lab::space();
    const BodyId sensor = lab.add(sensor_of(shape));
    const BodyId body = lab.add(cube({-2.05, 0, 0}, {6, 0, 0}));
    const SensorPairs pair{{sensor, body}};
    // It touches from x = -1.5 to 1.5, and goes 0.1 m in a step.
    for (int step = 1; step < 40; ++step) {
      ASSERT_TRUE(step_gives(lab, step == 6 ? pair : SensorPairs{}, step == 36 ? pair : SensorPairs{})) << step;
      ASSERT_EQ(lab.bodies_in(sensor).size(), step >= 6 && step < 36 ? 1U : 0U);
    }
    EXPECT_EQ(lab.velocity(body), (Vec3d{6, 0, 0}));
    EXPECT_FALSE(lab.cast_ray({.origin = {0, 5, 0}, .direction = {0, -1, 0}}));
  }
}

TEST(Sensors, MissNoBullet) {
  const Vec3d half{0.0005, 1, 1};
  under_every_method({}, [&](Lab& lab) {
    SensorPairs pairs;
    const BodyId bullet = lab.add(slug({-1, 0.3, 0}, {1000, 0, 0}));
    lab.add(slug({-1, 1.03, 0}, {1000, 0, 0}));
    for (const Shape& shape : std::vector<Shape>{Box{half}, Mesh(cuboid(half)), Field::box(half)})
      pairs.push_back({lab.add(sensor_of(shape, {3.0 * static_cast<double>(pairs.size()), 0, 0})), bullet});
    EXPECT_TRUE(step_gives(lab, pairs, pairs));
    EXPECT_TRUE(step_gives(lab, {}, {}));
  });
}

TEST(Sensors, FollowABulletToAWallAndBack) {
  for (const Shape& shape : {Shape(Sphere{0.02}), Shape(Box{{0.02, 0.02, 0.02}})}) {
    for (int speed = 100; speed < 200; speed += 7) {
      under_every_method(frictionless(0.9), [&](Lab& lab) {
        // At this speed a penalty lets it through the wall, and a barrier turns it early.
        if (lab.settings().method == Method::penalty || lab.settings().method == Method::barrier) return;
        SCOPED_TRACE(testing::Message() << shape.index() << " at " << speed);
        lab.add({.shape = Box{{0.01, 1, 1}}, .position = {1.01, 0, 0}, .motion = Motion::fixed});
        // The vertex methods turn it up to a substep's travel before the wall.
        const BodyId before = lab.add(curtain(0.68));
        lab.add(curtain(1.03));
        const BodyId bullet = lab.add(slug({}, {1.0 * speed, 0, 0}, shape));
        lab.run(1);
        const SensorPairs pair{{before, bullet}};
        EXPECT_LT(lab.velocity(bullet).x, 0);
        EXPECT_EQ(entered(lab), pair);
        EXPECT_EQ(left(lab), std::abs(lab.position(bullet).x - 0.68) > 0.0205 ? pair : SensorPairs{});
      });
    }
  }
}

TEST(Sensors, FollowSeveralBouncesInOneRound) {
  Lab lab = Lab::space(frictionless(1));
  lab.set(&WorldSettings::max_substeps, 12);
  lab.add_plane({.normal = {-1, 0, 0}, .offset = -1});
  lab.add_plane({.normal = {0, -1, 0}, .offset = -1});
  const BodyId bullet = lab.add(slug({0, -0.5, 0}, {150, 150, 0}));
  // It turns at (0.98, 0.48) and at (0.48, 0.98), and passes neither the corner nor the middle.
  const BodyId first = lab.add(sensor_of(Sphere{0.01}, {0.97, 0.48, 0}));
  const BodyId second = lab.add(sensor_of(Sphere{0.01}, {0.48, 0.97, 0}));
  lab.add(sensor_of(Sphere{0.1}, {0.9, 0.9, 0}));
  lab.add(sensor_of(Sphere{0.1}, {0.2, 0.2, 0}));
  const SensorPairs pairs{{first, bullet}, {second, bullet}};
  EXPECT_TRUE(step_gives(lab, pairs, pairs));
}

TEST(Sensors, SweepOverSleepersWithoutWakingThem) {
  Lab lab = Lab::floor();
  lab.set(&WorldSettings::sleep, true);
  const BodyId sleeper = lab.add(cube({5, 0.5, 0}));
  const BodyId platform =
      lab.add({.shape = Mesh(cuboid({1, 0.1, 1})), .position = {8, 0.5, 0}, .motion = Motion::kinematic});
  lab.add({.position = {11, 0.5, 0}, .motion = Motion::fixed});
  const BodyId home = lab.add(sensor_of(Sphere{1}, {5, 0, 0}));
  EXPECT_TRUE(step_gives(lab, {{home, sleeper}}, {}));
  for (int step = 0; step < 80; ++step) ASSERT_TRUE(step_gives(lab, {}, {}));
  ASSERT_TRUE(lab.asleep(sleeper));

  const BodyId blade = lab.add(sensor_of(Box{{0.001, 1, 1}}, {}, {900, 0, 0}));
  const SensorPairs swept{{blade, sleeper}, {blade, platform}};
  EXPECT_TRUE(step_gives(lab, swept, swept));

  // From 45 degrees on one side of the sleeper to as far on the other. It does not reach the platform.
  const BodyId arm = lab.add({.shape = Box{{6, 0.1, 0.001}},
                              .position = {0, 0.5, 0},
                              .orientation = turn({0, 1, 0}, -45),
                              .spin = {0, radians(90) * 60, 0},
                              .motion = Motion::kinematic,
                              .sensor = true});
  EXPECT_TRUE(step_gives(lab, {{arm, sleeper}}, {{arm, sleeper}}));
  EXPECT_TRUE(step_gives(lab, {}, {}));
  EXPECT_TRUE(lab.asleep(sleeper));
  EXPECT_EQ(lab.bodies_in(home), std::vector{sleeper});
}

TEST(Sensors, MeetMovingBallsOnlyWhereBothAreAtOnce) {
  Random random(1);
  Lab lab = Lab::floor();
  lab.remove_plane(lab.planes()[0]);
  std::vector<BodyDefinition> balls;
  balls.reserve(120);
  for (int i = 0; i < 120; ++i) {
    // Gravity gives the small ones several rounds, and moves all alike.
    balls.push_back({.shape = Sphere{i % 3 == 0 ? 0.002 : 0.3},
                     .position = random.in_cube(-1.5, 1.5),
                     .velocity = random.in_cube(-200, 200),
                     .filter = i < 40 ? CollisionFilter{2, 1} : CollisionFilter{1, 2},
                     .sensor = i < 40});
  }
  const std::vector<BodyId> ids = lab.add(balls);
  lab.run(1);
  EXPECT_GT(entered(lab).size(), 50U);
  for (std::size_t a = 0; a < 40; ++a) {
    for (std::size_t b = 40; b < balls.size(); ++b) {
      const Vec3d apart = balls[a].position - balls[b].position;
      const Vec3d way = (balls[a].velocity - balls[b].velocity) * Lab::dt;
      const double reach = std::get<Sphere>(balls[a].shape).radius + std::get<Sphere>(balls[b].shape).radius;
      const double least = length(apart + way * std::clamp(-dot(apart, way) / dot(way, way), 0.0, 1.0));
      if (std::abs(least - reach) < 1e-3) continue;
      const SensorPair pair{ids[a], ids[b]};
      EXPECT_EQ(std::ranges::binary_search(lab.events().entered, pair), least < reach);
      EXPECT_EQ(std::ranges::binary_search(lab.events().left, pair), least < reach && length(apart + way) > reach);
    }
  }
}

TEST(Sensors, SeeTheTipOfASpinningRodAndNoNearMiss) {
  Lab lab = Lab::space();
  const BodyId rod = lab.add({.shape = Capsule{0.02, 1},
                              .orientation = turn({0, 0, 1}, -30),
                              .spin = {0, 0, 60},
                              .motion = Motion::kinematic});
  const BodyId hit = lab.add(sensor_of(Sphere{0.01}, {0, 1.02, 0}));
  lab.add(sensor_of(Sphere{0.01}, {0, 1.031, 0}));
  lab.add(sensor_of(Sphere{0.01}, {0, 0.5, 0.031}));
  EXPECT_TRUE(step_gives(lab, {{hit, rod}}, {{hit, rod}}));
}

TEST(Sensors, ReportEditsInTheNextStep) {
  Lab lab = Lab::space();
  const BodyId body = lab.add(ball({5, 0, 0}));
  lab.run(20);
  const BodyId sensor = lab.add(sensor_of(Box{}));
  const SensorPairs pair{{sensor, body}};
  const auto edit = [&](BodyId id, auto change) {
    lab.run(20);
    BodyDefinition changed = lab.definition(id);
    change(changed);
    lab.redefine(id, changed);
  };
  lab.set_state(body, {.position = {-5, 0, 0}});
  EXPECT_TRUE(step_gives(lab, {}, {}));
  lab.set_state(sensor, {.position = {-5, 0, 0}});
  EXPECT_TRUE(step_gives(lab, pair, {}));
  edit(sensor, [](BodyDefinition& own) { own.filter.mask = 2; });
  EXPECT_TRUE(step_gives(lab, {}, pair));
  edit(body, [](BodyDefinition& own) { own.filter.layers = 2; });
  EXPECT_TRUE(step_gives(lab, pair, {}));
  edit(body, [](BodyDefinition& own) { own.motion = Motion::fixed; });
  EXPECT_TRUE(step_gives(lab, {}, pair));
  edit(body, [](BodyDefinition& own) { own.motion = Motion::kinematic; });
  EXPECT_TRUE(step_gives(lab, pair, {}));
  edit(body, [](BodyDefinition& own) { own.sensor = true; });
  EXPECT_TRUE(step_gives(lab, {}, pair));
  edit(body, [](BodyDefinition& own) { own.sensor = false; });
  EXPECT_TRUE(step_gives(lab, pair, {}));
  const BodyDefinition twin = lab.definition(body);
  lab.remove(body);
  EXPECT_TRUE(lab.bodies_in(sensor).empty());
  const BodyId heir = lab.add(twin);
  EXPECT_TRUE(step_gives(lab, {{sensor, heir}}, pair));
  lab.remove(sensor);
  EXPECT_TRUE(step_gives(lab, {}, {{sensor, heir}}));
  EXPECT_TRUE(step_gives(lab, {}, {}));
}

TEST(Sensors, SeeBodiesThatStartAsleepOrMoveToATarget) {
  Lab lab = Lab::space();
  lab.set(&WorldSettings::sleep, true);
  const BodyId sensor = lab.add(curtain(0));
  const BodyId mover = lab.add({.position = {-5, 0, 0}, .motion = Motion::kinematic});
  lab.run(20);
  const BodyId sleeper = lab.add({.shape = Sphere{0.1}, .position = {0, 0.9, 0}, .asleep = true});
  const BodyId other = lab.add({.position = {0, 9, 0}, .asleep = true});
  EXPECT_TRUE(step_gives(lab, {{sensor, sleeper}}, {}));
  lab.set_target(mover, {.position = {5, 0, 0}});
  EXPECT_TRUE(step_gives(lab, {{sensor, mover}}, {{sensor, mover}}));
  const BodyId scanner = lab.add({.position = {-5, 9, 0}, .motion = Motion::kinematic, .sensor = true});
  lab.run(20);
  lab.set_target(scanner, {.position = {0, 9, 0}});
  EXPECT_TRUE(step_gives(lab, {{scanner, other}}, {}));
  EXPECT_TRUE(lab.asleep(sleeper) && lab.asleep(other));
}

TEST(Sensors, SwingOnAJoint) {
  Lab lab = Lab::floor();
  const BodyId sensor = lab.add({.shape = Sphere{0.1}, .position = {1, 3, 0}, .sensor = true});
  lab.add_joint({.a = sensor, .anchor = {0, 3, 0}});
  lab.add({.shape = Sphere{0.01}, .position = {0, 2, 0}, .motion = Motion::kinematic});
  while (entered(lab).empty() && lab.time() < 1) lab.run(1);
  // A quarter of the period from the level is K(1/2) sqrt(L/g), and it is 0.11 m from there at sqrt(2gL).
  EXPECT_NEAR(lab.time(), 1.8541 / std::sqrt(g) - 0.11 / std::sqrt(2 * g) + Lab::dt / 2, Lab::dt);
}

/// Sensors of all motions among bodies that fall, sleep, and are edited at random.
class SensedCrowd {
 public:
  SensedCrowd() {
    lab.set(&WorldSettings::sleep, true);
    for (int i = 0; i < 24; ++i) add(i % 2 == 0);
  }

  void edit() {
    const BodyId id = ids_[random_.below(ids_.size())];
    if (const std::size_t choice = random_.below(12); choice == 0) {
      lab.remove(id);
      std::erase(ids_, id);
      add(random_.below(2) == 0);
    } else if (choice == 1) {
      lab.set_state(id, {.position = place()});
    }
  }

  [[nodiscard]] std::set<SensorPair> overlapping() const {
    std::set<SensorPair> pairs;
    for (const BodyId id : ids_) {
      const BodyDefinition own = lab.definition(id);
      if (!own.sensor) continue;
      std::vector<BodyId> inside;
      for (const Overlap& found : lab.overlaps({own.shape, own.position, own.orientation})) {
        if (!found.plane) inside.push_back(found.body);
      }
      EXPECT_EQ(lab.bodies_in(id), inside);
      for (const BodyId body : inside) pairs.insert({id, body});
    }
    return pairs;
  }

  Lab lab = Lab::floor();

 private:
  Vec3d place() { return {random_.between(-3, 3), random_.between(0.6, 1), random_.between(-3, 3)}; }

  void add(bool sensor) {
    BodyDefinition body = random_body(random_, std::array{MaterialId{}});
    if (sensor)
      body = sensor_of(Box{random_.in_cube(0.3, 1.5)}, {}, random_.below(3) == 0 ? Vec3d{1, 0, 0.5} : Vec3d{});
    if (sensor && body.motion == Motion::kinematic) body.spin = random_.direction();
    body.position = place();
    body.damping = {3, 3};
    ids_.push_back(lab.add(body));
  }

  Random random_{2};
  std::vector<BodyId> ids_;
};

TEST(Sensors, AgreeWithOverlapQueriesThroughEditsAndSleep) {
  SensedCrowd crowd;
  std::set<SensorPair> inside;
  std::size_t events = 0;
  for (int step = 0; step < 200; ++step) {
    crowd.edit();
    crowd.lab.run(1);
    for (const SensorPair& pair : entered(crowd.lab)) ASSERT_TRUE(inside.insert(pair).second) << step;
    for (const SensorPair& pair : left(crowd.lab)) ASSERT_EQ(inside.erase(pair), 1U) << step;
    ASSERT_EQ(inside, crowd.overlapping()) << step;
    events += left(crowd.lab).size();
  }
  EXPECT_GT(events, 20U);
  EXPECT_GT(count_asleep(crowd.lab), 0U);
}

TEST(Sensors, GoOnFromCheckpointsAndRollbackPoints) {
  SensedCrowd plain;
  SensedCrowd resumed;
  for (int step = 0; step < 50; ++step) {
    plain.edit();
    resumed.edit();
    if (step % 2 == 0) {
      resumed.lab.restore(resumed.lab.save());
    } else {
      const RollbackPoint point = resumed.lab.rollback_point();
      resumed.lab.add(sensor_of(Sphere{9}));
      resumed.lab.run(1);
      resumed.lab.roll_back(point);
    }
    ASSERT_EQ(entered(resumed.lab), entered(plain.lab)) << step;
    plain.lab.run(1);
    ASSERT_TRUE(step_gives(resumed.lab, entered(plain.lab), left(plain.lab))) << step;
  }
  EXPECT_EQ(resumed.lab.save(), plain.lab.save());
}

TEST(Sensors, ChangeNoPhysics) {
  const auto states = [](bool sensors) {
    Lab lab = Lab::floor(rough(0.5, 0.5));
    std::vector<BodyId> ids = add_stack(lab, 3);
    ids.push_back(lab.add(ball({-3, 2, 0.1}, {20, 0, 0})));
    if (sensors) {
      lab.add(sensor_of(Box{{2, 2, 2}}));
      lab.add({.shape = Sphere{0.01}, .position = {0, 4, 0}, .sensor = true});
    }
    lab.run(40);
    std::vector<Vec3d> positions(ids.size());
    std::ranges::transform(ids, positions.begin(), [&](BodyId id) { return lab.position(id); });
    return positions;
  };
  EXPECT_EQ(states(true), states(false));
}

TEST(Sensors, KeepTheirEventsThroughAStepThatFails) {
  Lab lab = Lab::space();
  const BodyId sensor = lab.add(sensor_of(Box{}));
  const BodyId body = lab.add(ball());
  const SensorPairs pair{{sensor, body}};
  EXPECT_TRUE(step_gives(lab, pair, {}));
  lab.set_state(body, {.position = {9, 0, 0}});
  const BodyId wild = lab.add(ball({0, 50, 0}, {1e30, 0, 0}));
  EXPECT_THROW(lab.run(1), StepError);
  EXPECT_EQ(entered(lab), pair);
  EXPECT_EQ(lab.bodies_in(sensor), std::vector{body});
  lab.remove(wild);
  EXPECT_TRUE(step_gives(lab, {}, pair));
}

TEST(Sensors, SeeAcrossPeriodicSides) {
  Lab lab = Lab::space();
  lab.set(&WorldSettings::periodic, {.x = Ends{0, 10}});
  const BodyId edge = lab.add(sensor_of(Box{}, {0.1, 5, 0}));
  const BodyId beyond = lab.add(curtain(1));
  lab.add(curtain(5));
  const BodyId lying = lab.add(ball({9.3, 5, 0}));
  const BodyId bullet = lab.add(slug({8, 0, 0}, {300, 0, 0}));
  EXPECT_TRUE(step_gives(lab, {{edge, lying}, {beyond, bullet}}, {{beyond, bullet}}));
}

TEST(Sensors, SeeABodyThatAnOutletTakesWithinTheStep) {
  Lab lab = Lab::space();
  const BodyId sensor = lab.add(curtain(1));
  const BodyId late = lab.add(curtain(0.5));
  const BodyId bullet = lab.add(slug({}, {300, 0, 0}));
  lab.set_behaviour(late, {.during = {.from = 0.7 * Lab::dt}});
  lab.add_outlet({.region = Field::sphere(0.5).moved({2, 0, 0})});
  EXPECT_TRUE(step_gives(lab, {{sensor, bullet}}, {{sensor, bullet}}));
  EXPECT_FALSE(lab.contains(bullet));
}

TEST(Sensors, GiveTheSameEventsOnAllThreads) {
  EXPECT_TRUE(has_same_bits_everywhere([](Isa isa, int threads) {
    Random random(3);
    World world({.gravity = {}, .substeps = 1, .threads = threads, .isa = isa});
    for (int i = 0; i < 1500; ++i) world.add(slug(random.in_cube(-9, 9), random.direction() * 50));
    for (int i = 0; i < 300; ++i) world.add(sensor_of(Box{}, random.in_cube(-9, 9), {i % 2 * 30.0, 0, 0}));
    std::uint64_t digest = 0;
    for (int step = 0; step < 3; ++step) {
      world.step(Lab::dt);
      for (const auto& [sensor, body] : entered(world)) digest = (digest * 31 + sensor.index) * 31 + body.index;
    }
    return digest;
  }));
}

TEST(Sensors, RefuseShapesWithoutVolume) {
  Lab lab = Lab::space();
  const Mesh open(sheet(1, 1, [](double u, double v) { return Vec3d{u, 0, v}; }));
  EXPECT_TRUE(refuses(lab, {"sensor", "not closed"}, [&] { lab.add(sensor_of(open)); }));
  EXPECT_TRUE(refuses(lab, {"sensor", "no radius"}, [&] { lab.add(sensor_of(Particle{})); }));
  const BodyId body = lab.add(ball());
  EXPECT_TRUE(refuses(lab, {"not a sensor"}, [&] { static_cast<void>(lab.bodies_in(body)); }));
  lab.remove(body);
  EXPECT_TRUE(refuses(lab, {"stale"}, [&] { static_cast<void>(lab.bodies_in(body)); }));
}

}  // namespace
}  // namespace throng::test
