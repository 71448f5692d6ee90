#include "solver/averaged/impact.hpp"

#include <algorithm>

#include "core/tuning/solver.hpp"
#include "core/tuning/wedging.hpp"
#include "kernels/averaged/impact_detection.hpp"

namespace throng::detail {
namespace {

/// How fast a pair may close because its cluster settles onto its contacts. That is no blow: they must take its weight.
/// If one body ran into the other from the start of the round, only the forces that press the pair count.
float settling_speed(const ContactView& contact, const SolverState& state, const PassTerms& terms) {
  using Motion = BodyMotion<Pack>;
  const std::uint32_t a = contact.pair.a;
  const std::uint32_t b = contact.pair.b;
  const Vec3f of_a = state.of_body(a, &Motion::start_velocity);
  const Vec3f of_b = state.of_body(b, &Motion::start_velocity);
  const Vec3f velocity =
      contact.relative(0, of_a, state.of_body(a, &Motion::start_spin), of_b, state.of_body(b, &Motion::start_spin));
  const bool struck = -dot(contact.normal, velocity) > std::max(contact.pair.grip.speed_scale * tuning::blow_speed,
                                                                std::min(length(of_a), length(of_b)));
  const auto pull_on = [&](std::uint32_t body) {
    const Vec3f kick = state.of_body(body, &Motion::kick);
    return struck ? abs(dot(contact.normal, kick)) : length(kick);
  };
  return 2 * std::max(pull_on(a), pull_on(b)) * static_cast<float>(terms.substeps);
}

float tolerance_of(const Impact& impact) {
  if (impact.pair.restitution == 0)
    return impact.speed * (impact.spreads ? tuning::blow_tolerance : tuning::crowded_tolerance);
  const float loss =
      std::min(impact.speed, impact.pair.grip.speed_scale * tuning::lossy_speed) * (1 - impact.pair.restitution);
  return impact.speed * tuning::bounce_tolerance + loss * tuning::lossy_tolerance;
}

/// What forces and the warm starts of its contacts are predicted to add to a body's velocity in this substep.
Vec3f gain_of(std::uint32_t body, const SolverState& state) {
  return state.predictions[body].velocity - (state.of_body(body, &BodyMotion<Pack>::start_velocity) +
                                             state.of_body(body, &BodyMotion<Pack>::velocity_change));
}

}  // namespace

Impact impact_of(const ContactView& contact, const SolverState& state, const PassTerms& terms) {
  const Prediction<float>& a = state.predictions[contact.pair.a];
  const Prediction<float>& b = state.predictions[contact.pair.b];
  const float by_forces = dot(contact.normal, state.of_body(contact.pair.a, &BodyMotion<Pack>::kick)) -
                          dot(contact.normal, state.of_body(contact.pair.b, &BodyMotion<Pack>::kick));
  const bool bounces = contact.pair.restitution > 0;
  // Loads push as forces do. If what they add were bounced, a deep bed would feed on its own weight and never rest.
  const float kick =
      bounces ? dot(contact.normal, gain_of(contact.pair.a, state) - gain_of(contact.pair.b, state)) : by_forces;
  const bool spreads = !bounces && contact.impact_limit < 0;
  const float settling = spreads ? settling_speed(contact, state, terms) : 0;
  const float least_speed = settling - impact_velocity(contact.impact_limit, contact.pair.grip.speed_scale);
  Impact impact{.pair = contact.pair,
                .normal = contact.normal,
                .arm_a = contact.arm_a,
                .arm_b = contact.arm_b,
                .belt = contact.belt};
  for (int i = 0; i < contact.count; ++i) {
    const Approach<float> approach = contact.approach(i, a, b);
    const float speed = -approach.velocity;
    const float gap = std::max(approach.gap, 0.0F);
    // What forces add in this substep does not count, or a body at rest would hop.
    const bool hits = speed + std::min(kick, 0.0F) > least_speed && gap < speed * terms.substep;
    if (hits) {
      impact.when = std::min(impact.when, gap / (speed * terms.substep));
      impact.speed = std::max(impact.speed, speed);
    }
    if (hits || !bounces) {
      impact.points[impact.count++] = {
          .index = i, .offset = contact.points[i].offset, .gap = hits ? 0 : gap, .impulse = {}};
    }
  }
  impact.spreads = spreads;
  impact.of_balls = bounces && contact.round;
  impact.tolerance =
      tolerance_of(impact) + tuning::loaded_bounce_tolerance * (1 - contact.pair.restitution) * abs(kick - by_forces);
  // The contact pass can take over what a slow one passes on.
  impact.disturbs = contact.impact_limit < 0 || 2 * impact.speed * terms.substep > contact.impact_limit;
  // The predicted velocity is that of the substep's end. Bouncing it as it is would make a ball climb.
  impact.lag = bounces ? kick * (impact.when - 1) : 0;
  impact.travel_a = a.travel + a.velocity * (impact.when * terms.substep);
  return impact;
}

void push_after(float delay, const Wrench<float>& impulse, std::uint32_t body, SolverState& state) {
  if (!state.movable(body)) return;
  const Vec3f velocity = impulse.linear * state.of_body(body, &BodyMotion<Pack>::inverse_mass);
  const Vec3f spin = state.of_body(body, &BodyMotion<Pack>::inverse_inertia) * impulse.angular;
  state.add_velocity(body, velocity);
  state.add_spin(body, spin);
  state.add_travel(body, velocity * -delay);
  state.add_turn(body, spin * -delay);
}

void apply_impact(const Impact& impact, float substep, SolverState& state) {
  const auto [on_a, on_b] = wrenches_of(impact);
  push_after(impact.when * substep, on_a, impact.pair.a, state);
  push_after(impact.when * substep, on_b, impact.pair.b, state);
}

}  // namespace throng::detail
