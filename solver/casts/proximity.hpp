// How far apart two convex shapes are, or how deep they overlap, with the normal and a point.
#pragma once

#include <array>
#include <cstdint>

#include "solver/casts/convex.hpp"

namespace throng::detail {

/// What a shape is tested against, one at a time: a convex body or part, a triangle, or a primitive of a field.
struct Obstacle {
  enum class Kind : std::uint8_t { solid, triangle, cone };

  PlacedConvex solid{};  ///< A cone has its `ConeSize` as `half`.
  Kind kind = Kind::solid;
  std::array<Vec3d, 3> corners{};

  static Obstacle triangle(const Vec3d& a, const Vec3d& b, const Vec3d& c) {
    return {{{max(abs(b - a), abs(c - a))}, {a}}, Kind::triangle, {a, b, c}};
  }

  /// Its core's furthest point in a direction.
  [[nodiscard]] Vec3d support(const Vec3d& direction) const;
};

struct Proximity {
  double gap;    ///< Negative in overlap, by the length of the shortest way out.
  Vec3d normal;  ///< Out of the obstacle.
  Vec3d point;   ///< On the obstacle.
};

/// Between the cores. Both are zero if those meet.
Clearance core_clearance(const PlacedConvex& shape, const Obstacle& obstacle);

Proximity proximity_of(const PlacedConvex& shape, const Obstacle& obstacle);

}  // namespace throng::detail
