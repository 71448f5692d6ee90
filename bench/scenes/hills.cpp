#include "bench/scenes/hills.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace throng::bench {
namespace {

/// A smooth wave from 0 to 1 with a period of 1. Libm's sine differs between platforms.
double ripple(double phase) {
  const double rise = 2 * std::abs(phase - std::round(phase));
  return rise * rise * (3 - 2 * rise);
}

}  // namespace

double depth_of_hills(double x, double z) {
  return 1.5 * (ripple(x / 17) + ripple(z / 13)) + 0.5 * ripple((x + 2 * z) / 9);
}

Mesh basin(double width, double rim) {
  const auto last = static_cast<std::uint32_t>(std::ceil(width)) + 2;
  const double cell = width / (last - 2);
  Triangles ground;
  for (std::uint32_t row = 0; row <= last; ++row) {
    for (std::uint32_t column = 0; column <= last; ++column) {
      const double x = (column - last / 2.0) * cell;
      const double z = (row - last / 2.0) * cell;
      const bool on_rim = std::min(row, column) == 0 || std::max(row, column) == last;
      ground.vertices.push_back({x, on_rim ? rim : -depth_of_hills(x, z), z});
      if (row == last || column == last) continue;
      const std::uint32_t here = row * (last + 1) + column;
      const std::uint32_t beyond = here + last + 1;
      ground.indices.push_back({here, beyond, here + 1});
      ground.indices.push_back({here + 1, beyond, beyond + 1});
    }
  }
  return Mesh(ground);
}

}  // namespace throng::bench
