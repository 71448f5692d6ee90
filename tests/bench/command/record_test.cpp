// `--record`, and how a run ends when it is interrupted or an output fails.
#include <sys/stat.h>

#include "tests/bench/command/command.hpp"
#include "tests/bench/command/process.hpp"
#include "tests/solver/io/recording/recordings.hpp"

namespace throng::test {
namespace {

using testing::ElementsAre;

TEST_F(Command, RecordsTheFirstTheLastAndEveryKthStep) {
  const std::string run = "run mixed --bodies 20 --steps 25 ";
  const Json plain = report(run);
  EXPECT_EQ(report(run + "--every 10 --record run.dump --state state.csv").at("hash"), plain.at("hash"));
  const std::vector<DumpFrame> dump = read_dump(folder / "run.dump");
  ASSERT_THAT(steps_in(dump), ElementsAre(0, 10, 20, 25));
  const auto state = read_numbers("state.csv");
  ASSERT_EQ(dump[3].rows.size(), state.size());
  for (std::size_t id = 0; id < state.size(); ++id) {
    EXPECT_EQ(dump[3].rows[id][3], state[id][2]);
    EXPECT_EQ(static_cast<float>(dump[3].rows[id][10]), state[id][5]);
    EXPECT_EQ(dump[3].rows[id][14], state[id][9]);
  }

  EXPECT_EQ(report(run + "--every 25 --record run.pvd").at("hash"), plain.at("hash"));
  const std::vector<ListedFrame> series = read_series(folder / "run.pvd");
  ASSERT_EQ(series.size(), 2);
  EXPECT_NEAR(series[1].time, 25.0 / 60, 1e-6);
  EXPECT_EQ(call("run tower --steps 0 --record run.pvd").status, 0);
  EXPECT_EQ(read_series(folder / "run.pvd").size(), 1);
}

TEST_F(Command, ChecksARecordingBeforeItRuns) {
  write("old.dump", "old");
  expect_failure(endless_run + "--every 2", 2, "--record");
  expect_failure(endless_run + "--record run.pvd --every 0", 2, "--every: must be a whole number from 1");
  expect_failure(endless_run + "--record run.xyz", 2, "must end in .pvd");
  expect_failure(endless_run + "--record absent/run.pvd", 2, "cannot be written");
  expect_failure(endless_run + "--record old.dump --state old.dump", 2, "both --state and --record");
  expect_failure(endless_run + "--record run.pvd --state run.pvd.frames", 2, "where the frames of --record go");
  expect_failure(endless_run + "--record old.dump", 2, "old.dump: is not a recording of throng's");
  expect_failure("run absent.json --record new.dump", 2, "no such file");
  EXPECT_EQ(read("old.dump"), "old");
  EXPECT_THAT(names_in(folder), ElementsAre("old.dump", "stderr", "stdout"));
}

TEST_F(Command, AFullDiskEndsARecordingAtAWholeFrame) {
  for (const std::string file : {"run.dump", "run.pvd"}) {
    const Outcome outcome = call("run tower --bodies 3 --steps 1000000000000 --record " + file, "ulimit -f 24");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.errors, HasSubstr(file + ": writing failed: File too large"));
  }
  EXPECT_GT(read_dump(folder / "run.dump").size(), 2);
  EXPECT_GT(read_series(folder / "run.pvd").size(), 2);
}

TEST_F(Command, AFailedOutputLeavesTheOthersToBeWritten) {
  const std::string run = "run tower --bodies 3 --steps 100 ";
  EXPECT_EQ(call(run + "--contacts expected.csv").status, 0);
  const Outcome outcome = call(run + "--record run.dump --state /dev/full --contacts found.csv --json", "ulimit -f 24");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, testing::AllOf(HasSubstr("the recording ends"), HasSubstr("/dev/full: writing failed")));
  EXPECT_EQ(read("found.csv"), read("expected.csv"));
  EXPECT_EQ(Json::parse(outcome.output).at("steps"), 100);
}

TEST_F(Command, AKilledRunLeavesAReadableSeries) {
  Process run(folder, endless_run + "--record run.pvd");
  ASSERT_TRUE(eventually([&] { return std::filesystem::exists(folder / "run.pvd.frames/bodies_000020.vtp"); }));
  run.send(SIGKILL);
  EXPECT_EQ(run.fatal_signal(), SIGKILL);
  EXPECT_GE(read_series(folder / "run.pvd").size(), 20);
}

TEST_F(Command, AnInterruptedRunEndsItsStepAndWritesItsOutputs) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGXCPU}) {
    std::filesystem::remove(folder / "run.dump");
    Process run(folder, endless_run + "--record run.dump --every 1000000 --state state.csv --json");
    ASSERT_TRUE(eventually([&] { return std::filesystem::exists(folder / "run.dump"); }));
    run.send(signal);
    ASSERT_EQ(run.fatal_signal(), signal);
    EXPECT_THAT(read("stderr"), HasSubstr("interrupted after"));
    const Json cut_short = Json::parse(read("stdout"));
    EXPECT_TRUE(cut_short.at("interrupted").get<bool>());
    EXPECT_EQ(read_dump(folder / "run.dump").back().step, cut_short.at("steps").get<std::uint64_t>());

    const Json whole = report(endless_run + "--state whole.csv --steps " + cut_short.at("steps").dump());
    EXPECT_EQ(whole.at("hash"), cut_short.at("hash"));
    EXPECT_FALSE(whole.at("interrupted").get<bool>());
    EXPECT_EQ(read("state.csv"), read("whole.csv"));
  }
}

TEST_F(Command, ASecondInterruptionEndsAtOnceAndKeepsTheOldFiles) {
  write("contacts.csv", "old");
  ASSERT_EQ(::mkfifo((folder / "unread").c_str(), 0600), 0);  // To write the state there takes for ever.
  Process run(folder, endless_run + "--record run.dump --every 1000000 --state unread --contacts contacts.csv");
  ASSERT_TRUE(eventually([&] { return std::filesystem::exists(folder / "run.dump"); }));
  EXPECT_TRUE(eventually([&] {
    run.send(SIGINT);
    return run.ended();
  }));
  EXPECT_EQ(run.fatal_signal(), SIGINT);
  EXPECT_EQ(read("contacts.csv"), "old");
}

}  // namespace
}  // namespace throng::test
