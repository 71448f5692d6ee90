// The reports and files of a world that ranks share. One process is the reference.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <throng/io.hpp>
#include <throng/recorder.hpp>
#include <throng/series.hpp>
#include <throng/throng.hpp>

#include "bench/command/losses.hpp"
#include "bench/common/random.hpp"
#include "solver/io/merged_lines.hpp"
#include "solver/reports/overlap_shares.hpp"
#include "tests/solver/io/recording/recordings.hpp"
#include "tests/support/files.hpp"
#include "tests/support/ranks.hpp"

namespace throng::test {
namespace {

namespace fs = std::filesystem;

constexpr double output_dt = 1.0 / 240;

World world_to_read(Ranks* ranks) { return World({.substeps = 2, .sleep = false, .threads = 1, .ranks = ranks}); }

/// Rows of balls that touch, in three tiles, with a few other shapes. Their ids are in no order, so that the first step
/// takes most to another rank.
World rows_on_a_slab(Ranks* ranks) {
  World world = world_to_read(ranks);
  bench::Random random(3);
  const Compound lump(
      {{.shape = Sphere{0.4}, .position = {-0.1, 0, 0}}, {.shape = Sphere{0.4}, .position = {0.1, 0, 0}}});
  const PointSet beads(std::array<Vec3d, 2>{{{-0.1, 0, 0}, {0.1, 0, 0}}}, 0.4);
  std::vector<BodyDefinition> bodies{
      {.shape = Box{{8, 0.5, 8}}, .position = {8, -0.5, 8}, .motion = Motion::fixed},
      {.shape = Box{{8, 0.5, 8}}, .position = {90, -0.5, 8}, .motion = Motion::fixed},
      {.shape = Box{}, .position = {-1, 0.5, 0}, .velocity = {1, 0, 0}, .motion = Motion::kinematic}};
  for (int x = 0; x < 110; ++x) {
    for (int z = 0; z < 20; ++z) {
      BodyDefinition body{.position = {0.998 * x, 0.499, 1.5 * z}, .velocity = random.in_cube(-0.01, 0.01)};
      body.material.index = static_cast<std::uint16_t>(x / 40);
      if (z == 0 && x % 20 == 0) body.shape = lump;
      if (z == 1 && x % 50 == 0) body.shape = beads;
      if (z == 2 && x % 20 == 0) body.shape = Box{};
      bodies.push_back(body);
    }
  }
  random.shuffle(bodies);
  world.add(bodies);
  world.set_behaviour(world.add_plane({}), {.name = "floor"});
  return world;
}

/// Writes all outputs of two steps into `folder`, and returns what the reports say at the end.
std::vector<double> write_outputs(const fs::path& folder, Ranks* ranks) {
  World world = rows_on_a_slab(ranks);
  io::Recorder vtk(folder / "run.pvd", {.contacts = true, .ranks = ranks});
  vtk.record(world);
  io::SeriesWriter series(folder / "series.csv", world);
  world.step(output_dt);
  series.write(world);
  io::SeriesWriter resumed(folder / "series.csv", world);
  resumed.write(world);
  world.step(output_dt);
  // Removal moves rows between ranks, and leaves their contacts behind.
  std::vector<BodyId> doomed;
  for (std::uint32_t index = 5; index < 2000; index += 50) doomed.push_back({index});
  world.remove(doomed);
  resumed.write(world);
  vtk.record(world);
  io::Recorder(folder / "run.dump", {.contacts = true, .ranks = ranks}).record(world);
  io::write_state(folder / "state.csv", world);
  io::write_contacts(folder / "contacts.csv", world, output_dt);
  const OverlapStatistics overlap = world.overlap_statistics();
  return {static_cast<double>(world.touching_pairs()), overlap.mean, overlap.p99, overlap.max};
}

/// The bytes of each body's or line's points in some arrays, whichever piece has them.
std::multimap<std::vector<std::int32_t>, std::string> points_in(const fs::path& file, std::size_t points_per_item,
                                                                const std::vector<std::string>& arrays) {
  const std::string text = contents_of(file);
  std::vector<Vtp> pieces;
  for (std::size_t at = text.find("Source="); at != std::string::npos; at = text.find("Source=", at + 1))
    pieces.push_back({contents_of(file.parent_path() / xml_attribute(text, "Source", at))});
  if (pieces.empty()) pieces.push_back({text});
  std::multimap<std::vector<std::int32_t>, std::string> items;
  for (const Vtp& piece : pieces) {
    const std::vector<std::int32_t> ids = piece.array<std::int32_t>("id");
    std::vector<std::string> values(ids.size() / points_per_item);
    for (const std::string& name : arrays) {
      const std::vector<char> bytes = piece.array<char>(name);
      for (std::size_t i = 0; i < values.size(); ++i)
        values[i].append(&bytes[i * (bytes.size() / values.size())], bytes.size() / values.size());
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::span item = std::span(ids).subspan(i * points_per_item, points_per_item);
      items.emplace(std::vector(item.begin(), item.end()), values[i]);
    }
  }
  return items;
}

class SharedOutputs : public WithFiles {
 protected:
  [[nodiscard]] fs::path made(const std::string& name) const {
    fs::create_directory(folder / name);
    return folder / name;
  }

