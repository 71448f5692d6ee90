// Steps, which run without the GIL. Now and then they give up their worlds, for signals, progress and other threads.
#include <chrono>
#include <exception>
#include <mutex>

#include "solver/python/api/scenes.hpp"

namespace throng::python {
namespace {

using Clock = std::chrono::steady_clock;
using Progress = Object<"bool | Callable[[int, int], object] | None">;

/// A function, or None.
nb::object reporter_of(const Progress& progress) {
  const auto& [given, source] = progress;
  if (given.is_none() || PyCallable_Check(given.ptr()) != 0) return given;
  const bool shown = !given.is(nb::bool_(false)) && Value<bool>::read(given, source);
  return shown ? in_package("_progress", "ProgressLine")() : nb::none();
}

/// Calls `take(left)`, which returns how many steps it took, until none is left.
template <class Take>
void take_in_spells(std::size_t steps, const Progress& progress, const Take& take) {
  const nb::object report = reporter_of(progress);
  for (std::size_t done = 0; done < steps;) {
    done += take(steps - done);
    check_signals();
    if (!report.is_none()) report(done, steps);
  }
}

/// Calls `step` for about `signal_interval`, at least once and at most so often. Returns how often.
template <class Step>
std::size_t take_spell(std::size_t most, const Step& step) {
  const ReleasedGil released;
  const Clock::time_point end = Clock::now() + signal_interval;
  std::size_t taken = 0;
  do {
    step();
  } while (++taken < most && Clock::now() < end);
  return taken;
}

void step_world(const Itself<World>& world, double dt, std::size_t steps, const Progress& progress) {
  take_in_spells(steps, progress, [&](std::size_t left) {
    const std::scoped_lock turn(world->turns);
    return take_spell(left, [&] { world->value.step(dt); });
  });
}

void step_scene(SceneSelf self, std::size_t steps, const Progress& progress) {
  take_in_spells(steps, progress, [&](std::size_t left) {
    const SceneTurn scene(*self);
    return take_spell(left, [&] { scene->step(); });
  });
}

/// The worlds of one call to `step_all`.
class Batch {
 public:
  Batch(nb::handle given, const Source& source) : objects_(several(given, source)) {
    for (const nb::handle object : objects_) {
      Guarded<World>* world = instance_of<World>(object);
      if (world == nullptr) source.entry(worlds_.size()).expected("a World", object);
      worlds_.push_back(&world->value);
      turns_.push_back(&world->turns);
    }
    // All threads lock in one order, so that none waits for another that waits for it.
    std::ranges::sort(turns_);
    turns_.erase(std::ranges::unique(turns_).begin(), turns_.end());
  }

  /// Takes some of the steps that are left, and returns how many.
  std::size_t take(double dt, std::size_t left, int threads) {
    std::vector<std::unique_lock<Turns>> held;
    held.reserve(turns_.size());
    for (Turns* turns : turns_) held.emplace_back(*turns);

    const std::size_t steps = std::min(left, stride_);
    const Clock::time_point start = Clock::now();
    try {
      without_gil([&] { step_all(worlds_, dt, static_cast<int>(steps), threads); });
    } catch (const StepError&) {
      // The others must take all their steps. This one stays as it is, and so fails again with the last of them.
      if (steps == left) throw;
    }
    const double room = longest_stride / std::chrono::duration<double>(Clock::now() - start);
    const double fitting = static_cast<double>(steps) * std::min(room, greatest_growth);
    stride_ = static_cast<std::size_t>(std::clamp(fitting, 1.0, most_steps));
    return steps;
  }

 private:
  // A world that takes several steps in a row stays in the cache. But no signal is seen until all have taken them.
  static constexpr std::chrono::milliseconds longest_stride{500};
  // Steps grow dearer as bodies land, so cheap ones say little about those far ahead.
  static constexpr double greatest_growth = 16;
  static constexpr double most_steps = 256;

  nb::tuple objects_;
  std::vector<World*> worlds_;
  std::vector<Turns*> turns_;
  std::size_t stride_ = 1;
};

}  // namespace

void bind_steps(nb::handle module) {
  const char* const how = "*, progress=False";
  Class::of<World>().def(
      "step", {"dt", "steps=1", how},
      "Takes so many steps of dt s each, without the GIL. Ctrl-C stops it between two of them.\n\n"
      "progress is True for a line on standard error, or a function of (done, steps) for about ten calls a second.\n"
      "A step that cannot be taken raises StepError, and the world is as it was before that one.",
      step_world);
  Class::of<SharedScene>().def("step", {"steps=1", how},
                               "As World.step(), with the scene's dt and any script of a built-in scene.", step_scene);
  def(module, "step_all", {"worlds", "dt", "steps=1", "*, threads=0", "progress=False"},
      "As World.step() for each, spread over so many threads, or with 0 over all cores. Each gives the bits that it "
      "gives alone.\n\n"
      "After Ctrl-C, all have taken the same steps. If one fails, the others take all theirs before StepError is "
      "raised.",
      [](const Object<"Iterable[World]">& worlds, double dt, std::size_t steps, int threads, const Progress& progress) {
        Batch batch(worlds.object, worlds.source);
        take_in_spells(steps, progress, [&](std::size_t left) { return batch.take(dt, left, threads); });
      });
}

}  // namespace throng::python
