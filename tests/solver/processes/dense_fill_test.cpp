#include <algorithm>
#include <array>
#include <numbers>
#include <vector>

#include "tests/solver/processes/grains.hpp"
#include "tests/support/surfaces.hpp"

namespace throng::test {
namespace {

struct Bead {
  Vec3d centre;
  double radius;
};

std::vector<Bead> fill_with_beads(World& world, const Fill& request) {
  std::vector<Bead> beads;
  for (const BodyId id : fill(world, request)) {
    const BodyDefinition body = world.definition(id);
    beads.push_back({body.position, std::get<Sphere>(body.shape).radius});
  }
  return beads;
}

double volume_of(const std::vector<Bead>& beads) {
  double volume = 0;
  for (const Bead& bead : beads) volume += 4 * std::numbers::pi / 3 * std::pow(bead.radius, 3);
  return volume;
}

/// Negative if any two overlap.
double narrowest_gap(const std::vector<Bead>& beads, const Vec3d& periods = {}) {
  double least = unlimited;
  for (auto a = beads.begin(); a != beads.end(); ++a) {
    for (auto b = beads.begin(); b != a; ++b)
      least = std::min(least, length(shortest(a->centre - b->centre, periods)) - a->radius - b->radius);
  }
  return least;
}

/// The bond order Q6 of Steinhardt, Nelson and Ronchetti, by the addition theorem. It is 0.575 for a face-centred cubic
/// crystal and 0.485 for a hexagonal one, and without a crystal it falls with the root of the number of bonds.
double crystal_order(const std::vector<Bead>& beads, const Vec3d& periods) {
  std::vector<Vec3d> bonds;
  for (auto a = beads.begin(); a != beads.end(); ++a) {
    for (auto b = beads.begin(); b != a; ++b) {
      const Vec3d bond = shortest(a->centre - b->centre, periods);
      if (length(bond) < 2.4 * a->radius) bonds.push_back(bond / length(bond));
    }
  }
  double sum = 0;
  for (const Vec3d& a : bonds) {
    for (const Vec3d& b : bonds) {
      const double square = dot(a, b) * dot(a, b);
      sum += (((231 * square - 315) * square + 105) * square - 5) / 16;
    }
  }
  return std::sqrt(sum) / static_cast<double>(bonds.size());
}

constexpr Periodic unit_cell{Ends{0, 1}, Ends{0, 1}, Ends{0, 1}};

Field unit_cube() { return box_between({}, {1, 1, 1}); }

TEST(DenseFill, IsARandomClosePackingAcrossPeriodicSides) {
  Lab lab = with_sides(Lab::space(), unit_cell);
  const std::vector<Bead> beads =
      fill_with_beads(lab, {.region = unit_cube(), .size = {{0.125, 0.125}}, .dense = true});
  EXPECT_NEAR(volume_of(beads), 0.61, 0.015);
  EXPECT_GT(narrowest_gap(beads, {1, 1, 1}), 0);
  EXPECT_LT(crystal_order(beads, {1, 1, 1}), 0.08);
  // A layer along the seam has its share of the centres, where one along a wall would have none.
  const auto on_seam =
      std::ranges::count_if(beads, [](const Bead& bead) { return std::abs(bead.centre.x - 0.5) > 0.42; });
  EXPECT_NEAR(static_cast<double>(on_seam) / static_cast<double>(beads.size()), 0.16, 0.04);
}

TEST(DenseFill, StaysInItsRegionAndClearOfTheWorld) {
  Lab lab = Lab::floor();
  lab.add({.shape = Sphere{0.3}, .position = {0, 0.5, 0}, .motion = Motion::fixed});
  const std::vector<Bead> beads =
      fill_with_beads(lab, {.region = Field::cylinder(0.6, 1), .size = {{0.13, 0.15}}, .dense = true});
  EXPECT_GT(volume_of(beads) / (std::numbers::pi * (0.36 - 0.036)), 0.52);
  EXPECT_GT(narrowest_gap(beads), 0);
  for (const auto& [centre, radius] : beads) {
    EXPECT_GT(std::min({centre.y, 1 - centre.y, 0.6 - std::hypot(centre.x, centre.z),
                        length(centre - Vec3d{0, 0.5, 0}) - 0.3}),
              radius);
  }
}

TEST(DenseFill, ACountThatThrowsCannotReachIsStillRandom) {
  Lab lab = with_sides(Lab::space(), unit_cell);
  const std::vector<Bead> beads = fill_with_beads(lab, {.region = unit_cube(), .size = {{0.125, 0.125}}, .count = 540});
  EXPECT_EQ(beads.size(), 540);
  EXPECT_GT(narrowest_gap(beads, {1, 1, 1}), 0);
  EXPECT_LT(crystal_order(beads, {1, 1, 1}), 0.08);
}

TEST(DenseFill, RefusesACountThatJams) {
  Lab lab = with_sides(Lab::space(), unit_cell);
  EXPECT_TRUE(refuses(lab, {"count is 100", "jam"}, [&] {
    fill(lab, {.region = unit_cube(), .size = {{0.245, 0.245}}, .count = 100, .dense = true});
  }));
}

TEST(DenseFill, HasTheSameBitsEverywhere) {
  EXPECT_TRUE(has_same_bits_everywhere([](Isa isa, int threads) {
    World world({.threads = threads, .isa = isa, .periodic = square_cell(1)});
    world.add_plane({.offset = -0.2});
    fill(world, {.region = Field::box({0.5, 0.4, 0.5}), .size = {{0.15, 0.2}}, .dense = true});
    return world.hash();
  }));
}

TEST(PeriodicFill, NoBodiesOverlapAcrossTheSeamWhateverTheRegionsWidth) {
  for (const double half_width : {0.45, 0.5, 0.8, 30.0}) {
    for (const std::optional<std::size_t> count : {std::optional<std::size_t>{80}, {}}) {
      Lab lab = with_sides(Lab::space(), square_cell(1));
      const Field region = Field::box({half_width, 0.5, half_width}).moved({0.2, 0, 0});
      const std::vector<Bead> beads = fill_with_beads(lab, {.region = region, .size = {{0.17, 0.17}}, .count = count});
      EXPECT_GE(beads.size(), 80);
      EXPECT_GT(narrowest_gap(beads, {1, 0, 1}), 0) << half_width;
    }
  }
}

TEST(PeriodicFill, KeepsOutOfASolidMeshOnBothSidesOfTheSeam) {
  Lab lab = with_sides(Lab::space(), unit_cell);
  const Mesh block(Hull(cuboid({0.3, 0.3, 0.3})).surface());
  lab.add({.shape = block, .position = {0.95, 0.5, 0.5}, .motion = Motion::fixed});
  for (const Bead& bead : fill_with_beads(lab, {.region = unit_cube(), .size = {{0.05, 0.05}}, .count = 500})) {
    const Vec3d offset = shortest(bead.centre - Vec3d{0.95, 0.5, 0.5}, {1, 1, 1});
    EXPECT_GT(std::max({std::abs(offset.x), std::abs(offset.y), std::abs(offset.z)}), 0.3);
  }
}

/// The shares of the mass and of the number that lie in each of three sieves.
std::array<Vec3d, 2> sieve(const std::vector<Bead>& beads) {
  Vec3d mass, number;
  for (const Bead& bead : beads) {
    const Vec3d row = bead.radius < 0.015 ? Vec3d{1, 0, 0} : bead.radius < 0.025 ? Vec3d{0, 1, 0} : Vec3d{0, 0, 1};
    mass += row * volume_of({bead});
    number += row;
  }
  return {mass / volume_of(beads), number / static_cast<double>(beads.size())};
}

TEST(SizeTable, SharesHoldByMassOrByNumber) {
  Fill request{
      .region = unit_cube(), .count = 3000, .sizes = {{{0.05, 0.06}, 2}, {{0.02, 0.02}, 3}, {{0.03, 0.05}, 5}}};
  Lab by_mass = Lab::space();
  EXPECT_TRUE(near(sieve(fill_with_beads(by_mass, request))[0], {0.3, 0.5, 0.2}, 0.01));
  request.shares_of = ShareOf::number;
  Lab by_number = Lab::space();
  EXPECT_TRUE(near(sieve(fill_with_beads(by_number, request))[1], {0.3, 0.5, 0.2}, 0.002));
}

TEST(SizeTable, BadTablesAreRefused) {
  Lab lab = Lab::space();
  const auto filling = [&](const std::vector<SizeShare>& sizes, std::optional<SizeRange> size = {}) {
    return [&lab, sizes, size] { fill(lab, {.region = unit_cube(), .size = size, .count = 5, .sizes = sizes}); };
  };
  EXPECT_TRUE(refuses(lab, {"size and sizes"}, filling({{{0.1, 0.1}, 1}}, SizeRange{0.1, 0.1})));
  EXPECT_TRUE(refuses(lab, {"share"}, filling({{{0.1, 0.1}, -1}})));
  EXPECT_TRUE(refuses(lab, {"share must be positive"}, filling({{{0.1, 0.1}, 0}})));
  EXPECT_TRUE(refuses(lab, {"the least first"}, filling({{{0.2, 0.1}, 1}})));
}

}  // namespace
}  // namespace throng::test
