// Casts and regions, the two forms that every query takes. They are in doubles, and kernels get them in floats.
#pragma once

#include <cstdint>
#include <optional>

#include "core/algebra.hpp"
#include "kernels/queries/queries.hpp"

namespace throng::detail {

/// A place and three axes. It takes things from its own coordinates to those that it is given in, and back.
struct Placement {
  Vec3d position{};
  Frame<double> axes{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

  static Placement of(const Vec3d& position, const Quatd& orientation) {
    return {position, frame_of(normalized(orientation))};
  }

  [[nodiscard]] Vec3d to_world(const Vec3d& point) const { return position + axes.to_world(point); }
  [[nodiscard]] Vec3d to_local(const Vec3d& point) const { return axes.to_local(point - position); }
  [[nodiscard]] Placement to_world(const Placement& inner) const {
    return {to_world(inner.position),
            {axes.to_world(inner.axes.x), axes.to_world(inner.axes.y), axes.to_world(inner.axes.z)}};
  }
  [[nodiscard]] Placement to_local(const Placement& other) const {
    return {to_local(other.position),
            {axes.to_local(other.axes.x), axes.to_local(other.axes.y), axes.to_local(other.axes.z)}};
  }
};

/// A ball that moves along a line. A ray has no radius.
struct Cast {
  Vec3d origin;
  Vec3d direction;  ///< Of unit length.
  double radius;
  double reach;  ///< How far it goes. A search shortens it to the best hit so far.

  [[nodiscard]] Vec3d at(double distance) const { return origin + direction * distance; }
  /// What rounding may add to a gap there.
  [[nodiscard]] double rounding_at(double distance) const {
    return tuning::double_rounding * (largest(abs(origin)) + distance + radius);
  }
  /// Whether the radius is lost in the rounding of a shape of this size.
  [[nodiscard]] bool is_ray_for(double size) const {
    return radius <= tuning::ray_radius * size + 100 * rounding_at(0);
  }
  [[nodiscard]] Cast seen_from(const Placement& frame) const {
    return {frame.to_local(origin), frame.axes.to_local(direction), radius, reach};
  }
};

/// Where a cast first touches a shape. The normal means nothing at the distance 0.
struct ShapeHit {
  double distance = 0;
  Vec3d normal{};
  std::uint32_t part = 0;
};

/// The distances along a cast between which its centre is inside something convex.
struct RayInterval {
  double entry, exit;
  Vec3d normal{};  ///< Of the face through which it enters.

  [[nodiscard]] bool exists() const { return entry <= exit; }

  /// Keeps the part behind a plane. The cast starts at `height` above it, and gains `climb` for each unit of distance.
  void clip(double height, double climb, const Vec3d& plane_normal) {
    if (climb > 0) {
      exit = min(exit, -height / climb);
    } else if (climb == 0) {
      if (height > 0) exit = -1;
    } else if (const double crossing = -height / climb; crossing > entry) {
      entry = crossing;
      normal = plane_normal;
    }
  }

  static RayInterval through_box(const Vec3d& half, const Cast& cast) {
    RayInterval interval{0, cast.reach};
    for (const double side : {-1.0, 1.0}) {
      interval.clip(side * cast.origin.x - half.x, side * cast.direction.x, {side, 0, 0});
      interval.clip(side * cast.origin.y - half.y, side * cast.direction.y, {0, side, 0});
      interval.clip(side * cast.origin.z - half.z, side * cast.direction.z, {0, 0, side});
    }
    return interval;
  }

  [[nodiscard]] std::optional<ShapeHit> hit() const {
    return exists() ? std::optional(ShapeHit{entry, normal}) : std::nullopt;
  }
};

/// Bounds on a shape: it lies inside both a box and a ball about the same centre.
struct Region {
  Vec3d centre, half;
  double radius;

  [[nodiscard]] LocalRegion near(const Vec3d& origin) const {
    constexpr double grown = 1 + double{tuning::query_rounding};
    const double allowance = tuning::double_rounding * largest(abs(centre));
    return {{cast<float>(centre - origin), cast<float>(half * grown + Vec3d{allowance, allowance, allowance})},
            static_cast<float>(radius * grown + allowance)};
  }
};

}  // namespace throng::detail
