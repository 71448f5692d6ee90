// Lines that stand for what has no surface: the periodic cell, and the regions of feeds and outlets.
#pragma once

#include <array>
#include <vector>

#include <throng/world.hpp>

#include "bench/viewer/colours.hpp"
#include "bench/viewer/space.hpp"

namespace throng::viewer {

inline constexpr Colour cell_colour{70, 110, 220};
inline constexpr Colour feed_colour{20, 170, 80};
inline constexpr Colour outlet_colour{225, 50, 60};
inline constexpr Colour idle_colour{150, 156, 164};

struct Outline {
  std::vector<std::array<Vec3d, 2>> lines;
  Colour colour{};
  During during{};

  [[nodiscard]] Colour colour_at(double time) const {
    return during.from <= time && time < during.until ? colour : idle_colour;
  }
};

/// What has no end is cut off near `extent`.
std::vector<Outline> outlines_of(const World& world, const Aabb& extent);

/// `extent`, with the near side of each outlet that is not far from it.
Aabb reaching_outlets(const World& world, const Aabb& extent);

}  // namespace throng::viewer
