#include "solver/joints/reactions.hpp"

#include <algorithm>
#include <utility>

namespace throng::detail {

void Reactions::note(std::span<const RoundJoints::Joint> joints, const JointTable& table, bool may_fail) {
  is_noted_.resize(std::max(is_noted_.size(), table.slot_count()), false);
  noted_.reserve(noted_.size() + joints.size());
  if (may_fail) at_start_.reserve(noted_.size() + joints.size());
  for (const RoundJoints::Joint& joint : joints) {
    const JointId id = table.id[joint.row];
    if (std::exchange(is_noted_[id.index], true)) continue;
    noted_.push_back(id);
    if (may_fail) at_start_.push_back(table.memory[joint.row]);
  }
}

void Reactions::undo(JointTable& table) noexcept {
  for (std::size_t i = 0; i < at_start_.size(); ++i) table.memory[table.find(noted_[i])] = at_start_[i];
  for (const JointId id : noted_) is_noted_[id.index] = false;
  noted_.clear();
  at_start_.clear();
}

void Reactions::commit(JointTable& table, BodyTable& bodies, double dt) {
  const auto per_second = static_cast<float>(1 / dt);
  broken_.clear();
  for (const JointId id : noted_) {
    is_noted_[id.index] = false;
    const std::uint32_t row = table.find(id);
    if (row == JointTable::no_row) continue;  // An outlet has taken its body.
    JointMemory<float>& memory = table.memory[row];
    const Vec3f force = std::exchange(memory.impulse, {}) * per_second;
    const Vec3f torque = std::exchange(memory.angular_impulse, {}) * per_second;
    set(table.force, row, force);
    set(table.torque, row, torque);
    if (memory.broken > 0)
      broken_.push_back({id, table.a[row], table.b[row], cast<double>(force), cast<double>(torque)});
  }
  noted_.clear();
  at_start_.clear();

  std::ranges::sort(broken_, {}, &BrokenJoint::id);
  for (const BrokenJoint& joint : broken_) {
    table.erase(table.find(joint.id));
    // Or what was hanging still could fall asleep in the air.
    for (const std::uint32_t row : {bodies.find(joint.a), bodies.find(joint.b)}) {
      if (row != BodyTable::no_row && bodies.tag[row].dynamic()) bodies.restart_sleep_timers(row);
    }
  }
}

void Reactions::save(ByteWriter& out) const {
  out.count(broken_.size());
  for (const auto& [id, a, b, force, torque] : broken_) out(id, a, b, force, torque);
}

void Reactions::load(ByteReader& in) {
  broken_.resize(in.count(sizeof(BrokenJoint)));
  for (auto& [id, a, b, force, torque] : broken_) in(id, a, b, force, torque);
}

}  // namespace throng::detail
