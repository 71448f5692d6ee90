// What the body pass of the averaged kernels writes to. The force and vertex methods use them too.
#pragma once

#include <utility>
#include <vector>

#include "kernels/averaged/averaged.hpp"
#include "solver/contacts/solver_state.hpp"

namespace throng::detail {

struct PassBuffers {
  Column<Prediction<float>> next_predictions;   ///< Written while other tiles still read the state's.
  std::vector<Column<ImpulseSum<float>>> sums;  ///< One for each worker. All zero between tasks.

  /// `more_rows` follow the bodies, in the predictions and in the sums.
  void resize(const SolverState& state, const Machine& machine, std::size_t more_rows = 0) {
    machine.halo.fit(next_predictions, state.predictions.size() + more_rows, state.own);
    sums.resize(machine.workers());
    for (Column<ImpulseSum<float>>& own : sums) own.resize(tile_size + block_size + more_rows, {});
  }

  [[nodiscard]] TileBodies bodies_of(SolverState& state, const Tile& tile, std::size_t worker) {
    return {
        state.motions_of(tile), state.decays_of(tile), sums[worker].data(), &next_predictions[tile.first], tile.count,
        state.frame_velocity};
  }

  /// Makes the next predictions the state's, at `time` into the piece.
  void publish(SolverState& state, float time) {
    next_predictions[state.ground()] = state.ground_at(time);
    std::swap(state.predictions, next_predictions);
  }
};

}  // namespace throng::detail
