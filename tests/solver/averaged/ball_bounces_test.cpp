#include <array>
#include <cmath>
#include <random>

#include "tests/support/support.hpp"

namespace throng::test {
namespace {

/// Newton's rule for two bodies on a line.
void collide(double& first, double first_mass, double& second, double second_mass, double restitution) {
  const double impulse = (1 + restitution) * (first - second) / (1 / first_mass + 1 / second_mass);
  first -= impulse / first_mass;
  second += impulse / second_mass;
}

/// Both outer balls arrive within one substep. Taken as one impact, they would leave at other speeds.
TEST(BallBounces, ComeInTheOrderOfTheirTimes) {
  std::mt19937 random(7);
  std::uniform_real_distribution<double> share(0, 1);
  for (int trial = 0; trial < 20; ++trial) {
    const double restitution = 0.6 + 0.4 * share(random);
    const std::array<double, 3> masses{1 + share(random), 30 + 100 * share(random), 1 + share(random)};
    std::array<double, 3> speeds{2 + share(random), 0, -2 - share(random)};
    Lab lab = Lab::space(frictionless(restitution));
    const double substep = 1.0 / 60 / lab.settings().substeps;
    const std::array<double, 3> places{-1 - speeds[0] * 0.2 * substep, 0, 1 - speeds[2] * 0.7 * substep};
    std::array<BodyId, 3> balls;
    for (std::size_t i = 0; i < 3; ++i)
      balls[i] = lab.add({.position = {places[i], 0, 0}, .velocity = {speeds[i], 0, 0}, .mass = masses[i]});
    lab.run_for(0.1);

    collide(speeds[0], masses[0], speeds[1], masses[1], restitution);
    collide(speeds[1], masses[1], speeds[2], masses[2], restitution);
    for (std::size_t i = 0; i < 3; ++i) EXPECT_NEAR(lab.velocity(balls[i]).x, speeds[i], 1e-4) << trial;
  }
}

TEST(BallBounces, PartTwoBallsAlikeThatAreMetAtOnce) {
  Lab lab = Lab::space(frictionless(1));
  const BodyId striker = lab.add({.position = {-2, 0, 0}, .velocity = {3, 0, 0}});
  const BodyId left = lab.add({.position = {0, 0.5, 0}});
  const BodyId right = lab.add({.position = {0, -0.5, 0}});
  lab.run_for(0.6);
  // Momentum and energy leave the striker a fifth of its speed, backwards.
  EXPECT_NEAR(lab.velocity(striker).x, -0.6, 0.01);
  EXPECT_NEAR(lab.velocity(left).x, 1.8, 0.01);
  EXPECT_NEAR(lab.velocity(right).x, 1.8, 0.01);
}

/// A ball slides from near the top of a fixed one. Until it leaves, it keeps its energy.
TEST(RidingBall, LosesNoEnergyToTheTurningOfItsNormal) {
  Lab lab = Lab::space(frictionless(0));
  lab.set(&WorldSettings::gravity, Vec3d{0, -g, 0});
  lab.add({.motion = Motion::fixed});
  const Vec3d start{std::sin(0.1), std::cos(0.1), 0};
  const BodyId rider = lab.add({.position = start});
  while (lab.position(rider).y > 0.7) lab.run_for(1.0 / 60);
  const double fall = start.y - lab.position(rider).y;
  EXPECT_NEAR(dot(lab.velocity(rider), lab.velocity(rider)) / (2 * g * fall), 1, 0.005);
}

}  // namespace
}  // namespace throng::test
