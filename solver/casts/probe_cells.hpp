// A field tells only the distance from a point. So a convex core is cut into ever smaller cells, and a cell is dropped
// once the field is further from its middle than its corners are.
#pragma once

#include "solver/casts/convex.hpp"

namespace throng::detail {

/// Equal boxes in a probe's axes.
struct ProbeCells {
  Vec3d half;
  int count = 0;
  Array<Vec3d, 8> centres{};
  Array<Vec3d, 8> samples{};  ///< The core's nearest point to each centre.
};

/// Halves a box along its longer axes, and keeps the cells that may hold some of the core.
inline ProbeCells divide_box(const Convex& core, const Vec3d& centre, const Vec3d& half) {
  const auto cuts = [longest = largest(half)](double side) { return side > longest / 2 ? 1 : 0; };
  const Vec3<int> cut{cuts(half.x), cuts(half.y), cuts(half.z)};
  const Vec3d shift = times(half, cast<double>(cut)) / 2;
  ProbeCells cells{half - shift};
  const double reach = length(cells.half);
  for (int x = -cut.x; x <= cut.x; x += 2) {
    for (int y = -cut.y; y <= cut.y; y += 2) {
      for (int z = -cut.z; z <= cut.z; z += 2) {
        const Vec3d& middle = cells.centres[cells.count] = centre + times(shift, cast<double>(Vec3<int>{x, y, z}));
        const Vec3d& sample = cells.samples[cells.count] = core.nearest(middle);
        if (length(sample - middle) <= reach) ++cells.count;
      }
    }
  }
  return cells;
}

}  // namespace throng::detail
