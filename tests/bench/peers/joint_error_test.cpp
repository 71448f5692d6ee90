#include "bench/peers/joint_error.hpp"

#include <array>
#include <cmath>

#include <gtest/gtest.h>

#include "bench/peers/trial.hpp"
#include "bench/scenes/scenes.hpp"

namespace throng::bench {
namespace {

/// A joint between two bodies, all placed at random.
struct Knuckle {
  std::array<Pose, 2> poses;
  JointDefinition joint;
  Vec3d across;  ///< A unit vector that is square to the axis.

  Knuckle(Random& random, const JointDefinition& kind) : joint(kind) {
    for (Pose& pose : poses) pose = {random.in_cube(-5, 5), random.rotation()};
    joint.anchor = random.in_cube(-5, 5);
    joint.axis = random.direction();
    across = cross(joint.axis, random.direction());
    across = across / std::sqrt(dot(across, across));
  }

  static Quatd turn_about(const Vec3d& axis, double angle) {
    const Vec3d v = axis * std::sin(angle / 2);
    return {std::cos(angle / 2), v.x, v.y, v.z};
  }

  /// Once a has twisted and then swung about the anchor, and been shifted.
  [[nodiscard]] JointError error_after(double twist, double swing, const Vec3d& shift = {}) const {
    const Link link = Link::between(0, poses[0], 1, poses[1], joint);
    const Quatd turn = turn_about(across, swing) * turn_about(joint.axis, twist);
    const Pose moved{joint.anchor + rotate(turn, poses[0].position - joint.anchor) + shift,
                     turn * poses[0].orientation};
    return joint_error({&link, 1}, std::array{moved, poses[1]});
  }
};

TEST(JointError, IsTheGapAndTheAnglePastALimit) {
  Random random(1);
  for (int i = 0; i < 100; ++i) {
    const Knuckle ball(random, {.limits = JointLimits{-0.2, 1}, .cone = 0.5});
    EXPECT_NEAR(ball.error_after(0.9, 0.4).max_gap, 0, 1e-12);
    EXPECT_NEAR(ball.error_after(0.9, 0.4, {0.3, 0, -0.4}).max_gap, 0.5, 1e-12);
    EXPECT_EQ(ball.error_after(0.9, 0.4).max_excess, 0);
    EXPECT_NEAR(ball.error_after(1.25, 0.4).max_excess, 0.25, 1e-12);
    EXPECT_NEAR(ball.error_after(-0.9, 0.4).max_excess, 0.7, 1e-12);
    EXPECT_NEAR(ball.error_after(0.9, -0.8).max_excess, 0.3, 1e-12);
    EXPECT_NEAR(Knuckle(random, {.kind = JointKind::hinge}).error_after(3, 0.1).max_excess, 0.1, 1e-12);
    EXPECT_EQ(Knuckle(random, {}).error_after(3, 2).max_excess, 0);
    EXPECT_EQ(ball.error_after(0, 0, {NAN, 0, 0}).mean_gap, unlimited);
  }
}

TEST(JointError, HasTheMeanAndTheGreatest) {
  const std::array links{Link::between(0, {}, 2, {}, {}), Link::between(1, {}, 2, {}, {})};
  const JointError error = joint_error(links, std::array{Pose{{1, 0, 0}}, Pose{{0, 3, 0}}, Pose{}});
  EXPECT_EQ(error.mean_gap, 2);
  EXPECT_EQ(error.max_gap, 3);
}

Trial jointed_trial(const char* name, std::size_t bodies) {
  return trial_of(name, make_scene(*find_built_in_scene(name), bodies, 1, {.threads = 1}));
}

TEST(JointError, ScenesStartWithNoneAndKeepTheirFilters) {
  for (const char* name : {"net", "ragdolls", "bridge"}) {
    const Trial trial = jointed_trial(name, 42);
    const JointError error = joint_error(trial.links, trial.poses());
    EXPECT_LT(error.max_gap + error.max_excess, 1e-5) << name;
    EXPECT_EQ(score(trial.bodies, surroundings_of(trial, 0, true)).overlaps, 0) << name;
    EXPECT_EQ(trial.collisions, name != std::string("net"));
  }
  const Trial ragdolls = jointed_trial("ragdolls", 42);
  EXPECT_EQ(ragdolls.links.size(), 3 * 13);
  EXPECT_EQ(ragdolls.apart.size(), 3);
  EXPECT_GT(score(ragdolls.bodies, {}).overlaps, 0);
}

}  // namespace
}  // namespace throng::bench
