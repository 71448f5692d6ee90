// `--save`, and runs that start from a checkpoint.
#include <algorithm>

#include "tests/bench/command/command.hpp"
#include "tests/bench/command/process.hpp"
#include "tests/solver/io/recording/recordings.hpp"

namespace throng::test {
namespace {

TEST_F(Command, AResumedRunEndsAsAnUnbrokenOneDoes) {
  for (const std::string scene : {"mixed --bodies 40", "fleet --bodies 20", "drum --bodies 20", "level --bodies 8",
                                  "mixed --bodies 8 --method sequential --sleep"}) {
    const Json unbroken = report("run " + scene + " --steps 70 --state unbroken.csv");
    EXPECT_NE(report("run " + scene + " --steps 45 --save run.throng").at("hash"), unbroken.at("hash"));
    EXPECT_EQ(call("run run.throng --steps 10 --save ./run.throng --isa scalar --threads 1").status, 0);
    EXPECT_EQ(report("run run.throng --steps 15 --state resumed.csv --threads 2").at("hash"), unbroken.at("hash"));
    EXPECT_EQ(read("resumed.csv"), read("unbroken.csv")) << scene;
  }
}

TEST_F(Command, AResumedRunGoesOnWithItsRecording) {
  const std::string first_part = "run mixed --bodies 20 --steps 25 --every 10 --save run.throng --record ";
  const std::string second_part = "run run.throng --steps 20 --every 10 --record ";
  for (const char* file : {"run.dump", "run.pvd"}) {
    EXPECT_EQ(call(first_part + file).status, 0);
    EXPECT_EQ(call(second_part + file + " --steps 40").status, 0);
    EXPECT_EQ(call(second_part + file).status, 0);
  }
  EXPECT_THAT(steps_in(read_dump(folder / "run.dump")), testing::ElementsAre(0, 10, 20, 25, 30, 40, 45));
  const std::vector<ListedFrame> series = read_series(folder / "run.pvd");
  ASSERT_EQ(series.size(), 7);
  EXPECT_NEAR(series.back().time, 45.0 / 60, 1e-6);
  EXPECT_EQ(call(second_part + "other.dump").status, 0);
  EXPECT_THAT(steps_in(read_dump(folder / "other.dump")), testing::ElementsAre(25, 30, 40, 45));
}

TEST_F(Command, ChecksACheckpointsPathBeforeItRuns) {
  write("scene.json", "{}");
  EXPECT_EQ(call("run scene.json --save run.throng").status, 0);
  expect_failure(endless_run + "--save absent/run.throng", 2, "cannot be written");
  expect_failure(endless_run + "--save out --state out", 2, "both --state and --save");
  expect_failure("run scene.json --save scene.json", 2, "would replace the scene file");
  expect_failure("run run.throng --state run.throng", 2, "would replace the scene file");
}

TEST_F(Command, AnInterruptedRunCanBeResumed) {
  Process run(folder, endless_run + "--record run.dump --every 1000000 --save run.throng --json");
  ASSERT_TRUE(eventually([&] { return std::filesystem::exists(folder / "run.dump"); }));
  run.send(SIGINT);
  ASSERT_EQ(run.fatal_signal(), SIGINT);
  const auto steps = Json::parse(read("stdout")).at("steps").get<std::size_t>();
  EXPECT_EQ(report("run run.throng --steps 20").at("hash"),
            report(endless_run + "--steps " + std::to_string(steps + 20)).at("hash"));
}

TEST_F(Command, AKillDuringASaveLeavesAWholeCheckpoint) {
  const Json old_hash = report("run tower --steps 1 --save run.throng").at("hash");
  const std::string large_run = "run gas --bodies 20000 --steps 0 ";
  const Json new_hash = report(large_run).at("hash");
  const auto is_being_written = [](const std::filesystem::directory_entry& file) {
    std::error_code gone;
    return file.path().filename().string().starts_with(".throng-") && file.file_size(gone) > 0 && !gone;
  };
  const auto has_draft = [&] {
    return std::ranges::any_of(std::filesystem::directory_iterator(folder), is_being_written);
  };

  Process run(folder, large_run + "--save run.throng");
  ASSERT_TRUE(eventually([&] { return has_draft() || run.ended(); }));
  run.send(SIGKILL);
  ASSERT_TRUE(eventually([&] { return run.ended(); }));
  // On a busy machine, the kill may come after the save.
  EXPECT_EQ(report("run run.throng --steps 0").at("hash"), has_draft() ? old_hash : new_hash);
}

TEST_F(Command, AFullDiskKeepsTheOldCheckpoint) {
  EXPECT_EQ(call("run gas --bodies 200 --steps 1 --save run.throng").status, 0);
  const std::string old = read("run.throng");
  const Outcome outcome = call("run run.throng --steps 1 --save run.throng --contacts contacts.csv", "ulimit -f 16");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, HasSubstr("run.throng: writing failed"));
  EXPECT_EQ(read("run.throng"), old);
  EXPECT_THAT(names_in(folder), testing::ElementsAre("contacts.csv", "run.throng", "stderr", "stdout"));
}

TEST_F(Command, ACutOrCorruptCheckpointIsRefusedAndNotReplaced) {
  EXPECT_EQ(call("run tower --bodies 5 --steps 10 --save run.throng").status, 0);
  const std::string whole = read("run.throng");
  for (const std::size_t place : {std::size_t{0}, std::size_t{9}, whole.size() / 2, whole.size() - 1}) {
    std::string corrupt = whole;
    corrupt[place] = static_cast<char>(corrupt[place] + 1);
    for (const std::string& bad : {whole.substr(0, place), corrupt}) {
      write("bad.throng", bad);
      expect_failure("run bad.throng --save run.throng", 2, "bad.throng: ");
    }
  }
  EXPECT_EQ(read("run.throng"), whole);
}

}  // namespace
}  // namespace throng::test
