// Scenes in which a step could feed energy in.
#include "bench/validation/props.hpp"
#include "tests/support/support.hpp"

namespace throng::test {
namespace {

TEST(Energy, AHeavyBallThatSqueezesAWhirlingCapsuleAddsNone) {
  Random random(1);
  for (int trial = 0; trial < 12; ++trial) {
    Lab lab = open_air({0.5, 0.5, 0.02, 0.9});
    lab.add(fixed({.shape = level_ground(3)}));
    lab.add({Capsule{0.06, 0.2}, {0.1, 0.27, 0}, random.rotation(), {4, -7.8, -1.3}, random.direction() * 60, 3.5});
    lab.add({.shape = Particle{0.58}, .position = {0, 1.12, 0}, .velocity = {0, -7.6, -2.5}, .mass = 2400});
    const double at_first = lab.energy();
    for (int step = 0; step < 8; ++step) {
      const double before = lab.energy();
      lab.run(1);
      EXPECT_LT(lab.energy(), before + 2e-3 * at_first) << trial << " in step " << step;
    }
  }
}

TEST(Energy, AnElasticPointOnAFieldKeepsItsHeight) {
  for (const double height : {0.05, 1.0, 7.0}) {
    Lab lab = open_air(frictionless(1));
    lab.add(fixed({.shape = Field::half_space()}));
    lab.add({.shape = Particle{}, .position = {0, height, 0}, .mass = 1});
    lab.run_for(10);
    EXPECT_NEAR(lab.energy() / (g * height), 1, 0.01) << height;
  }
}

}  // namespace
}  // namespace throng::test
