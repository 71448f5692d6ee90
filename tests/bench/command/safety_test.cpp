// No run costs the user an input, an earlier result or its own.
#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>
#include <sys/stat.h>

#include "tests/bench/command/command.hpp"
#include "tests/bench/command/process.hpp"
#include "tests/solver/io/recording/recordings.hpp"

namespace throng::test {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

class Safety : public Command {
 protected:
  /// A pile, and a ghost that is so fast that it nears the limit of 1e15 m in step 60.
  static std::string failing_late(double ghost_radius) {
    return R"({"planes": [{}], "sleep": false, "fill": {"region": {"min": [-1, 0, -1], "max": [1, 1, 1]}, "count": 20, "size": 0.4},
      "bodies": [{"mask": 0, "position": [0, 9, 0], "velocity": [5.01e14, 0, 0], "radius": )" +
           std::to_string(ghost_radius) + "}]}";
  }

  const std::string failing_at_once = R"({"dt": 1e3, "bodies": [{"mass": 1e-9, "force": [1e30, 0, 0]}]})";

  [[nodiscard]] bool exists(const std::string& name) const { return std::filesystem::exists(folder / name); }

  [[nodiscard]] std::vector<long> steps_in_series(const std::string& name) const {
    std::vector<long> steps;
    for (const ListedFrame& frame : read_series(folder / name)) steps.push_back(std::lround(60 * frame.time));
    return steps;
  }
};

TEST_F(Safety, NoOutputReplacesAFileThatTheSceneReads) {
  const std::string tetrahedron = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
  const std::map<std::string, std::string> inputs{{"in/bodies.csv", "shape,y\nbox,9\n"},
                                                  {"in/hull.obj", tetrahedron},
                                                  {"in/mesh.obj", tetrahedron},
                                                  {"in/region.obj", tetrahedron},
                                                  {"in/unused.obj", tetrahedron}};
  for (const auto& [name, text] : inputs) write(name, text);
  write("in/scene.json", R"({"bodies_csv": "bodies.csv", "shapes": {"spare": {"shape": "hull", "file": "unused.obj"}},
    "bodies": [{"shape": "compound", "parts": [{"shape": "hull", "file": "hull.obj"}], "position": [5, 0, 0]},
               {"shape": "mesh", "file": "mesh.obj", "position": [-5, 0, 0]}],
    "fill": {"region": {"shape": "mesh", "file": "region.obj", "spacing": 0.1}, "size": 0.1, "count": 1}})");
  for (const auto& [name, text] : inputs) {
    std::filesystem::create_symlink(name, folder / "soft.dump");
    std::filesystem::create_hard_link(folder / name, folder / "hard");
    for (const std::string& output : {"--state " + name, "--contacts in/../" + name, std::string("--save soft.dump"),
                                      std::string("--state hard")}) {
      expect_failure("run in/scene.json " + output, 2, "would replace " + name + ", which the scene reads");
    }
    expect_failure("run in/scene.json --record soft.dump", 2, "soft.dump");
    EXPECT_EQ(read(name), text);
    for (const char* link : {"soft.dump", "hard"}) std::filesystem::remove(folder / link);
  }
  expect_failure("run in/bodies.csv --state in/bodies.csv", 2, "would replace the scene file");
}

TEST_F(Safety, OnlyItsSuccessorReplacesAStateTable) {
  write("state.csv", "id,y\n0,100\n");
  write("scene.json", R"({"dt": 0.1, "gravity": [0, -10, 0], "bodies": [{}], "state_csv": "state.csv"})");
  for (const char* flag : {"--contacts", "--save"}) {
    expect_failure(std::string("run scene.json ") + flag + " state.csv", 2, "which the scene reads");
  }
  for (int leg = 0; leg < 2; ++leg) EXPECT_EQ(call("run scene.json --steps 10 --state state.csv").status, 0);
  EXPECT_NEAR(read_numbers("state.csv").at(0).at(2), 100 - 5 * 2 * 2, 0.1);

  write("both.csv", "id,y\n0,100\n");
  write("scene.json", R"({"bodies_csv": "both.csv", "state_csv": "both.csv"})");
  expect_failure("run scene.json --state both.csv", 2, "which the scene reads");
}

TEST_F(Safety, AFailedStepLeavesEveryOutputOfTheLastGoodState) {
  // A small ghost takes its rounds after the pile, which has then overwritten the last step's contacts.
  for (const double ghost_radius : {0.5, 0.01}) {
    write("scene.json", failing_late(ghost_radius));
    const auto outputs = [](const std::string& name) {
      return fmt::format(" --every 50 --save {0}.throng --state {0}.csv --contacts {0}.contacts --record {0}.dump",
                         name);
    };
    const Outcome failed = call("run scene.json --json" + outputs("failed"));
    EXPECT_EQ(failed.status, 1);
    EXPECT_THAT(failed.errors, HasSubstr("step 60: body 0"));
    const Json cut_short = Json::parse(failed.output);
    EXPECT_EQ(cut_short.at("steps"), 59);
    EXPECT_THAT(cut_short.at("error").get<std::string>(), StartsWith("step 60"));

    const Json good = report("run scene.json --steps 59" + outputs("good"));
    EXPECT_TRUE(good.at("error").is_null());
    EXPECT_EQ(cut_short.at("hash"), good.at("hash"));
    EXPECT_GE(read_numbers("good.contacts").size(), 20);
    for (const std::string ending : {".throng", ".csv", ".contacts", ".dump"}) {
      EXPECT_TRUE(read("failed" + ending) == read("good" + ending)) << ending;
    }
    EXPECT_EQ(call("run scene.json --save alone.throng").status, 1);
    EXPECT_EQ(report("run alone.throng --steps 0").at("hash"), good.at("hash"));
  }
}

TEST_F(Safety, ARunThatFailsInItsFirstStepReplacesNothing) {
  write("scene.json", failing_at_once);
  for (const std::string file : {"run.dump", "run.pvd"}) {
    EXPECT_EQ(call("run tower --steps 3 --save old.throng --record " + file).status, 0);
    const std::string old = read(file) + read("old.throng");
    expect_failure("run scene.json --save old.throng --state new.csv --record " + file, 1,
                   file + ": is left as it was");
    EXPECT_EQ(read(file) + read("old.throng"), old);
  }
  EXPECT_EQ(read_series(folder / "run.pvd").size(), 4);
  EXPECT_EQ(read_numbers("new.csv").size(), 1);
}

TEST_F(Safety, ACheckpointOnTheWayOutlastsAKillAndItsRecordingGoesOn) {
  expect_failure(endless_run + "--save-every 1", 2, "--save");
  for (const std::string file : {"run.dump", "run.pvd"}) {
    std::filesystem::remove(folder / "run.throng");
    const std::string recording = " --every 7 --record " + file;
    Process run(folder, fmt::format("{}--save run.throng --save-every 0.02{}", endless_run, recording));
    ASSERT_TRUE(eventually([&] { return exists("run.throng"); }));
    run.send(SIGKILL);
    ASSERT_EQ(run.fatal_signal(), SIGKILL);

    const Json resumed = report("run run.throng --steps 30" + recording);
    std::vector<long> steps = file == "run.pvd" ? steps_in_series(file) : std::vector<long>();
    if (steps.empty()) std::ranges::copy(steps_in(read_dump(folder / file)), std::back_inserter(steps));
    const long last = steps.back();
    EXPECT_EQ(resumed.at("hash"), report(endless_run + "--steps " + std::to_string(last)).at("hash"));
    std::vector<long> expected;
    for (long step = 0; step <= last; ++step) {
      if (step % 7 == 0 || step == last - 30 || step == last) expected.push_back(step);
    }
    EXPECT_EQ(steps, expected);
  }
}

TEST_F(Safety, AResumeAfterAnUnrecordedStretchKeepsTheEarlierFrames) {
  for (const std::string file : {"run.dump", "run.pvd"}) {
    EXPECT_EQ(call("run mixed --bodies 9 --steps 20 --every 10 --save run.throng --record " + file).status, 0);
    EXPECT_EQ(call("run run.throng --steps 20 --save run.throng").status, 0);
    EXPECT_EQ(call("run run.throng --steps 10 --every 10 --record " + file).status, 0);

    const std::string whole = read(file);
    EXPECT_EQ(call("run mixed --bodies 9 --seed 2 --steps 10 --save other.throng").status, 0);
    expect_failure("run other.throng --record " + file, 2, "holds another run");
    EXPECT_EQ(read(file), whole);
  }
  EXPECT_THAT(steps_in(read_dump(folder / "run.dump")), ElementsAre(0, 10, 20, 40, 50));
  EXPECT_THAT(steps_in_series("run.pvd"), ElementsAre(0, 10, 20, 40, 50));
}

TEST_F(Safety, ASignalThatWasIgnoredStaysSo) {
  for (const int signal : {SIGHUP, SIGINT}) {
    std::filesystem::remove(folder / "run.dump");
    Process run(folder, endless_run + "--record run.dump --every 1000000", "trap '' " + std::to_string(signal));
    ASSERT_TRUE(eventually([&] { return exists("run.dump"); }));
    run.send(signal);
    run.send(SIGTERM);  // Pending signals come in the order of their numbers.
    EXPECT_EQ(run.fatal_signal(), SIGTERM);
  }
}

TEST_F(Safety, ASignalThatRepeatsByItselfDoesNotCutTheOutputsShort) {
  ASSERT_EQ(::mkfifo((folder / "pipe").c_str(), 0600), 0);
  Process run(folder, endless_run + "--record run.dump --every 1000000 --state pipe --contacts contacts.csv");
  ASSERT_TRUE(eventually([&] { return exists("run.dump"); }));
  for (const int signal : {SIGXCPU, SIGXCPU, SIGHUP}) {
    run.send(signal);
    std::this_thread::sleep_for(std::chrono::milliseconds(150));
  }
  ASSERT_FALSE(run.ended());
  EXPECT_EQ(read_numbers("pipe").size(), 100);
  EXPECT_EQ(run.fatal_signal(), SIGXCPU);
  EXPECT_TRUE(exists("contacts.csv"));
}

TEST_F(Safety, AClosedPipeCostsNoOtherOutput) {
  ASSERT_EQ(::mkfifo((folder / "pipe.dump").c_str(), 0600), 0);
  const std::string run = "run gas --bodies 2000 --steps 3 ";
  for (const char* output : {"--record pipe.dump", "--state pipe.dump", "--save /dev/stdout >pipe.dump"}) {
    std::filesystem::remove(folder / "contacts.csv");
    const Outcome outcome = call(run + "--contacts contacts.csv " + output, "{ head -c 1 pipe.dump >/dev/null & }");
    EXPECT_EQ(outcome.status, 1) << output;
    EXPECT_THAT(outcome.errors, HasSubstr("Broken pipe"));
    EXPECT_TRUE(exists("contacts.csv"));
  }
}

TEST_F(Safety, AnInheritedStreamIsAddedTo) {
  const std::string run = "run tower --bodies 1 --steps 0 --state ";
  for (const char* target : {"/dev/stderr 2>>log", "log 2>>log", "/dev/fd/7 7>>log", "/proc/self/fd/7 7>>log"}) {
    write("log", "earlier\n");
    EXPECT_EQ(call(run + target).status, 0);
    EXPECT_EQ(read("log"), "earlier\nid,x,y,z,qw,qx,qy,qz,vx,vy,vz,wx,wy,wz\n0,0,0.5,0,1,0,0,0,0,0,0,0,0,0\n")
        << target;
  }
  const std::string log = read("log");
  expect_failure(run + "/dev/stdin <log", 2, "it is open for reading");
  expect_failure(run + "/dev/fd/7", 2, "cannot be written");
  EXPECT_EQ(read("log"), log);
}

TEST_F(Safety, NoMessageLandsInAFileWhenStandardErrorIsClosed) {
  EXPECT_EQ(call("run tower --bodies 2 --steps 3 --record run.dump --state /dev/full 2>&-").status, 1);
  EXPECT_EQ(read_dump(folder / "run.dump").size(), 4);
}

}  // namespace
}  // namespace throng::test
