// The point of a convex set that is nearest to the origin, by GJK in doubles: Gilbert, Johnson and Keerthi, "A Fast
// Procedure for Computing the Distance Between Complex Objects in Three-Dimensional Space" (1988).
#pragma once

#include <array>
#include <limits>

#include "core/algebra.hpp"
#include "core/tuning/queries.hpp"

namespace throng::detail {

/// A point, segment, triangle or tetrahedron, and its point nearest to the origin.
struct Simplex {
  std::array<Vec3d, 3> corners;
  int count;  ///< Of the corners that `nearest` needs. 4 if they enclose the origin.
  Vec3d nearest;

  /// The nearest part of the simplex that has one more corner, which must be part of it.
  [[nodiscard]] Simplex with(const Vec3d& corner) const;
};

/// Any triangle will do, even one with no area.
Vec3d nearest_on_triangle(const Vec3d& a, const Vec3d& b, const Vec3d& c);

/// `support(direction)` is the set's furthest point in that direction. The search may give up, and return some other
/// point of the set, once the set is known to be further away than `far`.
template <class Support>
Simplex gjk_simplex(const Support& support, const Vec3d& guess, double far = std::numeric_limits<double>::infinity()) {
  const Vec3d first = support(-guess);
  Simplex simplex{{first}, 1, first};
  for (int round = 0; round < tuning::most_query_gjk_rounds && simplex.count < 4; ++round) {
    const Vec3d& nearest = simplex.nearest;
    const double square = dot(nearest, nearest);
    const Vec3d corner = support(-nearest);
    const double level = dot(nearest, corner);
    if (level >= square * (1 - tuning::gjk_least_progress) || (level > 0 && level * level > far * far * square)) break;
    const Simplex next = simplex.with(corner);
    if (dot(next.nearest, next.nearest) >= square) break;
    simplex = next;
  }
  return simplex;
}

template <class Support>
Vec3d gjk_nearest(const Support& support, const Vec3d& guess, double far = std::numeric_limits<double>::infinity()) {
  return gjk_simplex(support, guess, far).nearest;
}

}  // namespace throng::detail
