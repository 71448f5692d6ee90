// The bounds of the resting bodies, in a few trees that are each several times as large as the next.
//
// Bodies that come to rest get a tree of their own, which takes in those that are not much larger. So a body is sorted
// again only when its tree grows by a good share, and the cost follows what has changed. This is the logarithmic method
// of Bentley and Saxe. A body that wakes or goes stays in its tree as a *leaver*, and searches skip it.
#pragma once

#include <cstdint>
#include <memory>
#include <ranges>
#include <vector>

#include "core/bytes.hpp"
#include "solver/broad_phase/bounds_tree.hpp"
#include "solver/broad_phase/spatial_sort.hpp"

namespace throng::detail {

/// Once it is bounded, it never changes. Its members are in spatial order, and its leaves name them by their numbers.
struct RestingTree {
  std::uint64_t serial = 0;       ///< No other tree of any world has had it.
  std::uint32_t first_place = 0;  ///< The number of members in the trees before it.
  Column<std::uint32_t> slots;
  // As the members lay at rest. A checkpoint needs the leavers', to build the tree again to the same bits.
  Column<Collider<float>> colliders;
  Column<ColliderFrame<float>> frames;
  BoundsTree bounds;

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(slots.size()); }

  void add(std::uint32_t slot, const Collider<float>& collider, const ColliderFrame<float>& frame) {
    slots.push_back(slot);
    colliders.push_back(collider);
    frames.push_back(frame);
  }
};

class RestingTrees {
 public:
  /// The largest first.
  [[nodiscard]] auto trees() const {
    return std::views::transform(trees_, [](const auto& tree) -> const RestingTree& { return *tree; });
  }

  /// `no_row` for a leaver.
  [[nodiscard]] std::uint32_t row_of(const RestingTree& tree, std::uint32_t member, const BodyTable& bodies) const {
    THRONG_ASSERT(tree.first_place + member < member_count());
    const std::uint32_t row = bodies.row_of_slot(tree.slots[member]);
    return row < bodies.resting_count() && bodies.tree_place[row] == tree.first_place + member ? row
                                                                                               : BodyTable::no_row;
  }

  /// Takes in the last `count` resting rows, which may be none, and sheds the leavers if they have become many.
  void take_in(std::uint32_t count, BodyTable& bodies, SpatialSort& sort, const Machine& machine);

  void save(ByteWriter& out, const BodyTable& bodies) const;
  void load(ByteReader& in, BodyTable& bodies, const Machine& machine);

 private:
  static constexpr std::uint32_t no_place = UINT32_MAX;

  [[nodiscard]] std::uint32_t member_count() const {
    return trees_.empty() ? 0 : trees_.back()->first_place + trees_.back()->size();
  }
  static void make_colliders(std::uint32_t first, BodyTable& bodies, const Machine& machine);
  RestingTree& begin_tree();
  static void add_member(RestingTree& tree, std::uint32_t row, BodyTable& bodies);
  static void load_member(RestingTree& tree, std::uint32_t slot, BodyTable& bodies);
  void load_tree(ByteReader& in, BodyTable& bodies, const Machine& machine);
  void load_version_1(ByteReader& in, BodyTable& bodies, const Machine& machine);
  static void bound(RestingTree& tree, const Machine& machine);

  std::vector<std::shared_ptr<const RestingTree>> trees_;  ///< Rollback points share them.
  Column<std::uint32_t> rows_;
};

}  // namespace throng::detail
