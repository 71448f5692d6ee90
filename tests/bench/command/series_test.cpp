// `--series`, `throng plot`, and what the report says of a scene's processes.
#include "tests/bench/command/command.hpp"
#include "tests/bench/command/process.hpp"

namespace throng::test {
namespace {

using testing::ElementsAre;

/// Balls of 2 kg, 8 a second, that fall past a post into an outlet.
const std::string falling_stream =
    R"({"dt": 0.125, "bodies": [{"name": "post", "motion": "static", "position": [5, 9, 0]}],
  "feeds": {"name": "in", "region": {"min": [0, 0, 0], "max": [1, 1, 1]}, "size": 0.1, "mass": 2, "count_rate": 8},
  "outlets": {"name": "out", "region": {"min": [-9, -9, -9], "max": [9, -2, 9]}}})";

std::vector<double> times_in(const std::vector<std::vector<double>>& rows) {
  std::vector<double> times;
  times.reserve(rows.size());
  for (const std::vector<double>& row : rows) times.push_back(row.at(0));
  return times;
}

TEST_F(Command, ASeriesAndTheReportAccountForEveryBody) {
  write("scene.json", falling_stream);
  const Json end = report("run scene.json --steps 18 --every 8 --series run.csv");
  EXPECT_EQ(end.at("hash"), report("run scene.json --steps 18").at("hash"));
  const auto rows = read_numbers("run.csv");
  ASSERT_THAT(times_in(rows), ElementsAre(0, 1, 2, 2.25));
  const int taken = end.at("flows").at(1).at("count");
  EXPECT_GT(taken, 8);
  EXPECT_THAT(std::vector(rows[3].begin() + 11, rows[3].end()), ElementsAre(18, 36, taken, 2 * taken));
  EXPECT_EQ(rows[3][1], 1 + 18 - taken);
  EXPECT_EQ(end.at("flows").at(0), (Json{{"name", "in"}, {"count", 18}, {"mass", 36}, {"choked", 0}}));
  EXPECT_EQ(end.at("time"), 2.25);
  EXPECT_EQ(end.at("lost"), 0);
  EXPECT_THAT(call("run scene.json --steps 18").output, testing::ContainsRegex("in +18 +36\n"));
}

TEST_F(Command, AResumedRunGoesOnInItsSeries) {
  write("scene.json", falling_stream);
  EXPECT_EQ(call("run scene.json --steps 12 --every 2 --series whole.csv").status, 0);
  EXPECT_EQ(call("run scene.json --steps 4 --every 2 --series run.csv --save run.throng").status, 0);
  for (const char* steps : {"20", "8"}) {
    EXPECT_EQ(call(std::string("run run.throng --every 2 --series run.csv --steps ") + steps).status, 0);
  }
  EXPECT_EQ(read("run.csv"), read("whole.csv"));
  EXPECT_EQ(call("run run.throng --steps 2 --dt 0.5 --series new.csv").status, 0);
  EXPECT_THAT(times_in(read_numbers("new.csv")), ElementsAre(1, 1.5));
}

TEST_F(Command, ChecksASeriesBeforeItRuns) {
  write("bodies.csv", "radius\n1\n");
  expect_failure(endless_run + "--series absent/run.csv", 2, "cannot be written");
  expect_failure(endless_run + "--series run.csv --state run.csv", 2, "both --state and --series");
  expect_failure(endless_run + "--series run.csv --record-contacts", 2, "--record-contacts requires --record");
  expect_failure("run bodies.csv --series bodies.csv", 2, "would replace the scene file");
  expect_failure("run tower --contact-memory-limit 1 --series bodies.csv", 1, "bodies.csv: is left as it was");
  EXPECT_EQ(read("bodies.csv"), "radius\n1\n");
}

