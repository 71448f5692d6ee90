// Convex polyhedra.
#pragma once

#include <cstddef>

#include <throng/export.hpp>
#include <throng/shared_shape.hpp>

namespace throng {

THRONG_BEGIN_EXPORT

/// A convex polyhedron. A body's position is where the hull's centre of mass lies.
class Hull : public detail::SharedShape {
 public:
  /// Vertices that lie within a face or along an edge do not count.
  static constexpr std::size_t max_vertices = 256;

  /// From a closed convex surface, wound either way. Triangles that lie in one plane become one face.
  /// `convex_hull` in <throng/geometry.hpp> makes a hull from any points.
  explicit Hull(const Triangles& surface);

  [[nodiscard]] const MassProperties& mass_properties() const;

  /// The shape that collides, about its centre of mass. Triangles are anticlockwise as seen from outside.
  [[nodiscard]] Triangles surface() const;
};

THRONG_END_EXPORT

}  // namespace throng
