// Crowds whose layout is hard on a broad phase: scattered, tall, or of very unequal sizes.
#include "bench/scenes/builder.hpp"
#include "bench/scenes/loose_bodies.hpp"

namespace throng::bench {

void build_heaps(SceneBuilder& scene, std::size_t bodies) {
  constexpr std::size_t side = 4;
  constexpr std::size_t each = side * side * 8;
  constexpr double heap_pitch = 40;
  const std::size_t columns = least_size_for(bodies, [](std::size_t n) { return n * n * each; });
  scene.add_floor();
  for (std::size_t i = 0; i < bodies; ++i) {
    const std::size_t heap = i / each;
    const Vec3d foot{centred(heap % columns, columns, heap_pitch), 0, centred(heap / columns, columns, heap_pitch)};
    BodyDefinition box = random_box(scene.random());
    box.position = foot + lattice_site(i % each, side, box_pitch) + scene.random().in_cube(-jitter, jitter);
    scene.add(box);
  }
}

void build_silo(SceneBuilder& scene, std::size_t bodies) {
  constexpr std::size_t slenderness = 8;
  const std::size_t side = least_size_for(bodies, [](std::size_t n) { return n * n * n * slenderness; });
  const Lattice lattice{.side = side, .layers = side * slenderness, .pitch = sphere_pitch, .jitter = jitter};
  scene.add_floor();
  scene.add_walls(lattice.width());
  scene.fill(lattice, bodies, [&] { return random_sphere(scene.random()); });
}

void build_giant(SceneBuilder& scene, std::size_t bodies) {
  const std::size_t side = least_size_for(bodies, [](std::size_t n) { return n * n * pile_layers; });
  const double width = static_cast<double>(side) * sphere_pitch;
  const double radius = width / 3;
  const Vec3d centre{0, radius + jitter, 0};
  scene.add_floor();
  scene.add_walls(width);
  scene.add({.shape = Sphere{radius}, .position = centre});

  const double clearance = radius + sphere_pitch / 2;
  for (std::size_t index = 0, added = 1; added < bodies; ++index) {
    BodyDefinition sphere = random_sphere(scene.random());
    sphere.position = lattice_site(index, side, sphere_pitch) + scene.random().in_cube(-jitter, jitter);
    if (dot(sphere.position - centre, sphere.position - centre) < clearance * clearance) continue;
    scene.add(sphere);
    ++added;
  }
}

}  // namespace throng::bench
