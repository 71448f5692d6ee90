#include "solver/ranks/partition.hpp"

#include <algorithm>
#include <numeric>

#include "soa/bounds.hpp"

namespace throng::detail {

std::size_t Partition::owner_of(std::uint32_t row) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(starts_, row) - starts_.begin()) - 1;
}

Share Partition::rows_of(std::size_t rank) const {
  return {UINT32_MAX, starts_[rank], rank + 1 < starts_.size() ? starts_[rank + 1] : UINT32_MAX};
}

Partition Partition::aligned(std::uint32_t first, std::uint32_t end) const {
  Partition result = *this;
  for (std::uint32_t& start : result.starts_) {
    if (start > first && start < end)
      start = std::min(first + (start - first + tile_size / 2) / tile_size * tile_size, end);
  }
  return result;
}

Partition Partition::balanced(std::uint32_t first, std::span<const float> costs) const {
  Partition result(starts_.size());
  const double each = std::accumulate(costs.begin(), costs.end(), 0.0) / static_cast<double>(starts_.size());
  double before = 0;
  std::uint32_t tile = 0;
  for (std::size_t rank = 1; rank < starts_.size(); ++rank) {
    while (tile < costs.size() && before + costs[tile] / 2 < each * static_cast<double>(rank)) before += costs[tile++];
    result.starts_[rank] = first + tile * tile_size;
  }
  return result;
}

double Partition::greatest_cost(std::uint32_t first, std::span<const float> costs) const {
  std::vector<double> sums(starts_.size());
  for (std::uint32_t tile = 0; tile < costs.size(); ++tile)
    sums[owner_of(first + tile * tile_size + tile_size / 2)] += costs[tile];
  return std::ranges::max(sums);
}

}  // namespace throng::detail
