// The way of one cast through one or more BVHs, which can stop at an item and go on later.
//
// A lone cast waits for each node to come from memory, and for each of its own choices to be resolved. So many casts
// advance together, a node at a time, and one's waits are filled with the others' work.
#pragma once

#include <cstdint>

#include "core/lanes.hpp"
#include "core/tuning/queries.hpp"
#include "soa/bvh.hpp"

namespace throng::detail {

/// A ball that moves along a line. `origin` is the line's point nearest to the origin of what it is tested against, so
/// floats suffice however long the line is.
struct LocalCast {
  Vec3f origin, direction, inverse_direction;
  float radius;
  float start, end;  ///< Distances from `origin`.
};

struct QueryNode;

struct Traversal {
  /// A node's name has its place in the low bits, and above them which of the world's trees it is in.
  static constexpr unsigned tree_shift = 25;
  static constexpr std::uint32_t place_bits = (1U << tree_shift) - 1;
  static constexpr std::size_t most_trees = BvhNode::item >> tree_shift;
  /// With more than this waiting, it goes depth first, which bounds the stack.
  static constexpr int roomy = 3 * block_size;
  /// Enough for as many bodies as a world can hold.
  static constexpr int most_levels = 7;
  /// A block of padding lies under the stack. Each level may add a block.
  static constexpr int capacity = block_size + roomy + most_levels * block_size;

  Vec3d origin, direction;
  double radius;               ///< Grown to cover rounding.
  double reach;                ///< It may be shortened whenever the traversal has stopped.
  LocalCast local;             ///< As seen from the origin of the node that is about to be tested.
  double shift;                ///< From `origin` to that of `local`.
  const Bvh* tree;             ///< That of a mesh or a compound. Null among the world's bodies.
  const QueryNode* last_node;  ///< The last that it tested among the world's bodies.
  std::uint32_t mask;          ///< Of the layers that it sees.

  std::uint32_t current;      ///< The child that it has come to, as `BvhNode::children` names it.
  std::uint32_t awake_nodes;  ///< How many it has tested in the world's tree 0.

  // The children that it has yet to visit, and the bits of a float distance before which it meets nothing in each.
  int waiting;
  Array<std::uint32_t, capacity> entries, children;

  [[gnu::always_inline, nodiscard]] std::uint32_t item() const { return current - BvhNode::item; }

  [[gnu::always_inline]] void push_root(std::uint32_t root) {
    entries[block_size + waiting] = 0;
    children[block_size + waiting++] = root;
  }

  /// Fills in a cast that has this one's direction, as seen from a place. Returns its shift.
  [[gnu::always_inline]] double locate(const Vec3d& place, LocalCast& seen) const {
    const double x = origin.x - place.x;
    const double y = origin.y - place.y;
    const double z = origin.z - place.z;
    const double along = -(x * direction.x + y * direction.y + z * direction.z);
    seen.origin.x = static_cast<float>(x + direction.x * along);
    seen.origin.y = static_cast<float>(y + direction.y * along);
    seen.origin.z = static_cast<float>(z + direction.z * along);
    seen.radius = static_cast<float>(radius + tuning::cast_shift_rounding * abs(along));
    seen.start = static_cast<float>(-along);
    seen.end = static_cast<float>(reach - along);
    return along;
  }
};

/// Some of a group of traversals, by their numbers.
struct TraversalList {
  Array<std::uint32_t, tuning::casts_per_group> numbers;
  int count = 0;

  /// Without a branch. The list must not be full.
  [[gnu::always_inline]] void add_if(bool wanted, std::uint32_t number) {
    numbers[count] = number;
    count += wanted ? 1 : 0;
  }
  [[gnu::always_inline, nodiscard]] const std::uint32_t* begin() const { return numbers.begin(); }
  [[gnu::always_inline, nodiscard]] const std::uint32_t* end() const { return numbers.begin() + count; }
};

/// Calls `work(number, data_of(number))` for each in the list, and starts loading that data a few turns before.
template <class DataOf, class Work>
[[gnu::always_inline]] inline void for_each_reading_ahead(const TraversalList& list, DataOf data_of, Work work) {
  const auto fetch = [&](int i) {
    const auto* data = &data_of(list.numbers[i]);
#pragma GCC unroll 16
    for (std::size_t offset = 0; offset < sizeof *data; offset += 64)
      __builtin_prefetch(reinterpret_cast<const char*>(data) + offset);
  };
  for (int i = 0; i < list.count && i < tuning::nodes_read_ahead; ++i) fetch(i);
  for (int i = 0; i < list.count; ++i) {
    if (i + tuning::nodes_read_ahead < list.count) fetch(i + tuning::nodes_read_ahead);
    work(list.numbers[i], data_of(list.numbers[i]));
  }
}

}  // namespace throng::detail
