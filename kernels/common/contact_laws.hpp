// Coulomb and rolling friction at a contact point, whatever method solves it and whatever layout it is kept in.
#pragma once

#include "kernels/common/contact_math.hpp"
#include "kernels/common/tolerances.hpp"
#include "soa/contact_blocks.hpp"
#include "soa/motion.hpp"

namespace throng::detail {

/// A point's gap, and the velocity at which it opens.
template <class F>
struct Approach {
  F gap, velocity;
};

/// Whether a tangential impulse, given as its square, lies inside the cone of static friction.
template <Lanes F>
Mask<F> can_hold(const Grip<F>& grip, const F& hold_squared, const F& normal_impulse) {
  const F limit = grip.static_friction * normal_impulse;
  return hold_squared < limit * limit;
}

/// The factor, at most 1, that shortens a vector to `limit`.
template <Lanes F>
F shortening(const F& length_squared, const F& limit) {
  return select(length_squared >= limit * limit, limit / max(sqrt(length_squared), F(tiny)), F(1));
}

/// Coulomb's law. Of the tangential impulse λt that would stop the slip, friction gives all if |λt| < μs·λn, and
/// otherwise the share μ·λn/|λt|. Here μ is μd, but μs while the point only creeps.
template <Lanes F>
F friction_share(const Grip<F>& grip, const F& hold_squared, const F& slip_squared, const F& normal_impulse) {
  const F creep = grip.speed_scale * tuning::slip_speed;
  const F coefficient = select(slip_squared < creep * creep, grip.static_friction, grip.dynamic_friction);
  const F hold = sqrt(hold_squared);
  return select(hold < grip.static_friction * normal_impulse, F(1), coefficient * normal_impulse / max(hold, F(tiny)));
}

/// The accumulated friction impulse after a step from `old` against the slip, clamped to Coulomb's cone.
template <Lanes F>
Vec3<F> coulomb_friction(const Grip<F>& grip, const Vec3<F>& old, const Vec3<F>& slip, const F& mass,
                         const F& normal_impulse) {
  const Vec3<F> friction = old - slip * mass;
  return friction * friction_share(grip, dot(friction, friction), dot(slip, slip), normal_impulse);
}

/// The particle rule, by which a point mass leaves a surface: vn ← −e·vn and vt ← a·vt, with
/// a = max(0, 1 − μ(1 + e)|vn|/|vt|). Velocities are relative to the surface. One that is not closing stays as it is.
template <Lanes F>
Vec3<F> particle_rebound(const Vec3<F>& velocity, const Vec3<F>& normal, const F& friction, const F& restitution) {
  const F closing = -dot(velocity, normal);
  const Vec3<F> slip = velocity + normal * closing;
  const F kept = max(F(1) - friction * (F(1) + restitution) * closing / max(length(slip), F(tiny)), F(0));
  return select(closing > F(0), slip * kept + normal * (restitution * closing), velocity);
}

/// The inertia by which rolling friction is stepped. Gershgorin's bound keeps it under the least about any axis.
template <Lanes F>
F rolling_inertia(const Sym3<F>& inverse_inertia) {
  const auto& [xx, yy, zz, xy, xz, yz] = inverse_inertia;
  const F bound = largest(Vec3<F>{xx + abs(xy) + abs(xz), yy + abs(xy) + abs(yz), zz + abs(xz) + abs(yz)});
  return select(bound > F(0), F(tuning::rolling_relaxation) / bound, F(0));
}

/// The moment that resists a pair's relative spin.
template <Lanes F>
Vec3<F> rolling_moment(const Rolling<F>& rolling, const Vec3<F>& spin, const F& normal_impulse) {
  const Vec3<F> moment = rolling.moment - spin * rolling.inertia;
  return moment * shortening(dot(moment, moment), rolling.lever * normal_impulse);
}

/// The same where a spin about the normal has a lever of its own. The moment then lies in a spheroid, and the step is
/// taken in the coordinates that make that a ball, so that the moment which it settles on takes the most energy.
template <Lanes F>
Vec3<F> rolling_moment(const Rolling<F>& rolling, const Vec3<F>& spin, const F& normal_impulse, const Vec3<F>& normal,
                       const F& twisting_lever) {
  const F lever = max(rolling.lever, twisting_lever);
  const F per_lever = divide_or_zero(F(1), lever);
  const F across = rolling.lever * per_lever;
  const F about = twisting_lever * per_lever;
  const Vec3<F> roll = tangential(rolling.moment, normal) * divide_or_zero(F(1), across) -
                       tangential(spin, normal) * (rolling.inertia * across);
  const F twist = divide_or_zero(dot(rolling.moment, normal), about) - dot(spin, normal) * (rolling.inertia * about);
  const F share = shortening(dot(roll, roll) + twist * twist, lever * normal_impulse);
  return roll * (across * share) + normal * (twist * about * share);
}

/// How much a turning support's surface velocity differs where the rider has got to, half way through the substep.
/// A pair's arms stay as they were at the start of the step, so without this the rider would creep off a turntable.
template <Lanes F>
Vec3<F> carried_velocity(const Vec3<F>& support_spin, const Vec3<F>& normal, const Prediction<F>& a,
                         const Prediction<F>& b, float substep) {
  const Vec3<F> travel = (a.travel - b.travel) + (a.velocity - b.velocity) * F(0.5F * substep);
  return tangential(cross(support_spin, travel), normal);
}

}  // namespace throng::detail
