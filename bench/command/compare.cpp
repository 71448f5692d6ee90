#include "bench/command/compare.hpp"

#include <algorithm>
#include <chrono>
#include <iostream>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "bench/command/progress_bar.hpp"
#include "bench/command/run_report.hpp"
#include "bench/common/text.hpp"

namespace throng::bench {
namespace {

using Json = nlohmann::ordered_json;

/// Short enough that a busy spell of the machine hits all entrants, and long enough that each runs on warm caches.
constexpr std::size_t steps_per_turn = 10;

/// One way of running the scene. The first entrant is the baseline of the others.
struct Entrant {
  std::string name;
  io::Scene scene;
  RunRecord record{};

  void step() {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point start = Clock::now();
    try {
      scene.step();
    } catch (const StepError& error) {
      throw StepError(fmt::format("{}, step {}: {}", name, record.steps + 1, error.what()), error.body());
    }
    record.add_step(std::chrono::duration<double>(Clock::now() - start).count(), scene.world.statistics());
  }

  [[nodiscard]] double phase_ms(std::string_view phase) const {
    const auto found = std::ranges::find(record.phases, phase, &PhaseTime::name);
    return found == record.phases.end() ? 0 : record.ms_per_step(found->seconds);
  }

  [[nodiscard]] double step_ms() const { return record.ms_per_step(record.seconds); }
};

std::vector<Entrant> one_for_each_isa(SceneOptions options) {
  std::vector<Entrant> entrants;
  for (const Isa isa : available_isas()) {
    options.isa = isa;
    entrants.push_back({std::string(to_string(isa)), open_scene(options)});
  }
  for (const std::string& warning : io::ignored_settings(entrants[0].scene)) ProgressBar::say("warning: " + warning);
  return entrants;
}

void run_in_turns(std::vector<Entrant>& entrants, std::size_t steps) {
  ProgressBar progress(steps);
  for (std::size_t done = 0; done < steps;) {
    done = std::min(done + steps_per_turn, steps);
    for (Entrant& entrant : entrants) {
      while (entrant.record.steps < done) entrant.step();
    }
    progress.show(done);
  }
}

/// A row of times, each after the first with its speed-up.
template <class Time>
std::string time_row(std::string_view label, const std::vector<Entrant>& entrants, Time ms_of) {
  constexpr double least_shown = 0.0005;
  const double baseline = ms_of(entrants.front());
  std::string row = fmt::format("{:12}{:10.3f}", label, baseline);
  for (const Entrant& entrant : std::span(entrants).subspan(1)) {
    const double ms = ms_of(entrant);
    const std::string gain = std::min(ms, baseline) < least_shown ? "-" : fmt::format("{:.2f}x", baseline / ms);
    row += fmt::format("{:12.3f} {:>7}", ms, gain);
  }
  return row + "\n";
}

std::string text_table(const CompareOptions& options, const std::vector<Entrant>& entrants, bool identical) {
  const World& world = entrants.front().scene.world;
  std::string text = comparison_title(options, world.bodies().size(), world.threads());
  text += fmt::format("{:12}{:>10}", "ms per step", entrants.front().name);
  for (const Entrant& entrant : std::span(entrants).subspan(1)) {
    text += fmt::format("{:>12}{:>8}", entrant.name, "gain");
  }
  text += "\n";
  for (const PhaseTime& phase : entrants.front().record.phases) {
    text += time_row(phase.name, entrants, [&](const Entrant& entrant) { return entrant.phase_ms(phase.name); });
  }
  text += time_row("whole step", entrants, [](const Entrant& entrant) { return entrant.step_ms(); });
  if (identical) return text + "\nThe final states are identical: " + hash_text(world) + "\n";
  text += "\nThe final states DIFFER:\n";
  for (const Entrant& entrant : entrants)
    text += fmt::format("{:12}{}\n", entrant.name, hash_text(entrant.scene.world));
  return text;
}

std::string json_table(const CompareOptions& options, const std::vector<Entrant>& entrants, bool identical) {
  const Entrant& baseline = entrants.front();
  const auto speedup = [](double before, double after) { return after > 0 ? Json(before / after) : Json(); };
  Json report;
  report["scene"] = options.scene;
  report["bodies"] = baseline.scene.world.bodies().size();
  report["steps"] = options.steps;
  report["threads"] = baseline.scene.world.threads();
  report["identical"] = identical;
  for (const Entrant& entrant : entrants) {
    Json run;
    run["isa"] = to_string(entrant.scene.world.isa());
    run["method"] = to_string(entrant.scene.world.settings().method);
    run["ms_per_step"] = entrant.step_ms();
    run["speedup"] = speedup(baseline.step_ms(), entrant.step_ms());
    for (const PhaseTime& phase : entrant.record.phases) {
      run["phases_ms"][phase.name] = entrant.phase_ms(phase.name);
      run["phase_speedups"][phase.name] = speedup(baseline.phase_ms(phase.name), entrant.phase_ms(phase.name));
    }
    run["hash"] = hash_text(entrant.scene.world);
    report["runs"].push_back(run);
  }
  // A file's name need not be valid UTF-8.
  return report.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace

std::string comparison_title(const CompareOptions& options, std::size_t bodies, int threads) {
  return fmt::format("{}: {}, {}, {}\n\n", options.scene, counted(bodies, "body", "bodies"),
                     counted(options.steps, "step", "steps"),
                     counted(static_cast<std::size_t>(threads), "thread", "threads"));
}

void compare(const CompareOptions& options) {
  std::vector<Entrant> entrants = one_for_each_isa(options);
  run_in_turns(entrants, options.steps);
  const std::uint64_t hash = entrants.front().scene.world.hash();
  const bool identical =
      std::ranges::all_of(entrants, [&](const Entrant& entrant) { return entrant.scene.world.hash() == hash; });
  std::cout << (options.json ? json_table(options, entrants, identical) : text_table(options, entrants, identical));
  if (!identical) throw Error("the final states differ between instruction sets, which is a bug in throng");
}

}  // namespace throng::bench
