// What one worker needs to run the narrow phase on any pair.
#pragma once

#include <tuple>

#include "solver/narrow_phase/manifolds.hpp"
#include "solver/narrow_phase/pair_keeper.hpp"
#include "solver/narrow_phase/patch_finder.hpp"
#include "solver/narrow_phase/patch_warm_start.hpp"

namespace throng::detail {

struct NarrowPhase {
  ManifoldScratch manifolds;
  PatchFinder patches;
  PairKeeper keeper;
  Column<PairPatch> new_patches;
  Column<PatchWarmStart> warm_starts;

  /// Calls `visit(row a, row b)`, once or more, for each pair that may touch during the step.
  template <class Visit>
  void for_each_touching(const PairTable& pairs, const NarrowPhaseInput& input, const KernelTable& kernels,
                         Visit visit) {
    pairs.for_each([&](ShapeKind a, ShapeKind b, const PairList& list) {
      if (is_convex(a) && is_convex(b)) {
        for_each_manifold(kernels.narrow_phase.collide_for(a, b), input, list, manifolds,
                          [&](std::uint32_t row_a, std::uint32_t row_b, const auto&...) { visit(row_a, row_b); });
      } else {
        for (const PairPatch& patch : patches.find(a, b, input, list, kernels, manifolds)) visit(patch.a, patch.b);
      }
    });
  }

  auto columns() { return std::tie(patches, keeper, new_patches, warm_starts); }
};

}  // namespace throng::detail
