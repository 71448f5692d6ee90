#include "bench/command/run_outputs.hpp"

#include <new>

#include <fmt/format.h>

#include <throng/checkpoint.hpp>

#include "bench/command/output_paths.hpp"
#include "bench/command/progress_bar.hpp"
#include "solver/io/output_file.hpp"

namespace throng::bench {

bool RunOutputs::attempt(const std::string& file, detail::FunctionRef<const std::string&> write) const {
  try {
    team_.together([&] { write(file); });
    return true;
  } catch (const std::bad_alloc&) {
    ProgressBar::say(file + ": writing failed: out of memory");
  } catch (const std::exception& error) {
    ProgressBar::say(error.what());
  }
  return false;
}

RunOutputs::RunOutputs(const RunOptions& options)
    : options_(options),
      team_(options.ranks),
      saves_on_the_way_(options.checkpoint_file &&
                        team_.any(team_.leads() && !io::is_stream(*options.checkpoint_file))) {
  team_.together([&] {
    if (team_.leads()) check_outputs(options);
  });
  if (options.record_file)
    recorder_.emplace(*options.record_file,
                      io::RecorderOptions{.contacts = options.records_contacts, .ranks = options.ranks});
}

void RunOutputs::prepare_for(const io::Scene& scene) {
  team_.together([&] {
    if (team_.leads()) check_inputs_are_safe(options_, scene.source);
  });
  if (recorder_) recorder_->check_start(scene.world);
  if (options_.series_file) series_.emplace(*options_.series_file, scene.world);
}

void RunOutputs::begin(const io::Scene& scene) {
  record(scene.world);
  // A resumed run knows no loads until it has taken a step.
  if (scene.world.steps_taken() == 0) measure(scene.world);
  saved_at_ = Clock::now();
}

void RunOutputs::after_step(const io::Scene& scene) {
  if (scene.world.steps_taken() % options_.steps_per_frame == 0) {
    record(scene.world);
    measure(scene.world);
  }
  const std::chrono::duration<double> interval(options_.seconds_between_saves);
  if (!saves_on_the_way_ || !team_.any(team_.leads() && Clock::now() - saved_at_ >= interval)) return;
  // If this fails, the next may not.
  if (attempt(*options_.checkpoint_file, [&](const auto& file) { io::save_checkpoint(file, scene); }))
    has_saved_ = true;
  saved_at_ = Clock::now();
}

void RunOutputs::record(const World& world) {
  const std::uint64_t step = world.steps_taken();
  if (!recorder_ || recorded_step_ == step) return;
  recorded_step_ = step;
  if (attempt(*options_.record_file, [&](const auto&) { recorder_->record(world); })) return;
  ++failures_;
  recorder_.reset();
  ProgressBar::say(fmt::format("the recording ends before step {}", step));
}

void RunOutputs::measure(const World& world) {
  if (!series_ || attempt(*options_.series_file, [&](const auto&) { series_->write(world); })) return;
  ++failures_;
  series_.reset();
  ProgressBar::say(fmt::format("the series ends before step {}", world.steps_taken()));
}

bool RunOutputs::is_due(const std::optional<std::string>& file) const {
  if (!file) return false;
  const bool is_kept = keeps_old_files_ && team_.any(team_.leads() && io::holds_data(*file));
  if (is_kept) ProgressBar::say(*file + ": is left as it was");
  return !is_kept;
}

void RunOutputs::end(const io::Scene& scene) {
  const auto write = [&](const std::optional<std::string>& file, const auto& writer) {
    if (is_due(file) && !attempt(*file, writer)) ++failures_;
  };
  // The checkpoint comes first, since the others can be made from it.
  write(options_.checkpoint_file, [&](const auto& file) { io::save_checkpoint(file, scene); });
  if (is_due(options_.record_file)) record(scene.world);
  if (is_due(options_.series_file)) measure(scene.world);
  write(options_.state_file, [&](const auto& file) { io::write_state(file, scene.world); });
  write(options_.contacts_file, [&](const auto& file) { io::write_contacts(file, scene.world, scene.dt); });
}

bool RunOutputs::all_failed() const { return any_failed() && failures_ == named_outputs(options_).size(); }

}  // namespace throng::bench
