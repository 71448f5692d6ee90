// A bounding volume hierarchy over a list of bodies: tiles of leaves, under a binary tree of boxes in doubles.
// Its shape follows from the number of bodies alone, so any order is correct, and a spatial one is fast.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/aabb.hpp"
#include "kernels/broad_phase/broad_phase.hpp"
#include "soa/column.hpp"
#include "solver/support/machine.hpp"

namespace throng::detail {

/// A tile's box in world coordinates, moved by `shift`, and grown by `padding` and by enough to cover rounding.
inline Aabb<double> world_box(const TileBounds& tile, const Vec3d& shift = {}, const Vec3d& padding = {}) {
  const Vec3d centre = tile.origin + cast<double>(tile.box.centre) + shift;
  return Aabb<double>::around(centre, cast<double>(tile.box.half) * (1 + 1e-5) + padding + abs(centre) * 1e-15);
}

class BoundsTree {
 public:
  void resize(std::uint32_t bodies) {
    tiles_.resize(tiles_for(bodies));
    nodes_.resize(2 * tiles_.size());
  }

  /// Bounds the tile's bodies, of which the i-th is in row `row_of(i)`.
  template <class RowOf>
  TileBounds& bound(const Tile& tile, RowOf row_of, const BoundsInput& input, const BroadPhaseKernels& kernels) {
    TileBounds& bounds = tiles_[tile.index];
    for (std::uint32_t first = 0; first < tile.count; first += block_size) {
      IndexPack& names = bounds.leaves[static_cast<int>(first / block_size)].names;
      for (int lane = 0; lane < block_size; ++lane) {
        names[lane] = row_of(tile.first + std::min(first + static_cast<std::uint32_t>(lane), tile.count - 1));
      }
    }
    kernels.bound_tile(input, tile.count, bounds);
    return bounds;
  }

  /// Call it once all tiles are bounded.
  void join_tiles() {
    if (!tiles_.empty()) join({0, 0, tiles_.size()});
  }

  [[nodiscard]] const TileBounds& tile(std::size_t index) const { return tiles_[index]; }

  /// Calls `visit(tile)` for each tile that overlaps `box`, in order.
  template <class Visit>
  void for_each_tile_in(const Aabb<double>& box, const Visit& visit) const {
    for_each_tile_where([&](const Aabb<double>& node) { return node.overlaps(box); }, visit);
  }

  /// The same for each tile whose box passes a test, which the box of any tiles with it must pass too.
  template <class Test, class Visit>
  void for_each_tile_where(const Test& test, const Visit& visit) const {
    if (!tiles_.empty()) descend({0, 0, tiles_.size()}, test, visit);
  }

 private:
  /// Nodes lie in depth-first order, and split as the spatial sort does.
  struct Node {
    std::size_t index, first_tile, tiles;

    [[nodiscard]] Node left() const { return {index + 1, first_tile, tiles / 2}; }
    [[nodiscard]] Node right() const { return {index + tiles / 2 * 2, first_tile + tiles / 2, tiles - tiles / 2}; }
  };

  Aabb<double> join(const Node& node) {
    if (node.tiles == 1) return nodes_[node.index] = world_box(tiles_[node.first_tile]);
    const Aabb<double> left = join(node.left());
    return nodes_[node.index] = left.joined(join(node.right()));
  }

  template <class Test, class Visit>
  void descend(const Node& node, const Test& test, const Visit& visit) const {
    if (!test(nodes_[node.index])) return;
    if (node.tiles == 1) return visit(tiles_[node.first_tile]);
    descend(node.left(), test, visit);
    descend(node.right(), test, visit);
  }

  Column<TileBounds> tiles_;
  Column<Aabb<double>> nodes_;
};

}  // namespace throng::detail
