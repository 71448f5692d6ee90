// The *groups* of a round: the bodies that candidate pairs and joints link. Nothing in a round passes from one group to
// another.
#pragma once

#include <cstdint>
#include <span>

#include "solver/methods/method.hpp"
#include "solver/support/union_find.hpp"

namespace throng::detail {

class RoundGroups {
 public:
  /// Call it when there are new pairs.
  void forget() { found_ = false; }
  /// Does nothing if they have been found.
  void find(const Piece& round);

  [[nodiscard]] std::span<const std::uint32_t> by_body() const { return group_of_.first(group_of_.size()); }
  [[nodiscard]] std::uint32_t count() const { return count_; }
  [[nodiscard]] std::uint32_t of(std::uint32_t body) const { return group_of_[body]; }
  /// Whether a body has a candidate pair with a static or sleeping one. Planes, meshes and fields do not count.
  [[nodiscard]] bool is_near_resting(std::uint32_t body) const { return near_resting_[body]; }

  /// Calls `visit(group, first, end)` for each run of neighbouring bodies that are of one group.
  template <class Visit>
  void for_each_run(Visit visit) const {
    for (std::uint32_t first = 0, end = 0; first < group_of_.size(); first = end) {
      while (end < group_of_.size() && group_of_[end] == group_of_[first]) ++end;
      visit(group_of_[first], first, end);
    }
  }

 private:
  void find_near_resting(const Piece& round);

  TiledUnionFind roots_;
  Column<std::uint32_t> group_of_;
  Column<bool> near_resting_;
  std::uint32_t count_ = 0;
  bool found_ = false;
};

}  // namespace throng::detail
