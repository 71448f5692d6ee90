// A ball or a capsule against the ridges of triangles, with one triangle in each lane.
#pragma once

#include "kernels/collision/meshes/near_points.hpp"

namespace throng::detail::THRONG_TARGET {

/// A capsule's axis, from −`end` to `end`, and a ridge that runs along `way`.
struct AxisAndRidge {
  Vec3<Floats> end, way;

  struct Nearest {
    Vec3<Floats> on_axis, on_ridge;  ///< The second is from the ridge's start.
  };

  /// Where on the axis, from −1 to 1, it passes nearest to the line of a ridge that starts at `from`.
  [[nodiscard]] Floats crossing(const Vec3<Floats>& from) const {
    const Vec3<Floats> across = cross(way, end);
    return clamp(dot(from, cross(across, way)) / max(dot(across, across), Floats(square(tiny))), -1.0F, 1.0F);
  }

  /// Goes from a place on the axis to the nearest point of the ridge, and back to the nearest of the axis.
  [[nodiscard]] Nearest nearest_from(Floats place, const Vec3<Floats>& from) const {
    const auto share_of = [](const Vec3<Floats>& offset, const Vec3<Floats>& line) {
      return dot(offset, line) / max(dot(line, line), Floats(square(tiny)));
    };
    const Vec3<Floats> on_ridge = way * clamp(share_of(end * place - from, way), 0.0F, 1.0F);
    return {end * clamp(share_of(from + on_ridge, end), -1.0F, 1.0F), on_ridge};
  }
};

/// The search starts from an end of the axis, if `from_end` is ±1, or else from where the two cross. A capsule that
/// lies along the ridge thus gets both ends of what they share.
///
/// It is conservative advancement, t ← t + gap / closing speed, which is Newton's method on a convex function. It ends
/// at the time of impact, or at the first tangent plane that the body never crosses, so a near miss deflects nothing.
inline void touch_round(const MovingSolid& solid, const TriangleBlock& triangles, int side, int lane, Bools chosen,
                        const Vec3<Floats>& face_normal, float from_end, MeshPoint*& points) {
  const Vec3<Floats> from = load(triangles.corners[side], lane);
  const AxisAndRidge pair{broadcast(solid.axes.y) * solid.half.y, load(triangles.corners[(side + 1) % 3], lane) - from};
  const Vec3<Floats> travel = broadcast(solid.travel);
  const Floats touching = (length(travel) + solid.radius) * tuning::ball_touching_gap;
  PointLanes<Floats> found;
  Floats time = 0.0F;
  for (int round = 1;; ++round) {
    // A lane that has finished repeats its last round, to the same result.
    const Vec3<Floats> start = from - travel * time;
    const auto [on_axis, on_ridge] = pair.nearest_from(from_end == 0 ? pair.crossing(start) : Floats(from_end), start);
    const Vec3<Floats> apart = on_axis - (start + on_ridge);
    const Floats distance = length(apart);
    const Vec3<Floats> normal = select(distance > touching, apart * (1.0F / max(distance, Floats(tiny))), face_normal);
    const Floats gap = distance - solid.radius;
    const Floats closing = -dot(normal, travel);
    found = {on_axis, from + on_ridge, normal, gap, closing};
    const Bools goes_on = chosen && gap > touching && closing * (1.0F - time) > gap;
    if (!any(goes_on) || round == tuning::most_ball_advancement_rounds) break;
    time = select(goes_on, time + gap / max(closing, Floats(tiny)), time);
  }
  // The gap is traced back to the start, unless the search has gone past the place where the two were nearest.
  const Bools has_passed = time > 0.0F && found.closing < 0.0F;
  found.gap = select(has_passed, max(found.gap, Floats(0)), found.gap + found.closing * time);
  chosen = chosen && found.gap < greatest_gap(solid, found.closing);
  if (!any(chosen)) return;

  found.closing -= dot(found.normal, cross(broadcast(solid.turn), found.core));
  const Bools is_lowest =
      dot(found.normal, found.core) + abs(dot(found.normal, pair.end)) < solid.size * tuning::internal_edge_height;
  const auto ends = [&](int i) {
    const Vec3f to = lane_of(triangles.corners[(side + 1) % 3], lane + i);
    return Array<Vec3f, 3>{{lane_of(triangles.corners[side], lane + i), to, to}};
  };
  const Vec3<Floats> wing = load(triangles.corners[(side + 2) % 3], lane);
  const auto triangle = [&](int i) { return triangles.triangles[lane + i]; };
  write_points(found, chosen, is_lowest && !has_passed && is_behind(solid, wing - found.point, found.normal), false,
               ends, triangle, points);
}

}  // namespace throng::detail::THRONG_TARGET
