// Finds, afresh in every step, the pairs that may touch during it.
//
// Awake bodies are kept in spatial order, so a tree over their rows needs no building, only new bounds. Each tile then
// lists every pair that has one of its bodies. A pair across two tiles is listed by both, which lets each tile go on
// alone through the rest of the step. Resting bodies have trees of their own, which last from step to step.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/bytes.hpp"
#include "kernels/bodies/integration.hpp"
#include "soa/pair_table.hpp"
#include "solver/bodies/population.hpp"
#include "solver/broad_phase/bounds_tree.hpp"
#include "solver/broad_phase/pair_search.hpp"
#include "solver/broad_phase/spatial_sort.hpp"
#include "solver/support/per_worker.hpp"

namespace throng::detail {

class BroadPhase {
 public:
  /// What lasts only within a step.
  struct Scratch {
    BoundsTree awake, waiting;
    Column<std::uint32_t> waiting_neighbours;
    Column<float> growths;  ///< By tile: the sum over its leaves of present volume over least volume.
    ByTile<TilePairs> pairs;
    PerWorker<PairSearch::Names> names;
    std::vector<std::size_t> all_tiles;
  };

  /// All that concerns awake bodies needs one.
  void use(Scratch* scratch) { scratch_ = scratch; }

  /// Makes the colliders and bounds of the awake bodies. Returns the first, if any, whose state would overflow.
  std::optional<BodyId> bound_awake(Population& population, const StepTerms& terms, const Machine& machine);

  /// Whether the awake rows have drifted so far from spatial order that sorting them pays, in the step of this number.
  [[nodiscard]] bool disordered(std::uint64_t step) const;

  /// Call `bound_awake` again afterwards.
  void sort_awake(Population& population, const Machine& machine);

  /// Call it when `count` bodies have joined the resting rows, and now and then with 0. Those that leave need no
  /// notice.
  void bound_resting(std::uint32_t count, BodyTable& bodies, const Machine& machine) {
    resting_.take_in(count, bodies, sort_, machine);
  }
  [[nodiscard]] const RestingTrees& resting() const { return resting_; }

  /// Returns false, and gives up early, if the pairs and their contacts could need more than `memory_limit` bytes, on
  /// any rank. Otherwise each rank then has its halo.
  [[nodiscard]] bool find_pairs(Population& population, const StepTerms& terms, std::uint64_t memory_limit,
                                const Machine& machine);

  [[nodiscard]] const TilePairs& pairs(std::size_t tile) const { return scratch_->pairs[tile]; }
  [[nodiscard]] std::size_t pair_count() const { return pair_count_; }
  /// Roughly what work each tile of this rank's `bodies` will be.
  [[nodiscard]] std::vector<float> tile_costs(Share bodies) const;

  /// Call it after `find_pairs`. The rows after those in focus are *waiting* for shorter rounds, in which they may
  /// bounce any way. Gives each body in focus the row of one that it may meet, or `no_row`.
  std::span<std::uint32_t> find_waiting(Population& population, const StepTerms& terms, const Machine& machine);

  /// Bounds some tiles again, from colliders that have changed, and lists their pairs anew. The halo may grow.
  void search_again(std::span<const std::size_t> tiles, Population& population, const StepTerms& terms,
                    const Machine& machine);

  /// Widens every awake body's margin by `reach` metres, and lists all pairs anew.
  void search_further(float reach, Population& population, const StepTerms& terms, const Machine& machine);

  /// A checkpoint has what decides the order in which pairs are found, and so the bits of a run.
  void save(ByteWriter& out, const BodyTable& bodies) const;
  void load(ByteReader& in, Population& population, const Machine& machine);

 private:
  const TileBounds& bound_tile(const Tile& tile, const Population& population, const StepTerms& terms,
                               const Machine& machine);
  PairSearch search_of(const Tile& tile, const Population& population, const Machine& machine, std::size_t worker);
  void add_ghosts(std::span<const std::uint32_t> known, std::span<const std::size_t> tiles, Population& population,
                  const Machine& machine) const;

  Scratch* scratch_ = nullptr;
  RestingTrees resting_;
  SpatialSort sort_;

  std::size_t leaf_count_ = 0;
  bool just_sorted_ = false;
  std::size_t pair_count_ = 0;
};

}  // namespace throng::detail
