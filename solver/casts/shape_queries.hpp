// Casts at, and overlaps with, one hull, compound, mesh or field, in that shape's own axes.
#pragma once

#include <optional>

#include <throng/export.hpp>

#include "kernels/dispatch/kernel_table.hpp"
#include "solver/casts/convex.hpp"
#include "solver/shapes/mesh.hpp"

namespace throng::detail {

/// The first hit. It may lie beyond the cast's reach.
std::optional<ShapeHit> cast_at_geometry(const Geometry& shape, const Cast& cast, const KernelTable& kernels);

bool overlaps_geometry(const Geometry& shape, const PlacedConvex& probe, const KernelTable& kernels);

/// The share of `travel` after which a ball first touches a compound, mesh or field: 0 if it touches at `start`, and
/// above 1 if it never does. `start` is from the body's position. It allocates nothing.
double time_to_reach(const Geometry& shape, const Vec3d& start, const Vec3d& travel, double radius,
                     const KernelTable& kernels);

struct MeshCast {
  const MeshData* mesh;
  Cast path;
  std::optional<ShapeHit> first{};
};

/// Finds the first hit of each listed job. They advance together, each in the traversal of its number.
void cast_at_meshes(MeshCast* jobs, Traversal* ways, TraversalList list, const QueryKernels& kernels);

THRONG_BEGIN_PRIVATE_EXPORT
// A mesh is a surface with two sides, and has no inside.
std::optional<ShapeHit> cast_at_mesh(const MeshData& mesh, const Cast& cast, const QueryKernels& kernels);
bool overlaps_mesh(const MeshData& mesh, const PlacedConvex& probe, const QueryKernels& kernels);
/// Whether a point lies in the volume of a closed mesh. It must be clear of the surface.
bool mesh_encloses(const MeshData& mesh, const Vec3d& point, const QueryKernels& kernels);
THRONG_END_EXPORT

/// A ball touches a field where the field's distance is its radius or less. `node` picks a branch of its formula.
std::optional<ShapeHit> cast_at_field(const FieldRows& field, const Cast& cast, const FieldKernels& kernels,
                                      int node = 0);
/// How far short of that branch the cast may stop.
double field_cast_tolerance(const FieldRows& field, const Cast& cast, const FieldKernels& kernels, int node);
Clearance field_clearance(const FieldRows& field, const Vec3d& point, const FieldKernels& kernels, int node);

inline Placement placement_of(const FieldNode& node) {
  return {cast<double>(node.coarse) + cast<double>(node.fine), cast<double>(node.axes)};
}

/// A probe that is apart by less than its core's reach over `tuning::overlap_resolution` may count as touching.
bool overlaps_field(const FieldRows& field, const PlacedConvex& probe, const FieldKernels& kernels);

}  // namespace throng::detail
