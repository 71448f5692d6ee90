// Which meshes are closed, and what a fill makes of them.
#include <cmath>

#include <throng/fill.hpp>

#include "bench/common/random.hpp"
#include "tests/solver/io/scene/scene_reading.hpp"

namespace throng::test {
namespace {

/// Adds a box with vertices of its own, as an exporter writes each part.
void add_cuboid(Triangles& surface, const Vec3d& centre, const Vec3d& half) {
  const auto first = static_cast<std::uint32_t>(surface.vertices.size());
  for (const double x : {-half.x, half.x}) {
    for (const double y : {-half.y, half.y}) {
      for (const double z : {-half.z, half.z}) surface.vertices.push_back(centre + Vec3d{x, y, z});
    }
  }
  constexpr std::array<std::array<std::uint32_t, 4>, 6> faces{
      {{0, 1, 3, 2}, {4, 6, 7, 5}, {0, 4, 5, 1}, {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 5, 7, 3}}};
  for (const auto& [a, b, c, d] : faces) {
    surface.indices.push_back({first + a, first + b, first + c});
    surface.indices.push_back({first + a, first + c, first + d});
  }
}

Triangles cubes_of(std::initializer_list<std::pair<Vec3d, double>> cubes) {
  Triangles surface;
  for (const auto& [centre, half] : cubes) add_cuboid(surface, centre, {half, half, half});
  return surface;
}

/// From the middle of a cube about the origin, along the axis on which it is furthest.
double out_by(const Vec3d& point) { return std::max({std::abs(point.x), std::abs(point.y), std::abs(point.z)}); }

/// The places of 500 bodies that fill a cube, in the axes of the mesh that is there.
std::vector<Vec3d> fill_about(const Triangles& surface, double half, double size, const BodyState& pose = {},
                              std::uint32_t mask = 1) {
  World world({.threads = 1});
  world.add(
      {.shape = Mesh(surface), .position = pose.position, .orientation = pose.orientation, .motion = Motion::fixed});
  const Field region = Field::box({half, half, half}).turned(pose.orientation).moved(pose.position);
  const auto& [w, x, y, z] = pose.orientation;
  std::vector<Vec3d> places;
  for (const BodyId id : fill(world, {.region = region,
                                      .body = {.shape = Particle{size / 2}, .mass = 1, .filter = {.mask = mask}},
                                      .count = 500})) {
    places.push_back(rotate(Quatd{w, -x, -y, -z}, world.state(id).position - pose.position));
  }
  return places;
}

TEST(ClosedMeshes, AFillKeepsOutOfASolid) {
  bench::Random random(3);
  for (const double scale : {0.001, 1.0, 300.0}) {
    Triangles cube = cubes_of({{{}, 0.7 * scale}});
    for (int trial = 0; trial < 3; ++trial) {
      const BodyState pose{.position = random.in_cube(-50, 50) * scale,
                           .orientation = trial == 0 ? Quatd{} : Quatd{0.1, 0.7, 0.5, 0.5}};
      for (const Vec3d& place : fill_about(cube, scale, trial == 1 ? 0 : 0.1 * scale, pose))
        ASSERT_GT(out_by(place), 0.7 * scale);
      for (auto& [a, b, c] : cube.indices) {
        if (trial == 0 || random.below(2) == 0) std::swap(b, c);
      }
    }
  }
}

TEST(ClosedMeshes, AFillKeepsOutOfThickWallsAndOfPartsThatCutIntoEachOther) {
  const std::vector<Vec3d> by_room = fill_about(cubes_of({{{}, 0.9}, {{}, 0.5}}), 1.1, 0.05);
  for (const Vec3d& place : by_room) EXPECT_GT(std::abs(out_by(place) - 0.7), 0.2);
  EXPECT_GT(std::ranges::count_if(by_room, [](const Vec3d& place) { return out_by(place) < 0.5; }), 20);

  const Vec3d shift{0.3, 0.3, 0.3};
  for (const Vec3d& place : fill_about(cubes_of({{-shift, 0.6}, {shift, 0.6}}), 1, 0.05)) {
    EXPECT_GT(std::min(out_by(place - shift), out_by(place + shift)), 0.6);
  }
  // Only a thin layer of the region is above this ground.
  for (const Vec3d& place : fill_about(cubes_of({{{0, -4.05, 0}, 5}}), 1, 0.03)) EXPECT_GT(place.y, 0.95);
}

TEST(ClosedMeshes, AFillWhollyInsideOneTakesItForARoom) {
  const Triangles room = cubes_of({{{}, 1}});
  for (const double size : {0.0, 0.1}) {
    for (const double half : {0.8, 1.0, 1 + 0.7 * size}) {
      for (const Vec3d& place : fill_about(room, half, size)) ASSERT_LE(out_by(place), 1 - size / 2);
    }
  }
  EXPECT_THAT(message_of([&] { return fill_about(room, 1.09, 0.1); }),
              testing::HasSubstr("a closed mesh is solid unless"));
  const std::vector<Vec3d> ghosts = fill_about(room, 1.5, 0.1, {}, 2);
  EXPECT_GT(std::ranges::count_if(ghosts, [](const Vec3d& place) { return out_by(place) < 1; }), 100);
}

TEST(ClosedMeshes, SolidsThatShareFacesAreClosed) {
  for (int trial = 0; trial < 6; ++trial) {
    // A staircase of unit cubes, each against the last.
    Triangles stairs;
    Vec3d centre;
    const int cubes = 2 + trial % 3;
    for (int i = 0; i < cubes; ++i) {
      add_cuboid(stairs, centre, {0.5, 0.5, 0.5});
      centre += trial % 2 == 0 || i % 2 == 0 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0};
    }
    const Mesh mesh(stairs);
    ASSERT_TRUE(mesh.closed()) << trial;
    EXPECT_NEAR(mesh.mass_properties().volume, cubes, 1e-9);
  }

  const Mesh pair(cubes_of({{{0, 0, 0}, 0.5}, {{1, 0, 0}, 0.5}}));
  EXPECT_NEAR(Field::baked(pair, 0.05).distance({0.5, 0.1, 0}), -0.4, 0.02);
  World world;
  world.add({.shape = pair, .motion = Motion::fixed});
  EXPECT_NEAR(world.cast_ray({.origin = {0, 0.1, 0.2}, .direction = {1, 0, 0}}).value().distance, 0.5,
              1e-9);  // It is still a wall.
}

TEST(ClosedMeshes, AHoleIsNamedByItsPlace) {
  Triangles holed = cubes_of({{{0, 0, 0}, 0.5}, {{1, 0, 0}, 0.5}, {{70, 80, 90}, 1}});
  holed.indices.pop_back();
  const auto names_hole =
      testing::ContainsRegex("hole beside the edge from .(69|71), (79|81), 91. to .(69|71), (79|81), 91.");
  EXPECT_THAT(message_of([&] { return Field::baked(Mesh(holed), 1); }), names_hole);
  EXPECT_THAT(message_of([&] { return Mesh(holed).mass_properties(); }), names_hole);
}

}  // namespace
}  // namespace throng::test
