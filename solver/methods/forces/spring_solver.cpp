#include "solver/methods/forces/spring_solver.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/assert.hpp"

namespace throng::detail {

/// Splits each body's mass evenly among its pairs. Then no vibration of the crowd is faster than the fastest pair's.
void SpringSolver::split_masses(Piece& piece, const Tile& tile) {
  ContactTable& contacts = piece.state.tiles[tile.index];
  for_each_layout(
      [](int /*layout*/, auto& list) {
        for (auto& block : list.blocks) std::ranges::fill(block.phased.weight.lanes, 1.0F);
      },
      contacts);
  const float* pairs = contacts.pair_weights().counts;
  BodyMotion<Pack>* motions = piece.state.motions_of(tile);
  piece.machine.kernels->averaged.split_masses(motions, {pairs, pairs}, tile.count, &masses_[tile.first]);
  piece.machine.kernels->springs.predict(motions, tile.count, 0, 1, &buffers_.next_predictions[tile.first]);
}

SpringLimits SpringSolver::find_limits(Piece& piece, const SpringLaw& law, float margin) {
  SolverState& state = piece.state;
  const Machine& machine = piece.machine;
  masses_.resize(state.predictions.size());
  masses_[state.ground()] = {};
  buffers_.resize(state, machine);
  limits_.resize(tiles_for(state.body_count));

  machine.for_each_tile(state.body_count, [&](const Tile& tile, std::size_t /*worker*/) { split_masses(piece, tile); });
  buffers_.publish(state, 0);
  const LimitTerms terms{static_cast<float>(piece.terms.dt), margin, Tag(ShapeKind::plane, 0, false).word()};
  machine.for_each_tile(state.body_count, [&](const Tile& tile, std::size_t worker) {
    const ContactRuns contacts = state.tiles[tile.index].runs();
    ReadAhead ahead;
    state.tiles[tile.index].add_blocks_to(ahead);
    ahead.start(ahead.bytes());
    machine.kernels->averaged.prepare(contacts, {masses_.data()}, buffers_.sums[worker].data(), ahead);
    std::fill_n(buffers_.sums[worker].data(), (blocks_for(tile.count) + 1) * block_size, ImpulseSum<float>{});
    limits_[tile.index] =
        machine.kernels->springs.find_limits(contacts, law, terms, masses_.data(), state.predictions.data());
  });

  constexpr float any = std::numeric_limits<float>::max();
  SpringLimits least{any, any, any, any};
  for (const auto& [longest, stable_substep, substep, clearance] : limits_) {
    least = {std::min(least.piece, longest), std::min(least.stable_substep, stable_substep),
             std::min(least.substep, substep), std::min(least.clearance, clearance)};
  }
  piece.clock.book(Phase::masses);
  return least;
}

void SpringSolver::solve(Piece& piece, const SpringLaw& law, int substeps) {
  THRONG_ASSERT(substeps >= 1 && masses_.size() == piece.state.predictions.size());
  SolverState& state = piece.state;
  const KernelTable& kernels = *piece.machine.kernels;
  const auto substep = static_cast<float>(piece.terms.dt / substeps);
  const float share = substep / std::exchange(piece.terms.substep, substep);

  piece.machine.for_each_tile(state.body_count, [&](const Tile& tile, std::size_t /*worker*/) {
    BodyMotion<Pack>* motions = state.motions_of(tile);
    kernels.springs.scale_to_substep(state.tiles[tile.index].runs(), motions, state.decays_of(tile), share);
    kernels.springs.predict(motions, tile.count, 0.5F * substep, 0, &buffers_.next_predictions[tile.first]);
  });
  buffers_.publish(state, 0.5F * substep);

  for (int done = 1; done <= substeps; ++done) {
    const float drift = done < substeps ? substep : 0.5F * substep;
    const float time = substep * (static_cast<float>(done) - 0.5F) + drift;
    piece.machine.for_each_tile(state.body_count, [&](const Tile& tile, std::size_t worker) {
      const ContactRuns contacts = state.tiles[tile.index].runs();
      kernels.springs.contact_pass(contacts, law, substep, state.predictions.data());
      kernels.averaged.sum_impulses(contacts, buffers_.sums[worker].data());

      kernels.averaged.body_pass(buffers_.bodies_of(state, tile, worker), drift, time);
      if (done == substeps) kernels.averaged.finish(contacts);
    });
    buffers_.publish(state, time);
  }
  piece.predicted = true;
  piece.clock.book(Phase::passes);
}

}  // namespace throng::detail
