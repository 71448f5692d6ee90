// Uses that must stay fast, each beside its plain baseline.
#include <array>
#include <cmath>
#include <utility>

#include "bench/benchmarks/stock.hpp"
#include "bench/benchmarks/suite.hpp"
#include "bench/common/random.hpp"

namespace throng::bench {
namespace {

/// Enough to include work that is not done in every step.
constexpr std::size_t timed_steps = 64;

/// All that is needed to make a world again, in the order of the bodies' ids.
struct Plan {
  WorldSettings settings;
  std::vector<PlaneDefinition> planes;
  std::vector<BodyDefinition> bodies;

  explicit Plan(const World& world) : settings(world.settings()) {
    for (const PlaneId id : world.planes()) planes.push_back(world.plane(id));
    std::vector<BodyId> ids(world.bodies().ids.begin(), world.bodies().ids.end());
    std::ranges::sort(ids, {}, &BodyId::index);
    bodies.reserve(ids.size());
    for (const BodyId id : ids) bodies.push_back(world.definition(id));
  }

  [[nodiscard]] io::Scene make() const {
    io::Scene scene{World(settings)};
    for (const PlaneDefinition& plane : planes) scene.world.add_plane(plane);
    scene.world.add(bodies);
    return scene;
  }
};

void leave(Plan& /*plan*/) {}

void shuffle(Plan& plan) { Random(1).shuffle(plan.bodies); }

/// Turns the whole world, so that y becomes z, z becomes x and x becomes y.
void turn(Plan& plan) {
  constexpr Quatd rotation{0.5, 0.5, 0.5, 0.5};
  plan.settings.gravity = rotate(rotation, plan.settings.gravity);
  for (PlaneDefinition& plane : plan.planes) plane.normal = rotate(rotation, plane.normal);
  for (BodyDefinition& body : plan.bodies) {
    body.orientation = rotation * body.orientation;
    for (Vec3d* vector : {&body.position, &body.velocity, &body.spin}) *vector = rotate(rotation, *vector);
  }
}

void move_far(Plan& plan) {
  constexpr Vec3d shift{1e7, -2e7, 3e7};
  for (PlaneDefinition& plane : plan.planes) plane.offset += dot(plane.normal, shift);
  for (BodyDefinition& body : plan.bodies) body.position += shift;
}

/// A changed copy of the settled pile of spheres, with its contacts loaded again.
io::Scene& pile(std::string_view name, std::size_t bodies, void (*change)(Plan&) = leave) {
  return stocked(path({"pile", name}), bodies, [&] {
    Plan plan(running_on(settled("spheres", bodies), Isa::automatic, 0).world);
    change(plan);
    io::Scene scene = plan.make();
    advance(scene, 30);
    return scene;
  });
}

/// A scene that is asleep, or has had fifteen seconds to be.
io::Scene& asleep(std::string_view name, std::size_t bodies) {
  return stocked(path({"asleep", name}), bodies, [&] {
    Plan plan(running_on(settled(name, bodies), Isa::automatic, 0).world);
    plan.settings.sleep = true;
    io::Scene scene = plan.make();
    scene.step();
    for (int step = 0; step < 900 && scene.world.statistics().awake_bodies > 0; ++step) scene.step();
    return scene;
  });
}

void report_world(State& state, const World& world) {
  report(state, Work{.bytes = 2 * state_bytes} * world.bodies().size());
  state.counters["contacts"] = static_cast<double>(world.touching_pairs());
  state.counters["awake"] = static_cast<double>(world.statistics().awake_bodies);
}

void time_steps(State& state, io::Scene& scene) {
  for ([[maybe_unused]] auto iteration : state) state.SetIterationTime(seconds_for([&] { scene.step(); }));
  report_world(state, scene.world);
}

/// In every step, one bullet comes down at a slant on another part of the pile.
void time_bullet(State& state, io::Scene& scene) {
  World& world = scene.world;
  const double top = std::ranges::max(world.bodies().positions.y);
  const double side = std::ranges::max(world.bodies().positions.x);
  const BodyId bullet = world.add({.shape = Sphere{0.02}, .material = metal});
  Random random(1);
  for ([[maybe_unused]] auto iteration : state) {
    const Vec3d muzzle{random.between(-side, 0), top + 1, random.between(-side, 0)};
    world.set_state(bullet, {.position = muzzle, .velocity = {400, -700, 400}});
    state.SetIterationTime(seconds_for([&] { scene.step(); }));
  }
  report_world(state, world);
  world.remove(bullet);
}

/// Times the removal and the adding with the step. Each new body is like an old one, and takes its place.
void time_replacing(State& state, io::Scene& scene) {
  World& world = scene.world;
  Random random(1);
  for ([[maybe_unused]] auto iteration : state) {
    std::vector<BodyId> ids(world.bodies().ids.begin(), world.bodies().ids.end());
    random.shuffle(ids);
    ids.resize(ids.size() / 100);
    std::vector<BodyDefinition> bodies(ids.size());
    std::ranges::transform(ids, bodies.begin(), [&](BodyId id) { return world.definition(id); });
    state.SetIterationTime(seconds_for([&] {
      world.remove(ids);
      world.add(bodies);
      scene.step();
    }));
  }
  report_world(state, world);
}

void time_adding(State& state, std::size_t count, int threads) {
  std::vector<BodyDefinition> bodies = Plan(fresh("spheres", count).world).bodies;
  for (BodyDefinition& body : bodies) {
    body.mass.reset();
    body.inertia.reset();
  }
  for ([[maybe_unused]] auto iteration : state) {
    World world({.threads = threads});
    state.SetIterationTime(seconds_for([&] { world.add(bodies); }));
  }
  report(state, Work{.bytes = sizeof(BodyDefinition)} * count);
}

/// Reports the slowest step of a whole fall, the first included, and the median of the last third.
void time_worst_step(State& state, std::size_t bodies, int threads) {
  constexpr std::size_t steps = 300;
  for ([[maybe_unused]] auto iteration : state) {
    Plan plan(fresh("spheres", bodies).world);
    plan.settings.threads = threads;
    io::Scene scene = plan.make();
    std::vector<double> times(steps);
    for (double& time : times) time = seconds_for([&] { scene.step(); });
    const auto worst = std::ranges::max_element(times);
    const double worst_seconds = *worst;
    state.SetIterationTime(worst_seconds);
    state.counters["at_step"] = static_cast<double>(worst - times.begin() + 1);

    const std::span<double> tail = std::span(times).last(steps / 3);
    std::ranges::sort(tail);
    state.counters["median_ms"] = 1000 * tail[tail.size() / 2];
    state.counters["over_median"] = worst_seconds / tail[tail.size() / 2];
  }
}

/// A whole fall into a pile, of spheres this many times as large, in as many steps of 1/60 s as that takes.
void time_fall(State& state, std::size_t bodies, int threads, double scale) {
  Plan plan(fresh("spheres", bodies).world);
  plan.settings.threads = threads;
  for (PlaneDefinition& plane : plan.planes) plane.offset *= scale;
  for (BodyDefinition& body : plan.bodies)
    body = {Sphere{std::get<Sphere>(body.shape).radius * scale}, body.position * scale};
  for ([[maybe_unused]] auto iteration : state) {
    io::Scene scene = plan.make();
    state.SetIterationTime(seconds_for([&] { advance(scene, static_cast<int>(std::lround(300 * std::sqrt(scale)))); }));
    report_world(state, scene.world);
  }
}

/// Under the crowd, steel cubes of 1 m stand on wooden ones of 10 cm. They need a hundred times its substeps.
void add_hard_groups(Plan& plan) {
  constexpr CollisionFilter apart{.layers = 2, .mask = 2};
  plan.planes.push_back({.offset = -100, .filter = apart});
  for (int group = 0; group < 100; ++group) {
    const double x = 3.0 * group;
    plan.bodies.push_back(
        {.shape = Box{{0.05, 0.05, 0.05}}, .position = {x, -99.95, 0}, .material = wood, .filter = apart});
    plan.bodies.push_back(
        {.shape = Box{{0.5, 0.5, 0.5}}, .position = {x, -99.4, 0}, .material = metal, .filter = apart});
  }
}

void keep_only_hard_groups(Plan& plan) {
  plan.bodies.clear();
  add_hard_groups(plan);
}

}  // namespace

void add_cases(const BenchOptions& options) {
  const int threads = options.threads;
  const std::size_t crowd = std::min<std::size_t>(100'000, options.most_bodies);
  const std::size_t most = options.most_bodies;
  const auto name = [](std::string_view label, std::size_t bodies) {
    return path({"case", label, std::to_string(bodies)});
  };
  const auto add = [&](std::string_view label, const std::function<io::Scene&()>& scene,
                       void (*time)(State&, io::Scene&) = time_steps) {
    add_self_timed(name(label, crowd), timed_steps,
                   [=](State& state) { time(state, running_on(scene(), Isa::automatic, threads)); });
  };

  add_self_timed(name("add/step", most), 5, [=](State& state) {
    time_steps(state, running_on(settled("spheres", most), Isa::automatic, threads));
  });
  add_self_timed(name("add/bodies", most), 3, [=](State& state) { time_adding(state, most, threads); });
  add_self_timed(name("worst_step", crowd), 1, [=](State& state) { time_worst_step(state, crowd, threads); });

  add("pile/plain", [=]() -> io::Scene& { return pile("plain", crowd); });
  add("pile/bullet", [=]() -> io::Scene& { return pile("bullet", crowd); }, time_bullet);
  add("pile/replace", [=]() -> io::Scene& { return pile("replace", crowd); }, time_replacing);
  add("pile/shuffled", [=]() -> io::Scene& { return pile("shuffled", crowd, shuffle); });
  add("pile/sideways", [=]() -> io::Scene& { return pile("sideways", crowd, turn); });
  add("pile/far", [=]() -> io::Scene& { return pile("far", crowd, move_far); });
  add("pile/with_hard", [=]() -> io::Scene& { return pile("with_hard", crowd, add_hard_groups); });
  add("pile/only_hard", [=]() -> io::Scene& { return pile("only_hard", crowd, keep_only_hard_groups); });
  for (const auto& [label, scale] : {std::pair("fall/1m", 1.0), std::pair("fall/4mm", 0.004)}) {
    add_self_timed(name(label, crowd), 1, [=, by = scale](State& state) { time_fall(state, crowd, threads, by); });
  }
  for (const std::string_view scene : {"spheres", "terrain", "drum", "silo", "giant", "boxes", "heaps"}) {
    add(path({"layout", scene}), [=]() -> io::Scene& { return settled(scene, crowd); });
  }
  for (const std::string_view scene : {"spheres", "pyramids"}) {
    add(path({"sleep", scene, "awake"}), [=]() -> io::Scene& { return settled(scene, crowd); });
    add(path({"sleep", scene, "asleep"}), [=]() -> io::Scene& { return asleep(scene, crowd); });
  }
}

}  // namespace throng::bench
