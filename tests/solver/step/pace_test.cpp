// The substeps that a step chooses, the settings that bound them, and what it reports of them.
#include "bench/validation/props.hpp"
#include "tests/support/support.hpp"

namespace throng::test {
namespace {

/// Returns the steel cube, which weighs 13,000 times the wooden one of 10 cm under it.
BodyId add_steel_on_wood(World& world, double drop = 0, const Vec3d& foot = {}) {
  world.add(box_at({0.05, 0.05, 0.05}, foot + Vec3d{0, 0.05, 0}, wood));
  return world.add(box_at({0.5, 0.5, 0.5}, foot + Vec3d{0, 0.6 + drop, 0}, metal));
}

TEST(Pace, AnEasySceneTakesTheLeastSubstepsInOneRound) {
  for (const int least : {6, 12, 40}) {
    Lab lab = Lab::floor();
    lab.set(&WorldSettings::substeps, least);
    add_stack(lab, 3);
    lab.run(30);
    EXPECT_EQ(lab.statistics().substeps, least);
    EXPECT_EQ(lab.statistics().rounds, 1);
    EXPECT_FALSE(lab.statistics().limited);
  }
}

TEST(Pace, OverlapStaysUnderTheToleranceAndCostsItsRoot) {
  std::vector<int> substeps;
  for (const double tolerance : {0.04, 0.0025}) {
    Lab lab = Lab::floor();
    lab.set(&WorldSettings::overlap_tolerance, tolerance);
    const BodyId steel = add_steel_on_wood(lab);
    lab.run(240);
    const double mean_overlap = (0.6 - lab.position(steel).y) / 0.1 / 2;
    EXPECT_LT(mean_overlap, tolerance);
    EXPECT_NEAR(lab.overlap_statistics().mean, mean_overlap, 0.05 * mean_overlap);
    EXPECT_NEAR(lab.statistics().overlap, lab.overlap_statistics().max, 0.05 * mean_overlap);
    substeps.push_back(lab.statistics().substeps);
  }
  EXPECT_NEAR(static_cast<double>(substeps[1]) / substeps[0], 4, 2);
}

TEST(Pace, NoStepPassesMaxSubstepsAndOneThatNeededToSaysSo) {
  for (const int most : {12, 13, 50, 100}) {
    Lab lab = Lab::floor();
    lab.set(&WorldSettings::max_substeps, most);
    add_steel_on_wood(lab);
    lab.add({.shape = Sphere{0.001}, .position = {3, 0.1, 0}});
    bool limited = false;
    for (int step = 0; step < 20; ++step) {
      lab.run(1);
      EXPECT_LE(lab.statistics().substeps, most);
      EXPECT_GE(lab.statistics().substeps, 12);
      limited = limited || lab.statistics().limited;
    }
    EXPECT_TRUE(limited) << most;
  }
}

TEST(Pace, BadSettingsAreRefusedByName) {
  Lab lab = Lab::floor();
  for (const int most : {0, -1, 10'000'001}) {
    EXPECT_TRUE(refuses(lab, {"max_substeps"}, [&] { lab.set(&WorldSettings::max_substeps, most); })) << most;
  }
  for (const double tolerance : {0.0, -0.01, 2.0, std::nan("")}) {
    EXPECT_TRUE(refuses(lab, {"overlap_tolerance"}, [&] { lab.set(&WorldSettings::overlap_tolerance, tolerance); }))
        << tolerance;
  }
  EXPECT_TRUE(refuses(lab, {"max_substeps", "substeps"}, [&] { lab.set(&WorldSettings::max_substeps, 11); }));
}

TEST(Pace, ALoadThatIsTakenOffGivesItsSubstepsBack) {
  Lab lab = Lab::floor();
  lab.add(cube({0, 0.5, 0}));
  const BodyId load = lab.add({.shape = Box{{0.5, 0.5, 0.5}}, .position = {0, 1.5, 0}, .mass = 1e4});
  lab.run(60);
  EXPECT_GT(lab.statistics().substeps, 100);
  lab.remove(load);
  lab.run(300);
  EXPECT_EQ(lab.statistics().substeps, 12);
  EXPECT_LT(lab.top_speed(), 1e-3);
}

TEST(Pace, AHeavyBlowIsHeldByALightBody) {
  for (const double drop : {0.01, 0.3, 1.5}) {
    Lab lab = Lab::floor();
    const BodyId steel = add_steel_on_wood(lab, drop);
    for (int step = 0; step < 60; ++step) {
      lab.run(1);
      // A round is kept with up to twice the tolerance, at each of the two contacts.
      ASSERT_GT(lab.position(steel).y, 0.6 - 4 * 0.02 * 0.1) << drop << " in step " << step;
    }
    EXPECT_NEAR(lab.position(steel).y, 0.6, 0.002) << drop;
  }
}

/// Rounds that are taken again, or for which a body has waited, must count once.
TEST(Pace, ReportedImpulsesAddUpOverAllRounds) {
  Lab lab = Lab::floor(rough(0.5, 0.5));
  Random random(1);
  std::vector<BodyId> ids = add_stack(lab, 40, {9, 0, 0});
  for (int i = 0; i < 12; ++i) {
    const double size = std::pow(10, random.between(-2.5, -0.5));
    ids.push_back(lab.add({.shape = Box{{size, size, size}},
                           .position = {0.2 * (i % 3), 0.6 + 1.2 * i, 0},
                           .orientation = random.rotation(),
                           .mass = 1}));
  }
  int most_rounds = 0;
  for (int step = 0; step < 120; ++step) {
    std::vector<Vec3d> expected(ids.size());
    for (const BodyId id : ids) expected[id.index] = lab.velocity(id) + Vec3d{0, -g * Lab::dt, 0};
    lab.run(1);
    most_rounds = std::max(most_rounds, lab.statistics().rounds);
    for (const Contact& contact : lab.contacts()) {
      expected[contact.a.index] += contact.impulse / *lab.definition(contact.a).mass;
      if (!contact.plane) expected[contact.b.index] -= contact.impulse / *lab.definition(contact.b).mass;
    }
    for (const BodyId id : ids)
      ASSERT_TRUE(near(lab.velocity(id), expected[id.index], 1e-3)) << id << " in step " << step;
  }
  EXPECT_GT(most_rounds, 8);
}

TEST(Pace, ACrowdCarriesAFewSmallOrFastBodiesInItsOwnRounds) {
  Lab lab = Lab::floor();
  lab.add_walls(12);
  for (int i = 0; i < 288; ++i) {
    const int line = i / 12 % 12;
    lab.add(ball({i % 12 - 5.5, i < 144 ? 0.5 : 1.5, line - 5.5}));
  }
  const BodyId pebble = lab.add({.shape = Sphere{0.02}, .position = {0.5, 2.02, 0.5}, .mass = 0.01});
  const BodyId bullet =
      lab.add({.shape = Sphere{0.02}, .position = {2.4, 2.5, 2.4}, .velocity = {0, -300, 0}, .mass = 0.01});
  lab.run(1);
  EXPECT_EQ(lab.statistics().rounds, 1);
  EXPECT_GT(lab.position(bullet).y, 0);

  lab.remove(bullet);
  for (int step = 0; step < 10; ++step) {
    lab.run(1);
    EXPECT_EQ(lab.statistics().rounds, 1) << step;
  }
  EXPECT_NEAR(lab.position(pebble).y, 2.02, 0.002);

  lab.set_state(pebble, {.position = {0, 50, 0}});
  lab.run(2);
  EXPECT_GT(lab.statistics().rounds, 1) << "on its own again";
}

TEST(Pace, ASleeperThatASmallFastGroupReachesWakesInThatStep) {
  Lab lab = with_sleep(Lab::floor(frictionless(1)));
  const BodyId sleeper = lab.add({.shape = Sphere{0.01}, .position = {1, 0.01, 0}});
  lab.run(80);
  ASSERT_TRUE(lab.asleep(sleeper));
  const BodyId striker = lab.add({.shape = Sphere{0.01}, .position = {0.95, 0.01, 0}, .velocity = {3, 0, 0}});
  lab.run(1);
  EXPECT_NEAR(lab.velocity(sleeper).x, 3, 0.03);
  EXPECT_NEAR(lab.position(sleeper).x, 1.02, 1e-3);
  EXPECT_NEAR(lab.velocity(striker).x, 0, 0.03);
}

TEST(Pace, GroupsOfManyPacesHaveTheSameBitsOnAnyThreadsAndAcrossCheckpoints) {
  const auto run = [](Isa isa, int threads, bool relay) {
    Lab lab = with_sleep(Lab::floor());
    lab.set(&WorldSettings::isa, isa);
    lab.set(&WorldSettings::threads, threads);
    Random random(4);
    for (int i = 0; i < 1200; ++i) {
      const int line = i / 40;
      lab.add(ball({5 + 1.5 * (i % 40), 0.5 + 0.1 * random.between(0, 1), 1.5 * line}));
    }
    lab.add(box_at({0.15, 0.15, 0.15}, {0, 0.15, 0}, wood));
    lab.add(box_at({0.5, 0.5, 0.5}, {0, 0.85, 0}, metal));
    lab.add({.shape = Sphere{0.02}, .position = {4, 0.5, 0}, .velocity = {9, 0, 0}});
    lab.add({.shape = Box{{0.6, 0.2, 0.2}}, .position = {8, 1.8, 8}, .spin = {0, 3, 25}});
    scatter_balls(lab, {-3, 0, 0}, {-2.9, 0.1, 0.1}, 0.01, 40);
    for (int step = 0; step < 24; ++step) {
      lab.run(1);
      if (relay) lab.restore(lab.save());
    }
    return lab.hash();
  };
  EXPECT_TRUE(has_same_bits_everywhere([&](Isa isa, int threads) { return run(isa, threads, threads > 1); }));
}

}  // namespace
}  // namespace throng::test
