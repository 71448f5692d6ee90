// One busy scene, which must give the same bits however it is run. Tests named *Threads* also run under
// ThreadSanitizer.
#include <array>
#include <bit>
#include <cfenv>
#include <thread>

#if !THRONG_STD_THREADS
#include <oneapi/tbb/global_control.h>
#endif
#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

#include "tests/support/support.hpp"
#include "tests/support/surfaces.hpp"

namespace throng::test {
namespace {

/// Of the state and of all that the world reports, in its order.
std::uint64_t digest(const World& world) {
  std::uint64_t sum = world.hash() + world.touching_pairs();
  const auto add = [&](auto... values) {
    ((sum = std::rotl(sum, 7) * 31 + std::bit_cast<std::uint64_t>(values)), ...);
  };
  const auto add_pair = [&](const ContactPair& pair) { add(std::uint64_t{pair.a.index} << 32U | pair.b.index); };
  for (const Contact& contact : world.contacts()) {
    add_pair(contact);
    add(contact.point.x, contact.normal.y, contact.depth, contact.impulse.z);
  }
  for (const ContactPair& pair : world.events().began) add_pair(pair);
  for (const ContactPair& pair : world.events().ended) add_pair(pair);
  for (const Hit& hit : world.events().hits) add(hit.speed, hit.impulse.y);
  add(world.totals().kinetic_energy, world.totals().angular_momentum.x);
  return sum;
}

/// All arithmetic of the test's own happens here, before any change of floating-point mode.
struct Script {
  std::vector<Surface> surfaces;
  std::vector<BodyDefinition> first, later;

  Script() {
    World scratch;
    Random random(1);
    const std::vector<MaterialId> materials = add_random_materials(scratch, random, 0.9);
    for (const MaterialId id : materials) surfaces.push_back(scratch.materials()[id.index].surface);
    first = random_crowd(random, 2200, 27, materials);
    for (BodyDefinition& body : first) body.velocity = random.in_cube(-2, 2);
    for (int i = 0; i < 40; ++i) first.push_back(cube({30, 0.5, 2.0 * i}));  // They fall asleep.
    first.push_back({.shape = Box{{9, 1, 0.2}}, .spin = {0, 1, 0}, .motion = Motion::kinematic});
    first.push_back({.shape = Capsule{1, 3}, .position = {12, 0, 12}, .motion = Motion::fixed});
    first.push_back({.position = {0, 90, 0}, .spin = {1e-39, 0, 0}, .force = {1e-36, 0, 0}});  // Denormal as floats.
    later = random_crowd(random, 64, 8, materials);
    for (BodyDefinition& body : later) {
      body.position += {30, 3, 10};
      body.velocity = {0, -60, 0};
    }
  }
};

struct Outcome {
  std::vector<std::uint64_t> digests;
  std::size_t sleepers = 0;
  std::size_t hits = 0;
};

Outcome play(const Script& script, WorldSettings settings, const std::function<void(World&, int)>& meddle = {}) {
  settings.max_substeps = 48;  // Groups still have several paces, and a sanitizer gets through it in time.
  World world(settings);
  for (const Surface& surface : script.surfaces) {
    world.add_material({.name = std::to_string(world.materials().size()), .surface = surface});
  }
  world.add_plane({});
  world.add_plane({.normal = {0.3, 0.1, 0}, .offset = -5});
  const std::vector<BodyId> ids = world.add(script.first);
  Outcome outcome;
  for (std::size_t step = 0; step < 58; ++step) {
    if (step % 8 == 3) world.remove(std::span(ids).subspan(30 * step, 20));
    if (step % 8 == 5)
      world.apply_impulse(ids[step], {.linear = {1, 9, 0.1}, .point = Vec3d{0.1, 0, 0}, .axes = Axes::body});
    if (step == 52) outcome.sleepers = count_asleep(world);
    if (step == 52) world.add(script.later);
    if (meddle) meddle(world, static_cast<int>(step));
    world.step(Lab::dt);
    outcome.hits += world.events().hits.size();
    if (step % 8 == 1) outcome.digests.push_back(digest(world));
  }
  return outcome;
}

class SameBits : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_GE(expected.sleepers, 40);
    ASSERT_GT(expected.hits, 1000);
  }

#if !THRONG_STD_THREADS
  tbb::global_control more_than_the_cores{tbb::global_control::max_allowed_parallelism, 8};
#endif
  Script script;
  Outcome expected = play(script, {.events = true, .threads = 1});
};

TEST_F(SameBits, OnEveryInstructionSet) {
  for (const Isa isa : available_isas()) {
    EXPECT_EQ(play(script, {.events = true, .threads = 1, .isa = isa}).digests, expected.digests) << to_string(isa);
  }
}

TEST_F(SameBits, OnTwoThreeAndEightThreads) {
  for (const int threads : {2, 3, 8}) {
    const auto check = [&](World& world, int /*step*/) { ASSERT_EQ(world.threads(), threads); };
    EXPECT_EQ(play(script, {.events = true, .threads = threads}, check).digests, expected.digests) << threads;
  }
}

