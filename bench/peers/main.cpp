// throng-peers: runs one built-in scene in one engine, and prints its time and the score of its final state as JSON.
// Each run has a process of its own, so that none inherits another's heap. scripts/performance.py interleaves them.
#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <iostream>

#include <nlohmann/json.hpp>

#include <throng/throng.hpp>

#include "bench/common/text.hpp"
#include "bench/peers/engine.hpp"
#include "bench/peers/overlap.hpp"
#include "bench/scenes/scenes.hpp"

namespace throng::bench {
namespace {

using Json = nlohmann::ordered_json;

class Throng final : public Engine {
 public:
  explicit Throng(const Trial& trial)
      : dt_(trial.dt),
        world_({.gravity = trial.gravity,
                .substeps = trial.substeps.value_or(WorldSettings{}.substeps),
                .sleep = false,
                .threads = trial.threads,
                .max_substeps = trial.substeps.value_or(WorldSettings{}.max_substeps)}) {
    Material material = world_.materials()[default_material.index];
    material.surface = trial.surface;
    world_.set_material(default_material, material);
    for (const PlaneDefinition& plane : trial.planes) world_.add_plane(plane);
    bodies_ = world_.add(trial.bodies);
  }

  void step() override { world_.step(dt_); }

  [[nodiscard]] BodyState state(std::size_t body) const override { return world_.state(bodies_[body]); }

  [[nodiscard]] std::string settings() const override {
    return fmt::format("throng {}: {} to {} substeps, {}", version(), world_.settings().substeps,
                       world_.settings().max_substeps, to_string(world_.isa()));
  }

 private:
  double dt_;
  World world_;
  std::vector<BodyId> bodies_;
};

struct Maker {
  std::string_view name;
  std::unique_ptr<Engine> (*make)(const Trial& trial);
};

constexpr std::array makers{
    Maker{"throng", [](const Trial& trial) -> std::unique_ptr<Engine> { return std::make_unique<Throng>(trial); }},
#ifdef THRONG_HAS_BOX3D
    Maker{"box3d", make_box3d},
#endif
#ifdef THRONG_HAS_JOLT
    Maker{"jolt", make_jolt},
#endif
#ifdef THRONG_HAS_BULLET
    Maker{"bullet", make_bullet},
#endif
};

/// A thick box whose top lies in the plane. It is no wider than it must be, since the peers work in floats.
BodyDefinition wall_for(const PlaneDefinition& plane, double half_width) {
  constexpr double half_thickness = 5;
  // The shortest turn of the y axis to the normal, or to its opposite: a box is the same either way up.
  const Vec3d up = plane.normal.y < 0 ? -plane.normal : plane.normal;
  const double norm = std::sqrt(2 * (1 + up.y));
  return {.shape = Box{{half_width, half_thickness, half_width}},
          .position = plane.normal * (plane.offset - half_thickness),
          .orientation = {norm / 2, up.z / norm, 0, -up.x / norm},
          .motion = Motion::fixed};
}

Trial trial_of(const std::string& name, std::size_t bodies) {
  const BuiltInScene* const built_in = find_built_in_scene(name);
  if (built_in == nullptr) throw InputError(name, "is not a built-in scene: `throng info` lists them");
  const io::Scene scene = make_scene(*built_in, bodies);
  if (scene.script) throw InputError(name, "is steered by a script, which the peers cannot follow");
  const World& world = scene.world;
  const Material& material = world.materials()[default_material.index];
  Trial trial{world.settings().gravity, scene.dt, material.surface, material.density};

  double furthest = 0;
  for (const BodyId id : world.bodies().ids) {
    const Vec3d position = trial.bodies.emplace_back(world.definition(id)).position;
    rounded_box(trial.bodies.back().shape);  // Refuses a shape that the peers are not given.
    furthest = std::max(furthest, std::sqrt(dot(position, position)));
  }
  for (const PlaneId id : world.planes()) {
    trial.planes.push_back(world.plane(id));
    trial.walls.push_back(wall_for(world.plane(id), std::ceil(furthest) + 50));
  }
  return trial;
}

double kinetic_energy(const std::vector<BodyDefinition>& bodies) {
  double twice = 0;
  for (const BodyDefinition& body : bodies) {
    const Vec3d spin = rotate(conjugate(body.orientation), body.spin);
    twice += *body.mass * dot(body.velocity, body.velocity) + dot(spin, inertia_of(body) * spin);
  }
  return twice / 2;
}

Json run(Engine& engine, const Trial& trial, int steps) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  for (int step = 0; step < steps; ++step) engine.step();
  const std::chrono::duration<double, std::milli> time = Clock::now() - start;

  std::vector<BodyDefinition> bodies = trial.bodies;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const BodyState state = engine.state(i);
    bodies[i].position = state.position;
    bodies[i].orientation = state.orientation;
    bodies[i].velocity = state.velocity;
    bodies[i].spin = state.spin;
  }
  const Score result = score(bodies, trial.planes);
  return {{"settings", engine.settings()},
          {"bodies", bodies.size()},
          {"steps", steps},
          {"threads", trial.threads},
          {"ms_per_step", time.count() / steps},
          {"overlaps", result.overlaps},
          {"mean_depth", result.mean_depth},
          {"p99_depth", result.p99_depth},
          {"max_depth", result.max_depth},
          {"lost", result.lost},
          {"rms_speed", result.rms_speed},
          {"kinetic_energy_start", kinetic_energy(trial.bodies)},
          {"kinetic_energy_end", kinetic_energy(bodies)}};
}

int positive(const std::string& name, const std::string& text) {
  int number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size() || number < 1) {
    throw InputError(name, "must be a positive whole number, not \"" + text + "\"");
  }
  return number;
}

void run_command(const std::vector<std::string>& words) {
  if (words.size() == 1 && words[0] == "--list") {
    for (const Maker& maker : makers) std::cout << maker.name << "\n";
    return;
  }
  if (words.size() != 5 && words.size() != 6) {
    throw InputError("usage", "throng-peers ENGINE SCENE BODIES STEPS THREADS [SUBSTEPS], or throng-peers --list");
  }
  const auto* const maker = std::ranges::find(makers, words[0], &Maker::name);
  if (maker == makers.end())
    throw InputError(words[0], "is not in this build, which has " + joined(makers, &Maker::name));
  const int steps = positive("STEPS", words[3]);
  Trial trial = trial_of(words[1], static_cast<std::size_t>(positive("BODIES", words[2])));
  trial.threads = positive("THREADS", words[4]);
  if (words.size() == 6) trial.substeps = positive("SUBSTEPS", words[5]);

  const std::unique_ptr<Engine> engine = maker->make(trial);
  std::cout << run(*engine, trial, steps) << "\n" << std::flush;
  // The engine is not destroyed, because Bullet takes quadratic time over that.
  std::quick_exit(std::cout ? 0 : 1);
}

}  // namespace
}  // namespace throng::bench

int main(int argc, char** argv) {
  try {
    throng::bench::run_command({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "throng-peers: " << error.what() << "\n";
    return dynamic_cast<const throng::InputError*>(&error) != nullptr ? 2 : 1;
  }
}
