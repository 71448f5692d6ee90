#include "bench/command/run.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <csignal>
#include <functional>
#include <iostream>
#include <new>

#include <fcntl.h>
#include <unistd.h>

#include "bench/command/interruption.hpp"
#include "bench/command/progress_bar.hpp"
#include "bench/command/replay.hpp"
#include "bench/command/run_outputs.hpp"
#include "bench/command/run_report.hpp"
#include "bench/common/text.hpp"
#include "solver/support/memory.hpp"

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

/// A closed pipe must fail a write, and not end the program. A closed standard stream must not lend its number to a
/// file, which would then get the messages.
void guard_streams() {
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", O_RDONLY);
  }
}

/// Calls `step`, which takes a run's first one. Contacts past the limit are then the scene's fault, and so bad input.
/// Unless the user has set that limit, it is no more than this machine has, or the memory would run out first.
void take_first_step(const RunOptions& options, World& world, const std::function<void()>& step) {
  const WorldSettings given = world.settings();
  if (world.steps_taken() > 0 || given.contact_memory_limit != WorldSettings{}.contact_memory_limit) {
    step();
    return;
  }
  WorldSettings strict = given;
  strict.contact_memory_limit = std::min(given.contact_memory_limit, detail::usable_memory());
  world.set_settings(strict);
  try {
    step();
  } catch (const ContactLimitError& error) {
    throw InputError(options.scene, error.what());
  } catch (...) {
    world.set_settings(given);
    throw;
  }
  world.set_settings(given);
}

/// Takes the first step and goes back, so that the start of a recording or series replaces nothing if it fails.
void rehearse(const RunOptions& options, io::Scene& scene) {
  const std::vector<std::byte> start = scene.world.save();
  take_first_step(options, scene.world, [&] { scene.world.step(scene.dt); });
  scene.world.restore(start);
}

void take_steps(const RunOptions& options, std::size_t steps, io::Scene& scene, RunOutputs& outputs, WallWatch& walls,
                RunRecord& record) {
  using Clock = std::chrono::steady_clock;
  const auto step = [&] {
    const Clock::time_point start = Clock::now();
    scene.step();
    record.add_step(std::chrono::duration<double>(Clock::now() - start).count(), scene.world.statistics());
  };
  std::optional<Replay> replay;
  if (options.contacts_file && !scene.script) replay.emplace();
  ProgressBar progress(steps);
  try {
    if ((options.record_file || options.series_file) && steps > 0) rehearse(options, scene);
    outputs.begin(scene);
    while (record.steps < steps && !interrupted() && !outputs.all_failed()) {
      if (replay) replay->note(scene.world);
      record.steps == 0 ? take_first_step(options, scene.world, step) : step();
      record.add_events(scene.world.events());
      walls.follow(scene.world);
      outputs.after_step(scene);
      progress.show(record.steps);
    }
    return;
  } catch (const StepError& error) {
    record.error = fmt::format("step {}: {}", record.steps + 1, error.what());
  } catch (const std::bad_alloc&) {
    record.error = fmt::format("step {}: out of memory", record.steps + 1);
    return;  // A replay would need yet more.
  }
  if (replay) replay->catch_up(scene);
}

}  // namespace

bool run(const RunOptions& options) {
  guard_streams();
  RunOutputs outputs(options);
  io::Scene scene = open_scene(options);
  outputs.prepare_for(scene);
  const std::size_t steps = steps_of(options, scene);
  RunRecord record{.scene = options.scene, .at_start = scene.world.totals()};
  WallWatch walls(scene.world);
  const auto warn = [&](const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) ProgressBar::say("warning: " + record.warnings.emplace_back(warning));
  };
  warn(io::ignored_settings(scene));
  defer_interruptions();
  take_steps(options, steps, scene, outputs, walls, record);

  record.interrupted = interrupted() && record.steps < steps;
  if (record.error) {
    ProgressBar::say(*record.error);
    if (record.steps == 0) outputs.keep_old_files();
  } else if (record.interrupted) {
    ProgressBar::say(fmt::format("interrupted after {} of {}. Writing the outputs; interrupt again to end at once.",
                                 grouped(record.steps), counted(steps, "step", "steps")));
  }
  warn(warnings_of(record, scene.world));
  outputs.end(scene);
  record.lost = count_lost(scene.world, walls);
  // A run that got nowhere has nothing to report.
  if (!record.error || record.steps > 0)
    std::cout << (options.json ? json_report(record, scene) : text_report(record, scene));
  return !record.error && !outputs.any_failed();
}

}  // namespace throng::bench
