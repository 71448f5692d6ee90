// Crowds in and on distance fields.
#include "bench/scenes/builder.hpp"
#include "bench/scenes/drum.hpp"
#include "bench/scenes/loose_bodies.hpp"

namespace throng::bench {
namespace {

/// A quarter turn, which lays the y axis along z.
constexpr Quatd onto_z{1, 1, 0, 0};

double as_double(std::size_t count) { return static_cast<double>(count); }

struct LooseKind {
  BodyDefinition (*make)(Random& random);
  double pitch;  ///< m between the sites of a lattice
  double reach;  ///< m from a body's centre to its furthest point, at most
};

constexpr LooseKind spheres{random_sphere, sphere_pitch, 0.5};
constexpr LooseKind boxes{random_box, box_pitch, box_pitch / 2 - jitter};

/// Puts bodies on those sites of a cubic lattice about `centre` that are clear of `solid`, from the bottom up.
void fill_clear_of(SceneBuilder& scene, const Field& solid, const Vec3d& centre, std::size_t side, std::size_t count,
                   const LooseKind& kind) {
  const auto offset = [&](std::size_t cell) { return centred(cell % side, side, kind.pitch); };
  for (std::size_t site = 0; site < side * side * side && count > 0; ++site) {
    const Vec3d place = centre + Vec3d{offset(site), offset(site / side / side), offset(site / side)};
    if (solid.distance(place) < kind.reach + 2 * jitter) continue;
    BodyDefinition body = kind.make(scene.random());
    body.position = place + scene.random().in_cube(-jitter, jitter);
    scene.add(body);
    --count;
  }
}

/// The sites across a drum that `bodies` fill about half of.
std::size_t drum_side(std::size_t bodies) {
  return 3 + least_size_for(bodies, [](std::size_t n) { return 2 * n * n * n / 5; });
}

Drum drum_for(std::size_t bodies, const LooseKind& kind) { return {as_double(drum_side(bodies)) * kind.pitch / 2}; }

void tumble(SceneBuilder& scene, std::size_t bodies, const LooseKind& kind) {
  const Drum drum = drum_for(bodies, kind);
  const Field solid = drum.field();
  fill_clear_of(scene, solid, {}, drum_side(bodies), bodies, kind);
  scene.add({.shape = solid, .spin = drum.spin(), .motion = Motion::kinematic});
}

}  // namespace

Field Drum::field() const {
  const Field one = Field::box(lifter());
  const Field pair = Field::union_of({one.moved({0, radius, 0}), one.moved({0, -radius, 0})});
  return Field::union_of({Field::cylinder(radius, radius).inverted().turned(onto_z), pair, pair.turned({1, 0, 0, 1})});
}

void build_hopper(SceneBuilder& scene, std::size_t bodies) {
  // The funnel is as high as it is wide, and holds about a third of the cube around it.
  const std::size_t side = 4 + least_size_for(bodies, [](std::size_t n) { return 3 * n * n * n / 10; });
  const double width = as_double(side) * sphere_pitch;
  const double outlet = 2.5 + width / 16;
  constexpr double wall = 0.5;
  const Field bore = Field::cone(outlet, width / 2, width / 2);
  const Field funnel = Field::difference(Field::cone(outlet + wall, width / 2 + wall, width / 2), bore);
  const Vec3d centre{0, 0.75 * width, 0};

  scene.add_floor();
  scene.add_walls(1.5 * width);
  fill_clear_of(scene, bore.inverted().moved(centre), centre, side, bodies, spheres);
  scene.add({.shape = funnel, .position = centre, .motion = Motion::fixed});
}

void build_drum(SceneBuilder& scene, std::size_t bodies) { tumble(scene, bodies, spheres); }

void build_box_drum(SceneBuilder& scene, std::size_t bodies) { tumble(scene, bodies, boxes); }

Drum box_drum(std::size_t bodies) { return drum_for(bodies, boxes); }

void build_particles(SceneBuilder& scene, std::size_t bodies) {
  const double unit = as_double(least_size_for(bodies, [](std::size_t n) { return 20 * n * n * n; }));
  const Field bowl = Field::difference(Field::box({0.8, 0.4, 0.8}), Field::sphere(0.7).moved({0, 0.5, 0}));
  const Field garden = Field::union_of({Field::half_space(), Field::sphere(0.7).moved({-1, 0.6, -1}),
                                        Field::torus(0.6, 0.25).moved({1, 0.5, -1}),
                                        Field::cone(0.8, 0, 0.6).moved({-1, 0.6, 1}), bowl.moved({1, 0.4, 1})});
  const MaterialId hail = scene.world().add_material({.name = "hail", .surface = {0.2, 0.2, 0, 0.5}});

  for (std::size_t i = 0; i < bodies; ++i) {
    const Vec3d place = scene.random().in_cube(-2, 2) + Vec3d{0, 3.5, 0};
    scene.add({.shape = Particle{}, .position = place * unit, .mass = 0.001, .material = hail});
  }
  scene.add({.shape = garden.scaled(unit), .material = hail, .motion = Motion::fixed});
}

}  // namespace throng::bench
