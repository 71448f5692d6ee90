// Scene files in which energy or a body could get away.
#include <cmath>
#include <sstream>

#include "tests/bench/command/command.hpp"

namespace throng::test {
namespace {

using HardScenes = Command;

/// Over the kinetic energy at the start.
double change_of_energy(const Json& report) {
  const auto energy = [](const Json& totals) {
    return totals["kinetic_energy"].get<double>() + totals["potential_energy"].get<double>();
  };
  return (energy(report["totals_end"]) - energy(report["totals_start"])) /
         report["totals_start"]["kinetic_energy"].get<double>();
}

TEST_F(HardScenes, ASqueezedCapsuleAddsNoEnergy) {
  for (const std::string steps : {"1", "2", "30"}) {
    EXPECT_LT(change_of_energy(report("run '" THRONG_TEST_DATA "/squeezed_capsule.json' --steps " + steps)), 0)
        << steps;
  }
}

TEST_F(HardScenes, PenaltyKeepsTheEnergyOfElasticBodiesWithRollingFriction) {
  EXPECT_NEAR(change_of_energy(report("run '" THRONG_TEST_DATA "/elastic_medley.json' --steps 200")), 0, 0.07);
}

TEST_F(HardScenes, AFastCompoundStaysInItsRoomInFewRounds) {
  const Json result = report("run '" THRONG_TEST_DATA "/fast_compound.json' --state end.csv");
  EXPECT_LT(result["rounds_max"], 100);
  const std::string table = read("end.csv");
  std::istringstream last_row(table.substr(table.rfind("\n6,") + 3));
  for (int axis = 0; axis < 3; ++axis) {
    double place = 0;
    char comma = 0;
    ASSERT_TRUE(last_row >> place >> comma);
    EXPECT_LT(std::abs(place), 50);
  }
}

}  // namespace
}  // namespace throng::test
