#include "solver/io/recording/frame_folder.hpp"

#include <charconv>
#include <optional>

#include <fmt/format.h>

#include <throng/io.hpp>

#include "solver/geometry/text_file.hpp"
#include "solver/io/output_file.hpp"
#include "solver/io/recording/vtp_file.hpp"

namespace throng::io::recording {
namespace {

namespace fs = std::filesystem;

std::string frame_name(std::string_view part, std::uint64_t step) { return fmt::format("{}_{:06}.vtp", part, step); }

/// A power cut can leave a frame empty.
bool is_replaceable(const fs::path& file) {
  return is_our_vtp(file) || (fs::is_regular_file(file) && fs::is_empty(file));
}

}  // namespace

fs::path frame_folder_of(const fs::path& list_file) {
  return list_file.parent_path() / (input::percent_escaped(list_file.filename().string()) + ".frames");
}

std::optional<std::uint64_t> step_in(const fs::path& file) {
  const std::string name = file.filename().string();
  for (const std::string_view part : part_names) {
    if (!name.starts_with(part) || name.size() == part.size()) continue;
    std::uint64_t step = 0;
    std::from_chars(name.data() + part.size() + 1, name.data() + name.size(), step);
    if (name == frame_name(part, step)) return step;
  }
  return std::nullopt;
}

FrameFolder::FrameFolder(const fs::path& list_file) : folder_(frame_folder_of(list_file)) {
  std::error_code error;
  if (fs::symlink_status(folder_, error).type() == fs::file_type::not_found) {
    check_writable(folder_);
    return;
  }
  const fs::directory_iterator files(folder_, error);
  if (error) throw InputError(folder_.string(), "cannot hold the frames: " + error.message());
  for (const fs::path& file : files) {
    if (!step_in(file) || is_replaceable(file)) continue;
    throw InputError(file.string(), "is in the way of the frames, and is not part of a recording");
  }
  check_writable(path_of(part_names[0], 0));
}

std::string FrameFolder::name_of(std::string_view part, std::uint64_t step) const {
  return (folder_.filename() / frame_name(part, step)).string();
}

fs::path FrameFolder::path_of(std::string_view part, std::uint64_t step) const {
  return folder_ / frame_name(part, step);
}

void FrameFolder::make() const {
  std::error_code error;
  fs::create_directory(folder_, error);
  if (error) throw write_failure(folder_, error.value());
}

void FrameFolder::remove_from(std::uint64_t step) const {
  std::error_code error;
  for (const fs::path& file : fs::directory_iterator(folder_, error)) {
    const bool is_draft = file.filename().string().starts_with(".throng-") && is_our_vtp(file);
    if (is_draft || (step_in(file) >= step && is_replaceable(file))) fs::remove(file, error);
    if (error) break;
  }
  if (error) throw write_failure(folder_, error.value());
}

}  // namespace throng::io::recording
