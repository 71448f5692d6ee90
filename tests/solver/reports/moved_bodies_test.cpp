// The bodies that a step moved, against their poses before and after it.
#include <algorithm>
#include <cmath>
#include <map>

#include "tests/solver/methods/under_method.hpp"

namespace throng::test {
namespace {

using MovedIds = std::vector<BodyId>;

MovedIds sorted_moved(const World& world) {
  MovedIds ids(world.moved_bodies().begin(), world.moved_bodies().end());
  std::ranges::sort(ids);
  return ids;
}

/// Takes a step, and returns the bodies whose poses it changed.
MovedIds displaced_by_step(Lab& lab) {
  std::map<BodyId, BodyState> before;
  for (const BodyId id : lab.bodies().ids) before[id] = lab.state(id);
  lab.run(1);
  MovedIds ids;
  for (const auto& [id, was] : before) {
    if (!lab.contains(id)) continue;
    if (lab.state(id).position != was.position || lab.state(id).orientation != was.orientation) ids.push_back(id);
  }
  return ids;
}

TEST(MovedBodies, AreTheDynamicAndTheMovingKinematicOnes) {
  for (const Method method : available_methods()) {
    Lab lab = under(method, Lab::floor());
    lab.add({.position = {0, 5, 0}, .motion = Motion::fixed});
    lab.add({.position = {3, 5, 0}, .motion = Motion::kinematic});
    const BodyId lift = lab.add({.position = {6, 5, 0}, .velocity = {0, 1, 0}, .motion = Motion::kinematic});
    const BodyId fan = lab.add({.position = {9, 5, 0}, .spin = {0, 1, 0}, .motion = Motion::kinematic});
    const BodyId falling = lab.add(ball({12, 5, 0}));
    EXPECT_TRUE(lab.moved_bodies().empty());
    lab.run(1);
    EXPECT_EQ(sorted_moved(lab), (MovedIds{lift, fan, falling})) << to_string(method);
    lab.set_state(lift, {.position = {6, 5, 0}});
    EXPECT_EQ(sorted_moved(lab), (MovedIds{lift, fan, falling}));
    lab.run(1);
    EXPECT_EQ(sorted_moved(lab), (MovedIds{fan, falling}));
  }
}

TEST(MovedBodies, HaveABodyInTheStepsInWhichItFallsAsleepAndIsWoken) {
  Lab lab = Lab::floor();
  lab.set(&WorldSettings::sleep, true);
  const BodyId box = lab.add(cube({0, 0.5, 0}));
  for (int step = 0; step < 200 && !lab.asleep(box); ++step) lab.run(1);
  ASSERT_TRUE(lab.asleep(box));
  EXPECT_EQ(sorted_moved(lab), MovedIds{box});
  lab.run(1);
  EXPECT_TRUE(lab.moved_bodies().empty());
  const BodyId shot = lab.add(ball({-1.05, 0.5, 0}, {10, 0, 0}));
  EXPECT_TRUE(lab.moved_bodies().empty());
  lab.run(1);
  EXPECT_EQ(sorted_moved(lab), (MovedIds{box, shot}));
}

TEST(MovedBodies, LeaveOutWhatHasBeenRemovedOrAddedSince) {
  Lab lab = Lab::floor();
  const BodyId first = lab.add(ball({0, 5, 0}));
  const BodyId second = lab.add(ball({3, 5, 0}));
  lab.remove(lab.add(ball({6, 5, 0})));
  lab.run(1);
  EXPECT_EQ(sorted_moved(lab), (MovedIds{first, second}));
  lab.remove(first);
  const BodyId late = lab.add(ball({9, 5, 0}));
  EXPECT_EQ(sorted_moved(lab), MovedIds{second});
  lab.run(1);
  EXPECT_EQ(sorted_moved(lab), (MovedIds{second, late}));
  lab.remove(lab.moved_bodies());
  EXPECT_TRUE(lab.moved_bodies().empty());
}

TEST(MovedBodies, HaveAWallThatItsScheduleStopsWithinTheStep) {
  Lab lab = Lab::space();
  const BodyId wall = lab.add({.velocity = {1, 0, 0}, .motion = Motion::kinematic});
  lab.set_behaviour(wall, {.schedule = {{.time = 0.5 * Lab::dt, .velocity = Vec3d{}}}});
  EXPECT_EQ(displaced_by_step(lab), MovedIds{wall});
  EXPECT_EQ(sorted_moved(lab), MovedIds{wall});
  lab.run(1);
  EXPECT_TRUE(lab.moved_bodies().empty());
}

TEST(MovedBodies, AStepThatFailsLeavesThemAsTheyWere) {
  Lab lab = Lab::floor();
  const BodyId body = lab.add(ball({0, 5, 0}));
  lab.run(1);
  lab.add(ball({9, 5, 0}, {1e30, 0, 0}));
  EXPECT_THROW(lab.run(1), StepError);
  EXPECT_EQ(sorted_moved(lab), MovedIds{body});
}

TEST(MovedBodies, HoldAllThatWasDisplacedAndNothingThatSleptOnAndSurviveCheckpoints) {
  Random random(11);
  Lab lab = Lab::floor();
  lab.set(&WorldSettings::sleep, true);
  lab.add(random_crowd(random, 6, 2, add_random_materials(lab, random, 0.3)));
  for (int i = 0; i < 4; ++i) add_stack(lab, 2, {10.0 + 3 * i, 0, 0});
  std::size_t left_out = 0;
  for (int step = 0; step < 130; ++step) {
    if (step % 30 == 29)
      lab.add({.shape = Sphere{0.05}, .position = {7 + std::floor(step / 10.0), 3, 0}, .velocity = {0, -30, 0}});
    if (step % 37 == 36) lab.remove(lab.bodies().ids.back());
    MovedIds awake;
    std::ranges::copy_if(lab.bodies().ids, std::back_inserter(awake), [&](BodyId id) { return !lab.asleep(id); });
    const MovedIds displaced = displaced_by_step(lab);
    const MovedIds moved = sorted_moved(lab);
    ASSERT_TRUE(std::ranges::includes(moved, displaced)) << step;
    ASSERT_EQ(std::ranges::adjacent_find(moved), moved.end());
    for (const BodyId id : moved) {
      ASSERT_TRUE(std::ranges::count(awake, id) + std::ranges::count(displaced, id) > 0 || !lab.asleep(id)) << step;
    }
    left_out += lab.bodies().ids.size() - moved.size();
    if (step % 8 != 0) continue;
    World copy;
    copy.restore(lab.save());
    ASSERT_TRUE(std::ranges::equal(copy.moved_bodies(), lab.moved_bodies()));
    const RollbackPoint point = copy.rollback_point();
    copy.step(Lab::dt);
    copy.roll_back(point);
    ASSERT_TRUE(std::ranges::equal(copy.moved_bodies(), lab.moved_bodies()));
  }
  EXPECT_GT(left_out, 100);
}

}  // namespace
}  // namespace throng::test
