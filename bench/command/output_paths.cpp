#include "bench/command/output_paths.hpp"

#include <filesystem>

#include "bench/scenes/scenes.hpp"
#include "solver/io/output_file.hpp"
#include "solver/io/recording/frame_folder.hpp"

namespace throng::bench {
namespace {

namespace fs = std::filesystem;

/// Where a write to `file` would land, whether or not anything is there yet.
fs::path landing_place(const fs::path& file) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(io::follow_links(file), ignored), ignored);
}

/// Whether both names lead to one regular file, through any kind of link.
bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  if (fs::exists(a, ignored)) return fs::is_regular_file(a, ignored) && fs::equivalent(a, b, ignored);
  return landing_place(a) == landing_place(b);
}

/// Whether `file` is the folder of a VTK series, or could be one of its frames.
bool is_among_frames(const fs::path& file, const fs::path& recording) {
  const fs::path frames = landing_place(io::recording::frame_folder_of(recording));
  const fs::path place = landing_place(file);
  const bool is_vtk = place.extension() == ".vtp" || place.extension() == ".pvtp";
  return place == frames || (place.parent_path() == frames && is_vtk);
}

}  // namespace

std::vector<NamedOutput> named_outputs(const RunOptions& options) {
  std::vector<NamedOutput> outputs;
  if (options.state_file) outputs.push_back({"--state", *options.state_file});
  if (options.contacts_file) outputs.push_back({"--contacts", *options.contacts_file});
  if (options.checkpoint_file) outputs.push_back({"--save", *options.checkpoint_file});
  if (options.series_file) outputs.push_back({"--series", *options.series_file});
  if (options.record_file) outputs.push_back({"--record", *options.record_file});
  return outputs;
}

void check_outputs(const RunOptions& options) {
  const std::vector<NamedOutput> outputs = named_outputs(options);
  for (const NamedOutput& output : outputs) io::check_writable(output.file);
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    for (auto other = output + 1; other != outputs.end(); ++other) {
      const bool share_a_stream = io::is_stream(output->file) && io::is_stream(other->file);
      if (same_file(output->file, other->file) && !share_a_stream) {
        throw InputError(output->file, "is named by both " + output->flag + " and " + other->flag);
      }
    }
    if (options.record_file && is_among_frames(output->file, *options.record_file)) {
      throw InputError(output->file, "is where the frames of --record go");
    }
  }
}

void check_inputs_are_safe(const RunOptions& options, const io::SceneSource& source) {
  if (find_built_in_scene(options.scene) != nullptr) return;
  const bool is_resumed = source.files.empty();
  for (const auto& [flag, file] : named_outputs(options)) {
    const bool replaces = !io::is_stream(file);  // A stream would add to the old file, which spoils it.
    if (same_file(options.scene, file) && !(is_resumed && flag == "--save" && replaces)) {
      throw InputError(file, "would replace the scene file");
    }
    std::vector<fs::path> inputs = source.files;
    if (source.state_table && !(flag == "--state" && replaces)) inputs.push_back(*source.state_table);
    for (const fs::path& input : inputs) {
      if (same_file(input, file)) throw InputError(file, "would replace " + input.string() + ", which the scene reads");
    }
  }
}

}  // namespace throng::bench
