// Corrects a patch for the lead and the lean of its bodies, which kernels/bodies/attitude.hpp explains.
#pragma once

#include "core/target.hpp"
#include "kernels/averaged/patch_motion.hpp"

namespace throng::detail::THRONG_TARGET {

/// The patch's tangent need not be set.
template <int Points>
void correct_for_attitudes(PatchBlock<Points>& block, int lane, const Attitude<Floats>& a, const Attitude<Floats>& b) {
  const Vec3<Floats> normal = load(block.normal, lane);
  const Vec3<Floats> arm_a = load(block.arm_a, lane);
  const Vec3<Floats> arm_b = load(block.arm_b, lane);

  // The gaps go back to the start of the round.
  const Floats opening = dot(normal, cross(a.lead, arm_a) - cross(b.lead, arm_b));
  const Vec3<Floats> tilt = contact_basis(normal).to_local(a.lead - b.lead);
  for (PatchPoint<Pack>& point : block.points) {
    const Floats ahead = offset_of(point, lane).velocity_of({{opening, 0.0F, 0.0F}, tilt}).x;
    store(point.gap, lane, load(point.gap, lane) - ahead);
  }

  // Faces that lie on each other go back to where they were. Anything with fewer points may rock, and must feel it.
  if constexpr (Points >= 3) {
    store(block.arm_a, lane, arm_a - cross(a.lean, normal) * dot(arm_a, normal));
    store(block.arm_b, lane, arm_b - cross(b.lean, normal) * dot(arm_b, normal));
  }
}

}  // namespace throng::detail::THRONG_TARGET
