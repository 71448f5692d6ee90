#include "solver/averaged/impacts.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <tuple>
#include <utility>

#include "core/tuning/solver.hpp"
#include "solver/averaged/ball_bounces.hpp"
#include "solver/contacts/touch.hpp"

namespace throng::detail {

void Impacts::begin(Share bodies, const Machine& machine) {
  solvers_.prepare(machine.workers());
  for (const std::uint32_t body : bounced_bodies_) bounces_of_body_[body] = {};
  bounced_bodies_.clear();
  substeps_begun_ = 0;
  has_room_ = false;
  own_tiles_ = tiles_of(bodies);
  tiles_.fit(own_tiles_);
}

/// A process on its own leaves these two clear from round to round. A rank clears just the bodies that it knows.
void Impacts::make_room(const SolverState& state, const Halo& halo) {
  if (std::exchange(has_room_, true)) return;
  if (!halo.exists()) {
    place_of_body_.resize(state.ground() + 1, ImpactSolver::no_place);
    bounces_of_body_.resize(state.ground() + 1, {});
    return;
  }
  halo.fit(place_of_body_, state.ground() + 1, state.own);
  halo.fit(bounces_of_body_, state.ground() + 1, state.own);
  const auto clear = [&](std::uint32_t body) {
    place_of_body_[body] = ImpactSolver::no_place;
    bounces_of_body_[body] = {};
  };
  halo.for_each_known(state.own, clear);
  clear(state.ground());
}

void Impacts::pool_border(SolverState& state, const Machine& machine) {
  link(state);
  for (const std::uint32_t body : border_.pool(distinct_, companions_.first(companions_.size()), state, machine)) {
    place_of_body_[body] = ImpactSolver::no_place;
    bounces_of_body_[body] = {};
  }
}

/// Leaves out those of squeezed bodies.
template <class Visit>
void Impacts::for_each_found(Visit visit) {
  const auto is_free = [&](std::uint32_t body) { return bounces_of_body_[body].count < tuning::most_bounces; };
  for (const std::size_t tile : watched_tiles_) {
    for (Impact& impact : tiles_[tile].found()) {
      if (is_free(impact.pair.a) && is_free(impact.pair.b)) visit(impact);
    }
  }
}

void Impacts::resolve(SolverState& state, JointSolver* links, const PassTerms& terms, const Machine& machine,
                      PhaseClock& clock) {
  ++substeps_begun_;
  if (!machine.team.any(list_watched_tiles())) return;
  clock.book(Phase::passes);
  make_room(state, machine.halo);
  for (wave_ = 1;; ++wave_) {
    find(state, terms, machine);
    if (!machine.team.any(!distinct_.empty())) break;
    if (machine.halo.exists()) pool_border(state, machine);
    group(state);
    const std::span all(impacts_.data(), impacts_.size());
    cut_into_tasks(links == nullptr ? all.size() : link_impacts_.solve(all, *links, state, terms.substep));
    machine.executor.for_each(batch_ends_.size(), [&](std::size_t task, std::size_t worker) {
      const std::size_t first = task == 0 ? 0 : batch_ends_[task - 1];
      const std::span left = bounce_balls({impacts_.data() + first, batch_ends_[task] - first}, state, terms.substep);
      if (!left.empty())
        solvers_[worker].solve(left, state, place_of_body_.data(), terms.substep, machine.kernels->averaged);
    });
    follow_up(state);
    if (state.keeps_corners) note_corners(state, terms.substep);
    list_watched_tiles();
  }
  // A body that has reached the limit is squeezed, and stays at it for the round.
  const auto free = std::ranges::partition(
      bounced_bodies_, [&](std::uint32_t body) { return bounces_of_body_[body].count >= tuning::most_bounces; });
  for (const std::uint32_t body : free) bounces_of_body_[body] = {};
  bounced_bodies_.resize(bounced_bodies_.size() - free.size());
  clock.book(Phase::impacts);
}

bool Impacts::list_watched_tiles() {
  watched_tiles_.clear();
  for (const std::uint32_t tile : own_tiles_.items()) {
    if (tiles_[tile].has_suspects()) watched_tiles_.push_back(tile);
  }
  return !watched_tiles_.empty();
}

void Impacts::find(SolverState& state, const PassTerms& terms, const Machine& machine) {
  machine.executor.for_each(watched_tiles_.size(), [&](std::size_t task, std::size_t /*worker*/) {
    const std::size_t tile = watched_tiles_[task];
    tiles_[tile].search({state.tiles[tile], state, terms});
  });

  spread_blows(state, terms);

  // A pair across two tiles may have been found by both.
  std::size_t most = companions_.size();
  for (const std::size_t tile : watched_tiles_) most += tiles_[tile].found().size();
  seen_.assign(std::bit_ceil(4 * most), nullptr);
  distinct_.clear();
  const auto enter = [&](Impact& impact) {
    for (std::size_t i = hash_of_pair(Tag(impact.pair.name_a), Tag(impact.pair.name_b)) + impact.pair.part;; ++i) {
      const Impact*& seen = seen_[i & (seen_.size() - 1)];
      if (seen != nullptr && name_of(seen) != name_of(&impact)) continue;
      if (std::exchange(seen, &impact) == nullptr) distinct_.push_back(&impact);
      return;
    }
  };
  std::ranges::for_each(companions_, enter);
  for_each_found(enter);
}

/// Puts all inelastic contacts of each cluster that takes a blow among the `companions_`, those that hit too.
void Impacts::spread_blows(const SolverState& state, const PassTerms& terms) {
  blows_.clear();
  for_each_found([&](const Impact& impact) {
    if (!impact.spreads) return;
    for (const std::uint32_t body : {impact.pair.a, impact.pair.b}) {
      if (const auto cluster = clusters_.of(body)) blows_.push_back({*cluster, impact.when, impact.speed});
    }
  });
  clusters_.pool(blows_);
  std::ranges::sort(blows_, {}, [](const Blow& blow) { return std::tuple(blow.set, -blow.speed, blow.when); });
  blows_.resize(blows_.size() - std::ranges::unique(blows_, {}, &Blow::set).size());

  companions_.clear();
  for (const Blow& blow : blows_) {
    for (const PointPlace& place : clusters_.contacts(state, blow.set)) {
      Impact impact = with_layout(place.layout, state.tiles[place.tile], [&](const auto& list) {
        return impact_of(ContactView(list, place.index), state, terms);
      });
      if (impact.speed == 0) impact.when = blow.when;
      if (impact.speed == 0) impact.tolerance = tuning::blow_tolerance * blow.speed;
      companions_.push_back(impact);
    }
  }
}

/// Gives the impacts that share movable bodies one `group`, and counts each group's.
void Impacts::link(const SolverState& state) {
  const auto count = static_cast<std::uint32_t>(distinct_.size());
  groups_.reset(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    for (const std::uint32_t body : {distinct_[i]->pair.a, distinct_[i]->pair.b}) {
      if (!state.movable(body)) continue;
      if (place_of_body_[body] != ImpactSolver::no_place) groups_.join(i, place_of_body_[body]);
      place_of_body_[body] = i;
    }
  }
  sizes_.assign(count, 0);
  for (std::uint32_t i = 0; i < count; ++i) {
    Impact& impact = *distinct_[i];
    place_of_body_[impact.pair.a] = place_of_body_[impact.pair.b] = ImpactSolver::no_place;
    impact.group = groups_.find(i);
    ++sizes_[impact.group];
  }
}

/// Sorts the impacts by group.
void Impacts::group(const SolverState& state) {
  link(state);
  const auto count = static_cast<std::uint32_t>(distinct_.size());
  // Groups that are solved together all take as many passes as the slowest, so those of a size go together.
  starts_.assign(count + 2, 0);
  for (const std::uint32_t size : sizes_) starts_[size + 1] += size;
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  places_.resize(count);
  for (std::uint32_t i = 0; i < count; ++i)
    places_[i] = std::exchange(starts_[sizes_[i]], starts_[sizes_[i]] + sizes_[i]);
  impacts_.resize(count);
  for (Impact* impact : distinct_) impacts_[places_[impact->group]++] = impact;
}

/// For the first `count` impacts, which are whole groups.
void Impacts::cut_into_tasks(std::size_t count) {
  batch_ends_.clear();
  for (std::size_t first = 0, end = 0; end < count;) {
    const std::uint32_t size = sizes_[impacts_[end]->group];
    // So that no answer depends on the order of the rows.
    std::ranges::sort(std::span(&impacts_[end], size), {}, name_of);
    end += size;
    const bool more_alike = end < count && sizes_[impacts_[end]->group] == size;
    if (end == count || end - first >= (more_alike ? tuning::impacts_per_task : block_size))
      batch_ends_.push_back(first = end);
  }
}

/// An impact sets its bodies' travel back, so their new velocities lead through the place where it happened.
void Impacts::note_corners(SolverState& state, float substep) const {
  for (const Impact* impact : impacts_) {
    const float delay = impact->when * substep;
    const float time = static_cast<float>(substeps_begun_ - 1) * substep + delay;
    const bool pushed = wrenches_of(*impact).first.linear != Vec3f{};
    for (const std::uint32_t body : {impact->pair.a, impact->pair.b}) {
      const Prediction<float>& now = state.predictions[body];
      if (pushed && state.movable(body)) state.corners.push_back({body, time, now.travel + now.velocity * delay});
    }
  }
}

/// Marks the bodies that the next wave must search, and books the impulses.
void Impacts::follow_up(SolverState& state) {
  for (const Impact* impact : impacts_) {
    for (const std::uint32_t body : {impact->pair.a, impact->pair.b}) {
      if (!state.movable(body) || !impact->disturbs) continue;
      Bounces& bounces = bounces_of_body_[body];
      if (bounces.count == 0) bounced_bodies_.push_back(body);
      if (bounces.wave == wave_) continue;
      bounces = {bounces.count + 1, wave_};
      if (state.own.has(body)) tiles_[body / tile_size].disturb(body);
    }
    const auto moves_here = [&](std::uint32_t body) { return state.own.has(body) && state.movable(body); };
    if (!moves_here(impact->pair.a) && !moves_here(impact->pair.b)) continue;
    for (int i = 0; i < impact->count; ++i) {
      const Impact::Point& point = impact->points[i];
      if (point.impulse == Vec3f{}) continue;
      state.impact_impulses.push_back({impact->pair.name_a, impact->pair.name_b, impact->pair.part, point.index,
                                       impact->speed - impact->lag, point.impulse, impact->travel_a,
                                       impact->pair.restitution});
    }
  }
}

}  // namespace throng::detail
