// A body as queries see it, and the exact tests against it.
#pragma once

#include <cstdint>
#include <optional>

#include <throng/queries.hpp>

#include "solver/bodies/population.hpp"
#include "solver/casts/shape_cast.hpp"

namespace throng::detail {

inline bool sees(const QueryFilter& filter, const Plane& plane) {
  return (plane.definition.filter.layers & filter.mask) != 0;
}

/// A copy of what they need from its row.
struct QueryTarget {
  BodyId id;
  ShapeKind kind;
  float radius;
  Vec3d position;
  Quatf orientation{};
  Vec3f half{};
  const Geometry* geometry = nullptr;

  [[gnu::always_inline]] static void prefetch_row(const BodyTable& bodies, std::uint32_t row) {
    const auto& [w, x, y, z] = bodies.orientation;
    prefetch_each(bodies.layers[row], bodies.id[row], bodies.tag[row], bodies.radius[row]);
    prefetch_each(bodies.position.x[row], bodies.position.y[row], bodies.position.z[row]);
    prefetch_each(w[row], x[row], y[row], z[row], bodies.half.x[row], bodies.half.y[row], bodies.half.z[row]);
  }

  /// In place, since a copy of the whole would have to wait for each of these loads.
  void read(const BodyTable& bodies, std::uint32_t row) {
    id = bodies.id[row];
    kind = bodies.tag[row].kind();
    radius = bodies.radius[row];
    position = get(bodies.position, row);
    if (kind == ShapeKind::sphere) return;
    orientation = get(bodies.orientation, row);
    half = get(bodies.half, row);
    geometry = bodies.has_forms() ? bodies.geometry[row] : nullptr;
  }

  [[nodiscard]] Placement place() const { return Placement::of(position, cast<double>(orientation)); }
  /// It must have been read only once, since a sphere leaves the fields of other shapes as they were.
  [[nodiscard]] PlacedShape shape() const { return {cast<double>(half), radius, geometry, place()}; }
  [[nodiscard]] Convex simple_shape() const { return {cast<double>(half), radius}; }

  [[nodiscard]] std::optional<ShapeHit> hit_by(const Cast& path, const KernelTable& kernels) const {
    if (kind == ShapeKind::sphere) return cast_at_ball(position, radius, path);
    const Placement frame = place();
    const Cast local = path.seen_from(frame);
    std::optional<ShapeHit> hit =
        geometry == nullptr ? cast_at_convex(simple_shape(), local) : cast_at_geometry(*geometry, local, kernels);
    if (hit) hit->normal = frame.axes.to_world(hit->normal);
    return hit;
  }

  [[nodiscard]] bool touched_by(const PlacedConvex& probe, const KernelTable& kernels) const {
    if (kind == ShapeKind::sphere) {
      return overlaps_convex({{}, radius}, {probe.shape, {probe.place.position - position, probe.place.axes}});
    }
    const PlacedConvex local = probe.seen_from(place());
    return geometry == nullptr ? overlaps_convex(simple_shape(), local) : overlaps_geometry(*geometry, local, kernels);
  }
};

}  // namespace throng::detail
