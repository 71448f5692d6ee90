// Spares a tile's costly pairs the narrow phase where it can. kernels/collision/keeping.hpp explains when.
#pragma once

#include <cstdint>
#include <span>
#include <tuple>

#include "kernels/averaged/filing.hpp"
#include "kernels/collision/keeping.hpp"
#include "kernels/dispatch/kernel_table.hpp"
#include "soa/pair_patch.hpp"
#include "solver/contacts/contact_cache.hpp"
#include "solver/narrow_phase/manifolds.hpp"
#include "solver/support/function_ref.hpp"

namespace throng::detail {

/// Whether pairs of these kinds are kept. A ball costs little, and one that rolls must not keep its arm.
inline bool is_kept(ShapeKind a, ShapeKind b) {
  const bool has_hull = b == ShapeKind::hull && a >= ShapeKind::box;
  return has_hull || (a != ShapeKind::sphere && (!is_convex(a) || !is_convex(b)));
}

/// Pairs that need the narrow phase.
struct StalePairs {
  PairList pairs;
  Column<SeparatingAxis<Pack>> axes;  ///< The last that were known.
  Column<std::uint32_t> places;       ///< Among the pairs that are being kept.

  auto columns() { return std::tie(pairs, axes, places); }
};

/// One for each worker.
class PairKeeper {
 public:
  struct Job {
    const NarrowPhaseInput& input;
    const KeepingKernels& kernels;
    const PairSources& sources;
    const BodyTable& bodies;
    const ContactCache& cache;
    std::uint32_t usual_tile;  ///< Of the cache. It has most of the pairs.
    KeptTable& to;
  };

  /// Fills `manifolds` again and again with those that still hold, a pair's next to each other, and each time calls
  /// `take(their pairs, their number, the children of each)`. The last is null for `convex` pairs. Lists the other
  /// pairs as stale.
  using Take = FunctionRef<const PairBlock*, std::size_t, const PointChildren* const*>;
  void recall(const Job& job, const PairList& pairs, bool convex, ManifoldScratch& manifolds, Take take);

  /// Those that touched are apart from those that did not, so that like work fills a register.
  [[nodiscard]] std::span<StalePairs, 2> stale() { return std::span<StalePairs, 2>(stale_.begin(), 2); }

  /// Keeps the axes that the narrow phase has found.
  static void keep_axes(const Job& job, const StalePairs& stale);
  /// Keeps the manifolds of `count` convex pairs from `first` on.
  static void keep_manifolds(const Job& job, const StalePairs& stale, std::size_t first, std::size_t count,
                             const Manifold<Pack>* manifolds);
  /// Keeps the patches of all the pairs, which come in their order.
  static void keep_patches(const Job& job, const StalePairs& stale, std::span<const PairPatch> patches);

  auto columns() { return std::tie(rows_, lanes_, children_, stale_); }

 private:
  /// A pair and one of its manifolds, if it has any.
  struct Lane {
    const KeptPose<float>* pose;
    const Manifold<float>* manifold;
    std::uint32_t place;  ///< Among the pairs that are being kept.
    bool touches, is_first;
  };

  void look_up(const Job& job, const PairList& pairs, bool convex);
  void recall_block(const Job& job, std::size_t block, Manifold<Pack>& manifolds);
  void add_stale(std::size_t index);

  PairList rows_;  ///< By lane.
  Column<Lane> lanes_;
  Column<const PointChildren*> children_;  ///< By lane, or empty for convex pairs. Null where it has no manifold.
  Array<StalePairs, 2> stale_;
};

}  // namespace throng::detail
