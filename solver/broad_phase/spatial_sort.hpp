// Orders bodies so that each run of 16, and each tile, fills a compact cell.
//
// It halves the bodies along their longest axis again and again, as a k-d tree does, with every cut at a whole tile or
// leaf. Having no grid, it needs no cell size and no limits to the world.
#pragma once

#include <cstdint>
#include <span>

#include "soa/body_table.hpp"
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
  void sort_awake(BodyTable& bodies, const Machine& machine);

  struct alignas(16) Item {
    Array<float, 3> position;  ///< Relative to some body near enough for floats to tell its neighbours apart.
    std::uint32_t row;
  };

  struct Range {
    std::uint32_t first, count;
  };

 private:
  template <class RowOf>
  std::span<const std::uint32_t> order_by(const BodyTable& bodies, std::uint32_t count, RowOf row_of,
                                          const Machine& machine);

  Column<std::uint32_t> order_;
  Column<Range> ranges_, halves_;
};

}  // namespace throng::detail
