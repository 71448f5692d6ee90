#include "bench/command/run_outputs.hpp"

#include <filesystem>
#include <new>
#include <vector>

#include <fmt/format.h>

#include <throng/checkpoint.hpp>

#include "bench/command/progress_bar.hpp"

namespace throng::bench {
namespace {

namespace fs = std::filesystem;

struct NamedOutput {
  std::string flag;
  fs::path file;
};

/// Where a write to `file` would land, whether or not anything is there yet.
fs::path landing_place(fs::path file) {
  std::error_code ignored;
  while (fs::is_symlink(file, ignored)) file = file.parent_path() / fs::read_symlink(file);
  return fs::weakly_canonical(fs::absolute(file, ignored), ignored);
}

/// Whether writing one would replace the other. A pipe or a device is never replaced.
bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  if (fs::exists(a, ignored)) return fs::is_regular_file(a, ignored) && fs::equivalent(a, b, ignored);
  return landing_place(a) == landing_place(b);
}

/// Whether `file` is the folder of a VTK series, or could be one of its frames.
bool is_among_frames(const fs::path& file, const std::string& recording) {
  const fs::path frames = fs::weakly_canonical(fs::absolute(recording + ".frames"));
  const fs::path place = landing_place(file);
  return place == frames || (place.parent_path() == frames && place.extension() == ".vtp");
}

std::vector<NamedOutput> named_outputs(const RunOptions& options) {
  std::vector<NamedOutput> outputs;
  if (options.state_file) outputs.push_back({"--state", *options.state_file});
  if (options.contacts_file) outputs.push_back({"--contacts", *options.contacts_file});
  if (options.checkpoint_file) outputs.push_back({"--save", *options.checkpoint_file});
  if (options.record_file) outputs.push_back({"--record", *options.record_file});
  return outputs;
}

void check_outputs(const RunOptions& options) {
  const std::vector<NamedOutput> outputs = named_outputs(options);
  for (const NamedOutput& output : outputs) io::check_writable(output.file);
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    const std::string name = output->file.string();
    const bool renews_checkpoint = output->flag == "--save" && io::is_checkpoint(options.scene);
    if (!renews_checkpoint && fs::exists(output->file) && same_file(output->file, options.scene)) {
      throw InputError(name, "would replace the scene file");
    }
    for (auto other = output + 1; other != outputs.end(); ++other) {
      if (same_file(output->file, other->file)) {
        throw InputError(name, "is named by both " + output->flag + " and " + other->flag);
      }
    }
    if (options.record_file && is_among_frames(output->file, *options.record_file)) {
      throw InputError(name, "is where the frames of --record go");
    }
  }
}

}  // namespace

RunOutputs::RunOutputs(const RunOptions& options) : options_(options) {
  if (options.record_file) recorder_.emplace(*options.record_file);
  check_outputs(options);
}

template <class Write>
bool RunOutputs::attempt(const std::string& file, const Write& write) {
  try {
    write(file);
    return true;
  } catch (const std::bad_alloc&) {
    ProgressBar::say(file + ": writing failed: out of memory");
  } catch (const std::exception& error) {
    ProgressBar::say(error.what());
  }
  any_failed_ = true;
  return false;
}

void RunOutputs::record_if_due(const io::Scene& scene) {
  if (scene.world.steps_taken() % options_.steps_per_frame == 0) record(scene);
}

void RunOutputs::record(const io::Scene& scene) {
  const std::uint64_t step = scene.world.steps_taken();
  if (!recorder_ || recorded_step_ == step) return;
  recorded_step_ = step;
  const double time = scene.time();
  if (attempt(*options_.record_file, [&](const auto&) { recorder_->record(scene.world, step, time); })) return;
  recorder_.reset();
  ProgressBar::say(fmt::format("the recording ends before step {}", step));
}

void RunOutputs::write_results(const io::Scene& scene) {
  // The checkpoint comes first, since the others can be made from it.
  if (options_.checkpoint_file) {
    attempt(*options_.checkpoint_file, [&](const auto& file) { io::save_checkpoint(file, scene); });
  }
  if (options_.state_file) attempt(*options_.state_file, [&](const auto& file) { io::write_state(file, scene.world); });
  if (options_.contacts_file) {
    attempt(*options_.contacts_file, [&](const auto& file) { io::write_contacts(file, scene.world, scene.dt); });
  }
}

bool RunOutputs::all_failed() const { return any_failed_ && named_outputs(options_).size() == 1; }

}  // namespace throng::bench
