#include "solver/io/output_file.hpp"

#include <functional>

#include <sched.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <throng/checkpoint.hpp>
#include <throng/recorder.hpp>

#include "tests/solver/io/recording/recordings.hpp"
#include "tests/solver/io/scene/scene_reading.hpp"

namespace throng::test {
namespace {

int syncs = 0;

}  // namespace
}  // namespace throng::test

// It takes the place of the C library's in this program.
extern "C" int fsync(int fd) {
  ++throng::test::syncs;
  return static_cast<int>(::syscall(SYS_fsync, fd));
}

namespace throng::test {
namespace {

class Output : public WithFiles {
 protected:
  /// Writes `result` to the file in a child process, once `prepare` has changed that. Returns false if it could not.
  [[nodiscard]] bool write_after(const std::function<bool()>& prepare, const std::string& name) const {
    constexpr int not_allowed = 77;
    const pid_t child = ::fork();
    if (child == 0) {
      if (!prepare()) ::_exit(not_allowed);
      try {
        io::check_writable(folder / name);
        io::OutputFile output(folder / name);
        output.write(result);
        output.commit();
      } catch (const Error&) {
        ::_exit(1);
      }
      ::_exit(0);
    }
    int status = -1;
    ::waitpid(child, &status, 0);
    if (WEXITSTATUS(status) == not_allowed) return false;
    EXPECT_EQ(status, 0);
    return true;
  }

  const std::string result = std::string(600'000, 'r') + "end";
};

TEST_F(Output, ABindMountedFileGetsTheResult) {
  write("host.csv", result + "and more");
  write("mounted.csv", "");
  const auto mount = [&] {
    return ::unshare(::geteuid() == 0 ? CLONE_NEWNS : CLONE_NEWNS | CLONE_NEWUSER) == 0 &&
           ::mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0 &&
           ::mount((folder / "host.csv").c_str(), (folder / "mounted.csv").c_str(), nullptr, MS_BIND, nullptr) == 0;
  };
  if (!write_after(mount, "mounted.csv")) GTEST_SKIP() << "This user may not mount.";
  EXPECT_TRUE(read("host.csv") == result);
  EXPECT_EQ(file_count(), 2);
}

TEST_F(Output, AnotherUsersFileInAStickyFolderGetsTheResult) {
  using std::filesystem::perms;
  write("theirs.csv", "old");
  std::filesystem::permissions(folder, perms::all | perms::sticky_bit);
  std::filesystem::permissions(folder / "theirs.csv", perms::all);
  constexpr uid_t nobody = 65'534;
  if (!write_after([] { return ::setuid(nobody) == 0; }, "theirs.csv"))
    GTEST_SKIP() << "It takes root to be another user.";
  EXPECT_TRUE(read("theirs.csv") == result);
  EXPECT_EQ(file_count(), 1);
}

TEST_F(Output, ACheckpointWaitsForTheDiskAndFramesDoNot) {
  const io::Scene scene{World()};
  for (const char* name : {"run.pvd", "run.dump"}) {
    io::Recorder recorder(folder / name);
    recorder.record(scene.world, 0, 0);
    syncs = 0;
    for (std::uint64_t step = 1; step < 50; ++step) recorder.record(scene.world, step, static_cast<double>(step));
    EXPECT_EQ(syncs, 0);
  }
  io::save_checkpoint(folder / "run.throng", scene);
  EXPECT_EQ(syncs, 2);  // The file and its folder.
}

TEST_F(Output, AResultThatCannotTakeItsPlaceIsKeptAndNamed) {
  std::string message;
  {
    io::OutputFile output(folder / "state.csv");
    output.write(result);
    write("state.csv/in the way", "");
    try {
      output.commit();
    } catch (const Error& error) {
      message = error.what();
    }
  }
  const std::string words = "the whole result is kept as ";
  ASSERT_THAT(message, testing::HasSubstr(words));
  EXPECT_TRUE(contents_of(message.substr(message.find(words) + words.size())) == result);
}

}  // namespace
}  // namespace throng::test