TEST_F(SameBits, WhenTheInstructionSetChangesAndReportsAreReadInEveryStep) {
  const auto meddle = [](World& world, int step) {
    WorldSettings settings = world.settings();
    settings.isa = available_isas()[static_cast<std::size_t>(step) % available_isas().size()];
    settings.threads = 1 + step % 3;
    world.set_settings(settings);
    static_cast<void>(world.contacts());
  };
  EXPECT_EQ(play(script, {.events = true}, meddle).digests, expected.digests);
}

TEST_F(SameBits, UnderTheCallersFloatModeWhichIsKept) {
  std::fenv_t saved;
  std::fegetenv(&saved);
  std::fesetround(FE_UPWARD);
#if defined(__x86_64__)
  constexpr unsigned flush_denormals = 0x8040;
  constexpr unsigned status_bits = 0x3F;
  _mm_setcsr(_mm_getcsr() | flush_denormals);
  const unsigned mode = _mm_getcsr() & ~status_bits;
#endif
  const Outcome outcome = play(script, {.events = true, .threads = 2});
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
#if defined(__x86_64__)
  EXPECT_EQ(_mm_getcsr() & ~status_bits, mode);
#endif
  std::fesetenv(&saved);
  EXPECT_EQ(outcome.digests, expected.digests);
}

TEST(Threads, ManyMayReadOneWorldAtOnce) {
  World world({.events = true, .threads = 2});
  world.add_plane({});
  Random random(2);
  world.add(random_crowd(random, 1200, 25, {}));
  for (int step = 0; step < 24; ++step) {
    world.step(Lab::dt);
    if (step < 20) continue;
    std::array<std::uint64_t, 4> digests{};
    {
      std::vector<std::jthread> readers;
      readers.reserve(digests.size());
      for (std::uint64_t& each : digests) readers.emplace_back([&] { each = digest(world); });
    }
    ASSERT_GT(world.contacts().size(), 100);
    for (const std::uint64_t each : digests) EXPECT_EQ(each, digest(world));
  }
}

TEST(Threads, EveryMethodLandsACrowdOnAMeshAndAFieldAlike) {
  Random random(4);
  std::vector<BodyDefinition> crowd = random_crowd(random, 1089, 33, {});
  const Compound dumbbell{{Sphere{0.2}, {-0.3, 0, 0}}, {Box{{0.2, 0.2, 0.2}}, {0.3, 0, 0}}};
  for (std::size_t i = 0; i < crowd.size(); i += 8) crowd[i].shape = dumbbell;
  for (BodyDefinition& body : crowd) body.velocity = {0, -6, 0};
  crowd.push_back({.shape = Mesh(cuboid({12, 1, 24})), .position = {-12, -1, 0}, .motion = Motion::fixed});
  crowd.push_back({.shape = Field::box({12, 1, 24}), .position = {12, -1, 0}, .motion = Motion::fixed});
  for (const Method method : available_methods()) {
    const auto run = [&](int threads) {
      World world({.method = method, .threads = threads});
      world.add(crowd);
      for (int step = 0; step < 4; ++step) world.step(Lab::dt);
      EXPECT_GT(world.touching_pairs(), 50) << to_string(method);
      return digest(world);
    };
    EXPECT_EQ(run(1), run(2)) << to_string(method);
  }
}

/// Each colour has several tasks, and all of those share the world and a kinematic body.
TEST(Threads, JointedCrowdsLandAlike) {
  const auto run = [](int threads) {
    World world({.threads = threads});
    world.add_plane({});
    const BodyId crane = world.add({.position = {0, 50, 0}, .velocity = {0, -3, 0}, .motion = Motion::kinematic});
    for (int i = 0; i < 1100; ++i) {
      const int line = i / 33;
      const Vec3d foot{2.0 * (i % 33), 0.55, 2.0 * line};
      const Vec3d knee = foot + Vec3d{0, 0.6, 0};
      const BodyId lower = world.add(ball(foot, {1, -3, 0}));
      const BodyId upper = world.add(cube(foot + Vec3d{0, 1.2, 0}, {0, -3, 0}));
      world.add_joint(
          {.kind = i % 2 == 0 ? JointKind::ball : JointKind::hinge, .a = upper, .b = lower, .anchor = knee});
      world.add_joint({.kind = JointKind::slider, .a = upper, .b = i % 3 == 0 ? BodyId{} : crane, .anchor = knee});
    }
    for (int step = 0; step < 3; ++step) world.step(Lab::dt);
    EXPECT_GT(world.touching_pairs(), 1000);
    return digest(world);
  };
  EXPECT_EQ(run(1), run(2));
}

TEST(Threads, SeparateWorldsMayStepAtOnce) {
  const auto run = [] {
    World world({.threads = 2});
    world.add_plane({});
    Random random(3);
    world.add(random_crowd(random, 1100, 25, {}));
    for (int step = 0; step < 20; ++step) world.step(Lab::dt);
    return world.hash();
  };
  std::uint64_t theirs = 0;
  std::thread other([&] { theirs = run(); });
  const std::uint64_t ours = run();
  other.join();
  EXPECT_EQ(ours, theirs);
}

}  // namespace
}  // namespace throng::test
