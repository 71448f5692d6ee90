// The balls of other ranks that a rank's own may touch while a dense packing settles.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "solver/packing/free_space.hpp"

namespace throng::geometry {

class BallBorder {
 public:
  /// Chooses for each other rank the balls that may touch its own. Neighbours in the list should be near each other.
  BallBorder(const Balls& balls, const detail::PeriodicCell& cell);
  BallBorder() = default;

  /// Sends the chosen of the first `own` balls, and puts the other ranks' after those. Returns how many of these
  /// *ghosts* come before this rank's own in the whole list.
  std::size_t fetch_ghosts(std::vector<Ball>& balls, std::size_t own) const;

 private:
  detail::Team team_;
  std::vector<std::vector<std::uint32_t>> chosen_;  ///< By rank.
};

}  // namespace throng::geometry
