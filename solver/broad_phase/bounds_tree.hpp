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

/// A box of a tile in world coordinates, moved by `shift`, and grown by `padding` and by enough to cover rounding.
inline Aabb<double> world_box(const TileBounds& tile, const AlignedBox<float>& box, const Vec3d& shift,
                              const Vec3d& padding = {}) {
  const Vec3d centre = tile.origin + cast<double>(box.centre) + shift;
  return Aabb<double>::around(centre, cast<double>(box.half) * (1 + 1e-5) + padding + abs(centre) * 1e-15);
}

/// That of all its bodies.
inline Aabb<double> world_box(const TileBounds& tile, const Vec3d& shift = {}, const Vec3d& padding = {}) {
  return world_box(tile, tile.box, shift, padding);
}

class BoundsTree {
 public:
  /// A rank bounds its share of the bodies, and has the boxes of all tiles.
  void resize(Share bodies, const Halo& halo = {}) {
    own_ = tiles_of(bodies);
    halo.fit(tiles_, own_.count, own_);
    boxes_.resize(own_.count);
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
    boxes_[tile.index] = world_box(bounds);
    return bounds;
  }

  /// Call it once all tiles are bounded.
  void join_tiles(const Team& team = {}) {
    team.complete(boxes_.data(), own_);
    if (!tiles_.empty()) join({0, 0, tiles_.size()});
  }

  [[nodiscard]] const TileBounds& tile(std::size_t index) const { return tiles_[index]; }
  [[nodiscard]] TileBounds& tile(std::size_t index) { return tiles_[index]; }
  // Neither of these reads the tile, which may be another rank's.
  [[nodiscard]] std::uint32_t index_of(const TileBounds& tile) const {
    return static_cast<std::uint32_t>(&tile - tiles_.data());
  }
  [[nodiscard]] const Aabb<double>& box_of(const TileBounds& tile) const { return boxes_[index_of(tile)]; }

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
    if (node.tiles == 1) return nodes_[node.index] = boxes_[node.first_tile];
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

  Share own_;
  Column<TileBounds> tiles_;
  Column<Aabb<double>> boxes_, nodes_;
};

}  // namespace throng::detail
