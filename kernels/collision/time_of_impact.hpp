// The time of impact of a moving, spinning pair, by conservative advancement: Mirtich, "Impulse-based Dynamic
// Simulation of Rigid Body Systems" (1996).
//
// Each round takes the pair's best separating axis, bounds from below how the gap along it can change, and advances
// to where that bound reaches zero. Without spin this is Newton's method on a convex function. With spin the bound is
// still exact to first order, so it converges as fast.
#pragma once

#include "core/rotation.hpp"
#include "kernels/collision/extents.hpp"
#include "kernels/collision/pair.hpp"

namespace throng::detail {

template <ShapeKind Kind, Lanes F>
Solid<F> turned(const Solid<F>& solid, const F& time) {
  const auto turn = [&](const Frame<F>& axes) -> Frame<F> {
    if constexpr (!has_corners_or_ends(Kind)) return {axes.x, axes.y, axes.z};
    const Frame<F> rotation = frame_of(rotation_by(solid.spin * time));
    return {rotation.to_world(axes.x), rotation.to_world(axes.y), rotation.to_world(axes.z)};
  };
  return {turn(solid.axes), solid.half, solid.spin, solid.radius, solid.reach, solid.hull};
}

/// The pair after `time` at its present velocities and spins.
template <class Pairing, Lanes F>
Pair<F> advanced(const Pair<F>& pair, const F& time) {
  return {.a = turned<Pairing::a>(pair.a, time),
          .b = turned<Pairing::b>(pair.b, time),
          .offset = pair.offset + pair.velocity * time,
          .velocity = pair.velocity,
          .size = pair.size,
          .margin = pair.margin};
}

/// The spin to give a separating axis so that it stays a good one. Any choice is safe.
///
/// It starts from the spin of the longer shape, whose far ends would otherwise sweep across the axis. A least-squares
/// fit then keeps it square to the edges that it is square to now, which would otherwise tip through it at once.
template <class Pairing, Lanes F>
Vec3<F> axis_spin(const Pair<F>& pair, const Separation<F>& separation) {
  if constexpr (Pairing::b == ShapeKind::plane) return {};
  const auto tumble = [](ShapeKind kind, const Solid<F>& solid) {
    return kind == ShapeKind::capsule ? solid.spin - solid.axes.y * dot(solid.spin, solid.axes.y) : solid.spin;
  };
  const Vec3<F> base = select(pair.a.reach > pair.b.reach, tumble(Pairing::a, pair.a), tumble(Pairing::b, pair.b));
  if constexpr (Pairing::a == ShapeKind::sphere) return base;

  const F level = square(separation.gap) + square(pair.tolerance());
  Sym3<F> stiffness;
  Vec3<F> pull;
  const auto follow = [&](const Vec3<F>& half_edge, const Vec3<F>& spin) {
    const Vec3<F> lever = cross(half_edge, separation.normal);
    const Vec3<F> weighted = lever * (F(1) / (square(dot(half_edge, separation.normal)) + level));
    stiffness = stiffness + Sym3<F>{weighted.x * lever.x, weighted.y * lever.y, weighted.z * lever.z,
                                    weighted.x * lever.y, weighted.x * lever.z, weighted.y * lever.z};
    pull += weighted * dot(lever, spin - base);
  };
  const auto follow_edges = [&](ShapeKind kind, const Solid<F>& solid, const Vec3<F>& toward) {
    if (kind == ShapeKind::hull) {
      // The chords from the support point to every vertex include the edges that meet there.
      const HullLanes<F>& hull = *solid.hull;
      const Vec3<F> tip = hull.support(solid.axes.to_local(toward));
      for (int i = 0; i < hull.most_vertices; ++i) {
        const Vec3<F> chord = solid.axes.to_world(hull.vertices[i].at - tip);
        follow(select(hull.has_vertex(i), chord, Vec3<F>{}) * F(0.5F), solid.spin);
      }
      return;
    }
    follow(solid.axes.y * solid.half.y, solid.spin);
    if (kind != ShapeKind::box) return;
    follow(solid.axes.x * solid.half.x, solid.spin);
    follow(solid.axes.z * solid.half.z, solid.spin);
  };
  follow_edges(Pairing::a, pair.a, -separation.normal);
  follow_edges(Pairing::b, pair.b, separation.normal);
  const F damping = F(1) + (stiffness.xx + stiffness.yy + stiffness.zz) * F(tuning::axis_spin_damping);
  return base + inverse(stiffness + diagonal(damping)) * pull;
}

/// A lower bound on the gap along one axis over the time ahead. It is concave, so it is positive between any two
/// times at which it is positive.
///
///     bound(t) = gap + slope·t − ½·curvature·t² − (growth of a's extent) − (growth of b's extent)
template <class Pairing, Lanes F>
class GapBound {
 public:
  GapBound(const Pair<F>& pair, const Separation<F>& separation, const F& horizon)
      : gap_(separation.gap), horizon_(horizon) {
    const Vec3<F>& normal = separation.normal;
    const Vec3<F> spin = axis_spin<Pairing>(pair, separation);
    const Vec3<F> swing = cross(spin, normal);
    const F speed = length(pair.velocity);
    slope_ = dot(normal, pair.velocity) + dot(swing, pair.offset);
    curvature_ = length(swing) * (length(spin) * (length(pair.offset) + speed * horizon) + speed + speed);
    if constexpr (has_corners_or_ends(Pairing::a)) a_ = add_extent<Pairing::a>(pair.a, normal, spin, -1);
    if constexpr (has_corners_or_ends(Pairing::b)) b_ = add_extent<Pairing::b>(pair.b, normal, spin, 1);
  }

