#include "kernels/broad_phase/broad_phase.hpp"

#include "core/assert.hpp"
#include "core/target.hpp"

namespace throng::detail::THRONG_TARGET {
namespace {

constexpr float unused_extent = -1e30F;

[[gnu::always_inline]] inline Bools within(const Vec3<Floats>& offset, const Vec3<Floats>& half) {
  return abs(offset.x) <= half.x && abs(offset.y) <= half.y && abs(offset.z) <= half.z;
}

/// Which of 16 boxes overlap one.
[[gnu::always_inline]] inline std::uint32_t overlapping(const AlignedBox<Pack>& boxes, const AlignedBox<Floats>& box) {
  return lanes_where(
      [&](int lane) { return within(load(boxes.centre, lane) - box.centre, load(boxes.half, lane) + box.half); });
}

/// One lane's vector in every lane.
[[gnu::always_inline]] inline Vec3<Floats> spread(const Vec3<Pack>& v, int lane) {
  return {v.x[lane], v.y[lane], v.z[lane]};
}

[[gnu::always_inline]] inline AlignedBox<Floats> spread(const AlignedBox<Pack>& boxes, int lane) {
  return {spread(boxes.centre, lane), spread(boxes.half, lane)};
}

/// The interval on one axis that holds the intervals of `count` blocks.
void enclose(const AlignedBox<Pack>* boxes, int count, Pack Vec3<Pack>::* axis, float& centre, float& half) {
  Floats lows = -unused_extent;
  Floats highs = unused_extent;
  for (int block = 0; block < count; ++block) {
    for_each_batch([&](int lane) {
      const Floats centres = load(boxes[block].centre.*axis, lane);
      const Floats halves = load(boxes[block].half.*axis, lane);
      lows = min(lows, centres - halves);
      highs = max(highs, centres + halves);
    });
  }
  const float low = least_lane(lows);
  const float high = -least_lane(-highs);
  centre = 0.5F * (low + high);
  half = 0.5F * (high - low) + tuning::group_bounds_rounding * (abs(low) + abs(high));
}

/// `to` less `from`, plus `drift` and `shift`. Without a drift, swapping them and reversing the shift changes only the
/// sign.
[[gnu::always_inline]] inline Vec3f shift_between(const Vec3d& to, const Vec3d& from, const Vec3f& drift,
                                                  const Vec3d& shift = {}) {
  return {static_cast<float>(to.x - from.x + shift.x) + drift.x, static_cast<float>(to.y - from.y + shift.y) + drift.y,
          static_cast<float>(to.z - from.z + shift.z) + drift.z};
}

/// Whether each pair would be found from both sides.
[[gnu::always_inline]] inline bool is_one_tile(const TilePair& tiles) {
  return tiles.own == tiles.other && tiles.shift.x == 0 && tiles.shift.y == 0 && tiles.shift.z == 0;
}

void enclose(const AlignedBox<Pack>* boxes, int count, AlignedBox<float>& box) {
  enclose(boxes, count, &Vec3<Pack>::x, box.centre.x, box.half.x);
  enclose(boxes, count, &Vec3<Pack>::y, box.centre.y, box.half.y);
  enclose(boxes, count, &Vec3<Pack>::z, box.centre.z, box.half.z);
}

void bound_leaf(const BoundsInput& input, int count, Leaf& leaf) {
  const Collider<float>& origin = input.colliders[leaf.names[0]];
  leaf.origin.x = double{origin.coarse.x} + double{origin.fine.x};
  leaf.origin.y = double{origin.coarse.y} + double{origin.fine.y};
  leaf.origin.z = double{origin.coarse.z} + double{origin.fine.z};
  for_each_batch([&](int lane) {
    const Collider<Floats> body = gather(input.colliders, leaf.names, lane);
    Floats radius = body.radius + body.margin;
    Vec3<Floats> half{radius, radius, radius};
    if (input.frames != nullptr) {
      const ColliderFrame<Floats> shape = gather(input.frames, leaf.names, lane);
      const Frame<Floats> axes = frame_of(shape.orientation);
      const Floats swing = length(shape.spin) * input.dt * shape.reach;
      const Vec3<Floats> core = abs(axes.x) * shape.half.x + abs(axes.y) * shape.half.y + abs(axes.z) * shape.half.z;
      half += min(core + Vec3<Floats>{swing, swing, swing}, Vec3<Floats>{shape.reach, shape.reach, shape.reach});
      radius += shape.reach;
    }
    const Vec3<Floats> sweep = (body.velocity - broadcast(input.frame_velocity)) * (0.5F * input.dt);
    const Vec3<Floats> centre = (body.coarse - broadcast(origin.coarse)) + (body.fine - broadcast(origin.fine)) + sweep;
    const Floats rounding = (largest(abs(centre) + abs(sweep)) + radius) * tuning::body_bounds_rounding;
    half += abs(sweep) + Vec3<Floats>{rounding, rounding, rounding};

    const Bools used = lane_numbers(lane) < static_cast<float>(count);
    store(leaf.boxes.centre, lane, centre);
    store(leaf.boxes.half, lane, select(used, half, Vec3<Floats>{unused_extent, unused_extent, unused_extent}));
    store(leaf.sweeps, lane, sweep);
    store(leaf.radii, lane, radius + (rounding + rounding));
  });
  enclose(&leaf.boxes, 1, leaf.box);
}

void bound_tile(const BoundsInput& input, std::uint32_t count, TileBounds& tile) {
  THRONG_ASSERT(count <= tile_size);
  tile.leaf_count = static_cast<int>(blocks_for(count));
  for (int i = 0; i < tile.leaf_count; ++i) bound_leaf(input, static_cast<int>(count) - i * block_size, tile.leaves[i]);
  tile.origin = tile.leaves[tile.leaf_count / 2].origin;

  for (AlignedBox<Pack>& boxes : tile.leaf_boxes) {
    for_each_batch([&](int lane) { store(boxes, lane, {{}, {unused_extent, unused_extent, unused_extent}}); });
  }
  for (int i = 0; i < tile.leaf_count; ++i) {
    const Leaf& leaf = tile.leaves[i];
    AlignedBox<Pack>& boxes = tile.leaf_boxes[i / block_size];
    const auto move = [lane = i % block_size](double shift, float centre, float half, Pack& centres, Pack& halves) {
      centres[lane] = static_cast<float>(shift + double{centre});
      halves[lane] = half + tuning::group_bounds_rounding * abs(centres[lane]);
    };
    move(leaf.origin.x - tile.origin.x, leaf.box.centre.x, leaf.box.half.x, boxes.centre.x, boxes.half.x);
    move(leaf.origin.y - tile.origin.y, leaf.box.centre.y, leaf.box.half.y, boxes.centre.y, boxes.half.y);
    move(leaf.origin.z - tile.origin.z, leaf.box.centre.z, leaf.box.half.z, boxes.centre.z, boxes.half.z);
  }
  enclose(tile.leaf_boxes.begin(), leaves_per_tile / block_size, tile.box);
}

[[gnu::always_inline]] inline std::uint64_t leaves_overlapping(const TileBounds& tile, const AlignedBox<Floats>& box) {
  std::uint64_t found = 0;
  for (int first = 0; first < tile.leaf_count; first += block_size) {
    found |= std::uint64_t{overlapping(tile.leaf_boxes[first / block_size], box)} << first;
  }
  return found;
}

void overlapping_leaves(const TilePair& tiles, Array<std::uint64_t, leaves_per_tile>& overlaps) {
  const Vec3<Floats> shift = broadcast(shift_between(tiles.own->origin, tiles.other->origin, tiles.drift, tiles.shift));
  const Vec3<Floats> padding = abs(broadcast(tiles.drift)) * (1 + tuning::group_bounds_rounding);
  const AlignedBox<float>& other = tiles.other->box;
  for (std::uint64_t& overlap : overlaps) overlap = 0;
  for_each_bit(leaves_overlapping(*tiles.own, {broadcast(other.centre) - shift, broadcast(other.half) + padding}),
               [&](int leaf) {
                 const AlignedBox<Floats> box = spread(tiles.own->leaf_boxes[leaf / block_size], leaf % block_size);
                 overlaps[leaf] = leaves_overlapping(*tiles.other, {box.centre + shift, box.half + padding});
                 if (is_one_tile(tiles)) overlaps[leaf] &= ~std::uint64_t{0} << leaf;
               });
}

/// Whether two balls meet, whose offset moves from `offset - sweep` to `offset + sweep`.
[[gnu::always_inline]] inline Bools meet(const Vec3<Floats>& offset, const Vec3<Floats>& sweep, Floats reach) {
  const Floats when = clamp(dot(offset, sweep) / max(dot(sweep, sweep), Floats(tiny * tiny)), -1.0F, 1.0F);
  const Vec3<Floats> nearest = offset - sweep * when;
  return dot(nearest, nearest) <= reach * reach;
}

/// One body of a leaf against the 16 of another.
struct BodyAndLeaf {
  const Leaf& own;
  const Leaf& other;
  int body;
  Vec3<Floats> shift;

