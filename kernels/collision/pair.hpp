// The terms in which every pairing of shapes is written. All vectors are in world axes.
//
// A pairing is a struct with the two kinds `a` and `b`, and two functions of a `Pair`: `separation`, which is cheap
// and rejects most pairs, and `patch`, which finds the points where the rest may touch.
#pragma once

#include "core/algebra.hpp"
#include "soa/colliders.hpp"

namespace throng::detail {

/// The gap of a point that does not exist, and the time of a touch that never comes.
inline constexpr float never = 1e30F;

constexpr bool has_corners(ShapeKind kind) { return kind == ShapeKind::box || kind == ShapeKind::hull; }
constexpr bool has_corners_or_ends(ShapeKind kind) { return kind == ShapeKind::capsule || has_corners(kind); }

template <class F>
struct HullLanes;

/// A core, which is a point, a segment along `axes.y`, a box or a hull, grown by a radius. Or else a plane.
template <class F>
struct Solid {
  Frame<F> axes;
  Vec3<F> half;
  Vec3<F> spin;
  F radius, reach;
  const HullLanes<F>* hull = nullptr;  ///< The core, if either shape of the pair is a hull.

  /// A plane is the solid below its own y axis, and has no other axes.
  [[nodiscard]] const Vec3<F>& plane_normal() const { return axes.y; }
};

template <class F>
struct Pair {
  Solid<F> a, b;
  Vec3<F> offset;         ///< From b's centre to a's. A plane's centre is the point under a.
  Vec3<F> velocity;       ///< Of a's centre, relative to b's.
  F size;                 ///< The smaller of the two colliders' sizes.
  F margin;               ///< The sum of the two colliders' margins.
  Vec3<F> last_normal{};  ///< Zero unless one is known that was the best a moment ago. Only hulls use it.

  /// What rounding may add to a length.
  [[nodiscard]] F noise() const { return (a.reach + b.reach + size) * F(tuning::float_rounding); }
  /// Gaps that differ by less count as equal.
  [[nodiscard]] F tolerance() const { return size * F(tuning::gap_resolution) + noise(); }
};

/// The direction along which two shapes are furthest apart, or overlap least.
template <class F>
struct Separation {
  F gap;           ///< Between the shapes' extremes along the normal, so never more than their distance.
  Vec3<F> normal;  ///< From b to a.
  F along{};       ///< If a is a capsule, where on its axis it is nearest to b.
};

/// A point on a's surface, and how far it is from b's along the normal.
template <class F>
struct SurfacePoint {
  Vec3<F> arm;  ///< From a's centre.
  F gap;
};

template <class F, int Points>
using Patch = Array<SurfacePoint<F>, Points>;

template <Lanes F>
SurfacePoint<F> select(Mask<F> mask, const SurfacePoint<F>& a, const SurfacePoint<F>& b) {
  return {select(mask, a.arm, b.arm), select(mask, a.gap, b.gap)};
}

template <Lanes F>
F square(const F& x) {
  return x * x;
}

/// The greatest speed that spin gives a point of the core.
template <ShapeKind Kind, Lanes F>
F rim_speed(const Solid<F>& solid) {
  if constexpr (has_corners(Kind)) return length(solid.spin) * solid.reach;
  if constexpr (Kind == ShapeKind::capsule) return length(cross(solid.spin, solid.axes.y)) * solid.reach;
  return F(0);
}

/// The values of s for which a point `start + s * step` obeys some condition. Empty if `low > high`.
template <class F>
struct Interval {
  F low, high;

  /// Narrows to where the coordinate `start + s * step` lies between `least` and `most`.
  void clip(const F& start, const F& step, const F& least, const F& most) {
    const F inverse = F(1) / copysign(max(abs(step), F(tiny)), step);
    const F first = (least - start) * inverse;
    const F second = (most - start) * inverse;
    low = max(low, min(first, second));
    high = min(high, max(first, second));
  }
};

}  // namespace throng::detail
