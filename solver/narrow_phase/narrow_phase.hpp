// What one worker needs to run the narrow phase on any pair.
#pragma once

#include <tuple>

#include "solver/narrow_phase/manifolds.hpp"
#include "solver/narrow_phase/pair_keeper.hpp"
#include "solver/narrow_phase/patch_finder.hpp"
#include "solver/narrow_phase/patch_warm_start.hpp"
#include "solver/narrow_phase/seam_pairs.hpp"

namespace throng::detail {

struct NarrowPhase {
  ManifoldScratch manifolds;
  PatchFinder patches;
  PairKeeper keeper;
  SeamPairs seam;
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

  /// The same for pairs across a periodic side.
  template <class Visit>
  void for_each_touching(const Column<Crossing>& crossings, const Population& population, const NarrowPhaseInput& input,
                         const KernelTable& kernels, Visit visit) {
    if (crossings.empty()) return;
    const NarrowPhaseInput images = seam.take(crossings, population, input);
    for (const PairTable* table : {&seam.convex, &seam.patched}) {
      for_each_touching(*table, images, kernels,
                        [&](std::uint32_t a, std::uint32_t b) { visit(seam.row_of(a), seam.row_of(b)); });
    }
  }

  auto columns() { return std::tie(patches, keeper, seam, new_patches, warm_starts); }
};

}  // namespace throng::detail
