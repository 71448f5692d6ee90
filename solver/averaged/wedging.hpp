// Why a deep bed does not rattle. A body that several loaded contacts hold is *wedged*: it is a part of the bed's
// skeleton, which takes a blow as sound and gives none of it back. So among such bodies the default restitution
// threshold grows with the root of the load, as the speed does that would lift a body a given way against that load.
//
// Both bodies of a pair must be inside the crowd. A ball that strikes a loaded wall of bricks bounces as usual.
#pragma once

#include <cstdint>

#include "solver/contacts/solver_state.hpp"

namespace throng::detail {

class Wedging {
 public:
  void begin(const SolverState& state);
  /// Call it when the tile has its contacts and motions.
  void measure(const SolverState& state, const Tile& tile);
  /// Call it when all tiles are measured, and this one's contacts are prepared.
  void raise_thresholds(SolverState& state, const Tile& tile, float substep) const;

 private:
  /// Stands for the load of a body that has few neighbours.
  static constexpr float outside = -1;

  Column<float> loads_;  ///< By body: the speed that its load would give it in a substep. 0 unless it is wedged.
  Column<bool> bouncy_;  ///< By tile: whether any of its pairs has restitution. The others are not measured.
};

}  // namespace throng::detail
