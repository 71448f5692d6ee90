// Triangles that stand for shapes in a picture. All are anticlockwise as seen from outside the solid.
#pragma once

#include <span>

#include <throng/body.hpp>

#include "solver/io/recording/frame.hpp"

namespace throng::io::recording {

/// Scales `surface`, turns it, moves it and adds it to `all`.
void append_placed(Triangles& all, const Triangles& surface, const Vec3d& scale, const Vec3d& position,
                   const Quatd& orientation);

Triangles surface_of(const Box& box);
Triangles surface_of(const Capsule& capsule);
Triangles surface_of(const Sphere& sphere);
inline Triangles surface_of(const Hull& hull) { return hull.surface(); }
/// About its centre of mass.
Triangles surface_of(const Compound& compound);

/// The rectangle of `plane` that lies across from `region`, less what is behind any of `planes`.
Triangles surface_of(const PlaneDefinition& plane, std::span<const PlaneDefinition> planes, const AxisBox& region);

}  // namespace throng::io::recording
