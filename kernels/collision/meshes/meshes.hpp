// Searching a mesh, and colliding with it. One body at a time is tested against 16 boxes or 16 triangles, and one ridge
// against 16 of the body's edges or faces. solver/narrow_phase/meshes/mesh_contacts.hpp explains the method.
#pragma once

#include <cstddef>
#include <cstdint>

#include "soa/bvh.hpp"
#include "soa/mesh_contact_rows.hpp"

namespace throng::detail {

/// The most points that a ball or a capsule has with the three sides of a triangle.
inline constexpr int most_round_points = 9;

struct MeshKernels {
  /// Lists the items whose boxes the path meets, in an order that depends on the tree alone. Returns their number.
  std::size_t (*items_along)(const Bvh& tree, const SweptBox& path, std::uint32_t* items);

  /// Appends the leaf's triangles that the path may meet, as seen from `start`, to the `count` in `blocks`. There must
  /// be room for a block beyond the one that the next goes in.
  void (*gather_triangles)(const MeshLeaf& leaf, const SweptBox& path, const Vec3d& start, TriangleBlock* blocks,
                           std::size_t& count);

  /// Fills a block for each of the core's.
  void (*place_vertices)(const MovingSolid& solid, MovingVertex<Pack>* vertices);

  struct Touched {
    std::size_t points;
    std::uint64_t ridges;  ///< Bit 16·k + i is whether side k of triangle i is a ridge for `touch_ridge`.
  };

  /// Writes the points that the core's vertices have with the first `count` triangles, and if the solid is round, those
  /// of their ridges. `points` has room for a block for each vertex, and `most_round_points` more blocks.
  Touched (*touch_triangles)(const MovingSolid& solid, const MovingVertex<Pack>* vertices,
                             const TriangleBlock& triangles, int count, MeshPoint* points);

  /// Writes the points that a ridge has with the edges of a box or hull, and its ends with the faces. Returns their
  /// number. `points` has room for each edge, and twice for each face.
  std::size_t (*touch_ridge)(const MovingSolid& solid, const Ridge& ridge, MeshPoint* points);
};

}  // namespace throng::detail
