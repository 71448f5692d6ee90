#include "solver/step/rattling.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "core/tuning/pace.hpp"

namespace throng::detail {
namespace {

/// One between two ranks is on both.
std::size_t count_impacts(const Piece& round) {
  if (round.machine.team.is_alone()) return round.state.impact_impulses.size();
  const BodyTable& bodies = round.population.bodies;
  const auto is_own = [&](const ImpactImpulse& impact) {
    return bodies.holds(bodies.row_of_slot(Tag(Tag(impact.name_a).dynamic() ? impact.name_a : impact.name_b).index()));
  };
  return round.machine.team.sum(static_cast<std::size_t>(std::ranges::count_if(round.state.impact_impulses, is_own)));
}

}  // namespace

bool Rattling::measure(const Piece& round, RoundGroups& groups) {
  const BodyTable& bodies = round.population.bodies;
  const SolverState& state = round.state;
  const Team& team = round.machine.team;
  bodies_.clear();
  first_ = state.own.first;
  if (count_impacts(round) < tuning::least_crowd / 4) return false;

  constexpr std::uint64_t limit = std::uint64_t{tuning::least_crowd} * units_per_strain;
  std::uint64_t sum = 0;
  for (const ImpactImpulse& impact : state.impact_impulses) {
    // Only between balls does a normal turn as fast as they move, and only they have one point for each bounce.
    const Tag a(impact.name_a);
    const Tag b(impact.name_b);
    if (impact.restitution == 0 || a.kind() != ShapeKind::sphere || b.kind() != ShapeKind::sphere) continue;
    if (bodies_.empty()) bodies_.assign(state.own.size(), {});
    const std::uint32_t row_a = bodies.row_of_slot(a.index());
    const std::uint32_t row_b = bodies.row_of_slot(b.index());
    const float turn =
        impact.speed * static_cast<float>(round.terms.dt) / (bodies.radius[row_a] + bodies.radius[row_b]);
    const float strain =
        std::min(turn * impact.restitution * impact.restitution / tuning::rattling_turn, tuning::greatest_rattling);
    for (const auto& [tag, row] : {std::pair(a, row_a), std::pair(b, row_b)}) {
      const std::uint32_t body = row - bodies.first_awake();
      if (!tag.dynamic() || !state.own.has(body)) continue;
      sum -= units_of(body);
      Bounced& own = bodies_[body - first_];
      own = {own.bounces + 1, std::max(own.strain, strain)};
      sum += units_of(body);
    }
  }
  if (team.sum(sum) <= limit) return false;

  groups.find(round);
  sums_.assign(groups.count(), 0);
  for (const std::uint32_t body : state.own.items()) sums_[groups.of(body)] += units_of(body);
  groups.combine(sums_, std::plus{});
  return team.any(std::ranges::any_of(sums_, [](std::uint64_t of_group) { return of_group > limit; }));
}

}  // namespace throng::detail
