// Overlap: how it is removed without leaving speed behind, and how much of it is the fault of soft contacts.
//
// A spring that pushes two bodies apart leaves them moving, unless their load stops them again. So a contact's spring
// may part its pair only as fast as its load can undo. What it may not do is done by shifting the bodies, which gives
// them no speed.
#pragma once

#include "core/target.hpp"
#include "core/tuning/pace.hpp"
#include "kernels/averaged/impact_detection.hpp"
#include "kernels/averaged/patch_motion.hpp"
#include "kernels/averaged/round_contact.hpp"

namespace throng::detail::THRONG_TARGET {

/// Sets a pair's `push_speed` and impact limit, from its warm start. Returns the shift that its bodies need.
template <class Block>
PairImpulses<Floats> limit_speeds(Block& block, int lane, const Preparation& preparation, Floats restitution,
                                  Floats cluster) {
  constexpr int points = Block::point_count;
  const Floats scale = load(block.grip.speed_scale, lane);
  Floats overlap = 0.0F;
  Floats impulse = 0.0F;
  Floats mass = tiny;
  for (int i = 0; i < points; ++i) {
    overlap = max(overlap, -load(point_of(block, i).gap, lane));
    impulse += normal_impulse(block, i, lane);
    mass += load(point_of(block, i).normal_mass, lane);
  }
  const Floats pressing = max(impulse, Floats(0)) / mass;  // The speed that the load would give in a substep.

  store(block.phased.impact_limit, lane,
        impact_limit_of(preparation.restitution_threshold, restitution, scale, pressing, cluster));

  const Softness& softness = preparation.pass->softness;
  const Floats held = pressing * (softness.compliance / softness.spring);
  const Floats recovery = min(scale * tuning::least_recovery +
                                  max(overlap - held, Floats(0)) * tuning::recovery_rate / max(scale, Floats(tiny)),
                              scale * tuning::push_speed);
  store(block.push_speed, lane, min(pressing * tuning::stopping_substeps, recovery));

  const Floats allowed = held * tuning::held_overlaps + size_for(scale) * tuning::overlap_slop;
  if (!any(overlap > allowed)) return {};
  // A shift pulls a limb off its joints, which then give the rest speed. So it only makes up for what the spring lacks.
  const Floats speed = select(cluster == jointed_company, recovery - load(block.push_speed, lane),
                              scale * tuning::shift_speed + overlap * tuning::shift_rate / max(scale, Floats(tiny)));
  Array<Floats, points> pushes;
  for (int i = 0; i < points; ++i) {
    const Floats depth = clamp(-load(point_of(block, i).gap, lane) - allowed, 0.0F, speed * preparation.duration);
    pushes[i] = depth * load(point_of(block, i).normal_mass, lane);
  }
  return pushes_on_bodies(block, lane, pushes);
}

/// A register's worth of pairs at the end of a round. Lengths are shares of each pair's thickness.
template <class T>
struct PairSqueeze {
  T depth;
  T overlap;  ///< The part of it that the load holds, or what it has gained in the round.
  T gain;     ///< All that it has gained.
  T counted;  ///< The share of that which is in `overlap`. See `tuning::crowded_sinking`.
  T impulse;
  /// How much further it will sink, for each kg of either body, if the other cannot give way.
  T sinking_a, sinking_b;
};

/// Overlap that a pair began with, and that no load explains, does not count: no stiffness would have prevented it.
template <class Block>
PairSqueeze<Floats> squeeze_of(const Block& block, int lane, const PassTerms& terms, const Prediction<Floats>& a,
                               const Prediction<Floats>& b) {
  const auto motion = relative_motion(block, lane, a, b);
  const Softness& softness = terms.softness;
  const Floats counted =
      select(load(block.phased.impact_limit, lane) > 0.0F, Floats(tuning::crowded_sinking), Floats(1));
  Floats depth = 0.0F;
  Floats overlap = 0.0F;
  Floats gain = 0.0F;
  Floats impulse = 0.0F;
  Floats transient = 0.0F;
  Floats closing = 0.0F;
  Floats mass = tiny;
  for (int i = 0; i < Block::point_count; ++i) {
    const auto& point = point_of(block, i);
    const auto [last_gap, velocity] = approach_at(block, i, lane, motion);
    // After a bounce, the last substep seems to start inside the other body.
    const Floats gap = last_gap + max(velocity, Floats(0)) * terms.substep;
    const Floats own_impulse = normal_impulse(block, i, lane);
    const Floats own_mass = load(point.normal_mass, lane);
    const Floats held = (own_impulse - load(point.transient, lane)) * (softness.compliance / softness.spring) /
                        max(own_mass, Floats(tiny));
    const Floats gained = min(load(point.gap, lane), Floats(0)) - gap;
    overlap = max(overlap, min(max(held, gained * counted), -gap));
    gain = max(gain, gained);
    depth = max(-gap, depth);
    closing = max(closing, select(gap < 0.0F, -velocity, Floats(0)));
    impulse += own_impulse;
    transient += load(point.transient, lane);
    mass += own_mass;
  }
  // As a dashpot of m/(leak·h), a contact stops the momentum M·v within M·v·leak·h/m. Each body brings the part of the
  // closing speed that is its own.
  const Floats scale = load(block.grip.speed_scale, lane);
  const Floats per_thickness = reciprocal_or_zero(scale * scale);
  const Floats dashpot_share = min(transient / max(impulse, Floats(tiny)), Floats(1));
  const Floats per_momentum = dashpot_share * (softness.leak * terms.substep) / mass * per_thickness;
  const Vec3<Floats> normal = load(block.normal, lane);
  return {depth * per_thickness,
          overlap * per_thickness,
          gain * per_thickness,
          counted,
          impulse,
          clamp(-dot(normal, a.velocity), 0.0F, closing) * per_momentum,
          clamp(dot(normal, b.velocity), 0.0F, closing) * per_momentum};
}

}  // namespace throng::detail::THRONG_TARGET
