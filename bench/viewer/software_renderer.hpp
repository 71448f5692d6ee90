// Turns a picture into pixels on the CPU, with the look that bench/viewer/window/shaders.hpp gives it.
#pragma once

#include <cstdint>
#include <vector>

#include "bench/viewer/picture.hpp"
#include "bench/viewer/screen.hpp"

namespace throng::viewer {

/// Rows from the top, three sRGB bytes to a pixel.
std::vector<std::uint8_t> render_in_software(const Picture& picture, Size size);

}  // namespace throng::viewer
