#include "bench/command/run.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <csignal>
#include <filesystem>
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
#include "solver/step/simulation.hpp"
#include "solver/support/memory.hpp"
#include "solver/world/access.hpp"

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

/// One run, from its opened scene to its report. Ranks make each call together.
class Run {
 public:
  Run(const RunOptions& options, const Cluster& cluster)
      : options_(options), cluster_(cluster), team_(options.ranks), outputs_(options), scene_(open_scene(options)) {
    outputs_.prepare_for(scene_);
  }

  [[nodiscard]] bool take() {
    const std::size_t steps = steps_of(options_, scene_);
    record_ = {.scene = options_.scene, .at_start = scene_.world.totals()};
    WallWatch walls(scene_.world);
    warn(io::ignored_settings(scene_));
    defer_interruptions(team_);
    try_steps(steps, walls);

    // Going back to the last good step takes time, so it is done only for a file.
    const bool wants_state = options_.checkpoint_file || options_.state_file || options_.contacts_file;
    if (is_lost_ || (is_torn() && !wants_state)) {
      ProgressBar::say(record_.error.value_or("") +
                       ". Ranks keep no copy of the state before it, so nothing more is written.");
      return false;
    }
    record_.interrupted = interrupted(team_) && record_.steps < steps;
    if (record_.error) {
      ProgressBar::say(*record_.error);
      if (record_.steps == 0) outputs_.keep_old_files();
    } else if (record_.interrupted) {
      ProgressBar::say(fmt::format("interrupted after {} of {}. Writing the outputs{}.", grouped(record_.steps),
                                   counted(steps, "step", "steps"),
                                   team_.is_alone() ? "; interrupt again to end at once" : ""));
    }
    if (lacks_contacts_ || is_torn()) retake_steps();
    warn(warnings_of(record_, scene_.world));
    outputs_.end(scene_);
    record_.lost = count_lost(scene_.world, walls);
    // A run that got nowhere has nothing to report.
    if (!record_.error || record_.steps > 0)
      std::cout << (options_.json ? json_report(record_, scene_) : text_report(record_, scene_));
    static_cast<void>(interrupted(team_));  // The first rank must end by a signal that came late to another.
    return !record_.error && !outputs_.any_failed();
  }

 private:
  void warn(const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) ProgressBar::say("warning: " + record_.warnings.emplace_back(warning));
  }

  [[nodiscard]] bool is_torn() const { return detail::WorldAccess::inside(scene_.world).is_torn; }

  /// Calls `step`, which takes a run's first one. Contacts past the limit are then the scene's fault, and so bad input.
  /// Unless the user has set that limit, it is no more than each rank has, or the memory would run out first.
  void take_first_step(const std::function<void()>& step) {
    World& world = scene_.world;
    const WorldSettings given = world.settings();
    if (world.steps_taken() > 0 || given.contact_memory_limit != WorldSettings{}.contact_memory_limit) {
      step();
      return;
    }
    const std::uint64_t memory = team_.least(detail::usable_memory() / cluster_.ranks_on_machine);
    WorldSettings strict = given;
    strict.contact_memory_limit = std::min(given.contact_memory_limit, memory);
    world.set_settings(strict);
    try {
      step();
    } catch (const ContactLimitError& error) {
      throw InputError(options_.scene, error.what());
    } catch (...) {
      world.set_settings(given);
      throw;
    }
    world.set_settings(given);
  }

  /// How ranks go back in time, since they keep no copy of a world. The old one gives up its memory first.
  void reopen(const SceneOptions& origin) {
    scene_ = {World()};
    scene_ = open_scene(origin);
  }

  /// Takes the first step and goes back, so that the start of a recording or series replaces nothing if it fails.
  void rehearse() {
    const std::vector<std::byte> start = team_.is_alone() ? scene_.world.save() : std::vector<std::byte>();
    take_first_step([&] { scene_.world.step(scene_.dt); });
    team_.is_alone() ? scene_.world.restore(start) : reopen(options_);
  }

  /// What ranks do in place of a `Replay`: they go on from the run's last checkpoint, or else from its start.
  void retake_steps() {
    const std::uint64_t last_good_step = scene_.world.steps_taken();
    const bool knows_hash = !is_torn();
    const std::uint64_t hash = knows_hash ? scene_.world.hash() : 0;
    SceneOptions origin = options_;
    if (outputs_.has_saved()) {
      origin.scene = std::filesystem::absolute(options_.checkpoint_file.value_or(""));  // Never a built-in name.
      origin.bodies.reset();
      origin.seed.reset();
    }
    reopen(origin);
    if (const std::uint64_t taken = scene_.world.steps_taken(); taken < last_good_step) {
      ProgressBar::say(fmt::format("taking {} again, to get back to before the failure",
                                   counted(last_good_step - taken, "step", "steps")));
    }
    while (scene_.world.steps_taken() < last_good_step) scene_.step();
    if (knows_hash && scene_.world.hash() != hash)
      throw Error(origin.scene + ": has changed during the run, so nothing is written");
  }

  void step() {
    using Clock = std::chrono::steady_clock;
    const Traffic sent = cluster_.traffic();
    const Clock::time_point start = Clock::now();
    scene_.step();
    record_.add_step(std::chrono::duration<double>(Clock::now() - start).count(), scene_.world.statistics());
    record_.add_traffic(sent, cluster_.traffic());
  }

  void take_steps(std::size_t steps, WallWatch& walls, std::optional<Replay>& replay) {
    ProgressBar progress(steps);
    if ((options_.record_file || options_.series_file) && steps > 0) rehearse();
    outputs_.begin(scene_);
    while (record_.steps < steps && !interrupted(team_) && !outputs_.all_failed()) {
      if (replay) replay->note(scene_.world);
      record_.steps == 0 ? take_first_step([&] { step(); }) : step();
      record_.add_events(scene_.world.events());
      walls.follow(scene_.world);
      outputs_.after_step(scene_);
      progress.show(record_.steps);
    }
  }

  void try_steps(std::size_t steps, WallWatch& walls) {
    const bool needs_contacts = options_.contacts_file && !scene_.script;
    std::optional<Replay> replay;
    if (needs_contacts && team_.is_alone()) replay.emplace();
    try {
      team_.together([&] { take_steps(steps, walls, replay); });
    } catch (const StepError& error) {
      record_.error = fmt::format("step {}: {}", record_.steps + 1, error.what());
      if (replay) replay->catch_up(scene_);
      lacks_contacts_ = needs_contacts && !replay;
    } catch (const std::bad_alloc&) {
      // A replay would need yet more. And one rank may have stopped while the others went on.
      record_.steps = team_.least(record_.steps);
      record_.error = fmt::format("step {}: out of memory", record_.steps + 1);
      is_lost_ = !team_.is_alone();
    }
  }

  const RunOptions& options_;
  const Cluster& cluster_;
  detail::Team team_;
  RunOutputs outputs_;
  io::Scene scene_;
  RunRecord record_;
  bool is_lost_ = false;         ///< Whether ranks have run out of memory, and so may disagree.
  bool lacks_contacts_ = false;  ///< Whether a failed step may have overwritten those that are to be written.
};

}  // namespace

bool run(const RunOptions& options, const Cluster& cluster) {
  guard_streams();
  return Run(options, cluster).take();
}

}  // namespace throng::bench
