// What the step knows of every shape that has data of its own. The data follow in a struct derived from this one.
#pragma once

#include <throng/mass_properties.hpp>

#include "soa/colliders.hpp"

namespace throng::detail {

/// The half extent of a shape that has no end.
inline constexpr float boundless = 1e9F;

/// Lengths are from the body's position: the centre of mass of a hull or compound, and the origin of scenery.
struct Geometry {
  ShapeKind kind{};
  Vec3f half;                    ///< Of a box in body axes that holds the shape.
  float reach = 0;               ///< No point of the shape is further.
  float size = size_of_scenery;  ///< See `Collider::size`.
  MassProperties mass;           ///< Only of a shape that has a volume. This and the next are set by `set_mass`.
  Vec3d principal_moments;
  Quatd principal_axes;             ///< Turns them into body axes.
  Vec3d middle, half_about_middle;  ///< Only of scenery, whose origin may be anywhere: the least box that holds it.
};

}  // namespace throng::detail
