// Recordings of forces, of periodic sides, and of bodies that come and go.
#include <algorithm>

#include <gmock/gmock.h>

#include <throng/recorder.hpp>

#include "tests/solver/io/recording/recordings.hpp"
#include "tests/solver/io/scene/scene_reading.hpp"

namespace throng::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;

class RecordedProcess : public WithFiles {
 protected:
  void run_steps(int steps) {
    for (int step = 0; step < steps; ++step) world.step(1.0 / 60);
  }

  /// Adds the world as it is to run.pvd and run.dump.
  void record_both(bool contacts = true) {
    for (const char* name : {"run.pvd", "run.dump"}) io::Recorder(folder / name, {.contacts = contacts}).record(world);
  }

  [[nodiscard]] ListedFrame last_frame() const { return read_series(folder / "run.pvd").back(); }

  World world{{.gravity = {}, .threads = 1}};
};

TEST_F(RecordedProcess, ABlockOnASlopeHasItsStressInEachFormatsOrderAndOneLineToTheFloor) {
  world.set_settings({.gravity = {0, -10, 2}, .threads = 1});
  world.add_plane({});
  world.add({.shape = Box{}, .position = {0, 0.5, 0}, .mass = 100});
  run_steps(60);
  record_both();
  const Vtp bodies = last_frame().bodies();
  const std::vector<float> stress = bodies.array<float>("stress");
  EXPECT_NEAR(stress.at(1), -500, 10);
  EXPECT_NEAR(stress.at(4), 100, 3);
  EXPECT_THAT(bodies.array<std::int32_t>("contacts"), ElementsAre(1));
  const std::vector<double> row = read_dump(folder / "run.dump").at(0).rows.at(0);
  ASSERT_EQ(row.size(), 27);
  EXPECT_NEAR(row[21], -500, 10);
  EXPECT_NEAR(row[25], 100, 3);
  EXPECT_EQ(row[26], 1);

  const Vtp forces = last_frame().forces();
  EXPECT_THAT(forces.array<std::int32_t>("id"), ElementsAre(0, -1));
  EXPECT_THAT(forces.array<float>("normal_force"), testing::Each(FloatNear(1000, 5)));
  EXPECT_THAT(forces.array<float>("tangential_force"), testing::Each(FloatNear(200, 5)));
  EXPECT_NEAR(forces.array<Vec3d>("position").at(1).y, 0, 0.01);
}

TEST_F(RecordedProcess, ALineAcrossASeamIsShortAndTheDumpHasTheCell) {
  world.set_settings({.gravity = {}, .threads = 1, .periodic = {.x = Ends{-1, 9}}});
  world.add({.position = {8.7, 0, 0}, .force = {1000, 0, 0}});
  world.add({.position = {-0.3, 0, 0}, .force = {-1000, 0, 0}});
  world.add_plane({.offset = -2});
  run_steps(60);
  record_both();
  const Vtp forces = last_frame().forces();
  const std::vector<Vec3d> ends = forces.array<Vec3d>("position");
  ASSERT_EQ(ends.size(), 2);
  EXPECT_NEAR(ends[0].x, 8.7, 0.02);
  EXPECT_NEAR(ends[1].x, 9.7, 0.02);
  EXPECT_NEAR(forces.array<float>("normal_force").at(0), 1000, 10);
  for (const Vec3d& corner : last_frame().scenery().array<Vec3d>("position")) {
    EXPECT_THAT(corner.x, testing::AnyOf(DoubleNear(-1, 1e-9), DoubleNear(9, 1e-9)));
  }
  EXPECT_THAT(contents_of(folder / "run.dump"), HasSubstr("ITEM: BOX BOUNDS pp ss ss\n-1 9\n"));
}

TEST_F(RecordedProcess, FramesFollowFeedsOutletsAndWallsThatComeAndGo) {
  const Field region = Field::box({1, 1, 1}).moved({50, 5, 0});
  world.set_behaviour(world.add_plane({}), {.during = {.until = 0.15}});
  const BodyId wall = world.add({.shape = Box{}, .position = {55, 5, 0}, .motion = Motion::fixed});
  world.set_behaviour(wall, {.during = {.from = 0.15}});
  world.add_feed({.bodies = {.region = region, .body = {.shape = Sphere{0.1}}, .count = 5}, .during = {.from = 0.05}});
  world.add_outlet({.region = region, .during = {.from = 0.25}});
  io::Recorder recorder(folder / "run.pvd", {.contacts = true});
  for (int frame = 0; frame < 4; ++frame) {
    recorder.record(world);
    world.step(0.1);
  }
  const std::vector<ListedFrame> frames = read_series(folder / "run.pvd");
  std::vector<std::size_t> counts;
  counts.reserve(frames.size());
  for (const ListedFrame& frame : frames) counts.push_back(frame.bodies().array<std::int32_t>("contacts").size());
  ASSERT_THAT(counts, ElementsAre(0, 5, 6, 1));
  EXPECT_NEAR(frames[3].time, 0.3, 1e-12);
  EXPECT_THAT(frames[1].scenery().array<std::int32_t>("id"), ElementsAre(-1, -1, -1, -1));
  EXPECT_THAT(frames[2].scenery().array<std::int32_t>("id"), testing::AllOf(testing::SizeIs(8), testing::Each(0)));
  const std::vector<Vec3d> floor = frames[0].scenery().array<Vec3d>("position");
  EXPECT_LT(std::ranges::min(floor, {}, &Vec3d::x).x, 49);
  EXPECT_GT(std::ranges::max(floor, {}, &Vec3d::x).x, 51);
}

TEST_F(RecordedProcess, AResumedRecordingMustKeepItsOptions) {
  world.add({.shape = Sphere{}});
  record_both();
  run_steps(1);
  for (const char* name : {"run.pvd", "run.dump"}) {
    const std::string before = contents_of(folder / name);
    EXPECT_THAT([&] { io::Recorder(folder / name).record(world); },
                testing::ThrowsMessage<InputError>(HasSubstr("was recorded with contacts")));
    EXPECT_EQ(contents_of(folder / name), before);
  }
  record_both();
  EXPECT_EQ(read_series(folder / "run.pvd").size(), 2);
  EXPECT_THAT(steps_in(read_dump(folder / "run.dump")), ElementsAre(0, 1));

  world = World({.threads = 1});
  record_both(false);
  EXPECT_THAT(names_in(folder / "run.pvd.frames"), testing::SizeIs(3));
}

TEST_F(RecordedProcess, TheBytesDoNotDependOnTheThreads) {
  const auto bytes_with = [&](int threads) {
    world = World({.threads = threads, .periodic = {.x = Ends{0, 12}, .z = Ends{0, 12}}});
    world.add_plane({});
    for (int i = 0; i < 12 * 12 * 3; ++i) {
      const int layer = i / 144;
      world.add({.position = {i % 12 + 0.1 * layer, 0.5 + 0.99 * layer, static_cast<double>(i / 12 % 12)}});
    }
    record_both();
    run_steps(3);
    record_both();
    EXPECT_GT(last_frame().forces().array<float>("normal_force").size(), 800);
    return contents_of(folder / "run.dump") + last_frame().bodies().bytes + last_frame().forces().bytes;
  };
  const std::string alone = bytes_with(1);
  EXPECT_TRUE(alone == bytes_with(3));
}

}  // namespace
}  // namespace throng::test
