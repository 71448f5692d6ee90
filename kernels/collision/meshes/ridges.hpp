// One ridge against a box or a hull, with one of the body's edges or faces in each lane. All is in the body's axes.
#pragma once

#include "kernels/collision/meshes/near_points.hpp"

namespace throng::detail::THRONG_TARGET {

inline Frame<Floats> axes_of(const MovingSolid& solid) {
  return {broadcast(solid.axes.x), broadcast(solid.axes.y), broadcast(solid.axes.z)};
}

/// Bit 16·k + i is whether side k of the triangle in lane i may meet the box that holds the core.
inline std::uint64_t sides_near_box(const MovingSolid& solid, const TriangleBlock& triangles, int lane,
                                    const Array<Bools, 3>& chosen) {
  const Frame<Floats> axes = axes_of(solid);
  const Vec3<Floats> sweep = axes.to_local(broadcast(solid.travel));
  const Floats margin = solid.margin + 2 * solid.swing;
  const Vec3<Floats> half = broadcast(solid.half) + abs(sweep) + Vec3<Floats>{margin, margin, margin};
  Array<Vec3<Floats>, 3> corners;
  for (int k = 0; k < 3; ++k) corners[k] = axes.to_local(load(triangles.corners[k], lane)) - sweep;
  std::uint64_t near = 0;
#pragma GCC unroll 3
  for (int k = 0; k < 3; ++k) {
    // By six separating axes: the box's own, and those that are square to the side as well.
    const Vec3<Floats> middle = (corners[k] + corners[(k + 1) % 3]) * 0.5F;
    const Vec3<Floats> way = corners[k] - middle;
    const Vec3<Floats> run = abs(way);
    const Floats rounding = largest(run) * tuning::mesh_test_rounding;
    const Vec3<Floats> room = half + Vec3<Floats>{rounding, rounding, rounding};
    const Vec3<Floats> room_aside{room.y * run.z + room.z * run.y, room.z * run.x + room.x * run.z,
                                  room.x * run.y + room.y * run.x};
    const Bools meets =
        largest(abs(middle) - run - room) <= 0.0F && largest(abs(cross(way, middle)) - room_aside) <= 0.0F;
    near |= std::uint64_t{bits(chosen[k] && meets)} << (k * block_size + lane);
  }
  return near;
}

class RidgeAndSolid {
 public:
  RidgeAndSolid(const MovingSolid& solid, const Ridge& ridge, MeshPoint* points)
      : solid_(solid),
        ridge_(ridge),
        axes_(axes_of(solid)),
        from_(axes_.to_local(broadcast(ridge.from))),
        to_(axes_.to_local(broadcast(ridge.to))),
        travel_(axes_.to_local(broadcast(solid.travel))),
        turn_(axes_.to_local(broadcast(solid.turn))),
        allowance_(solid.size * tuning::clipping_allowance + largest(abs(from_) + abs(to_)) * tuning::float_rounding),
        first_(points),
        end_(points) {}

  /// Returns the number of points.
  std::size_t touch() {
    if (!is_in_range(from_, to_, widest_)) return 0;
    for (int first = 0; first < solid_.core.rows->edge_count; first += width) cross_edges(first);
    touch_faces(from_, to_);
    touch_faces(to_, from_);

    // Features on the far side of the body seem to have gone deep. The separating-axis test tells how deep any has.
    const float deepest = min(-solid_.sink, -least_lane(-widest_) - solid_.size * tuning::gap_resolution);
    std::size_t count = 0;
    for (const MeshPoint* point = first_; point != end_; ++point) {
      if (point->gap >= deepest) first_[count++] = *point;
    }
    return count;
  }

 private:
  [[nodiscard]] HullPlane<Floats> planes_from(int first) const {
    HullPlane<Floats> planes = load(solid_.core.planes[first / block_size], first % block_size);
    if (solid_.stretched) planes.offset = dot(abs(planes.normal), broadcast(solid_.scale));
    return planes;
  }

  /// Whether no face parts the body from the line between two points. `widest` gets each face's gap from it.
  [[nodiscard]] bool is_in_range(const Vec3<Floats>& from, const Vec3<Floats>& to, Floats& widest) const {
    widest = -never;
    for (int first = 0; first < solid_.core.rows->face_count; first += width) {
      const auto [normal, offset] = planes_from(first);
      const Floats gap = min(dot(normal, from), dot(normal, to)) - offset;
      if (any(gap > greatest_gap(solid_, dot(normal, travel_)))) return false;
      widest = max(gap, widest);
    }
    return true;
  }

