// A bounding volume hierarchy (BVH) with 16 boxes to a node, for meshes, compounds and the queries' tree of bodies.
#pragma once

#include <cstdint>

#include "core/tuning/meshes.hpp"
#include "soa/bounds.hpp"

namespace throng::detail {

struct BvhNode {
  static constexpr std::uint32_t item = 1U << 31U;

  AlignedBox<Pack> boxes;  ///< From an origin in doubles, and grown to cover rounding.
  IndexPack children;      ///< The number of a node, or `item` plus the number of an item.
};

/// A fixed BVH over a mesh's leaves or a compound's parts. All its boxes are from one origin.
struct Bvh {
  /// No search has more nodes waiting.
  static constexpr int stack_size = 8 * block_size;

  const BvhNode* nodes = nullptr;  ///< The first is the root.
  std::uint32_t item_count = 0;
  Vec3d origin;
};

/// An item of a mesh's BVH: sixteen neighbouring triangles. Unused lanes repeat the last.
struct MeshLeaf {
  /// The fold of a side that has no one neighbour.
  static constexpr float open_side = 2;

  Array<Vec3<Pack>, 3> corners;  ///< From `origin`, so that floats suffice in a mesh of any extent.
  Vec3<Pack> normal;             ///< The corners run anticlockwise about it.
  /// For the side from each corner: 1 if it is a ridge as seen from the front, −1 if from the back, and 0 if it is
  /// flat.
  Array<Pack, 3> folds;
  IndexPack triangles;  ///< Their places in `Mesh::triangles()`.
  Vec3d origin;
  int count;
};

/// A box that moves from `centre - sweep` to `centre + sweep`.
struct SweptBox {
  Vec3d centre;
  Vec3f half, sweep;
};

}  // namespace throng::detail
