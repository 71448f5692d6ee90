// A BVH over a list of bodies, which is built in one pass.
// Its shape follows from the number of bodies alone, so any order is correct, and a spatial one is fast.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/aabb.hpp"
#include "solver/bodies/population.hpp"
#include "solver/casts/bvh_traversal.hpp"
#include "solver/support/machine.hpp"

namespace throng::detail {

class QueryTree {
 public:
  /// `number` tells it from the other trees of its world.
  explicit QueryTree(std::uint32_t number = 0) : number_(number) {}

  /// Bounds `count` bodies: those in `rows`, or if that is null, those in the rows from `first` on. A place
  /// in `rows` may be `no_row`, so that the others keep their leaves.
  void build(const Population& population, std::uint32_t first, std::uint32_t count, const std::uint32_t* rows,
             const Machine& machine);

  [[nodiscard]] bool empty() const { return nodes_.empty(); }
  [[nodiscard]] const QueryNode* nodes() const { return nodes_.data(); }
  /// As a `Traversal` names it.
  [[nodiscard]] std::uint32_t root() const { return name_of(last()); }

  [[nodiscard]] Aabb<double> bounds() const {
    if (empty()) return {};
    const QueryNode& top = nodes_[last()];
    return Aabb<double>::around(top.origin + cast<double>(top.box.centre), cast<double>(top.box.half));
  }

  /// Calls `visit(slot)` for each body on the mask's layers that may reach into a region, in no fixed order. Returns
  /// the number of nodes tested.
  template <class Visit>
  [[nodiscard]] std::size_t within(const Region& region, std::uint32_t mask, const QueryKernels& kernels,
                                   const Visit& visit) const {
    if (nodes_.empty()) return 0;
    std::size_t tested = 0;
    const auto cull = [&](const QueryNode& node) {
      ++tested;
      return (node.is_leaf() ? kernels.bodies_in : kernels.nodes_in)(node, mask, region.near(node.origin));
    };
    const auto node_at = [&](std::uint32_t name) -> const QueryNode& { return nodes_[name & Traversal::place_bits]; };
    traverse_until(node_at, root(), cull, [&](std::uint32_t slot) {
      visit(slot);
      return false;
    });
    return tested;
  }

 private:
  struct Leaves {
    std::uint32_t first, count;
  };
  struct Branches {
    IndexPack places{};
    int count = 0;
  };

  [[nodiscard]] std::uint32_t last() const { return static_cast<std::uint32_t>(nodes_.size() - 1); }
  [[nodiscard]] std::uint32_t name_of(std::uint32_t place) const { return number_ << Traversal::tree_shift | place; }
  /// Returns the place of a node over some leaves, each of whose branches has at most `share` of them.
  std::uint32_t join(Leaves leaves, std::uint32_t share, const QueryKernels& kernels);
  void divide(Leaves leaves, std::uint32_t share, const QueryKernels& kernels, Branches& branches);

  std::uint32_t number_;
  Column<QueryNode> nodes_;  ///< The leaves, and then each other node after its branches.
};

}  // namespace throng::detail