  static void expect_same_frames(const ListedFrame& shared, const ListedFrame& alone) {
    const auto same = [&](std::size_t part, std::size_t points, const std::vector<std::string>& arrays) {
      return points_in(shared.parts[part], points, arrays) == points_in(alone.parts[part], points, arrays);
    };
    EXPECT_TRUE(same(0, 1, {"position", "stress"}));
    EXPECT_TRUE(same(1, 1, {"position"}));
    EXPECT_TRUE(shared.scenery().bytes == alone.scenery().bytes);
    EXPECT_TRUE(same(3, 2, {"position", "normal_force"}));
  }
};

TEST_F(SharedOutputs, AreThoseOfOneProcess) {
  const std::vector<double> expected = write_outputs(made("alone"), nullptr);
  ASSERT_GT(expected[0], 3000);
  const fs::path shared = made("shared");
  on_ranks(3, [&](Ranks& ranks) { EXPECT_EQ(write_outputs(shared, &ranks), expected); });
  for (const std::string name : {"state.csv", "contacts.csv", "series.csv", "run.dump"})
    EXPECT_TRUE(read("shared/" + name) == read("alone/" + name)) << name;

  const std::vector<ListedFrame> frames = read_series(shared / "run.pvd");
  const std::vector<ListedFrame> alone = read_series(folder / "alone/run.pvd");
  ASSERT_EQ(frames.size(), 2U);
  EXPECT_EQ(frames[1].parts[0].filename(), "bodies_000002.pvtp");
  EXPECT_EQ(frames[1].parts[2], frames[0].parts[2]);
  EXPECT_TRUE(frames[0].scenery().bytes == alone[0].scenery().bytes);
  expect_same_frames(frames[1], alone[1]);
}

TEST_F(SharedOutputs, GoOnWithAnotherNumberOfRanks) {
  const auto record = [](const fs::path& place, Ranks* ranks, std::uint64_t first, std::uint64_t last) {
    const World world = rows_on_a_slab(ranks);
    for (const char* name : {"run.pvd", "run.dump"}) {
      io::Recorder recorder(place / name, {.ranks = ranks});
      for (std::uint64_t step = first; step <= last; ++step) recorder.record(world, step, static_cast<double>(step));
    }
  };
  record(made("alone"), nullptr, 1, 2);
  const fs::path shared = made("shared");
  on_ranks(3, [&](Ranks& ranks) { record(shared, &ranks, 1, 1); });
  on_ranks(2, [&](Ranks& ranks) { record(shared, &ranks, 1, 2); });
  on_ranks(1, [&](Ranks& ranks) { record(shared, &ranks, 2, 2); });
  EXPECT_TRUE(read("shared/run.dump") == read("alone/run.dump"));
  const std::vector<ListedFrame> frames = read_series(shared / "run.pvd");
  ASSERT_EQ(frames.size(), 2U);
  EXPECT_TRUE(frames[1].bodies().bytes == read_series(folder / "alone/run.pvd")[1].bodies().bytes);
  using testing::StartsWith;
  EXPECT_THAT(names_in(shared / "run.pvd.frames"),
              testing::AllOf(testing::Contains(StartsWith("bodies_000001_rank")).Times(2),
                             testing::Contains(StartsWith("bodies_000002")).Times(1)));
}

TEST_F(SharedOutputs, FailOnAllRanksAndLeaveOldFilesWhole) {
  on_ranks(2, [&](Ranks& ranks) {
    const auto fails = [](const char* cause, const auto& call) {
      EXPECT_THAT(call, testing::ThrowsMessage<InputError>(testing::HasSubstr(cause)));
    };
    World world = rows_on_a_slab(&ranks);
    fails("is a folder", [&] { io::write_state(folder, world); });
    fails("is a folder", [&] { io::write_contacts(folder, world, 0); });
    fails("is a folder", [&] { io::SeriesWriter(folder, world); });
    fails("cannot be written", [&] { io::Recorder(folder / "missing/run.dump", {.ranks = &ranks}); });

    io::Recorder vtk(folder / "run.pvd", {.ranks = &ranks});
    vtk.record(world, 1, 1);
    io::Recorder(folder / "run.dump", {.ranks = &ranks}).record(world, 1, 1);
    world.remove(BodyId{7});
    fails("another run", [&] { io::Recorder(folder / "run.dump", {.ranks = &ranks}).record(world, 1, 1); });
    fails("another run", [&] { io::Recorder(folder / "run.pvd", {.ranks = &ranks}).check_start(world, 1, 1); });
    if (ranks.rank() == 1) fs::create_directory(folder / "run.pvd.frames/bodies_000002_rank1.vtp");
    fails("rank1.vtp: is a folder", [&] { vtk.record(world, 2, 2); });
  });
  EXPECT_EQ(read_series(folder / "run.pvd").size(), 1U);
  EXPECT_THAT(read("run.dump"), testing::HasSubstr("ATOMS\n2203\n"));
}

TEST(MergedLines, ComeInOrderOverManyExchanges) {
  // Each key has two lines. At first the ranks take turns, and then one has all.
  constexpr std::size_t keys = 15'000;
  on_ranks(3, [&](Ranks& ranks) {
    std::vector<std::size_t> own;
    for (std::size_t line = 0; line < 2 * keys; ++line) {
      if ((line < 20'000 ? line / 2 % 3 : 1) == ranks.rank()) own.push_back(line);
    }
    std::size_t taken = 0;
    std::size_t in_order = 0;
    io::merge_lines(detail::Team(&ranks),
                    {own.size(), [&](std::size_t i) { return own[i] / 2; },
                     [&](std::size_t i, std::string& text) { text += std::to_string(own[i]); }},
                    [&](std::string_view line) { in_order += line == std::to_string(taken++) ? 1U : 0U; });
    EXPECT_EQ(taken, ranks.rank() == 0 ? 2 * keys : 0);
    EXPECT_EQ(in_order, taken);
  });
}

TEST(OverlapShares, GiveWhatSortingThemGives) {
  bench::Random random(1);
  std::deque<float> shares{0, 1e-42F};
  while (shares.size() < 1234) shares.push_back(static_cast<float>(std::pow(10, random.between(-3, 0))));
  const OverlapStatistics found = statistics_of_shares(shares, detail::Team());
  std::ranges::sort(shares);
  EXPECT_NEAR(found.mean, std::accumulate(shares.begin(), shares.end(), 0.0) / 1234, 1e-15);
  EXPECT_EQ(found.p99, shares[1221]);
  EXPECT_EQ(found.max, shares.back());
}

/// A column of balls that sinks from a hook through all ranks, beside one that falls freely, and three that are lost.
std::array<std::size_t, 3> lose_bodies(Ranks* ranks) {
  World world = world_to_read(ranks);
  std::vector<BodyDefinition> bodies{{.position = {0, 0.99, 0}, .motion = Motion::fixed},
                                     {.shape = Box{{5000, 0.1, 5000}}, .position = {0, 5, 0}, .motion = Motion::fixed},
                                     {.position = {-20, 0, 0}}};
  for (int i = 0; i < 1100; ++i) {
    for (const double x : {0.0, 3.0}) bodies.push_back({.position = {x, -0.99 * i, 0}, .velocity = {0, -0.01, 0}});
  }
  bench::Random(2).shuffle(bodies);
  world.add(bodies);
  const std::vector<BodyId> spares =
      world.add(std::vector<BodyDefinition>(2, {.position = {0, 20, 0}, .motion = Motion::fixed}));
  bench::WallWatch walls(world);
  world.step(output_dt);
  walls.follow(world);

  // One goes through the wall before it changes ranks, and the other as it does. Their rows are the last, and removal
  // moves those to the front.
  const std::vector<BodyId> jumpers =
      world.add(std::vector<BodyDefinition>{{.position = {40, 7, 0}}, {.position = {50, 7, 0}}});
  walls.follow(world);
  world.set_state(jumpers[0], {.position = {40, 3, 0}});
  walls.follow(world);
  world.set_state(jumpers[1], {.position = {50, 3, 0}});
  const auto own_jumpers = [&] {
    return std::ranges::count(world.bodies().ids, jumpers[0]) + std::ranges::count(world.bodies().ids, jumpers[1]);
  };
  EXPECT_EQ(own_jumpers(), ranks == nullptr || ranks->rank() == 2 ? 2 : 0);
  world.remove(spares);
  EXPECT_EQ(own_jumpers(), ranks == nullptr || ranks->rank() == 0 ? 2 : 0);
  world.add_plane({.normal = {1, 0, 0}, .offset = -10});
  const bench::LostBodies lost = count_lost(world, walls);
  return {lost.behind_planes, lost.through_walls, lost.falling};
}

TEST(SharedLosses, AreThoseOfOneProcess) {
  const std::array<std::size_t, 3> expected{1, 2, 1099};
  EXPECT_EQ(lose_bodies(nullptr), expected);
  on_ranks(3, [&](Ranks& ranks) { EXPECT_EQ(lose_bodies(&ranks), expected); });
}

}  // namespace
}  // namespace throng::test
