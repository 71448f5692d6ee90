// Where convex shapes touch meshes.
//
// Two surfaces of flat faces can meet in three ways: a vertex of the body on a face of the mesh, an edge of the body
// across a *ridge*, which is an edge of the mesh that is neither flat nor hollow, or a face of the body on a ridge's
// end. Kernels find each such pair of features that is near, with a normal of its own. A ball or capsule has no faces,
// and takes the nearest points of each ridge instead. seams.hpp then drops the points that would be a bump, and
// patch_merger.hpp gathers those in one plane.
#pragma once

#include <tuple>

#include "kernels/collision/meshes/meshes.hpp"
#include "kernels/dispatch/kernel_table.hpp"
#include "solver/narrow_phase/meshes/core_blocks.hpp"
#include "solver/narrow_phase/patch_merger.hpp"
#include "solver/narrow_phase/seams.hpp"
#include "solver/narrow_phase/shape_proxy.hpp"
#include "solver/shapes/mesh.hpp"

namespace throng::detail {

/// A point would slip through a surface with no thickness, so it keeps off by a share of its size.
inline float radius_on_mesh(const Collider<float>& ball) {
  return ball.radius > 0 ? ball.radius : ball.size * tuning::point_radius_on_mesh;
}

/// The scratch memory of one worker's search.
class MeshContacts {
 public:
  /// Appends the patches of each pair, in the order of the pairs. Every a has the shape `kind`, which is convex.
  void find(ShapeKind kind, const NarrowPhaseInput& input, const PairList& pairs, const KernelTable& kernels,
            Column<PairPatch>& patches);

  auto columns() { return std::tie(leaves_, triangles_, core_, vertices_, ridges_, points_, order_, merger_); }

 private:
  struct Pairing;

  void collide(const Pairing& pair, Column<PairPatch>& patches);
  /// Fills `triangles_`, and returns their number.
  std::size_t gather_triangles(const Pairing& pair);
  MovingSolid solid_of(const Pairing& pair);
  void find_points(MovingSolid& solid, std::size_t triangles, const MeshKernels& kernels);
  void touch_ridge(const MovingSolid& solid, const Ridge& ridge, const MeshKernels& kernels);
  void choose_points(const MovingSolid& solid, const Vec3f& fall);
  void make_patches(const Pairing& pair, Column<PairPatch>& patches);

  Column<std::uint32_t> leaves_;
  Column<TriangleBlock> triangles_;
  CoreInBlocks core_;
  Column<MovingVertex<Pack>> vertices_;
  Column<Vec3f> ridges_;  ///< The middles of those that the body has been tested against.
  Column<MeshPoint> points_;
  Column<RankedSeamPoint<MeshPoint>> order_;
  PatchMerger merger_;
};

}  // namespace throng::detail