  /// The other tile makes its tests with the roles swapped, and must round to the same answers.
  [[nodiscard]] Vec3<Floats> offset(int lane) const {
    return (spread(own.boxes.centre, body) - load(other.boxes.centre, lane)) + shift;
  }
};

/// Loops with short bodies and no branches, each over what the last one left, are quicker than one nest.
[[gnu::flatten]] std::size_t overlapping_bodies(const TilePair& tiles, int leaf, std::uint64_t other_leaves,
                                                PairOutput output) {
  THRONG_ASSERT(leaf >= 0 && leaf < tiles.own->leaf_count);
  const Vec3<Floats> drift = broadcast(tiles.drift);
  const Vec3<Floats> padding = abs(drift) * (1 + tuning::group_bounds_rounding);
  const Leaf& own = tiles.own->leaves[leaf];
  const Leaf* others = tiles.other->leaves.begin();

  // A test is the other leaf's number times 16, plus the body's.
  Array<std::uint32_t, (leaves_per_tile + 1) * block_size> tests;
  Blank<Array<Vec3f, leaves_per_tile>> shifts;
  int test_count = 0;
  for_each_bit(other_leaves, [&](int other_leaf) {
    const Leaf& other = others[other_leaf];
    const Vec3f shift = shift_between(own.origin, other.origin, tiles.drift, tiles.shift);
    shifts.item[other_leaf] = {shift.x, shift.y, shift.z};  // Copied whole, it would wait for its parts to be stored.
    const AlignedBox<Floats> box{broadcast(other.box.centre) - broadcast(shift), broadcast(other.box.half) + padding};
    test_count += static_cast<int>(
        compress(lane_indices(other_leaf * block_size), overlapping(own.boxes, box), &tests[test_count]));
  });
  const auto unpack = [&](std::uint32_t test) {
    const auto other_leaf = static_cast<int>(test / block_size);
    return BodyAndLeaf{own, others[other_leaf], static_cast<int>(test % block_size),
                       broadcast(shifts.item[other_leaf])};
  };

  Array<std::uint32_t, leaves_per_tile * block_size> near;
  const Leaf* const same_leaf = is_one_tile(tiles) ? &own : nullptr;
  for (int i = 0; i < test_count; ++i) {
    const BodyAndLeaf test = unpack(tests[i]);
    const std::uint32_t taken_in_turn = &test.other == same_leaf ? (2U << test.body) - 1 : 0;
    near[i] = ~taken_in_turn & lanes_where([&](int lane) {
      return within(test.offset(lane),
                    (spread(own.boxes.half, test.body) + load(test.other.boxes.half, lane)) + padding);
    });
  }
  int near_count = 0;
  for (int i = 0; i < test_count; ++i) {
    tests[near_count] = tests[i] << block_size | near[i];
    near_count += near[i] != 0 ? 1 : 0;
  }

  for (int i = 0; i < near_count; ++i) {
    const BodyAndLeaf test = unpack(tests[i] >> block_size);
    near[i] = tests[i] & lanes_where([&](int lane) {
                if (width < block_size && (tests[i] >> lane & ((1U << width) - 1)) == 0) return no_lanes();
                return meet(test.offset(lane), (spread(own.sweeps, test.body) + drift) - load(test.other.sweeps, lane),
                            own.radii[test.body] + load(test.other.radii, lane));
              });
  }
  std::size_t count = 0;
  for (int i = 0; i < near_count; ++i) {
    const BodyAndLeaf test = unpack(tests[i] >> block_size);
    const std::uint32_t name = own.names[test.body];
    for (int lane = 0; lane < block_size; ++lane) output.own[count + static_cast<std::size_t>(lane)] = name;
    count += compress(test.other.names, near[i], output.other + count);
  }
  return count;
}

bool any_body_in(const TileBounds& tile, const AlignedBox<double>& box) {
  const auto seen_from = [&](const Vec3d& origin) {
    const Vec3<Floats> centre = broadcast(shift_between(box.centre, origin, {}));
    const Vec3<Floats> half = broadcast(shift_between(box.half, {}, {}));
    return AlignedBox<Floats>{centre, half + (abs(centre) + half) * tuning::group_bounds_rounding};
  };
  for (std::uint64_t leaves = leaves_overlapping(tile, seen_from(tile.origin)); leaves != 0; leaves &= leaves - 1) {
    const Leaf& leaf = tile.leaves[__builtin_ctzll(leaves)];
    if (overlapping(leaf.boxes, seen_from(leaf.origin)) != 0) return true;
  }
  return false;
}

std::size_t bodies_below(const TileBounds& tile, const Vec3d& normal, double offset, std::uint32_t* names) {
  const Vec3<Floats> up = broadcast(shift_between(normal, {}, {}));
  const auto below = [&](const AlignedBox<Pack>& boxes, const Vec3d& origin) {
    const double level = offset - (normal.x * origin.x + normal.y * origin.y + normal.z * origin.z);
    const auto rounded_up = static_cast<float>(level + abs(level) * double{tuning::body_bounds_rounding});
    return lanes_where([&](int lane) {
      return dot(up, load(boxes.centre, lane)) - dot(abs(up), load(boxes.half, lane)) <= rounded_up;
    });
  };
  std::size_t count = 0;
  for (int first = 0; first < tile.leaf_count; first += block_size) {
    for_each_bit(below(tile.leaf_boxes[first / block_size], tile.origin), [&](int i) {
      const Leaf& leaf = tile.leaves[first + i];
      count += compress(leaf.names, below(leaf.boxes, leaf.origin), names + count);
    });
  }
  return count;
}

}  // namespace

extern constinit const BroadPhaseKernels broad_phase_kernels{bound_tile, overlapping_leaves, overlapping_bodies,
                                                             any_body_in, bodies_below};

}  // namespace throng::detail::THRONG_TARGET
