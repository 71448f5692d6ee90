// Runs the narrow phase over a list of convex pairs, a cache's worth at a time.
#pragma once

#include <algorithm>
#include <cstddef>

#include "kernels/collision/narrow_phase.hpp"
#include "soa/pair_table.hpp"

namespace throng::detail {

inline constexpr std::size_t pairs_per_call = 256;
using ManifoldScratch = Array<Manifold<Pack>, pairs_per_call / block_size>;

/// Fills `scratch` again and again, and each time calls `visit(its pairs, their number)`.
template <class Visit>
void collide_in_turns(NarrowPhaseKernels::Collide collide, NarrowPhaseInput input, const PairList& pairs,
                      ManifoldScratch& scratch, Visit visit) {
  for (std::size_t first = 0; first < pairs.size(); first += pairs_per_call) {
    const std::size_t count = std::min(pairs_per_call, pairs.size() - first);
    const PairBlock* blocks = pairs.blocks() + first / block_size;
    collide(input, blocks, blocks_for(count), scratch.begin());
    visit(blocks, count);
    if (input.axes != nullptr) input.axes += blocks_for(count);
  }
}

/// Calls `visit(row a, row b, manifolds, lane)` for each pair that has a point, in order.
template <class Visit>
void for_each_manifold(NarrowPhaseKernels::Collide collide, const NarrowPhaseInput& input, const PairList& pairs,
                       ManifoldScratch& scratch, Visit visit) {
  collide_in_turns(collide, input, pairs, scratch, [&](const PairBlock* blocks, std::size_t count) {
    for (std::size_t i = 0; i < blocks_for(count); ++i) {
      const Manifold<Pack>& manifolds = scratch[static_cast<int>(i)];
      for_each_bit(positive_lanes(manifolds.count) & first_lanes(count - i * block_size),
                   [&](int lane) { visit(blocks[i].a[lane], blocks[i].b[lane], manifolds, lane); });
    }
  });
}

}  // namespace throng::detail
