#include "tests/bench/command/command.hpp"

#include <array>
#include <map>
#include <string>

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <throng/throng.hpp>

namespace throng::test {
namespace {

using testing::StartsWith;

TEST_F(Command, ReportsARunAsJson) {
  const Json run = report("run spheres --bodies 100 --steps 90 --threads 1 --isa scalar --method averaged");
  EXPECT_EQ(run.at("bodies").get<int>(), 100);
  EXPECT_EQ(run.at("steps").get<int>(), 90);
  EXPECT_EQ(run.at("threads").get<int>(), 1);
  EXPECT_EQ(run.at("isa").get<std::string>(), "scalar");
  EXPECT_EQ(run.at("method").get<std::string>(), "averaged");
  EXPECT_EQ(run.at("lost").get<int>(), 0);
  EXPECT_GT(run.at("contacts").get<int>(), 0);
  EXPECT_GT(run.at("peak_rss_mib").get<double>(), 1);
  EXPECT_THAT(run.at("hash").get<std::string>(), testing::MatchesRegex("[0-9a-f]{16}"));

  const auto ms_per_step = run.at("ms_per_step").get<double>();
  EXPECT_DOUBLE_EQ(ms_per_step, 1000 * run.at("seconds").get<double>() / 90);
  double phases = 0;
  for (const Json& phase : run.at("phases_ms")) phases += phase.get<double>();
  EXPECT_GT(phases, 0);
  EXPECT_LE(phases, ms_per_step);
}

TEST_F(Command, ReportsARunInWords) {
  const Outcome outcome = call("run tower --bodies 3 --steps 30");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.errors, "");
  EXPECT_THAT(outcome.output, StartsWith("tower: 3 bodies, 30 steps, 0.5 s simulated"));
  EXPECT_THAT(outcome.output, testing::ContainsRegex("whole step +[0-9.]+ +100%"));
  EXPECT_THAT(outcome.output, testing::ContainsRegex("touching pairs +3\n"));
  EXPECT_THAT(outcome.output, testing::ContainsRegex("bodies lost +0\n"));
}

TEST_F(Command, NoStepsIsARunToo) {
  const Json run = report("run boxes --bodies 10 --steps 0");
  EXPECT_EQ(run.at("ms_per_step").get<double>(), 0);
  EXPECT_TRUE(run.at("phases_ms").is_object());
  EXPECT_THAT(call("run boxes --bodies 10 --steps 0").output, testing::Not(HasSubstr("nan")));
}

TEST_F(Command, OnlyTheSceneAndItsSettingsChangeTheHash) {
  const auto hash_with = [&](const std::string& options) {
    return report("run mixed --bodies 60 --steps 50 " + options).at("hash").get<std::string>();
  };
  const std::string plain = hash_with("");
  EXPECT_EQ(hash_with("--seed 1 --threads 1 --isa scalar"), plain);
  EXPECT_NE(hash_with("--seed 2"), plain);
  EXPECT_NE(hash_with("--substeps 4"), plain);
}

TEST_F(Command, OptionsOverrideTheSceneFile) {
  write("scene.json", R"({"substeps": 20, "sleep": false, "planes": [{}], "bodies": [{"position": [0, 0.5, 0]}]})");
  const Json plain = report("run scene.json --steps 200");
  EXPECT_EQ(plain.at("substeps").get<int>(), 20);
  EXPECT_EQ(plain.at("awake").get<int>(), 1);
  const Json changed = report("run scene.json --steps 200 --substeps 010 --sleep");
  EXPECT_EQ(changed.at("substeps").get<int>(), 10);
  EXPECT_EQ(changed.at("awake").get<int>(), 0);
}

TEST_F(Command, WritesTheStateAndTheContacts) {
  write("scene.json", R"({"gravity": [0, -10, 0], "dt": 0.01, "planes": [{}], "bodies": [
    {"shape": "box", "position": [0, 0.5, 0], "mass": 3}, {"position": [5, 100, 0], "velocity": [2, 0, 0]}]})");
  EXPECT_EQ(report("run scene.json --steps 100 --state state.csv --contacts contacts.csv").at("contacts").get<int>(),
            1);

  const auto state = read_numbers("state.csv");
  ASSERT_EQ(state.size(), 2);
  EXPECT_NEAR(state[1][1], 7, 1e-5);
  EXPECT_NEAR(state[1][2], 95, 0.01);
  EXPECT_NEAR(state[1][9], -10, 1e-4);

  const auto contacts = read_numbers("contacts.csv");
  ASSERT_EQ(contacts.size(), 4);
  double support = 0;
  for (const std::vector<double>& contact : contacts) {
    EXPECT_EQ(contact[1], -1);
    support += contact[10];
  }
  EXPECT_NEAR(support, 30, 0.03);
}

