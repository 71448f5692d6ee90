// The averaged pass for balls against balls and planes, in world axes.
#pragma once

#include "core/target.hpp"
#include "kernels/averaged/impact_detection.hpp"
#include "kernels/averaged/soft_contact.hpp"

namespace throng::detail::THRONG_TARGET {

inline Floats reciprocal_or_zero(Floats x) { return select(x > 0.0F, 1.0F / x, Floats(0)); }

/// A ball's K is diagonal: 1/m along the normal, and 1/m + r²/I across it.
inline void prepare_pairs(RoundBlock& block, int lane, const SplitMass<Floats>& a, const SplitMass<Floats>& b) {
  const Floats radius_a = load(block.radius_a, lane);
  const Floats radius_b = load(block.radius_b, lane);
  const Floats along = a.inverse_mass + b.inverse_mass;
  const Floats across = along + radius_a * radius_a * a.inverse_inertia.xx + radius_b * radius_b * b.inverse_inertia.xx;
  store(block.normal_mass, lane, reciprocal_or_zero(along));
  store(block.tangent_mass, lane, reciprocal_or_zero(across));
  store(block.total, lane, {});
  store(block.transient, lane, 0.0F);
}

inline PairImpulses<Floats> present_impulses(const RoundBlock& block, int lane) {
  const Vec3<Floats> normal = load(block.normal, lane);
  const Vec3<Floats> impulse = load(block.impulse, lane);
  const Vec3<Floats> moment = cross(impulse, normal);
  return {impulse, moment * load(block.radius_a, lane), moment * load(block.radius_b, lane), dot(impulse, normal)};
}

inline Floats normal_impulse(const RoundBlock& block, int /*point*/, int lane) {
  return dot(load(block.impulse, lane), load(block.normal, lane));
}

/// The impulses that a push along the normal gives the two bodies.
inline PairImpulses<Floats> pushes_on_bodies(const RoundBlock& block, int lane, const Array<Floats, 1>& pushes) {
  return {load(block.normal, lane) * pushes[0], {}, {}, pushes[0]};
}

struct RoundMotion {
  Approach<Floats> approach;
  Vec3<Floats> slip;
};

inline RoundMotion relative_motion(const RoundBlock& block, int lane, const Prediction<Floats>& a,
                                   const Prediction<Floats>& b) {
  const Vec3<Floats> normal = load(block.normal, lane);
  const Vec3<Floats> velocity = a.velocity - b.velocity;
  const Vec3<Floats> rim = a.spin * load(block.radius_a, lane) + b.spin * load(block.radius_b, lane);
  const Floats normal_velocity = dot(normal, velocity);
  return {{load(block.gap, lane) + dot(normal, a.travel - b.travel), normal_velocity},
          velocity - normal * normal_velocity + cross(normal, rim)};
}

inline Approach<Floats> approach_at(const RoundBlock& /*block*/, int /*point*/, int /*lane*/,
                                    const RoundMotion& motion) {
  return motion.approach;
}

/// Returns the lanes that may hit in the next substep.
template <bool Friction>
Bools solve_pairs(RoundBlock& block, int lane, const PassTerms& terms, const RoundMotion& motion) {
  const Vec3<Floats> normal = load(block.normal, lane);
  const Grip<Floats> grip = load(block.grip, lane);
  const Vec3<Floats> old = load(block.impulse, lane);
  const Floats old_load = dot(old, normal);
  const Floats transient = load(block.transient, lane);
  const Floats mass = load(block.normal_mass, lane);
  const Floats excess = excess_impulse(terms, motion.approach, mass, old_load, load(block.push_speed, lane), transient);
  const Floats new_load = max(old_load - excess, Floats(0));
  Vec3<Floats> impulse = normal * new_load;

  if constexpr (Friction) {
    const Vec3<Floats> hold = old - normal * old_load - motion.slip * load(block.tangent_mass, lane);
    impulse += hold * friction_share(grip, dot(hold, hold), dot(motion.slip, motion.slip), new_load);
  }
  store(block.transient, lane, next_transient(terms, transient, new_load - old_load, mass, grip.speed_scale));
  store(block.impulse, lane, impulse);
  store(block.total, lane, load(block.total, lane) + impulse);
  return may_hit_next(terms, motion.approach, load(block.phased.impact_limit, lane),
                      load(block.grip.speed_scale, lane));
}

inline void finish_pairs(RoundBlock& block, int lane) {
  const Vec3<Floats> impulse = load(block.impulse, lane);
  store(block.impulse, lane,
        impulse * lasting_share(dot(impulse, load(block.normal, lane)), load(block.transient, lane)));
}

}  // namespace throng::detail::THRONG_TARGET
