// What the report says of lost bodies and ignored settings, and the limits that end a run before it begins.
#include <array>

#include "tests/bench/command/command.hpp"

namespace throng::test {
namespace {

using testing::ElementsAre;

class Report : public Command {
 protected:
  /// The bodies that are behind planes, in or through walls, and falling.
  [[nodiscard]] std::array<int, 3> lost_in(const std::string& keys, int steps) const {
    write("scene.json", "{" + keys + "}");
    const Json run = report("run scene.json --steps " + std::to_string(steps));
    const Json& causes = run.at("lost_by");
    const std::array<int, 3> lost{causes.at("behind_planes"), causes.at("through_walls"), causes.at("falling")};
    EXPECT_EQ(run.at("lost"), lost[0] + lost[1] + lost[2]);
    return lost;
  }

  [[nodiscard]] std::vector<std::string> warnings_for(const std::string& keys, const std::string& options = "") const {
    write("scene.json", "{" + keys + "}");
    const Outcome outcome = call("run scene.json --steps 1 --json " + options);
    std::vector<std::string> warnings = Json::parse(outcome.output).at("warnings");
    for (const std::string& warning : warnings) EXPECT_THAT(outcome.errors, HasSubstr("warning: " + warning));
    return warnings;
  }

  const std::string square = R"("shape": "mesh", "vertices": [[-9, 0, -9], [-9, 0, 9], [9, 0, 9], [9, 0, -9]],
                                "triangles": [[0, 1, 2], [0, 2, 3]])";
  const std::string slab = R"("shape": "box", "half_extents": [9, 0.1, 9], "motion": "static")";
  const std::string field = R"("shape": "sdf", "field": {"shape": "box", "half_extents": [9, 0.1, 9]})";
};

TEST_F(Report, BodiesThatMissTheSceneryFallForEver) {
  for (const std::string& floor : {square, slab, field}) {
    const std::string bodies = R"("bodies": [{)" + floor + R"(}, {"position": [0, 6, 0]}, {"position": [12, 6, 0]},
      {"position": [20, 6, 0], "mass": 1, "force": [0, 10, 0]}])";
    EXPECT_THAT(lost_in(bodies, 30), ElementsAre(0, 0, 0));  // They are still above it.
    EXPECT_THAT(lost_in(bodies, 120), ElementsAre(0, 0, 1));
    EXPECT_THAT(lost_in(bodies + R"(, "planes": [{"normal": [1, 0, 0], "offset": -50}])", 120), ElementsAre(0, 0, 1));
    EXPECT_THAT(lost_in(bodies + R"(, "planes": [{"offset": -500}])", 120), ElementsAre(0, 0, 0));
    EXPECT_THAT(lost_in(bodies + R"(, "planes": [{"offset": -500, "mask": 2}])", 120), ElementsAre(0, 0, 1));
  }
  EXPECT_THAT(lost_in(R"("gravity": [0, 0, -9], "bodies": [{}, {"position": [2, 0, 0], "velocity": [0, 0, 50]}])", 60),
              ElementsAre(0, 0, 1));
  EXPECT_THAT(call("run scene.json --steps 60").output,
              testing::ContainsRegex("bodies lost +1\n +falling for ever +1\n"));
  EXPECT_THAT(lost_in(R"("gravity": [0, 0, 0], "bodies": [{"velocity": [0, -5, 0]}])", 60), ElementsAre(0, 0, 0));
}

TEST_F(Report, WhatHangsByAJointIsNotLost) {
  const std::string bob = R"("bodies": [{"position": [5, 0, 0], "mass": 1}], "joints": [{"a": 0, "anchor": [0, 0, 0])";
  EXPECT_THAT(lost_in(bob + "}]", 30), ElementsAre(0, 0, 0));
  EXPECT_THAT(lost_in(bob + R"(, "break_force": 1}])", 30), ElementsAre(0, 0, 1));
}

TEST_F(Report, NothingIsLostThroughWhatItDoesNotCollideWith) {
  const std::string fall = R"("planes": [{"offset": -3}], "bodies": [{"position": [0, 1, 0]}, {)" + slab;
  EXPECT_THAT(lost_in(fall + R"(, "sensor": true}])", 60), ElementsAre(0, 0, 0));
  EXPECT_THAT(lost_in(fall + R"(}], "no_collide": [[0, 1]])", 60), ElementsAre(0, 0, 0));
  EXPECT_THAT(lost_in(R"("bodies": [{}, {)" + slab + R"(}], "joints": [{"a": 0, "b": 1}])", 5), ElementsAre(0, 0, 0));
}

