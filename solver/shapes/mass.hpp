// Mass properties of solids.
#pragma once

#include <throng/shared_shape.hpp>

#include "soa/geometry.hpp"

namespace throng::detail {

THRONG_BEGIN_PRIVATE_EXPORT
/// The solid inside a closed surface whose triangles are anticlockwise as seen from outside. If they run the other way,
/// the volume is negative.
MassProperties enclosed_mass(const Triangles& surface);
THRONG_END_EXPORT

/// Stores the mass, and finds the principal axes by Jacobi's method: those nearest to the shape's own.
void set_mass(Geometry& geometry, const MassProperties& mass);

/// The inertia of a point mass about the origin.
inline Sym3<double> point_inertia(double mass, const Vec3d& at) {
  const auto& [x, y, z] = at;
  return {mass * (y * y + z * z), mass * (x * x + z * z), mass * (x * x + y * y),
          -mass * x * y,          -mass * x * z,          -mass * y * z};
}

}  // namespace throng::detail
