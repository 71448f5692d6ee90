// Many worlds at once. Most take one thread each. One that would keep the other threads waiting takes all of them.
#include <algorithm>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <tuple>
#include <utility>
#include <vector>

#include <throng/step_all.hpp>

#include "core/float_mode.hpp"
#include "core/tuning/scheduling.hpp"
#include "solver/step/fetching.hpp"
#include "solver/step/simulation.hpp"
#include "solver/world/access.hpp"

namespace throng {
namespace detail {
namespace {

/// Steps lists of worlds. It keeps its threads and its memory from one list to the next.
class WorldStepper {
 public:
  /// `world_at(place)` gives a pointer to each of `count` worlds.
  template <class WorldAt>
  void step(std::size_t count, const WorldAt& world_at, double dt, int steps, int threads) {
    if (dt != 0) check_dt(dt);
    Subject("step").in_range("steps", steps, 0, INT32_MAX);
    Subject("step").in_range("threads", threads, 0, 4096);
    worlds_.resize(count);
    for (std::size_t place = 0; place < count; ++place) worlds_[place] = world_at(place);
    check_list();
    if (count == 0 || steps == 0 || dt == 0) return;

    choose_executor(threads);
    choose_large_worlds();
    for (const Large& large : large_) {
      World& world = *std::exchange(worlds_[large.place], nullptr);
      const Executor::Loan loan(world.settings().jobs == nullptr ? executor_.get() : nullptr);
      step_one(world, large.place, dt, steps);
    }
    executor_->for_each(count, [&](std::size_t place, std::size_t /*worker*/) {
      const Executor::Loan loan(&Executor::this_thread());
      if (worlds_[place] != nullptr) step_one(*worlds_[place], place, dt, steps);
    });
  }

  /// Throws the error of the first world that has failed, if any has.
  void report_failure() {
    if (!failure_) return;
    const auto message = [&](const StepError& error) { return fmt::format("world {}: {}", failed_, error.what()); };
    try {
      std::rethrow_exception(std::exchange(failure_, nullptr));
    } catch (const ContactLimitError& error) {
      throw ContactLimitError(message(error), error.body(), failed_);
    } catch (const StepError& error) {
      throw StepError(message(error), error.body(), failed_);
    }
  }

 private:
  struct Large {
    std::uint32_t bodies;
    std::size_t place;
  };

  void check_list() {
    const auto fail = [](std::size_t place, const std::string& problem) {
      Subject("world", place, place).fail(problem);
    };
    for (std::size_t place = 0; place < worlds_.size(); ++place) {
      if (worlds_[place] == nullptr) fail(place, "it is a null pointer");
      if (WorldAccess::simulation(*worlds_[place]) == nullptr) fail(place, "it has been moved from");
      WorldAccess::simulation(*worlds_[place])->require_alone(Subject("world", place, place), "step_all");
    }
    if (std::ranges::adjacent_find(worlds_, std::greater_equal<>()) == worlds_.end()) return;

    by_address_.clear();
    for (const World* world : worlds_) by_address_.emplace_back(world, by_address_.size());
    std::ranges::sort(by_address_);
    std::pair<std::size_t, std::size_t> twins{worlds_.size(), 0};
    for (std::size_t i = 1; i < by_address_.size(); ++i) {
      if (by_address_[i].first == by_address_[i - 1].first)
        twins = std::min(twins, {by_address_[i].second, by_address_[i - 1].second});
    }
    if (twins.first < worlds_.size()) fail(twins.first, fmt::format("it is also listed as world {}", twins.second));
  }

  void choose_executor(int threads) {
    JobSystem* jobs = worlds_[0]->settings().jobs;
    const auto differs = [&](const World* world) { return world->settings().jobs != jobs; };
    if (jobs != nullptr && std::ranges::any_of(worlds_, differs)) jobs = nullptr;
    // A new job system may have the address of one that is gone.
    const std::tuple wanted(threads, jobs, jobs == nullptr ? 0 : jobs->threads());
    if (executor_ && wanted == chosen_) return;
    executor_ = jobs == nullptr ? std::make_unique<Executor>(threads) : std::make_unique<Executor>(*jobs, threads);
    chosen_ = wanted;
  }

  /// Lists the worlds that take all threads in turn: so many of the largest that the whole should end soonest. Time is
  /// taken to go with the number of awake bodies.
  void choose_large_worlds() {
    large_.clear();
    double left = 0;
    for (std::size_t place = 0; place < worlds_.size(); ++place) {
      const std::uint32_t bodies = WorldAccess::simulation(*worlds_[place])->bodies.awake_count();
      left += bodies;
      if (bodies > tile_size) large_.push_back({bodies, place});
    }
    std::ranges::sort(large_, std::greater<>(), &Large::bodies);

    const auto threads = static_cast<std::size_t>(executor_->threads());
    const auto spread_from = [&](std::size_t first) {
      return std::max<double>(left / static_cast<double>(threads), first < large_.size() ? large_[first].bodies : 0);
    };
    std::size_t best = 0;
    double least = spread_from(0);
    double in_turn = 0;
    for (std::size_t count = 1; count <= large_.size(); ++count) {
      const std::uint32_t bodies = large_[count - 1].bodies;
      in_turn += bodies / (tuning::parallel_efficiency * static_cast<double>(std::min(threads, tiles_for(bodies))));
      left -= bodies;
      if (const double time = in_turn + spread_from(count); time < least)
        std::tie(best, least) = std::pair(count, time);
    }
    large_.resize(best);
  }

  void step_one(World& world, std::size_t place, double dt, int steps) {
    Simulation& simulation = *WorldAccess::simulation(world);
    fetch_for_step(simulation);
    // Reading the clock would take a tenth of a small world's step.
    simulation.clock.set_running(!simulation.is_small());
    try {
      for (int step = 0; step < steps; ++step) world.step(dt);
    } catch (...) {
      const std::scoped_lock lock(failing_);
      if (!failure_ || place < failed_) std::tie(failure_, failed_) = std::pair(std::current_exception(), place);
    }
    // A failed step may have rolled the world back to another simulation.
    WorldAccess::simulation(world)->clock.set_running(true);
  }

  std::unique_ptr<Executor> executor_;
  std::tuple<int, JobSystem*, int> chosen_;
  std::vector<World*> worlds_;  ///< A large one is struck out when it has had its turn.
  std::vector<std::pair<const World*, std::size_t>> by_address_;
  std::vector<Large> large_;

  std::mutex failing_;
  std::exception_ptr failure_;
  std::size_t failed_ = 0;
};

template <class WorldAt>
void step_worlds(std::size_t count, const WorldAt& world_at, double dt, int steps, int threads) {
  const StandardFloatMode mode;
  // It is taken out while in use, since a thread that waits for a job system may come here again.
  thread_local std::unique_ptr<WorldStepper> idle;
  std::unique_ptr<WorldStepper> stepper = idle ? std::move(idle) : std::make_unique<WorldStepper>();
  stepper->step(count, world_at, dt, steps, threads);
  idle = std::move(stepper);
  idle->report_failure();
}

}  // namespace
}  // namespace detail

void step_all(std::span<World* const> worlds, double dt, int steps, int threads) {
  detail::step_worlds(worlds.size(), [&](std::size_t place) { return worlds[place]; }, dt, steps, threads);
}

void step_all(std::span<World> worlds, double dt, int steps, int threads) {
  detail::step_worlds(worlds.size(), [&](std::size_t place) { return &worlds[place]; }, dt, steps, threads);
}

}  // namespace throng