TEST_F(Report, CountsJointsAndWhatPassesSensors) {
  // The first joint holds 9.81 N. The second breaks, and its ball falls through the sensor.
  write("scene.json", R"({"bodies": [{"mass": 1, "position": [3, 2, 0]}, {"mass": 1, "position": [0, 2, 0]},
    {"motion": "static", "sensor": true}], "joints": [{"a": 0, "break_force": 12}, {"a": 1, "break_force": 8}]})");
  const Json run = report("run scene.json --steps 60 --record run.dump --every 60");
  EXPECT_EQ(run.at("joints").at("count"), 1);
  EXPECT_EQ(run.at("joints").at("broken"), 1);
  EXPECT_LT(run.at("joints").at("error_max"), 1e-3);
  EXPECT_EQ(run.at("sensors"), (Json{{"entered", 1}, {"left", 1}}));
  EXPECT_THAT(read("run.dump"), HasSubstr("NUMBER OF ATOMS\n2\n"));
  const std::string text = call("run scene.json --steps 60").output;
  EXPECT_THAT(text, testing::ContainsRegex("joints: whole, broken +1 +1\n"));
  EXPECT_THAT(text, testing::ContainsRegex("sensors: entered, left +1 +1\n"));
  EXPECT_THAT(call("run tower --bodies 1 --steps 1").output,
              testing::Not(testing::ContainsRegex("joints:|joint error|sensors:")));
}

TEST_F(Report, GivesTheErrorOfJointsThatAreTornApart) {
  write("state.csv", "id,x\n0,0.5\n");
  write("scene.json",
        R"({"bodies": [{}, {"position": [3, 0, 0]}], "joints": [{"a": 0}, {"a": 1}], "state_csv": "state.csv"})");
  const Json joints = report("run scene.json --steps 0").at("joints");
  EXPECT_NEAR(joints.at("error_mean"), 0.25, 1e-6);
  EXPECT_NEAR(joints.at("error_max"), 0.5, 1e-6);
}

TEST_F(Report, OnlyTheAveragedMethodTakesJoints) {
  expect_failure("run net --bodies 4 --method classic", 2, "joint");
  expect_failure("compare net --bodies 4 --method lcp", 2, "joint");
  const Json runs = report("compare net --bodies 4 --steps 30 --methods").at("runs");
  // Its joints bear 2,630 N s in that time.
  EXPECT_LT(runs.at(0).at("momentum_drift"), 1);
  for (std::size_t i = 1; i < runs.size(); ++i) EXPECT_THAT(runs[i].at("error").get<std::string>(), HasSubstr("joint"));
}

TEST_F(Report, ALoadThatHangsBelowTheSceneryIsNotLost) {
  // A crane lowers a tray with a crate in it.
  const std::string keys =
      R"("sleep": false, "bodies": [{"shape": "box", "half_extents": [1, 0.1, 1], "motion": "kinematic", "velocity": [0, -0.1, 0]},
    {"shape": "compound", "origin": [0, 0, 0], "parts": [
      {"shape": "box", "half_extents": [2, 0.1, 1], "position": [0, 0.2, 0]}, {"shape": "box", "half_extents": [2, 0.1, 1], "position": [0, -5, 0]}]},
    {"shape": "box", "position": [0, -4.4, 0]}])";
  EXPECT_THAT(lost_in(keys, 60), ElementsAre(0, 0, 0));
}

TEST_F(Report, ABodyThatWentThroughAWallIsLostWhereverItLands) {
  // So soft a contact cannot hold a ball, which then lands on the plane. The other ball passes the wall's edge.
  for (const std::string& wall : {slab, field}) {
    const std::string keys =
        R"("method": "penalty", "penalty": {"stiffness": 3000}, "planes": [{"offset": -60}],
      "bodies": [{)" +
        wall +
        R"(}, {"position": [0, 9, 0], "mass": 100, "radius": 0.2}, {"position": [9.5, 9, 0], "mass": 100, "radius": 0.2}])";
    EXPECT_THAT(lost_in(keys, 150), ElementsAre(0, 1, 0)) << wall;
  }
  const std::string buried = R"("bodies": [{"shape": "box", "half_extents": [5, 5, 5], "motion": "kinematic"}, {},
    {"shape": "particle", "mass": 1, "position": [2, 0, 0]}, {"shape": "particle", "mass": 1, "position": [2, 4.999, 0]}, {"mask": 0}])";
  EXPECT_THAT(lost_in(buried, 0), ElementsAre(0, 2, 0));
}

TEST_F(Report, BodiesThatGoRoundEdgesAndThroughHolesAreNotLost) {
  for (const char* scene : {"hopper", "particles", "drum", "rocks"}) {
    EXPECT_EQ(report(std::string("run ") + scene + " --bodies 150 --steps 300").at("lost"), 0) << scene;
  }
  // Grains that cover many widths in a step pour over the rim of a steep sheet.
  const std::string keys =
      R"("planes": [{"offset": -1}], "bodies": [{"shape": "mesh", "triangles": [[0, 1, 2], [0, 2, 3]],
      "vertices": [[-0.2, 0.1, -0.2], [-0.2, 0.1, 0.2], [0.02, -0.01, 0.2], [0.02, -0.01, -0.2]]}],
    "fill": {"region": {"min": [-0.02, 0.02, -0.1], "max": [0.02, 0.04, 0.1]}, "size": 0.002, "count": 100})";
  EXPECT_THAT(lost_in(keys, 40), ElementsAre(0, 0, 0));
}

