// Triangles that stand for shapes, in recordings and in the viewer. All are anticlockwise as seen from outside.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <throng/body.hpp>

#include "core/aabb.hpp"
#include "core/tuning/geometry.hpp"

THRONG_BEGIN_PRIVATE_EXPORT
namespace throng::geometry {

/// A circle about the y axis.
struct Ring {
  double radius, y;
};

/// Scales `surface`, turns it, moves it and adds it to `all`.
void append_placed(Triangles& all, const Triangles& surface, const Vec3d& scale, const Vec3d& position,
                   const Quatd& orientation);
/// Adds a convex polygon, as a fan of triangles.
void append_fan(Triangles& all, std::span<const Vec3d> polygon);

/// The part of a convex polygon that is in front of `plane`.
std::vector<Vec3d> clipped(std::span<const Vec3d> polygon, const PlaneDefinition& plane);

/// Joins the rings, which run upwards, to each other and to a pole on the y axis at each end.
Triangles surface_of_revolution(double bottom_y, std::span<const Ring> rings, double top_y, std::uint32_t sides);

Triangles surface_of(const Box& box);
/// `sides` is a multiple of 4.
Triangles surface_of(const Capsule& capsule, std::uint32_t sides = detail::tuning::recorded_round_sides);
inline Triangles surface_of(const Sphere& sphere) { return surface_of(Capsule{sphere.radius, 0}); }
inline Triangles surface_of(const Hull& hull) { return hull.surface(); }
/// About its centre of mass.
Triangles surface_of(const Compound& compound);

/// The rectangle of `plane` that lies across from `region`, less what is behind any of `planes`.
Triangles surface_of(const PlaneDefinition& plane, std::span<const PlaneDefinition> planes,
                     const detail::Aabb<double>& region);

}  // namespace throng::geometry
THRONG_END_EXPORT
