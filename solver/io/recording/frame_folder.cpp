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

constexpr std::string_view rank_word = "_rank";

/// A power cut can leave a frame empty.
bool is_replaceable(const fs::path& file) {
  return is_our_vtp(file) || (fs::is_regular_file(file) && fs::is_empty(file));
}

}  // namespace

fs::path frame_folder_of(const fs::path& list_file) {
  return list_file.parent_path() / (input::percent_escaped(list_file.filename().string()) + ".frames");
}

std::string frame_name(std::string_view part, std::uint64_t step) { return fmt::format("{}_{:06}.vtp", part, step); }

std::string piece_list_name(std::string_view part, std::uint64_t step) {
  return fmt::format("{}_{:06}.pvtp", part, step);
}

std::string piece_name(std::string_view part, std::uint64_t step, std::size_t rank) {
  return fmt::format("{}_{:06}{}{}.vtp", part, step, rank_word, rank);
}

std::optional<std::uint64_t> step_in(const fs::path& file) {
  const std::string name = file.filename().string();
  for (const std::string_view part : part_names) {
    if (!name.starts_with(part) || name.size() == part.size()) continue;
    std::uint64_t step = 0;
    std::from_chars(name.data() + part.size() + 1, name.data() + name.size(), step);
    std::size_t rank = 0;
    if (const std::size_t word = name.find(rank_word); word != std::string::npos)
      std::from_chars(name.data() + word + rank_word.size(), name.data() + name.size(), rank);
    if (name == frame_name(part, step) || name == piece_list_name(part, step) || name == piece_name(part, step, rank))
      return step;
  }
  return std::nullopt;
}

FrameFolder::FrameFolder(const fs::path& list_file, const detail::Team& team) : folder_(frame_folder_of(list_file)) {
  std::error_code error;
  if (fs::symlink_status(folder_, error).type() == fs::file_type::not_found) {
    check_writable(folder_);
    return;
  }
  const fs::directory_iterator files(folder_, error);
  if (error) throw InputError(folder_.string(), "cannot hold the frames: " + error.message());
  for (const fs::path& file : team.leads() ? files : fs::directory_iterator()) {
    if (!step_in(file) || is_replaceable(file)) continue;
    throw InputError(file.string(), "is in the way of the frames, and is not part of a recording");
  }
  check_writable(path_of(frame_name(part_names[0], 0)));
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
