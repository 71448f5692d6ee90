// Orders bodies so that each run of 16, and each tile, fills a compact cell.
//
// It halves the bodies along their longest axis again and again, as a k-d tree does, with every cut at a whole tile or
// leaf. Having no grid, it needs no cell size and no limits to the world.
#pragma once

#include <cstdint>
#include <span>

#include "solver/bodies/population.hpp"
#include "solver/broad_phase/shared_cuts.hpp"
#include "solver/support/machine.hpp"

namespace throng::detail {

class SpatialSort {
 public:
  /// The rows from `first` to `first + count`, in spatial order. Valid until the next call.
  std::span<const std::uint32_t> order(const BodyTable& bodies, std::uint32_t first, std::uint32_t count,
                                       const Machine& machine);

  /// The same for any rows.
  std::span<const std::uint32_t> order(const BodyTable& bodies, std::span<const std::uint32_t> rows,
                                       const Machine& machine);

  /// Moves the awake rows into spatial order.
  void sort_awake(Population& population, const Machine& machine);

 private:
  template <class RowOf>
  std::span<const std::uint32_t> order_by(const BodyTable& bodies, std::uint32_t count, RowOf row_of,
                                          const Machine& machine);
  /// Cuts the `ranges_` down to leaves, and fills `order_`.
  std::span<const std::uint32_t> divide(SortItem* items, std::uint32_t count, const SortSources& sources,
                                        const Machine& machine);
  void sort_shared(Population& population, const Machine& machine);

  Column<std::uint32_t> order_;
  Column<SortRange> ranges_, halves_;
};

}  // namespace throng::detail
