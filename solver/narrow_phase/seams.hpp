// The one rule by which bodies cross the seams of meshes and fields without a bump.
//
// A body rests a little sunk, and would trip on any edge that lies flush in its floor. But a *support*, a contact whose
// plane has the whole body in front, keeps it from all that lies on or behind that plane. So the supports are taken in
// turn, the most trusted first, and each hides what does not rise above its plane. This needs no list of neighbours,
// and so it works across T-junctions, cracks, any winding, and solids that abut.
#pragma once

#include <algorithm>
#include <cstdint>
#include <tuple>

#include "core/tuning/collision.hpp"
#include "soa/column.hpp"

namespace throng::detail {

template <class Point>
struct RankedSeamPoint {
  Point* point;  ///< Null once it is hidden.
  bool supports;
  // The less, the more it is trusted. The rank comes first.
  int rank;
  float doubt;
};

/// How a point's part of the scenery lies to a support's plane.
enum class Relief : std::uint8_t {
  rises,   ///< In front of it.
  flush,   ///< In it, so the point is one more of that floor's.
  lower,   ///< Behind it, where the body gets only by tipping.
  hidden,  ///< Behind it, or in it, and of no use.
};

/// Sorts the points by trust, and removes the hidden ones. `relief_of(point, support)` gives a `Relief`, and
/// `lay_flat(point, support)` moves a flush point into the support's plane.
template <class Point, class ReliefOf, class LayFlat>
void smooth_seams(Column<RankedSeamPoint<Point>>& points, ReliefOf relief_of, LayFlat lay_flat) {
  std::ranges::sort(points, {}, [](const RankedSeamPoint<Point>& ranked) {
    return std::tuple(ranked.rank, ranked.doubt, ranked.point);
  });
  for (const RankedSeamPoint<Point>& support : points) {
    if (support.point == nullptr || !support.supports) continue;
    for (RankedSeamPoint<Point>& other : points) {
      if (other.point == nullptr || &other == &support) continue;
      const Relief relief = relief_of(*other.point, *support.point);
      if (relief == Relief::hidden) other.point = nullptr;
      if (relief != Relief::flush || &other < &support) continue;
      lay_flat(*other.point, *support.point);
      other.supports = false;
    }
  }
  points.resize(points.size() - std::ranges::remove(points, nullptr, &RankedSeamPoint<Point>::point).size());
}

}  // namespace throng::detail
