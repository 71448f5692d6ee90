// Attitude control: the torques that turn a body as wanted. Everything is in body axes.
#pragma once

#include "core/rotation.hpp"
#include "core/tuning/thrusters.hpp"

namespace throng::detail {

/// Euler's equation: τ = Iα + ω×Iω.
template <Lanes F>
Vec3<F> torque_for(const Vec3<F>& angular_acceleration, const Sym3<F>& inertia, const Vec3<F>& spin) {
  return inertia * angular_acceleration + cross(spin, inertia * spin);
}

/// The rotation vector of the shorter way round. It is exact for small angles and at worst 5% short, for half a turn.
template <Lanes F>
Vec3<F> rough_rotation_vector(const Quat<F>& q) {
  // An angle is a little over 3 sin / (2 + cos), and q holds the sine and cosine of half the turn.
  return Vec3<F>{q.x, q.y, q.z} * (copysign(F(6), q.w) / (F(2) + abs(q.w)));
}

/// `v` without its parts along the axes whose limit is zero.
template <Lanes F>
Vec3<F> along_usable_axes(const Vec3<F>& v, const Vec3<F>& limits) {
  return {select(limits.x > F(0), v.x, F(0)), select(limits.y > F(0), v.y, F(0)), select(limits.z > F(0), v.z, F(0))};
}

/// Euler's equation for a body that turns far during the step, given Iα. The step holds a torque still in the world,
/// as the body's axes are half way through it. So this one makes up the change of angular momentum over the step.
template <Lanes F>
Vec3<F> held_torque(const Vec3<F>& inertial_torque, const Sym3<F>& inertia, const Vec3<F>& spin, F dt) {
  const Quat<F> half_turn = rotation_by(spin * (F(0.5F) * dt));
  const Vec3<F> mean_spin = Vec3<F>{half_turn.x, half_turn.y, half_turn.z} * (F(4) * half_turn.w / dt);
  return rotate(half_turn, inertial_torque) + cross(mean_spin, inertia * spin);
}

/// The torque, within `limits` about each axis, to hold for the next `dt` so as to come to rest after `turn`.
///
/// The body turns about one axis at the highest speed from which it can still stop in time. Near the target that
/// speed is proportional to the angle left, with a gain low enough that steps of `dt` do not make it ring.
template <Lanes F>
Vec3<F> torque_to_turn(const Quat<F>& turn, const Vec3<F>& spin, const Sym3<F>& inertia, const Vec3<F>& limits, F dt) {
  const Vec3<F> per_limit = along_usable_axes(Vec3<F>{F(1) / limits.x, F(1) / limits.y, F(1) / limits.z}, limits);
  // The greatest share of its limit that a torque takes about any axis.
  const auto effort = [&](const Vec3<F>& torque) { return largest(times(abs(torque), per_limit)); };

  const Vec3<F> error = along_usable_axes(rough_rotation_vector(turn), limits);
  const F angle = length(error);
  const Vec3<F> axis = error * select(angle > F(tuning::autopilot_arrived), F(1) / angle, F(0));

  // Braking at the rate a from the speed √(2a·angle) takes a gyroscopic torque as well.
  const Vec3<F> momentum = inertia * axis;
  const F inverse_braking =
      effort(abs(momentum) + abs(cross(axis, momentum)) * (angle + angle)) * F(1 / tuning::autopilot_braking);

  // The speed ω from which it can stop solves angle = ω²/2a + ω·lag.
  const Vec3<F> moments{inertia.xx, inertia.yy, inertia.zz};
  const F own_response = sqrt(F(tuning::autopilot_response_angle) * effort(moments));
  const F response = dt + own_response;
  const F lag = F(tuning::autopilot_lag_steps) * dt + F(tuning::autopilot_lag_responses) * own_response;
  const F stoppable = (angle + angle) / (lag + sqrt(lag * lag + (angle + angle) * inverse_braking));
  const F stoutness = sqrt(smallest(moments) / max(largest(moments), F(tiny)));
  const F speed = min(stoppable, F(tuning::autopilot_greatest_turn) * stoutness / dt);

  const Vec3<F> correction = inertia * (axis * speed - spin) * (F(1) / response);
  const Vec3<F> torque = along_usable_axes(held_torque(correction, inertia, spin, dt), limits);
  const Mask<F> at_rest =
      angle <= F(tuning::autopilot_arrived) && length(spin) * response < F(tuning::autopilot_stopped);
  return torque * select(at_rest, F(0), F(1) / max(effort(torque), F(1)));
}

}  // namespace throng::detail
