// The averaged solver.
//
// It is a projected Jacobi iteration. In a pass, every contact reads the same velocities and all impulses land
// together. So contacts can be solved 16 at a time and tiles on any thread, with no colouring and no order that could
// change a bit. Taken literally such averaging makes momentum and cannot carry weight. Three things mend it.
//
// Mass splitting. A body lends each of its pairs a share of its mass. Averaging the shares' velocities is then the same
// as adding all impulses to the whole body, so momentum is exact. See Tonge, Benevolenski and Voroshilov, "Mass
// Splitting for Jitter-Free Parallel Rigid Body Simulation" (2012), https://doi.org/10.1145/2185520.2185601.
//
// Small substeps with one pass each, as in Macklin and others, "Small Steps in Physics Simulation" (2019). A contact is
// warm started from the last substep, and follows its gap from the bodies' travel. Collision detection runs once a
// round, and solver/step/paced_step.hpp gives each group of bodies as many rounds and substeps as it needs.
//
// Soft contacts. An overlapping point is a stiff, heavily damped spring, which keeps the corrections from ringing.
// kernels/averaged/soft_contact.hpp has the formulas.
//
// A tile holds every contact of its own bodies. Where a pair spans two tiles, each solves its own copy from the same
// inputs to the same bits, and keeps the half that is its own. A substep is then one parallel loop: a tile reads the
// predictions that the last loop wrote, and writes those for the next. Only a tile with joints waits for their sweep
// between its two passes: see solver/joints/joint_solver.hpp. For the same reason no impulse crosses between ranks, but
// only the predictions of ghosts.
#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include "solver/averaged/impacts.hpp"
#include "solver/averaged/moving_walls.hpp"
#include "solver/averaged/pass_buffers.hpp"
#include "solver/averaged/wedging.hpp"
#include "solver/support/phase_clock.hpp"

namespace throng::detail {

struct SolveTerms {
  float substep;
  float spring_substep;  ///< The substep that sets the contacts' stiffness. At least `substep`.
  int substeps;
  float restitution_threshold;       ///< See `bounce_speed`.
  float least_overlap = 0;           ///< If positive, the state gets the squeezes that are greater.
  float overlap_tolerance = 0;       ///< What the strains of joints are scaled to.
  float damping = 1;                 ///< See `soft_contact`.
  const BodySets* groups = nullptr;  ///< If known. See `Clusters::find`.
  std::span<const bool> confined{};  ///< By body, or empty. Their overlap is left to shifts.
  MovingWalls* walls = nullptr;
};

/// For each step: `begin` on a state that has been reset; then for each tile, in any order or at once, fill its motions
/// and contacts and `seal` it; then `solve`.
class AveragedSolver {
 public:
  void begin(SolverState& state, const Machine& machine, bool has_attitudes = false, JointSolver* links = nullptr);
  /// To be filled along with the motions, if `begin` was told so.
  [[nodiscard]] Attitude<float>* attitudes() { return attitudes_.data(); }
  void seal(const Tile& tile, const Machine& machine);
  void solve(const SolveTerms& terms, const Machine& machine, PhaseClock& clock);

 private:
  /// What a loop reads from here on: the tile's contacts, its bodies, and the rows that the next tile will gather.
  template <class Row>
  [[nodiscard]] ReadAhead read_ahead_of(const Tile& tile, Direction direction, const Row* gathered) const;

  [[nodiscard]] bool has_links(const Tile& tile) const { return links_ != nullptr && links_->has_links(tile); }
  [[nodiscard]] ImpulseSum<float>* sums_of(const Tile& tile, std::size_t worker);
  [[nodiscard]] TileBodies bodies_of(const Tile& tile, std::size_t worker, int free_substeps);
  /// Calls `pass(tile, worker)` for each tile that has links, once its sums are complete.
  template <class Pass>
  void pass_over_links(const Machine& machine, const Pass& pass);
  void take_substep(int substep, const SolveTerms& terms, const PassTerms& pass, const Machine& machine,
                    PhaseClock& clock);
  void end_substep(int substep, const SolveTerms& terms, const Halo& halo);
  void prepare(const SolveTerms& terms, const PassTerms& pass, const Machine& machine);
  void finish(const Tile& tile, const SolveTerms& terms, const PassTerms& pass, const AveragedKernels& kernels);

  SolverState* state_ = nullptr;
  JointSolver* links_ = nullptr;
  PassBuffers buffers_;
  SplitMass<float>* masses_ = nullptr;  ///< In the machine's scratch, from `begin` until the first pass.

  Column<Attitude<float>> attitudes_;
  std::vector<Column<ImpulseSum<float>>> shifts_;  ///< One for each worker. All zero between tasks.
  Impacts impacts_;
  Wedging wedging_;
};

}  // namespace throng::detail
