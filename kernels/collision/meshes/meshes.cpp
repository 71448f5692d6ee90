#include "kernels/collision/meshes/meshes.hpp"

#include "core/assert.hpp"
#include "core/lane_packer.hpp"
#include "kernels/collision/meshes/faces.hpp"
#include "kernels/collision/meshes/ridges.hpp"
#include "kernels/collision/meshes/round_ridges.hpp"

namespace throng::detail::THRONG_TARGET {
namespace {

using Corners = Array<Vec3<Floats>, 3>;

[[gnu::always_inline]] inline Vec3<Floats> seen_from(const Vec3d& origin, const Vec3d& point) {
  return {static_cast<float>(point.x - origin.x), static_cast<float>(point.y - origin.y),
          static_cast<float>(point.z - origin.z)};
}

/// A `SweptBox` from some origin, and grown to cover what that lost.
struct Path {
  Vec3<Floats> centre, half, sweep;

  Path(const SweptBox& box, const Vec3d& origin) : centre(seen_from(origin, box.centre)), sweep(broadcast(box.sweep)) {
    const Floats rounding = largest(abs(centre) + abs(sweep)) * tuning::mesh_test_rounding;
    half = broadcast(box.half) + Vec3<Floats>{rounding, rounding, rounding};
  }

  /// By six separating axes: the box's own, and those that are square to the sweep as well.
  [[nodiscard]] Bools meets(const AlignedBox<Floats>& box) const {
    const Vec3<Floats> offset = box.centre - centre;
    const Vec3<Floats> room = box.half + half;
    const Vec3<Floats> run = abs(sweep);
    const Bools near = largest(abs(offset) - room - run) <= 0.0F;
    if (!any(near)) return near;
    const Vec3<Floats> room_aside{room.y * run.z + room.z * run.y, room.z * run.x + room.x * run.z,
                                  room.x * run.y + room.y * run.x};
    return near && largest(abs(cross(sweep, offset)) - room_aside) <= 0.0F;
  }
};

[[gnu::flatten]] std::size_t items_along(const Bvh& tree, const SweptBox& box, std::uint32_t* items) {
  const Path path(box, tree.origin);
  Array<std::uint32_t, Bvh::stack_size> waiting;
  waiting[0] = 0;
  std::size_t count = 0;
  for (int depth = 1; depth > 0;) {
    const BvhNode& node = tree.nodes[waiting[--depth]];
    const std::uint32_t met = lanes_where([&](int lane) { return path.meets(load(node.boxes, lane)); });
    for_each_bit(met, [&](int lane) {
      const std::uint32_t child = node.children[lane];
      if (child >= BvhNode::item) {
        THRONG_ASSERT(count < tree.item_count);
        items[count++] = child - BvhNode::item;
      } else {
        THRONG_ASSERT(depth < Bvh::stack_size);
        waiting[depth++] = child;
      }
    });
  }
  return count;
}

std::uint32_t triangles_along(const MeshLeaf& leaf, const SweptBox& box) {
  THRONG_ASSERT(leaf.count > 0 && leaf.count <= block_size);
  const Path path(box, leaf.origin);
  const std::uint32_t met = lanes_where([&](int lane) {
    const Corners corners{{load(leaf.corners[0], lane), load(leaf.corners[1], lane), load(leaf.corners[2], lane)}};
    const Vec3<Floats> low = min(corners[0], min(corners[1], corners[2]));
    const Vec3<Floats> high = max(corners[0], max(corners[1], corners[2]));
    const Vec3<Floats> normal = load(leaf.normal, lane);
    const Floats room =
        dot(abs(normal), path.half) + abs(dot(normal, path.sweep)) + largest(high - low) * tuning::mesh_test_rounding;
    const Bools near_plane = abs(dot(normal, corners[0] - path.centre)) <= room;
    return near_plane && path.meets({(low + high) * 0.5F, (high - low) * 0.5F});
  });
  return met & ((1U << leaf.count) - 1);
}

[[gnu::flatten]] void gather_triangles(const MeshLeaf& leaf, const SweptBox& path, const Vec3d& start,
                                       TriangleBlock* blocks, std::size_t& count) {
  const std::uint32_t met = triangles_along(leaf, path);
  if (met == 0) return;
  // In doubles, or a grain would tremble on a triangle as large as a meadow.
  const Vec3d centre{start.x - leaf.origin.x, start.y - leaf.origin.y, start.z - leaf.origin.z};
  const Vec3<Pack>& corner = leaf.corners[0];
  Pack heights;
#pragma GCC unroll 1  // Unrolled, it is not vectorised.
  for (int i = 0; i < block_size; ++i) {
    heights[i] =
        static_cast<float>(leaf.normal.x[i] * (centre.x - corner.x[i]) + leaf.normal.y[i] * (centre.y - corner.y[i]) +
                           leaf.normal.z[i] * (centre.z - corner.z[i]));
  }
  const LanePacker<TriangleBlock> packer(blocks, count, met);
  packer.copy(heights, packer.block().height);
  packer.copy(leaf.triangles, packer.block().triangles);
  packer.copy(leaf.normal, packer.block().normal);
#pragma GCC unroll 3
  for (int k = 0; k < 3; ++k) {
    Blank<Vec3<Pack>> moved;
    for_each_batch(
        [&](int lane) { store(moved.item, lane, load(leaf.corners[k], lane) - seen_from(leaf.origin, start)); });
    packer.copy(moved.item, packer.block().corners[k]);
    packer.copy(leaf.folds[k], packer.block().folds[k]);
  }
}

[[gnu::flatten]] void place_vertices(const MovingSolid& solid, MovingVertex<Pack>* vertices) {
  for (int first = 0; first < solid.core.rows->vertex_count; first += width) {
    const Vec3<Floats> own = load(solid.core.vertices[first / block_size], first % block_size);
    const Vec3<Floats> at = axes_of(solid).to_world(times(own, broadcast(solid.scale)));
    store(vertices[first / block_size], first % block_size,
          MovingVertex<Floats>{at, broadcast(solid.travel) + cross(broadcast(solid.turn), at)});
  }
}

using BlockOfFaces = Array<Faces, block_size / width>;

/// The points come in an order that is the same for every width.
[[gnu::noinline, gnu::flatten]] void touch_round_ridges(const MovingSolid& solid, const TriangleBlock& triangles,
                                                        int count, const BlockOfFaces& faces, MeshPoint*& points) {
  const int ends = solid.core.rows->edge_count;
  for (int side = 0; side < 3; ++side) {
    for (int end = -ends; end <= ends; ++end) {
      for (int lane = 0; lane < count; lane += width) {
        const Faces& own = faces[lane / width];
        if (!any(own.ridges[side])) continue;
        touch_round(solid, triangles, side, lane, own.ridges[side], own.normal, static_cast<float>(end), points);
      }
    }
  }
}

[[gnu::flatten]] MeshKernels::Touched touch_triangles(const MovingSolid& solid, const MovingVertex<Pack>* vertices,
                                                      const TriangleBlock& triangles, int count, MeshPoint* points) {
  Blank<BlockOfFaces> blank;
  BlockOfFaces& faces = blank.item;
  for (int lane = 0; lane < count; lane += width) look_at(triangles, lane, count, solid, vertices, faces[lane / width]);
  MeshPoint* end = points;
  for (int vertex = 0; vertex < solid.core.rows->vertex_count; ++vertex) {
    for (int lane = 0; lane < count; lane += width) {
      touch_faces(faces[lane / width], triangles, lane, solid, vertex_at(vertices, vertex), end);
    }
  }

  std::uint64_t ridges = 0;
  if (solid.core.rows->face_count == 0) touch_round_ridges(solid, triangles, count, faces, end);
  for (int lane = 0; solid.core.rows->face_count > 0 && lane < count; lane += width) {
    const Array<Bools, 3>& chosen = faces[lane / width].ridges;
    if (any(chosen[0] || chosen[1] || chosen[2])) ridges |= sides_near_box(solid, triangles, lane, chosen);
  }
  return {static_cast<std::size_t>(end - points), ridges};
}

[[gnu::flatten]] std::size_t touch_ridge(const MovingSolid& solid, const Ridge& ridge, MeshPoint* points) {
  return RidgeAndSolid(solid, ridge, points).touch();
}

}  // namespace

extern constinit const MeshKernels mesh_kernels{items_along, gather_triangles, place_vertices, touch_triangles,
                                                touch_ridge};

}  // namespace throng::detail::THRONG_TARGET
