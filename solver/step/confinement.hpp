// Finds the crowds that are *confined*: a few times as deep as the rough walls round them are apart.
//
// An open bed that a landing has crushed swells back on its contacts' springs. A confined one cannot, since to lift it
// takes a pressure that grows exponentially with its depth. Stiff springs that tried would pump that pressure up, and
// leave it locked in. So its pace keeps a landing from crushing it, and once stiffened, its contacts do not spring
// back.
#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include "solver/step/group_sums.hpp"
#include "solver/step/groups.hpp"

namespace throng::detail {

class Confinement {
 public:
  /// Call it when there are new pairs.
  void forget() { found_ = false; }

  /// Call it when the round has its contacts. The span is empty if no body is confined.
  std::span<const bool> by_body(const Piece& round, RoundGroups& groups) {
    if (!std::exchange(found_, true)) find(round, groups);
    return confined_.first(confined_.size());
  }

 private:
  /// A crowd's contacts with the walls that face along one level axis.
  struct Walls {
    float area = 0;      ///< The sum of the squares of their thicknesses.
    float friction = 0;  ///< The sum of their coefficients, each times that square.
  };

  struct Sides {
    Walls across_y, across_z;

    void operator+=(const Sides& other) {
      across_y = {across_y.area + other.across_y.area, across_y.friction + other.across_y.friction};
      across_z = {across_z.area + other.across_z.area, across_z.friction + other.across_z.friction};
    }
  };

  struct Extent {
    double low = unlimited, high = -unlimited;

    [[nodiscard]] double width() const { return high - low; }
    [[nodiscard]] Extent joined(const Extent& other) const { return {min(low, other.low), max(high, other.high)}; }
  };

  /// The dynamic bodies of a crowd, in a frame whose x is along gravity.
  struct Bed {
    double volume = 0;  ///< The sum of the cubes of their thicknesses, which is about what they fill once settled.
    Extent y, z;

    void operator+=(const Bed& other) { *this = {volume + other.volume, y.joined(other.y), z.joined(other.z)}; }
    /// Its depth once settled, over `width`.
    [[nodiscard]] double aspect(double width) const { return volume / (width * y.width() * z.width()); }
    [[nodiscard]] bool is_held_by(const Walls& walls, double width) const;
  };

  void find(const Piece& round, RoundGroups& groups);
  void choose_crowds(const RoundGroups& groups);
  void add_bodies(const Piece& round, const RoundGroups& groups, const Frame<double>& frame);
  void add_walls(const Piece& round, const Frame<float>& frame);

  bool found_ = false;
  Column<std::uint32_t> sizes_;  ///< By group.
  ChosenGroups crowds_;
  GroupSums<Bed> beds_;
  GroupSums<Sides> sides_;
  Column<bool> held_;      ///< By crowd.
  Column<bool> confined_;  ///< By body.
};

}  // namespace throng::detail
