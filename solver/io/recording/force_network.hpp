// The forces between the bodies of a frame, as lines.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "solver/io/recording/frame.hpp"

namespace throng::io::recording {

/// Between dynamic bodies it joins the centres: across a periodic seam, the first one's and the other's nearest image.
/// At a wall it ends where the two touch, and each face that is touched has a line of its own.
struct ForceLine {
  std::array<Vec3d, 2> ends{};
  std::array<std::int32_t, 2> ids{};  ///< Plane k has the id -1 - k.
  float normal = 0;                   ///< N. Negative where adhesion pulls.
  float tangential = 0;               ///< N
};

/// Those of `World::contacts`, in its order. All ranks call it together.
std::vector<ForceLine> force_network(const Frame& frame);

}  // namespace throng::io::recording
