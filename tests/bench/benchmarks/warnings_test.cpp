#include <string>

#include "tests/bench/command/command.hpp"

namespace throng::test {
namespace {

#ifdef THRONG_HAS_BENCHMARKS
TEST_F(Command, BenchGivesNoNeedlessWarning) {
  for (const std::string flag : {"", "--benchmark_min_time=0.001", "--benchmark_min_time=0.001s"}) {
    const Outcome outcome = call("bench --bodies 100 --benchmark_filter=^kernel/bases/scalar/1024/ " + flag);
    EXPECT_EQ(outcome.status, 0) << flag;
    EXPECT_THAT(outcome.output, HasSubstr("kernel/bases/scalar/1024/"));
    EXPECT_THAT(outcome.errors, HasSubstr("throng_version"));
    EXPECT_THAT(outcome.output + outcome.errors, testing::Not(testing::ContainsRegex("DEBUG|min_time")));
  }
}
#endif

}  // namespace
}  // namespace throng::test
