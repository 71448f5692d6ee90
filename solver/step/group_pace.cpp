#include "solver/step/group_pace.hpp"

#include <cmath>
#include <numbers>

#include "core/tuning/joints.hpp"
#include "core/tuning/pace.hpp"
#include "kernels/common/tolerances.hpp"

namespace throng::detail {
namespace {

float strain_of(const Strains& strains, float bodies, float allowed_worst) {
  if (strains.worst == 0) return 0;
  return std::max(static_cast<float>(sqrt(sqrt(strains.fourth_powers / bodies))), strains.worst / allowed_worst);
}

/// Under a load, overlap goes with the square of the substep. So that is shortened at once, and lengthened slowly.
void choose_substep(const GroupRound& group, float strain, const Piece& round, GroupPace& next) {
  float& substep = next.bearable.substep;
  // A few bodies that join a crowd do not hold it to their pace, and a body in flight has no load to bear.
  substep = 2 * group.stiffened >= group.bodies && group.pressed > 0 ? group.longest_substep : 0;
  if (strain > 1) {
    const float felt = round.softens ? felt_substep(group.longest_substep, round.spring_substep) : round.spring_substep;
    substep = felt / std::min(sqrt(strain / tuning::aimed_strain), tuning::greatest_tightening);
  }
  if (strain >= tuning::aimed_strain || substep == 0) return;

  const auto extent = static_cast<float>(largest(group.jointed.high - group.jointed.low));
  const float size = std::max(group.least_size, extent * tuning::bobbing_size);
  const float swings = std::max(static_cast<float>(round.substeps) / tuning::swing_substeps,
                                static_cast<float>(round.terms.dt) / (tuning::swing_time * speed_scale(size)));
  next.calm_swings = std::min(group.calm_swings + swings, 1.0F);
  if (next.calm_swings < 1) return;
  const float low_strain = std::max(strain, tuning::least_swing_strain);
  const float growth = 1 + (std::numbers::sqrt2_v<float> - 1) * swings / sqrt(low_strain);
  substep *= std::min(growth, sqrt(tuning::aimed_strain / low_strain));
}

/// The strain of a round goes with its length. Returns 0 if the whole step will do.
float longest_round(float strain, const Paces& paces, Pace pace) {
  if (strain > 1) return static_cast<float>(paces.round(pace.level)) / strain;
  const int level = 2 * strain < tuning::eased_round_strain ? pace.level - 1 : pace.level;
  return level > 0 ? static_cast<float>(paces.round(level)) : 0;
}

}  // namespace

GroupPace next_pace(const GroupRound& group, const Piece& round, const Paces& paces, Pace pace, bool ends_step) {
  const auto count = static_cast<float>(std::max(group.pressed, 1U));
  const bool small = !group.is_crowd();
  const Strains& by_motion = group.ignores_bullets() ? group.sudden_in_crowd : group.sudden;
  const float sudden = group.bodies > 1 || group.may_touch ? strain_of(by_motion, count, tuning::worst_round) : 0;
  const float longest = shorter(group.shaking_round, group.carries_small() ? 0 : group.falling_time);
  const float gliding = !group.driven && 2 * group.gliders > group.pressed ? group.gliding / count : 0;
  const float rattling = small ? 0 : group.rattling / static_cast<float>(group.bodies);
  const float by_round = std::max({std::min(sudden, tuning::greatest_tightening), gliding, rattling});
  const float leeway = group.confined ? 1 : std::min(1 + tuning::agitation_leeway * sudden, tuning::greatest_leeway);
  const auto among = [&](float few) { return count * count / (count + few); };
  // Joints get no leeway, since their errors add up along a chain.
  const float by_stretch = strain_of(group.stretch, among(tuning::small_assembly), tuning::worst_overlap);
  const float by_contacts =
      strain_of(group.overlap, among(tuning::small_group), tuning::worst_overlap * leeway) / leeway;
  const float by_overlap = std::max(by_stretch, by_contacts);

  GroupPace next;
  choose_substep(group, by_overlap, round, next);
  if (next.bearable.substep > 0 && paces.slowest({0, next.bearable.substep}, 0).rung == 0) next.bearable.substep = 0;
  next.bearable.round = shorter(longest, longest_round(by_round, paces, pace));

  if (by_overlap > 1 || by_round > 1) {
    const Pace needed = paces.slowest(next.bearable, pace.level);
    const bool sooner = needed.level > pace.level;
    next.strayed = sooner && sudden > tuning::retaken_strain;
    next.retakes =
        next.strayed || (sooner && small && (pace.level == 0 || by_round > tuning::retaken_strain)) ||
        (needed.rung > pace.rung && (by_contacts > tuning::retaken_strain || by_stretch > tuning::retaken_stretch));
    next.limited = !next.retakes && ((by_overlap > 1 && pace.rung == paces.fastest().rung) ||
                                     (by_round > 1 && pace.level == paces.fastest().level));
  }
  if (small && ends_step && !next.retakes && std::ldexp(sudden, pace.level) < tuning::retaken_strain) {
    next.bearable.round = longest;
  }
  return next;
}

}  // namespace throng::detail
