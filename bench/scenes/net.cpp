// A hanging grid of ball joints, with the geometry of Box3D's "joint grid" benchmark.
#include "bench/scenes/builder.hpp"

namespace throng::bench {

void build_net(SceneBuilder& scene, std::size_t bodies) {
  const auto side = static_cast<std::uint32_t>(least_size_for(bodies, [](std::size_t n) { return n * n; }));
  for (std::size_t i = 0; i < bodies; ++i) {
    const std::size_t column = i / side;
    const std::size_t row = i % side;
    // Negated as an integer: GCC turns `0 - double(row)` into -0 for the top row, and Clang into +0.
    const Vec3d centre{static_cast<double>(column), static_cast<double>(-static_cast<std::int64_t>(row)), 0};
    const BodyId knot = scene.add({.shape = Sphere{0.4},
                                   .position = centre,
                                   .motion = row == 0 ? Motion::fixed : Motion::dynamic,
                                   .filter = {.layers = 2, .mask = ~2U}});
    if (row == 0) continue;
    scene.add_joint({.a = knot, .b = {knot.index - 1}, .anchor = centre + Vec3d{0, 0.5, 0}});
    if (column > 0) scene.add_joint({.a = knot, .b = {knot.index - side}, .anchor = centre - Vec3d{0.5, 0, 0}});
  }
}

}  // namespace throng::bench
