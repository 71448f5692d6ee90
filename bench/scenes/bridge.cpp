// Bridges of light planks on hinges, and heavy cubes that drop on them.
#include <algorithm>
#include <cmath>

#include "bench/scenes/builder.hpp"

namespace throng::bench {
namespace {

constexpr double plank_pitch = 0.5;  // m along x

/// Four planks for each cube. `middle` is half way between its two ends, which are hinged to the world.
void add_bridge(SceneBuilder& scene, std::size_t bodies, const Vec3d& middle) {
  const std::size_t cubes = bodies / 5;
  const std::size_t planks = bodies - cubes;
  const double span = static_cast<double>(planks) * plank_pitch;
  // The pins lie on a parabola that sags by a tenth of the span. A straight bridge would need an endless tension.
  const auto pin = [&](std::size_t index) {
    const double x = centred(index, planks + 1, plank_pitch);
    return middle + Vec3d{x, 0.4 * x * x / span - 0.1 * span, 0};
  };
  const auto hinge = [&](BodyId a, BodyId b, std::size_t index) {
    scene.add_joint({.kind = JointKind::hinge, .a = a, .b = b, .anchor = pin(index), .axis = {0, 0, 1}});
  };
  BodyId last;
  for (std::size_t i = 0; i < planks; ++i) {
    const Vec3d along = pin(i + 1) - pin(i);
    const double reach = std::sqrt(dot(along, along));
    const BodyId plank = scene.add({.shape = Box{{0.46 * reach, 0.04, 1}},
                                    .position = pin(i) + along / 2,
                                    .orientation = {reach + along.x, 0, 0, along.y}});
    hinge(plank, last, i);
    last = plank;
  }
  hinge(last, {}, planks);
  Random& random = scene.random();
  for (std::size_t i = 0; i < cubes; ++i) {
    const Vec3d above{centred(i, cubes, 1.6), random.between(1, 3), random.between(-0.3, 0.3)};
    scene.add({.shape = Box{{0.6, 0.6, 0.6}}, .position = middle + above});
  }
}

}  // namespace

void build_bridge(SceneBuilder& scene, std::size_t bodies) {
  constexpr std::size_t each = 40;
  const std::size_t bridges = (bodies + each - 1) / each;
  // Plots of 20 m by 5 m, so four times as many rows as columns make a square field.
  const std::size_t columns = least_size_for(bridges, [](std::size_t n) { return 4 * n * n; });
  const std::size_t rows = (bridges + columns - 1) / columns;
  scene.add_floor();
  for (std::size_t i = 0; i < bridges; ++i) {
    add_bridge(scene, std::min(each, bodies - i * each),
               {centred(i % columns, columns, 20), 6, centred(i / columns, rows, 5)});
  }
}

}  // namespace throng::bench
