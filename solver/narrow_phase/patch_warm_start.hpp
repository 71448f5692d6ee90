// The warm start of a pair that may have several patches. Convex pairs have theirs in kernels/averaged/warm_start.cpp.
#pragma once

#include <span>

#include "core/tuning/contacts.hpp"
#include "soa/pair_patch.hpp"
#include "solver/contacts/contact_cache.hpp"

namespace throng::detail {

struct PatchWarmStart {
  PointImpulses impulses;
  Vec3f rolling_moment;
  Array<Vec3f, max_points> anchors;
};

/// Gives each old point's impulse to the nearest new point. It is dropped if its surface is no longer touched.
inline void match_cached_points(const TileCache& cache, std::uint64_t key, std::span<const PairPatch> patches,
                                float scale, Column<PatchWarmStart>& warm_starts) {
  warm_starts.assign(patches.size(), {});
  for (std::size_t i = 0; i < patches.size(); ++i) {
    const PairPatch& patch = patches[i];
    for (int k = 0; k < patch.count; ++k) warm_starts[i].anchors[k] = patch_anchor(patch.points[k].arm_a, patch.normal);
  }
  cache.pairs().for_each_with(key, [&](const CachedPair& contact) {
    for (const CachedPoint& old : cache.points(contact)) {
      if (old.impulse == Vec3f{}) continue;
      std::size_t patch = 0;
      int point = 0;
      float least = 3e38F;
      for (std::size_t i = 0; i < patches.size(); ++i) {
        for (int k = 0; k < patches[i].count; ++k) {
          const Vec3f apart = warm_starts[i].anchors[k] - old.anchor;
          if (dot(apart, apart) >= least) continue;
          least = dot(apart, apart);
          patch = i;
          point = k;
        }
      }
      const bool stayed = least < tuning::same_point_squared * dot(old.anchor, old.anchor);
      if (!stayed && dot(old.impulse, patches[patch].normal) < tuning::same_surface_cosine * length(old.impulse))
        continue;
      warm_starts[patch].impulses[point] += old.impulse * scale;
      warm_starts[patch].rolling_moment +=
          cache.rolling_moment(contact) * (scale / static_cast<float>(contact.point_count));
    }
  });
}

}  // namespace throng::detail
