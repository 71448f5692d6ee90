// The experiments of docs/validation.md. The two on crowds run smaller here.
#include "bench/validation/cases.hpp"

#include "bench/validation/crowds.hpp"
#include "tests/support/support.hpp"

namespace throng::validation {

// NOLINTNEXTLINE(misc-use-internal-linkage): GoogleTest finds it by the argument's namespace.
void PrintTo(const Case& each, std::ostream* out) { *out << each.name; }

namespace {

class Mechanics : public testing::TestWithParam<Case> {};

TEST_P(Mechanics, AgreesWithTheory) {
  const std::vector<Check> checks = GetParam().run();
  ASSERT_FALSE(checks.empty());
  for (const Check& check : checks) EXPECT_NEAR(check.measured, check.theory, check.tolerance) << check.quantity;
}

auto each_of(std::span<const Case> list) { return testing::ValuesIn(list.begin(), list.end()); }

INSTANTIATE_TEST_SUITE_P(Cases, Mechanics, each_of(cases()), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Sizes, Mechanics, each_of(size_cases()), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Rest, Mechanics, each_of(rest_cases()), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Motion, Mechanics, each_of(motion_cases()), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Blows, Mechanics, each_of(blow_cases()), testing::PrintToStringParamName());

TEST(Crowds, ADenseGasHasThePressureOfHardSpheres) {
  const GasResult gas = measure_gas(1000, 0.3, 240);
  EXPECT_NEAR(gas.compressibility / carnahan_starling(gas.packing_fraction), 1, 0.03);
  EXPECT_NEAR(gas.energy_kept, 1, 0.02);
}

TEST(Crowds, FrictionLoosensAPouredPile) {
  const double smooth = pour(9, 0).packing_fraction;
  const double gripping = pour(9, 0.5).packing_fraction;
  EXPECT_NEAR(smooth, 0.64, 0.025);
  EXPECT_GT(gripping, 0.55);
  EXPECT_LT(gripping, smooth - 0.02);
}

}  // namespace
}  // namespace throng::validation
