// Scores joints from the poses of their bodies alone, in doubles. It shares no code with any engine's joints.
#pragma once

#include <cstddef>
#include <span>

#include <throng/body.hpp>
#include <throng/joints.hpp>

namespace throng::bench {

/// A ball joint or a hinge, as every engine is given it.
struct Link {
  std::size_t a = 0, b = 0;  ///< The bodies' numbers. See `Trial`.
  /// In each body's axes. The two start as one, with their origin at the anchor and their z along the axis.
  Pose frame_a{}, frame_b{};
  JointDefinition joint{};

  /// For bodies with these poses. `joint`'s axis has unit length.
  static Link between(std::size_t a, const Pose& pose_a, std::size_t b, const Pose& pose_b,
                      const JointDefinition& joint);

  /// A ball joint that does nothing but hold its anchors together.
  [[nodiscard]] bool is_plain() const {
    return joint.kind == JointKind::ball && !joint.limits && !joint.cone && !joint.spring && joint.friction == 0;
  }
};

struct JointError {
  double mean_gap = 0, max_gap = 0;  ///< m between the two anchors
  /// Radians past a limit or a cone, or by which a hinge's axes part. A joint counts with the greatest of these.
  double mean_excess = 0, max_excess = 0;
};

/// `poses` are by the bodies' numbers. A joint of a body whose pose is not finite has an endless error.
JointError joint_error(std::span<const Link> links, std::span<const Pose> poses);

}  // namespace throng::bench
