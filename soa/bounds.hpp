// What the broad phase searches: the bounds of 16 bodies make a leaf, and 64 leaves make a tile.
#pragma once

#include <cstdint>

#include <throng/math.hpp>

#include "core/pack.hpp"
#include "soa/colliders.hpp"

namespace throng::detail {

/// A tile is also one thread's share of every later stage. Its size is fixed so that no result depends on the threads.
inline constexpr int leaves_per_tile = 64;
inline constexpr std::uint32_t tile_size = leaves_per_tile * block_size;

/// A box along the world's axes. Kept as centre and half extents, which makes an overlap test round the same way
/// from either side. An unused lane has hugely negative extents.
template <class T>
struct AlignedBox {
  Vec3<T> centre, half;
};

/// Everything in a leaf is relative to its origin, so floats suffice anywhere in the world.
struct Leaf {
  AlignedBox<Pack> boxes;  ///< Of the whole step's path.
  // A body also stays inside a ball that moves from the box's centre less `sweep` to its centre plus `sweep`.
  Vec3<Pack> sweeps;
  Pack radii;
  IndexPack names;  ///< What a pair calls the body.
  AlignedBox<float> box;
  Vec3d origin;
};

/// The boxes here are relative to the tile's origin.
struct TileBounds {
  Array<Leaf, leaves_per_tile> leaves;
  Array<AlignedBox<Pack>, leaves_per_tile / block_size> leaf_boxes;
  AlignedBox<float> box;
  Vec3d origin;
  int leaf_count;

  // These are set only for awake bodies.
  AlignedBox<float> dynamic_box;  ///< Without the walls, which may be as large as the world.
  bool is_alike;                  ///< Whether its bodies are all dynamic and of one `kind`.
  ShapeKind kind;
};

}  // namespace throng::detail
