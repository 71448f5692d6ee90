// The pairs that a world finds, against brute force. Shapes keep their axes, so that each is a box grown by a radius.
#include <algorithm>

#include "tests/support/support.hpp"

namespace throng::test {
namespace {

struct RoundedBox {
  BodyId id;
  Vec3d centre;
  Vec3d half;
  double radius = 0;
  bool dynamic = false;
};

RoundedBox rounded_box(const World& world, BodyId id) {
  const BodyDefinition body = world.definition(id);
  RoundedBox solid{id, body.position, {}, 0, body.motion == Motion::dynamic};
  if (const auto* box = std::get_if<Box>(&body.shape)) {
    solid.half = box->half_extents;
  } else {
    solid.radius = reach(body, {1, 0, 0});
    solid.half.y = reach(body, {0, 1, 0}) - solid.radius;
  }
  return solid;
}

double gap_between(const RoundedBox& a, const RoundedBox& b) {
  const Vec3d d = a.centre - b.centre;
  const Vec3d out = Vec3d{std::abs(d.x), std::abs(d.y), std::abs(d.z)} - a.half - b.half;
  return length({std::max(out.x, 0.0), std::max(out.y, 0.0), std::max(out.z, 0.0)}) +
         std::min(std::max({out.x, out.y, out.z}), 0.0) - a.radius - b.radius;
}

/// Takes a step too short to move anything, and expects exactly the overlapping pairs, give or take `doubt` metres.
void expect_brute_force(Lab& lab, double doubt = 1e-4) {
  std::vector<RoundedBox> solids;
  for (const BodyId id : lab.bodies().ids) solids.push_back(rounded_box(lab, id));
  std::ranges::sort(solids, {}, &RoundedBox::id);
  lab.step(1e-9);
  const std::vector<ContactPair> found = touching(lab);
  std::size_t overlapping = 0;
  std::size_t near_enough = 0;
  for (auto a = solids.begin(); a != solids.end(); ++a) {
    for (auto b = a + 1; b != solids.end(); ++b) {
      const double gap = gap_between(*a, *b);
      if (gap > doubt || !(a->dynamic || b->dynamic)) continue;
      const bool listed = std::ranges::binary_search(found, ContactPair{a->id, b->id});
      ASSERT_TRUE(listed || gap > -doubt) << a->id << " and " << b->id << " overlap by " << -gap;
      overlapping += gap < -doubt ? 1 : 0;
      near_enough += listed ? 1 : 0;
    }
  }
  EXPECT_GT(overlapping, solids.size() / 20) << "the scene must have pairs to find";
  EXPECT_EQ(found.size(), near_enough) << "some listed pairs are apart";
  EXPECT_LT(lab.statistics().candidate_pairs, 8 * (found.size() + solids.size()));
  const std::span<const Contact> contacts = lab.contacts();
  for (std::size_t i = 1; i < contacts.size(); ++i) {
    for (std::size_t back = 1; back <= i && ContactPair(contacts[i - back]) == ContactPair(contacts[i]); ++back) {
      ASSERT_TRUE(back < 4 && contacts[i - back].point != contacts[i].point) << "doubled: " << ContactPair(contacts[i]);
    }
  }
}

BodyDefinition upright(Random& random, double size, const Vec3d& position) {
  return {.shape = sample_shapes(size)[random.below(4)].shape, .position = position};
}

void scatter(Lab& lab, Random& random, int count, double width, const Vec3d& centre = {}) {
  for (int i = 0; i < count; ++i) {
    const double size = random.between(0.3, 0.6);
    lab.add(upright(random, size, centre + random.in_cube(-width / 2, width / 2)));
  }
}

TEST(BroadPhase, FindsThePairsOfEveryCountAroundABlockAndATile) {
  for (const int count : {15, 16, 17, 255, 257, 1023, 1024, 1025, 2500}) {
    SCOPED_TRACE(count);
    Lab lab = Lab::space();
    Random random(1);
    scatter(lab, random, count, std::cbrt(count));
    expect_brute_force(lab);
  }
}

TEST(BroadPhase, KeepsTilesApartInASlowShear) {
  // Two tiles of balls on a lattice, whose layers slide along x. In a second, the top gains 5.6 m on the bottom.
  Lab lab = Lab::space();
  for (int i = 0; i < 2048; ++i) {
    const int slice = i / 64;
    const int layer = i / 8 % 8;
    const Vec3d position{1.0 * slice, 1.0 * layer, 1.0 * (i % 8)};
    lab.add({.shape = Sphere{0.45}, .position = position, .velocity = {0.8 * position.y, 0, 0}});
  }
  for (int step = 0; step < 60; ++step) lab.step(1.0 / 60);
  const std::span<const double> x = lab.bodies().positions.x;
  EXPECT_LT(std::ranges::max(x.first(1024)) - std::ranges::min(x.last(1024)), 2.5);
}

TEST(BroadPhase, FindsThePairsOfSizesAThousandToOne) {
  Lab lab = Lab::space();
  Random random(2);
  for (int i = 0; i < 2200; ++i) {
    const double size = i % 550 == 0 ? 20 : 0.02 * std::pow(100, random.between(0, 1));
    lab.add(upright(random, size, random.in_cube(-30, 30)));
  }
  expect_brute_force(lab);
}

TEST(BroadPhase, FindsThePairsOfClustersFarApart) {
  Lab lab = Lab::space();
  Random random(3);
  for (const Vec3d& centre : {Vec3d{}, Vec3d{1e4, 0, 0}, Vec3d{-1e7, 1e7, 0}, Vec3d{1e10, -1e10, 1e10}}) {
    scatter(lab, random, 600, 9, centre);
  }
  expect_brute_force(lab);
}

TEST(BroadPhase, FindsThePairsOfLatticesFullOfTies) {
  struct Sides {
    int x, y, z;
  };
  for (const auto& [nx, ny, nz] : {Sides{13, 13, 13}, Sides{45, 1, 45}, Sides{1, 2000, 1}}) {
    Lab lab = Lab::space();
    for (int i = 0; i < nx * ny * nz; ++i) {
      const int y = i / nx % ny;
      const int z = i / nx / ny;
      lab.add(ball(Vec3d{1.0 * (i % nx), 1.0 * y, 1.0 * z} * 0.96875));
    }
    expect_brute_force(lab);
    EXPECT_EQ(lab.touching_pairs(), 3 * nx * ny * nz - nx * ny - ny * nz - nz * nx);
  }
}

TEST(BroadPhase, FindsThePairsWithStaticAndSleepingBodiesAsTheyComeAndGo) {
  Lab lab = Lab::space();
  lab.set(&WorldSettings::sleep, true);
  Random random(4);
  for (int i = 0; i < 2197; ++i) {
    const int y = i / 13 % 13;
    const int z = i / 169;
    BodyDefinition body = upright(random, 0.5, Vec3d{i % 13 - 6.0, y - 6.0, z - 6.0} * 1.5);
    body.motion = static_cast<Motion>(i % 3);
    lab.add(body);
  }
  lab.run(60);
  ASSERT_GT(count_asleep(lab), 700);
  for (int round = 0; round < 4; ++round) {
    SCOPED_TRACE(round);
    for (int i = 0; i < 100; ++i) {
      const BodyId id = lab.bodies().ids[random.below(lab.bodies().size())];
      if (i % 2 == 0) lab.remove(id);
      if (i % 2 == 1) lab.set_state(id, {.position = random.in_cube(-9, 9)});
    }
    scatter(lab, random, 150, 18);
    expect_brute_force(lab);
    lab.run(round * 7, 1e-9);
  }
}

TEST(BroadPhase, AFewScatteredBodiesFindTheirPairsAmongManyTilesAtRest) {
  for (const Vec3d origin : {Vec3d{}, Vec3d{3e7, -1e6, 5e8}}) {
    Lab lab = Lab::space();
    Random random(8);
    std::vector<BodyDefinition> posts;
    for (int i = 0; i < 6400; ++i) {
      const int z = i / 80;
      posts.push_back(ball(origin + Vec3d{5.0 * (i % 80), 0, 5.0 * z}));
      posts.back().motion = Motion::fixed;
    }
    const std::vector<BodyId> ids = lab.add(posts);
    lab.run(1);
    std::vector<ContactPair> expected;
    for (std::size_t i = 0; i < posts.size(); i += 1 + random.below(200)) {
      Vec3d side{};  // Along an axis, where the two bounds overlap least.
      (i % 3 == 0 ? side.x : i % 3 == 1 ? side.y : side.z) = random.below(2) == 0 ? 0.999 : -0.999;
      expected.push_back({ids[i], lab.add(ball(posts[i].position + side))});
    }
    lab.step(1e-9);
    EXPECT_TRUE(touching(lab) == expected) << lab.touching_pairs() << " of " << expected.size() << " at " << origin;
  }
}

TEST(BroadPhase, EveryBulletFindsItsTargetAwakeStaticOrAsleep) {
  Lab lab = Lab::space(frictionless(1));
  lab.set(&WorldSettings::sleep, true);
  Random random(5);
  std::vector<BodyId> targets;
  for (int i = 0; i < 1600; ++i) {
    const int z = i / 40;
    BodyDefinition target = upright(random, 0.1, {1.0 * (i % 40), random.between(-1, 1), 1.0 * z});
    target.motion = i % 3 == 0 ? Motion::fixed : Motion::dynamic;
    targets.push_back(lab.add(target));
  }
  lab.run(60);
  std::vector<ContactPair> expected;
  for (const BodyId target : targets) {
    if (target.index % 3 == 1) lab.wake(target);
    const Vec3d velocity{0, random.between(100, 900) * (target.index % 2 == 0 ? 1 : -1), 0};
    const Vec3d start = lab.position(target) - velocity * (Lab::dt * random.between(0.2, 0.95));
    expected.push_back({target, lab.add({.shape = Sphere{0.02}, .position = start, .velocity = velocity})});
  }
  lab.run(1);
  EXPECT_TRUE(touching(lab) == expected) << lab.touching_pairs() << " pairs touch";
}

std::size_t candidates_in_a_gas(int side, const std::vector<BodyDefinition>& more = {}) {
  Lab lab = Lab::space();
  Random random(6);
  std::vector<BodyDefinition> crowd = random_crowd(random, side * side * side, side, {});
  for (BodyDefinition& body : crowd) {
    body.position = body.position * 0.8;
    body.velocity = 5 * random.direction();
  }
  lab.add(crowd);
  lab.add(more);
  lab.run(1);
  return lab.statistics().candidate_pairs;
}

TEST(BroadPhase, CandidatesGrowLinearlyAndOneGiantOrBulletAddsFew) {
  const std::size_t few = candidates_in_a_gas(10);
  const std::size_t many = candidates_in_a_gas(20);
  EXPECT_LT(many, 12 * few);
  EXPECT_LT(many, 6 * 8000);
  EXPECT_LT(candidates_in_a_gas(20, {{.shape = Sphere{500}, .position = {0, -500, 0}}}), many + 1500);
  EXPECT_LT(
      candidates_in_a_gas(20, {{.shape = Sphere{0.01}, .position = {-14, -1, -14}, .velocity = {1700, 1700, 1700}}}),
      many + 1500);
}

}  // namespace
}  // namespace throng::test
