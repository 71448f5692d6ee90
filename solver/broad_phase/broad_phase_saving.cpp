// The broad phase in a checkpoint: when the awake rows will next be sorted, and the order of the resting bodies' trees.
#include <algorithm>
#include <map>
#include <utility>

#include "solver/broad_phase/broad_phase.hpp"
#include "solver/ranks/saved_rows.hpp"

namespace throng::detail {
namespace {

/// A leaver lay still, so it has no velocity or spin.
void leaver_fields(auto& stream, auto& collider, auto& frame) {
  stream(collider.coarse, collider.fine, collider.radius, collider.margin, frame.orientation, frame.half, frame.reach);
}

void read_least_volumes(ByteReader& in, BodyTable& bodies) {
  if (in.version() >= 2) {
    read_held_rows(in, bodies, 1, [&](std::uint32_t row) { in(bodies.least_volume[row]); });
  } else {
    std::vector<float> of_leaves;
    in.list(of_leaves);
    for (const std::uint32_t i : bodies.own_awake().items()) {
      if (i / block_size < of_leaves.size()) bodies.least_volume[bodies.first_awake() + i] = of_leaves[i / block_size];
    }
  }
  bodies.for_each_held(
      [&](std::uint32_t row) { ByteReader::require(bodies.least_volume[row] >= 0, "a volume is negative"); });
}

}  // namespace

void RestingTrees::save(ByteWriter& out, const BodyTable& bodies) const {
  out.count(trees_.size());
  if (out.for_rollback()) {
    for (const auto& tree : trees_) out.share(tree);
    return;
  }
  for (const RestingTree& tree : trees()) {
    out.count(tree.size());
    for (std::uint32_t member = 0; member < tree.size(); ++member) {
      const bool has_left = row_of(tree, member, bodies) == BodyTable::no_row;
      out(tree.slots[member], has_left);
      if (has_left) leaver_fields(out, tree.colliders[member], tree.frames[member]);
    }
  }
}

void RestingTrees::load_member(RestingTree& tree, std::uint32_t slot, BodyTable& bodies) {
  const std::uint32_t row = bodies.row_of_slot(slot);
  ByteReader::require(row < bodies.resting_count() && bodies.tree_place[row] == no_place,
                      "a body is out of place among the resting ones");
  add_member(tree, row, bodies);
}

/// One tree, with its leavers listed before it.
void RestingTrees::load_version_1(ByteReader& in, BodyTable& bodies, const Machine& machine) {
  constexpr std::size_t leaver_bytes = 68;
  std::map<std::uint32_t, std::pair<Collider<float>, ColliderFrame<float>>> leavers;
  const std::size_t leaver_count = in.count(leaver_bytes, bodies.slot_count());
  for (std::size_t i = 0; i < leaver_count; ++i) {
    auto& [collider, frame] = leavers[in.index_below(bodies.slot_count())];
    leaver_fields(in, collider, frame);
  }
  if (bodies.resting_count() + leaver_count == 0) return;
  RestingTree& tree = begin_tree();
  while (tree.size() < bodies.resting_count() + leaver_count) {
    const std::uint32_t slot = in.index_below(bodies.slot_count());
    if (const auto leaver = leavers.extract(slot)) {
      tree.add(slot, leaver.mapped().first, leaver.mapped().second);
    } else {
      load_member(tree, slot, bodies);
    }
  }
  bound(tree, machine);
}

void RestingTrees::load_tree(ByteReader& in, BodyTable& bodies, const Machine& machine) {
  RestingTree& tree = begin_tree();
  for (const std::size_t size = in.count(5, bodies.slot_count()); tree.size() < size;) {
    const std::uint32_t slot = in.index_below(bodies.slot_count());
    if (in.next<bool>()) {
      Collider<float> collider{};
      ColliderFrame<float> frame{};
      leaver_fields(in, collider, frame);
      tree.add(slot, collider, frame);
    } else {
      load_member(tree, slot, bodies);
    }
  }
  bound(tree, machine);
}

void RestingTrees::load(ByteReader& in, BodyTable& bodies, const Machine& machine) {
  constexpr std::size_t most_trees = 32;
  if (in.for_rollback()) {
    for (auto left = in.next<std::uint64_t>(); left > 0; --left) trees_.push_back(in.next_shared<RestingTree>());
    return;
  }
  make_colliders(0, bodies, machine);
  const std::span places(bodies.tree_place.data(), bodies.resting_count());
  std::ranges::fill(places, no_place);
  if (in.version() >= 2) {
    for (std::size_t left = in.count(8, most_trees); left > 0; --left) load_tree(in, bodies, machine);
  } else {
    load_version_1(in, bodies, machine);
  }
  ByteReader::require(std::ranges::count(places, no_place) == 0, "a resting body is in no tree");
}

void BroadPhase::save(ByteWriter& out, const BodyTable& bodies) const {
  out(just_sorted_);
  if (!out.for_rollback()) write_rows(out, bodies, [&](std::uint32_t row) { out(bodies.least_volume[row]); });
  resting_.save(out, bodies);
}

void BroadPhase::load(ByteReader& in, Population& population, const Machine& machine) {
  BodyTable& bodies = population.bodies;
  in(just_sorted_);
  if (!in.for_rollback()) read_least_volumes(in, bodies);
  population.write_plane_colliders();
  resting_.load(in, bodies, machine);
}

}  // namespace throng::detail