  void cross_edges(int first) {
    const EdgeLine<Floats> edge = load(solid_.core.edges[first / block_size], first % block_size);
    const Vec3<Floats> way = to_ - from_;
    const Floats span = length(way);
    // On the Gauss map, an edge can touch the ridge if its two faces slope opposite ways along it. If one is nearly
    // level, the ridge may lie on that.
    const Floats left = dot(way, edge.left);
    const Floats right = dot(way, edge.right);
    const Floats slope = select(left * right <= 0.0F, Floats(0), min(abs(left), abs(right)));
    const Vec3<Floats> start = times(edge.start, broadcast(solid_.scale));
    const Vec3<Floats> along = times(edge.direction, broadcast(solid_.scale));
    const Floats extent = length(along);
    const Vec3<Floats> across = cross(way * (1.0F / span), along * (1.0F / extent));
    const Floats sine = length(across);
    const Bools crosses = lane_numbers(0) < static_cast<float>(solid_.core.rows->edge_count - first) &&
                          slope < span * tuning::slapping_sine && sine > tuning::least_crossing_sine;
    if (!any(crosses)) return;

    const Floats per_sine = 1.0F / max(sine, Floats(tuning::least_crossing_sine));
    const Vec3<Floats> normal = across * copysign(per_sine, -dot(across, start));
    const Floats gap = dot(normal, start - from_);
    widest_ = max(select(crosses && slope == 0.0F, gap, Floats(-never)), widest_);
    if (!any(crosses && gap < greatest_gap(solid_, -dot(normal, travel_)))) return;

    // With w from the edge's start to the ridge's, they cross at the shares w·to_edge and w·to_ridge of their lengths.
    const Floats scale = per_sine * per_sine / (span * extent);
    const Vec3<Floats> to_edge = cross(across, way) * scale;
    const Vec3<Floats> to_ridge = cross(across, along) * scale;
    const Floats on_edge = dot(from_ - start, to_edge);
    const Floats on_ridge = dot(from_ - start, to_ridge);
    const Vec3<Floats> travel = travel_ + cross(turn_, start + along * clamp(on_edge, 0.0F, 1.0F));
    const Floats closing = -dot(normal, travel);
    Interval<Floats> times = flush_times(solid_, gap, closing);
    times.clip(on_edge, -dot(travel, to_edge), -allowance_ / extent, 1.0F + allowance_ / extent);
    times.clip(on_ridge, -dot(travel, to_ridge), -allowance_ / span, 1.0F + allowance_ / span);
    const Bools over = crosses && gap < greatest_gap(solid_, -dot(normal, travel_)) && times.low <= times.high;
    if (!any(over)) return;

    const Vec3<Floats> core = start + along * clamp(on_edge - dot(travel, to_edge) * times.low, 0.0F, 1.0F);
    const Vec3<Floats> point = from_ + way * clamp(on_ridge - dot(travel, to_ridge) * times.low, 0.0F, 1.0F);
    write({core, point, normal, gap, closing}, over, slope < span * tuning::level_sine);
  }

  /// For one end of the ridge.
  void touch_faces(const Vec3<Floats>& peak, const Vec3<Floats>& other_end) {
    Floats widest;
    if (!is_in_range(peak, peak, widest)) return;
    const float deepest = min(-solid_.sink, -least_lane(-widest) - solid_.size * tuning::gap_resolution);
    const Vec3<Floats> travel = travel_ + cross(turn_, peak);
    for (int first = 0; first < solid_.core.rows->face_count; first += width) {
      const auto [normal, offset] = planes_from(first);
      const Floats gap = dot(normal, peak) - offset;
      const Floats closing = dot(normal, travel);
      const Interval<Floats> times = flush_times(solid_, gap, closing);
      const auto foot_at = [&, &up = normal](Floats time) {
        return peak - travel * time - up * (gap - closing * time);
      };
      const Bools near = lane_numbers(0) < static_cast<float>(solid_.core.rows->face_count - first) && gap >= deepest;
      if (!any(near)) continue;
      const Bools over = on_surface(foot_at(times.low), foot_at(times.high), near);
      if (any(over))
        write({foot_at(times.low), peak, -normal, gap, closing}, over, is_behind(solid_, other_end - peak, -normal));
    }
  }

  /// Those of the `chosen` lanes in which the line between two points on a face's plane may cross that face.
  [[nodiscard]] Bools on_surface(const Vec3<Floats>& start, const Vec3<Floats>& end, Bools chosen) const {
    for (int face = 0; face < solid_.core.rows->face_count && any(chosen); ++face) {
      const HullPlane<float>& plane = solid_.core.rows->planes[face];
      const Vec3<Floats> normal = broadcast(plane.normal);
      const Floats offset = solid_.stretched ? dot(abs(normal), broadcast(solid_.scale)) : Floats(plane.offset);
      chosen = chosen && min(dot(normal, start), dot(normal, end)) < offset + allowance_;
    }
    return chosen;
  }

  void write(const PointLanes<Floats>& found, Bools chosen, Bools is_lowest) {
    const Vec3<Floats> point = axes_.to_world(found.point);
    const Vec3<Floats> normal = axes_.to_world(found.normal);
    const auto ends = [&](int /*lane*/) { return Array<Vec3f, 3>{{ridge_.from, ridge_.to, ridge_.to}}; };
    const auto triangle = [&](int /*lane*/) { return ridge_.triangle; };
    write_points({axes_.to_world(found.core), point, normal, found.gap, found.closing}, chosen,
                 is_lowest && is_behind(solid_, broadcast(ridge_.wing) - point, normal), false, ends, triangle, end_);
  }

  const MovingSolid& solid_;
  const Ridge& ridge_;
  Frame<Floats> axes_;
  Vec3<Floats> from_, to_, travel_, turn_;
  Floats allowance_;
  Floats widest_ = -never;  ///< In some lane, the gap along the best separating axis.
  MeshPoint *first_, *end_;
};

}  // namespace throng::detail::THRONG_TARGET
