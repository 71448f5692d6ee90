#include "kernels/queries/queries.hpp"

#include "core/target.hpp"
#include "kernels/common/contact_math.hpp"
#include "kernels/queries/advance.hpp"

namespace throng::detail::THRONG_TARGET {
namespace {

[[gnu::always_inline]] inline Vec3<Floats> cube(Floats half) { return {half, half, half}; }

[[gnu::always_inline]] inline std::uint32_t lanes_on(const IndexPack& layers, std::uint32_t mask) {
  static constexpr IndexPack bit{{1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768}};
  std::uint32_t lanes = 0;
#pragma GCC unroll 1  // Unrolled, it is not vectorised.
  for (int lane = 0; lane < block_size; ++lane) lanes |= bit[lane] & ((layers[lane] & mask) != 0 ? UINT32_MAX : 0);
  return lanes;
}

// Bounding

[[gnu::always_inline]] inline double within_the_world(double x) {
  const double low = x > -tuning::edge_of_the_world ? x : -tuning::edge_of_the_world;
  return low < tuning::edge_of_the_world ? low : tuning::edge_of_the_world;
}

template <class RowOf>
[[gnu::always_inline]] inline void bound_rows(const BoundedBodies& bodies, RowOf row_of, QueryNode& leaf) {
  const auto place = [&](const double* __restrict column, Pack& centres) {
    const double origin = within_the_world(column[row_of(block_size / 2)]);
#pragma GCC unroll 1  // Unrolled, it is not vectorised.
    for (int i = 0; i < block_size; ++i) centres[i] = static_cast<float>(within_the_world(column[row_of(i)]) - origin);
    return origin;
  };
  leaf.origin.x = place(bodies.position.x, leaf.boxes.centre.x);
  leaf.origin.y = place(bodies.position.y, leaf.boxes.centre.y);
  leaf.origin.z = place(bodies.position.z, leaf.boxes.centre.z);

  const BodyId* __restrict ids = bodies.id;
  const std::uint32_t* __restrict layers = bodies.layers;
#pragma GCC unroll 1
  for (int i = 0; i < block_size; ++i) {
    leaf.children[i] = BvhNode::item | ids[row_of(i)].index;
    leaf.layers[i] = layers[2 * std::size_t{row_of(i)}];
  }

  for_each_batch([&](int lane) {
    const auto read = [&](const float* column) {
      Array<float, width> lanes;
      for (int i = 0; i < width; ++i) lanes[i] = column[row_of(lane + i)];
      return load(lanes.begin());
    };
    Floats radius = read(bodies.radius);
    Vec3<Floats> half = cube(radius);
    if (!bodies.only_balls) {
      const auto& [w, x, y, z] = bodies.orientation;
      const Frame<Floats> axes = frame_of(Quat<Floats>{read(w), read(x), read(y), read(z)});
      const Vec3<Floats> core{read(bodies.half.x), read(bodies.half.y), read(bodies.half.z)};
      half += abs(axes.x) * core.x + abs(axes.y) * core.y + abs(axes.z) * core.z;
      radius += length(core);
    }
    const Floats rounding = (largest(abs(load(leaf.boxes.centre, lane))) + radius) * tuning::query_rounding;
    store(leaf.boxes.half, lane, half + cube(rounding));
    store(leaf.radii, lane, radius + rounding);
  });
}

void enclose(const Pack& centres, const Pack& halves, float& centre, float& half) {
  Floats lows = centres[0];
  Floats highs = centres[0];
  for_each_batch([&](int lane) {
    lows = min(lows, load(centres, lane) - load(halves, lane));
    highs = max(highs, load(centres, lane) + load(halves, lane));
  });
  const float low = least_lane(lows);
  const float high = -least_lane(-highs);
  centre = 0.5F * (low + high);
  half = 0.5F * (high - low);
}

[[gnu::flatten]] void enclose(QueryNode& node) {
  enclose(node.boxes.centre.x, node.boxes.half.x, node.box.centre.x, node.box.half.x);
  enclose(node.boxes.centre.y, node.boxes.half.y, node.box.centre.y, node.box.half.y);
  enclose(node.boxes.centre.z, node.boxes.half.z, node.box.centre.z, node.box.half.z);
  std::uint32_t all_layers = 0;
  std::uint32_t common_layers = UINT32_MAX;
#pragma GCC unroll 1  // Unrolled, it is not vectorised.
  for (int lane = 0; lane < block_size; ++lane) {
    all_layers |= node.layers[lane];
    common_layers &= node.layers[lane] | (node.layers[lane] == 0 ? UINT32_MAX : 0);
  }
  node.common_layers = common_layers;
  node.used_lanes = lanes_on(node.layers, UINT32_MAX);
  node.all_layers = all_layers;
}

[[gnu::flatten]] void bound_bodies(const BoundedBodies& bodies, const IndexPack& rows, QueryNode& leaf) {
  leaf.rows = rows;
  const std::size_t first = rows[0];
  std::uint32_t jumps = 0;
  for (int lane = 0; lane < block_size; ++lane) jumps |= rows[lane] - rows[0] - static_cast<std::uint32_t>(lane);
  if (jumps == 0) {
    bound_rows(bodies, [first](int lane) { return first + static_cast<std::size_t>(lane); }, leaf);
  } else {
    bound_rows(bodies, [&](int lane) { return rows[lane]; }, leaf);
  }
}

// Testing

/// Mostly a mask sees all of a node.
[[gnu::always_inline]] inline std::uint32_t lanes_seen(const QueryNode& node, std::uint32_t mask) {
  return (node.common_layers & mask) != 0 ? node.used_lanes : lanes_on(node.layers, mask);
}

/// The slab test: whether a cast may touch each box. It stores the distances at which the cast enters them.
[[gnu::always_inline]] inline Bools slab_test(const AlignedBox<Floats>& box, const LocalCast& cast, Pack& entries,
                                              int lane) {
  const Vec3<Floats> inverse = broadcast(cast.inverse_direction);
  const Vec3<Floats> middle = times(box.centre - broadcast(cast.origin), inverse);
  const Vec3<Floats> spread = times(box.half + cube(cast.radius), abs(inverse));
  const Floats entry = max(largest(middle - spread), Floats(cast.start));
  const Floats exit = min(smallest(middle + spread), Floats(cast.end));
  store(entries, lane, entry);
  return entry <= exit;
}

/// Tests the boxes of a node or the bodies of a leaf alike, since a branch between the two could not be foreseen.
[[gnu::always_inline]] inline void open_among_bodies(Traversal& way, const QueryBounds& bounds) {
  const auto& node = static_cast<const QueryNode&>(bounds);
  way.last_node = &node;
  const LocalCast& cast = way.local;
  Pack entries;
  const std::uint32_t lanes = lanes_where([&](int lane) {
    const AlignedBox<Floats> box = load(node.boxes, lane);
    const Bools in_box = slab_test(box, cast, entries, lane);
    if (width == 1 && !any(in_box)) return in_box;
    const Vec3<Floats> aside = cross(box.centre - broadcast(cast.origin), broadcast(cast.direction));
    const Floats reach = load(node.radii, lane) + cast.radius;
    return in_box && dot(aside, aside) <= reach * reach;
  });
  way.awake_nodes += way.current >> Traversal::tree_shift == 0 ? 1 : 0;
  push_children(way, lanes & lanes_seen(node, way.mask), entries, node.children);
}

[[gnu::flatten]] void advance_to_bodies(const QueryNode* const* trees, Traversal* ways, TraversalList& list) {
  const auto node_of = [trees](const Traversal& way) -> const QueryBounds& {
    return trees[way.current >> Traversal::tree_shift][way.current & Traversal::place_bits];
  };
  const auto locate = [lone = list.count == 1](Traversal& way, const QueryBounds& node) {
    if (lone) prefetch(&static_cast<const QueryNode&>(node).rows);
    way.shift = way.locate(node.origin, way.local);
  };
  advance_all(ways, list, node_of, locate, open_among_bodies);
}

[[gnu::always_inline]] inline Bools box_in(const AlignedBox<Floats>& box, const LocalRegion& region) {
  const Vec3<Floats> gaps = max(abs(box.centre - broadcast(region.box.centre)) - box.half, cube(0.0F));
  const Floats radius = region.radius;
  return largest(gaps - broadcast(region.box.half)) <= 0.0F && dot(gaps, gaps) <= radius * radius;
}

[[gnu::flatten]] std::uint32_t nodes_in(const QueryNode& node, std::uint32_t mask, const LocalRegion& region) {
  return lanes_seen(node, mask) & lanes_where([&](int lane) { return box_in(load(node.boxes, lane), region); });
}

[[gnu::flatten]] std::uint32_t bodies_in(const QueryNode& leaf, std::uint32_t mask, const LocalRegion& region) {
  return lanes_seen(leaf, mask) & lanes_where([&](int lane) {
           const AlignedBox<Floats> box = load(leaf.boxes, lane);
           const Vec3<Floats> offset = box.centre - broadcast(region.box.centre);
           const Floats reach = load(leaf.radii, lane) + region.radius;
           return dot(offset, offset) <= reach * reach && box_in(box, region);
         });
}

// Meshes and compounds

[[gnu::always_inline]] inline AlignedBox<Floats> grown_boxes(const BvhNode& node, int lane) {
  const auto [centre, half] = load(node.boxes, lane);
  return {centre, half + cube(largest(abs(centre) + half) * tuning::query_rounding)};
}

[[gnu::always_inline]] inline void open_within_shape(Traversal& way, const BvhNode& node) {
  const LocalCast& cast = way.local;
  Pack entries;
  const std::uint32_t lanes =
      lanes_where([&](int lane) { return slab_test(grown_boxes(node, lane), cast, entries, lane); });
  push_children(way, lanes, entries, node.children);
}

[[gnu::flatten]] void advance_to_items(Traversal* ways, TraversalList& list) {
  const auto node_of = [](const Traversal& way) -> const BvhNode& { return way.tree->nodes[way.current]; };
  // All of a shape's boxes are from one origin.
  const auto locate = [](Traversal& way, const BvhNode& /*node*/) {
    way.local.end = static_cast<float>(way.reach - way.shift);
  };
  advance_all(ways, list, node_of, locate, open_within_shape);
}

[[gnu::flatten]] std::uint32_t boxes_in(const BvhNode& node, const LocalRegion& region) {
  return lanes_where([&](int lane) { return box_in(grown_boxes(node, lane), region); });
}

struct LeafTriangles {
  Vec3<Floats> a, b, c, normal;
  Floats rounding;
  Bools used;
};

[[gnu::always_inline]] inline LeafTriangles triangles_of(const MeshLeaf& leaf, int lane) {
  const auto corner = [&](int i) { return load(leaf.corners[i], lane); };
  const Floats extent = largest(max(max(abs(corner(0)), abs(corner(1))), abs(corner(2))));
  return {corner(0),
          corner(1),
          corner(2),
          load(leaf.normal, lane),
          extent * tuning::query_rounding,
          lane_numbers(lane) < static_cast<float>(leaf.count)};
}

[[gnu::flatten]] std::uint32_t cast_at_triangles(const MeshLeaf& leaf, const LocalCast& cast, Pack& entries) {
  // Seen along the cast, which is then the x axis, the ball is a disc about the origin.
  const Frame<Floats> view = contact_basis(broadcast(cast.direction));
  const Vec3<Floats> origin = broadcast(cast.origin);
  return lanes_where([&](int lane) {
    const LeafTriangles triangles = triangles_of(leaf, lane);
    const Floats radius = triangles.rounding + cast.radius;
    const Vec3<Floats> a = view.to_local(triangles.a - origin);
    const Vec3<Floats> b = view.to_local(triangles.b - origin);
    const Vec3<Floats> c = view.to_local(triangles.c - origin);
    const Vec3<Floats> low = min(min(a, b), c) - cube(radius);
    const Vec3<Floats> high = max(max(a, b), c) + cube(radius);
    const Bools in_box = triangles.used && max(low.y, low.z) <= 0.0F && min(high.y, high.z) >= 0.0F;
    if (!any(in_box)) return in_box;

    // The disc reaches inside all three edges, whichever way round they run.
    Bools left = in_box;
    Bools right = in_box;
    const auto test_edge = [&](const Vec3<Floats>& from, const Vec3<Floats>& edge) {
      const Floats side = from.y * edge.z - from.z * edge.y;
      const Floats allowed = radius * sqrt(edge.y * edge.y + edge.z * edge.z);
      left = left && side >= -allowed;
      right = right && side <= allowed;
    };
    test_edge(a, b - a);
    test_edge(b, c - b);
    test_edge(c, a - c);

    const Floats climb = dot(triangles.normal, view.x);
    const Floats inverse = Floats(1) / copysign(max(abs(climb), Floats(tuning::least_climb)), climb);
    const Floats middle = dot(triangles.normal, triangles.a - origin) * inverse;
    const Floats spread = radius * abs(inverse);
    const Floats entry = max(max(low.x, middle - spread), Floats(cast.start));
    store(entries, lane, entry);
    return (left || right) && entry <= min(min(high.x, middle + spread), Floats(cast.end));
  });
}

[[gnu::flatten]] std::uint32_t triangles_in(const MeshLeaf& leaf, const LocalRegion& region) {
  return lanes_where([&](int lane) {
    const auto [a, b, c, normal, rounding, used] = triangles_of(leaf, lane);
    const Vec3<Floats> low = min(min(a, b), c);
    const Vec3<Floats> high = max(max(a, b), c);
    const Floats reach = min(dot(abs(normal), broadcast(region.box.half)), Floats(region.radius));
    return used && abs(dot(normal, broadcast(region.box.centre) - a)) <= reach + rounding &&
           box_in({(low + high) * 0.5F, (high - low) * 0.5F + cube(rounding)}, region);
  });
}

}  // namespace

extern constinit const QueryKernels query_kernels{
    .bound_bodies = bound_bodies,
    .enclose = enclose,
    .advance_to_bodies = advance_to_bodies,
    .nodes_in = nodes_in,
    .bodies_in = bodies_in,
    .advance_to_items = advance_to_items,
    .cast_at_triangles = cast_at_triangles,
    .boxes_in = boxes_in,
    .triangles_in = triangles_in,
};

}  // namespace throng::detail::THRONG_TARGET
