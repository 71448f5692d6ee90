// How long a piece and its substeps may be, under the contacts of `penalty` or `barrier`.
#pragma once

#include "core/tuning/methods.hpp"
#include "kernels/averaged/patch_motion.hpp"
#include "kernels/averaged/round_contact.hpp"
#include "kernels/methods/forces/spring_laws.hpp"

namespace throng::detail::THRONG_TARGET {

inline constexpr float forever = 1e30F;

/// Gathers the limits of a register's worth of pairs at a time.
template <bool Barrier>
class LimitFinder {
 public:
  LimitFinder(const SpringLaw& law, const LimitTerms& terms) : law_(law), terms_(terms) {}

  template <class Block>
  void add(Block& block, const PairNotes& notes, int lane, const SplitMass<float>* masses,
           const Prediction<float>* predictions) {
    const SplitMass<Floats> mass_a = gather(masses, block.a, lane);
    const SplitMass<Floats> mass_b = gather(masses, block.b, lane);
    const Floats mass = reciprocal_or_zero(mass_a.inverse_mass / max(mass_a.company, Floats(1)) +
                                           mass_b.inverse_mass / max(mass_b.company, Floats(1)));
    const Bools moves = mass > 0.0F;
    const Floats speed_scale = load(block.grip.speed_scale, lane);
    const Floats restitution = load(notes.restitution, lane);
    const Floats coefficient = Law::coefficient_for(law_, mass, speed_scale, restitution);
    const Law spring(law_, select(moves, coefficient, Floats(0)), speed_scale);
    store(block.phased.spring_coefficient, lane, spring.coefficient);

    const Prediction<Floats> a = gather(predictions, block.a, lane);
    const Prediction<Floats> b = gather(predictions, block.b, lane);
    const auto motion = relative_motion(block, lane, a, b);
    const Drift drift = drift_of(block, notes, lane, a, b);
    const Floats sharing = max(max(mass_a.company, mass_b.company), Floats(1));
    Floats crowd = 0.0F;  // A bound on ω² = k/m of any vibration of the crowd through this pair.
    Floats alone = 0.0F;  // ω² of its stiffest point, with the bodies' whole masses.
    for (int point = 0; point < Block::point_count; ++point) {
      const Approach<Floats> approach = approach_at(block, point, lane, motion);
      const Floats closing = max(-approach.velocity, Floats(tiny));
      const Floats deepest = deepest_gap(spring, approach.gap, closing, mass);
      const Floats normal_mass = load(point_of(block, point).normal_mass, lane);
      const Floats frequency_squared = spring.stiffness(deepest) * reciprocal_or_zero(normal_mass);
      crowd += frequency_squared;
      alone = max(alone, frequency_squared / sharing);

      // A point that is far away ends the piece before it can arrive. By then the pair may close along another normal.
      const Floats linear = linear_time(drift, restitution, max(spring.size, approach.gap), closing);
      const Floats arrival = (approach.gap - spring.range) / max(closing, drift.passing + drift.swing);
      lower(piece_, moves, max(linear, arrival - linear * 0.5F));
      if constexpr (Barrier) {
        lower(clearance_, moves, approach.gap / spring.floor);
        lower(substep_, moves && deepest <= spring.floor,
              spring.floor * tuning::barrier_floor_travel / max(closing, speed_scale * tuning::barrier_floor_speed));
      }
    }
    const Floats phase =
        tuning::spring_plastic_phase + (tuning::spring_elastic_phase - tuning::spring_plastic_phase) * restitution;
    lower(stable_substep_, crowd > 0.0F, min(tuning::spring_crowd_phase / sqrt(crowd), phase / sqrt(alone)));
  }

  [[nodiscard]] SpringLimits limits() const {
    return {least_lane(piece_), least_lane(stable_substep_), least_lane(min(stable_substep_, substep_)),
            least_lane(clearance_)};
  }

 private:
  using Law = Spring<Floats, Barrier>;

  static void lower(Floats& least, Bools counts, Floats value) {
    least = select(counts && value < least, value, least);
  }

  /// The least gap that a point may reach in the piece. A barrier stops the energy E at a gap smaller by exp(E/ρ).
  /// Twice the pair's energy allows for the bodies behind it.
  [[nodiscard]] Floats deepest_gap(const Law& spring, Floats gap, Floats closing, Floats mass) const {
    const Floats x = min(mass * closing * closing / max(spring.coefficient, Floats(tiny * tiny)), Floats(1e6F));
    const Floats growth = 1.0F + x * (1.0F + x * (0.5F + x * (1.0F / 6)));
    return max(gap - closing * terms_.dt, min(gap, spring.range) / growth);
  }

  /// The motion that takes a pair off its present points. Sliding along a plane, or a ball's spin, does not count.
  struct Drift {
    Floats passing;         ///< m/s, of the centres.
    Floats swing = 0.0F;    ///< m/s, of the points about the centres.
    Floats bending = 0.0F;  ///< m/s²: half of the points' acceleration.
  };

  template <class Block>
  [[nodiscard]] Drift drift_of(const Block& block, const PairNotes& notes, int lane, const Prediction<Floats>& a,
                               const Prediction<Floats>& b) const {
    Pack curved;
    for (int i = lane; i < lane + width; ++i) curved[i] = notes.name_b[i] >= terms_.first_plane_name ? 0.0F : 1.0F;
    const Floats passing = max(length(a.velocity - b.velocity) * load(curved, lane), Floats(tiny));
    if constexpr (std::is_same_v<Block, RoundBlock>) {
      return {passing};
    } else {
      const Floats spin_a = length(a.spin);
      const Floats spin_b = length(b.spin);
      const Floats swing_a = spin_a * length(load(block.arm_a, lane));
      const Floats swing_b = spin_b * length(load(block.arm_b, lane));
      return {passing, swing_a + swing_b, (spin_a * swing_a + spin_b * swing_b) * 0.5F + min(spin_a, spin_b) * passing};
    }
  }

  /// The time for which a point's gap is right to first order.
  [[nodiscard]] Floats linear_time(const Drift& drift, Floats restitution, Floats size, Floats closing) const {
    const Floats travel = size * tuning::spring_piece_travel;
    const Floats turning = sqrt(size * tuning::spring_piece_bend / max(drift.bending, Floats(tiny)));
    const Floats drifting =
        min(travel / drift.passing, turning) * (1.0F - tuning::spring_elastic_drift_cut * restitution);
    return min(min(travel, Floats(terms_.margin)) / closing, drifting);
  }

  SpringLaw law_;
  LimitTerms terms_;
  Floats piece_ = forever, stable_substep_ = forever, substep_ = forever, clearance_ = forever;
};

}  // namespace throng::detail::THRONG_TARGET
