// The list of a VTK series' frames, which is valid XML at every moment.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace throng::io::recording {

/// The file keeps blank room before its closing tags. An entry goes into that by one write within one page, which
/// neither a kill nor a full disk can cut. When the room runs out, a roomier copy replaces the file.
class PvdFile {
 public:
  /// One part of a frame.
  struct Entry {
    double time;
    int part;
    std::string name;
    std::string file;  ///< Relative to the list.
  };

  explicit PvdFile(std::filesystem::path file) : file_(std::move(file)) {}

  /// What the file lists now, which is nothing if it is empty or missing. No value if it is no such list.
  [[nodiscard]] std::optional<std::vector<Entry>> read() const;

  /// Replaces the file with a list of these.
  void start(std::span<const Entry> entries);
  /// The list must have been started.
  void append(std::span<const Entry> frame);

 private:
  /// Replaces the file with its first `kept` bytes, then `added`, room and the closing tags.
  void rewrite(std::size_t kept, std::string_view added);

  std::filesystem::path file_;
  std::size_t used_ = 0;  ///< Where the room begins.
  std::size_t room_end_ = 0;
};

}  // namespace throng::io::recording
