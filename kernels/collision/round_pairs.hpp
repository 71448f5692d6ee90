// Pairs of spheres and capsules, and the patch of a capsule against anything.
#pragma once

#include "core/tuning/contacts.hpp"
#include "kernels/collision/pair.hpp"

namespace throng::detail {

/// When two spheres first touch: 0 if they do now, and `never` if they miss. `offset` and `velocity` are a's, less b's.
/// It is the lesser root of |offset + velocity·t| = radii.
template <Lanes F>
F sphere_time_of_impact(const Vec3<F>& offset, const Vec3<F>& velocity, const F& radii) {
  const F speed_squared = dot(velocity, velocity);
  const F approach = -dot(velocity, offset);
  const F excess = dot(offset, offset) - square(radii);
  // The discriminant from the miss distance, since the textbook form cancels to nothing for a small, distant target.
  const Vec3<F> miss = offset + velocity * (approach / max(speed_squared, F(tiny)));
  const F discriminant = speed_squared * (square(radii) - dot(miss, miss));
  const F time = excess / max(approach + sqrt(max(discriminant, F(0))), F(tiny));
  return select(excess <= F(0), F(0), select(approach > F(0) && discriminant >= F(0), time, F(never)));
}

/// The offset of two spheres when they first touch within `dt`, or else when they are nearest.
template <Lanes F>
Vec3<F> offset_at_meeting(const Vec3<F>& offset, const Vec3<F>& velocity, const F& radii, const F& dt) {
  const F nearest = -dot(velocity, offset) / max(dot(velocity, velocity), F(tiny));
  return offset + velocity * clamp(min(sphere_time_of_impact(offset, velocity, radii), nearest), F(0), dt);
}

/// Whether two spheres touch, and their relative `travel` goes a short way round and neither in nor out. `distance` is
/// the length of `offset`.
template <Lanes F>
Mask<F> rides_round(const Vec3<F>& offset, const F& distance, const Vec3<F>& travel, const F& radii, const F& size) {
  const F near = size * tuning::rest_margin;
  const F furthest = radii * tuning::riding_turn;
  return distance - radii < near && abs(dot(offset, travel)) < near * distance &&
         dot(travel, travel) < furthest * furthest;
}

/// What a sphere has against any shape: one point.
struct SpherePatch {
  static constexpr ShapeKind a = ShapeKind::sphere;

