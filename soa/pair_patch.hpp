// One of the places where a pair touches, if it may touch in several: a compound, a mesh or a field is not convex.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include <throng/ids.hpp>

#include "soa/colliders.hpp"
#include "soa/contact_children.hpp"

namespace throng::detail {

/// Like a `Manifold`, but with whole arms for every point, so that patches can be moved, turned round and merged.
struct PairPatch {
  struct Point {
    Vec3f arm_a;  ///< From a's centre to its own surface.
    float gap;    ///< As in `ManifoldPoint`.
    Children children{};
  };

  std::uint32_t a, b;               ///< Rows of colliders.
  Vec3f normal;                     ///< From b to a.
  Vec3f arms_apart;                 ///< b's arm less a's, at the first point.
  float size;                       ///< The smaller of the two colliders' sizes.
  float least_gap;                  ///< The least gap of any point over the step, if the velocities hold.
  int count;                        ///< From 1 to `max_points`.
  Array<Point, max_points> points;  ///< Near one plane that is square to the normal.
  /// Those of its children, if they have their own.
  std::optional<MaterialId> material_a{}, material_b{};

  [[nodiscard]] bool same_pair(const PairPatch& other) const { return a == other.a && b == other.b; }

  [[nodiscard]] std::span<const Point> used_points() const { return {points.begin(), static_cast<std::size_t>(count)}; }

  [[nodiscard]] PointChildren children() const {
    PointChildren found{};
    for (int i = 0; i < count; ++i) found[i] = points[i].children;
    return found;
  }

  [[nodiscard]] float nearest_gap() const {
    float gap = points[0].gap;
    for (int i = 1; i < count; ++i) gap = min(points[i].gap, gap);
    return gap;
  }
};

}  // namespace throng::detail
