#include "solver/queries/query_tree.hpp"

#include <algorithm>

#include "core/assert.hpp"
#include "soa/lane_access.hpp"

namespace throng::detail {
namespace {

BoundedBodies columns_of(const Population& population) {
  const BodyTable& bodies = population.bodies;
  const auto& [w, x, y, z] = bodies.orientation;
  return {.position = {bodies.position.x.data(), bodies.position.y.data(), bodies.position.z.data()},
          .orientation = {w.data(), x.data(), y.data(), z.data()},
          .half = {bodies.half.x.data(), bodies.half.y.data(), bodies.half.z.data()},
          .radius = bodies.radius.data(),
          .only_balls = !population.has_frames};
}

/// An empty lane is on no layer, and gets the row of a neighbour, so that it widens no box.
void name_members(const BodyTable& bodies, IndexPack& members, std::uint32_t& neighbour, QueryNode& leaf) {
  for (int lane = 0; lane < block_size; ++lane) {
    if (members[lane] != BodyTable::no_row) neighbour = members[lane];
  }
  for (int lane = 0; lane < block_size; ++lane) {
    const bool is_empty = members[lane] == BodyTable::no_row;
    const std::uint32_t row = members[lane] = is_empty ? neighbour : members[lane];
    THRONG_ASSERT(bodies.id[row].index < BvhNode::item);
    leaf.children[lane] = BvhNode::item | bodies.id[row].index;
    leaf.layers[lane] = is_empty ? 0 : bodies.layers[row].own;
  }
}

}  // namespace

void QueryTree::build(const Population& population, std::uint32_t first, std::uint32_t count, const std::uint32_t* rows,
                      const Machine& machine) {
  const BodyTable& bodies = population.bodies;
  const QueryKernels& kernels = machine.kernels->queries;
  const BoundedBodies columns = columns_of(population);
  const auto leaf_count = static_cast<std::uint32_t>(blocks_for(count));
  nodes_.clear();
  if (bodies.size() == 0) return;
  nodes_.resize(leaf_count);
  const auto row_at = [&](std::uint32_t place) {
    if (place >= count) return BodyTable::no_row;
    return rows == nullptr ? first + place : rows[place];
  };
  machine.for_each_tile(count, [&](const Tile& tile, std::size_t /*worker*/) {
    std::uint32_t neighbour = 0;
    for (std::uint32_t start = tile.first; start < tile.first + tile.count; start += block_size) {
      QueryNode& leaf = nodes_[start / block_size];
      IndexPack members;
      for (int lane = 0; lane < block_size; ++lane) members[lane] = row_at(start + static_cast<std::uint32_t>(lane));
      name_members(bodies, members, neighbour, leaf);
      kernels.bound_bodies(columns, members, leaf);
      kernels.enclose(leaf);
    }
  });
  std::uint32_t share = 1;
  while (share * block_size < leaf_count) share *= block_size;
  if (count > 0) join({0, leaf_count}, share, kernels);
}

void QueryTree::divide(Leaves leaves, std::uint32_t share, const QueryKernels& kernels, Branches& branches) {
  if (leaves.count <= share) {
    THRONG_ASSERT(branches.count < block_size);
    branches.places[branches.count++] = join(leaves, share / block_size, kernels);
    return;
  }
  // Cut where the spatial sort does, so that each half is compact.
  const std::uint32_t unit = leaves.count > leaves_per_tile ? leaves_per_tile : 1;
  const std::uint32_t half = (leaves.count + unit - 1) / unit / 2 * unit;
  divide({leaves.first, half}, share, kernels, branches);
  divide({leaves.first + half, leaves.count - half}, share, kernels, branches);
}

std::uint32_t QueryTree::join(Leaves leaves, std::uint32_t share, const QueryKernels& kernels) {
  if (leaves.count == 1) return leaves.first;
  Branches branches;
  divide(leaves, share, kernels, branches);

  nodes_.resize(nodes_.size() + 1);
  QueryNode& node = nodes_[root()];
  node.origin = nodes_[branches.places[branches.count / 2]].origin;
  for (int lane = 0; lane < block_size; ++lane) {
    node.children[lane] = branches.places[std::min(lane, branches.count - 1)];
    const QueryNode& branch = nodes_[node.children[lane]];
    const Vec3f centre = cast<float>(branch.origin - node.origin + cast<double>(branch.box.centre));
    const float allowance = tuning::query_rounding * largest(abs(centre) + branch.box.half);
    set(node.boxes.centre, lane, centre);
    set(node.boxes.half, lane, branch.box.half + Vec3f{allowance, allowance, allowance});
    node.layers[lane] = lane < branches.count ? branch.all_layers : 0;
  }
  kernels.enclose(node);
  return root();
}

}  // namespace throng::detail
