// The skeleton of a deep bed. A body that several loaded contacts hold is *wedged*.
//
// The skeleton takes a blow as sound, and gives none of it back. So inside the crowd, the default restitution threshold
// grows with the root of the load, as the speed does that would lift a body a given way against that load. A ball that
// strikes a loaded wall of bricks is outside, and bounces as usual.
#pragma once

#include <cstdint>

#include "solver/contacts/solver_state.hpp"

namespace throng::detail {

class Wedging {
 public:
  void begin(const SolverState& state, const Halo& halo);
  /// Call it when the tile has its contacts and motions.
  void measure(const SolverState& state, const Tile& tile);
  /// Call it when all tiles are measured.
  void refresh(const Halo& halo) { halo.refresh(loads_.data()); }
  /// Call it after that, when the tile's contacts are prepared.
  void apply(SolverState& state, const Tile& tile, float substep) const;

 private:
  /// Stands for the load of a body that has few neighbours.
  static constexpr float outside = -1;

  Column<float> loads_;  ///< By body: the speed that its load would give it in a substep. 0 unless it is wedged.
  Column<bool>
      bouncy_;  ///< By tile: whether any of its pairs has restitution. No such pair reads the loads of the others.
};

}  // namespace throng::detail
