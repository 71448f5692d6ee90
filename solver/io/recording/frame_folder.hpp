// The folder beside a .pvd file that holds its frames. The user's own files in it are left alone.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "solver/support/team.hpp"

namespace throng::io::recording {

inline constexpr std::array<std::string_view, 4> part_names{"bodies", "moving", "scenery", "forces"};

/// `list_file`.frames. The list names it in XML, so each byte of the name that XML cannot hold is spelled as in %E4.
std::filesystem::path frame_folder_of(const std::filesystem::path& list_file);

// The files of a frame's part: the whole, or else the list of its pieces and one rank's piece.
std::string frame_name(std::string_view part, std::uint64_t step);
std::string piece_list_name(std::string_view part, std::uint64_t step);
std::string piece_name(std::string_view part, std::uint64_t step, std::size_t rank);

/// The step in a file's name, if it is one of those.
std::optional<std::uint64_t> step_in(const std::filesystem::path& file);

class FrameFolder {
 public:
  /// Throws `InputError` if frames cannot be written there, or would replace files of others. Changes nothing.
  /// Only the first rank looks for such files.
  FrameFolder(const std::filesystem::path& list_file, const detail::Team& team);

  /// The name of a frame's file, relative to the .pvd file.
  [[nodiscard]] std::string listed_name_of(const std::string& name) const {
    return (folder_.filename() / name).string();
  }
  [[nodiscard]] std::filesystem::path path_of(const std::string& name) const { return folder_ / name; }

  void make() const;
  /// Removes the frames of an older recording from `step` on, and the temporary files that a killed run left.
  void remove_from(std::uint64_t step) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace throng::io::recording
