// Shallow heaps of boxes that fall on hills, so that most boxes come to lie on the mesh.
#include "bench/scenes/builder.hpp"
#include "bench/scenes/heap_grid.hpp"
#include "bench/scenes/hills.hpp"
#include "bench/scenes/loose_bodies.hpp"

namespace throng::bench {

void build_debris(SceneBuilder& scene, std::size_t bodies) {
  const HeapGrid grid(bodies);
  for (std::size_t i = 0; i < bodies; ++i) {
    BodyDefinition box = random_box(scene.random());
    box.position = grid.centre(i / HeapGrid::heap_size) +
                   lattice_site(i % HeapGrid::heap_size, HeapGrid::heap_side, box_pitch) +
                   scene.random().in_cube(-jitter, jitter);
    scene.add(box);
  }
  constexpr double rim = 20;  // m, which is higher than an explosion of `level` throws anything
  scene.add({.shape = basin(grid.width() + 4, rim), .motion = Motion::fixed});
}

}  // namespace throng::bench
