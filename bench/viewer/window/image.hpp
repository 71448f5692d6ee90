#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "bench/viewer/screen.hpp"

namespace throng::viewer {

struct Image {
  Size size;
  std::vector<std::uint8_t> rgb;  ///< The bottom row comes first.
};

/// Replaces `file` only when the new one is complete. Throws `Error` if it cannot.
void write_png(const std::filesystem::path& file, const Image& image);

}  // namespace throng::viewer
