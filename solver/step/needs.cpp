#include "solver/step/needs.hpp"

#include <algorithm>
#include <bit>

#include "core/tuning/joints.hpp"
#include "core/tuning/pace.hpp"
#include "kernels/common/contact_math.hpp"

namespace throng::detail {
namespace {

JointStrain<float> joint_strain_of(const Piece& round, std::uint32_t body) {
  return round.links == nullptr ? JointStrain<float>{} : round.links->strain_of(body);
}

/// `greatest` is the load beyond which a joint counts as jammed.
void sum_up_joints(const Piece& round, std::uint32_t first, std::uint32_t end, float greatest, GroupRound& group) {
  const BodyTable& bodies = round.population.bodies;
  Strains stretch = group.stretch;
  Aabb<double> extent = group.jointed;
  for (std::uint32_t body = first; body < end; ++body) {
    if (!round.links->is_jointed(body)) continue;
    const auto [strain, impulse, effort] = round.links->strain_of(body);
    const float load = impulse * static_cast<float>(round.substeps);
    stretch.add(strain * (load > greatest ? greatest / load : 1));
    // Its joint may have swung it into something that it has no pair with.
    group.may_touch =
        group.may_touch || length(round.state.of_body(body, &BodyMotion<Pack>::extra_travel)) >
                               tuning::deflection_per_round * bodies.colliders[bodies.first_awake() + body].size;
    extent.include(get(bodies.position, bodies.first_awake() + body));
  }
  group.stretch = stretch;
  group.jointed = extent;
}

}  // namespace

void Needs::begin_round() {
  groups_.forget();
  confinement_.forget();
}

void Needs::describe_groups(Piece& round, Pace pace) {
  if (round.state.expects_blows(round.machine.team)) {
    groups_.find(round);
    round.groups = &groups_;
  }
  // The usual springs are too soft to pump up much pressure.
  if (pace.is_stiffened()) round.confined = confinement_.by_body(round, groups_);
}

bool Needs::carry_waiting(const Piece& round, std::span<const std::uint32_t> neighbours) {
  BodyTable& bodies = round.population.bodies;
  if (neighbours.empty()) return false;
  groups_.find(round);
  meetings_.clear();
  for (const std::uint32_t body : bodies.own_awake().items()) {
    if (neighbours[body] != BodyTable::no_row) meetings_.push_back({groups_.of(body), neighbours[body]});
  }
  groups_.pool(meetings_);
  std::ranges::sort(meetings_);
  meetings_.resize(meetings_.size() - std::ranges::unique(meetings_).size());

  groups_.measure(sizes_);
  carried_.clear();
  for (std::span<const Meeting> left = meetings_.first(meetings_.size()); !left.empty();) {
    const std::span own(left.begin(), std::ranges::upper_bound(left, left[0].set, {}, &Meeting::set));
    left = left.subspan(own.size());
    if (!GroupRound::can_carry(sizes_[own[0].set], own.size())) continue;
    for (const Meeting& meeting : own) carried_.push_back(meeting.waiting_row);
  }
  round.machine.team.pool(carried_);
  bool carried = false;
  for (const std::uint32_t row : carried_) {
    if (!bodies.holds(row) || bodies.pace.longest_substep[row] > 0) continue;
    bodies.pace.longest_round[row] = any_round;
    carried = true;
  }
  return round.machine.team.any(carried);
}

std::span<const std::uint32_t> Needs::join_waiting(const Piece& round, Pace pace,
                                                   std::span<const std::uint32_t> neighbours,
                                                   std::span<const Pace> pace_of) {
  BodyTable& bodies = round.population.bodies;
  if (neighbours.empty()) return {};
  groups_.find(round);
  joined_paces_.assign(groups_.count(), pace);
  // One level is enough for now. In half the time, the two may be too far apart to meet.
  const Pace next_level{static_cast<std::uint8_t>(pace.level + 1), 0};
  for (const std::uint32_t body : bodies.own_awake().items()) {
    if (neighbours[body] == BodyTable::no_row) continue;
    Pace& own = joined_paces_[groups_.of(body)];
    own = std::max(own, std::min(pace_of[neighbours[body] - bodies.first_awake()], next_level));
  }
  groups_.combine(joined_paces_, std::ranges::max);
  joiners_.clear();
  for (const std::uint32_t body : bodies.own_awake().items()) {
    if (joined_paces_[groups_.of(body)] == pace) continue;
    bodies.joined_pace[bodies.first_awake() + body] = std::bit_cast<std::uint16_t>(joined_paces_[groups_.of(body)]);
    joiners_.push_back(body);
  }
  return joiners_.first(joiners_.size());
}

/// An impact is solved with the inertia and the arms of the round's start, so a body that bounces must turn little.
void Needs::strain_by_bounces(const Piece& round) {
  const BodyTable& bodies = round.population.bodies;
  const Share own = round.state.own;
  const auto raise = [&](std::uint32_t body, float strain) {
    strains_[body].round = std::max(strains_[body].round, strain);
  };
  foreign_walls_.clear();
  for (const ImpactImpulse& impact : round.state.impact_impulses) {
    for (const Tag tag : {Tag(impact.name_a), Tag(impact.name_b)}) {
      if (tag.kind() == ShapeKind::sphere || tag.kind() == ShapeKind::plane) continue;
      const std::uint32_t row = bodies.row_of_slot(tag.index());
      const std::uint32_t body = row - bodies.first_awake();
      // The owner of a dynamic body has the same impact, but not that of a wall.
      if (body >= own.count || (tag.dynamic() && !own.has(body))) continue;
      const float turn =
          tag.dynamic() ? strains_[body].turn : length(get(bodies.spin, row)) * static_cast<float>(round.terms.dt);
      const float strain = turn * impact.restitution * impact.restitution / tuning::bouncing_turn;
      if (own.has(body)) raise(body, strain);
      if (!own.has(body) && strain > 0) foreign_walls_.push_back({body, strain});
    }
  }
  round.machine.team.pool(foreign_walls_);
  for (const auto [body, strain] : foreign_walls_) {
    if (own.has(body)) raise(body, strain);
  }
}

bool Needs::measure(const Piece& round) {
  BodyTable& bodies = round.population.bodies;
  SolverState& state = round.state;
  strains_ = round.machine.scratch<BodyStrain<float>>(blocks_for(state.body_count) * block_size);
  round.machine.for_each_tile(state.own, [&](const Tile& tile, std::size_t /*worker*/) {
    const bool has_links = round.links != nullptr && round.links->has_links(tile);
    round.machine.kernels->integration.measure_strains(
        bodies.run(bodies.first_awake() + tile.first, tile.count), round.terms, state.motions_of(tile),
        has_links ? round.links->ties(tile) : state.tiles[tile.index].pair_weights().counts, &strains_[tile.first]);
  });
  for (std::uint32_t body = 0; round.links != nullptr && body < state.body_count; ++body)
    strains_[body].impulse += round.links->strain_of(body).effort * static_cast<float>(round.substeps);
  // A press brings a load to its group, as weight does.
  round.population.drives.for_each_mover(bodies, [&](std::uint32_t row, const Mover& mover) {
    if (mover.press)
      strains_[row - bodies.first_awake()].impulse = static_cast<float>(length(mover.press->force) * round.terms.dt);
  });
  if (round.population.has_frames) strain_by_bounces(round);
  if (rattling_.measure(round, groups_)) return true;
  // A body on its own is held to the least overlap.
  const float allowed_strain = 1 / sqrt(sqrt(1 + tuning::small_assembly));
  const float allowed = static_cast<float>(round.settings.overlap_tolerance) / sqrt(sqrt(1 + tuning::small_group));
  return round.machine.team.any(std::ranges::any_of(state.own.items(), [&](std::uint32_t body) {
    return max(strains_[body].round, strains_[body].gliding) > 1 || state.squeezes[body].overlap > allowed ||
           joint_strain_of(round, body).strain > allowed_strain ||
           bodies.pace.longest_round[bodies.first_awake() + body] > 0;
  }));
}

/// A group that has the slowest pace, no limits and no strain will keep that pace. In a gas or a fall that is nearly
/// every body, and each is a group of its own.
void Needs::choose_groups(const Piece& round, const Paces& paces, Pace pace) {
  const BodyTable& bodies = round.population.bodies;
  const bool all_are_free = paces.all_can_bear_anything(bodies, bodies.first_awake());
  const auto is_at_ease = [&](std::uint32_t body) {
    const std::uint32_t row = bodies.first_awake() + body;
    return pace == Pace{} && strains_[body].round + strains_[body].gliding + round.state.squeezes[body].overlap == 0 &&
           joint_strain_of(round, body).strain == 0 &&
           (all_are_free ||
            bodies.pace.longest_round[row] + bodies.pace.longest_substep[row] + paces.falling_time(bodies, row) == 0);
  };
  chosen_.reset(groups_);
  for (const std::uint32_t body : round.state.own.items()) {
    if (chosen_.place_of_body(body) == ChosenGroups::no_place && !is_at_ease(body)) chosen_.choose(groups_.of(body));
  }
  chosen_.agree();
  judged_.clear();
  groups_.for_each_run([&](std::uint32_t group, std::uint32_t first, std::uint32_t end) {
    if (chosen_.place_of(group) != ChosenGroups::no_place) judged_.push_back({first, end, chosen_.place_of(group)});
  });
}

void Needs::sum_up(const Piece& round, const Paces& paces) {
  const BodyTable& bodies = round.population.bodies;
  const bool all_are_free = paces.all_can_bear_anything(bodies, bodies.first_awake());
  rounds_.reset(chosen_);
  for (const auto [first, end, place] : judged_) {
    GroupRound group = rounds_.part(place, first / tile_size);  // A copy can stay in registers.
    for (std::uint32_t body = first; body < end; ++body) {
      const std::uint32_t row = bodies.first_awake() + body;
      group.add(strains_[body], bodies.tag[row], bodies.colliders[row].size);
      group.may_touch = group.may_touch || groups_.is_near_resting(body) ||
                        round.state.tiles[body / tile_size].pair_weights().counts[body % tile_size] > 0;
      group.rattling += rattling_.strain_of(body);
      group.waits |= round.state.is_deferred(body);
      if (all_are_free) continue;
      group.add_limits(paces.falling_time(bodies, row), bodies.pace.longest_substep[row], bodies.pace.calm_swings[row]);
    }
    rounds_[place] = group;
  }
  round.population.drives.for_each_mover(bodies, [&](std::uint32_t row, const Mover& mover) {
    const std::uint32_t place = chosen_.place_of_body(row - bodies.first_awake());
    if (place != ChosenGroups::no_place)
      rounds_[place].shaking_round = shorter(rounds_[place].shaking_round, mover.longest_round());
  });
  rounds_.finish();
}

void Needs::sum_up_overlaps(const Piece& round, Pace pace) {
  const float blow_share = pace.is_stiffened() ? tuning::confined_sinking : 0;
  const auto per_tolerance = static_cast<float>(1 / round.settings.overlap_tolerance);
  const auto is_bullet = [&](std::uint32_t body) {
    return body < round.state.body_count && strains_[body].round > tuning::greatest_crowd_deflection;
  };
  const auto jointed_share = [&](std::uint32_t body) {
    return round.links != nullptr && round.links->is_jointed(body) ? tuning::jointed_sinking : 0;
  };
  round.machine.halo.refresh(strains_);
  std::span<const bool> confined;
  if (round.machine.team.any(std::ranges::any_of(rounds_.all(), &GroupRound::is_crowd)))
    confined = confinement_.by_body(round, groups_);

  overlaps_.reset(chosen_);
  for (const auto [first, end, place] : judged_) {
    GroupRound& group = rounds_[place];
    const bool has_bullets = group.ignores_bullets() && group.sudden.worst > tuning::greatest_crowd_deflection;
    const float greatest =
        std::max(tuning::group_leverage * group.impulses, tuning::body_leverage * group.greatest_impulse);
    group.confined = group.is_crowd() && !confined.empty() && confined[first];
    const float confined_share = group.confined ? blow_share : 0;
    Strains overlap = overlaps_.part(place, first / tile_size);
    for (std::uint32_t body = first; body < end; ++body) {
      Squeeze& squeeze = round.state.squeezes[body];
      // A bullet is yet to be clamped, so it will not end where the solver has put it.
      if (has_bullets && (is_bullet(body) || (squeeze.overlap > 0 && is_bullet(squeeze.partner)))) squeeze = {};
      const float load = squeeze.impulse * static_cast<float>(round.substeps);
      const float counted = std::max(squeeze.overlap, squeeze.blow * std::max(confined_share, jointed_share(body)));
      overlap.add(counted * per_tolerance * (load > greatest ? greatest / load : 1));
    }
    overlaps_[place] = overlap;
    if (round.links != nullptr) sum_up_joints(round, first, end, greatest, group);
  }
  overlaps_.finish();
  for (std::uint32_t place = 0; place < chosen_.count(); ++place) rounds_[place].overlap = overlaps_[place];
}

/// A crowd that lands hard between walls is left jammed. Stiffer contacts would not part it, but only raise its loads,
/// which would then seem to call for stiffer ones again.
void Needs::discount_jams(const Piece& round) {
  const BodyTable& bodies = round.population.bodies;
  virials_.reset(chosen_);
  for (const auto [first, end, place] : judged_) {
    if (!rounds_[place].is_crowd()) continue;
    Virial virial = virials_.part(place, first / tile_size);
    for (std::uint32_t body = first; body < end; ++body) {
      const std::uint32_t row = bodies.first_awake() + body;
      if (!bodies.tag[row].dynamic()) continue;
      const Vec3d centre = get(bodies.position, row);
      const float thickness = 2 * bodies.colliders[row].size;
      virial += {round.state.squeezes[body].impulse * thickness, centre, centre};
    }
    virials_[place] = virial;
  }
  virials_.finish();
  for (std::uint32_t place = 0; place < chosen_.count(); ++place) {
    const auto& [sum, low, high] = virials_[place];
    if (sum <= 0) continue;
    const double explained =
        tuning::virial_leverage * rounds_[place].impulses * length(high - low) / (sum * round.substeps);
    if (explained < 1) rounds_[place].overlap.scale(static_cast<float>(explained * explained));
  }
}

Needs::Verdict Needs::judge(const Piece& round, const Paces& paces, Pace pace, bool ends_step) {
  next_paces_.clear();
  if (!measure(round) && pace == Pace{}) return {};
  groups_.find(round);
  choose_groups(round, paces, pace);
  sum_up(round, paces);
  sum_up_overlaps(round, pace);
  if (round.softens) discount_jams(round);

  const auto either = [](Verdict a, Verdict b) { return Verdict{a.strayed || b.strayed, a.limited || b.limited}; };
  Verdict verdict;
  for (const GroupRound& group : rounds_.all()) {
    const GroupPace next = group.waits ? GroupPace{} : next_pace(group, round, paces, pace, ends_step);
    next_paces_.push_back(next);
    verdict = either(verdict, {next.strayed, next.limited});
  }
  for (const auto [first, end, place] : judged_) {
    for (std::uint32_t body = first; next_paces_[place].retakes && body < end; ++body) round.state.defer(body);
  }
  return round.machine.team.reduce(verdict, either);
}

void Needs::hand_out(const Piece& round, const Paces& paces, bool kept) const {
  BodyTable& bodies = round.population.bodies;
  if (next_paces_.empty()) return;
  for (const auto [first, end, place] : judged_) {
    const GroupPace next = next_paces_[place];
    if (rounds_[place].waits || (!kept && !next.retakes)) continue;
    const bool may_carry = next.bearable.round == 0 && rounds_[place].small > 0;
    for (std::uint32_t row = bodies.first_awake() + first; row < bodies.first_awake() + end; ++row) {
      const bool carried = may_carry && paces.falling_time(bodies, row) > 0;
      bodies.pace.longest_round[row] = carried ? any_round : next.bearable.round;
      bodies.pace.longest_substep[row] = next.bearable.substep;
      bodies.pace.calm_swings[row] = next.calm_swings;
    }
  }
}

}  // namespace throng::detail
