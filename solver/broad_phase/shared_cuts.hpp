// The first cuts of the spatial sort where ranks share the bodies: those of the ranges that lie on several.
#pragma once

#include "solver/bodies/population.hpp"
#include "solver/broad_phase/bisection.hpp"
#include "solver/support/team.hpp"

namespace throng::detail {

/// Finds the body of an item. One that has come from another rank has brought its position along.
class SortSources {
 public:
  struct Source {
    Vec3d position;
    std::uint32_t row;
  };

  explicit SortSources(const BodyTable& bodies) : bodies_(bodies) {}

  [[nodiscard]] Source of(std::uint32_t item_row) const {
    return item_row < first_arrival ? Source{get(bodies_.position, item_row), item_row}
                                    : arrivals_[item_row - first_arrival];
  }
  [[nodiscard]] std::uint32_t row_of(std::uint32_t item_row) const {
    return item_row < first_arrival ? item_row : arrivals_[item_row - first_arrival].row;
  }
  /// Returns what the item is to have for its row.
  std::uint32_t admit(const Source& arrival) {
    arrivals_.push_back(arrival);
    return first_arrival + static_cast<std::uint32_t>(arrivals_.size() - 1);
  }

 private:
  static constexpr std::uint32_t first_arrival = Tag::max_index + 1;

  const BodyTable& bodies_;
  Column<Source> arrivals_;
};

/// Fills `items` with one for each of this rank's rows in focus, and needs as much room again after them. Gives the
/// `ranges` of those that are left for this rank to sort on its own.
void make_shared_cuts(const Population& population, const Team& team, SortItem* items, SortSources& sources,
                      Column<SortRange>& ranges);

}  // namespace throng::detail
