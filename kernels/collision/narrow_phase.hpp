// The narrow phase: one pair in each lane, all of a call's pairs having the same two kinds of shape.
#pragma once

#include <cstddef>

#include "core/assert.hpp"
#include "kernels/common/tolerances.hpp"
#include "soa/geometry.hpp"
#include "soa/kept_manifolds.hpp"

namespace throng::detail {

struct NarrowPhaseInput {
  const Collider<float>* colliders;
  const ColliderFrame<float>* frames;  ///< Not read for spheres.
  float dt;
  const Geometry* const* geometry = nullptr;  ///< By row. Read only for the kinds from hull to field.
  Vec3f fall{};                               ///< How far gravity takes a body from rest in `dt`.

  /// May be null. A block for each block of pairs of boxes and hulls: the axes to start from, and then those found.
  SeparatingAxis<Pack>* axes = nullptr;
  /// Whether a ball that rides round another gets the normal of half way. One that lagged would act as friction.
  bool midway_normals = false;

  /// The same rows as `frames`, for the colliders that are planes.
  [[gnu::always_inline, nodiscard]] const PlaneFrame<float>* plane_frames() const {
    return reinterpret_cast<const PlaneFrame<float>*>(frames);
  }
};

struct NarrowPhaseKernels {
  /// Fills one block of manifolds for each block of pairs. A point is kept if its gap falls, during the step, below
  /// the sum of the two margins. A pair with such a point also keeps those that its closing travel could reach.
  /// A fast pair that is apart is described as it will meet, with its gaps traced back to the start of the step.
  using Collide = void (*)(const NarrowPhaseInput& input, const PairBlock* pairs, std::size_t blocks,
                           Manifold<Pack>* manifolds);

  /// Fills one pack of times for each block of pairs: when each first touches under its velocities and spins, 0 if it
  /// touches now, and above `dt` if it does not in the step. Margins play no part. Except between spheres, a pair that
  /// passes within about a thousandth of its size may count as touching.
  using Sweep = void (*)(const NarrowPhaseInput& input, const PairBlock* pairs, std::size_t blocks, Pack* times);

  /// By the kinds of a and b. Null where a's kind is the later, for two planes, and unless both are convex.
  Array<Array<Collide, shape_kinds>, shape_kinds> collide;
  Array<Array<Sweep, shape_kinds>, shape_kinds> sweep;

  [[gnu::always_inline, nodiscard]] Collide collide_for(ShapeKind a, ShapeKind b) const {
    THRONG_ASSERT(a <= b && a != ShapeKind::plane && is_convex(a) && is_convex(b));
    return collide[static_cast<int>(a)][static_cast<int>(b)];
  }
};

}  // namespace throng::detail
