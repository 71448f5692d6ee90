// Joints and locks, as a stage of each substep of the averaged solver.
//
// Averaging would let every contact take mass from the joints, and a ragdoll would be softest in a pile. So joints have
// a Gauss-Seidel sweep of their own, with full masses, after the contact pass and before the body pass. No two joints
// of a colour share a moving body, so neither lanes nor threads can change a bit. Each stage is warm started with the
// other's last impulses. Locks come last, and so are exact.
//
// The sweep goes both ways in every substep. With a warm start, a sweep acts as a stiffness, and one that is
// unsymmetric feeds energy in: going one way blows up a hub, and taking turns blows up a net.
//
// A joint is a soft constraint, as a contact is, and likewise asks for shorter substeps when its load stretches it.
// kernels/joints/joint_laws.hpp has the formulas. A *link* is a body that has a joint or a lock.
#pragma once

#include <cstdint>

#include "solver/joints/round_joints.hpp"

namespace throng::detail {

/// For each round: `list`; `begin` once the state has been reset; `seal` each tile; and then the calls in their order
/// here. Those that take a tile are only for one that `has_links`, and may run at once.
class JointSolver {
 public:
  /// Returns whether the bodies in focus have any joints or locks.
  bool list(Population& population, const BodyRecords& records);
  [[nodiscard]] RoundJoints& joints() { return joints_; }
  [[nodiscard]] const Population& population() const { return *population_; }
  [[nodiscard]] Locks locks_of(std::uint32_t body) const;
  /// Not for the ground.
  [[nodiscard]] bool is_jointed(std::uint32_t body) const { return joints_.joint_counts()[body] > 0; }

  void begin(SolverState& state, const Machine& machine, float step_dt);
  [[nodiscard]] float step_dt() const { return step_dt_; }
  /// Call it when a tile has its motions, its contacts and these, which are by body.
  void seal(const Tile& tile, SplitMass<float>* masses);
  [[nodiscard]] bool has_links(const Tile& tile) const { return linked_tiles_[tile.index]; }
  /// Each body's number of pairs, and one more if it is a link.
  [[nodiscard]] const float* ties(const Tile& tile) const { return &ties_[tile.first]; }
  /// Where the contact pass must leave the tile's sums, which have to outlast the sweep.
  [[nodiscard]] ImpulseSum<float>* contact_sums(const Tile& tile) { return &contact_sums_[tile.index * sums_per_tile]; }

  // Before the first substep, and in each.

  /// Call it after the contacts' sums, at `time` into the round.
  void show(const Tile& tile, float time) { machine_->kernels->links.show(links_of(tile), time); }
  void warm_start();
  void sweep(int substep, bool measures, SweepTerms terms);
  /// Completes the `contact_sums`, for the body pass.
  void add_sums(const Tile& tile) { machine_->kernels->links.add_sums(links_of(tile)); }

  void finish(const Tile& tile) { machine_->kernels->links.keep_locked(links_of(tile)); }
  [[nodiscard]] JointStrain<float> strain_of(std::uint32_t body) const { return strains_[body]; }
  /// Call it when the bodies have moved.
  void keep(float substep);

 private:
  static constexpr std::size_t sums_per_tile = tile_size + block_size;

  [[nodiscard]] LinkRows rows_from(std::uint32_t body) { return {&rows_[body], &inertias_[body], &sums_[body]}; }
  [[nodiscard]] LinkTile links_of(const Tile& tile);
  [[nodiscard]] BodyRun run_of(const Tile& tile) const;
  [[nodiscard]] LinkFlags flag_block(std::uint32_t first, std::uint32_t count);
  void lock_inertia(std::uint32_t body, Sym3f& inverse_inertia) const;
  void show_ground(float time);

  Population* population_ = nullptr;
  const BodyRecords* records_ = nullptr;
  SolverState* state_ = nullptr;
  const Machine* machine_ = nullptr;
  float step_dt_ = 0;
  RoundJoints joints_;

  // Only the parts that have links are ever touched, so the rest takes no memory.
  Column<bool> linked_tiles_;
  Column<LinkFlags> flags_;
  Column<Screw<Pack>> freedom_;
  Column<LinkState<Pack>> states_;
  Column<LinkRow<float>> rows_;
  Column<LinkInertia<float>> inertias_;
  Column<ImpulseSum<float>> sums_, contact_sums_;
  Column<float> ties_;
  Column<JointStrain<float>> strains_;
};

}  // namespace throng::detail
