// The *groups* of a round: the bodies that candidate pairs and joints link. Nothing in a round passes from one group to
// another.
#pragma once

#include <cstdint>

#include "solver/methods/method.hpp"
#include "solver/support/body_sets.hpp"

namespace throng::detail {

class RoundGroups : public BodySets {
 public:
  /// Call it when there are new pairs.
  void forget() { found_ = false; }
  /// Does nothing if they have been found.
  void find(const Piece& round);

  /// Whether a body has a candidate pair with a static or sleeping one. Planes, meshes and fields do not count.
  [[nodiscard]] bool is_near_resting(std::uint32_t body) const { return near_resting_[body]; }

 private:
  void find_near_resting(const Piece& round);

  Column<bool> near_resting_;
  bool found_ = false;
};

}  // namespace throng::detail
