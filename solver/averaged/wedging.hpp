// The skeleton of a deep bed. A body that several loaded contacts hold is *wedged*, and two rules differ for its bouncy
// pairs with others inside the crowd. A ball that strikes a loaded wall of bricks is outside, and bounces as usual.
//
// The skeleton takes a blow as sound, and gives none of it back. So the default restitution threshold grows with the
// root of the load, as the speed does that would lift a body a given way against that load.
//
// Wedged balls do not spring apart. Between rough walls, a bed that tried to swell would need a pressure that grows
// exponentially with its depth, and stiffening it would pump that up. Their overlap is left to shifts, which need none.
// Without restitution a landing sinks far deeper than shifts soon undo, so such balls keep their springs.
#pragma once

#include <cstdint>

#include "solver/contacts/solver_state.hpp"

namespace throng::detail {

class Wedging {
 public:
  void begin(const SolverState& state);
  /// Call it when the tile has its contacts and motions.
  void measure(const SolverState& state, const Tile& tile);
  /// Call it when all tiles are measured, and this one's contacts are prepared. A threshold that the user set stays.
  void apply(SolverState& state, const Tile& tile, float substep, bool threshold_follows_size) const;

 private:
  /// Stands for the load of a body that has few neighbours.
  static constexpr float outside = -1;

  Column<float> loads_;  ///< By body: the speed that its load would give it in a substep. 0 unless it is wedged.
  Column<bool> bouncy_;  ///< By tile: whether any of its pairs has restitution. The others are not measured.
};

}  // namespace throng::detail
