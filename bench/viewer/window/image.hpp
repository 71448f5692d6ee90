#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace throng::viewer {

struct Size {
  int width = 0;
  int height = 0;

  [[nodiscard]] double aspect() const { return static_cast<double>(width) / height; }
  friend bool operator==(const Size&, const Size&) = default;
};

struct Image {
  Size size;
  std::vector<std::uint8_t> rgb;  ///< The bottom row comes first.
};

/// Replaces `file` only when the new one is complete. Throws `Error` if it cannot.
void write_png(const std::filesystem::path& file, const Image& image);

}  // namespace throng::viewer
