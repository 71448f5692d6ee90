// The Jacobian of a patch: from its two bodies' motion to that at its points, in its own basis, where x is the normal;
// and from its points' impulses to those on the bodies.
#pragma once

#include "core/target.hpp"
#include "kernels/averaged/soft_contact.hpp"

namespace throng::detail::THRONG_TARGET {

/// A pair's relative motion at its first point, or the impulse and moment there.
using Twist = Screw<Floats>;

/// A point's place along the two tangents.
struct Offset {
  Floats y, z;

  [[nodiscard]] Vec3<Floats> velocity_of(const Twist& twist) const {
    const auto& [v, w] = twist;
    return {v.x + (w.y * z - w.z * y), v.y - w.x * z, v.z + w.x * y};
  }
  [[nodiscard]] Vec3<Floats> moment_of(const Vec3<Floats>& j) const { return {y * j.z - z * j.y, z * j.x, -y * j.x}; }
};

inline Offset offset_of(const PatchPoint<Pack>& point, int lane) {
  return {load(point.along_first, lane), load(point.along_second, lane)};
}

template <int Points>
Frame<Floats> basis_of(const PatchBlock<Points>& block, int lane) {
  const Vec3<Floats> normal = load(block.normal, lane);
  const Vec3<Floats> tangent = load(block.tangent, lane);
  return {normal, tangent, cross(normal, tangent)};
}

/// The pair's relative velocity, and how far its first point has opened and its faces have tilted in the step.
struct PatchMotion {
  Twist velocity;
  Floats opening, tilt_y, tilt_z;
};

template <int Points>
PatchMotion relative_motion(const PatchBlock<Points>& block, int lane, const Prediction<Floats>& a,
                            const Prediction<Floats>& b) {
  const Frame<Floats> basis = basis_of(block, lane);
  const Vec3<Floats> arm_a = load(block.arm_a, lane);
  const Vec3<Floats> arm_b = load(block.arm_b, lane);
  return {{basis.to_local((a.velocity - b.velocity) + (cross(a.spin, arm_a) - cross(b.spin, arm_b))),
           basis.to_local(a.spin - b.spin)},
          dot(basis.x, (a.travel - b.travel) + (cross(a.turn, arm_a) - cross(b.turn, arm_b))),
          dot(basis.y, a.turn - b.turn),
          dot(basis.z, a.turn - b.turn)};
}

template <int Points>
Vec3<Floats> at_point(const PatchBlock<Points>& block, int point, int lane, const Twist& twist) {
  return point == 0 ? twist.linear : offset_of(block.points[point], lane).velocity_of(twist);
}

template <int Points>
Approach<Floats> approach_at(const PatchBlock<Points>& block, int point, int lane, const PatchMotion& motion) {
  const Twist travel{{motion.opening, 0.0F, 0.0F}, {0.0F, motion.tilt_y, motion.tilt_z}};
  return {load(block.points[point].gap, lane) + at_point(block, point, lane, travel).x,
          at_point(block, point, lane, motion.velocity).x};
}

/// What the two bodies get from `impulse_at(point)`, in the patch's basis.
template <int Points, class ImpulseAt>
PairImpulses<Floats> impulses_on_bodies(const PatchBlock<Points>& block, int lane, ImpulseAt impulse_at) {
  const Frame<Floats> basis = basis_of(block, lane);
  Twist sum{impulse_at(0), {}};
  for (int i = 1; i < Points; ++i) {
    const Vec3<Floats> impulse = impulse_at(i);
    sum.linear += impulse;
    sum.angular += offset_of(block.points[i], lane).moment_of(impulse);
  }
  const Vec3<Floats> impulse = basis.to_world(sum.linear);
  PairImpulses<Floats> result{impulse, cross(load(block.arm_a, lane), impulse), cross(impulse, load(block.arm_b, lane)),
                              sum.linear.x};
  if constexpr (Points > 1) {
    const Vec3<Floats> moment = basis.to_world(sum.angular);
    result.moment_a += moment;
    result.moment_b -= moment;
  }
  return result;
}

template <int Points>
PairImpulses<Floats> present_impulses(const PatchBlock<Points>& block, int lane) {
  return impulses_on_bodies(block, lane, [&](int i) { return load(block.points[i].impulse, lane); });
}

template <int Points>
PairImpulses<Floats> pushes_on_bodies(const PatchBlock<Points>& block, int lane, const Array<Floats, Points>& pushes) {
  return impulses_on_bodies(block, lane, [&](int i) { return Vec3<Floats>{pushes[i], 0.0F, 0.0F}; });
}

template <int Points>
Floats normal_impulse(const PatchBlock<Points>& block, int point, int lane) {
  return load(block.points[point].impulse.x, lane);
}

}  // namespace throng::detail::THRONG_TARGET