TEST_F(Command, ASeriesEndsWithAWholeRow) {
  Process run(folder, endless_run + "--series run.csv --every 1000000 --json");
  ASSERT_TRUE(eventually([&] { return read_numbers("run.csv").size() == 1; }));
  run.send(SIGTERM);
  ASSERT_EQ(run.fatal_signal(), SIGTERM);
  EXPECT_EQ(read_numbers("run.csv").back().at(0), Json::parse(read("stdout")).at("time"));

  const Outcome full = call(endless_run + "--series full.csv", "ulimit -f 4");
  EXPECT_EQ(full.status, 1);
  EXPECT_THAT(full.errors, HasSubstr("the series ends before step"));
  EXPECT_THAT(read("full.csv"), testing::EndsWith("\n"));
  EXPECT_THAT(read_numbers("full.csv"), testing::Each(testing::SizeIs(5)));
}

TEST_F(Command, WarnsOfAChokedFeed) {
  write("scene.json", R"({"gravity": [0, 0, 0], "dt": 0.1,
    "feeds": {"name": "sand", "region": {"min": [0, 0, 0], "max": [1, 1, 1]}, "size": 0.7, "count_rate": 10}})");
  const Outcome outcome = call("run scene.json --steps 10 --json");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.errors, HasSubstr("warning: feed \"sand\" was choked for"));
  const Json flow = Json::parse(outcome.output).at("flows").at(0);
  EXPECT_EQ(flow.at("count"), 1);
  EXPECT_NEAR(flow.at("choked").get<double>(), 0.85, 0.1);
}

TEST_F(Command, WrappingRoundAndPassingAnOpenGateLoseNothing) {
  const auto lost = [&](const std::string& keys, int steps) {
    write("scene.json", "{" + keys + "}");
    return report("run scene.json --steps " + std::to_string(steps)).at("lost").get<int>();
  };
  const std::string wall = R"({"shape": "box", "half_extents": [0.1, 99, 99], "motion": "static")";
  // The straight line from before the seam to after it crosses the wall.
  EXPECT_EQ(lost(R"("gravity": [0, 0, 0], "periodic": {"x": [-4, 4]}, "bodies": [)" + wall +
                     R"(}, {"position": [3, 0, 0], "velocity": [6, 0, 0]}])",
                 30),
            0);
  EXPECT_EQ(lost(R"("gravity": [0, 0, 0], "bodies": [)" + wall +
                     R"(, "until": 0.1}, {"position": [-2, 0, 0], "velocity": [6, 0, 0]}])",
                 40),
            0);
  EXPECT_EQ(lost(R"("periodic": {"y": [0, 4]}, "bodies": [{}])", 30), 0);
  EXPECT_EQ(lost(R"("periodic": {"x": [0, 4]}, "bodies": [{}])", 30), 1);
  const std::string outlet = R"("bodies": [{}], "outlets": {"region": {"min": [-1, -9, -1], "max": [1, -8, 1]})";
  EXPECT_EQ(lost(outlet + "}", 30), 0);
  EXPECT_EQ(lost(outlet + R"(, "until": 0.1})", 30), 1);
}

TEST_F(Command, PlotsASeries) {
  write("run.csv", "time,kinetic_energy,'=$a$.fx,'=$a$.fy,_bin.mass\n0,1,0,5,0\n1,2,0,6,3\n2,3");
  const Outcome outcome = call("plot run.csv --out run.svg");
  if (outcome.status == 127 || outcome.errors.find("need matplotlib") != std::string::npos)
    GTEST_SKIP() << outcome.errors;
  ASSERT_EQ(outcome.output, "run.svg\n") << outcome.errors;
  const std::string picture = read("run.svg");
  for (const char* text : {">kinetic energy, J<", ">=$a$.fy<", ">_bin.rate<"}) EXPECT_THAT(picture, HasSubstr(text));
  EXPECT_THAT(picture, testing::Not(HasSubstr(".fx")));

  write("run.png", "a photo");
  expect_failure("plot run.csv", 2, "run.png: is not a plot of throng's");
  expect_failure("plot run.csv kinetic_enrgy", 2, "the nearest is \"kinetic_energy\"");
  EXPECT_EQ(read("run.png"), "a photo");
}

}  // namespace
}  // namespace throng::test
