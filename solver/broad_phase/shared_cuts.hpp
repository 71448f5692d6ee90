// The first cuts of the spatial sort where ranks share the bodies: those of the ranges that lie on several.
#pragma once

#include <vector>

#include "solver/bodies/population.hpp"
#include "solver/broad_phase/bisection.hpp"
#include "solver/support/team.hpp"

namespace throng::detail {

/// An item that leaves its row behind, and so takes its position along.
struct Traveller {
  SortItem item;
  Vec3d position;
};

struct SharedCuts {
  std::vector<Traveller> travellers;  ///< One for each of this rank's rows in focus.
  std::vector<SortRange> ranges;      ///< Of those. They are left for this rank to sort on its own.
};

[[nodiscard]] SharedCuts make_shared_cuts(const Population& population, const Team& team);

}  // namespace throng::detail
