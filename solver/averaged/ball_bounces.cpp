#include "solver/averaged/ball_bounces.hpp"

#include <algorithm>
#include <tuple>

#include "core/tuning/solver.hpp"

namespace throng::detail {
namespace {

/// With the effective masses mn along the normal and mt across it, λn = (1 + e)·mn·speed. Friction gives what it can of
/// −mt·slip.
Vec3f bounce_impulse(const Impact& impact, const SolverState& state) {
  using Motion = BodyMotion<Pack>;
  const std::uint32_t a = impact.pair.a;
  const std::uint32_t b = impact.pair.b;
  const float along = state.of_body(a, &Motion::inverse_mass) + state.of_body(b, &Motion::inverse_mass);
  const float across = along + dot(impact.arm_a, impact.arm_a) * state.of_body(a, &Motion::inverse_inertia).xx +
                       dot(impact.arm_b, impact.arm_b) * state.of_body(b, &Motion::inverse_inertia).xx;
  const Prediction<float>& of_a = state.predictions[a];
  const Prediction<float>& of_b = state.predictions[b];
  const Vec3f velocity =
      (of_a.velocity - of_b.velocity - impact.belt) + (cross(of_a.spin, impact.arm_a) - cross(of_b.spin, impact.arm_b));
  const float push = (1 + impact.pair.restitution) * std::max(impact.speed - impact.lag, 0.0F) / along;
  return impact.normal * push +
         coulomb_friction(impact.pair.grip, {}, tangential(velocity, impact.normal), 1 / across, push);
}

/// Sorts the group by time if it may.
bool come_in_turn(std::span<Impact*> group) {
  if (group.size() > tuning::most_bounces_in_turn || !std::ranges::all_of(group, &Impact::of_balls)) return false;
  // With a tie the order still counts, in the sums of the other solver.
  std::ranges::sort(group, {}, [](const Impact* impact) {
    return std::tuple(impact->when, impact->pair.name_a, impact->pair.name_b);
  });
  const auto at_once = [](const Impact* first, const Impact* next) {
    return next->when - first->when < tuning::simultaneous_bounces;
  };
  return std::ranges::adjacent_find(group, at_once) == group.end();
}

void bounce_in_turn(std::span<Impact* const> group, SolverState& state, float substep) {
  for (std::size_t i = 0; i < group.size(); ++i) {
    Impact& impact = *group[i];
    const auto has_moved_a_body = [&](const Impact* earlier) {
      const auto shares = [&](std::uint32_t body) {
        return (body == impact.pair.a || body == impact.pair.b) && state.movable(body);
      };
      return earlier->disturbs && (shares(earlier->pair.a) || shares(earlier->pair.b));
    };
    impact.disturbs = std::ranges::none_of(group.first(i), has_moved_a_body);
    if (!impact.disturbs) continue;
    impact.points[0].impulse = bounce_impulse(impact, state);
    apply_impact(impact, substep, state);
  }
}

}  // namespace

std::span<Impact*> bounce_balls(std::span<Impact*> impacts, SolverState& state, float substep) {
  std::size_t left = 0;
  for (std::size_t first = 0, end = 0; first < impacts.size(); first = end) {
    while (end < impacts.size() && impacts[end]->group == impacts[first]->group) ++end;
    const std::span<Impact*> group = impacts.subspan(first, end - first);
    if (come_in_turn(group)) {
      bounce_in_turn(group, state, substep);
    } else {
      for (Impact*& impact : group) std::swap(impacts[left++], impact);
    }
  }
  return impacts.first(left);
}

}  // namespace throng::detail
