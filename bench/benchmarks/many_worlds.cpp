// Many small worlds under `step_all`, against the same bodies far apart in one world.
#include <span>

#include <throng/step_all.hpp>

#include "bench/benchmarks/suite.hpp"
#include "bench/common/random.hpp"

namespace throng::bench {
namespace {

constexpr std::size_t bodies_per_world = 16;
/// Four seconds, in which the bodies fall, tumble and come to rest.
constexpr int steps_of_fall = 240;

/// Two by two and four high, with the foot at `origin`. The shapes take turns.
std::vector<BodyDefinition> falling_pile(std::span<const Shape> shapes, std::size_t seed, const Vec3d& origin) {
  Random random(seed);
  std::vector<BodyDefinition> pile(bodies_per_world);
  for (std::size_t i = 0; i < pile.size(); ++i) {
    const auto place = [&](std::size_t index) { return 1.1 * static_cast<double>(index); };
    pile[i].shape = shapes[i % shapes.size()];
    pile[i].position = origin + Vec3d{place(i % 2), 0.8 + place(i / 4), place(i / 2 % 2)} + random.in_cube(-0.04, 0.04);
  }
  return pile;
}

void time_piles(State& state, std::span<const Shape> shapes, std::size_t count, int steps_per_call, int threads) {
  const WorldSettings settings{.sleep = false, .threads = threads};
  std::vector<World> worlds;
  World together(settings);
  together.add_plane({});
  for (std::size_t i = 0; i < count; ++i) {
    World& world = worlds.emplace_back(settings);
    world.add_plane({});
    world.add(falling_pile(shapes, i, {}));
    const std::size_t line = i / 64;
    together.add(falling_pile(shapes, i, Vec3d{static_cast<double>(i % 64), 0, static_cast<double>(line)} * 40));
  }

  // The two take turns, so that both see the same load on the machine.
  constexpr int steps_per_turn = 10;
  double apart_seconds = 0;
  double together_seconds = 0;
  for ([[maybe_unused]] auto iteration : state) {
    for (int done = 0; done < steps_of_fall; done += steps_per_turn) {
      apart_seconds += seconds_for([&] {
        for (int step = 0; step < steps_per_turn; step += steps_per_call)
          step_all(worlds, 1.0 / 60, steps_per_call, threads);
      });
      together_seconds += seconds_for([&] {
        for (int step = 0; step < steps_per_turn; ++step) together.step(1.0 / 60);
      });
    }
    state.SetIterationTime(apart_seconds / steps_of_fall);
  }
  report(state, {.items = static_cast<double>(count * bodies_per_world)});
  state.counters["one_world_us"] = together_seconds / steps_of_fall * 1e6;
  state.counters["ratio"] = apart_seconds / together_seconds;
}

}  // namespace

void add_many_worlds(const BenchOptions& options) {
  const std::size_t count = std::clamp<std::size_t>(options.most_bodies / bodies_per_world, 1, 4096);
  using Kind = std::pair<std::string_view, std::vector<Shape>>;
  for (const Kind& kind :
       {Kind{"spheres", {Sphere{}}}, Kind{"boxes", {Box{}}}, Kind{"mixed", {Sphere{}, Box{}, Capsule{0.25, 0.25}}}}) {
    for (const int steps : {1, 10}) {
      add_self_timed(
          path({"worlds", kind.first, std::to_string(count), "steps:" + std::to_string(steps)}), 1,
          [=, threads = options.threads](State& state) { time_piles(state, kind.second, count, steps, threads); });
    }
  }
}

}  // namespace throng::bench
