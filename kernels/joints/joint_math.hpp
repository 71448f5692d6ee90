// The mathematics that joints need: responses that are safe to factor, and the angles between two frames.
#pragma once

#include "core/factors.hpp"
#include "core/rotation.hpp"
#include "core/tuning/joints.hpp"
#include "kernels/common/contact_math.hpp"

namespace throng::detail {

template <Lanes F>
F trace(const Sym3<F>& m) {
  return m.xx + m.yy + m.zz;
}

/// See `tuning::response_padding`.
template <Lanes F>
Sym3<F> padded(const Sym3<F>& m) {
  const F padding = trace(m) * F(tuning::response_padding);
  return {m.xx + padding, m.yy + padding, m.zz + padding, m.xy, m.xz, m.yz};
}

/// The angular impulse about the axes that have a 1 in `locked`, which stops the spin about them.
template <Lanes F>
Vec3<F> stopping_torque(const Sym3<F>& inverse_inertia, const Vec3<F>& locked, const Vec3<F>& spin) {
  const auto& [xx, yy, zz, xy, xz, yz] = inverse_inertia;
  const auto& [x, y, z] = locked;
  return -factorized(Sym3<F>{xx * x, yy * y, zz * z, xy * x * y, xz * x * z, yz * y * z}).solve(times(locked, spin));
}

template <Lanes F>
Vec3<F> x_axis_of(const Quat<F>& frame) {
  return frame_of(frame).x;
}

/// The rotation of a's frame in b's, the short way round.
template <Lanes F>
Quat<F> relative_rotation(const Quat<F>& a, const Quat<F>& b) {
  return short_way(conjugate(b) * a);
}

/// A rotation is a twist about x, and then a swing of x. These are from −π to π, and from 0 to π.
template <Lanes F>
F twist_of(const Quat<F>& q) {
  return F(2) * arc_tangent(q.x, q.w);
}

template <Lanes F>
F swing_of(const Quat<F>& q) {
  return F(2) * arc_tangent(sqrt(q.y * q.y + q.z * q.z), sqrt(q.w * q.w + q.x * q.x));
}

/// The angle with as many whole turns added as bring it nearest to `last`.
template <Lanes F>
F unwound(const F& angle, const F& last) {
  return angle + whole_turns(last - angle) * F(full_turn);
}

/// The rate of a ball joint's twist is this times the relative spin.
template <Lanes F>
Vec3<F> twist_row(const Vec3<F>& axis_a, const Vec3<F>& axis_b) {
  return (axis_a + axis_b) * (F(1) / max(F(1) + dot(axis_a, axis_b), F(tuning::least_twist_divisor)));
}

}  // namespace throng::detail
