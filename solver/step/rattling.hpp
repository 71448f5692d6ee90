// The strain of bodies that bounce more than once in a round. core/tuning/pace.hpp says why that matters.
#pragma once

#include <cstdint>

#include "solver/step/groups.hpp"

namespace throng::detail {

class Rattling {
 public:
  /// Call it after the solve. Returns whether so many bodies of one group rattle that they could strain a crowd.
  bool measure(const Piece& round, RoundGroups& groups);

  [[nodiscard]] float strain_of(std::uint32_t body) const {
    return body < bodies_.size() && bodies_[body].bounces > 1 ? bodies_[body].strain : 0;
  }

 private:
  struct Bounced {
    std::uint32_t bounces;
    float strain;  ///< By the fastest of them.
  };

  Column<float> sums_;      ///< Of the strains of each group.
  Column<Bounced> bodies_;  ///< Empty if the round had too few impacts for any crowd to rattle.
};

}  // namespace throng::detail
