// A BVH over a list of bodies, which is built in one pass.
// Its shape follows from the number of bodies alone, so any order is correct, and a spatial one is fast.
#pragma once

#include <cstddef>
#include <cstdint>

#include "solver/bodies/population.hpp"
#include "solver/casts/bvh_traversal.hpp"
#include "solver/support/machine.hpp"

namespace throng::detail {

class QueryTree {
 public:
  /// Bounds `count` bodies: those in `rows`, or if that is null, those in the rows from `first` on. A place
  /// in `rows` may be `no_row`, so that the others keep their leaves.
  void build(const Population& population, std::uint32_t first, std::uint32_t count, const std::uint32_t* rows,
             const Machine& machine);

  /// Calls `visit(slot)` for each body on the mask's layers that the cast may touch, roughly the nearest first.
  /// `visit` may shorten the cast. Returns the number of nodes tested.
  template <class Visit>
  [[nodiscard]] std::size_t along(const Cast& cast, std::uint32_t mask, const QueryKernels& kernels,
                                  const Visit& visit) const {
    if (nodes_.empty()) return 0;
    std::size_t tested = 0;
    const auto cull = [&](const QueryNode& node, const LocalCast& local, Pack& entries) {
      ++tested;
      return (node.is_leaf() ? kernels.cast_at_bodies : kernels.cast_at_nodes)(node, mask, local, entries);
    };
    traverse_along(nodes_.data(), root(), cast, [](const QueryNode& node) { return node.origin; }, cull, visit);
    return tested;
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
    traverse_until(nodes_.data(), root(), cull, [&](std::uint32_t slot) {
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

  [[nodiscard]] std::uint32_t root() const { return static_cast<std::uint32_t>(nodes_.size() - 1); }
  /// Returns the place of a node over some leaves, each of whose branches has at most `share` of them.
  std::uint32_t join(Leaves leaves, std::uint32_t share, const QueryKernels& kernels);
  void divide(Leaves leaves, std::uint32_t share, const QueryKernels& kernels, Branches& branches);

  Column<QueryNode> nodes_;  ///< The leaves, and then each other node after its branches.
};

}  // namespace throng::detail
