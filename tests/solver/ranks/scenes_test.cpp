// Scene files, tables and built-in scenes in a world that ranks share. One process is the reference.
#include <filesystem>
#include <functional>
#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <throng/io.hpp>

#include "bench/scenes/scene_options.hpp"
#include "tests/support/files.hpp"
#include "tests/support/ranks.hpp"

namespace throng::test {
namespace {

using testing::HasSubstr;

std::string refusal_of(const std::function<void()>& call) {
  try {
    call();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

class SharedScenes : public WithFiles {
 protected:
  static constexpr int rows = 2200;

  void write_crowd(const std::string& name, const std::string& last_rows = "") const {
    std::string table = "x,radius,motion\n";
    for (int row = 0; row < rows; ++row) table += fmt::format("{},0.3,{}\n", row, row == 2150 ? "kinematic" : "");
    write(name, table + last_rows);
  }

  [[nodiscard]] io::Scene load(const std::string& name, Ranks* ranks = nullptr) const {
    return io::load_scene(folder / name, {.threads = 1, .ranks = ranks});
  }
};

TEST_F(SharedScenes, LoadAsInOneProcessWithSleepOff) {
  write_crowd("crowd.csv");
  write("state.csv", "id,y,vx\n2199,1,2\n0,3,4\n2151,5,6\n1100,7,8\n");
  write("scene.json", R"({"bodies": [{"motion": "kinematic", "velocity": [1, 0, 0], "position": [0, 9, 0]}],
                          "bodies_csv": "crowd.csv", "state_csv": "state.csv", "no_collide": [[3, 2100]]})");
  const io::Scene alone = load("scene.json");
  on_ranks(3, [&](Ranks& ranks) {
    const io::Scene scene = load("scene.json", &ranks);
    EXPECT_EQ(scene.world.hash(), alone.world.hash());
    EXPECT_LT(scene.world.bodies().size(), rows);
    EXPECT_THAT(io::ignored_settings(scene), testing::ElementsAre(HasSubstr("sleep is off")));
  });
}

TEST_F(SharedScenes, GiveTheFirstErrorInATableOnEveryRank) {
  write_crowd("crowd.csv");
  write_crowd("bad.csv", "1,-1,\n");
  // The last rank holds the body of the first fault, and the first rank that of the second.
  write("state.csv", "id,y\n2199,1\n5,1\n2199,2\n5,2\n");
  const auto errors = [&](Ranks* ranks) {
    io::Scene scene = load("crowd.csv", ranks);
    const std::uint64_t hash = scene.world.hash();
    const std::string of_state = refusal_of([&] { io::read_state(folder / "state.csv", scene.world); });
    EXPECT_EQ(scene.world.hash(), hash);
    return of_state + refusal_of([&] { static_cast<void>(load("bad.csv", ranks)); });
  };
  const std::string expected = errors(nullptr);
  ASSERT_THAT(expected, testing::AllOf(HasSubstr("id is 2199, as on line 2"), HasSubstr("body 2200")));
  on_ranks(2, [&](Ranks& ranks) { EXPECT_EQ(errors(&ranks), expected); });
}

TEST_F(SharedScenes, RefuseAFileThatOneRankLacksOrHasAnotherOf) {
  for (const std::string place : {"0", "1"}) {
    write(place + "/lacking.json", R"({"bodies_csv": "few.csv"})");
    write(place + "/unlike.json", fmt::format(R"({{"dt": {}}})", place));
  }
  write("0/few.csv", "x\n1\n");
  on_ranks(2, [&](Ranks& ranks) {
    const auto refusal = [&](const char* name) {
      return refusal_of([&] { static_cast<void>(load(fmt::format("{}/{}", ranks.rank(), name), &ranks)); });
    };
    EXPECT_THAT(refusal("lacking.json"), HasSubstr("1/few.csv: cannot be read"));
    EXPECT_THAT(refusal("unlike.json"), HasSubstr("differs between ranks 0 and 1"));
  });
}

TEST_F(SharedScenes, AreBuiltInAsInOneProcessOrRefusedByName) {
  write("sleepy.json", R"({"sleep": true})");
  const auto open = [](const std::string& name, std::size_t bodies, Ranks* ranks) {
    bench::SceneOptions options;
    options.scene = name;
    if (bodies > 0) options.bodies = bodies;
    options.threads = 1;
    options.ranks = ranks;
    return bench::open_scene(options).world.hash();
  };
  const std::uint64_t expected = open("mixed", 2100, nullptr);
  on_ranks(2, [&](Ranks& ranks) {
    EXPECT_EQ(open("mixed", 2100, &ranks), expected);
    const auto refusal = [&](const std::string& name, std::size_t bodies) {
      return refusal_of([&] { open(name, bodies, &ranks); });
    };
    EXPECT_THAT(refusal(folder / "sleepy.json", 0), HasSubstr("sleep is not available"));
    EXPECT_THAT(refusal("level", 10), HasSubstr("sleep is not available"));
    EXPECT_THAT(refusal("fleet", 10), HasSubstr("a thruster is not available"));
    EXPECT_THAT(refusal("net", 10), HasSubstr("a joint is not available"));
  });
}

}  // namespace
}  // namespace throng::test
