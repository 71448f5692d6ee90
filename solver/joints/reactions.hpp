// What joints did over a whole step: their reactions, and which of them broke.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/bytes.hpp"
#include "soa/joint_table.hpp"
#include "solver/joints/round_joints.hpp"

namespace throng::detail {

class Reactions {
 public:
  /// Call it before a round's joints write their memory. If the step `may_fail` after that, this keeps a copy.
  void note(std::span<const RoundJoints::Joint> joints, const JointTable& table, bool may_fail);
  /// Puts back what a step that has failed wrote. No joint may have been removed in it.
  void undo(JointTable& table) noexcept;
  /// Turns the impulses of a step into mean forces, and removes the joints that broke in it.
  void commit(JointTable& table, BodyTable& bodies, double dt);

  [[nodiscard]] std::span<const BrokenJoint> broken() const { return broken_; }

  void save(ByteWriter& out) const;
  void load(ByteReader& in);

 private:
  Column<JointId> noted_;
  Column<bool> is_noted_;                ///< By slot.
  Column<JointMemory<float>> at_start_;  ///< Of the first of `noted_`.
  std::vector<BrokenJoint> broken_;
};

}  // namespace throng::detail
