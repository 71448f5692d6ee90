#include "solver/averaged/averaged_solver.hpp"

#include <algorithm>
#include <utility>

#include "kernels/averaged/soft_contact.hpp"
#include "solver/contacts/contact_view.hpp"

namespace throng::detail {
namespace {

void stop_springing_back(ContactTable& contacts, std::span<const bool> confined) {
  for_each_pair_lane(contacts, [&](int /*layout*/, auto& list, std::size_t index) {
    const auto [at, lane] = Place(index);
    auto& block = list.blocks[at];
    if (confined[std::min(block.a[lane], block.b[lane])]) block.push_speed[lane] = 0;
  });
}

}  // namespace

void AveragedSolver::begin(SolverState& state, const Machine& machine, bool has_attitudes, JointSolver* links) {
  state_ = &state;
  links_ = links;
  buffers_.resize(state, machine);
  masses_ = machine.scratch<SplitMass<float>>(state.predictions.size());
  masses_[state.ground()] = {};
  machine.halo.fit(attitudes_, has_attitudes ? state.predictions.size() : 0, state.own);
  if (has_attitudes) attitudes_[state.ground()] = {};
  shifts_.resize(machine.workers());
  for (Column<ImpulseSum<float>>& own : shifts_) own.resize(tile_size + block_size, {});
  machine.halo.fit(state.squeezes, state.body_count, state.own);
  state.slight_overlaps.assign(tiles_for(state.body_count), 0);
  impacts_.begin(state.own, machine);
  wedging_.begin(state, machine.halo);
}

void AveragedSolver::seal(const Tile& tile, const Machine& machine) {
  ContactTable& contacts = state_->tiles[tile.index];
  contacts.pad(state_->ground());
  machine.kernels->averaged.split_masses(state_->motions_of(tile), contacts.pair_weights(), tile.count,
                                         &masses_[tile.first]);
  impacts_.reset(tile);
  wedging_.measure(*state_, tile);
  if (links_ != nullptr) links_->seal(tile, masses_);
}

template <class Row>
ReadAhead AveragedSolver::read_ahead_of(const Tile& tile, Direction direction, const Row* gathered) const {
  ReadAhead ahead;
  if (state_->body_count <= tuning::bodies_in_cache) return ahead;
  state_->tiles[tile.index].add_blocks_to(ahead);
  const std::size_t contact_bytes = ahead.bytes();
  ahead.add(state_->motions_of(tile), blocks_for(tile.count));
  ahead.add(&buffers_.next_predictions[tile.first], tile.count);
  if (const std::optional<Tile> next = tile.next(direction, state_->own)) {
    ahead.add(gathered + next->first, next->count);
    // What it needs before its own reading ahead has got going.
    state_->tiles[next->index].add_blocks_to(ahead, tuning::read_ahead_lead);
  }
  ahead.start(contact_bytes);
  return ahead;
}

ImpulseSum<float>* AveragedSolver::sums_of(const Tile& tile, std::size_t worker) {
  return has_links(tile) ? links_->contact_sums(tile) : buffers_.sums[worker].data();
}

template <class Pass>
void AveragedSolver::pass_over_links(const Machine& machine, const Pass& pass) {
  machine.for_each_tile(state_->own, [&](const Tile& tile, std::size_t worker) {
    if (!links_->has_links(tile)) return;
    links_->add_sums(tile);
    pass(tile, worker);
  });
}

TileBodies AveragedSolver::bodies_of(const Tile& tile, std::size_t worker, int free_substeps) {
  TileBodies bodies = buffers_.bodies_of(*state_, tile, worker);
  bodies.exact_flight = true;
  bodies.sums = sums_of(tile, worker);
  bodies.pair_counts = has_links(tile) ? links_->ties(tile) : state_->tiles[tile.index].pair_weights().counts;
  bodies.free_substeps = free_substeps;
  return bodies;
}

/// Effective masses, the warm start, and the shifts that remove overlap.
void AveragedSolver::prepare(const SolveTerms& terms, const PassTerms& pass, const Machine& machine) {
  state_->refresh_ghosts(machine.halo);
  const bool has_clusters = impacts_.clusters().find(*state_, terms.groups, machine, masses_);
  for (std::uint32_t body = 0; links_ != nullptr && body < state_->body_count; ++body) {
    if (links_->is_jointed(body) && masses_[body].inverse_mass > 0) masses_[body].company = jointed_company;
  }
  machine.halo.refresh(masses_);
  if (!attitudes_.empty()) machine.halo.refresh(attitudes_.data());
  wedging_.refresh(machine.halo);
  const AveragedKernels& kernels = machine.kernels->averaged;
  machine.for_each_tile(state_->own, Direction::backwards, [&](const Tile& tile, std::size_t worker) {
    const Preparation preparation{.masses = masses_,
                                  .pass = &pass,
                                  .shifts = shifts_[worker].data(),
                                  .attitudes = attitudes_.empty() ? nullptr : attitudes_.data(),
                                  .duration = terms.substep * static_cast<float>(terms.substeps),
                                  .restitution_threshold = terms.restitution_threshold,
                                  .has_clusters = has_clusters,
                                  .has_joints = links_ != nullptr};
    ReadAhead ahead = read_ahead_of(tile, Direction::backwards, masses_);
    kernels.prepare(state_->tiles[tile.index].runs(), preparation, sums_of(tile, worker), ahead);
    if (terms.restitution_threshold < 0) wedging_.apply(*state_, tile, terms.substep);
    if (!terms.confined.empty()) stop_springing_back(state_->tiles[tile.index], terms.confined);
    kernels.shift_bodies(state_->motions_of(tile), preparation.shifts, tile.count);
    has_links(tile) ? links_->show(tile, 0) : kernels.predict(bodies_of(tile, worker, 0));
  });
  if (links_ != nullptr) {
    links_->warm_start();
    pass_over_links(machine,
                    [&](const Tile& tile, std::size_t worker) { kernels.predict(bodies_of(tile, worker, 0)); });
  }
  buffers_.publish(*state_, 0);
}

void AveragedSolver::finish(const Tile& tile, const SolveTerms& terms, const PassTerms& pass,
                            const AveragedKernels& kernels) {
  const ContactRuns contacts = state_->tiles[tile.index].runs();
  if (terms.least_overlap > 0) {
    Squeeze* squeezes = &state_->squeezes[tile.first];
    std::fill_n(squeezes, tile.count, Squeeze{});
    state_->slight_overlaps[tile.index] = kernels.measure_squeezes(
        contacts, pass, state_->predictions.data(), state_->motions.data(), terms.least_overlap, squeezes);
  }
  kernels.finish(contacts);
}

void AveragedSolver::take_substep(int substep, const SolveTerms& terms, const PassTerms& pass, const Machine& machine,
                                  PhaseClock& clock) {
  const AveragedKernels& kernels = machine.kernels->averaged;
  const bool is_last = substep == terms.substeps;
  const float start = terms.substep * static_cast<float>(substep - 1);
  const float end = terms.substep * static_cast<float>(substep);
  const auto body_pass = [&](const Tile& tile, std::size_t worker) {
    kernels.body_pass(bodies_of(tile, worker, is_last ? substep : 0), terms.substep, end);
  };

  const Direction direction = substep % 2 == 1 ? Direction::forwards : Direction::backwards;
  machine.for_each_tile(state_->own, direction, [&](const Tile& tile, std::size_t worker) {
    const ContactRuns contacts = state_->tiles[tile.index].runs();
    ReadAhead ahead = read_ahead_of(tile, direction, state_->predictions.data());
    impacts_.watch(tile,
                   kernels.contact_pass(contacts, pass, state_->predictions.data(), sums_of(tile, worker), ahead));
    has_links(tile) ? links_->show(tile, start) : body_pass(tile, worker);
    if (is_last) finish(tile, terms, pass, kernels);
  });

  if (links_ != nullptr) {
    clock.book(Phase::passes);
    links_->sweep(substep, is_last,
                  {.substep = terms.substep,
                   .softness = pass.softness,
                   .step_dt = links_->step_dt(),
                   .overlap_tolerance = terms.overlap_tolerance});
    clock.book(Phase::joints);
    pass_over_links(machine, [&](const Tile& tile, std::size_t worker) {
      body_pass(tile, worker);
      if (is_last) links_->finish(tile);
    });
  }
  buffers_.publish(*state_, end);
}

void AveragedSolver::end_substep(int substep, const SolveTerms& terms, const Halo& halo) {
  if (terms.walls != nullptr) terms.walls->steer(*state_, substep);
  if (!halo.exists()) return;
  // An impact also reads what the velocity has gained so far.
  struct News {
    Prediction<float> prediction;
    Vec3f velocity_change;
  };
  const auto read = [&](std::uint32_t body) {
    return News{state_->predictions[body], state_->of_body(body, &BodyMotion<Pack>::velocity_change)};
  };
  halo.route().fetch(read, [&](std::uint32_t body, const News& news) {
    state_->predictions[body] = news.prediction;
    set(state_->motions[Place(body).block].velocity_change, Place(body).lane, news.velocity_change);
  });
}

void AveragedSolver::solve(const SolveTerms& terms, const Machine& machine, PhaseClock& clock) {
  THRONG_ASSERT(terms.substeps >= 1 && terms.substep > 0);
  const PassTerms pass{terms.substep,
                       soft_contact(terms.substep, std::max(terms.spring_substep, terms.substep), terms.damping),
                       terms.substeps};
  prepare(terms, pass, machine);
  end_substep(0, terms, machine.halo);
  clock.book(Phase::masses);

  for (int substep = 1; substep <= terms.substeps; ++substep) {
    impacts_.resolve(*state_, links_, pass, machine, clock);
    take_substep(substep, terms, pass, machine, clock);
    end_substep(substep, terms, machine.halo);
  }
  clock.book(Phase::passes);
}

}  // namespace throng::detail
