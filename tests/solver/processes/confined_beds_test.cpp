#include <numbers>

#include "tests/solver/processes/grains.hpp"

namespace throng::test {
namespace {

/// Grains fall up to 100 diameters in a rough tube, and make a bed 45 deep. By Janssen's argument the walls then bear
/// most of the weight, with less than a liquid's thrust. Rough balls fill under 0.56 of so narrow a tube.
class ConfinedBed : public testing::TestWithParam<std::pair<double, double>> {};

TEST_P(ConfinedBed, IsNeitherCrushedNorLockedByItsLanding) {
  const auto [size, restitution] = GetParam();
  constexpr int count = 500;
  const double width = 3.4 * size;
  Lab lab = Lab::floor(rough(0.4, restitution));
  lab.add_walls(width);
  lab.set_behaviour(lab.planes()[0], {.name = "floor"});
  lab.set_behaviour(lab.planes()[1], {.name = "wall"});
  fill(lab, {.region = box_between({-width / 2, 0, -width / 2}, {width / 2, 100 * size, width / 2}),
             .size = {{size, size}},
             .count = count});
  lab.run_for(5.5 * std::sqrt(size));

  const Totals totals = lab.totals();
  const double weight = totals.mass * g;
  const double depth = 2 * totals.potential_energy / weight;
  EXPECT_LT(count * std::numbers::pi / 6 * size * size * size / (width * width * depth), 0.56);
  EXPECT_LT(lab.overlap_statistics().mean, lab.settings().overlap_tolerance / 2);
  const double thrust_of_a_liquid = totals.potential_energy / width;
  EXPECT_LT(length(load_over(lab, "wall", 0.05).force), thrust_of_a_liquid);
  EXPECT_LT(length(load_over(lab, "floor", 0.05).force), 0.5 * weight);
}

INSTANTIATE_TEST_SUITE_P(SizesAndRestitutions, ConfinedBed,
                         testing::Values(std::pair(0.005, 0.0), std::pair(0.005, 0.9), std::pair(1.0, 0.0),
                                         std::pair(0.1, 0.5)));

}  // namespace
}  // namespace throng::test
