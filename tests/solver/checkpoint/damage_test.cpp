// Bytes that are cut or changed never give a wrong world, and never harm the one that tries them.
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <string>

#include <gmock/gmock.h>

#include "bench/common/random.hpp"
#include "tests/solver/checkpoint/trial.hpp"
#include "tests/solver/checkpoint/yard.hpp"

namespace throng::test {
namespace {

using Bytes = std::vector<std::byte>;
using testing::HasSubstr;

/// With sleepers, some of which have just been woken.
Bytes lived_in_yard(Method method) {
  World world = make_yard({.substeps = 4, .method = method, .events = true, .threads = 1}, 1);
  for (int step = 0; step < 60; ++step) {
    meddle(world, 1, step);
    take_step(world, step);
  }
  world.remove(world.bodies().ids[5]);
  return world.save();
}

/// Empty if the bytes are accepted.
std::string refusal_of(std::span<const std::byte> bytes, World& world) {
  try {
    world.restore(bytes);
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

template <class T>
void put_at(Bytes& bytes, std::size_t place, T value) {
  std::memcpy(&bytes.at(place), &value, std::min(sizeof value, bytes.size() - place));
}

struct Stretch {
  std::size_t first, size;
};

/// The contents of the sections, found as docs/checkpoints.md says.
std::vector<Stretch> sections_of(const Bytes& bytes) {
  std::vector<Stretch> sections;
  for (std::size_t place = 20; place < bytes.size() - 8; place += 12 + sections.back().size) {
    std::uint64_t size = 0;
    std::memcpy(&size, &bytes[place + 4], sizeof size);
    sections.push_back({place + 12, size});
  }
  return sections;
}

void mutate(Bytes& bytes, Stretch section, bench::Random& random) {
  constexpr std::array<std::uint32_t, 8> integers{0, 1, 2, 9, 255, 1U << 28U, UINT32_MAX - 1, UINT32_MAX};
  constexpr std::array<double, 8> reals{0, -1, 1e-40, 1e9, 1e30, -3e38, 1e300, HUGE_VAL};
  // Counts and flags crowd at the start.
  const std::size_t reach = random.below(3) == 0 ? std::min<std::size_t>(section.size, 40) : section.size;
  const std::size_t place = section.first + random.below(reach);
  const std::size_t choice = random.below(8);
  const std::size_t way = random.below(6);
  if (way == 0) put_at(bytes, place, integers[choice]);
  if (way == 1) put_at(bytes, place, reals[choice]);
  if (way == 2) put_at(bytes, place, static_cast<float>(reals[choice % 6]));
  if (way == 3) bytes[place] = static_cast<std::byte>(random.below(256));
  if (way == 4) bytes[place] = static_cast<std::byte>(std::to_integer<int>(bytes[place]) + (choice < 4 ? 1 : -1));
  if (way == 5) bytes[place] ^= std::byte{1} << choice;
}

TEST(Damage, EveryCutIsRefused) {
  const Bytes whole = lived_in_yard(Method::averaged);
  World world({.threads = 1});
  EXPECT_EQ(refusal_of({}, world), "checkpoint: is empty");
  for (std::size_t size = 1; size < whole.size(); size += size < 100 ? 1 : 37) {
    ASSERT_THAT(refusal_of(std::span(whole).first(size), world), HasSubstr("cut short")) << size;
    Bytes sealed(whole.begin(), whole.begin() + static_cast<std::ptrdiff_t>(size));
    reseal(sealed);
    ASSERT_NE(refusal_of(sealed, world), "") << size;
  }
  Bytes longer = whole;
  longer.push_back({});
  EXPECT_THAT(refusal_of(longer, world), HasSubstr("is damaged"));
}

TEST(Damage, AFlippedBitIsRefusedWhereverItIs) {
  Bytes bytes = lived_in_yard(Method::averaged);
  World world({.threads = 1});
  for (std::size_t place = 0; place < bytes.size(); place += place < 40 || place + 40 > bytes.size() ? 1 : 23) {
    const std::byte bit = std::byte{1} << place % 8;
    bytes[place] ^= bit;
    ASSERT_NE(refusal_of(bytes, world), "") << place;
    bytes[place] ^= bit;
  }
  EXPECT_EQ(refusal_of(bytes, world), "");
}

TEST(Damage, TheMessageNamesTheCause) {
  World world({.threads = 1});
  world.add({.mass = 3});
  const Bytes whole = world.save();
  const auto refusal_with = [&](std::size_t place, auto value) {
    Bytes bytes = whole;
    put_at(bytes, place, value);
    reseal(bytes);
    return refusal_of(bytes, world);
  };
  const std::vector<Stretch> sections = sections_of(whole);
  const std::size_t mass = sections.at(6).first + 13 + 14;
  EXPECT_EQ(refusal_with(8, 3U),
            "checkpoint: has format version 3, and this release reads up to version 2: open it with a later throng");
  EXPECT_THAT(refusal_with(0, '{'), HasSubstr("does not begin as a throng checkpoint"));
  EXPECT_THAT(refusal_with(sections[3].first - 12, 'X'), HasSubstr("section PLAN: it is missing"));
  EXPECT_THAT(refusal_with(sections[0].first + 24, 0), HasSubstr("section SETT: settings: substeps"));
  EXPECT_THAT(refusal_with(sections[5].first, std::uint64_t{1} << 27U),
              HasSubstr("section SLOT: a count is too large"));
  EXPECT_THAT(refusal_with(mass, -3.0), HasSubstr("section BODY: body 0: mass must be positive"));
  EXPECT_THAT(refusal_with(mass, std::nan("")), HasSubstr("section BODY: a number is not finite"));
  EXPECT_EQ(refusal_with(mass, 4.0), "");
  EXPECT_EQ(world.totals().mass, 4);
}

TEST(Damage, AFailedRestoreChangesNothingInWhicheverSectionItFails) {
  const Bytes whole = lived_in_yard(Method::shape_matching);
  World world = make_yard({.events = true, .threads = 1}, 2);
  World untouched = make_yard({.events = true, .threads = 1}, 2);
  for (const Stretch& section : sections_of(whole)) {
    Bytes bytes = whole;
    bytes.insert(bytes.begin() + static_cast<std::ptrdiff_t>(section.first + section.size), std::byte{});
    put_at(bytes, section.first - 8, std::uint64_t{section.size + 1});
    reseal(bytes);
    EXPECT_THAT(refusal_of(bytes, world), HasSubstr("bytes left over"));
    EXPECT_TRUE(same_worlds(world, untouched));
    take_step(world, 0);
    take_step(untouched, 0);
  }
}

class Mutations : public testing::TestWithParam<Method> {};

TEST_P(Mutations, WithAValidChecksumAreRefusedOrGiveAWorldThatWorks) {
  const Bytes whole = lived_in_yard(GetParam());
  const std::vector<Stretch> sections = sections_of(whole);
  bench::Random random(static_cast<std::uint64_t>(GetParam()));
  World world({.threads = 1});
  constexpr int trials = 640;
  int accepted = 0;
  for (int trial = 0; trial < trials; ++trial) {
    Bytes bytes = whole;
    for (int i = 0; i <= trial % 3; ++i)
      mutate(bytes, sections[static_cast<std::size_t>(trial) % sections.size()], random);
    reseal(bytes);
    if (!refusal_of(bytes, world).empty()) continue;
    ++accepted;
    EXPECT_EQ(refusal_of(world.save(), world), "") << trial;
    EXPECT_NO_THROW(put_to_work(world)) << trial;
  }
  EXPECT_GT(accepted, trials / 10);
  EXPECT_LT(accepted, trials * 9 / 10);
}

INSTANTIATE_TEST_SUITE_P(Under, Mutations, testing::Values(Method::averaged, Method::shape_matching),
                         [](const auto& method) { return std::string(to_string(method.param)); });

}  // namespace
}  // namespace throng::test
