// Queries of one convex shape, in its own axes.
#pragma once

#include <optional>

#include "soa/hull_rows.hpp"
#include "solver/casts/conservative_advancement.hpp"
#include "solver/casts/gjk.hpp"
#include "solver/shapes/compound.hpp"

namespace throng::detail {

/// A core, grown by a radius. The core is a hull inside the box `half`, or else that box, which may be flat or a point.
struct Convex {
  Vec3d half{};
  double radius = 0;
  const HullRows* hull = nullptr;
  double hull_scale = 1;  ///< Only a shape that is swept has another.

  static Convex of(const Vec3d& half, double radius, const Geometry* hull) {
    return {half, radius, static_cast<const HullRows*>(hull)};
  }
  static Convex of(const PlacedPart& part) { return of(cast<double>(part.half), part.radius, part.geometry); }

  [[nodiscard]] bool is_ball() const { return half == Vec3d{}; }
  /// The core's furthest point in a direction.
  [[nodiscard]] Vec3d support(const Vec3d& direction) const;
  /// The core's nearest point to another.
  [[nodiscard]] Vec3d nearest(const Vec3d& point) const;
  /// The radius of the largest ball inside it that has the same centre.
  [[nodiscard]] double inner_radius() const;
  /// A smaller, rounded copy, which keeps `share` of the inner radius from this one's surface. That is under 1/2.
  [[nodiscard]] Convex thinned(double share) const;
};

/// A convex shape, somewhere.
struct PlacedConvex {
  Convex shape;
  Placement place;

  [[nodiscard]] Vec3d support(const Vec3d& direction) const {
    return place.to_world(shape.support(place.axes.to_local(direction)));
  }
  [[nodiscard]] Region region() const;
  [[nodiscard]] PlacedConvex seen_from(const Placement& frame) const { return {shape, frame.to_local(place)}; }
};

inline Placement placement_of(const PlacedPart& part) {
  return Placement::of(cast<double>(part.position), cast<double>(part.orientation));
}

std::optional<ShapeHit> cast_at_ball(const Vec3d& centre, double radius, const Cast& cast);
std::optional<ShapeHit> cast_at_convex(const Convex& shape, const Cast& cast);

/// The half-space is where dot(normal, x) <= offset.
std::optional<ShapeHit> cast_at_half_space(const Vec3d& normal, double offset, const Cast& cast);

/// Whether `probe` comes within `radius` of the convex set that has this `support` function, and lies about `centre`.
template <class Support>
bool comes_within(const PlacedConvex& probe, double radius, const Support& support, const Vec3d& centre) {
  const double allowance = tuning::overlap_rounding * largest(abs(probe.place.position) + probe.shape.half);
  const double reach = probe.shape.radius + radius + allowance;
  const Vec3d gap = gjk_nearest([&](const Vec3d& way) { return probe.support(way) - support(-way); },
                                probe.place.position - centre, reach);
  return dot(gap, gap) <= reach * reach;
}

bool overlaps_convex(const Convex& shape, const PlacedConvex& probe);

}  // namespace throng::detail
