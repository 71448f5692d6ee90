// The normal impulse of the averaged pass: a speculative contact while a point is open, and a soft one in overlap.
#pragma once

#include "core/algebra.hpp"
#include "core/tuning/solver.hpp"
#include "kernels/averaged/averaged.hpp"
#include "kernels/common/contact_laws.hpp"

namespace throng::detail {

/// A spring and damper, integrated implicitly, after Catto, "Soft Constraints" (GDC 2011),
/// https://box2d.org/files/ErinCatto_SoftConstraints_GDC2011.pdf. With frequency ω, damping ratio ζ and x = ωh:
///
///   β = x / (2ζ + x)              the share of the overlap that a substep removes
///   γ = 1 / (1 + x (2ζ + x))      the share of the impulse that a substep gives back
///
/// The spring is as stiff as `spring_substep` allows, which is at least the substep h. `damping` multiplies ζ.
constexpr Softness soft_contact(float substep, float spring_substep, float damping = 1) {
  const float zeta = tuning::contact_damping_ratio * damping;
  const float x = tuning::contact_phase * (substep / spring_substep);
  const float beta = x / (2 * zeta + x);
  const float resistance = x * (2 * zeta + x);
  const float gamma = 1 / (1 + resistance);
  const float rigidity = resistance * gamma;  // 1 − γ, without the cancellation.
  return {
      .rigidity = rigidity, .spring = rigidity * beta / substep, .compliance = gamma, .leak = tuning::transient_leak};
}

/// By how much a point's normal impulse λn, here `old`, is too great. With the effective `mass` 1/Knn:
///
///   open:         excess = (vn + gap/h) / Knn
///   overlapping:  excess = ((1 − γ) vn + max((1 − γ) β gap/h + γ Knn λn, −v_push)) / Knn
///   then:         λn ← max(λn − excess, 0)
///
/// v_push is the pair's `push_speed`, from overlap.hpp. A part of the `transient` is added too: see `next_transient`.
template <Lanes F>
F excess_impulse(const PassTerms& terms, const Approach<F>& approach, const F& mass, const F& old, const F& push_speed,
                 const F& transient) {
  const auto& [rigidity, spring, compliance, leak] = terms.softness;
  // The law is linear in its speeds, so scaling them all by the mass gives its error as an impulse.
  const F gap = approach.gap * mass;
  const F velocity = approach.velocity * mass;
  // Under a steady load these two terms cancel, so the cap limits how fast bodies part, and not what they can carry.
  const F bias = max(gap * spring + old * compliance, -push_speed * mass);
  return select(gap > F(0), velocity + gap * (1 / terms.substep), velocity * rigidity + bias) + transient * leak;
}

/// The next substep is warm started with λn, which is right for a load but would turn an impact into a bounce. So what
/// λn gains faster than a load would make it is a *transient*, which leaks out again through the excess. To a blow, a
/// contact is then a dashpot and not a spring.
template <Lanes F>
F next_transient(const PassTerms& terms, const F& transient, const F& change, const F& mass, const F& speed_scale) {
  const F loading = clamp(change + transient * terms.softness.leak, F(0), mass * speed_scale * tuning::loading_speed);
  return max(transient + change - loading, F(0));
}

/// The share of a normal impulse that is load and not transient, and so may warm start the next step.
template <Lanes F>
F lasting_share(const F& impulse, const F& transient) {
  return select(transient > F(0), max(F(1) - transient / max(impulse, F(tiny)), F(0)), F(1));
}

/// The impulses of a register's worth of pairs, with all points of each added up.
template <Lanes F>
struct PairImpulses {
  Vec3<F> impulse;             ///< On a; b gets the opposite.
  Vec3<F> moment_a, moment_b;  ///< On each body, about its centre.
  F load;                      ///< The impulse along the normal.
};

}  // namespace throng::detail
