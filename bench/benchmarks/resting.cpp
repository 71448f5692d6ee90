// Small changes to a world that is mostly at rest. None should take much longer for there being more bodies.
#include <cmath>

#include <throng/world.hpp>

#include "bench/benchmarks/suite.hpp"
#include "bench/common/random.hpp"
#include "core/tuning/sleep.hpp"

namespace throng::bench {
namespace {

constexpr std::size_t changes = 20;

/// Static slabs on a grid, with a sleeping crate on each.
struct Depot {
  explicit Depot(std::size_t bodies) : side(static_cast<std::size_t>(std::sqrt(bodies / 2))) {
    std::vector<BodyDefinition> line;
    for (std::size_t row = 0; row < side; ++row, line.clear()) {
      for (std::size_t i = row * side; i < (row + 1) * side; ++i) {
        line.push_back(slab_at(place_of(i)));
        line.push_back({.shape = Box{}, .position = place_of(i) + Vec3d{0, 0.6, 0}});
      }
      world.add(line);
    }
    do {
      settle();
    } while (world.statistics().awake_bodies > 0);
  }

  static BodyDefinition slab_at(const Vec3d& place) {
    return {.shape = Box{{1, 0.1, 1}}, .position = place, .motion = Motion::fixed};
  }
  [[nodiscard]] Vec3d place_of(std::size_t cell) const {
    const std::size_t row = cell / side;
    return Vec3d{static_cast<double>(cell % side), 0, static_cast<double>(row)} * 3;
  }
  std::uint32_t any_cell() { return static_cast<std::uint32_t>(random.below(side * side)); }
  [[nodiscard]] Ray ray_onto(std::size_t cell) const { return {place_of(cell) + Vec3d{0, 9, 0}, {0, -1, 0}}; }

  /// Takes steps enough for a crate to fall asleep, and returns the seconds of the slowest.
  double settle() {
    double slowest = 0;
    for (std::uint64_t step = 0; step < 4 * detail::tuning::steps_between_sleep_checks; ++step) {
      slowest = std::max(slowest, seconds_for([&] { world.step(1.0 / 60); }));
    }
    return slowest;
  }

  std::size_t side;
  World world{{.threads = 1}};
  Random random{1};
  RollbackPoint point;
};

// Each makes one change, and returns the seconds that count.

double fall_asleep(Depot& depot) {
  depot.world.wake({2 * depot.any_cell() + 1});
  return depot.settle();
}

double wake_here_and_there(Depot& depot) {
  for (int crate = 0; crate < 10; ++crate) depot.world.wake({2 * depot.any_cell() + 1});
  depot.world.step(1.0 / 60);
  const double seconds = seconds_for([&] { depot.world.step(1.0 / 60); });
  depot.settle();
  return seconds;
}

double move_a_static(Depot& depot) {
  const std::uint32_t cell = depot.any_cell();
  const BodyState moved{.position = depot.place_of(cell) + Vec3d{0.01, 0, 0}};
  return seconds_for([&] { depot.world.set_state({2 * cell}, moved); }) + depot.settle();
}

double add_and_remove_a_static(Depot& depot) {
  BodyId slab;
  double seconds =
      seconds_for([&] { slab = depot.world.add(Depot::slab_at(depot.place_of(depot.any_cell()) + Vec3d{0, 5, 0})); });
  seconds += depot.settle();
  seconds += seconds_for([&] { depot.world.remove(slab); });
  return seconds + depot.settle();
}

double shoot_a_hundred_times(Depot& depot) {
  const double seconds = seconds_for([&] {
    for (int shot = 0; shot < 100; ++shot) {
      if (const auto hit = depot.world.cast_ray(depot.ray_onto(depot.any_cell())))
        depot.world.apply_impulse(hit->body, {.linear = {0, -1, 0}});
    }
  });
  depot.settle();
  return seconds;
}

double cast_after_a_step(Depot& depot) {
  depot.world.wake({2 * depot.any_cell() + 1});
  depot.world.step(1.0 / 60);
  const Ray ray = depot.ray_onto(depot.any_cell());
  return seconds_for([&] { benchmark::DoNotOptimize(depot.world.cast_ray(ray)); });
}

/// Three steps in which ten crates are awake and a static has moved.
void play_a_little(Depot& depot) {
  for (int crate = 0; crate < 10; ++crate) depot.world.wake({2 * depot.any_cell() + 1});
  const std::uint32_t cell = depot.any_cell();
  depot.world.set_state({2 * cell}, {.position = depot.place_of(cell) + Vec3d{0.01, 0, 0}});
  for (int step = 0; step < 3; ++step) depot.world.step(1.0 / 60);
}

double take_a_rollback_point(Depot& depot) {
  play_a_little(depot);
  return seconds_for([&] { depot.point = depot.world.rollback_point(); });
}

double roll_back_and_step(Depot& depot) {
  depot.point = depot.world.rollback_point();
  play_a_little(depot);
  return seconds_for([&] {
    depot.world.roll_back(depot.point);
    depot.world.step(1.0 / 60);
  });
}

}  // namespace

void add_resting(const BenchOptions& options) {
  using Change = double (*)(Depot&);
  for (const std::size_t bodies : allowed(options, {10'000, 300'000})) {
    for (const auto& [name, change] :
         std::initializer_list<std::pair<std::string_view, Change>>{{"fall_asleep", fall_asleep},
                                                                    {"scattered", wake_here_and_there},
                                                                    {"move_static", move_a_static},
                                                                    {"add_static", add_and_remove_a_static},
                                                                    {"ray_and_impulse", shoot_a_hundred_times},
                                                                    {"first_ray", cast_after_a_step},
                                                                    {"rollback_point", take_a_rollback_point},
                                                                    {"roll_back", roll_back_and_step}}) {
      add_self_timed(path({"resting", name, std::to_string(bodies)}), changes, [bodies, make = change](State& state) {
        Depot depot(bodies);
        make(depot);  // The first query bounds the whole world, and the first rollback point copies it.
        for ([[maybe_unused]] auto iteration : state) state.SetIterationTime(make(depot));
      });
    }
  }
}

}  // namespace throng::bench
