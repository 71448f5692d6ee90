// Checkpoints of worlds that ranks share. One process is the reference, for the bytes, the steps and the errors.
#include <algorithm>
#include <cstdint>
#include <cstring>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <throng/checkpoint.hpp>
#include <throng/throng.hpp>

#include "bench/common/random.hpp"
#include "tests/solver/checkpoint/trial.hpp"
#include "tests/support/files.hpp"
#include "tests/support/ranks.hpp"
#include "tests/support/surfaces.hpp"

namespace throng::test {
namespace {

/// A layer of three tiles on a floor, in which every section that ranks can have has something.
io::Scene make_saved_layer(Ranks* ranks, bool sleep = false) {
  io::Scene scene{World({.substeps = 2, .sleep = sleep, .threads = 1, .max_substeps = 4, .ranks = ranks}), 0.004};
  World& world = scene.world;
  world.set_behaviour(world.add_plane({}), {.name = "floor"});
  world.add({.shape = Mesh(cuboid({2, 0.1, 2})), .position = {20, -0.095, 20}, .motion = Motion::fixed});
  const Hull brick(cuboid({0.3, 0.3, 0.3}));
  const Compound lump({{.shape = Sphere{0.3}}, {.shape = Sphere{0.2}, .position = {0.1, 0, 0}}});
  bench::Random random(3);
  std::vector<BodyDefinition> bodies;
  for (int z = 0; z < 50; ++z) {
    for (int x = 0; x < 50; ++x) {
      BodyDefinition& body =
          bodies.emplace_back(BodyDefinition{.shape = Sphere{0.3}, .position = {0.9 * x, 0.3, 0.6 * z}});
      body.velocity = {random.between(-0.1, 0.1), 0, 0};
      if (random.below(40) == 0) body.shape = z < 30 ? Shape(brick) : Shape(lump);
    }
  }
  const std::vector<BodyId> ids = world.add(bodies);
  world.set_steady_force(ids[2400], {.force = {5, 0, 0}});
  world.set_behaviour(ids[1500], {.name = "probe"});
  world.set_behaviour(world.add({.position = {9, 9, 9}}), {.during = {.from = 0.02}});
  world.set_collision(ids[7], ids[57], false);
  world.remove(ids[100]);
  world.add_feed(
      {.bodies = {.region = Field::between({0, 2, 0}, {9, 4, 9}), .body = {.shape = Hull(cuboid({0.1, 0.1, 0.2}))}},
       .count_rate = 250});
  world.add_outlet({.region = Field::between({30, -1, 5}, {32, 1, 7}), .during = {.from = 0.008}});
  return scene;
}

void take_two_steps(io::Scene& scene) {
  scene.step();
  scene.step();
}

/// Where a section's content begins, and its size.
std::pair<std::size_t, std::size_t> extent_of(const std::string& file, const std::string& tag) {
  std::size_t size = 0;
  for (std::size_t place = 20;; place += 12 + size) {
    std::memcpy(&size, &file.at(place + 4), sizeof size);
    if (file.substr(place, 4) == tag) return {place + 12, size};
  }
}

class SharedCheckpoint : public WithFiles {
 protected:
  [[nodiscard]] io::Scene load(const std::string& name, Ranks* ranks = nullptr) const {
    return io::load_checkpoint(folder / name, {.threads = 1, .ranks = ranks});
  }

  /// Empty if it loads.
  [[nodiscard]] std::string refusal_of(const std::string& name, Ranks* ranks = nullptr) const {
    try {
      static_cast<void>(load(name, ranks));
    } catch (const InputError& error) {
      return error.what();
    }
    return "";
  }

