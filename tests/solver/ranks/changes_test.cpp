// Adding, removing, reading and changing the bodies of a world that ranks share. One process is the reference.
#include <algorithm>
#include <cstdint>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <throng/throng.hpp>

#include "bench/common/random.hpp"
#include "tests/support/ranks.hpp"

namespace throng::test {
namespace {

/// Returns what it has read along the way.
std::vector<double> change_at_random(World& world) {
  bench::Random random(5);
  const Compound lump({{.shape = Sphere{0.2}}, {.shape = Sphere{0.2}, .position = {0.3, 0, 0}}});
  std::vector<BodyId> ids;
  std::vector<double> seen;
  const auto take_one = [&] {
    std::swap(ids[random.below(ids.size())], ids.back());
    return ids.back();
  };
  for (int turn = 0; turn < 6; ++turn) {
    std::vector<BodyDefinition> bodies(900);
    for (BodyDefinition& body : bodies) {
      body = {.shape = Sphere{random.between(0.1, 0.3)}, .position = random.in_cube(-50, 50), .user_data = ids.size()};
      if (turn >= 3 && random.below(5) == 0) body.shape = lump;
    }
    std::ranges::copy(world.add(bodies), std::back_inserter(ids));
    std::vector<BodyId> doomed;
    for (; doomed.size() < 60; ids.pop_back()) doomed.push_back(take_one());
    world.remove(doomed);
    for (int i = 0; i < 20; ++i) {
      world.apply_impulse(take_one(), {.linear = random.direction()});
      if (turn >= 2) world.set_steady_force(take_one(), {.force = random.direction()});
      const BodyDefinition body = world.definition(take_one());
      seen.insert(seen.end(), {body.position.x, *body.mass, body.gravity_scale, static_cast<double>(body.user_data)});
    }
    seen.insert(seen.end(), {world.totals().kinetic_energy, static_cast<double>(world.hash() >> 12U)});
  }
  return seen;
}

TEST(SharedBodies, ChangeAsInOneProcessAndAreSpreadEvenly) {
  World alone({.sleep = false});
  const std::vector<double> expected = change_at_random(alone);
  for (const std::size_t count : {1U, 2U, 5U}) {
    on_ranks(count, [&](Ranks& ranks) {
      World world({.sleep = false, .threads = 1, .ranks = &ranks});
      EXPECT_EQ(change_at_random(world), expected);
      EXPECT_EQ(world.body_count(), alone.bodies().size());
      EXPECT_LE(world.bodies().size(), world.body_count() / count + 1024);
    });
  }
}

TEST(SharedBodies, WhatRanksCannotDoIsRefusedByName) {
  on_ranks(2, [](Ranks& ranks) {
    const WorldSettings settings{.sleep = false, .threads = 1, .ranks = &ranks};
    World world(settings);
    const BodyId id = world.add(BodyDefinition{});
    const auto refuses = [](const char* name, const auto& call) {
      EXPECT_THAT(call, testing::ThrowsMessage<InputError>(
                            testing::AllOf(testing::HasSubstr(name), testing::HasSubstr("that ranks share"))));
    };
    const auto set = [&](auto WorldSettings::* member, auto value) {
      return [&, member, value] {
        WorldSettings changed = settings;
        changed.*member = value;
        world.set_settings(changed);
      };
    };
    refuses("sleep", set(&WorldSettings::sleep, true));
    refuses("events", set(&WorldSettings::events, true));
    refuses("lcp", set(&WorldSettings::method, Method::lcp));
    refuses("bisection", set(&WorldSettings::stepping, Stepping::bisection));
    refuses("sensor", [&] { world.add({.sensor = true}); });
    refuses("lock", [&] { world.add({.locks = {.x = true}}); });
    refuses("joint", [&] { world.add_joint({.a = id}); });
    refuses("thruster", [&] { world.set_thrusters(id, {}); });
    refuses("redefine", [&] { world.redefine(id, {}); });
    refuses("rollback_point", [&] { static_cast<void>(world.rollback_point()); });
    refuses("step_all", [&] { step_all(std::span(&world, 1), 0.01); });
    EXPECT_EQ(world.body_count(), 1U);
  });
}

}  // namespace
}  // namespace throng::test