  template <Lanes F>
  static Patch<F, 1> patch(const Pair<F>& pair, const Separation<F>& separation) {
    return {{{separation.normal * -pair.a.radius, separation.gap}}};
  }
};

/// The two ends of the `stretch` of capsule a that lies beside b, and the nearest point if it is deeper than they
/// imply. `from_core(s)` leads from b's core to the point s of a's axis.
template <Lanes F, class FromCore>
Patch<F, 3> capsule_patch(const Pair<F>& pair, const Separation<F>& separation, const Interval<F>& stretch,
                          FromCore from_core) {
  const Vec3<F>& axis = pair.a.axes.y;
  const Vec3<F>& normal = separation.normal;
  const F radii = pair.a.radius + pair.b.radius;
  const F share = pair.a.radius / max(radii, F(tiny));
  const SurfacePoint<F> nearest{axis * separation.along - normal * pair.a.radius, separation.gap};

  const auto distinct = [&](const SurfacePoint<F>& first, const SurfacePoint<F>& second) {
    const Vec3<F> sideways = cross(first.arm - second.arm, normal);
    return dot(sideways, sideways) > square(pair.size * F(tuning::point_resolution));
  };

  // Where a ball at s would meet b if it moved along the normal. An end that would glance off, or only repeat the
  // nearest point from further away, retreats to that point.
  const auto end_at = [&](F& s) {
    const Vec3<F> apart = from_core(s);
    const F height = dot(apart, normal);
    const Vec3<F> aside = apart - normal * height;
    const F rise = sqrt(max(square(radii) - dot(aside, aside), F(0)));
    const SurfacePoint<F> end{axis * s - (aside + normal * rise) * share, height - rise};
    const Mask<F> holds = dot(aside, aside) < square(radii * F(tuning::capsule_end_sine)) &&
                          (distinct(end, nearest) || end.gap < nearest.gap + pair.tolerance());
    s = select(holds, s, separation.along);
    return select(holds, end, nearest);
  };
  F low = min(stretch.low, separation.along);
  F high = max(stretch.high, separation.along);
  const SurfacePoint<F> low_end = end_at(low);
  const SurfacePoint<F> high_end = end_at(high);

  const F chord = low_end.gap * (high - separation.along) + high_end.gap * (separation.along - low);
  const Mask<F> sags = (nearest.gap + pair.tolerance()) * (high - low) < chord && distinct(nearest, low_end) &&
                       distinct(nearest, high_end);
  const Mask<F> spread = distinct(low_end, high_end);
  const Mask<F> high_first = high_end.gap + pair.tolerance() < low_end.gap;
  Patch<F, 3> patch{{nearest, select(high_first, high_end, low_end), select(high_first, low_end, high_end)}};
  patch[0].gap = select(sags || !spread, patch[0].gap, F(never));
  patch[1].gap = select(spread, patch[1].gap, F(never));
  patch[2].gap = select(spread, patch[2].gap, F(never));
  return patch;
}

/// From the nearest point of a capsule's segment to `point`, which is measured from its centre.
template <Lanes F>
Vec3<F> from_segment(const Solid<F>& capsule, const Vec3<F>& point) {
  return point - capsule.axes.y * clamp(dot(point, capsule.axes.y), -capsule.half.y, capsule.half.y);
}

/// The separation of two cores whose nearest points are `apart`. If they meet, `sideways` is the way out.
template <Lanes F>
Separation<F> round_separation(const Pair<F>& pair, const Vec3<F>& apart, const Vec3<F>& sideways) {
  const F distance = length(apart);
  const Vec3<F> normal = select(distance > pair.noise() * F(tuning::core_meeting_noise),
                                apart * (F(1) / max(distance, F(tiny))), sideways);
  return {distance - (pair.a.radius + pair.b.radius), normal};
}

struct SphereCapsule : SpherePatch {
  static constexpr ShapeKind b = ShapeKind::capsule;

  template <Lanes F>
  static Separation<F> separation(const Pair<F>& pair) {
    return round_separation(pair, from_segment(pair.b, pair.offset), pair.b.axes.x);
  }
};

struct CapsuleCapsule {
  static constexpr ShapeKind a = ShapeKind::capsule;
  static constexpr ShapeKind b = ShapeKind::capsule;

  template <Lanes F>
  static Separation<F> separation(const Pair<F>& pair) {
    const Vec3<F>& axis_a = pair.a.axes.y;
    const Vec3<F>& axis_b = pair.b.axes.y;
    const auto on_a = [&](const F& s) { return clamp(s, -pair.a.half.y, pair.a.half.y); };

    // From the nearest point of the two lines, to b's segment, and back to a's.
    const Vec3<F> across = cross(axis_a, axis_b);
    const F sine_squared = dot(across, across);
    const F guess = on_a(dot(cross(axis_b, pair.offset), across) / max(sine_squared, F(tiny)));
    const Vec3<F> first_apart = from_segment(pair.b, pair.offset + axis_a * guess);
    const F along = on_a(guess - dot(first_apart, axis_a));

    const Vec3<F> sideways = select(sine_squared > F(tuning::crossed_capsules_sine_squared),
                                    across * (F(1) / sqrt(max(sine_squared, F(tiny)))), pair.b.axes.x);
    Separation<F> result = round_separation(pair, first_apart + axis_a * (along - guess), sideways);
    result.along = along;
    return result;
  }

  template <Lanes F>
  static Patch<F, 3> patch(const Pair<F>& pair, const Separation<F>& separation) {
    const Vec3<F>& axis = pair.a.axes.y;
    const F middle = -dot(pair.offset, axis);
    const F projection = abs(dot(pair.b.axes.y, axis)) * pair.b.half.y;
    const Interval<F> stretch{max(middle - projection, -pair.a.half.y), min(middle + projection, pair.a.half.y)};
    return capsule_patch(pair, separation, stretch,
                         [&](const F& s) { return from_segment(pair.b, pair.offset + axis * s); });
  }
};

}  // namespace throng::detail
