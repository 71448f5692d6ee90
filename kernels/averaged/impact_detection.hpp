// Which points are solved as rigid impacts, and not by the soft contact.
//
// One number tells, a pair's *impact limit*. If it is negative, it is the normal velocity below which a point hits. If
// it is positive, the pair has no restitution and is not of a cluster, and it is how deep a point may sink before that
// counts.
#pragma once

#include "core/algebra.hpp"
#include "kernels/averaged/averaged.hpp"
#include "kernels/common/contact_laws.hpp"
#include "kernels/common/tolerances.hpp"

namespace throng::detail {

/// The impact limit of a pair that never hits.
inline constexpr float no_impact = -1e30F;

/// `pressing` is the speed that the pair's load would give it in a substep. A weaker blow does not open the contact, so
/// the bodies only shake. `cluster` is the number of bodies in the larger cluster of its two.
template <Lanes F>
F impact_limit_of(float restitution_threshold, const F& restitution, const F& speed_scale, const F& pressing,
                  const F& cluster) {
  const F blow = speed_scale * F(tuning::blow_speed);
  const F speed = select(restitution > F(0), bounce_speed(restitution_threshold, speed_scale), blow) + pressing;
  return select(restitution > F(0) || (cluster > F(1) && cluster <= F(float{tuning::greatest_cluster})),
                -max(speed, F(tiny)), size_for(speed_scale) * tuning::sinking_depth);
}

/// A point hits if its normal velocity is lower.
template <Lanes F>
F impact_velocity(const F& limit, const F& speed_scale) {
  return select(limit < F(0), limit, speed_scale * -tuning::bounce_speed);
}

/// Whether a point touches within this substep, fast enough, and would sink too deep within two.
template <Lanes F>
Mask<F> is_impact(const PassTerms& terms, const Approach<F>& approach, const F& limit, const F& speed_scale) {
  const auto& [gap, velocity] = approach;
  const F travel = velocity * terms.substep;
  return velocity < impact_velocity(limit, speed_scale) && gap + travel < F(0) &&
         min(gap, F(0)) + travel + travel < -limit;
}

/// Whether a point could be an impact in the next substep, allowing for its speed to double.
template <Lanes F>
Mask<F> may_hit_next(const PassTerms& terms, const Approach<F>& approach, const F& limit, const F& speed_scale) {
  const auto& [gap, velocity] = approach;
  return velocity + velocity < impact_velocity(limit, speed_scale) &&
         gap + velocity * (4 * terms.substep) < min(-limit, F(0));
}

}  // namespace throng::detail
