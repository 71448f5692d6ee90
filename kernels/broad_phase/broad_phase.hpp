// The broad phase's batch work: bounding 16 bodies at a time, and testing one box against 16.
#pragma once

#include <cstddef>
#include <cstdint>

#include "soa/bounds.hpp"
#include "soa/colliders.hpp"

namespace throng::detail {

struct BoundsInput {
  const Collider<float>* colliders;
  const ColliderFrame<float>* frames;  ///< Null if all bodies are spheres.
  Vec3f frame_velocity;                ///< Bodies are swept as seen from this frame.
  float dt;
};

struct TilePair {
  const TileBounds* own;
  const TileBounds* other;
  Vec3f drift;    ///< How far the own bounds' frame moves in half a step, as seen from the other's.
  Vec3d shift{};  ///< Takes the own bounds to a periodic image.
};

/// Where names of overlapping bodies go. A kernel may write a block's worth past the last pair.
struct PairOutput {
  std::uint32_t* own;
  std::uint32_t* other;
};

struct BroadPhaseKernels {
  /// Bounds the colliders whose rows are the names in the tile's first `count` lanes.
  void (*bound_tile)(const BoundsInput& input, std::uint32_t count, TileBounds& tile);

  /// Sets bit j of `overlaps[i]` if the own leaf i overlaps the other's leaf j. Within one tile and with no shift, only
  /// for j >= i.
  void (*overlapping_leaves)(const TilePair& tiles, Array<std::uint64_t, leaves_per_tile>& overlaps);

  /// Lists the overlaps between the bodies of one own leaf and those of a set of other leaves. Returns their number.
  std::size_t (*overlapping_bodies)(const TilePair& tiles, int leaf, std::uint64_t other_leaves, PairOutput output);

  /// Whether the bounds of any of the tile's bodies overlap a box in world coordinates.
  bool (*any_body_in)(const TileBounds& tile, const AlignedBox<double>& box);

  /// Lists the bodies whose bounds reach below dot(normal, x) = offset.
  std::size_t (*bodies_below)(const TileBounds& tile, const Vec3d& normal, double offset, std::uint32_t* names);
};

}  // namespace throng::detail
