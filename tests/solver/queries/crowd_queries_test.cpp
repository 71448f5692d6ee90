// Queries of whole worlds: what they see, in which order, and from how many threads.
#include <algorithm>
#include <limits>
#include <thread>

#include "tests/support/support.hpp"

namespace throng::test {
namespace {

constexpr double no_limit = std::numeric_limits<double>::infinity();
constexpr Vec3d down{0, -1, 0};

struct Questions {
  std::vector<SphereSweep> sweeps;
  std::vector<OverlapQuery> probes;

  Questions(Random& random, int count, const Vec3d& centre, double spread) {
    for (int i = 0; i < count; ++i) {
      const QueryFilter filter{i % 3 == 0 ? 2U : UINT32_MAX};
      const Vec3d origin = centre + random.in_cube(-spread, spread);
      const double radius = i % 2 == 0 ? 0 : random.between(0, 1);
      sweeps.push_back({origin, i % 5 == 0 ? down : random.direction(), radius, i % 7 == 0 ? 3 : no_limit, filter});
      probes.push_back({i % 2 == 0 ? Shape(Box{{2, 0.1, 1}}) : Sphere{2 * radius}, origin, random.rotation(), filter});
    }
  }
};

struct Answers {
  std::vector<std::optional<CastHit>> hits;
  std::vector<Overlap> overlaps;

