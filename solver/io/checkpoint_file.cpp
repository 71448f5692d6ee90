// A checkpoint file is what `World::save` gives, with one more section for the rest of the scene.
#include <fstream>
#include <string>
#include <vector>

#include <throng/checkpoint.hpp>

#include "solver/checkpoint/sections.hpp"
#include "solver/geometry/input_file.hpp"
#include "solver/io/output_file.hpp"
#include "solver/support/checks.hpp"

namespace throng::io {
namespace {

/// Reads the header first, so that a large file of another kind is refused at once.
std::vector<std::byte> read_checkpoint_bytes(const std::filesystem::path& file) {
  // The size comes from the open stream and not from the path, which a save may replace meanwhile.
  std::ifstream stream = input::open(file);
  const std::streamoff end = stream.seekg(0, std::ios::end).tellg();
  const auto size = static_cast<std::size_t>(std::max<std::streamoff>(end, 0));
  const auto read_first = [&](std::size_t count) {
    std::vector<std::byte> bytes(count);
    if (!stream.seekg(0).read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(count))) {
      throw InputError(file.string(), "cannot be read to its end");
    }
    return bytes;
  };
  detail::check_checkpoint_header(read_first(std::min(size, detail::checkpoint_header_size)), size);
  return read_first(size);
}

void read_scene_section(detail::ByteReader& in, Scene& scene) {
  std::string description;
  in(scene.dt);
  if (in.version() >= 2) in(scene.time_offset);
  in.text(description);
  if (scene.dt != 0) detail::check_dt(scene.dt);
  if (!description.empty()) scene.describe_script = [description] { return description; };
}

}  // namespace

void save_checkpoint(const std::filesystem::path& file, const Scene& scene) {
  if (scene.dt != 0) detail::check_dt(scene.dt);
  std::vector<std::byte> bytes = scene.world.save();
  auto writer = detail::SectionWriter::reopen(bytes);
  writer.write(detail::Section::scene, [&](detail::ByteWriter& out) {
    out(scene.dt, scene.time_offset);
    out.text(scene.describe_script ? scene.describe_script() : "");
  });
  writer.seal();

  OutputFile output(file);
  output.write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  output.commit();
}

Scene load_checkpoint(const std::filesystem::path& file, const WorldSettings& defaults) {
  Scene scene{World({.threads = defaults.threads, .isa = defaults.isa, .jobs = defaults.jobs})};
  try {
    const std::vector<std::byte> bytes = read_checkpoint_bytes(file);
    scene.world.restore(bytes);
    detail::SectionReader(bytes).read(detail::Section::scene,
                                      [&](detail::ByteReader& in) { read_scene_section(in, scene); });
  } catch (const InputError& error) {
    throw InputError(file.string(), error.problem());
  }
  return scene;
}

bool is_checkpoint(const std::filesystem::path& file) { return input::begins_with(file, detail::checkpoint_signature); }

}  // namespace throng::io