TEST_F(Command, CountsAsLostOnlyWhatAPlaneShouldHaveHeld) {
  write("scene.json", R"({"planes": [{}, {"offset": -1}], "bodies": [{"position": [0, -5, 0]}, {"position": [0, 1, 0]},
    {"position": [2, -5, 0], "motion": "static"}, {"position": [4, -5, 0], "mask": 0}]})");
  EXPECT_EQ(report("run scene.json --steps 0").at("lost").get<int>(), 1);
}

TEST_F(Command, SendsATableToStandardOutput) {
  const Outcome outcome = call("run tower --bodies 1 --steps 0 --state /dev/stdout");
  EXPECT_THAT(outcome.output, HasSubstr("wz\n0,0,0.5,0,1,0,0,0,0,0,0,0,0,0\ntower: 1 body"));
}

TEST_F(Command, DrawsProgressOnATerminal) {
  const int terminal = ::posix_openpt(O_RDWR | O_NOCTTY);
  ASSERT_TRUE(terminal >= 0 && ::grantpt(terminal) == 0 && ::unlockpt(terminal) == 0);
  const std::string screen = ::ptsname(terminal);
  const int kept_open = ::open(screen.c_str(), O_RDWR | O_NOCTTY);
  const Outcome outcome = call("run tower --steps 4 --json 2>" + screen);
  EXPECT_TRUE(Json::accept(outcome.output));
  pollfd waiting{.fd = terminal, .events = POLLIN, .revents = 0};
  ASSERT_EQ(::poll(&waiting, 1, 5000), 1);
  std::array<char, 1024> drawn{};
  EXPECT_GT(::read(terminal, drawn.data(), drawn.size() - 1), 0);
  EXPECT_THAT(drawn.data(), testing::ContainsRegex("\r\\[#{7} +\\] step 1 of 4"));
  ::close(kept_open);
  ::close(terminal);
}

TEST_F(Command, BadUsageExitsWithTwo) {
  write("scene.json", "{}");
  expect_failure("", 2, "throng [OPTIONS] [SUBCOMMAND]");
  expect_failure("walk", 2, "walk");
  expect_failure("run", 2, "scene is required");
  expect_failure("run gas --stpes 3", 2, "--stpes");
  expect_failure("run gas --steps -1", 2, "--steps");
  expect_failure("run gas --steps 1.5", 2, "--steps: must be a whole number");
  expect_failure("run gas --bodies 0", 2, "--bodies: must be a whole number from 1");
  expect_failure("run gas --substeps 0", 2, "--substeps: must be a whole number from 1");
  expect_failure("run gas --isa mmx", 2, "--isa: must be one of auto, scalar");
  expect_failure("run gas --method average", 2, R"(the nearest known one is "averaged")");
  expect_failure("run scene.json --bodies 5", 2, "--bodies: applies to a built-in scene");
  expect_failure("info --condition sticky", 2, "--materials");
}

TEST_F(Command, BadInputExitsWithTwo) {
  write("scene.json", R"({"bodies": [{}, {"mass": -1}]})");
  write("bodies.csv", "x\nfar\n");
  expect_failure("run scene.json", 2, "throng: scene.json, body 1: mass");
  expect_failure("run sphere", 2, "sphere: no such file, and not a built-in scene (spheres, boxes");
  expect_failure("run bodies.csv", 2, "bodies.csv, line 2, column 1, body 0: x must be a number");
  const std::string foreign = available_isas().back() == Isa::neon ? "sse2" : "neon";
  expect_failure("run gas --isa " + foreign, 2, "isa " + foreign + " is not available");
}

TEST_F(Command, ChecksItsOutputsBeforeItRuns) {
  write("scene.json", "{}");
  expect_failure(endless_run + "--state absent/state.csv", 2, "absent/state.csv: cannot be written");
  expect_failure(endless_run + "--contacts .", 2, "is a folder");
  expect_failure(endless_run + "--state out.csv --contacts ./out.csv", 2, "both --state and --contacts");
  expect_failure("run scene.json --state scene.json", 2, "would replace the scene file");
}

TEST_F(Command, AFailedWriteExitsWithOneAndKeepsTheOldFile) {
  write("state.csv", "old");
  const Outcome outcome = call("run gas --bodies 1000 --steps 0 --state state.csv", "ulimit -f 16");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, HasSubstr("state.csv: writing failed"));
  EXPECT_EQ(read("state.csv"), "old");
  EXPECT_EQ(file_count(), 3);  // With the two captured streams, and no draft.
  expect_failure("info >/dev/full", 1, "writing to standard output failed");
}

