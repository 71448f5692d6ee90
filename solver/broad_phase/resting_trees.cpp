#include "solver/broad_phase/resting_trees.hpp"

#include <atomic>

#include "core/tuning/scheduling.hpp"

namespace throng::detail {

/// For the resting rows from `first` on.
void RestingTrees::make_colliders(std::uint32_t first, BodyTable& bodies, const Machine& machine) {
  machine.for_each_tile(bodies.resting_count() - first, [&](const Tile& tile, std::size_t /*worker*/) {
    const std::uint32_t row = first + tile.first;
    machine.kernels->integration.make_colliders(bodies.run(row, tile.count), StepTerms{}, bodies.colliders.data() + row,
                                                bodies.frames.data() + row);
  });
}

RestingTree& RestingTrees::begin_tree() {
  static std::atomic<std::uint64_t> trees_made = 0;
  const auto tree = std::make_shared<RestingTree>();
  tree->serial = ++trees_made;
  tree->first_place = member_count();
  trees_.push_back(tree);
  return *tree;
}

void RestingTrees::add_member(RestingTree& tree, std::uint32_t row, BodyTable& bodies) {
  bodies.tree_place[row] = tree.first_place + tree.size();
  bodies.forget_copy(row);
  tree.add(bodies.id[row].index, bodies.colliders[row], bodies.frames[row]);
}

void RestingTrees::bound(RestingTree& tree, const Machine& machine) {
  const BoundsInput input{tree.colliders.data(), tree.frames.data(), {}, 0};
  tree.bounds.resize(tree.size());
  machine.for_each_tile(tree.size(), [&](const Tile& tile, std::size_t /*worker*/) {
    tree.bounds.bound(tile, [](std::uint32_t member) { return member; }, input, machine.kernels->broad_phase);
  });
  tree.bounds.join_tiles();
}

void RestingTrees::take_in(std::uint32_t count, BodyTable& bodies, SpatialSort& sort, const Machine& machine) {
  const std::uint32_t first = bodies.resting_count() - count;
  const bool mostly_leavers = member_count() > 2 * first;
  if (count == 0 && !mostly_leavers) return;
  make_colliders(first, bodies, machine);
  rows_.clear();
  for (std::uint32_t row = first; row < bodies.resting_count(); ++row) {
    bodies.tree_place[row] = no_place;  // It may be a leaver of some tree.
    rows_.push_back(row);
  }
  const auto is_small = [&](const RestingTree& tree) {
    return tree.size() < std::max(tuning::resting_tree_ratio * rows_.size(), tuning::least_resting_tree);
  };
  for (; !trees_.empty() && (mostly_leavers || is_small(*trees_.back())); trees_.pop_back()) {
    for (std::uint32_t member = 0; member < trees_.back()->size(); ++member) {
      if (const std::uint32_t row = row_of(*trees_.back(), member, bodies); row != BodyTable::no_row)
        rows_.push_back(row);
    }
  }
  if (rows_.empty()) return;

  RestingTree& tree = begin_tree();
  tree.slots.reserve(rows_.size());
  tree.colliders.reserve(rows_.size());
  tree.frames.reserve(rows_.size());
  for (const std::uint32_t row : sort.order(bodies, rows_, machine)) add_member(tree, row, bodies);
  bound(tree, machine);
}

}  // namespace throng::detail
