// All that the contact methods keep from one step to the next, as plain data for checkpoints.
#pragma once

#include <cstdint>
#include <vector>

#include <throng/math.hpp>

namespace throng::detail {

struct SoftBodyMemory {
  struct Point {
    Vec3f position;  ///< In body axes.
    Vec3f strain, wobble;
  };

  std::uint32_t slot = 0;
  float dt = 0;  ///< Of the last step that moved it, which its bounds allow for.
  std::vector<Point> points;
};

struct MethodMemory {
  float spring_substep = 0;                 ///< That the averaged method's contacts were as stiff as.
  std::vector<SoftBodyMemory> soft_bodies;  ///< By rising slot.
};

}  // namespace throng::detail
