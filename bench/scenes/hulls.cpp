// Rocks that fall from a loose lattice, into a box or onto hills.
#include <algorithm>

#include <throng/geometry.hpp>

#include "bench/scenes/builder.hpp"
#include "bench/scenes/hills.hpp"
#include "bench/scenes/loose_bodies.hpp"
#include "bench/scenes/rocks.hpp"

namespace throng::bench {
namespace {

/// Points on an ellipsoid are all vertices of their hull.
Hull random_rock(Random& random) {
  const Vec3d radii = random.in_cube(0.5, 0.75);
  std::vector<Vec3d> points(16);
  for (Vec3d& point : points) {
    const Vec3d direction = random.direction();
    point = {direction.x * radii.x, direction.y * radii.y, direction.z * radii.z};
  }
  return convex_hull(points);
}

Lattice pour_rocks(SceneBuilder& scene, std::size_t bodies, std::size_t layers) {
  const std::size_t side = least_size_for(bodies, [&](std::size_t n) { return n * n * layers; });
  const Lattice lattice{.side = side, .layers = layers, .pitch = box_pitch, .jitter = jitter};
  Random& random = scene.random();
  const std::vector<Hull> rocks = random_rocks(random);
  scene.fill(lattice, bodies, [&] {
    return BodyDefinition{.shape = rocks[random.below(rocks.size())], .orientation = random.rotation()};
  });
  return lattice;
}

}  // namespace

std::vector<Hull> random_rocks(Random& random) {
  constexpr double room = box_pitch / 2 - jitter;
  std::vector<Hull> rocks;
  while (rocks.size() < 36) {
    const Hull rock = random_rock(random);
    const std::vector<Vec3d> vertices = rock.surface().vertices;
    const auto fits = [](const Vec3d& vertex) { return dot(vertex, vertex) < room * room; };
    if (vertices.size() == 16 && std::ranges::all_of(vertices, fits)) rocks.push_back(rock);
  }
  return rocks;
}

void build_hulls(SceneBuilder& scene, std::size_t bodies) {
  scene.add_floor();
  scene.add_walls(pour_rocks(scene, bodies, pile_layers).width());
}

void build_rocks(SceneBuilder& scene, std::size_t bodies) {
  constexpr std::size_t layers = 8;
  const Lattice lattice = pour_rocks(scene, bodies, layers);
  scene.add({.shape = basin(lattice.width() + 2, layers * box_pitch), .motion = Motion::fixed});
}

}  // namespace throng::bench
