#include <numbers>

#include "tests/solver/processes/grains.hpp"

namespace throng::test {
namespace {

constexpr double work_of_adhesion = 0.5;
constexpr Surface tacky{.adhesion = work_of_adhesion};

constexpr double pull_off(double radius) { return 1.5 * std::numbers::pi * work_of_adhesion * radius; }

TEST(Adhesion, TwoGrainsPartAtThePullOffForce) {
  for (const double share : {0.95, 1.05}) {
    Lab lab = Lab::space(tacky);
    const BodyId small = lab.add({.shape = Sphere{0.001}, .position = {-0.001, 0, 0}});
    const BodyId large = lab.add({.shape = Sphere{0.003}, .position = {0.003, 0, 0}});
    lab.run(3);
    const Vec3d pull{share * pull_off(0.00075), 0, 0};
    // It is raised slowly, or the contact would ring and overshoot.
    for (int step = 1; step <= 20; ++step) {
      lab.set_steady_force(small, {.force = pull * (-step / 20.0)});
      lab.set_steady_force(large, {.force = pull * (step / 20.0)});
      lab.step(0.002);
    }
    lab.run(10, 0.002);
    EXPECT_EQ(lab.position(large).x - lab.position(small).x < 0.00402, share < 1) << share;
    EXPECT_TRUE(near(lab.totals().momentum, {}, 1e-8));
  }
}

TEST(Adhesion, AGrainHangsFromACeilingUnlessItIsTooHeavy) {
  for (const double share : {0.9, 1.1}) {
    Lab lab = Lab::space(tacky);
    lab.set(&WorldSettings::gravity, {0, -g, 0});
    lab.set(&WorldSettings::sleep, true);
    lab.set_behaviour(lab.add_plane({.normal = {0, -1, 0}}), {.name = "ceiling"});
    const double weight = share * pull_off(0.005);
    const BodyId grain = lab.add({.shape = Sphere{0.005}, .position = {0, -0.005, 0}, .mass = weight / g});
    lab.run_for(1);
    EXPECT_EQ(lab.position(grain).y > -0.00502, share < 1) << share;
    EXPECT_NEAR(load_over(lab, "ceiling", 0.5).force.y, share < 1 ? -weight : 0, 0.01 * weight);
  }
}

TEST(Adhesion, AddsToTheLoadThatFrictionGoesBy) {
  Lab lab = Lab::floor(tacky);
  const double mass = pull_off(0.005) / g;
  // With so much inertia it slides, and does not roll.
  const BodyId grain = lab.add({.shape = Sphere{0.005},
                                .position = {0, 0.005, 0},
                                .velocity = {2, 0, 0},
                                .mass = mass,
                                .inertia = Vec3d{1e-4, 1e-4, 1e-4}});
  lab.run_for(0.1);
  EXPECT_NEAR(lab.velocity(grain).x, 2 - 0.5 * 2 * g * 0.1, 0.02);
}

TEST(Adhesion, DoesNotReachAcrossAGap) {
  Lab lab = Lab::space(tacky);
  lab.add({.shape = Sphere{0.001}});
  lab.add({.shape = Sphere{0.001}, .position = {0.00202, 0, 0}});
  lab.run(10);
  EXPECT_EQ(lab.top_speed(), 0);
}

/// The rates at which a ball on a floor loses a spin about the vertical, and its rolling speed.
std::pair<double, double> slowing_of(const Surface& surface) {
  Lab lab = Lab::floor(surface);
  const BodyId top = lab.add({.position = {0, 0.5, 0}, .spin = {0, 10, 0}});
  const BodyId roller = lab.add({.position = {0, 0.5, 5}, .velocity = {3, 0, 0}, .spin = {0, 0, -6}});
  lab.run_for(1);
  return {10 - lab.spin(top).y, 3 - lab.velocity(roller).x};
}

TEST(TwistingFriction, ActsApartFromRollingFriction) {
  for (const auto& [rolling, twisting] :
       {std::pair{0.05, std::optional(0.0)}, {0, 0.1}, {0.05, 0.1}, {0.05, 0.02}, {0.05, std::nullopt}}) {
    const auto [of_spin, of_speed] = slowing_of({.rolling_friction = rolling, .twisting_friction = twisting});
    EXPECT_NEAR(of_spin, twisting.value_or(rolling) * g / (0.4 * 0.5), 0.03) << rolling;
    EXPECT_NEAR(of_speed, rolling * g / 1.4, 0.005) << rolling;
  }
}

}  // namespace
}  // namespace throng::test
