// Joints: how to describe them, and how to read them back. Units are SI. docs/joints.md has examples.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include <throng/columns.hpp>
#include <throng/export.hpp>
#include <throng/ids.hpp>
#include <throng/material.hpp>
#include <throng/math.hpp>

namespace throng {

THRONG_BEGIN_EXPORT

/// Each kind but a weld has a *coordinate*, which limits, motors and springs act on. It measures a's motion relative to
/// b since the joint was made.
enum class JointKind : std::uint8_t {
  ball,     ///< Turns every way about the anchor. Its coordinate is the twist about the axis, in radians.
  hinge,    ///< Turns about the axis through the anchor, in radians, anticlockwise. It counts whole turns.
  slider,   ///< Moves along the axis, in metres, and does not turn.
  weld,     ///< Neither moves nor turns.
  distance  ///< A rod between two anchors; with limits, a spring or a motor, a strut. Its coordinate is its length.
};

[[nodiscard]] std::string_view to_string(JointKind kind);

struct JointLimits {
  double low = -unlimited;
  double high = unlimited;

  friend bool operator==(const JointLimits&, const JointLimits&) = default;
};

struct Motor {
  double speed = 0;       ///< rad/s or m/s
  double max_effort = 0;  ///< N m or N

  friend bool operator==(const Motor&, const Motor&) = default;
};

/// Its stiffness is that which gives the two bodies, on their own, this frequency.
struct Spring {
  double frequency = 0;  ///< Hz
  double damping_ratio = 0;
  /// The coordinate at which it is at rest. Without it, that which the joint was made with.
  std::optional<double> target{};

  friend bool operator==(const Spring&, const Spring&) = default;
};

/// Anchors and the axis are in world coordinates, in the poses that the bodies have when the joint is made.
struct JointDefinition {
  JointKind kind = JointKind::ball;
  BodyId a{};
  BodyId b{};                       ///< Without it, the joint holds a to the world.
  Vec3d anchor{};                   ///< m
  std::optional<Vec3d> anchor_b{};  ///< m. A distance joint's end on b, which it needs. `anchor` is its end on a.
  Vec3d axis{0, 1, 0};              ///< Any length but zero.
  std::optional<JointLimits> limits{};
  std::optional<double> cone{};  ///< Radians by which a ball joint's axis may swing, from 0 to pi.
  std::optional<Motor> motor{};
  std::optional<Spring> spring{};  ///< That of a ball joint resists swing too, and that of a weld all motion.
  double friction = 0;             ///< N m or N. That of a ball joint resists swing too.
  /// The joint breaks when its mean force, or torque, over a step would be greater. In N and N m.
  double break_force = unlimited;
  double break_torque = unlimited;
  bool collide = false;  ///< Whether a and b collide with each other.
};

/// A joint as it is now.
struct JointState {
  Vec3d anchor_a{}, anchor_b{};  ///< Where each body has its anchor.
  Vec3d axis{};                  ///< As b has it. For a distance joint, from b's anchor to a's.
  double coordinate = 0;         ///< See `JointKind`.
  double speed = 0;              ///< Of the coordinate.
  double swing = 0;              ///< Radians between a's axis and b's.
  double error = 0;              ///< m by which a's anchor is off the places that the joint allows it
  Vec3d force{}, torque{};       ///< As in `JointColumns`.
};

/// All joints, as spans over the world's own columns. They are valid until the world next changes.
/// Rows are in the order of adding, but the last takes the place of one that is removed.
struct JointColumns {
  std::span<const JointId> ids;
  std::span<const JointKind> kinds;
  std::span<const BodyId> a, b;
  /// The reactions: the mean force on a over the last step in which it was awake, and the mean torque about its anchor.
  /// They include what limits, motors, springs and friction gave. Body b got the opposite.
  Vec3Span<const float> forces, torques;

  [[nodiscard]] std::size_t size() const { return ids.size(); }
};

/// A joint that broke in the last step, and so has been removed.
struct BrokenJoint {
  JointId id{};
  BodyId a{}, b{};
  Vec3d force{}, torque{};  ///< Its reaction in that step.
};

THRONG_END_EXPORT

}  // namespace throng
