// The averaged pass for patches of one to four points. Within a patch all points push at once, and then all take
// friction at once. Points that pushed in turn would make its stiffness unsymmetric, and that feeds energy in.
#pragma once

#include "core/target.hpp"
#include "kernels/averaged/impact_detection.hpp"
#include "kernels/averaged/patch_motion.hpp"
#include "kernels/averaged/soft_contact.hpp"

namespace throng::detail::THRONG_TARGET {

/// Adds to `motion` the sliding that changes of the normal impulses cause, so that friction sees it.
template <int Points>
void add_sliding(const PatchBlock<Points>& block, int lane, const Array<Floats, Points>& changes, PatchMotion& motion) {
  auto& [velocity, spin] = motion.velocity;
  if constexpr (Points == 1) {
    velocity += load(block.response.normal_column, lane) * changes[0];
  } else {
#pragma GCC unroll 4
    for (int i = 0; i < Points; ++i) {
      const Sliding<Floats> sliding = load(block.response.slidings[i], lane);
      velocity.y += sliding.y * changes[i];
      velocity.z += sliding.z * changes[i];
      spin.x += sliding.spin * changes[i];
    }
  }
}

/// One projected step of friction: λt − mass·slip, shortened to the cone that the normal impulse, its x, gives.
inline Vec3<Floats> friction_step(const Grip<Floats>& grip, Floats mass, const Vec3<Floats>& impulse,
                                  const Vec3<Floats>& slip) {
  const Vec3<Floats> hold = impulse - slip * mass;
  const Floats share =
      friction_share(grip, hold.y * hold.y + hold.z * hold.z, slip.y * slip.y + slip.z * slip.z, impulse.x);
  return {impulse.x, hold.y * share, hold.z * share};
}

template <int Points>
void solve_friction(PatchBlock<Points>& block, int lane, const PatchMotion& motion) {
  const Grip<Floats> grip = load(block.grip, lane);
  const Floats mass = load(block.tangent_mass, lane);
  const Twist velocity = motion.velocity;
#pragma GCC unroll 4
  for (int i = 0; i < Points; ++i) {
    PatchPoint<Pack>& point = block.points[i];
    const Vec3<Floats> impulse =
        friction_step(grip, mass, load(point.impulse, lane), at_point(block, i, lane, velocity));
    store(point.impulse.y, lane, impulse.y);
    store(point.impulse.z, lane, impulse.z);
    store(point.total.y, lane, load(point.total.y, lane) + impulse.y);
    store(point.total.z, lane, load(point.total.z, lane) + impulse.z);
  }
}

/// Solves the normal impulses, and leaves friction to `solve_friction`. Returns the lanes that may hit in the next
/// substep.
template <bool Friction, int Points>
  requires(Points > 1)
Bools solve_pairs(PatchBlock<Points>& block, int lane, const PassTerms& terms, PatchMotion& motion) {
  Approach<Floats> worst;  // It may be of no one point, which only has the block looked at in vain.
  Array<Floats, Points> excesses;
  Array<Floats, Points> trials;
#pragma GCC unroll 4
  for (int i = 0; i < Points; ++i) {
    const PatchPoint<Pack>& point = block.points[i];
    const Approach<Floats> approach = approach_at(block, i, lane, motion);
    worst = i == 0 ? approach : Approach<Floats>{min(approach.gap, worst.gap), min(approach.velocity, worst.velocity)};
    const Floats old = load(point.impulse.x, lane);
    excesses[i] = excess_impulse(terms, approach, load(point.normal_mass, lane), old, load(block.push_speed, lane),
                                 load(point.transient, lane));
    trials[i] = -min(excesses[i], old);
  }

  // A second Jacobi iteration wins back most of what sharing the mass has cost, and is still symmetric.
  Array<Floats, Points> changes;
#pragma GCC unroll 4
  for (int i = 0; i < Points; ++i) {
    PatchPoint<Pack>& point = block.points[i];
    Floats opening = load(block.response.opening(i, 0), lane) * trials[0];
#pragma GCC unroll 4
    for (int j = 1; j < Points; ++j) opening += load(block.response.opening(i, j), lane) * trials[j];
    const Floats old = load(point.impulse.x, lane);
    const Floats mass = load(point.normal_mass, lane);
    const Floats push = max(old + (trials[i] - (excesses[i] + opening * mass)), Floats(0));
    changes[i] = push - old;
    store(point.impulse.x, lane, push);
    store(point.total.x, lane, load(point.total.x, lane) + push);
    store(point.transient, lane,
          next_transient(terms, load(point.transient, lane), changes[i], mass, load(block.grip.speed_scale, lane)));
    if constexpr (!Friction) {
      store(point.impulse.y, lane, 0.0F);
      store(point.impulse.z, lane, 0.0F);
    }
  }
  add_sliding(block, lane, changes, motion);
  return may_hit_next(terms, worst, load(block.phased.impact_limit, lane), load(block.grip.speed_scale, lane));
}

/// λ − K⁻¹·error, which removes the whole error at once, if static friction can give that; and `otherwise` if not.
inline Vec3<Floats> try_to_stick(const Sym3<Floats>& inverse, const Grip<Floats>& grip, const Vec3<Floats>& old,
                                 const Vec3<Floats>& error, const Vec3<Floats>& otherwise) {
  const Vec3<Floats> stuck = old - inverse * error;
  const Bools holds = stuck.x > 0.0F && can_hold(grip, stuck.y * stuck.y + stuck.z * stuck.z, stuck.x);
  return select(holds && inverse.xx > 0.0F, stuck, otherwise);
}

/// A lone point is solved whole, since only it can stick exactly: among several, the next would undo that.
template <bool Friction>
Bools solve_pairs(PatchBlock<1>& block, int lane, const PassTerms& terms, const PatchMotion& motion) {
  PatchPoint<Pack>& point = block.points[0];
  const Grip<Floats> grip = load(block.grip, lane);
  const Vec3<Floats> old = load(point.impulse, lane);
  const Approach<Floats> approach = approach_at(block, 0, lane, motion);
  const Floats transient = load(point.transient, lane);
  const Floats mass = load(point.normal_mass, lane);
  const Floats excess = excess_impulse(terms, approach, mass, old.x, load(block.push_speed, lane), transient);

  Vec3<Floats> impulse{max(old.x - excess, Floats(0)), 0.0F, 0.0F};
  if constexpr (Friction) {
    const Vec3<Floats> column = load(block.response.normal_column, lane);
    const Vec3<Floats> error{excess * column.x, motion.velocity.linear.y, motion.velocity.linear.z};
    impulse = friction_step(grip, load(block.tangent_mass, lane), {impulse.x, old.y, old.z},
                            error + column * (impulse.x - old.x));
    impulse = try_to_stick(load(block.response.inverse, lane), grip, old, error, impulse);
  }
  store(point.transient, lane, next_transient(terms, transient, impulse.x - old.x, mass, grip.speed_scale));
  store(point.impulse, lane, impulse);
  store(point.total, lane, load(point.total, lane) + impulse);
  return may_hit_next(terms, approach, load(block.phased.impact_limit, lane), load(block.grip.speed_scale, lane));
}

template <int Points>
void finish_pairs(PatchBlock<Points>& block, int lane) {
  const Frame<Floats> basis = basis_of(block, lane);
  for (PatchPoint<Pack>& point : block.points) {
    const Vec3<Floats> impulse = load(point.impulse, lane);
    store(point.impulse, lane, basis.to_world(impulse * lasting_share(impulse.x, load(point.transient, lane))));
    store(point.total, lane, basis.to_world(load(point.total, lane)));
  }
}

}  // namespace throng::detail::THRONG_TARGET
