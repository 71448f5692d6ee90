// Contacts as they are cached from one step to the next, to warm start it.
#pragma once

#include <cstdint>

#include <throng/math.hpp>

namespace throng::detail {

struct CachedPoint {
  Vec3f anchor;  ///< From the centre of a.
  Vec3f impulse;
};

/// One manifold of a pair.
struct CachedPair {
  static constexpr std::uint32_t most_points = (1U << 29U) - 1;

  std::uint64_t key;
  Vec3f impulse;  ///< Of all points together.
  std::uint32_t first_point : 29;
  std::uint32_t point_count : 3;  ///< 0 for a convex round pair.

  [[gnu::always_inline, nodiscard]] std::uint32_t name_a() const { return static_cast<std::uint32_t>(key >> 32U); }
  [[gnu::always_inline, nodiscard]] std::uint32_t name_b() const { return static_cast<std::uint32_t>(key); }
};

[[gnu::always_inline]] inline std::uint64_t pair_key(std::uint32_t name_a, std::uint32_t name_b) {
  return std::uint64_t{name_a} << 32U | name_b;
}

/// What the cache has for a pair. A pair that it lacks gets a blank entry, with no impulse and no points.
struct CacheHit {
  const CachedPair* pair;
  const CachedPoint* points;  ///< Four can be read, however few count.
  const Vec3f* moment;        ///< Of rolling friction. Null if it has none.
  float scale;                ///< From the substep that its impulses were for, to the present one.
};

}  // namespace throng::detail
