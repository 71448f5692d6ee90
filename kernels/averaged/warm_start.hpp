// Warm starting the contacts of convex pairs with the last step's impulses, and caching those for the next.
#pragma once

#include <cstddef>
#include <cstdint>

#include "soa/cached_contacts.hpp"
#include "soa/colliders.hpp"
#include "soa/contact_blocks.hpp"

namespace throng::detail {

struct WarmStartKernels {
  /// Sets the impulses of some blocks of one list from those in the cache. Each lane has a hit.
  void (*warm_start)(const ContactRuns& contacts, int layout, std::size_t first, std::size_t blocks,
                     const CacheHit* hits);

  /// For every lane of one list's first blocks, writes a pair, and `layout` points from `points[first_point]` on.
  void (*store_in_cache)(const ContactRuns& contacts, int layout, std::size_t blocks, CachedPair* pairs,
                         CachedPoint* points, std::uint32_t first_point);
};

}  // namespace throng::detail
