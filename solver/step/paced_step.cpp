#include "solver/step/paced_step.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include "core/tuning/pace.hpp"
#include "core/tuning/processes.hpp"
#include "core/tuning/ranks.hpp"
#include "solver/step/stages.hpp"

namespace throng::detail {
namespace {

bool are_many(std::size_t deferred, const BodyTable& bodies) {
  return static_cast<float>(deferred) > tuning::greatest_deferred_share * static_cast<float>(bodies.awake_count());
}

bool has_nearly_all(const BodyTable& bodies) {
  return bodies.awake_count() >= tuning::least_measured_share * (bodies.size() - bodies.resting_count());
}

float deepest_overlap(const SolverState& state) {
  float deepest = std::ranges::max(state.slight_overlaps);
  for (const std::uint32_t body : state.own.items()) {
    if (!state.is_deferred(body)) deepest = std::max(deepest, state.squeezes[body].depth);
  }
  return deepest;
}

}  // namespace

StepStatistics PacedStep::take(Simulation& world, double dt, const Agenda& agenda, ContactMethod& method) {
  world_ = &world;
  BodyTable& bodies = world_->bodies;
  method_ = &method;
  dt_ = dt;
  statistics_ = {};
  tries_to_carry_ = 0;
  made_contacts_ = state_kept_ = split_ = false;
  // Until it rests, a static floor would make one group of all that is on it.
  if (world_->steps_taken == 0) retire_bodies(*world_, false);
  try {
    double done = 0;
    for (const double cut : agenda.cuts) {
      take_between_cuts(world_->time.seconds + done, cut - done, false);
      world_->moved.note_span(bodies);
      sense(*world_);
      operate(*world_, agenda, world_->time.seconds + cut);
      begin_span(*world_);
      done = cut;
    }
    take_between_cuts(world_->time.seconds + done, dt - done, true);
  } catch (const StepError&) {
    put_back(!agenda.cuts.empty());
    throw;
  } catch (...) {
    // Any other error may have come to this rank alone.
    if (world.spread == nullptr) put_back(!agenda.cuts.empty());
    throw;
  }
  if (!state_kept_) world_->contacts.clear();
  if (split_) ledger_.list(*world_, dt, world_->contacts.listed);
  world_->contacts.record.dt = dt;
  statistics_.awake_bodies = bodies.awake_count();
  return statistics_;
}

/// The caller undoes a step that has cuts.
void PacedStep::put_back(bool has_cuts) {
  BodyTable& bodies = world_->bodies;
  bodies.unfocus();
  if (split_ && !has_cuts) at_start_.restore(bodies, world_->machine.team);
  if (!has_cuts) world_->reactions.undo(world_->joints);
  if (made_contacts_) world_->contacts.clear();
  for (const std::uint32_t row : bodies.own_awake_rows().items()) bodies.joined_pace[row] = 0;
}

void PacedStep::take_between_cuts(double start, double length, bool ends_step) {
  BodyTable& bodies = world_->bodies;
  paces_.emplace(world_->settings, length, world_->usual_substep.after(dt_ / world_->settings.substeps).length);
  if (world_->spread != nullptr) world_->spread->balance();
  any_joined_ = false;
  homes_.clear();
  starts_.assign(1, bodies.resting_count());
  const Effort effort = take_span(0, start, ends_step);
  statistics_.rounds += effort.rounds;
  statistics_.substeps += effort.substeps;
  if (!homes_.empty()) go_home();
}

void PacedStep::go_home() {
  std::vector<std::uint32_t> rows;
  if (world_->spread != nullptr) {
    for (const Home& home : homes_) rows.push_back(home.slot);
    rows = world_->spread->rows_of(rows);
  }
  RowSwaps swaps(*world_);
  for (std::size_t i = homes_.size(); i-- > 0;)
    swaps.swap(rows.empty() ? world_->bodies.row_of_slot(homes_[i].slot) : swaps.destination_of(rows[i]),
               homes_[i].row);
  swaps.finish();
}

/// Takes one round's time of this level, for the rows from `first_left()` on.
PacedStep::Effort PacedStep::take_span(int level, double start, bool ends_step) {
  Effort most;
  const auto count = [&](const Effort& effort) {
    most = {std::max(most.rounds, effort.rounds), std::max(most.substeps, effort.substeps)};
  };
  starts_.push_back(std::uint32_t{first_left()});
  while (first_left() < world_->bodies.size()) {
    const Pace pace = world_->machine.team.least(find_paces(level));
    if (pace.level > level) {
      const Effort first = take_span(level + 1, start, false);
      const Effort second = take_span(level + 1, start + paces_->round(level + 1), ends_step);
      count({first.rounds + second.rounds, first.substeps + second.substeps});
      break;
    }
    focus_on(pace, level);
    const bool taken = try_round(pace, start, ends_step);
    world_->bodies.unfocus();
    if (taken) count({1, paces_->substeps(pace)});
  }
  starts_.resize(starts_.size() - 1);
  return most;
}

/// What its group could bear, within the limits that a shake and periodic sides set.
Bearable PacedStep::bearable_by(std::uint32_t row) const {
  const BodyTable& bodies = world_->bodies;
  Bearable bearable = paces_->bearable_by(bodies, row);
  if (!bodies.tag[row].dynamic())
    bearable.round = shorter(bearable.round, world_->drives.longest_round(bodies.id[row]));
  if (!world_->cell.exists()) return bearable;
  const double round = shorter(bearable.round, static_cast<float>(paces_->round(0)));
  const Vec3d travel = (abs(get(bodies.velocity, row)) + abs(world_->settings.gravity) * (0.5 * round)) * round;
  for (const auto axis : each_axis) {
    const double most = tuning::periodic_travel * world_->cell.periods().*axis;
    if (most > 0 && travel.*axis > most)
      bearable.round = shorter(bearable.round, static_cast<float>(round * most / travel.*axis));
  }
  return bearable;
}

/// Fills `pace_of_`, and returns the slowest of this rank's.
Pace PacedStep::find_paces(int level) {
  const BodyTable& bodies = world_->bodies;
  const Share own = bodies.own_among(first_left(), bodies.size());
  world_->machine.halo.fit(pace_of_, own.count, own);
  if (own.size() == 0) return paces_->fastest();
  // Neighbours are mostly of one group, and so can bear the same.
  Bearable last;
  Pace pace = paces_->slowest(last, level);
  if (!any_joined_ && !world_->cell.exists() && world_->drives.movers.empty() &&
      paces_->all_can_bear_anything(bodies, first_left())) {
    std::fill_n(&pace_of_[own.first], own.size(), pace);
    return pace;
  }
  Pace slowest = paces_->fastest();
  for (const std::uint32_t i : own.items()) {
    const Bearable bearable = bearable_by(first_left() + i);
    if (bearable.round != last.round || bearable.substep != last.substep)
      pace = paces_->slowest(last = bearable, level);
    pace_of_[i] = pace;
    if (const auto joined = std::bit_cast<Pace>(bodies.joined_pace[first_left() + i]); joined != Pace{}) {
      pace_of_[i] = paces_->slowest(bearable, std::max<int>(level, joined.level));
      pace_of_[i].rung = std::max(pace_of_[i].rung, joined.rung);
    }
    slowest = std::min(slowest, pace_of_[i]);
  }
  return slowest;
}

void PacedStep::focus_on(Pace pace, int level) {
  BodyTable& bodies = world_->bodies;
  bodies.focus(first_left(), gather(pace));
  if (world_->spread != nullptr) {
    world_->spread->align();
    // Rows have changed ranks, and their paces have not come along. Only those of waiting rows are read.
    if (first_left() + bodies.awake_count() < bodies.size()) find_paces(level);
  }
  world_->clock.book(Phase::sort);
}

/// Moves the bodies of this pace to the first of the rows that are left, and as few others as can be. Returns their
/// end.
std::uint32_t PacedStep::gather(Pace pace) {
  const Team& team = world_->machine.team;
  const Share own = world_->bodies.own_among(first_left(), world_->bodies.size());
  const std::uint32_t count =
      team.sum(static_cast<std::uint32_t>(std::count(pace_of_.data() + own.first, pace_of_.data() + own.end, pace)));
  if (count == own.count) return first_left() + count;

  holes_.clear();
  strays_.clear();
  for (const std::uint32_t i : own.items()) {
    if ((i < count) != (pace_of_[i] == pace)) (i < count ? holes_ : strays_).push_back(i);
  }
  team.pool(holes_);
  team.pool(strays_);
  RowSwaps swaps(*world_);
  for (std::size_t i = 0; i < holes_.size(); ++i) {
    swaps.swap(first_left() + holes_[i], first_left() + strays_[i]);
    if (team.is_alone()) std::swap(pace_of_[holes_[i]], pace_of_[strays_[i]]);
  }
  swaps.finish();
  return first_left() + count;
}

/// One round for the bodies in focus. Returns false if it was given up.
bool PacedStep::try_round(Pace pace, double start, bool ends_step) {
  const BodyTable& bodies = world_->bodies;
  const bool has_most = !state_kept_ && 2 * bodies.awake_count() > bodies.size() - bodies.resting_count();
  Piece round = plan_piece(*world_, has_most ? world_->contacts.state : side_state_, paces_->substeps(pace),
                           paces_->round(pace.level), dt_);
  round.spring_substep = paces_->spring_substep(pace.rung);
  round.damping = Paces::damping(pace);
  round.terms.time = start;
  round.softens = pace.rung > 0;
  round.terms.leads = round.keeps_manifolds = world_->has_frames;

  // Collision detection.
  find_pairs(*world_, round);
  needs_.begin_round();
  if (world_->spread != nullptr && has_nearly_all(bodies))
    world_->spread->note_costs(world_->broad_phase.tile_costs(bodies.own_awake()));
  if (wake_touched_sleepers(*world_, round)) {
    admit_woken();
    return false;
  }
  if (world_->workspace->joint_solver.list(*world_, world_->records)) round.links = &world_->workspace->joint_solver;
  const std::span<const std::uint32_t> neighbours = find_waiting(round);
  if (!made_contacts_ && tries_to_carry_++ < tuning::most_tries_to_carry && needs_.carry_waiting(round, neighbours))
    return false;
  const std::span<const std::uint32_t> joiners =
      needs_.join_waiting(round, pace, neighbours, {pace_of_.begin(), pace_of_.end()});
  any_joined_ = any_joined_ || !neighbours.empty();
  if (!neighbours.empty() && are_many(world_->machine.team.sum(joiners.size()), bodies)) return false;
  made_contacts_ = true;
  make_contacts(*world_, round, *method_);
  for (const std::uint32_t body : joiners) round.state.defer(body);
  needs_.describe_groups(round, pace);
  world_->clock.book(Phase::pace);

  // Masses, and then impacts, a Jacobi pass and a sweep over the joints for each substep: `AveragedSolver::solve`.
  method_->solve(round);
  check_solution(*world_, round);
  const auto [strayed, limited] = needs_.judge(round, *paces_, pace, ends_step);
  const bool kept = !strayed && is_kept(round);
  needs_.hand_out(round, *paces_, kept);
  world_->clock.book(Phase::pace);
  if (!kept) return false;

  statistics_.limited |= limited;
  prevent_tunnelling(*world_, round);
  keep_round(round, ends_step);
  pass_kept_rows(round);
  return true;
}

std::span<const std::uint32_t> PacedStep::find_waiting(const Piece& round) {
  const BodyTable& bodies = world_->bodies;
  if (bodies.first_awake() + bodies.awake_count() == bodies.size()) return {};
  const std::span<std::uint32_t> neighbours = world_->broad_phase.find_waiting(*world_, round.terms, world_->machine);
  if (round.links != nullptr) {
    // The least, so that the order of the tethers plays no part.
    for (const auto [body, row] : round.links->joints().tethers()) neighbours[body] = std::min(neighbours[body], row);
  }
  const Share own = bodies.own_awake();
  const auto exists = [](std::uint32_t row) { return row != BodyTable::no_row; };
  const bool any = world_->machine.team.any(std::ranges::any_of(neighbours.subspan(own.first, own.size()), exists));
  if (any && world_->spread != nullptr) {
    Route route(world_->machine.team);
    for (const std::uint32_t row : neighbours.subspan(own.first, own.size())) {
      if (exists(row) && !bodies.holds(row))
        route.ask(world_->spread->partition().owner_of(row), row - first_left(), row - first_left());
    }
    route.agree();
    route.fetch(pace_of_.data());
  }
  world_->clock.book(Phase::pairs);
  return any ? neighbours : std::span<std::uint32_t>();
}

/// Unless too many bodies are deferred, it lists them all in `deferred_`.
bool PacedStep::is_kept(Piece& round) {
  SolverState& state = round.state;
  deferred_.clear();
  for (std::uint32_t body = state.own.first; !state.deferred.empty() && body < state.own.end; ++body) {
    if (state.deferred[body]) deferred_.push_back(body);
  }
  const std::size_t count = world_->machine.team.sum(deferred_.size());
  if (are_many(count, world_->bodies)) return false;
  if (count == 0) return true;
  world_->machine.team.pool(deferred_);
  for (const std::uint32_t body : deferred_) state.defer(body);
  return true;
}

void PacedStep::keep_round(Piece& round, bool ends_step) {
  BodyTable& bodies = world_->bodies;
  const bool whole_step = round.terms.dt == dt_;
  if (!split_ && (bodies.focused() || !whole_step || !round.state.deferred.empty())) {
    at_start_.take(bodies);
    ledger_.clear();
    split_ = true;
  }
  if (round.links != nullptr) world_->reactions.note(round.links->joints().joints(), world_->joints, split_);
  spared_rows_.begin(bodies);
  const Share own = round.state.own;
  for (const std::uint32_t body : deferred_) {
    if (own.has(body)) spared_rows_.add(bodies.first_awake() + body);
  }
  for (std::uint32_t body = own.first; any_joined_ && body < own.end; ++body) {
    if (!round.state.is_deferred(body)) bodies.joined_pace[bodies.first_awake() + body] = 0;
  }
  spared_rows_.during(bodies, [&] {
    integrate(*world_, round, *method_,
              {.cache_impulses = true, .spend_forces = ends_step, .advance_timers = true, .advance_pace = true});
  });
  const bool stays = whole_step && &round.state == &world_->contacts.state;
  // Gauges and the ledger read where both bodies of a pair have got to.
  if (world_->spread != nullptr && (!stays || world_->processes.gauges.any_at_work()))
    world_->spread->borrow_along(world_->machine.halo.route(), bodies.first_awake());
  read_gauges(*world_, round.state, round.record_over(round.terms.dt));
  if (stays) {
    state_kept_ = true;
  } else {
    ledger_.add(round, ends_step);
    world_->clock.book(Phase::events);
  }
  if (!ends_step) return;
  statistics_.candidate_pairs += world_->broad_phase.pair_count();
  statistics_.overlap = std::max<double>(statistics_.overlap, world_->machine.team.most(deepest_overlap(round.state)));
}

/// Moves `first_left()` past the bodies that have kept the round. The deferred ones go after them.
void PacedStep::pass_kept_rows(const Piece& round) {
  BodyTable& bodies = world_->bodies;
  std::uint32_t end = bodies.first_awake() + bodies.awake_count();
  // A few strays would spoil the leaves of a crowd, so they go back when the step is over.
  if (!deferred_.empty() && round.terms.dt == paces_->round(0)) {
    new_homes_.clear();
    for (const std::uint32_t body : deferred_) {
      if (round.state.own.has(body)) new_homes_.push_back({round.id_of(body).index, bodies.first_awake() + body});
    }
    world_->machine.team.pool(new_homes_);
    for (std::size_t i = new_homes_.size(); i-- > 0;) homes_.push_back(new_homes_[i]);
  }
  RowSwaps swaps(*world_);
  for (std::size_t i = deferred_.size(); i-- > 0;) swaps.swap(bodies.first_awake() + deferred_[i], --end);
  swaps.finish();
  first_left() = end;
}

/// Bodies that wake have lain still until now. So they move past all rows that are ahead in time, to those that are
/// left.
void PacedStep::admit_woken() {
  BodyTable& bodies = world_->bodies;
  if (split_) at_start_.add(bodies, bodies.resting_count(), starts_[0]);
  while (starts_[0] > bodies.resting_count()) {
    --starts_[0];
    for (std::size_t i = 1; i < starts_.size(); ++i) bodies.swap_rows(starts_[i - 1], --starts_[i]);
  }
}

}  // namespace throng::detail
