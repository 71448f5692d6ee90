// From a joint's definition to its row in the table, and back.
#pragma once

#include <cstdint>

#include <throng/joints.hpp>

#include "solver/bodies/population.hpp"
#include "solver/support/checks.hpp"

namespace throng::detail {

/// A joint in its bodies' present poses, in world axes.
struct JointGeometry {
  Vec3d anchor_a;
  Vec3d gap;           ///< From b's anchor to a's, the short way if the world is periodic.
  Vec3d arm_a, arm_b;  ///< From each centre to that body's own anchor.
  Quatd frame_a, frame_b;
};

[[nodiscard]] JointGeometry geometry_of_joint(const Population& population, std::uint32_t row);

/// Checks every field.
void check_joint(const Subject& subject, const JointDefinition& joint, const Population& population);
/// Checks only what `write_joint_settings` reads. `distance` is the length that a distance joint was made with.
void check_joint_settings(const Subject& subject, JointKind kind, const JointDefinition& joint, double distance);

/// Fills a new row from a checked definition.
void write_joint(Population& population, std::uint32_t row, const JointDefinition& joint);
/// Writes all but the kind, bodies, anchors and axis.
void write_joint_settings(JointTable& joints, std::uint32_t row, const JointDefinition& joint);

/// All but the anchors and the axis.
[[nodiscard]] JointDefinition read_joint_settings(const JointTable& joints, std::uint32_t row);
[[nodiscard]] JointState read_joint_state(const Population& population, std::uint32_t row);

/// Loads the table, and checks each joint as if it were being added.
void load_joints(ByteReader& in, Population& population);

}  // namespace throng::detail
