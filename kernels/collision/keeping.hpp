// Keeping what the narrow phase found, for the pairs that cost most: hulls, compounds, meshes and fields.
//
// A pair that has barely moved keeps its normals and arms, and only its gaps are brought up to date. The idea is that
// of contact recycling in Erin Catto's Box3D. A pair that was apart along some axis is still apart until its motion has
// used up that gap. Both are measured from the pose in which they were found, so no error adds up.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/collision/narrow_phase.hpp"
#include "soa/kept_manifolds.hpp"

namespace throng::detail {

/// Sixteen pairs and what was kept of them. A pair has a lane for each of its manifolds, or one if it has none.
struct KeptBlock {
  Array<const KeptPose<float>*, block_size> poses;
  Array<const Manifold<float>*, block_size> manifolds;  ///< With a count of 0 if there is none.
  Array<KeptPose<float>*, block_size> next_poses;       ///< Get the same, or if that is stale the present one.
};

struct KeepingKernels {
  /// Brings the manifolds up to date, and returns the lanes whose pairs must go through the narrow phase again. Those
  /// get no points.
  std::uint32_t (*recall)(const NarrowPhaseInput& input, const PairBlock& pairs, const KeptBlock& kept,
                          Manifold<Pack>& manifolds);

  /// Writes a row for each lane.
  void (*keep_manifolds)(const Manifold<Pack>& manifolds, Manifold<float>* rows);
};

}  // namespace throng::detail
