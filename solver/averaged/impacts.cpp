#include "solver/averaged/impacts.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/tuning/solver.hpp"
#include "core/tuning/wedging.hpp"
#include "kernels/averaged/impact_detection.hpp"
#include "solver/contacts/contact_view.hpp"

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

/// A pair's points that hit in this substep. Without restitution its others join in, or it would rock from one to the
/// next for many waves. Its `speed` is 0 if none hits.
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
    const float speed = -dot(contact.normal, contact.velocity(i, a, b));
    const float gap = std::max(contact.gap(i, a, b), 0.0F);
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
  impact.tolerance =
      tolerance_of(impact) + tuning::loaded_bounce_tolerance * (1 - contact.pair.restitution) * abs(kick - by_forces);
  // The contact pass can take over what a slow one passes on.
  impact.disturbs = contact.impact_limit < 0 || 2 * impact.speed * terms.substep > contact.impact_limit;
  // The predicted velocity is that of the substep's end. Bouncing it as it is would make a ball climb.
  impact.lag = bounces ? kick * (impact.when - 1) : 0;
  impact.travel_a = a.travel + a.velocity * (impact.when * terms.substep);
  return impact;
}

void index_blocks(const ContactRuns& contacts, Column<BlockSet>& blocks_of_body) {
  blocks_of_body.assign(contacts.body_count + 1, 0);  // The last stands for other tiles' bodies.
  const auto of = [&](std::uint32_t body) -> BlockSet& {
    return blocks_of_body[std::min(body - contacts.first_body, contacts.body_count)];
  };
  for_each_layout(
      [&](int /*layout*/, const auto& run) {
        for (std::size_t i = 0; i < run.count; ++i) {
          const BlockSet block = block_set_of(i, run.count);
          for (int lane = 0; lane < block_size; ++lane) {
            of(run.blocks[i].a[lane]) |= block;
            of(run.blocks[i].b[lane]) |= block;
          }
        }
      },
      contacts);
}

}  // namespace

void Impacts::begin(std::uint32_t body_count, const Machine& machine) {
  solvers_.prepare(machine.workers());
  for (const std::uint32_t body : bounced_bodies_) bounces_of_body_[body] = {};
  bounced_bodies_.clear();
  tile_count_ = tiles_for(body_count);
  if (tiles_.size() < tile_count_) tiles_.resize(tile_count_);
}

bool Impacts::may_bounce(const PairTerms& pair) const {
  return std::max(bounces_of_body_[pair.a].count, bounces_of_body_[pair.b].count) < tuning::most_bounces;
}

