// Traversal of a BVH, along a cast or within a region.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <optional>

#include "solver/casts/cast.hpp"

namespace throng::detail {

/// Calls `visit(lane)` for the chosen lanes, the nearest first, while they lie within the cast's reach.
template <class Visit>
void for_each_in_reach(std::uint32_t lanes, const Pack& entries, double shift, const Cast& cast, Visit visit) {
  while (lanes != 0) {
    int nearest = __builtin_ctz(lanes);
    for_each_bit(lanes & (lanes - 1), [&](int lane) { nearest = entries[lane] < entries[nearest] ? lane : nearest; });
    if (entries[nearest] > static_cast<float>(cast.reach - shift)) return;
    lanes ^= 1U << nearest;
    visit(nearest);
  }
}

/// Starts a traversal with nothing on its stack.
inline void begin_traversal(Traversal& way, const Cast& path) {
  const auto inverse = [](float x) { return 1 / copysign(max(abs(x), tuning::least_climb), x); };
  const Vec3f direction = cast<float>(path.direction);
  way.origin = path.origin;
  way.direction = path.direction;
  way.radius =
      path.radius * (1 + double{tuning::query_rounding}) + tuning::cast_shift_rounding * largest(abs(path.origin));
  way.reach = path.reach;
  way.local.direction = direction;
  way.local.inverse_direction = {inverse(direction.x), inverse(direction.y), inverse(direction.z)};
  way.awake_nodes = 0;
  way.waiting = 0;
  std::fill_n(way.entries.begin(), block_size, std::bit_cast<std::uint32_t>(std::numeric_limits<float>::infinity()));
}

inline void begin_traversal(Traversal& way, const Cast& path, const Bvh& tree) {
  begin_traversal(way, path);
  way.tree = &tree;
  way.shift = way.locate(tree.origin, way.local);
  way.push_root(0);
}

/// Whether `test(lane)` holds for any of the chosen lanes.
template <class Test>
bool any_lane(std::uint32_t lanes, const Test& test) {
  while (lanes != 0 && !test(__builtin_ctz(lanes))) lanes &= lanes - 1;
  return lanes != 0;
}

/// Whether `test(item)` holds for any item below a node. Only the lanes that `cull(node)` returns are entered.
template <class NodeAt, class Cull, class Test>
bool traverse_until(const NodeAt& node_at, std::uint32_t root, const Cull& cull, const Test& test) {
  const auto& node = node_at(root);
  return any_lane(cull(node), [&](int lane) {
    const std::uint32_t child = node.children[lane];
    return child >= BvhNode::item ? test(child - BvhNode::item) : traverse_until(node_at, child, cull, test);
  });
}

/// Calls `visit(item)` for each item that the cast may touch, roughly the nearest first. `visit` may shorten the cast.
template <class Visit>
void for_each_item_along(const Bvh& tree, const Cast& cast, const QueryKernels& kernels, const Visit& visit) {
  Traversal way;
  begin_traversal(way, cast, tree);
  TraversalList list;
  list.add_if(true, 0);
  for (kernels.advance_to_items(&way, list); list.count > 0; kernels.advance_to_items(&way, list)) {
    visit(way.item());
    way.reach = cast.reach;
  }
}

/// Whether `test(item)` holds for any item that may reach into a region.
template <class Test>
bool any_item_in(const Bvh& tree, const Region& region, const QueryKernels& kernels, const Test& test) {
  const LocalRegion local = region.near(tree.origin);
  const auto node_at = [&](std::uint32_t place) -> const BvhNode& { return tree.nodes[place]; };
  return traverse_until(node_at, 0, [&](const BvhNode& node) { return kernels.boxes_in(node, local); }, test);
}

/// Keeps the nearer hit, or of two as near the lower part's, and shortens the cast to it.
inline void keep_first(const ShapeHit& hit, std::optional<ShapeHit>& first, Cast& cast) {
  if (hit.distance > cast.reach || (first && hit.distance == first->distance && hit.part > first->part)) return;
  first = hit;
  cast.reach = hit.distance;
}

}  // namespace throng::detail