TEST_F(Command, AFailedStepExitsWithOneAndKeepsTheOldFile) {
  write("state.csv", "old");
  write("scene.json", R"({"dt": 1e3, "bodies": [{}, {"position": [9, 0, 0], "mass": 1e-9, "force": [1e30, 0, 0]}]})");
  expect_failure("run scene.json --state state.csv", 1, "body 1");
  EXPECT_EQ(read("state.csv"), "old");
}

TEST_F(Command, InfoListsWhatCanRun) {
  const Json info = report("info");
  EXPECT_EQ(info.at("version").get<std::string>(), version());
  ASSERT_EQ(info.at("isas").size(), available_isas().size());
  for (const std::string& isa : info.at("isas").get<std::vector<std::string>>()) {
    EXPECT_EQ(report("run tower --steps 1 --isa " + isa).at("isa").get<std::string>(), isa);
  }
  const std::string text = call("info").output;
  std::map<std::string, int> scenery{{"rocks", 1},    {"debris", 1},    {"level", 1 + 30 / 4},
                                     {"terrain", 1},  {"hopper", 1},    {"drum", 1},
                                     {"box_drum", 1}, {"particles", 1}, {"ragdolls", 1}};
  for (const std::string& scene : info.at("scenes").get<std::vector<std::string>>()) {
    EXPECT_THAT(text, HasSubstr(scene));
    EXPECT_EQ(report("run " + scene + " --bodies 30 --steps 0").at("bodies").get<int>(), 30 + scenery[scene]) << scene;
    EXPECT_EQ(report("run " + scene + " --bodies 30 --steps 1").at("steps").get<int>(), 1);  // `fleet` then has more.
  }
}

TEST_F(Command, InfoPrintsThePairTableOfACondition) {
  EXPECT_THAT(call("info --materials").output, testing::ContainsRegex("stone +rubber +1.000 +0.800"));
  EXPECT_THAT(call("info --materials --condition sticky").output,
              testing::ContainsRegex("stone +rubber +1.500 +1.000"));
  const Json info = report("info --materials");
  EXPECT_EQ(info.at("materials").at("default").at("density").get<double>(), 1000);
  EXPECT_EQ(info.at("pairs").size(), 9 * 10 / 2);
}

TEST_F(Command, TakesAMethodItsSettingsAndASteppingFromTheSceneFile) {
  const auto hash_with = [&](const std::string& keys, const std::string& options = "") {
    write("scene.json",
          "{" + keys + R"(, "planes": [{}], "bodies": [{"position": [0, 0.6, 0], "velocity": [1, -2, 0]}]})");
    return report("run scene.json --steps 9 " + options).at("hash").get<std::string>();
  };
  const std::string plain = hash_with(R"("method": "classic")");
  EXPECT_NE(hash_with(R"("method": "classic", "classic": {"friction": "none"})"), plain);
  const std::string searched = hash_with(R"("method": "classic", "stepping": "bisection")");
  EXPECT_NE(searched, plain);
  EXPECT_EQ(hash_with(R"("sleep": true)", "--method classic --stepping bisection"), searched);
  expect_failure("run scene.json --method barrier --stepping predictive", 2, "barrier");
}

TEST_F(Command, ComparesTheMethodsAndGoesOnPastThoseThatRefuse) {
  write("drop.json", R"({"planes": [{}], "bodies": [{"radius": 0.5, "position": [0, 1, 0], "mass": 2}]})");
  const std::string arguments = "compare drop.json --methods --steps 40 --stepping predictive";
  const Json runs = report(arguments).at("runs");
  ASSERT_EQ(runs.size(), available_methods().size());
  const Json& classic = runs.at(static_cast<std::size_t>(Method::classic));
  EXPECT_EQ(classic.at("status"), "ok");
  EXPECT_GT(classic.at("ms_per_step").get<double>(), 0);
  EXPECT_NEAR(classic.at("energy_drift").get<double>(), -2 * 9.81 * 0.5, 1e-3);
  for (const char* key : {"overlap", "energy_gain", "momentum_drift", "residual_speed"}) {
    EXPECT_NEAR(classic.at(key).get<double>(), 0, 1e-4) << key;
  }
  const Json& penalty = runs.at(static_cast<std::size_t>(Method::penalty));
  EXPECT_EQ(penalty.at("status"), "refused");
  EXPECT_THAT(penalty.at("error").get<std::string>(), HasSubstr("stepping must be fixed for the penalty method"));
  EXPECT_THAT(call(arguments).output, testing::ContainsRegex("overlap.*classic +[0-9].*penalty +refused.*barrier"));
  expect_failure("compare missing.json --methods", 2, "no such file");
  expect_failure("compare drop.json --methods --method lcp", 2, "excludes");
}

