#include "solver/broad_phase/pair_search.hpp"

#include <algorithm>
#include <tuple>

namespace throng::detail {
namespace {

/// The half extents of the bounds of the body that has this name. A tile's names count up from its first.
Vec3f half_of_name(const TileBounds& tile, std::uint32_t name) {
  const auto [leaf, lane] = Place(name - tile.leaves[0].names[0]);
  return get(tile.leaves[static_cast<int>(leaf)].boxes.half, lane);
}

}  // namespace

std::size_t PairSearch::overlaps(const TileBounds& other, const Vec3d& drift) {
  const TilePair tiles{&own_, &other, cast<float>(drift), shift()};
  Array<std::uint64_t, leaves_per_tile> leaves;
  kernels_.overlapping_leaves(tiles, leaves);
  std::size_t count = 0;
  for (int leaf = 0; leaf < own_.leaf_count; ++leaf) {
    if (leaves[leaf] == 0) continue;
    const std::size_t room = count + (leaves_per_tile * block_size + 1) * block_size;
    names_.own.resize(room);
    names_.other.resize(room);
    count += kernels_.overlapping_bodies(tiles, leaf, leaves[leaf], {&names_.own[count], &names_.other[count]});
    THRONG_ASSERT(count + block_size <= room);
  }
  return count;
}

bool PairSearch::has_body_in(const Aabb<double>& box, const Vec3d& drift) const {
  const Vec3d centre = (box.low + box.high) / 2;
  // The tile's own box has this much room for rounding too.
  const Vec3d rounding = cast<double>(own_.box.half) * 1e-5 + abs(centre) * 1e-15;
  return kernels_.any_body_in(own_, {centre - drift - shift(), (box.high - box.low) / 2 + abs(drift) + rounding});
}

bool PairSearch::filtered_out(std::uint32_t row, Layers other) const {
  const Layers layers = population_.bodies.layers[row];
  return (layers.own & other.mask) == 0 || (layers.mask & other.own) == 0;
}

bool PairSearch::filtered_out(std::uint32_t row, std::uint32_t other) const {
  const BodyTable& bodies = population_.bodies;
  return filtered_out(row, bodies.layers[other]) ||
         population_.keeps_apart(bodies.tag[row].index(), bodies.tag[other].index());
}

[[gnu::always_inline]] inline void PairSearch::add(std::uint32_t own, std::uint32_t other, PairTable& table) const {
  const BodyTable& bodies = population_.bodies;
  if (population_.has_filters && filtered_out(own, other)) return;
  THRONG_ASSERT(own != other && own < bodies.size() && other < bodies.size());
  const Tag own_tag = bodies.tag[own];
  const Tag other_tag = bodies.tag[other];
  // The order is a coin toss, so it is settled without a branch.
  const std::uint32_t swap = (own ^ other) & (other_tag < own_tag ? UINT32_MAX : 0);
  const Tag first(std::min(own_tag.word(), other_tag.word()));
  const Tag second(std::max(own_tag.word(), other_tag.word()));
  table.of(first.kind(), second.kind()).add(own ^ swap, other ^ swap);
}

/// Most crowds have one kind of shape and no filters, so their pairs need only be put in order.
void PairSearch::add_alike(ShapeKind kind, std::size_t count) {
  const Tag* tags = population_.bodies.tag.data();
  std::uint32_t* own = names_.own.data();
  std::uint32_t* other = names_.other.data();
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t swap = (own[i] ^ other[i]) & (tags[other[i]] < tags[own[i]] ? UINT32_MAX : 0);
    own[i] ^= swap;
    other[i] ^= swap;
  }
  pairs_.table.of(kind, kind).add_all(own, other, count);
}

[[gnu::always_inline]] inline bool PairSearch::is_own_pair(std::uint32_t own, std::uint32_t other) const {
  const BodyTable& bodies = population_.bodies;
  return bodies.tag[own].dynamic() ||
         (bodies.tag[other].dynamic() &&
          (other - (bodies.first_awake() + tile_.first) < tile_.count || bodies.sleeping(other)));
}

void PairSearch::add_crossing(const Crossing& pair) {
  const bool has_sleeper = population_.bodies.sleeping(pair.a) || population_.bodies.sleeping(pair.b);
  if (pair.alone && pair.image == home()) {
    add(pair.a, pair.b, has_sleeper ? pairs_.with_sleepers : pairs_.table);
  } else {
    (has_sleeper ? pairs_.crossings_with_sleepers : pairs_.crossings).push_back(pair);
  }
}

