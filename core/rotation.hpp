// Rotations from angles, in plain arithmetic so that every platform rounds them alike.
#pragma once

#include <concepts>

#include "core/algebra.hpp"

namespace throng::detail {

template <class F>
struct SineCosine {
  F sine, cosine;
};

/// Accurate to a few units of a float's last place for small angles, and always on the unit circle.
template <Lanes F>
  requires(!std::same_as<F, double>)
SineCosine<F> sine_cosine(F angle) {
  constexpr float full_turn = 6.28318530718F;
  constexpr float rounder = 12582912.0F;  // Adding 1.5 * 2^23 pushes a float's fraction out.
  const F turns = (angle * F(1 / full_turn) + F(rounder)) - F(rounder);
  const F half = clamp(angle - turns * F(full_turn), F(-3.2F), F(3.2F)) * F(0.5F);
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

}  // namespace throng::detail
