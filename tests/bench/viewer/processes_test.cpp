// The viewer in worlds with feeds, outlets, periodic sides, and walls that come and go.
#include "bench/viewer/contact_marks.hpp"
#include "bench/viewer/view.hpp"
#include "tests/bench/viewer/checks.hpp"

namespace throng::viewer {
namespace {

Aabb box_of_lines(const Outline& outline) {
  Aabb box;
  for (const auto& line : outline.lines) {
    for (const Vec3d& end : line) box.include(end);
  }
  return box;
}

TEST(Outlines, FollowTheCellAndTheRegions) {
  World world({.threads = 1, .periodic = {.x = Ends{-3, 3}}});
  world.add_feed(
      {.bodies = {.region = Field::sphere(1), .body = {.shape = Sphere{0.1}}}, .count_rate = 1, .during = {1, 2}});
  world.add_outlet({.region = Field::box({1e3, 1, 1}).moved({0, -3, 0})});
  const std::vector<Outline> outlines = outlines_of(world, Aabb::cube({}, 5));
  ASSERT_EQ(outlines.size(), 3);
  EXPECT_TRUE(near(box_of_lines(outlines[0]).high, {3, 5, 5}, 0));
  EXPECT_TRUE(near(box_of_lines(outlines[1]).size(), all(2), 0.05));
  for (const auto& [from, to] : outlines[1].lines) EXPECT_NEAR(length(from), 1, 0.02);
  EXPECT_EQ(outlines[1].colour_at(1.5), feed_colour);
  EXPECT_EQ(outlines[1].colour_at(2), idle_colour);
  EXPECT_EQ(outlines[2].lines.size(), 12);
  EXPECT_TRUE(near(box_of_lines(outlines[2]).low, {-6, -4, -1}, 1e-6));
}

TEST(ViewedProcess, AnEmptyWorldIsFramedByItsFeedWhoseBodiesThenShow) {
  EmptyPlayer player;
  player.world().add_feed(
      {.bodies = {.region = Field::box(all(0.02)).moved({7, 0, 0}), .size = SizeRange{0.002, 0.002}, .count = 20}});
  const Catalogue before = catalogue_of(player.world());
  EXPECT_NEAR(before.grain(), 0.001, 1e-9);
  EXPECT_TRUE(near(before.extent(player.world()).high, {7.02, 0.02, 0.02}, 1e-6));
  ASSERT_TRUE(player.step());
  View view;
  view.fit(player, 1);
  EXPECT_EQ(view.compose(player).batches[stock_ball].solid.size(), 20);
}

TEST(ViewedProcess, TheBackdropFollowsPlanesThatComeAndGo) {
  EmptyPlayer player;
  World& world = player.world();
  world.add({.position = {0, 3, 0}});
  const double soon = 1.5 * player.dt();
  world.set_behaviour(world.add_plane({}), {.during = {.until = soon}});
  world.set_behaviour(world.add_plane({.normal = x_axis, .offset = -1}), {.during = {.from = soon}});
  ASSERT_TRUE(player.step());
  View view;
  view.fit(player, 1);
  EXPECT_TRUE(view.compose(player).floor);
  EXPECT_TRUE(view.compose(player).panes.model->triangles.empty());
  ASSERT_TRUE(player.step());
  EXPECT_FALSE(view.compose(player).floor);
  EXPECT_FALSE(view.compose(player).panes.model->triangles.empty());
}

TEST(ViewedProcess, ThePointerPicksNoImageOutsideTheCell) {
  World world({.threads = 1, .periodic = {.x = Ends{0, 4}}});
  const BodyId ball = world.add({.position = {2, 0, 0}});
  const Catalogue catalogue = catalogue_of(world);
  EXPECT_FALSE(pick(world, catalogue, {{6, 0, 10}, -z_axis}, false));
  const std::optional<CastHit> hit = pick(world, catalogue, {{21, 0, 0}, -x_axis}, false);
  ASSERT_TRUE(hit);
  EXPECT_EQ(hit->body, ball);
  EXPECT_NEAR(hit->distance, 18.5, 1e-4);
}

TEST(ViewedProcess, WhatRidesABeltDoesNotSlideOnIt) {
  World world({.threads = 1});
  world.set_behaviour(world.add_plane({}), {.surface_velocity = {1, 0, 0}});
  world.add({.shape = Box{}, .position = {0, 0.5, 0}, .velocity = {1, 0, 0}});
  for (int step = 0; step < 10; ++step) world.step(step_length);
  EXPECT_LT(length(contact_marks(world, {}, 4).at(0).tangential_velocity), 0.01);
}

}  // namespace
}  // namespace throng::viewer
