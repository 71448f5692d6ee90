#include "solver/queries/query_tree.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "core/assert.hpp"
#include "soa/lane_access.hpp"

namespace throng::detail {
namespace {

static_assert(Tag::max_index < BvhNode::item && sizeof(Layers) == 2 * sizeof(std::uint32_t));

BoundedBodies columns_of(const Population& population) {
  const BodyTable& bodies = population.bodies;
  const auto& [w, x, y, z] = bodies.orientation;
  return {.position = {bodies.position.x.data(), bodies.position.y.data(), bodies.position.z.data()},
          .orientation = {w.data(), x.data(), y.data(), z.data()},
          .half = {bodies.half.x.data(), bodies.half.y.data(), bodies.half.z.data()},
          .radius = bodies.radius.data(),
          .id = bodies.id.data(),
          .layers = &bodies.layers.data()->own,
          .only_balls = !population.has_frames};
}

/// An empty lane gets the row of a neighbour, so that it widens no box. Returns a bit for each such lane.
std::uint32_t fill_empty_lanes(IndexPack& members, std::uint32_t& neighbour) {
  std::uint32_t empty = 0;
  for (int lane = 0; lane < block_size; ++lane) {
    if (members[lane] == BodyTable::no_row) {
      empty |= 1U << lane;
    } else {
      neighbour = members[lane];
    }
  }
  for_each_bit(empty, [&](int lane) { members[lane] = neighbour; });
  return empty;
}

}  // namespace

void QueryTree::build(const Population& population, std::uint32_t first, std::uint32_t count, const std::uint32_t* rows,
                      const Machine& machine) {
  const BodyTable& bodies = population.bodies;
  const QueryKernels& kernels = machine.kernels->queries;
  const auto leaf_count = static_cast<std::uint32_t>(blocks_for(count));
  nodes_.clear();
  if (bodies.size() == 0) return;
  const BoundedBodies columns = columns_of(population);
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
      std::uint32_t empty = 0;
      if (rows == nullptr && start + block_size <= count) {
        std::iota(&members[0], &members[0] + block_size, first + start);
      } else {
        for (int lane = 0; lane < block_size; ++lane) members[lane] = row_at(start + static_cast<std::uint32_t>(lane));
        empty = fill_empty_lanes(members, neighbour);
      }
      kernels.bound_bodies(columns, members, leaf);
      for_each_bit(empty, [&](int lane) { leaf.layers[lane] = 0; });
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
  QueryNode& node = nodes_[last()];
  node.origin = nodes_[branches.places[branches.count / 2]].origin;
  for (int lane = 0; lane < block_size; ++lane) {
    const std::uint32_t place = branches.places[std::min(lane, branches.count - 1)];
    const QueryNode& branch = nodes_[place];
    node.children[lane] = name_of(place);
    node.radii[lane] = std::numeric_limits<float>::infinity();
    const Vec3f centre = cast<float>(branch.origin - node.origin + cast<double>(branch.box.centre));
    const float allowance = tuning::query_rounding * largest(abs(centre) + branch.box.half);
    set(node.boxes.centre, lane, centre);
    set(node.boxes.half, lane, branch.box.half + Vec3f{allowance, allowance, allowance});
    node.layers[lane] = lane < branches.count ? branch.all_layers : 0;
  }
  kernels.enclose(node);
  return last();
}

}  // namespace throng::detail
