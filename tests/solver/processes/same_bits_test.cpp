#include <cstddef>
#include <cstdint>
#include <vector>

#include "tests/solver/processes/grains.hpp"

namespace throng::test {
namespace {

/// Has every process. They start and stop in the course of its first second.
Lab plant() {
  Lab lab =
      with_sides(Lab::floor({.rolling_friction = 0.05, .restitution = 0.3, .twisting_friction = 0.01, .adhesion = 5}),
                 square_cell(2));
  lab.set(&WorldSettings::sleep, true);
  lab.set_behaviour(lab.planes()[0], {.name = "belt",
                                      .during = {.until = 0.75},
                                      .surface_velocity = {1, 0, 0},
                                      .schedule = {{.time = 0.41, .surface_velocity = Vec3d{0, 0, -1}}}});
  lab.set_behaviour(lab.add_plane({.offset = -2}), {.name = "cellar", .during = {.from = 0.8}});
  const BodyDefinition paddle{.shape = Box{{0.3, 0.1, 0.3}}, .position = {0.9, 0.1, 0}, .motion = Motion::kinematic};
  lab.set_behaviour(lab.add(paddle), {.name = "shaker", .shake = Shake{{0, 0.005, 0}, 11, {0.1, 0.9}}});
  const BodyDefinition lid{.shape = Box{{0.3, 0.1, 0.3}}, .position = {0, 0.6, 0}, .motion = Motion::kinematic};
  lab.set_behaviour(lab.add(lid), {.name = "lid", .press = Press{{0, -30, 0}, 1}});
  lab.set_behaviour(lab.add(ball({0, 3, 0})), {.during = {.from = 0.6}});
  fill(lab, {.region = box_between({-1, 0, -1}, {1, 0.5, 1}), .size = {{0.15, 0.2}}, .count = 80});
  const Field above = box_between({-1, 0.8, -1}, {1, 1.3, 1});
  lab.add_feed({.bodies = {.region = above, .body = {.shape = Box{}}, .sizes = {{{0.1, 0.15}, 1}, {{0.2, 0.2}, 2}}},
                .mass_rate = 120,
                .during = {0.05, 0.85}});
  lab.add_outlet({.region = box_between({-0.8, -9, -1}, {-0.5, 0.3, 1}), .during = {.from = 0.3}});
  return lab;
}

/// All that the processes have counted.
std::vector<double> readings_of(const World& world) {
  std::vector<double> all{world.time()};
  for (const Flow& flow : world.flows())
    all.insert(all.end(), {static_cast<double>(flow.count), flow.mass, flow.choked});
  for (const auto& [name, push, twist] : world.gauges())
    all.insert(all.end(), {push.x, push.y, push.z, twist.x, twist.y, twist.z});
  return all;
}

TEST(Processes, ACheckpointOrARollbackGoesOnWithTheSameBits) {
  Lab whole = plant();
  std::vector<std::vector<std::byte>> checkpoints;
  std::vector<RollbackPoint> points;
  for (int third = 0; third < 3; ++third) {
    checkpoints.push_back(whole.save());
    points.push_back(whole.rollback_point());
    whole.run(20);
  }
  const std::uint64_t hash = whole.hash();
  const std::vector<double> readings = readings_of(whole);
  for (const Flow& flow : whole.flows()) EXPECT_GT(flow.count, 10) << flow.name;

  for (std::size_t third = 0; third < 3; ++third) {
    Lab resumed = Lab::space();
    resumed.restore(checkpoints[third]);
    EXPECT_TRUE(resumed.save() == checkpoints[third]) << third;
    whole.roll_back(points[third]);
    for (Lab* lab : {&resumed, &whole}) {
      lab->run(60 - 20 * static_cast<int>(third));
      EXPECT_EQ(lab->hash(), hash) << third << (lab == &whole ? " rolled back" : " restored");
      EXPECT_EQ(readings_of(*lab), readings);
    }
  }
}

TEST(Processes, HaveTheSameBitsEverywhere) {
  std::vector<double> first_readings;
  EXPECT_TRUE(has_same_bits_everywhere([&](Isa isa, int threads) {
    Lab lab = plant();
    lab.set(&WorldSettings::isa, isa);
    lab.set(&WorldSettings::threads, threads);
    lab.run(55);
    if (first_readings.empty()) first_readings = readings_of(lab);
    EXPECT_EQ(readings_of(lab), first_readings);
    return lab.hash();
  }));
}

}  // namespace
}  // namespace throng::test
