#include "solver/step/rattling.hpp"

#include <algorithm>

#include "core/tuning/pace.hpp"

namespace throng::detail {

bool Rattling::measure(const Piece& round, RoundGroups& groups) {
  const BodyTable& bodies = round.population.bodies;
  const SolverState& state = round.state;
  bodies_.clear();
  if (state.impact_impulses.size() < tuning::least_crowd / 4) return false;

  float sum = 0;
  for (const ImpactImpulse& impact : state.impact_impulses) {
    // Only between balls does a normal turn as fast as they move, and only they have one point for each bounce.
    const Tag a(impact.name_a);
    const Tag b(impact.name_b);
    if (impact.restitution == 0 || a.kind() != ShapeKind::sphere || b.kind() != ShapeKind::sphere) continue;
    if (bodies_.empty()) bodies_.assign(state.body_count, {});
    const std::uint32_t row_a = bodies.row_of_slot(a.index());
    const std::uint32_t row_b = bodies.row_of_slot(b.index());
    const float turn =
        impact.speed * static_cast<float>(round.terms.dt) / (bodies.radius[row_a] + bodies.radius[row_b]);
    const float strain =
        std::min(turn * impact.restitution * impact.restitution / tuning::rattling_turn, tuning::greatest_rattling);
    for (const std::uint32_t body : {state.body_in(bodies, row_a), state.body_in(bodies, row_b)}) {
      if (body == state.ground()) continue;
      sum -= strain_of(body);
      bodies_[body] = {bodies_[body].bounces + 1, std::max(bodies_[body].strain, strain)};
      sum += strain_of(body);
    }
  }
  if (sum <= float{tuning::least_crowd}) return false;

  groups.find(round);
  sums_.assign(groups.count(), 0);
  for (std::uint32_t body = 0; body < state.body_count; ++body) sums_[groups.of(body)] += strain_of(body);
  return std::ranges::max(sums_) > float{tuning::least_crowd};
}

}  // namespace throng::detail