  friend bool operator==(const Answers&, const Answers&) = default;
};

Answers ask(const World& world, const Questions& questions) {
  return {world.sweep_spheres(questions.sweeps), world.overlaps(questions.probes)};
}

Answers ask_one_by_one(const World& world, const Questions& questions) {
  Answers answers;
  for (std::size_t i = 0; i < questions.sweeps.size(); ++i) {
    answers.hits.push_back(world.sweep_sphere(questions.sweeps[i]));
    for (const Overlap& found : world.overlaps(questions.probes[i]))
      answers.overlaps.push_back({i, found.body, found.plane});
  }
  return answers;
}

/// Asks each body in a world of its own, where no index can go wrong.
Answers ask_each_body(const World& world, const Questions& questions) {
  std::vector<BodyId> ids(world.bodies().ids.begin(), world.bodies().ids.end());
  std::ranges::sort(ids);
  Answers all{std::vector<std::optional<CastHit>>(questions.sweeps.size()), {}};
  for (const BodyId id : ids) {
    World alone({.threads = 1});
    alone.add(world.definition(id));
    const Answers own = ask(alone, questions);
    for (const Overlap& found : own.overlaps) all.overlaps.push_back({found.query, id});
    for (std::size_t i = 0; i < own.hits.size(); ++i) {
      if (!own.hits[i] || (all.hits[i] && all.hits[i]->distance <= own.hits[i]->distance)) continue;
      all.hits[i] = own.hits[i];
      all.hits[i]->body = id;
    }
  }
  std::ranges::stable_sort(all.overlaps, {}, &Overlap::query);
  return all;
}

/// In no order, on two layers, with a few giants and a few far away.
std::vector<BodyDefinition> cloud(Random& random, int count, const Vec3d& centre, double spread) {
  std::vector<BodyDefinition> bodies;
  for (int i = 0; i < count; ++i) {
    BodyDefinition& body = bodies.emplace_back(random_body(random, std::array{MaterialId{}}));
    body.position = centre + random.in_cube(-spread, spread) * (i % 400 == 8 ? 1e9 : 1);
    body.filter.layers = 1U << random.below(2);
    if (i % 3 == 0) body.motion = Motion::fixed;
    if (i % 900 == 0) body.shape = Box{{spread, 0.01, 0.5}};
  }
  return bodies;
}

TEST(CrowdQueries, FindWhatAskingEachBodyFinds) {
  Random random(1);
  for (const int count : {1, 16, 17, 257, 1100, 4200}) {
    const Vec3d centre = count % 2 == 0 ? Vec3d{1e6, -3e7, 0} : Vec3d{};
    const double spread = std::cbrt(count);
    Lab lab = Lab::space();
    lab.add(cloud(random, count, centre, spread));
    Questions questions(random, 120, centre, spread);
    for (std::size_t i = 0; i < 20; ++i) questions.sweeps[i].origin -= questions.sweeps[i].direction * 1e8;
    const Answers expected = ask_each_body(lab, questions);
    EXPECT_TRUE(ask_one_by_one(lab, questions) == expected) << count;
    EXPECT_TRUE(ask(lab, questions) == expected) << count;
    EXPECT_GT(expected.overlaps.size(), 10) << count;
  }
}

TEST(CrowdQueries, FindTheFirstOfManyBodiesThatAllLieInTheWay) {
  Random random(4);
  Lab lab = Lab::space();
  // Each ray starts within the bounds of all these, which fills its stack at every level.
  for (int i = 0; i < 4200; ++i) {
    lab.add({.shape = Capsule{0.005, 9}, .position = random.in_cube(-1, 1), .orientation = random.rotation()});
  }
  const Questions questions(random, 12, {}, 1);
  const Answers expected = ask_each_body(lab, questions);
  EXPECT_TRUE(ask(lab, questions) == expected);
  EXPECT_GT(std::ranges::count_if(expected.hits, [](const auto& hit) { return hit && hit->distance > 0; }), 3);
}

TEST(CrowdQueries, FollowEveryChange) {
  Random random(2);
  Lab lab = Lab::space();
  lab.set(&WorldSettings::sleep, true);
  std::vector<BodyId> ids = lab.add(cloud(random, 100, {}, 8));
  const Questions questions(random, 100, {}, 8);
  std::size_t most_asleep = 0;
  for (int change = 0; change < 80; ++change) {
    BodyId& id = ids[random.below(ids.size())];
    const BodyDefinition other = cloud(random, 3, {}, 8)[random.below(3)];
    switch (random.below(7)) {
      case 0:
        lab.set_positions({&id, 1}, {&other.position, 1});
        break;
      case 1:
        lab.redefine(id, other);
        break;
      case 2:
        lab.remove(std::exchange(id, ids.back()));
        ids.pop_back();
        break;
      case 3:
        ids.push_back(lab.add(other));
        break;
      case 4:
        lab.apply_impulse(id, {.linear = {1, 0, 0}});
        break;
      default:
        lab.run(change % 2 == 0 ? 1 : 40);
    }
    ASSERT_TRUE(ask(lab, questions) == ask_each_body(lab, questions)) << "after change " << change;
    most_asleep = std::max(most_asleep, count_asleep(lab));
  }
  EXPECT_GT(most_asleep, 20);
}

TEST(CrowdQueries, GiveTheSameBitsOnEveryIsaAndFromManyThreadsAtOnce) {
  Random random(3);
  std::vector<BodyDefinition> bodies = cloud(random, 3000, {}, 20);
  const Questions questions(random, 1200, {}, 20);
  const auto make = [&](Isa isa, int threads) {
    World world({.gravity = {}, .threads = threads, .isa = isa});
    world.add_plane({.offset = -19});
    world.add({.shape = Field::torus(12, 1), .motion = Motion::fixed});
    world.add(std::span(bodies).first(1000));
    world.step(Lab::dt);
    world.add(std::span(bodies).subspan(1000));
    return world;
  };
  const Answers expected = ask(make(Isa::scalar, 1), questions);
  for (const Isa isa : available_isas()) {
    const World world = make(isa, 2);
    std::array<Answers, 3> answers;
    {
      const std::jthread first([&] { answers[0] = ask(world, questions); });
      const std::jthread second([&] { answers[1] = ask(world, questions); });
      const std::jthread third([&] { answers[2] = ask_one_by_one(world, questions); });
      EXPECT_FALSE(world.contacts().empty());
    }
    for (const Answers& found : answers) EXPECT_TRUE(found == expected) << to_string(isa);
  }
}

TEST(CrowdQueries, ChangeNothingInTheWorld) {
  const auto hash_after = [](bool asking) {
    Random random(4);
    Lab lab = Lab::floor();
    lab.add(cloud(random, 1500, {0, 12, 0}, 12));
    const Questions questions(random, 200, {0, 12, 0}, 12);
    for (int step = 0; step < 3; ++step) {
      if (asking) ask(lab, questions);
      lab.run(1);
    }
    return lab.hash();
  };
  EXPECT_EQ(hash_after(true), hash_after(false));
}

TEST(Queries, TreatPlanesAsSolidBelow) {
  Lab lab = Lab::space();
  EXPECT_FALSE(lab.cast_ray({{}, down}));
  const PlaneId floor = lab.add_plane({.normal = {0, 2, 0}, .offset = 2});
  EXPECT_EQ(lab.cast_ray({{3, 5, 0}, down}), (CastHit{{}, floor, 4, {3, 1, 0}, {0, 1, 0}}));
  EXPECT_EQ(lab.sweep_sphere({{3, 5, 0}, down, 0.5}), (CastHit{{}, floor, 3.5, {3, 1, 0}, {0, 1, 0}}));
  EXPECT_NEAR(lab.cast_ray({{0, 4, 0}, {4e-200, -3e-200, 0}}).value().distance, 5, 1e-12);
  EXPECT_TRUE(lab.cast_ray({{0, 5, 0}, down, 4}));
  EXPECT_FALSE(lab.cast_ray({{0, 5, 0}, down, 3.999}));
  EXPECT_FALSE(lab.cast_ray({{0, 5, 0}, {1, 0, 0}}));
  EXPECT_EQ(lab.cast_ray({{0, -5, 0}, {1, 0, 0}}), (CastHit{{}, floor, 0, {0, -5, 0}, {-1, 0, 0}}));
  EXPECT_EQ(lab.overlaps({Box{}, {0, 1.7, 0}, turn({0, 0, 1}, 45)}), (std::vector<Overlap>{{0, {}, floor}}));
  EXPECT_TRUE(lab.overlaps({Box{}, {0, 1.71, 0}, turn({0, 0, 1}, 45)}).empty());
  lab.remove_plane(floor);
  EXPECT_FALSE(lab.cast_ray({{0, 5, 0}, down}));
}

TEST(Queries, BreakTiesByIndexAndObeyFilters) {
  Lab lab = Lab::space();
  const PlaneId first_plane = lab.add_plane({.filter = {.layers = 1 | 4}});
  const PlaneId second_plane = lab.add_plane({.filter = {.layers = 8}});
  const BodyId first = lab.add(cube({0, -0.5, 0}));
  const BodyId second = lab.add({.position = {0, -0.5, 0}, .filter = {.layers = 2, .mask = 0}});
  const auto hit = [&](const QueryFilter& filter) { return lab.cast_ray({{0, 2, 0}, down, no_limit, filter}); };
  EXPECT_EQ(hit({}).value().body, first);
  EXPECT_EQ(hit({.ignore = first}).value().body, second);
  EXPECT_EQ(hit({.ignore = {first.index, first.generation + 1}}).value().body, first);
  EXPECT_EQ(hit({.mask = 2}).value().body, second);
  EXPECT_EQ(hit({.mask = 4 | 8}).value().plane, first_plane);
  EXPECT_EQ(hit({.mask = 8}).value().plane, second_plane);
  EXPECT_FALSE(hit({.mask = 16}));

  const Compound dumbbell{{Sphere{}, {-0.3, 0, 0}}, {Sphere{}, {0.3, 0, 0}}};
  const std::vector<OverlapQuery> probes{{dumbbell}, {Sphere{}, {0, 9, 0}}, {.filter = {1 | 2, first}}};
  const std::vector<Overlap> expected{{0, first},  {0, second},         {0, {}, first_plane}, {0, {}, second_plane},
                                      {2, second}, {2, {}, first_plane}};
  EXPECT_EQ(lab.overlaps(probes), expected);
}

TEST(Queries, SeePastABodyAtTheEndOfTheNumbers) {
  Lab lab = Lab::space();
  std::vector<BodyDefinition> bodies(40, cube({1e300, -1e300, 1e30}));
  bodies[3] = {.shape = Particle{}, .position = {0, -4, 0}, .mass = 1};
  const BodyId point = lab.add(bodies)[3];
  EXPECT_EQ(lab.sweep_sphere({{}, down, 1}), (CastHit{point, {}, 3, {0, -4, 0}, {0, 1, 0}}));
  EXPECT_FALSE(lab.cast_ray({{}, {1, -1, 0}}));
  EXPECT_EQ(lab.overlaps({Sphere{1e9}}), (std::vector<Overlap>{{0, point}}));
}

TEST(Queries, RefuseBadInputByIndexAndField) {
  const Lab lab = Lab::floor();
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  const auto second = [&](const SphereSweep& bad, std::string_view problem) {
    return refuses(lab, {"sweep 1: ", problem},
                   [&] { return lab.sweep_spheres(std::array{SphereSweep{{}, down}, bad, bad}); });
  };
  EXPECT_TRUE(second({{nan, 0, 0}, down}, "origin must be finite"));
  EXPECT_TRUE(second({{0, 1e16, 0}, down}, "origin must be from"));
  EXPECT_TRUE(second({}, "direction must not be zero"));
  EXPECT_TRUE(second({{}, {no_limit, 0, 0}}, "direction must be finite"));
  EXPECT_TRUE(second({{}, down, -1}, "radius must be 0 or more"));
  EXPECT_TRUE(second({{}, down, 1, -1}, "max_distance must be 0 or more"));
  EXPECT_TRUE(second({{}, down, 1, nan}, "max_distance"));
  EXPECT_TRUE(refuses(lab, {"ray 0: direction"}, [&] { return lab.cast_ray({}); }));

  const auto probe = [&](const OverlapQuery& bad, std::string_view problem) {
    return refuses(lab, {"query 1: ", problem}, [&] { return lab.overlaps(std::array{OverlapQuery{}, bad}); });
  };
  EXPECT_TRUE(probe({Sphere{-1}}, "radius must be positive"));
  EXPECT_TRUE(probe({Box{}, {0, nan, 0}}, "position must be finite"));
  EXPECT_TRUE(probe({Box{}, {}, {0, 0, 0, 0}}, "orientation must not be zero"));
  EXPECT_TRUE(probe({Field::sphere(1)}, "shape must be convex or a compound"));
}

}  // namespace
}  // namespace throng::test
