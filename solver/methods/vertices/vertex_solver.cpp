#include "solver/methods/vertices/vertex_solver.hpp"

#include <algorithm>
#include <utility>

#include "core/assert.hpp"

namespace throng::detail {

void VertexSolver::begin(const Piece& piece, std::size_t points) {
  const SolverState& state = piece.state;
  const std::size_t rows = state.predictions.size() + points;
  if (tables_.size() < tiles_for(state.body_count)) tables_.resize(tiles_for(state.body_count));
  masses_.resize(rows);
  masses_[state.ground()] = {};
  predictions_.resize(rows);
  buffers_.resize(state, piece.machine, points);
  stretches_.resize(piece.machine.workers());
  for (Column<StretchSum<float>>& own : stretches_) own.resize(tile_size + block_size + points, {});
}

VertexTable& VertexSolver::read(const Piece& piece, const Tile& tile, bool with_particles) {
  piece.machine.kernels->averaged.split_masses(
      piece.state.motions_of(tile), piece.state.tiles[tile.index].pair_weights(), tile.count, &masses_[tile.first]);
  tables_[tile.index].read(piece.state, tile, with_particles);
  return tables_[tile.index];
}

void VertexSolver::prepare(const Piece& piece) {
  piece.machine.for_each_tile(piece.state.body_count, [&](const Tile& tile, std::size_t /*worker*/) {
    piece.machine.kernels->vertices.prepare(tables_[tile.index].contacts(), masses_.data());
  });
  piece.clock.book(Phase::masses);
}

void VertexSolver::finish(Piece& piece) {
  piece.machine.for_each_tile(piece.state.body_count, [&](const Tile& tile, std::size_t /*worker*/) {
    tables_[tile.index].write(piece.state.tiles[tile.index]);
  });
}

VertexPass VertexSolver::terms(const Piece& piece, int number, int rounds) {
  THRONG_ASSERT(rounds >= 1 && number >= -1);
  const int substep = std::max(number, 0) / rounds;
  const bool moves = number >= 0 && number % rounds == rounds - 1;
  const double threshold = piece.restitution_threshold;
  return {.substep = piece.terms.substep,
          .time = piece.terms.substep * static_cast<float>(substep),
          .restitution_threshold = static_cast<float>(threshold),
          .full_bounce_speed = static_cast<float>(threshold * piece.settings.vertex_impulse.fade_ratio),
          .rounds = static_cast<float>(rounds),
          .first = number % rounds == 0,
          .moves = moves,
          .kicks = number < 0 || (moves && substep + 1 < piece.settings.substeps)};
}

void VertexSolver::publish(const Piece& piece, const VertexPass& pass) {
  const float time = pass.moves ? pass.time + pass.substep : pass.time;
  buffers_.next_predictions[piece.state.ground()] = piece.state.ground_at(time);
  std::swap(predictions_, buffers_.next_predictions);
}

}  // namespace throng::detail