/// Takes out of `names_` the pairs that may meet across a periodic side. Returns the number that are left.
template <class RowOf>
std::size_t PairSearch::divert_crossings(const TileBounds& other_tile, const Vec3d& drift, std::size_t count,
                                         RowOf row_of) {
  const PeriodicCell& cell = population_.cell;
  if (!cell.exists()) return count;
  const BodyTable& bodies = population_.bodies;
  // Two bounds that together are narrower than the cell overlap at one image at most.
  Vec3d room = cell.periods() * (0.5 - tuning::group_bounds_rounding) - abs(drift);
  for (const auto axis : each_axis) room.*axis = cell.periods().*axis > 0 ? room.*axis : unlimited;
  const Vec3f greatest_half = cast<float>(room);
  const bool at_home = image_ == home();
  std::size_t left = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t own = names_.own[i];
    const std::uint32_t name = names_.other[i];
    const bool alone = largest(half_of_name(own_, own) + half_of_name(other_tile, name) - greatest_half) < 0;
    if (alone && at_home) {
      names_.own[left] = own;
      names_.other[left++] = name;
      continue;
    }
    const std::uint32_t other = row_of(name);
    if (other == BodyTable::no_row || other == own || !is_own_pair(own, other)) continue;
    if (population_.has_filters && filtered_out(own, other)) continue;
    if (!cell.repeats(bodies, own, shift()) || !cell.repeats(bodies, other, shift())) continue;
    const Crossing pair = bodies.tag[own] < bodies.tag[other]
                              ? Crossing{own, other, static_cast<std::uint8_t>(image_), alone}
                              : Crossing{other, own, static_cast<std::uint8_t>(2 * home() - image_), alone};
    alone ? add_crossing(pair) : names_.doubtful.push_back(pair);
  }
  return left;
}

void PairSearch::settle_doubtful() {
  Column<Crossing>& doubtful = names_.doubtful;
  std::ranges::sort(doubtful, {}, [](const Crossing& pair) { return std::tuple(pair.b, pair.a, pair.image); });
  for (Crossing& pair : doubtful) {
    const auto is_twin = [&](const Crossing& other) { return other.a == pair.a && other.b == pair.b; };
    pair.alone =
        (&pair == doubtful.begin() || !is_twin((&pair)[-1])) && (&pair + 1 == doubtful.end() || !is_twin((&pair)[1]));
    add_crossing(pair);
  }
}

void PairSearch::against_awake(const TileBounds& other_tile) {
  // The opposite image has found these pairs, from their other side.
  if (&other_tile == &own_ && image_ > home()) return;
  std::size_t count = overlaps(other_tile, {});
  found_ += count;
  count = divert_crossings(other_tile, {}, count, [](std::uint32_t row) { return row; });
  if (own_.is_alike && other_tile.is_alike && own_.kind == other_tile.kind && !population_.has_filters) {
    add_alike(own_.kind, count);
    return;
  }
  for (std::size_t i = 0; i < count; ++i) {
    if (is_own_pair(names_.own[i], names_.other[i])) add(names_.own[i], names_.other[i], pairs_.table);
  }
}

void PairSearch::against_resting(const RestingTrees& resting, const RestingTree& tree, const TileBounds& other_tile,
                                 const Vec3d& drift) {
  const BodyTable& bodies = population_.bodies;
  const auto row_of = [&](std::uint32_t member) { return resting.row_of(tree, member, bodies); };
  std::size_t count = overlaps(other_tile, drift);
  found_ += count;
  count = divert_crossings(other_tile, drift, count, row_of);
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t own = names_.own[i];
    const std::uint32_t other = row_of(names_.other[i]);
    if (other == BodyTable::no_row) continue;
    if (bodies.tag[other].dynamic()) {
      add(own, other, pairs_.with_sleepers);
    } else if (bodies.tag[own].dynamic()) {
      add(own, other, pairs_.table);
    }
  }
}

void PairSearch::against_waiting(const BoundsTree& waiting, std::uint32_t* neighbours) {
  const BodyTable& bodies = population_.bodies;
  const std::uint32_t first_row = bodies.first_awake() + tile_.first;
  std::fill_n(neighbours, tile_.count, BodyTable::no_row);
  std::uint32_t left = tile_.count;
  const auto search = [&](const TileBounds& other_tile) {
    const std::size_t count = left == 0 ? 0 : overlaps(other_tile, {});
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint32_t own = names_.own[i];
      const std::uint32_t other = names_.other[i];
      if (neighbours[own - first_row] != BodyTable::no_row) continue;
      if (!bodies.tag[own].dynamic() && !bodies.tag[other].dynamic()) continue;
      if (population_.has_filters && filtered_out(own, other)) continue;
      neighbours[own - first_row] = other;
      --left;
    }
  };
  for (image_ = 0; image_ < population_.cell.shifts().size(); ++image_) {
    waiting.for_each_tile_in(world_box(own_, shift()), search);
  }
}

void PairSearch::against_planes(const Vec3d& drift) {
  const BodyTable& bodies = population_.bodies;
  names_.own.resize(tile_size + block_size);
  std::uint32_t plane_row = population_.first_plane_row();
  for (const Plane& plane : population_.planes) {
    const auto& [normal, offset, material, filter] = plane.definition;
    const double level = offset + std::max(0.0, -2 * dot(normal, drift));
    const std::size_t count = kernels_.bodies_below(own_, normal, level, names_.own.data());
    for (const std::uint32_t row : names_.own.first(count)) {
      if (!bodies.tag[row].dynamic() || filtered_out(row, Layers{filter.layers, filter.mask})) continue;
      pairs_.table.of(bodies.tag[row].kind(), ShapeKind::plane).add(row, plane_row);
    }
    ++plane_row;
  }
}

}  // namespace throng::detail
