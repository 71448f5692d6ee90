// Continuous collision by motion clamping.
//
// Speculative contacts are made along the paths that bodies are expected to take. An impact can *deflect* a fast body
// onto another path within the step, where it has no contacts to stop it. This stage sweeps the path that such a body
// really took, and stops it before its time of impact with anything. It keeps its velocity, and hits in the next step.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "solver/broad_phase/broad_phase.hpp"
#include "solver/contacts/solver_state.hpp"

namespace throng::detail {

class MotionClamping {
 public:
  /// Changes the travel in `state`. It uses up the step's colliders and pairs.
  void clamp_deflected(Population& population, BroadPhase& broad_phase, SolverState& state, const StepTerms& terms,
                       const Machine& machine);

  /// From `time` on, as a share of the step, `body` must move with `obstacle`.
  struct Clamp {
    std::uint32_t body, obstacle;
    float time;
  };

 private:
  struct alignas(64) TileClamps {
    bool any = false;
    Array<std::uint16_t, leaves_per_tile> lanes{};  ///< A bit for each deflected body.
    Column<Clamp> clamps;
  };

  void sweep_deflected(const Population& population, const BroadPhase& broad_phase, const SolverState& state,
                       const StepTerms& terms, const Machine& machine);
  /// In the order in which they are applied.
  void list_clamps(const Team& team);

  ByTile<TileClamps> tiles_;
  Column<std::size_t> active_tiles_;  ///< Those that have a deflected body.
  Column<Clamp> clamps_;
};

}  // namespace throng::detail