TEST_F(Report, ASettingThatTheMethodIgnoresGetsAWarning) {
  const std::string jelly =
      R"("bodies": [{"shape": "points", "radius": 0.1, "stiffness": 0.05, "points": [[0, 0, 0], [1, 0, 0]]}])";
  struct Case {
    std::string keys, ignoring, need, heeding;
  };
  for (const auto& [keys, ignoring, need, heeding] : std::vector<Case>{
           {jelly, "", "the method shape_matching", "--method shape_matching"},
           {R"("classic": {"iterations": 32})", "", "the method classic", "--method classic"},
           {R"("method": "lcp", "lcp": {"max_points": 9})", "--method penalty", "the method lcp", ""},
           {R"("impact_search": {"max_events": 3})", "", "bisection or predictive", "--stepping bisection"},
           {R"("substeps": 20)", "--method sequential", "a method with substeps", "--method lcp"},
           {R"("method": "classic")", "--max-substeps 50", "the method averaged", ""},
           {R"("overlap_tolerance": 0.01)", "--stepping predictive", "fixed stepping", ""},
           {R"("restitution_threshold": 1)", "--method barrier", "a method with impulses", "--method classic"},
       }) {
    EXPECT_THAT(warnings_for(keys, ignoring), ElementsAre(HasSubstr(need))) << keys;
    EXPECT_THAT(warnings_for(keys, heeding), ElementsAre()) << keys;
  }
  EXPECT_THAT(warnings_for(R"("method": "classic", "classic": {"fraction": 0.5})"),
              ElementsAre(HasSubstr("correction partial")));
  EXPECT_THAT(warnings_for(R"("method": "classic", "classic": {"fraction": 0.5, "correction": "partial"})"),
              ElementsAre());
}

TEST_F(Report, TheLimitOnContactsCanBeSet) {
  write("scene.json", R"({"contact_memory_limit": 100, "bodies": [{}, {"position": [0.9, 0, 0]}]})");
  expect_failure("run scene.json", 1, "contact_memory_limit, 100 bytes");
  EXPECT_EQ(report("run scene.json --steps 1 --contact-memory-limit 20000000000").at("steps"), 1);
}

TEST_F(Report, WhatCannotFitInMemoryIsRefusedWithItsCause) {
  expect_failure("run spheres --bodies 300000000", 2, "more than the limit of 268435455");
  const std::string cap = "ulimit -v 4000000";
  if (call("--version", cap).errors.find("Sanitizer") != std::string::npos)
    GTEST_SKIP() << "A sanitizer cannot run under a cap.";
  const auto fill = [](const std::string& keys) {
    return R"({"fill": {"region": {"min": [0, 0, 0], "max": [1, 1, 1]}, )" + keys + "}}";
  };
  write("fine.json", fill(R"("size": 0.003)"));
  write("many.json", fill(R"("size": 0.005)"));
  write("counted.json", fill(R"("size": 0.001, "count": 15000000)"));
  write("crowded.json", fill(R"("size": 0.02, "count": 3000000)"));
  std::string rows = "radius\n";
  for (int row = 0; row < 6000; ++row) rows += "0.5\n";
  write("unplaced.csv", rows);
  write("long.csv", rows + rows.substr(7) + rows.substr(7));
  std::filesystem::resize_file(folder / "long.csv", 400'000'000);  // The rest is never read.
  for (const auto& [scene, cause] : std::vector<std::pair<std::string, std::string>>{
           {"spheres --bodies 30000000", "this process is limited to 3.8 GiB"},
           {"fine.json", "more bodies than the limit of 20000000"},
           {"many.json", "this process is limited to 3.8 GiB"},
           {"counted.json", "15000000 bodies need at least"},
           {"crowded.json", "count is 3000000, but the region has room for at most about 1"},
           {"unplaced.csv", "at (0, 0, 0), overlaps or nears at least"},
           {"long.csv", "this process is limited to 3.8 GiB"},
       }) {
    const Outcome outcome = call("run " + scene + " --threads 2 --state state.csv", cap);
    EXPECT_EQ(outcome.status, 2) << scene;
    EXPECT_THAT(outcome.errors, HasSubstr(cause));
  }
  EXPECT_FALSE(std::filesystem::exists(folder / "state.csv"));
}

}  // namespace
}  // namespace throng::test
