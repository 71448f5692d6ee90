// A game level: debris that mostly sleeps, static walls and posts, an explosion each second, and many rays.
#include "bench/scenes/level.hpp"

#include <cmath>
#include <locale>
#include <sstream>

#include <fmt/format.h>

#include "bench/scenes/builder.hpp"
#include "bench/scenes/hills.hpp"

namespace throng::bench {
namespace {

constexpr std::size_t debris_per_static = 4;
constexpr std::uint64_t steps_per_explosion = 60;
constexpr std::size_t rays_per_step = 1000;
constexpr double ray_length = 100;  // m
constexpr double aim_within = 40;   // m along x and z

Vec3d on_the_ground(const Vec3d& place) { return {place.x, -depth_of_hills(place.x, place.z), place.z}; }

/// Half sunk in the ground, on the lanes that run along two edges of a heap's plot.
BodyDefinition random_obstacle(Random& random, const Vec3d& plot_centre) {
  constexpr double edge = HeapGrid::plot_width / 2;
  const double along = random.between(-edge, edge);
  const double across = edge + random.between(-1, 1);
  const Vec3d offset = random.below(2) == 0 ? Vec3d{along, 0, across} : Vec3d{across, 0, along};
  const Vec3d half{random.between(0.2, 1), random.between(0.5, 3), random.between(0.15, 0.3)};
  return {.shape = Box{half},
          .position = on_the_ground(plot_centre + offset),
          .orientation = {1, 0, random.between(-1, 1), 0},
          .motion = Motion::fixed};
}

/// `scene` is a `SceneBuilder` or an `io::Scene`.
void attach_level(auto& scene, const LevelScript& level) {
  scene.script = [level](World& world) {
    if (const std::optional<Explosion> explosion = level.explosion(world.steps_taken())) explosion->set_off(world);
    // The rays are there for their cost, and nothing follows from what they hit.
    static_cast<void>(world.cast_rays(level.rays(world.steps_taken())));
  };
  scene.describe_script = [level] { return level.description(); };
}

}  // namespace

std::optional<Vec3d> Explosion::kick(const Vec3d& position) const {
  const Vec3d away = position - centre;
  const double distance = std::sqrt(dot(away, away));
  if (distance == 0 || distance >= radius) return std::nullopt;
  return away * (speed * (1 / distance - 1 / radius));
}

void Explosion::set_off(World& world) const {
  std::vector<BodyId> thrown;
  std::vector<Impulse> impulses;
  for (const Overlap& found : world.overlaps({.shape = Sphere{radius}, .position = centre})) {
    if (found.plane) continue;
    const BodyDefinition body = world.definition(found.body);
    const std::optional<Vec3d> gain = kick(body.position);
    if (body.motion != Motion::dynamic || !gain) continue;
    thrown.push_back(found.body);
    impulses.push_back({.linear = *gain * body.mass.value_or(0)});
  }
  world.apply_impulses(thrown, impulses);
}

std::string LevelScript::description() const { return fmt::format("level {} {}", bodies_, seed_); }

std::optional<LevelScript> LevelScript::described(const std::string& description) {
  std::istringstream text(description);
  text.imbue(std::locale::classic());
  std::string name;
  std::uint32_t bodies = 0;
  std::uint64_t seed = 0;
  text >> name >> bodies >> seed;
  if (name != "level" || text.fail() || !text.eof() || bodies == 0) return std::nullopt;
  return LevelScript(bodies, seed);
}

std::optional<Explosion> LevelScript::explosion(std::uint64_t step) const {
  if (step == 0 || step % steps_per_explosion != 0) return std::nullopt;
  Random random(seed_ - step);
  const Vec3d heap = grid_.centre(random.below(grid_.heaps()));
  // From a metre under the ground, it throws things up as well as out.
  return Explosion{on_the_ground(heap + random.in_cube(-3, 3)) - Vec3d{0, 1, 0}};
}

std::vector<Ray> LevelScript::rays(std::uint64_t step) const {
  Random random(seed_ + step);
  const double half = grid_.width() / 2;
  std::vector<Ray> rays(rays_per_step);
  for (Ray& ray : rays) {
    const Vec3d eye{random.between(-half, half), random.between(1, 3), random.between(-half, half)};
    const Vec3d aside{random.between(-aim_within, aim_within), 0, random.between(-aim_within, aim_within)};
    const Vec3d way = on_the_ground(eye + aside) - eye;
    ray = {.origin = eye, .direction = way / std::sqrt(dot(way, way)), .max_distance = ray_length};
  }
  return rays;
}

bool resume_level(io::Scene& scene, const std::string& description) {
  const std::optional<LevelScript> level = LevelScript::described(description);
  if (level) attach_level(scene, *level);
  return level.has_value();
}

void build_level(SceneBuilder& scene, std::size_t bodies) {
  WorldSettings settings = scene.world().settings();
  settings.sleep = true;
  scene.world().set_settings(settings);

  build_debris(scene, bodies);
  const HeapGrid grid(bodies);
  for (std::size_t i = 0; i < bodies / debris_per_static; ++i) {
    scene.add(random_obstacle(scene.random(), grid.centre(i % grid.heaps())));
  }
  attach_level(scene, LevelScript(bodies, scene.random().below(SIZE_MAX)));
}

}  // namespace throng::bench