void Impacts::resolve(SolverState& state, const PassTerms& terms, const Machine& machine, PhaseClock& clock) {
  if (!list_watched_tiles()) return;
  clock.book(Phase::passes);
  place_of_body_.resize(state.ground() + 1, ImpactSolver::no_place);
  bounces_of_body_.resize(state.ground() + 1, {});
  for (wave_ = 1;; ++wave_) {
    find(state, terms, machine);
    if (entries_.empty()) break;
    group(state);
    machine.executor.for_each(batch_ends_.size(), [&](std::size_t task, std::size_t worker) {
      const std::size_t first = task == 0 ? 0 : batch_ends_[task - 1];
      solvers_[worker].solve({impacts_.data() + first, batch_ends_[task] - first}, state, place_of_body_.data(),
                             terms.substep, machine.kernels->averaged);
    });
    follow_up(state);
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
  for (std::size_t tile = 0; tile < tile_count_; ++tile) {
    if (tiles_[tile].watched || tiles_[tile].disturbed != 0) watched_tiles_.push_back(tile);
  }
  return !watched_tiles_.empty();
}

void Impacts::find(SolverState& state, const PassTerms& terms, const Machine& machine) {
  machine.executor.for_each(watched_tiles_.size(), [&](std::size_t task, std::size_t /*worker*/) {
    ContactTable& contacts = state.tiles[watched_tiles_[task]];
    TileImpacts& tile = tiles_[watched_tiles_[task]];
    const ContactRuns runs = contacts.runs();
    const BlockSet disturbed = std::exchange(tile.disturbed, 0);
    tile.watched = false;
    tile.found.clear();
    tile.lanes.resize(runs.round.count + runs.corner.count + runs.edge.count + runs.triangle.count + runs.face.count);
    const std::size_t blocks =
        machine.kernels->averaged.find_impacts(runs, disturbed, terms, state.predictions.data(), tile.lanes.data());
    for_each_layout(
        [&](int layout, const auto& list) {
          for (const ImpactLanes& hit : tile.lanes.first(blocks)) {
            if (hit.layout != layout) continue;
            for_each_bit(hit.lanes, [&](int lane) {
              const ContactView contact(list, std::size_t{hit.block} * block_size + static_cast<std::size_t>(lane));
              if (!may_bounce(contact.pair)) return;
              if (const Impact impact = impact_of(contact, state, terms); impact.speed > 0)
                tile.found.push_back(impact);
            });
          }
        },
        contacts);
    if ((!tile.found.empty() || disturbed != 0) && tile.blocks_of_body.empty()) index_blocks(runs, tile.blocks_of_body);
  });

  spread_blows(state, terms);

  // A pair across two tiles may have been found by both.
  entries_.clear();
  const auto enter = [&](Impact& impact) {
    entries_.push_back({std::uint64_t{impact.pair.name_a} << 32U | impact.pair.name_b, impact.pair.part, &impact});
  };
  std::ranges::for_each(companions_, enter);
  for (const std::size_t tile : watched_tiles_) std::ranges::for_each(tiles_[tile].found, enter);
  std::ranges::sort(entries_, {}, &Entry::order);
  entries_.resize(entries_.size() - std::ranges::unique(entries_, {}, &Entry::order).size());
}

/// Puts all inelastic contacts of each cluster that takes a blow among the `companions_`, those that hit too.
void Impacts::spread_blows(const SolverState& state, const PassTerms& terms) {
  blows_.clear();
  for (const std::size_t tile : watched_tiles_) {
    for (const Impact& impact : tiles_[tile].found) {
      if (!impact.spreads) continue;
      for (const std::uint32_t body : {impact.pair.a, impact.pair.b}) {
        if (const auto cluster = clusters_.of(body)) blows_.push_back({*cluster, impact.when, impact.speed});
      }
    }
  }
  std::ranges::sort(blows_, {}, [](const Blow& blow) { return std::tuple(blow.cluster, -blow.speed, blow.when); });
  blows_.resize(blows_.size() - std::ranges::unique(blows_, {}, &Blow::cluster).size());

  companions_.clear();
  for (const Blow& blow : blows_) {
    for (const PointPlace& place : clusters_.contacts(state, blow.cluster)) {
      Impact impact = with_layout(place.layout, state.tiles[place.tile], [&](const auto& list) {
        return impact_of(ContactView(list, place.index), state, terms);
      });
      if (impact.speed == 0) impact.when = blow.when;
      if (impact.speed == 0) impact.tolerance = tuning::blow_tolerance * blow.speed;
      companions_.push_back(impact);
    }
  }
}

/// Sorts the impacts into groups that share movable bodies, and cuts those into tasks.
void Impacts::group(const SolverState& state) {
  const auto count = static_cast<std::uint32_t>(entries_.size());
  groups_.reset(count);
  sizes_.assign(count, 0);
  for (std::uint32_t i = 0; i < count; ++i) {
    for (const std::uint32_t body : {entries_[i].impact->pair.a, entries_[i].impact->pair.b}) {
      if (!state.movable(body)) continue;
      if (place_of_body_[body] != ImpactSolver::no_place) groups_.join(i, place_of_body_[body]);
      place_of_body_[body] = i;
    }
  }
  for (std::uint32_t i = 0; i < count; ++i) {
    Impact& impact = *entries_[i].impact;
    place_of_body_[impact.pair.a] = place_of_body_[impact.pair.b] = ImpactSolver::no_place;
    impact.group = groups_.find(i);
    ++sizes_[impact.group];
  }
  // Groups that are solved together all take as many passes as the slowest, so those of a size go together.
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::uint32_t group = entries_[i].impact->group;
    entries_[i].key = std::uint64_t{sizes_[group]} << 32U | group;
    entries_[i].part = i;
  }
  std::ranges::sort(entries_, {}, &Entry::order);

  impacts_.clear();
  batch_ends_.clear();
  std::size_t batch_start = 0;
  for (std::size_t i = 0; i < count; ++i) {
    impacts_.push_back(entries_[i].impact);
    const bool last = i + 1 == count;
    const std::uint32_t group = impacts_[i]->group;
    const std::uint32_t next = last ? group : entries_[i + 1].impact->group;
    const bool full = i + 1 - batch_start >= (sizes_[next] == sizes_[group] ? tuning::impacts_per_task : block_size);
    if (last || (full && next != group)) {
      batch_ends_.push_back(batch_start = i + 1);
    }
  }
}

/// Marks the blocks that the next wave must search, and books the impulses.
void Impacts::follow_up(SolverState& state) {
  for (const Impact* impact : impacts_) {
    for (const std::uint32_t body : {impact->pair.a, impact->pair.b}) {
      if (!state.movable(body) || !impact->disturbs) continue;
      Bounces& bounces = bounces_of_body_[body];
      if (bounces.count == 0) bounced_bodies_.push_back(body);
      if (bounces.wave != wave_) bounces = {bounces.count + 1, wave_};
      TileImpacts& tile = tiles_[body / tile_size];
      tile.disturbed |= tile.blocks_of_body.empty() ? every_block : tile.blocks_of_body[body % tile_size];
    }
    for (int i = 0; i < impact->count; ++i) {
      const Impact::Point& point = impact->points[i];
      if (point.impulse == Vec3f{}) continue;
      state.impact_impulses.push_back({impact->pair.name_a, impact->pair.name_b, impact->pair.part,
                                       state.impact_impulses.size(), point.index, impact->speed - impact->lag,
                                       point.impulse, impact->travel_a, impact->pair.restitution});
    }
  }
}

}  // namespace throng::detail
