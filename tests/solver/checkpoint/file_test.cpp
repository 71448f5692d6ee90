// Checkpoints as files: what they add to a world, and what becomes of the old file when a save goes wrong.
#include <csignal>
#include <filesystem>
#include <functional>

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <throng/checkpoint.hpp>

#include "bench/scenes/scenes.hpp"
#include "tests/solver/checkpoint/yard.hpp"
#include "tests/support/files.hpp"

namespace throng::test {
namespace {

class CheckpointFile : public WithFiles {
 protected:
  [[nodiscard]] std::filesystem::path file() const { return folder / "run.throng"; }

  /// The message of the `InputError`, without the folder.
  [[nodiscard]] std::string refusal_of(const std::function<void()>& call) const {
    try {
      call();
    } catch (const InputError& error) {
      return std::string(error.what()).substr(folder.string().size() + 1);
    }
    return "";
  }

  [[nodiscard]] std::string refusal_to_load(const std::string& name) const {
    return refusal_of([&] { static_cast<void>(bench::resume_scene(folder / name)); });
  }

  /// Saves while no file may grow past 1,000 bytes. A write beyond that fails, and raises `SIGXFSZ`.
  void save_without_room(void (*on_signal)(int)) const {
    const io::Scene other{make_yard({.threads = 1}, 2)};
    rlimit limit{};
    ::getrlimit(RLIMIT_FSIZE, &limit);
    const rlimit tight{1000, limit.rlim_max};
    const auto handler = std::signal(SIGXFSZ, on_signal);
    ::setrlimit(RLIMIT_FSIZE, &tight);
    std::string message;
    try {
      io::save_checkpoint(file(), other);
    } catch (const Error& error) {
      message = error.what();
    }
    ::setrlimit(RLIMIT_FSIZE, &limit);
    std::signal(SIGXFSZ, handler);
    EXPECT_THAT(message, testing::HasSubstr("run.throng: writing failed"));
  }

  io::Scene scene{make_yard({.threads = 1}, 1), 0.004};
};

TEST_F(CheckpointFile, HoldsTheWorldAndItsStepButNotTheThreads) {
  for (int step = 0; step < 40; ++step) scene.step();
  io::save_checkpoint(file(), scene);
  const io::Scene loaded = io::load_checkpoint(file(), {.substeps = 3, .threads = 2, .isa = Isa::scalar});
  EXPECT_TRUE(same_worlds(loaded.world, scene.world));
  EXPECT_EQ(loaded.dt, 0.004);
  EXPECT_EQ(loaded.world.settings().threads, 2);
  EXPECT_EQ(loaded.world.isa(), Isa::scalar);
  EXPECT_FALSE(loaded.describe_script);

  io::save_checkpoint(folder / "again", loaded);
  EXPECT_EQ(read("again"), read("run.throng"));
  EXPECT_EQ(file_count(), 2);
}

TEST_F(CheckpointFile, IsInterchangeableWithTheBytesOfAWorld) {
  const std::vector<std::byte> bytes = scene.world.save();
  write("bare", {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  EXPECT_TRUE(same_worlds(io::load_checkpoint(folder / "bare").world, scene.world));

  io::save_checkpoint(file(), scene);
  const std::string content = read("run.throng");
  World world;
  world.restore(std::as_bytes(std::span(content)));
  EXPECT_TRUE(same_worlds(world, scene.world));
}

TEST_F(CheckpointFile, IsKnownByItsContent) {
  io::save_checkpoint(folder / "scene.json", scene);
  write("run.throng", "{\"bodies\": []}");
  write("empty", "");
  ASSERT_EQ(::mkfifo((folder / "pipe").c_str(), 0600), 0);
  EXPECT_TRUE(io::is_checkpoint(folder / "scene.json"));
  for (const char* name : {"run.throng", "empty", "pipe", "missing", "."}) {
    EXPECT_FALSE(io::is_checkpoint(folder / name)) << name;
    EXPECT_NE(refusal_to_load(name), "") << name;
  }
}

TEST_F(CheckpointFile, IsRefusedByNameIfItIsCutOrDamaged) {
  io::save_checkpoint(file(), scene);
  std::string content = read("run.throng");
  write("cut", content.substr(0, 500));
  content[500] ^= 1;
  write("damaged", content);
  EXPECT_EQ(refusal_to_load("cut"),
            "cut: is cut short: it has 500 bytes, and should have " + std::to_string(content.size()));
  EXPECT_EQ(refusal_to_load("damaged"), "damaged: is damaged: its checksum does not match");
  EXPECT_THAT(refusal_of([&] { io::save_checkpoint(folder / "none" / "run", scene); }),
              testing::StartsWith("none/run: cannot be written"));
}

TEST_F(CheckpointFile, OutlastsASaveThatRunsOutOfRoom) {
  io::save_checkpoint(file(), scene);
  save_without_room(SIG_IGN);
  EXPECT_TRUE(same_worlds(io::load_checkpoint(file()).world, scene.world));
  EXPECT_EQ(file_count(), 1);
}

using CheckpointFileDeathTest = CheckpointFile;

TEST_F(CheckpointFileDeathTest, OutlastsAProcessThatIsKilledWhileItSaves) {
  io::save_checkpoint(file(), scene);
  EXPECT_EXIT(save_without_room([](int /*signal*/) { std::raise(SIGKILL); }), testing::KilledBySignal(SIGKILL), "");
  EXPECT_TRUE(same_worlds(io::load_checkpoint(file()).world, scene.world));
  // All that it left is a draft, which does not load.
  ASSERT_EQ(file_count(), 2);
  for (const std::filesystem::path& entry : std::filesystem::directory_iterator(folder)) {
    if (entry == file()) continue;
    EXPECT_THAT(refusal_to_load(entry.filename()), testing::HasSubstr("cut short"));
  }
}

TEST_F(CheckpointFile, BringsBackTheScriptOfTheFleet) {
  io::Scene unbroken = bench::make_scene(*bench::find_built_in_scene("fleet"), 130, 5, {.threads = 1});
  io::save_checkpoint(file(), unbroken);
  for (const int steps : {1, 100, 50, 110}) {
    io::Scene resumed = bench::resume_scene(file(), {.threads = 1, .isa = Isa::scalar});
    for (int step = 0; step < steps; ++step) {
      unbroken.step();
      resumed.step();
    }
    EXPECT_TRUE(same_worlds(resumed.world, unbroken.world));
    io::save_checkpoint(file(), resumed);
  }
}

TEST_F(CheckpointFile, KeepsTheWordsForAnyScriptWhichOnlyItsOwnProgramRuns) {
  for (const char* words : {"my game, level 3", "fleet 1 1 1 99999999999 0", "level 0 1", "level 1 1 1"}) {
    scene.describe_script = [&] { return words; };
    io::save_checkpoint(file(), scene);
    EXPECT_EQ(io::load_checkpoint(file()).describe_script(), words);
    EXPECT_THAT(refusal_to_load("run.throng"), testing::HasSubstr("was saved with a script"));
  }
}

}  // namespace
}  // namespace throng::test
