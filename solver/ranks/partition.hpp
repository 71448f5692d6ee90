// Which rank owns which rows. Each has one run of the order that a single process would have, and that order never
// depends on the ranks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "soa/share.hpp"

namespace throng::detail {

class Partition {
 public:
  /// The last rank has all rows.
  explicit Partition(std::size_t ranks) : starts_(ranks, 0) {}

  [[nodiscard]] std::size_t owner_of(std::uint32_t row) const;
  /// The last rank's share has no end.
  [[nodiscard]] Share rows_of(std::size_t rank) const;

  /// With each border between `first` and `end` moved to the nearest end of a tile, where tiles begin at `first`.
  [[nodiscard]] Partition aligned(std::uint32_t first, std::uint32_t end) const;
  /// One that gives each rank an equal part of the `costs`, which are those of the tiles from `first` on. Only the
  /// first rank has rows before that.
  [[nodiscard]] Partition balanced(std::uint32_t first, std::span<const float> costs) const;
  /// The most that any rank has of such costs.
  [[nodiscard]] double greatest_cost(std::uint32_t first, std::span<const float> costs) const;

  friend bool operator==(const Partition&, const Partition&) = default;

 private:
  std::vector<std::uint32_t> starts_;
};

}  // namespace throng::detail
