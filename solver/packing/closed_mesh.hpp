// A closed mesh in a world. To collisions it is only a surface, but a fill must know its inside from its outside.
#pragma once

#include <throng/world.hpp>

#include "solver/casts/shape_queries.hpp"
#include "solver/shapes/mesh_repair.hpp"

namespace throng::geometry {

class ClosedMesh {
 public:
  ClosedMesh(const Mesh& mesh, const detail::Placement& place, Isa isa)
      : mesh_(mesh), place_(place), kernels_(&detail::kernels_for(isa).queries) {
    for (const Vec3d& vertex : mesh.triangles().vertices) bounds_.include(place.to_world(vertex));
  }

  [[nodiscard]] const detail::Aabb<double>& bounds() const { return bounds_; }

  /// The point must be clear of the surface.
  [[nodiscard]] bool encloses(const Vec3d& point) const {
    return bounds_.contains(point) && detail::mesh_encloses(data_of(mesh_), place_.to_local(point), *kernels_);
  }

  [[nodiscard]] bool touches(const Vec3d& centre, double radius) const {
    return detail::overlaps_mesh(data_of(mesh_), {{.radius = radius}, {place_.to_local(centre)}}, *kernels_);
  }

 private:
  Mesh mesh_;
  detail::Placement place_;
  const detail::QueryKernels* kernels_;
  detail::Aabb<double> bounds_;
};

}  // namespace throng::geometry