TEST_F(Command, ComparesEveryInstructionSetWithScalar) {
  const std::string scene = "mixed --bodies 60 --steps 25 --threads 1";
  const Json comparison = report("compare " + scene);
  const Json alone = report("run " + scene);
  EXPECT_TRUE(comparison.at("identical").get<bool>());
  const Json& runs = comparison.at("runs");
  ASSERT_EQ(runs.size(), available_isas().size());
  for (std::size_t i = 0; i < runs.size(); ++i) {
    EXPECT_EQ(runs[i].at("isa").get<std::string>(), to_string(available_isas()[i]));
    EXPECT_EQ(runs[i].at("hash").get<std::string>(), alone.at("hash").get<std::string>());
    EXPECT_EQ(runs[i].at("phases_ms").size(), alone.at("phases_ms").size());
    EXPECT_DOUBLE_EQ(runs[i].at("speedup").get<double>(),
                     runs[0].at("ms_per_step").get<double>() / runs[i].at("ms_per_step").get<double>());
  }
  EXPECT_THAT(call("compare " + scene).output, testing::ContainsRegex("scalar.*whole step.*states are identical"));
  expect_failure("compare gas --steps 0", 2, "--steps");
  expect_failure("compare gas --isa scalar", 2, "--isa");
}

#ifdef THRONG_HAS_BENCHMARKS
TEST_F(Command, BenchRunsWhatItsFilterMatches) {
  const Json runs = report(
                        "bench --bodies 100 --benchmark_min_time=0.001 "
                        "'--benchmark_filter=^kernel/(bases/scalar/1024|box_box/scalar/1024|round_pass/scalar)/'")
                        .at("benchmarks");
  ASSERT_EQ(runs.size(), 3);
  for (const Json& run : runs) EXPECT_GT(run.at("bytes_per_second").get<double>(), 0);
  const double seconds = runs[0].at("real_time").get<double>() * 1e-6;
  EXPECT_NEAR(runs[0].at("items_per_second").get<double>() * seconds, 1024, 1e-3);
  EXPECT_NEAR(runs[0].at("bytes_per_second").get<double>() * seconds, 1024 * 9 * sizeof(float), 1e-1);

  EXPECT_THAT(call("bench --benchmark_list_tests").output, HasSubstr("step/spheres/1000000/threads:1"));
  expect_failure("bench --benchmark_filter=nothing", 2, "matches no benchmark");
  expect_failure("bench --benchmark_format=prose", 2, "--benchmark_format");
  expect_failure("bench --benchmark_flter=step", 2, "--benchmark_flter=step");
}
#else
TEST_F(Command, BenchSaysThatItWasNotBuilt) { expect_failure("bench", 1, "Google Benchmark"); }
#endif

TEST_F(Command, ViewHandsItsArgumentsToTheViewer) {
  // A copy, so that no real viewer is beside it.
  std::filesystem::create_directory(folder / "bin");
  std::filesystem::copy_file(THRONG_COMMAND, folder / "bin/throng");
  const auto view = [&] {
    const std::string line =
        "cd '" + folder.string() + "' && PATH=on-path bin/throng view 'a b' --help -- -x >said 2>&1";
    const int status = std::system(line.c_str());
    return std::to_string(WEXITSTATUS(status)) + ": " + read("said");
  };
  const auto add_viewer = [&](const std::string& place) {
    write(place + "/throng-view", "#!/bin/sh\nprintf '%s|' " + place + " \"$@\"\nexit 7\n");
    std::filesystem::permissions(folder / place / "throng-view", std::filesystem::perms::owner_all);
  };
  EXPECT_THAT(view(), testing::AllOf(StartsWith("1: throng: the viewer was not built"), HasSubstr("libglfw3-dev")));
  add_viewer("on-path");
  EXPECT_EQ(view(), "7: on-path|a b|--help|--|-x|");
  add_viewer("bin");
  EXPECT_EQ(view(), "7: bin|a b|--help|--|-x|");
}

TEST_F(Command, HelpAndVersionSucceed) {
  EXPECT_EQ(call("--version").output, "throng " + std::string(version()) + "\n");
  const Outcome help = call("run --help");
  EXPECT_EQ(help.status, 0);
  EXPECT_THAT(help.output, HasSubstr("--contacts FILE.csv"));
}

}  // namespace
}  // namespace throng::test
