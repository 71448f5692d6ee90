// The length of a run and of its steps, and what the report says of overlap and substeps.
#include "tests/bench/command/command.hpp"

namespace throng::test {
namespace {

using RunTime = Command;

const std::string steel_on_wood = R"({"planes": [{}], "bodies": [
  {"shape": "box", "half_extents": [0.1, 0.1, 0.1], "position": [0, 0.1, 0], "material": "wood"},
  {"shape": "box", "position": [0, 0.7, 0], "material": "metal"}]})";

TEST_F(RunTime, AFlagGoesBeforeTheScenesDuration) {
  write("scene.json", R"({"duration": 0.5, "dt": 0.01, "bodies": [{"mass": 2}]})");
  EXPECT_EQ(report("run scene.json")["steps"], 50);
  EXPECT_EQ(report("run scene.json --steps 7")["steps"], 7);
  EXPECT_EQ(report("run scene.json --time 0.2")["steps"], 20);
  EXPECT_EQ(report("run scene.json --time 0")["steps"], 0);
  EXPECT_EQ(report("run scene.json --time 0.001")["steps"], 1);
  const Json finer = report("run scene.json --dt 0.002");
  EXPECT_EQ(finer["steps"], 250);
  EXPECT_EQ(finer["dt"], 0.002);
  EXPECT_NEAR(finer["totals_end"]["momentum"][1].get<double>(), -2 * 9.81 * 0.5, 1e-4);
}

TEST_F(RunTime, BadTimesAreRefusedByName) {
  write("scene.json", "{}");
  write("backwards.json", R"({"duration": -1})");
  expect_failure("run backwards.json", 2, "duration must not be negative");
  for (const std::string flag :
       {"--dt 0", "--dt -1", "--dt nan", "--dt 1/60", "--time -1", "--time inf", "--time 2s"}) {
    expect_failure("run scene.json " + flag, 2, flag.substr(0, flag.find(' ')));
  }
  expect_failure("run scene.json --time 1 --steps 5", 2, "--time");
  expect_failure("run scene.json --time 1e15 --dt 1e-9", 2, "--time");
  expect_failure("run scene.json --max-substeps 5", 2, "max_substeps");
}

TEST_F(RunTime, TheReportGivesOverlapAndSubsteps) {
  write("scene.json", steel_on_wood);
  const Json result = report("run scene.json --time 2");
  EXPECT_GT(result["overlap"]["mean"], 0);
  EXPECT_LE(result["overlap"]["mean"], result["overlap"]["p99"]);
  EXPECT_LE(result["overlap"]["p99"], result["overlap"]["max"]);
  EXPECT_LT(result["overlap"]["max"], 0.02);
  EXPECT_GT(result["substeps_taken"]["max"], 100);
  EXPECT_EQ(result["warnings"], Json::array());
}

TEST_F(RunTime, ALimitThatKeptAStepFromItsToleranceIsNamed) {
  write("scene.json", steel_on_wood);
  const Outcome outcome = call("run scene.json --time 1 --max-substeps 12 --json");
  EXPECT_EQ(outcome.status, 0);
  const Json result = Json::parse(outcome.output);
  EXPECT_EQ(result["substeps_taken"]["max"], 12);
  ASSERT_EQ(result["warnings"].size(), 1);
  const std::string warning = result["warnings"][0];
  EXPECT_THAT(warning, HasSubstr("max_substeps = 12"));
  EXPECT_THAT(outcome.errors, HasSubstr(warning));
}

}  // namespace
}  // namespace throng::test
