// One body's contacts, against a plain search of the list of all.
#include <algorithm>
#include <map>
#include <thread>

#include "tests/solver/methods/under_method.hpp"
#include "tests/support/props.hpp"

namespace throng::test {
namespace {

auto fields_of(const Contact& c) {
  return std::tie(c.a, c.b, c.plane, c.point, c.normal, c.depth, c.impulse, c.sliding, c.colliding, c.material_a,
                  c.material_b, c.part_a, c.part_b);
}

bool same_contacts(std::span<const Contact> a, std::span<const Contact> b) {
  return std::ranges::equal(a, b, [](const Contact& x, const Contact& y) { return fields_of(x) == fields_of(y); });
}

std::map<BodyId, std::vector<Contact>> contacts_by_body(const World& world) {
  std::map<BodyId, std::vector<Contact>> lists;
  for (const BodyId id : world.bodies().ids) lists[id];
  for (const Contact& contact : world.contacts()) {
    lists.at(contact.a).push_back(contact);
    if (!contact.plane) lists.at(contact.b).push_back(contact);
  }
  return lists;
}

testing::AssertionResult has_its_contacts(const World& world, BodyId id, std::span<const Contact> expected) {
  const std::vector<Contact> found = world.contacts(id);
  if (same_contacts(found, expected)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "after step " << world.steps_taken() << ", body " << id << " has "
                                     << found.size() << " contacts that are not the list's " << expected.size();
}

testing::AssertionResult all_have_their_contacts(const World& world) {
  for (const auto& [id, expected] : contacts_by_body(world)) {
    if (auto result = has_its_contacts(world, id, expected); !result) return result;
  }
  return testing::AssertionSuccess();
}

/// Each is asked first in some step, when no earlier question has read its neighbours' tiles.
testing::AssertionResult one_has_its_contacts(const World& world, BodyId id) {
  std::vector<Contact> expected;
  std::ranges::copy_if(world.contacts(), std::back_inserter(expected),
                       [&](const Contact& contact) { return contact.a == id || contact.b == id; });
  return has_its_contacts(world, id, expected);
}

BodyId any_body(const World& world, Random& random) {
  const std::span<const BodyId> ids = world.bodies().ids;
  return ids[random.below(ids.size())];
}

/// Stacks that soon sleep, on a plane, a static slab and a mesh, with a kinematic tray and some bodies that fall.
Lab busy_floor(Random& random) {
  Lab lab = Lab::floor();
  lab.set(&WorldSettings::sleep, true);
  lab.add({.shape = Box{{2, 0.5, 2}}, .position = {10, 0.5, 0}, .motion = Motion::fixed});
  lab.add({.shape = Mesh(cuboid({2, 0.5, 2}, {20, 0.5, 0}, 2)), .motion = Motion::fixed});
  lab.add({.shape = Box{{2, 0.5, 2}}, .position = {30, 0.5, 0}, .velocity = {0.1, 0, 0}, .motion = Motion::kinematic});
  for (const double x : {9.0, 11.0, 20.0, 30.0}) add_stack(lab, 2, {x, 1, 0});
  for (int i = 0; i < 5; ++i) add_stack(lab, 2, {-10.0 - i, 0, 0});  // One island, large enough for an index.
  lab.add({.shape = dumbbell(), .position = {20, 1.5, 1.3}});
  lab.add(random_crowd(random, 6, 2, add_random_materials(lab, random, 0.5)));
  return lab;
}

void meddle(World& world, Random& random) {
  const BodyId id = any_body(world, random);
  BodyDefinition body = world.definition(id);
  const double choice = random.between(0, 6);
  if (choice < 1) {
    world.wake(id);
  } else if (choice < 2) {
    world.remove(id);
  } else if (choice < 3) {
    world.add({.shape = Sphere{0.05}, .position = body.position + Vec3d{0.1, 3, 0}, .velocity = {0, -40, 0}});
  } else if (choice < 4) {
    world.set_state(id, {.position = body.position + Vec3d{0, 0.2, 0}});
  } else if (choice < 5 && !std::holds_alternative<Mesh>(body.shape)) {
    body.motion = body.motion == Motion::dynamic ? Motion::kinematic : Motion::dynamic;
    world.redefine(id, body);
  } else {
    world.restore(world.save());
  }
}

TEST(BodyContacts, ACubeInAStackHasTheCornersAboveAndBelowIt) {
  Lab lab = Lab::floor();
  const std::vector<BodyId> stack = add_stack(lab, 3);
  const BodyId loner = lab.add(ball({9, 9, 9}));
  EXPECT_TRUE(lab.contacts(stack[1]).empty());
  lab.run(40);
  Vec3d push;
  for (const Contact& contact : lab.contacts(stack[1])) push += contact.impulse * (contact.a == stack[1] ? 1.0 : -1.0);
  EXPECT_EQ(lab.contacts(stack[1]).size(), 8);
  EXPECT_TRUE(near(push / Lab::dt, {0, g, 0}, 0.02 * g));
  EXPECT_TRUE(lab.contacts(loner).empty());
  lab.remove(loner);
  EXPECT_TRUE(refuses(lab, {"stale"}, [&] { static_cast<void>(lab.contacts(loner)); }));
}

TEST(BodyContacts, AreThoseOfTheListThroughSleepAndEveryKindOfChange) {
  std::size_t most_asleep = 0;
  int most_rounds = 0;
  for (const std::uint64_t seed : {1U, 2U, 3U}) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Lab lab = busy_floor(random);
    for (int step = 0; step < 130; ++step) {
      lab.run(1);
      most_asleep = std::max(most_asleep, count_asleep(lab));
      most_rounds = std::max(most_rounds, lab.statistics().rounds);
      if (step % 3 != 2) {  // Some steps follow one that nobody has asked about.
        ASSERT_TRUE(all_have_their_contacts(lab));
      }
      if (step < 60 || step % 4 != 0) continue;
      const RollbackPoint point = lab.rollback_point();
      meddle(lab, random);
      ASSERT_TRUE(all_have_their_contacts(lab));
      if (step % 20 == 0) lab.roll_back(point);
      ASSERT_TRUE(all_have_their_contacts(lab));
    }
  }
  EXPECT_GE(most_asleep, 16);
  EXPECT_GT(most_rounds, 1);
}

/// Three tiles of balls that touch or soon will, on a static slab, with a kinematic wall at one side.
Lab carpet(Random& random, const Periodic& periodic = {}) {
  Lab lab = Lab::space(rough(0.3, 0.5));
  lab.set(&WorldSettings::gravity, {0, -g, 0});
  lab.set(&WorldSettings::periodic, periodic);
  lab.add({.shape = Box{{60, 1, 60}}, .position = {23, -1, 23}, .motion = Motion::fixed});
  lab.add({.shape = Box{{0.5, 1, 23}}, .position = {-1, 1, 23}, .velocity = {0.3, 0, 0}, .motion = Motion::kinematic});
  for (int x = 0; x < 46; ++x) {
    for (int z = 0; z < 46; ++z)
      lab.add(ball({x * 1.0, 0.5, z * 1.0}, {random.between(-0.4, 0.4), 0, random.between(-0.4, 0.4)}));
  }
  return lab;
}

TEST(BodyContacts, AreFoundAcrossTilesAndPeriodicSides) {
  for (const Periodic& periodic : {Periodic{}, Periodic{.z = Ends{-0.5, 45.5}}}) {
    Random random(4);
    Lab lab = carpet(random, periodic);
    for (int step = 0; step < 6; ++step) {
      if (step == 3) lab.add({.shape = Sphere{0.01}, .position = {80, 0.1, 0}, .velocity = {0, -3, 0}});
      lab.run(1);
      if (step % 2 == 1) lab.remove({static_cast<std::uint32_t>(100 + step)});
      ASSERT_TRUE(
          one_has_its_contacts(lab, step < 2 ? BodyId{static_cast<std::uint32_t>(step)} : any_body(lab, random)));
      ASSERT_TRUE(all_have_their_contacts(lab));
    }
  }
}

TEST(BodyContacts, AreFoundAfterManyRowsHaveMoved) {
  Random random(5);
  Lab lab = carpet(random);
  lab.run(2);
  for (std::uint32_t i = 2; i < 50; ++i) lab.remove({i});  // The last rows take their places.
  for (std::uint32_t i = 50; i < 2000; i += 97) ASSERT_TRUE(one_has_its_contacts(lab, {i}));
  EXPECT_TRUE(all_have_their_contacts(lab));
}

TEST(BodyContacts, AreThoseOfTheListUnderEveryMethodAndStepping) {
  const auto check = [](Method method, Stepping stepping) {
    SCOPED_TRACE(to_string(method));
    Lab lab = under(method, Lab::floor(rough(0.3, 0.5)), stepping);
    lab.add({.shape = Box{{2, 0.5, 2}}, .position = {0, 0.5, 0}, .motion = Motion::fixed});
    lab.add(cube({-1, 1.501, 0}));
    lab.add(ball({1, 1.52, 0}, {0, -2, 0}));
    lab.add(ball({1, 2.56, 0}, {0, -3, 0}));
    lab.add({.shape = PointSet(std::vector<Vec3d>{{0, 0, 0}, {0.4, 0, 0}, {0, 0, 0.4}}, 0.1, 0.5),
             .position = {0, 1.11, 1.2}});
    std::size_t seen = 0;
    for (int step = 0; step < 6; ++step) {
      lab.run(1);
      seen += lab.contacts({0}).size();
      ASSERT_TRUE(all_have_their_contacts(lab));
    }
    EXPECT_GT(seen, 0);
  };
  for (const Method method : available_methods()) check(method, Stepping::fixed);
  check(Method::sequential, Stepping::bisection);
}

TEST(BodyContacts, PairsThatPartWithinAStepOfPiecesAreFoundFromBothTiles) {
  Random random(6);
  Lab lab = under(Method::penalty, carpet(random));
  for (int step = 0; step < 2; ++step) {
    lab.step(0.004);
    ASSERT_TRUE(all_have_their_contacts(lab));
  }
}

TEST(BodyContacts, ManyThreadsMayAskAtOnce) {
  Random random(7);
  Lab lab = busy_floor(random);
  lab.run(70);
  const auto expected = contacts_by_body(lab);
  World twin;  // It shares the islands.
  twin.roll_back(lab.rollback_point());
  std::vector<std::jthread> threads;
  for (const World* world : std::initializer_list<const World*>{&lab, &twin, &lab, &twin}) {
    threads.emplace_back([&, world] {
      for (const auto& [id, contacts] : expected) EXPECT_TRUE(has_its_contacts(*world, id, contacts));
    });
  }
}

}  // namespace
}  // namespace throng::test
