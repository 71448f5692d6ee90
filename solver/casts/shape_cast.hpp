// The first touch of a convex shape that moves along a line without turning. With no reach, it finds the deepest
// overlap.
#pragma once

#include <cstdint>
#include <optional>

#include "solver/casts/proximity.hpp"
#include "solver/casts/shape_queries.hpp"

namespace throng::detail {

struct ShapeTouch {
  double distance;  ///< In an overlap at the start, its depth as a negative number.
  Vec3d normal, point;
  std::uint32_t part = 0;
};

/// It is offered one obstacle after another, all in its own frame, and keeps the first touch.
struct ShapeCast {
  PlacedConvex shape;
  Vec3d direction{0, 1, 0};  ///< Of unit length.
  double reach = 0;          ///< Each touch shortens it.
  bool may_leave = false;    ///< Whether it ignores an overlap at the start, unless it moves further in.
  std::optional<ShapeTouch> first{};

  /// The cast of a ball that holds the shape, for culling.
  [[nodiscard]] Cast ball() const { return {shape.place.position, direction, shape.region().radius, reach}; }
  [[nodiscard]] bool moves_into(const Vec3d& normal) const;

  void keep(const ShapeTouch& touch);
  void offer(const Obstacle& obstacle, std::uint32_t part = 0);
  /// The half-space is where dot(normal, x) <= offset.
  void offer_half_space(const Vec3d& normal, double offset);
};

void sweep_at_mesh(const MeshData& mesh, ShapeCast& sweep, const QueryKernels& kernels);
void sweep_at_field(const FieldRows& field, ShapeCast& sweep, const FieldKernels& kernels);

/// Any shape, somewhere.
struct PlacedShape {
  Vec3d half;
  double radius;
  const Geometry* geometry;  ///< Null for a simple shape.
  Placement place;

  /// Calls `visit(convex)` for the shape, or for each of its parts. It must not be scenery.
  template <class Visit>
  void for_each_convex(const Visit& visit) const {
    if (geometry == nullptr || geometry->kind != ShapeKind::compound) {
      visit(PlacedConvex{Convex::of(half, radius, geometry), place});
      return;
    }
    for (const PlacedPart& part : as_compound(*geometry).placed)
      visit(PlacedConvex{Convex::of(part), place.to_world(placement_of(part))});
  }

  /// What the sweep touches first of this shape, whatever it has touched before.
  [[nodiscard]] std::optional<ShapeTouch> swept_by(const ShapeCast& sweep, const KernelTable& kernels) const;
};

}  // namespace throng::detail
