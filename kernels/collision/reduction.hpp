// Manifold reduction: chooses four of a contact's points, which span as much as they can of the part that may touch.
// In turn: an extreme point, the furthest from it, the widest triangle, the most added area. Convex pairs take it in
// lanes, and compounds, meshes and fields one patch at a time.
//
// Load tilts a box far more than it shifts it. A choice that hung on which loaded corner is deeper would change the
// load that decided it, and the box would rock for ever. So among such corners only their spread decides.
#pragma once

#include "core/assert.hpp"
#include "kernels/collision/face_clipping.hpp"

namespace throng::detail {

/// A height that is linear in the place on the contact plane: that of a face, or the gap between two.
template <class F>
struct HeightPlane {
  F at_origin;
  Vec2<F> slope;

  [[nodiscard]] F at(const Vec2<F>& point) const { return at_origin + dot(slope, point); }
};

/// The corner with the greatest product of weight and measure. A later one must win clearly, so that rounding does
/// not choose among the equals of a symmetric polygon.
template <Lanes F, class Measure>
Vec2<F> best_corner(const Corner<F>* corners, const F* weights, int count, const Vec2<F>& otherwise, Measure measure) {
  Vec2<F> best = otherwise;
  F to_beat = F(0);
#pragma GCC unroll 8
  for (int i = 0; i < count; ++i) {
    const F score = measure(corners[i].at) * weights[i];
    const Mask<F> wins = score > to_beat;
    best = select(wins, corners[i].at, best);
    to_beat = select(wins, score * F(tuning::reduction_tie_break), to_beat);
  }
  return best;
}

/// Moves the nearest of the chosen points toward the deepest corner, by degrees as that sinks below them all.
template <Lanes F>
void lean_toward(const Vec2<F>& deepest, const HeightPlane<F>& gaps, const F& size, float side_bias,
                 Array<Corner<F>, max_points>& chosen) {
  F missed = F(never);
#pragma GCC unroll 4
  for (const Corner<F>& corner : chosen) {
    missed = min(missed, select(corner.exists, dot(gaps.slope, corner.at - deepest), F(never)));
  }
  const Mask<F> leans = chosen[0].exists && missed > size * F(tuning::gap_resolution);
  if (!any(leans)) return;

  Array<F, max_points> distances;
  F nearest = F(never);
#pragma GCC unroll 4
  for (int i = 0; i < max_points; ++i) {
    distances[i] = select(chosen[i].exists, dot(chosen[i].at - deepest, chosen[i].at - deepest), F(never));
    nearest = min(nearest, distances[i]);
  }
  const F share =
      min((min(missed, size) / size - F(tuning::gap_resolution)) * F(1 / tuning::reduction_lean_depth), F(1));
  Mask<F> pending = leans;
#pragma GCC unroll 4
  for (int i = 0; i < max_points; ++i) {
    const Mask<F> moves = pending && distances[i] <= nearest * F(1 + 2 * side_bias);
    chosen[i].at = select(moves, chosen[i].at + (deepest - chosen[i].at) * share, chosen[i].at);
    pending = pending && !moves;
  }
}

/// At most four distinct corners. Those that are more than `margin` from touching get only the places that the others
/// leave. `extent` is about the polygon's greatest possible radius. The corners' `gaps` are `never` where they do not
/// exist, and are overwritten. `deepest` is the corner that has the least.
///
/// `side_bias` favours one side by that share. Without it the order of the corners decides between equals.
template <Lanes F>
Array<Corner<F>, max_points> spanning_corners(const Corner<F>* corners, F* gaps, int count, const Vec2<F>& deepest,
                                              const F& lowest, const F& size, const F& margin, const F& extent,
                                              float side_bias) {
  // A corner has its full weight up to a sixth of the margin, and next to none beyond the margin.
  const F least_distance = size * F(tuning::point_resolution);
  const F span = max(margin, least_distance);
  const F top = max(lowest, F(0)) + span;
  const F steepness = F(tuning::reduction_steepness) / span;
  F* const weights = gaps;
#pragma GCC unroll 8
  for (int i = 0; i < count; ++i) {
    const F root = clamp(max(top - gaps[i], F(0)) * steepness, F(tuning::reduction_least_root), F(1));
    weights[i] = select(corners[i].exists, square(root), F(0));
  }

  // The first corner is the furthest from a point that lies in a direction that no symmetry shares.
  const Vec2<F> outside = Vec2<F>{F(tuning::reduction_start_x), F(tuning::reduction_start_y)} * extent;
  const Vec2<F> first = best_corner(corners, weights, count, deepest,
                                    [&](const Vec2<F>& point) { return dot(point - outside, point - outside); });

  if (side_bias > 0) {
    for (int i = 0; i < count; ++i) weights[i] *= F(1) + corners[i].at.y * (F(side_bias) / extent);
  }

  // Each later measure is what a corner adds beyond the least that is worth a point.
  const auto distance_squared = [&](const Vec2<F>& point) { return dot(point - first, point - first); };
  const auto added_length = [&](const Vec2<F>& point) { return distance_squared(point) - square(least_distance); };
  const Vec2<F> second = best_corner(corners, weights, count, first, added_length);

  const F base = sqrt(distance_squared(second));
  const auto area = [&](const Vec2<F>& point) { return cross(second - first, point - first); };
  const auto added_width = [&](const Vec2<F>& point) { return abs(area(point)) - base * least_distance; };
  const Vec2<F> third = best_corner(corners, weights, count, first, added_width);

  // The three triangles that a point makes with the sides add up to the whole. Outside a side, one is negative.
  const F whole = abs(area(third));
  const F turn = copysign(F(1), area(third));
  const Vec2<F> first_side = (second - first) * turn;
  const Vec2<F> last_side = (first - third) * turn;
  const F longest = sqrt(max(square(base), max(distance_squared(third), dot(third - second, third - second))));
  const auto added_area = [&](const Vec2<F>& point) {
    const F on_first = cross(first_side, point - first);
    const F on_last = cross(last_side, point - first);
    return max(on_first + on_last - whole, -min(on_first, on_last)) - longest * least_distance;
  };
  const Vec2<F> fourth = best_corner(corners, weights, count, first, added_area);

  const Mask<F> has_third = added_width(third) > F(0);
  return {{{first, lowest < F(never)},
           {second, added_length(second) > F(0)},
           {third, has_third},
           {fourth, has_third && added_area(fourth) > F(0)}}};
}

/// Reduces a polygon that lies between two flat faces. Only `count` corners are read.
template <Lanes F, int Room>
Array<Corner<F>, max_points> reduce_corners(const Array<Corner<F>, Room>& corners, const HeightPlane<F>& gaps,
                                            const F& size, const F& margin, const F& extent, int count = Room,
                                            float side_bias = 0) {
  THRONG_ASSERT(count > 0 && count <= Room);
  Array<F, Room> heights;
  Vec2<F> deepest = corners[0].at;
  F lowest = F(never);
#pragma GCC unroll 8
  for (int i = 0; i < count; ++i) {
    heights[i] = select(corners[i].exists, gaps.at(corners[i].at), F(never));
    deepest = select(heights[i] < lowest, corners[i].at, deepest);
    lowest = min(heights[i], lowest);
  }
  Array<Corner<F>, max_points> chosen =
      spanning_corners(corners.begin(), heights.begin(), count, deepest, lowest, size, margin, extent, side_bias);
  lean_toward(deepest, gaps, size, side_bias, chosen);
  return chosen;
}

}  // namespace throng::detail
