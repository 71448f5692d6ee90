// The core of one convex shape at a time, laid out so that a kernel has one of its parts in each lane.
#pragma once

#include <algorithm>
#include <tuple>

#include "soa/column.hpp"
#include "soa/lane_access.hpp"
#include "soa/mesh_contact_rows.hpp"

namespace throng::detail {

/// It lays out only what is asked for, and only once for bodies in a row that share a core, as all boxes do.
class CoreInBlocks {
 public:
  /// Call it when the cores that it has seen may have been freed.
  void forget() { rows_ = nullptr; }

  /// Without `add_faces`, it may have only the vertices.
  CoreBlocks of(const HullRows& rows) {
    if (rows_ != &rows) {
      rows_ = &rows;
      planes_.clear();
      fill(vertices_, rows.vertex_count,
           [&](Vec3<Pack>& block, int lane, int i) { set(block, lane, rows.vertices[i].at); });
    }
    return {rows_, vertices_.data(), planes_.data(), edges_.data()};
  }

  /// Adds the planes and edges of the last core.
  CoreBlocks add_faces() {
    const HullRows& rows = *rows_;
    if (!planes_.empty()) return of(rows);
    fill(edges_, rows.edge_count, [&](EdgeLine<Pack>& block, int lane, int i) {
      const HullEdge& edge = rows.edges[i];
      set(block.start, lane, rows.vertices[edge.from].at);
      set(block.direction, lane, rows.vertices[edge.to].at - rows.vertices[edge.from].at);
      set(block.left, lane, rows.planes[edge.left].normal);
      set(block.right, lane, rows.planes[edge.right].normal);
    });
    fill(planes_, rows.face_count, [&](HullPlane<Pack>& block, int lane, int i) {
      set(block.normal, lane, rows.planes[i].normal);
      block.offset[lane] = rows.planes[i].offset;
    });
    return of(rows);
  }

  auto columns() { return std::tie(vertices_, planes_, edges_); }

 private:
  template <class Block, class Write>
  static void fill(Column<Block>& blocks, int count, Write write) {
    blocks.resize(blocks_for(static_cast<std::size_t>(count)));
    for (int first = 0; Block & block : blocks) {
      for (int lane = 0; lane < block_size; ++lane) write(block, lane, std::min(first + lane, count - 1));
      first += block_size;
    }
  }

  const HullRows* rows_ = nullptr;
  Column<Vec3<Pack>> vertices_;
  Column<HullPlane<Pack>> planes_;
  Column<EdgeLine<Pack>> edges_;
};

}  // namespace throng::detail
