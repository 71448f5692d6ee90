// Joints, locks and a body's controls give the same bits everywhere, and through checkpoints and rollbacks.
#include "bench/scenes/scenes.hpp"
#include "tests/solver/checkpoint/trial.hpp"
#include "tests/solver/joints/rig.hpp"

namespace throng::test {
namespace {

constexpr BodyId crane{0};

/// Assemblies of every kind of joint, a hub with more joints than there are colours, and every control.
Lab make_workshop(std::uint64_t seed, int spokes = 70) {
  Random random(seed);
  Lab lab = Lab::floor();
  lab.set(&WorldSettings::sleep, true);
  lab.add({.position = {0, 6, -6}, .motion = Motion::kinematic});
  const std::vector<MaterialId> materials = add_random_materials(lab, random, 0.6);
  for (int i = 0; i < 4; ++i) add_random_assembly(lab, random, 5, {i * 3.0, 0.7, 0}, materials);
  const BodyId hub = lab.add({.position = {0, 4, -6}, .user_data = ~0ULL});
  lab.add_joint({.kind = JointKind::weld, .a = hub, .b = crane, .anchor = {0, 5, -6}});
  for (int i = 0; i < spokes; ++i) {
    const Vec3d place = Vec3d{0, 4, -6} + random.direction();
    const BodyId spoke = lab.add({.shape = Sphere{0.2}, .position = place, .filter = ghost});
    lab.add_joint({.a = spoke, .b = hub, .anchor = place + along_y * 0.3, .break_force = i % 8 == 0 ? 340 : unlimited});
  }
  const BodyId top = lab.add({.shape = Box{},
                              .position = {0, 1, 6},
                              .orientation = random.rotation(),
                              .material = rubber,
                              .gravity_scale = 0.5,
                              .locks = {.z = true, .spin_x = true}});
  lab.set_collision(top, lab.add({.position = {0, 0.5, 6}, .asleep = true}), false);
  lab.add({.position = {3, 0.5, 6}, .keep_awake = true});
  add_chain(lab, 3, Sphere{0.3}, -along_y, 1, {9, 9, 9});
  return lab;
}

/// It depends only on its arguments.
void tinker(World& world, std::uint64_t seed, int step) {
  Random random(seed * 1000 + static_cast<std::uint64_t>(step));
  const JointId joint = world.joints().ids[random.below(world.joints().size())];
  const BodyId body = world.joint(joint).a;
  const std::size_t choice = step > 15 && step < 55 ? 9 : random.below(12);
  if (choice == 0) world.remove_joint(joint);
  if (choice == 1) world.remove(body);
  if (choice == 2) world.put_to_sleep(body);
  if (choice == 3) world.add_joint({.kind = JointKind::slider, .a = body, .axis = random.direction()});
  if (choice == 4 && world.joint(joint).kind != JointKind::weld) world.set_motor(joint, {1, 5});
  if (choice == 5) world.set_user_data(body, seed);
  if (choice == 6) world.set_target(crane, {world.state(crane).position + random.direction() * 0.002, {}});
}

TEST(JointBits, AreTheSameOnEveryInstructionSet) {
  EXPECT_TRUE(has_same_bits_everywhere([](Isa isa, int threads) {
    Lab lab = make_workshop(1);
    lab.set(&WorldSettings::isa, isa);
    lab.set(&WorldSettings::threads, threads);
    for (int step = 0; step < 30; ++step) {
      tinker(lab, 1, step);
      lab.run(1);
    }
    return lab.hash();
  }));
}

TEST(JointBits, AreTheSameOnTwoThreads) {
  for (const std::string_view name : {"net", "ragdolls"}) {
    const auto run = [&](int threads) {
      io::Scene scene = bench::make_scene(*bench::find_built_in_scene(name), 2500, 1, {.threads = threads});
      for (int step = 0; step < 3; ++step) scene.step();
      return scene.world.save();
    };
    EXPECT_TRUE(run(1) == run(2)) << name;
  }
}

TEST(JointBits, GoOnFromACheckpointOrARollbackPointAtAnyStep) {
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    Lab lab = make_workshop(seed);
    World resumed({.threads = 1});
    for (int step = 0; step < 70; ++step) {
      tinker(lab, seed, step);
      if (step % 3 == 0) resumed.restore(lab.save());
      const RollbackPoint point = lab.rollback_point();
      if (step % 7 == 0) {
        lab.run(2);
        lab.remove_joint(lab.joints().ids[0]);
        lab.roll_back(point);
      }
      if (step % 3 != 0) tinker(resumed, seed, step);
      lab.run(1);
      resumed.step(Lab::dt);
      ASSERT_TRUE(lab.save() == resumed.save()) << seed << ", " << step;
    }
  }
}

TEST(JointBits, AFailedStepLeavesJointsAndTargetsAsTheyWere) {
  Lab lab = open_air();
  const BodyId load = lab.add(cube());
  const JointId joint = lab.add_joint({.a = load, .break_force = 1});
  const BodyId lift = lab.add({.position = along_x * 5, .motion = Motion::kinematic});
  // It is so small that it takes its rounds after the others have taken theirs.
  const BodyId bead = lab.add({.shape = Sphere{0.001}, .position = along_x * 9.999e14, .velocity = along_x * 9e12});
  lab.set_target(lift, {.position = along_x * 6});
  const std::uint64_t hash = lab.hash();
  EXPECT_THROW(lab.run(1), StepError);
  EXPECT_EQ(lab.hash(), hash);
  lab.remove(bead);
  lab.adjust_joint(joint, {});
  lab.run(1);
  EXPECT_NEAR(lab.joint_state(joint).force.y, g, 0.1);
  EXPECT_EQ(lab.position(lift), along_x * 6);
}

TEST(JointBits, ADamagedCheckpointIsRefusedOrHarmless) {
  Lab lab = make_workshop(1, 3);
  lab.run(2);
  lab.set_target(crane, {});
  const std::vector<std::byte> whole = lab.save();
  const auto start =
      static_cast<std::size_t>(std::ranges::search(whole, std::as_bytes(std::span("JOIN", 4))).begin() - whole.begin());
  Random random(1);
  int refused = 0;
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<std::byte> bytes = whole;
    bytes[start + random.below(whole.size() - start)] = static_cast<std::byte>(random.below(256));
    reseal(bytes);
    World world({.threads = 1});
    try {
      world.restore(bytes);
    } catch (const InputError&) {
      ++refused;
      continue;
    }
    WorldSettings settings = world.settings();
    settings.max_substeps = settings.substeps;
    world.set_settings(settings);
    put_to_work(world);
  }
  EXPECT_GT(refused, 30);
}

}  // namespace
}  // namespace throng::test
