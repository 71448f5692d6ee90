// What stands for a world's planes, which have no end: a floor, and panes of glass for the others.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include <throng/world.hpp>

#include "bench/viewer/model.hpp"

namespace throng::viewer {

struct Backdrop {
  std::optional<PlaneDefinition> floor;
  std::vector<std::vector<Vec3d>> panes;   ///< Convex, and anticlockwise as seen from where the bodies are.
  std::vector<std::array<Vec3d, 2>> grid;  ///< Lines under a scene that has no floor.

  /// Cuts each plane to where the others leave it open, near `extent`.
  static Backdrop of(const World& world, const Aabb& extent);

  [[nodiscard]] Model pane_model() const;
};

/// The ends of the periodic axes, facing inwards.
std::vector<PlaneDefinition> periodic_sides(const World& world);

/// Turns the y axis against gravity, if there is any.
Quatd upright(const World& world);

/// The power of ten, in m, that rules from 4 to 40 lines across `width`.
double grid_spacing(double width);

}  // namespace throng::viewer
