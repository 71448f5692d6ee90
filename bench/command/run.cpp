#include "bench/command/run.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <iostream>

#include "bench/command/interruption.hpp"
#include "bench/command/progress_bar.hpp"
#include "bench/command/run_outputs.hpp"
#include "bench/command/run_report.hpp"
#include "bench/common/text.hpp"

namespace throng::bench {
namespace {

/// A time is rounded to the nearest number of steps, but not to none.
std::size_t steps_of(const RunOptions& options, const io::Scene& scene) {
  const std::optional<double> time = options.time ? options.time : scene.duration;
  if (options.steps || !time) return options.steps.value_or(RunOptions::usual_steps);
  if (*time == 0) return 0;
  if (*time > scene.dt * RunOptions::most_steps) {
    throw InputError(options.time ? "--time" : "duration", fmt::format("{:g} s is more than {} steps of {:g} s", *time,
                                                                       grouped(RunOptions::most_steps), scene.dt));
  }
  return static_cast<std::size_t>(std::max(std::round(*time / scene.dt), 1.0));
}

/// The run's first and last states are always recorded, even if a step fails.
void take_steps(io::Scene& scene, std::size_t steps, RunOutputs& outputs, RunRecord& record) {
  using Clock = std::chrono::steady_clock;
  ProgressBar progress(steps);
  outputs.record(scene);
  while (record.steps < steps && !interrupted() && !outputs.all_failed()) {
    const Clock::time_point start = Clock::now();
    try {
      scene.step();
    } catch (const StepError& error) {
      outputs.record(scene);
      throw StepError(fmt::format("step {}: {}", record.steps + 1, error.what()), error.body());
    }
    record.add_step(std::chrono::duration<double>(Clock::now() - start).count(), scene.world.statistics());
    outputs.record_if_due(scene);
    progress.show(record.steps);
  }
  outputs.record(scene);
}

}  // namespace

bool run(const RunOptions& options) {
  RunOutputs outputs(options);
  io::Scene scene = open_scene(options);
  RunRecord record{.scene = options.scene, .at_start = scene.world.totals()};
  const std::size_t steps = steps_of(options, scene);
  defer_interruptions();
  take_steps(scene, steps, outputs, record);

  record.interrupted = interrupted() && record.steps < steps;
  if (record.interrupted) {
    ProgressBar::say(fmt::format("interrupted after {} of {}. Writing the outputs; interrupt again to end at once.",
                                 grouped(record.steps), counted(steps, "step", "steps")));
  }
  for (const std::string& warning : warnings_of(record, scene.world)) ProgressBar::say("warning: " + warning);
  outputs.write_results(scene);
  std::cout << (options.json ? json_report(record, scene) : text_report(record, scene));
  return !outputs.any_failed();
}

}  // namespace throng::bench
