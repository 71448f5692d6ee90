// Draws a world as the viewer shows it, with no display and no graphics library.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <throng/world.hpp>

#include "bench/viewer/colours.hpp"

namespace throng::viewer {

/// How static and kinematic bodies are drawn. `automatic` is glass if they would hide most of the others.
enum class Scenery : std::uint8_t { automatic, solid, glass };

struct DrawOptions {
  int width = 800;  ///< Pixels, from 16 to 4,096
  int height = 500;
  Colouring colouring = Colouring::body;
  double yaw = 30;                   ///< Degrees around the scene
  double pitch = 24;                 ///< Degrees above it, from -90 to 90
  double zoom = 1;                   ///< Divides the distance.
  std::optional<Vec3d> target{};     ///< What the camera looks at. By default the middle of the scene.
  std::optional<double> distance{};  ///< m from the target. By default as near as shows all of the scene.
  Scenery scenery = Scenery::automatic;
};

/// Rows from the top, three sRGB bytes to a pixel. Throws `InputError` for an option that is out of range.
std::vector<std::uint8_t> draw(const World& world, const DrawOptions& options = {});

}  // namespace throng::viewer