  [[nodiscard]] Mask<F> stays_open() const { return gap_ > F(0) && at(horizon_).gap > F(0); }

  [[nodiscard]] Mask<F> closes_now() const { return at(F(0)).slope < F(0); }

  /// A time up to which the gap is certainly open: just short of the bound's root.
  [[nodiscard]] F safe_time() const {
    // Start beyond the root, at that of the bound without its kinks. Newton's method stays beyond, and a chord short.
    const F gap = max(gap_, F(0));
    const F slope = at(F(0)).slope;
    const F root = sqrt(square(slope) + F(2) * curvature_ * gap);
    F time = min(select(slope < F(0), (gap + gap) / max(root - slope, F(tiny)),
                        (root + slope + F(tiny)) / max(curvature_, square(F(tiny)))),
                 horizon_);
    for (int round = 0; round < 2; ++round) {
      const Sample sample = at(time);
      time = max(time - min(sample.gap, F(0)) / min(sample.slope, F(-tiny)), F(0));
    }
    return time * gap / max(gap - min(at(time).gap, F(0)), F(tiny));
  }

 private:
  struct Sample {
    F gap, slope;
  };

  /// Also adds to the curvature the most that a point of the core can accelerate along the turning axis.
  template <ShapeKind Kind>
  TurningExtent<Kind, F> add_extent(const Solid<F>& solid, const Vec3<F>& normal, const Vec3<F>& spin, float outward) {
    const Vec3<F> relative = solid.spin - spin;
    const Vec3<F> lever = cross(normal, relative);
    const F wobble = length(cross(spin, solid.spin));
    const F rim = min(length(relative) * solid.reach, rim_speed<Kind>(solid) + length(spin) * solid.reach);
    curvature_ += wobble * solid.reach + min(length(lever) + wobble * horizon_, length(relative)) * rim;
    return {solid, normal, lever, outward};
  }

  [[nodiscard]] Sample at(const F& time) const {
    Sample sample{gap_ + (slope_ - curvature_ * time * F(0.5F)) * time, slope_ - curvature_ * time};
    a_.subtract(time, sample.gap, sample.slope);
    b_.subtract(time, sample.gap, sample.slope);
    return sample;
  }

  F gap_, horizon_;
  F slope_{}, curvature_{};
  TurningExtent<Pairing::a, F> a_;
  TurningExtent<Pairing::b, F> b_;
};

/// Where the advancement ended: at the touch, or on a miss, at the first time whose separating axis is never crossed.
template <class F>
struct Advancement {
  Pair<F> pair;
  Separation<F> separation;
  F time;
  F time_of_impact;  ///< `never` on a miss.
};

template <class Pairing, Lanes F>
[[gnu::noinline, gnu::flatten]] Advancement<F> advance_to_impact(const Pair<F>& start, const F& dt) {
  F time = F(0);
  Vec3<F> last_normal = start.last_normal;
  for (int round = 1;; ++round) {
    // A lane that has finished repeats its last round, to the same result.
    Pair<F> pair = advanced<Pairing>(start, time);
    pair.last_normal = last_normal;
    const Separation<F> separation = Pairing::separation(pair);
    const GapBound<Pairing, F> bound(pair, separation, dt - time);
    const Mask<F> misses = bound.stays_open();
    const Mask<F> touches = separation.gap <= select(bound.closes_now(), pair.tolerance(), F(0));
    const Mask<F> finished = misses || touches;
    const F next = min(time + bound.safe_time(), dt);
    if (all(finished) || round == tuning::most_advancement_rounds) {
      return {pair, separation, time, select(misses, F(never), next)};
    }
    time = select(finished, time, next);
    if constexpr (Pairing::b == ShapeKind::hull) last_normal = select(finished, last_normal, separation.normal);
  }
}

}  // namespace throng::detail
