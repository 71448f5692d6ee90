// Rotations from angles and back, in plain arithmetic so that every platform rounds them alike.
#pragma once

#include <concepts>

#include "core/algebra.hpp"

namespace throng::detail {

inline constexpr float full_turn = 6.28318530718F;

/// The nearest number of them.
template <Lanes F>
  requires(!std::same_as<F, double>)
F whole_turns(F angle) {
  constexpr float rounder = 12582912.0F;  // Adding 1.5 * 2^23 pushes a float's fraction out.
  return (angle * F(1 / full_turn) + F(rounder)) - F(rounder);
}

template <class F>
struct SineCosine {
  F sine, cosine;
};

/// Accurate to a few units of a float's last place for small angles, and always on the unit circle.
template <Lanes F>
  requires(!std::same_as<F, double>)
SineCosine<F> sine_cosine(F angle) {
  const F half = clamp(angle - whole_turns(angle) * F(full_turn), F(-3.2F), F(3.2F)) * F(0.5F);
  const F x = half * half;
  // The Taylor series of the half angle, nested.
  F sine = F(1);
  F cosine = F(1);
  for (int order = 12; order > 0; order -= 2) {
    sine = F(1) - x * F(1.0F / static_cast<float>(order * (order + 1))) * sine;
    cosine = F(1) - x * F(1.0F / static_cast<float>(order * (order - 1))) * cosine;
  }
  sine *= half;
  return {(sine + sine) * cosine, F(1) - (sine + sine) * sine};
}

/// The rotation about `turn` by its length in radians.
template <Lanes F>
Quat<F> rotation_by(const Vec3<F>& turn) {
  const F angle = length(turn);
  const auto [sine, cosine] = sine_cosine(angle * F(0.5F));
  const Vec3<F> axis = turn * (sine / max(angle, F(tiny)));
  return {cosine, axis.x, axis.y, axis.z};
}

/// atan2(y, x) for an x that is not negative, within a few units of a float's last place.
template <Lanes F>
  requires(!std::same_as<F, double>)
F arc_tangent(F y, F x) {
  const F low = min(abs(y), x);
  const F high = max(abs(y), x);
  // Beyond a sixteenth of a turn, the angle is measured from the diagonal, so that the Taylor series is short.
  const auto steep = low > high * F(0.41421356F);
  const F tangent = select(steep, low - high, low) / max(select(steep, low + high, high), F(tiny));
  F series = F(1.0F / 15);
  for (int order = 13; order > 0; order -= 2) series = F(1.0F / static_cast<float>(order)) - tangent * tangent * series;
  const F angle = tangent * series + select(steep, F(full_turn / 8), F(0));
  return copysign(select(abs(y) > x, F(full_turn / 4) - angle, angle), y);
}

/// The same rotation, with a w that is not negative.
template <Lanes F>
Quat<F> short_way(const Quat<F>& q) {
  return select(q.w < F(0), Quat<F>{-q.w, -q.x, -q.y, -q.z}, q);
}

/// The inverse of `rotation_by`, for a rotation that goes the `short_way`.
template <Lanes F>
Vec3<F> rotation_vector(const Quat<F>& q) {
  const Vec3<F> axis{q.x, q.y, q.z};
  const F sine = length(axis);
  return axis * (F(2) * arc_tangent(sine, q.w) / max(sine, F(tiny)));
}

}  // namespace throng::detail
