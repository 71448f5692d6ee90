#include <array>
#include <numbers>

#include "tests/solver/processes/grains.hpp"

namespace throng::test {
namespace {

/// Beads of 0.1 m, which leave their region at 2 m/s.
Fill shower() {
  return {.region = Field::box({0.5, 0.2, 0.5}), .body = {.velocity = {0, -2, 0}}, .size = {{0.1, 0.1}}};
}

TEST(Feed, KeepsItsMassRateWhateverTheStep) {
  for (const int steps : {1, 7, 120}) {
    Lab lab = Lab::space();
    Feed feed{.bodies = shower(), .mass_rate = 200, .during = {0.25, 0.75}};
    feed.bodies.size = {{0.05, 0.1}};
    lab.add_feed(feed);
    lab.run(steps, 1.0 / steps);
    const Flow flow = lab.flows()[0];
    EXPECT_EQ(flow.name, "feed0");
    EXPECT_NEAR(flow.mass, 100, 1000 * std::numbers::pi / 6 * 1e-3 / 2) << steps;
    EXPECT_NEAR(flow.mass, lab.totals().mass, 1e-4);
    EXPECT_EQ(flow.count, lab.bodies().size());
    EXPECT_EQ(flow.choked, 0) << steps;
    EXPECT_EQ(lab.touching_pairs(), 0);
  }
}

TEST(Feed, CountsBodiesFromItsStartAndStopsAtItsCount) {
  Lab lab = Lab::space();
  Feed feed{.bodies = shower(), .count_rate = 100, .during = {.from = 0.5}};
  feed.bodies.count = 70;
  lab.add_feed(feed);
  for (const std::size_t expected : {0U, 50U, 70U, 70U}) {
    lab.run_for(0.5);
    EXPECT_EQ(lab.bodies().size(), expected);
  }
}

TEST(Feed, WithoutARateItSpreadsItsCountOrAddsItAtOnce) {
  Fill bodies = shower();
  bodies.count = 60;
  Lab spread = Lab::space();
  spread.add_feed({.bodies = bodies, .during = {0, 1}});
  spread.run_for(0.5);
  EXPECT_EQ(spread.bodies().size(), 30);
  spread.run_for(1);
  EXPECT_EQ(spread.bodies().size(), 60);

  Lab at_once = Lab::space();
  at_once.add_feed({.bodies = bodies, .during = {.from = 0.2}});
  at_once.run(1, 0.19);
  EXPECT_EQ(at_once.bodies().size(), 0);
  at_once.run(1, 0.02);
  EXPECT_EQ(at_once.bodies().size(), 60);
}

TEST(Feed, ThatAddsAllAtOnceDoesSoAtItsStartWhateverTheStep) {
  for (const int steps : {1, 7, 60}) {
    for (const double from : {0.0, 0.4}) {
      Lab lab = Lab::space();
      lab.set(&WorldSettings::gravity, {0, -g, 0});
      Feed feed{.bodies = shower(), .during = {.from = from}};
      feed.bodies.count = 1;
      lab.add_feed(feed);
      lab.run(steps, 1.0 / steps);
      EXPECT_NEAR(lab.top_speed(), 2 + g * (1 - from), 0.002 * g) << steps << " " << from;
    }
  }
}

TEST(Feed, InAWallThatOutlastsItIsRefused) {
  Lab lab = Lab::space();
  lab.set_behaviour(lab.add_plane({.offset = 9}), {.during = {.until = 2}});
  const auto add_until = [&](double until) {
    lab.add_feed({.bodies = shower(), .count_rate = 1, .during = {.until = until}});
  };
  EXPECT_TRUE(refuses(lab, {"feed", "no room"}, [&] { add_until(2); }));
  add_until(3);
  EXPECT_EQ(lab.feeds().size(), 1);
}

TEST(Feed, WaitsWhileItIsChokedAndThenCatchesUp) {
  Lab lab = Lab::space();
  lab.set_behaviour(lab.add(moving_as(Motion::fixed, {.shape = Box{{1, 1, 1}}})), {.during = {.until = 0.5}});
  lab.add_feed({.bodies = shower(), .count_rate = 60});
  lab.run_for(0.45);
  EXPECT_EQ(lab.bodies().size(), 1);
  lab.run_for(0.55);
  EXPECT_EQ(lab.flows()[0].count, 60);
  EXPECT_NEAR(lab.flows()[0].choked, 0.5, 2 * Lab::dt);
}

TEST(Feed, ThatAsksTooMuchNeverOverlapsBodies) {
  Lab lab = with_sides(Lab::space(), square_cell(0.5));
  lab.add_feed({.bodies = {.region = Field::box({0.25, 0.2, 0.25}), .size = {{0.1, 0.1}}}, .mass_rate = 1e9});
  lab.run(5);
  EXPECT_GT(lab.bodies().size(), 35);
  EXPECT_EQ(lab.top_speed(), 0);
  EXPECT_EQ(lab.touching_pairs(), 0);
  EXPECT_NEAR(lab.flows()[0].choked, lab.time(), 1e-9);
}

TEST(Feed, BadOnesAreRefused) {
  Lab lab = Lab::floor();
  const auto adding = [&](const Feed& feed) { return [&lab, feed] { lab.add_feed(feed); }; };
  EXPECT_TRUE(refuses(lab, {"feed", "no room"},
                      adding({.bodies = {.region = Field::sphere(0.4).moved({0, 5, 0})}, .count_rate = 1})));
  EXPECT_TRUE(refuses(lab, {"feed", "no room"},
                      adding({.bodies = {.region = Field::sphere(2).moved({0, -5, 0})}, .count_rate = 1})));
  EXPECT_TRUE(
      refuses(lab, {"feed", "must have an end"}, adding({.bodies = {.region = Field::half_space()}, .count_rate = 1})));
  EXPECT_TRUE(refuses(lab, {"mass_rate", "count_rate"}, adding({.bodies = shower()})));
  EXPECT_TRUE(refuses(lab, {"cannot both"}, adding({.bodies = shower(), .mass_rate = 1, .count_rate = 1})));
  EXPECT_TRUE(refuses(lab, {"mass_rate"}, adding({.bodies = shower(), .mass_rate = -1})));
  EXPECT_TRUE(
      refuses(lab, {"until", "later than from"}, adding({.bodies = shower(), .mass_rate = 1, .during = {2, 1}})));
  EXPECT_TRUE(lab.feeds().empty());
}

TEST(Outlet, RemovesWhatTheFeedAddedAndCountsIt) {
  Lab lab = Lab::space();
  lab.add_feed({.bodies = shower(), .count_rate = 100, .during = {.until = 1}});
  lab.add_outlet({.region = Field::half_space({0, 1, 0}, -1), .name = "bin"});
  lab.run_for(1);
  // The beads take half a second to get there.
  EXPECT_NEAR(static_cast<double>(lab.flows()[1].count), 50, 4);
  EXPECT_EQ(lab.flows()[1].count + lab.bodies().size(), 100);
  lab.run_for(1);
  EXPECT_EQ(lab.bodies().size(), 0);
  EXPECT_EQ(lab.flows()[1].name, "bin");
  EXPECT_NEAR(lab.flows()[1].mass, 100 * std::numbers::pi / 6, 1e-4);
}

TEST(Outlet, GoesByTheCentresPathHoweverFast) {
  Lab lab = Lab::space();
  lab.add_outlet({.region = Field::box({0.01, 1, 1})});
  const BodyId through = lab.add(ball({-5, 0, 0}, {1000, 0, 0}));
  const BodyId grazing = lab.add(ball({-5, 1.1, 0}, {1000, 0, 0}));
  const BodyId scenery = lab.add(moving_as(Motion::kinematic, {.shape = Sphere{0.1}, .position = {0, -0.8, 0}}));
  lab.run(1);
  EXPECT_FALSE(lab.contains(through));
  EXPECT_TRUE(lab.contains(grazing));
  EXPECT_TRUE(lab.contains(scenery));
}

TEST(Outlet, RepeatsInAPeriodicWorld) {
  // In the cell, each of these slabs lies beyond x = 4 and before x = -3.
  for (const double middle : {5.5, -4.5, 35.5}) {
    Lab lab = with_sides(Lab::space(), square_cell(10));
    lab.add_outlet({.region = Field::box({1.5, 9, 99}).moved({middle, 0, 0})});
    const std::array doomed{lab.add(ball({4.5, 0, 0})), lab.add(ball({-3.5, 0, 0})),
                            lab.add(ball({-2.8, 2, 0}, {-1, 0, 0})), lab.add(ball({0, 4, 0}, {500, 0, 0}))};
    const std::array spared{lab.add(ball({3.5, 6, 0}, {0, 0, 30})), lab.add(ball({-2.5, 8, 0}, {8, 0, 0}))};
    lab.run_for(0.5);
    for (const BodyId id : doomed) EXPECT_FALSE(lab.contains(id)) << middle << " " << id;
    for (const BodyId id : spared) EXPECT_TRUE(lab.contains(id)) << middle << " " << id;
  }
}

TEST(Outlet, ThatIsWiderThanTheCellDoesNotRepeat) {
  Lab lab = with_sides(Lab::space(), square_cell(10));
  lab.add_outlet({.region = Field::half_space({1, 0, 0}, -4.99)});
  const BodyId waiting = lab.add(ball({4.9, 0, 0}));
  const BodyId crossing = lab.add(ball({4.9, 2, 0}, {20, 0, 0}));
  lab.run(1);
  EXPECT_TRUE(lab.contains(waiting));
  EXPECT_FALSE(lab.contains(crossing));
}

TEST(Outlet, IsOpenOnlyInItsTimeAndTakesSleepers) {
  Lab lab = Lab::floor();
  lab.set(&WorldSettings::sleep, true);
  lab.add_outlet({.region = Field::sphere(1), .during = {2, 3}});
  const BodyId sleeper = lab.add(cube({0, 0.5, 0}));
  lab.run_for(1.95);
  EXPECT_TRUE(lab.asleep(sleeper));
  lab.run_for(0.1);
  EXPECT_FALSE(lab.contains(sleeper));
  lab.run_for(1);
  const BodyId late = lab.add(cube({0, 0.5, 0}));
  lab.run_for(0.1);
  EXPECT_TRUE(lab.contains(late));
}

}  // namespace
}  // namespace throng::test
