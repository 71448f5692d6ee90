// The batch work of queries: bounding 16 bodies at a time, and testing one query against 16 bounds or triangles.
//
// These kernels only rule things out. They work in floats and err on the side of keeping, and what they keep is then
// tested in doubles. So no answer depends on how things were grouped.
#pragma once

#include <cstdint>

#include <throng/ids.hpp>

#include "core/tuning/queries.hpp"
#include "kernels/queries/traversal.hpp"
#include "soa/bvh.hpp"

namespace throng::detail {

/// A node with an origin of its own, so that floats suffice anywhere. Its children are all nodes, or else all items,
/// which are the slots of bodies. This part is all that most tests read.
struct QueryBounds : BvhNode {
  Pack radii;  ///< A body also lies inside this ball about its box's centre. A node's is infinite.
  Vec3d origin;
  AlignedBox<float> box;  ///< Around all the others.
  std::uint32_t all_layers;
  std::uint32_t used_lanes;     ///< A bit for each lane that is on some layer.
  std::uint32_t common_layers;  ///< Those that all these lanes are on.

  [[gnu::always_inline, nodiscard]] bool is_leaf() const { return children[0] >= item; }
};

struct QueryNode : QueryBounds {
  IndexPack layers;  ///< All that occur in each box. An unused lane has none.
  IndexPack rows;    ///< Where a leaf's bodies were when it was bounded. Most resting ones stay there.
};

/// The columns that a body's bounds follow from.
struct BoundedBodies {
  Vec3<const double*> position;
  Quat<const float*> orientation;
  Vec3<const float*> half;
  const float* radius;
  const BodyId* id;
  const std::uint32_t* layers;  ///< Two words to a row, of which the first has its own layers.
  bool only_balls;
};

/// What lies inside both a box and a ball about the same centre.
struct LocalRegion {
  AlignedBox<float> box;
  float radius;
};

/// A test returns a bit for each lane that it keeps. A cast also gives the distance before which it meets nothing
/// there.
struct QueryKernels {
  /// Fills a leaf's lanes from the bodies in these rows. Unused lanes repeat a row.
  void (*bound_bodies)(const BoundedBodies& bodies, const IndexPack& rows, QueryNode& leaf);
  /// Sums up `boxes`, whose unused lanes repeat a box, and `layers`.
  void (*enclose)(QueryNode& node);

  /// Advances each listed traversal to the next body that it may touch. Those that come to none leave the list.
  /// `trees` has the nodes of each of the world's trees.
  void (*advance_to_bodies)(const QueryNode* const* trees, Traversal* ways, TraversalList& list);
  std::uint32_t (*nodes_in)(const QueryNode& node, std::uint32_t mask, const LocalRegion& region);
  std::uint32_t (*bodies_in)(const QueryNode& leaf, std::uint32_t mask, const LocalRegion& region);

  // For the BVH of a mesh or a compound, and for a mesh's triangles.
  void (*advance_to_items)(Traversal* ways, TraversalList& list);
  std::uint32_t (*cast_at_triangles)(const MeshLeaf& leaf, const LocalCast& cast, Pack& entries);
  std::uint32_t (*boxes_in)(const BvhNode& node, const LocalRegion& region);
  std::uint32_t (*triangles_in)(const MeshLeaf& leaf, const LocalRegion& region);
};

}  // namespace throng::detail
