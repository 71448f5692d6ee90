// A checkpoint file is what `World::save` gives, with one more section for the rest of the scene.
#include <algorithm>
#include <fstream>
#include <optional>
#include <string>
#include <vector>

#include <throng/checkpoint.hpp>

#include "solver/checkpoint/sections.hpp"
#include "solver/checkpoint/streams.hpp"
#include "solver/geometry/input_file.hpp"
#include "solver/io/output_file.hpp"
#include "solver/support/checks.hpp"
#include "solver/world/access.hpp"

namespace throng::io {
namespace {

/// Has only a piece of the file in memory at a time.
class CheckpointFile final : public detail::ByteSource {
 public:
  // The size comes from the open stream and not from the path, which a save may replace meanwhile.
  explicit CheckpointFile(const std::filesystem::path& file)
      : stream_(input::open(file)),
        size_(static_cast<std::uint64_t>(std::max<std::streamoff>(stream_.seekg(0, std::ios::end).tellg(), 0))) {}

  [[nodiscard]] std::uint64_t size() const override { return size_; }

  std::span<const std::byte> view(std::uint64_t first, std::size_t least) override {
    if (first < first_ || first + least > first_ + piece_.size()) {
      first_ = first;
      piece_.resize(std::min<std::uint64_t>(std::max(least, detail::piece_size), size_ - first));
      stream_.seekg(static_cast<std::streamoff>(first));
      if (!stream_.read(reinterpret_cast<char*>(piece_.data()), std::ssize(piece_))) throw detail::Unreadable();
    }
    return std::span(piece_).subspan(first - first_);
  }

 private:
  std::ifstream stream_;
  std::uint64_t size_;
  std::uint64_t first_ = 0;  ///< Where in the file the piece is.
  std::vector<std::byte> piece_;
};

void read_scene_section(detail::ByteReader& in, Scene& scene) {
  std::string description;
  in(scene.dt);
  in.text(description);
  if (scene.dt != 0) detail::check_dt(scene.dt);
  if (!description.empty()) scene.describe_script = [description] { return description; };
}

}  // namespace

void save_checkpoint(const std::filesystem::path& file, const Scene& scene) {
  const detail::Team team(scene.world.settings().ranks);
  team.together([&] {
    if (scene.dt != 0) detail::check_dt(scene.dt);
    const std::string description = scene.describe_script ? scene.describe_script() : "";
    const auto write_scene = [&](detail::ByteWriter& out) {
      out(scene.dt);
      out.text(description);
    };
    std::optional<OutputFile> output;  // Only the first rank gets any bytes.
    const auto write = [&](std::span<const std::byte> bytes) {
      if (!output) output.emplace(file);
      output->write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    };
    team.together([&] { detail::write_checkpoint(detail::WorldAccess::inside(scene.world), write_scene, write); });
    if (output) output->commit();
  });
}

Scene load_checkpoint(const std::filesystem::path& file, const WorldSettings& defaults) {
  const detail::Team team(defaults.ranks);
  Scene scene{World({.sleep = false,
                     .threads = defaults.threads,
                     .isa = defaults.isa,
                     .jobs = defaults.jobs,
                     .ranks = defaults.ranks})};
  try {
    team.together([&] {
      CheckpointFile source(file);
      const detail::SectionReader reader(source, team);
      if (detail::read_checkpoint(reader, detail::WorldAccess::inside(scene.world)))
        scene.source.settings.insert("sleep");
      reader.read(detail::Section::scene, [&](detail::ByteReader& in) { read_scene_section(in, scene); });
    });
  } catch (const InputError& error) {
    throw InputError(file.string(), error.problem());
  }
  return scene;
}

bool is_checkpoint(const std::filesystem::path& file) { return input::begins_with(file, detail::checkpoint_signature); }

}  // namespace throng::io
