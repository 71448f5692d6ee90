#include "bench/peers/joint_error.hpp"

#include <algorithm>
#include <cmath>

namespace throng::bench {
namespace {

/// The shortest turn of the z axis to a unit direction, or half a turn about x and then that of its opposite.
Quatd z_onto(const Vec3d& way) {
  const Vec3d near = way.z < 0 ? -way : way;
  const double norm = std::sqrt(2 * (1 + near.z));
  const Quatd turn{norm / 2, -near.y / norm, near.x / norm, 0};
  return way.z < 0 ? turn * Quatd{0, 1, 0, 0} : turn;
}

Pose within(const Pose& body, const Pose& frame) {
  const Quatd back = conjugate(body.orientation);
  return {rotate(back, frame.position - body.position), back * frame.orientation};
}

Pose carried_by(const Pose& body, const Pose& frame) {
  return {body.position + rotate(body.orientation, frame.position), body.orientation * frame.orientation};
}

/// `turn` is a's frame as b's has it: a twist about z, and then a swing of z.
double excess_of(const JointDefinition& joint, const Quatd& turn) {
  const double swing = 2 * std::atan2(std::hypot(turn.x, turn.y), std::hypot(turn.w, turn.z));
  const double twist = 2 * std::atan2(turn.w < 0 ? -turn.z : turn.z, std::abs(turn.w));
  const double cone = joint.kind == JointKind::hinge ? 0 : joint.cone.value_or(unlimited);
  const JointLimits limits = joint.limits.value_or(JointLimits{});
  return std::max({0.0, swing - cone, limits.low - twist, twist - limits.high});
}

}  // namespace

Link Link::between(std::size_t a, const Pose& pose_a, std::size_t b, const Pose& pose_b, const JointDefinition& joint) {
  const Pose frame{joint.anchor, z_onto(joint.axis)};
  return {a, b, within(pose_a, frame), within(pose_b, frame), joint};
}

JointError joint_error(std::span<const Link> links, std::span<const Pose> poses) {
  JointError error;
  const auto count = static_cast<double>(links.size());
  for (const Link& link : links) {
    const Pose a = carried_by(poses[link.a], link.frame_a);
    const Pose b = carried_by(poses[link.b], link.frame_b);
    const Vec3d apart = a.position - b.position;
    const double gap = std::sqrt(dot(apart, apart));
    if (!std::isfinite(gap)) return {unlimited, unlimited, unlimited, unlimited};
    const double excess = link.is_plain() ? 0 : excess_of(link.joint, conjugate(b.orientation) * a.orientation);
    error.mean_gap += gap / count;
    error.max_gap = std::max(error.max_gap, gap);
    error.mean_excess += excess / count;
    error.max_excess = std::max(error.max_excess, excess);
  }
  return error;
}

}  // namespace throng::bench
