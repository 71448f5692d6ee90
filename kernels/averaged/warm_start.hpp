// Filing the manifolds of convex pairs as contacts, and warm starting them with the last step's impulses.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/common/tolerances.hpp"
#include "soa/cached_contacts.hpp"
#include "soa/colliders.hpp"
#include "soa/contact_blocks.hpp"

namespace throng::detail {

/// The terms of a contact that depend on how near its pair is.
template <class T>
struct Nearness {
  T speed_scale, weight;
  T closing_travel;  ///< How far the pair closes in the step.
};

template <Lanes F>
Nearness<F> nearness_of(const F& size, const F& nearest_gap, const F& least_gap) {
  return {speed_scale(size), pair_weight(least_gap, size), nearest_gap - least_gap};
}

struct WarmStartKernels {
  void (*measure_nearness)(const Manifold<Pack>* manifolds, std::size_t blocks, Nearness<Pack>* nearness);

  /// Lists which of `count` manifolds have so many points, and returns how many do. It may write a block too many.
  std::size_t (*with_points)(const Manifold<Pack>* manifolds, std::size_t count, int points, std::uint32_t* found);

  /// Sets the impulses of some blocks of one list from those in the cache. Each lane has a hit.
  void (*warm_start)(const ContactRuns& contacts, int layout, std::size_t first, std::size_t blocks,
                     const CacheHit* hits);

  /// For every lane of one list's first blocks, writes a pair, and `layout` points from `points[first_point]` on.
  void (*store_in_cache)(const ContactRuns& contacts, int layout, std::size_t blocks, CachedPair* pairs,
                         CachedPoint* points, std::uint32_t first_point);
};

}  // namespace throng::detail
