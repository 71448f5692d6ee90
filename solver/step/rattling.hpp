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
    const std::uint32_t own = body - first_;
    return own < bodies_.size() && bodies_[own].bounces > 1 ? bodies_[own].strain : 0;
  }

 private:
  struct Bounced {
    std::uint32_t bounces;
    float strain;  ///< By the fastest of them.
  };

  /// In whole numbers, whose sums owe nothing to the order of the impacts.
  [[nodiscard]] std::uint64_t units_of(std::uint32_t body) const {
    return static_cast<std::uint32_t>(strain_of(body) * units_per_strain);
  }
  static constexpr std::uint32_t units_per_strain = 1U << 16U;

  Column<std::uint64_t> sums_;  ///< Of the strains of each group.
  std::uint32_t first_ = 0;     ///< This rank's first body.
  Column<Bounced> bodies_;      ///< Empty if the round had too few impacts for any crowd to rattle.
};

}  // namespace throng::detail