  /// The touches may come in another order, so only a tally of their bytes is kept, and no checksum.
  [[nodiscard]] std::string content_of(const std::string& name) const {
    std::string file = read(name);
    const auto [first, size] = extent_of(file, "TUCH");
    std::vector<std::size_t> counts(256);
    for (const char byte : file.substr(first, size)) ++counts[static_cast<unsigned char>(byte)];
    file.erase(file.size() - 8).erase(first, size);
    for (const std::size_t count : counts) file += " " + std::to_string(count);
    return file;
  }
};

TEST_F(SharedCheckpoint, HasTheBytesThatOneProcessWrites) {
  io::save_checkpoint(folder / "alone", make_saved_layer(nullptr));
  for (const std::size_t count : {1U, 4U}) {
    on_ranks(count, [&](Ranks& ranks) { io::save_checkpoint(folder / "shared", make_saved_layer(&ranks)); });
    EXPECT_TRUE(read("shared") == read("alone")) << count;
  }
}

TEST_F(SharedCheckpoint, IsSpreadEvenlyAndLosesNothing) {
  io::Scene alone = make_saved_layer(nullptr);
  take_two_steps(alone);
  alone.world.set_state(BodyId{2000}, {.position = {0, 20, 0}});
  io::save_checkpoint(folder / "alone", alone);
  const std::uint64_t hash = alone.world.hash();
  on_ranks(3, [&](Ranks& ranks) {
    const io::Scene scene = load("alone", &ranks);
    EXPECT_EQ(scene.world.hash(), hash);
    EXPECT_LE(scene.world.bodies().size(), 1025U);
    EXPECT_TRUE(scene.source.settings.empty());
    io::save_checkpoint(folder / "shared", scene);
  });
  EXPECT_TRUE(content_of("shared") == content_of("alone"));
  const io::Scene back = load("shared");
  const auto same = [](const Contact& a, const Contact& b) {
    return a == b && a.point == b.point && a.impulse == b.impulse;
  };
  EXPECT_GT(back.world.contacts().size(), 2000U);
  EXPECT_TRUE(std::ranges::equal(back.world.contacts(), alone.world.contacts(), same));
}

TEST_F(SharedCheckpoint, ResumesOnAnyNumberOfRanks) {
  io::Scene unbroken = make_saved_layer(nullptr);
  io::save_checkpoint(folder / "run", unbroken);
  for (const std::size_t count : {3U, 2U, 4U}) {
    on_ranks(count, [&](Ranks& ranks) {
      io::Scene scene = load("run", &ranks);
      take_two_steps(scene);
      io::save_checkpoint(folder / "run", scene);
    });
    take_two_steps(unbroken);
    io::save_checkpoint(folder / "unbroken", unbroken);
    EXPECT_TRUE(content_of("run") == content_of("unbroken")) << count;
  }
  io::Scene resumed = load("run");
  resumed.step();
  unbroken.step();
  EXPECT_EQ(resumed.world.hash(), unbroken.world.hash());
  for (const Flow& flow : resumed.world.flows()) EXPECT_GT(flow.count, 0U) << flow.name;
}

TEST_F(SharedCheckpoint, LoadsWithSleepOffIfNoBodyIsAsleep) {
  io::Scene alone = make_saved_layer(nullptr, true);
  alone.step();
  io::save_checkpoint(folder / "run", alone);
  EXPECT_TRUE(load("run").source.settings.empty());
  on_ranks(2, [&](Ranks& ranks) {
    const io::Scene scene = load("run", &ranks);
    EXPECT_THAT(scene.source.settings, testing::ElementsAre("sleep"));
    io::save_checkpoint(folder / "shared", scene);
  });
  WorldSettings settings = alone.world.settings();
  settings.sleep = false;
  alone.world.set_settings(settings);
  io::save_checkpoint(folder / "alone", alone);
  EXPECT_TRUE(content_of("shared") == content_of("alone"));
}

TEST_F(SharedCheckpoint, WhatRanksCannotDoIsRefusedByName) {
  const auto refuses = [&](const char* name, const WorldSettings& settings,
                           const std::function<void(World&, BodyId)>& change) {
    io::Scene scene{World(settings)};
    scene.world.add_plane({.offset = -0.5});
    change(scene.world, scene.world.add(BodyDefinition{}));
    io::save_checkpoint(folder / "run", scene);
    on_ranks(2, [&](Ranks& ranks) {
      using testing::HasSubstr;
      EXPECT_THAT(refusal_of("run", &ranks),
                  testing::AllOf(HasSubstr(name), HasSubstr("that ranks share"), testing::Not(HasSubstr("damaged"))));
    });
  };
  const auto nothing = [](World& /*world*/, BodyId /*id*/) {};
  refuses("events", {.events = true}, nothing);
  refuses("lcp", {.method = Method::lcp}, nothing);
  refuses("bisection", {.stepping = Stepping::bisection}, nothing);
  refuses("joint", {}, [](World& world, BodyId id) { world.add_joint({.a = id}); });
  refuses("thruster", {}, [](World& world, BodyId id) { world.set_thrusters(id, std::vector<Thruster>(1)); });
  refuses("lock", {}, [](World& world, BodyId /*id*/) { world.add({.locks = {.x = true}}); });
  refuses("sensor", {}, [](World& world, BodyId /*id*/) { world.add({.sensor = true}); });
  refuses("set_target", {},
          [](World& world, BodyId /*id*/) { world.set_target(world.add({.motion = Motion::kinematic}), {}); });
  refuses("lock", {}, [](World& world, BodyId /*id*/) {
    world.add_feed({.bodies = {.region = Field::sphere(9), .body = {.locks = {.x = true}}}, .count_rate = 1});
  });
  refuses("sleep", {}, [](World& world, BodyId id) { world.put_to_sleep(id); });
  for (const bool wakes : {false, true}) {
    refuses("sleep", {}, [&](World& world, BodyId id) {
      for (int step = 0; step < 200 && !world.asleep(id); ++step) world.step(0.02);
      if (wakes) world.wake(id);
    });
  }
  refuses("soft body", {.method = Method::shape_matching}, [](World& world, BodyId /*id*/) {
    world.add({.shape = PointSet(cuboid({1, 1, 1}).vertices, 0.1, 0.5), .position = {0, 9, 0}});
    world.step(0.01);
    world.set_settings({});
  });
}

TEST_F(SharedCheckpoint, DamageGivesTheErrorOfOneProcess) {
  io::Scene scene = make_saved_layer(nullptr);
  scene.step();
  io::save_checkpoint(folder / "whole", scene);
  const std::string whole = read("whole");
  write("cut", whole.substr(0, whole.size() / 2));
  write("changed", std::string(whole).replace(whole.size() / 2, 4, "junk"));
  // Near the end of these sections are rows that only the last rank reads or keeps.
  for (const char* tag : {"BODY", "LOAD", "METH"}) {
    const auto [first, size] = extent_of(whole, tag);
    std::vector<std::byte> bytes(whole.size());
    std::memcpy(bytes.data(), whole.data(), whole.size());
    std::memset(&bytes[first + size - 20], 0xFF, 4);
    reseal(bytes);
    write(tag, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  }
  for (const char* name : {"missing", "cut", "changed", "BODY", "LOAD", "METH"}) {
    const std::string expected = refusal_of(name);
    EXPECT_NE(expected, "") << name;
    on_ranks(2, [&](Ranks& ranks) { EXPECT_EQ(refusal_of(name, &ranks), expected); });
  }
}

TEST_F(SharedCheckpoint, AFailureOnOneRankIsThatOfAllAndKeepsTheOldFile) {
  io::save_checkpoint(folder / "run", {World()});
  io::save_checkpoint(folder / "other", {World(), 0.5});
  const std::string old = read("run");
  on_ranks(3, [&](Ranks& ranks) {
    const auto fails = [](const char* cause, const auto& call) {
      EXPECT_THAT(call, testing::ThrowsMessage<Error>(testing::HasSubstr(cause)));
    };
    io::Scene scene = make_saved_layer(&ranks);
    fails("cannot be written", [&] { io::save_checkpoint(folder / "none" / "run", scene); });
    fails("writing failed", [&] { io::save_checkpoint("/dev/full", scene); });
    scene.describe_script = [&] { return ranks.rank() == 2 ? throw std::runtime_error("no words") : "words"; };
    fails("no words", [&] { io::save_checkpoint(folder / "run", scene); });
    EXPECT_THAT(refusal_of(ranks.rank() == 1 ? "other" : "run", &ranks), testing::HasSubstr("not the same file"));
    EXPECT_THAT(refusal_of(ranks.rank() == 1 ? "missing" : "run", &ranks), testing::HasSubstr("cannot be read"));
  });
  EXPECT_EQ(read("run"), old);
  EXPECT_EQ(file_count(), 2);
}

}  // namespace
}  // namespace throng::test
