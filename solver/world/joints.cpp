// World: joints, and pairs that must not collide. Each call checks everything before it changes anything.
#include "solver/world/joints.hpp"

#include <algorithm>
#include <array>

#include <throng/world.hpp>

#include "core/float_mode.hpp"
#include "solver/joints/joint_record.hpp"

namespace throng {

using detail::JointTable;
using detail::Simulation;
using detail::StandardFloatMode;
using detail::Subject;

namespace {

std::uint32_t checked_joint_row(const JointTable& joints, JointId id, std::optional<std::size_t> place = {}) {
  const std::uint32_t row = joints.find(id);
  if (row == JointTable::no_row) Subject("joint", id.index, place).fail("id is stale, or not of this world");
  return row;
}

/// The others hold nothing up that a joint could change. One that is to fall asleep at the next step still does.
void wake_dynamic_ends(Simulation& simulation, BodyId a, BodyId b) {
  detail::BodyTable& bodies = simulation.bodies;
  for (const BodyId end : {a, b}) {
    if (end != BodyId{} && bodies.tag[bodies.find(end)].dynamic()) simulation.islands.wake(bodies, {&end, 1});
  }
}

void wake_dynamic_ends(Simulation& simulation, std::uint32_t row) {
  wake_dynamic_ends(simulation, simulation.joints.a[row], simulation.joints.b[row]);
}

void erase_joint(Simulation& simulation, JointId id) {
  wake_dynamic_ends(simulation, simulation.joints.find(id));
  simulation.joints.erase(simulation.joints.find(id));
}

void check_adjustment(const Subject& subject, const JointTable& joints, std::uint32_t row,
                      const JointDefinition& joint) {
  check_joint_settings(subject, joints.kind[row], joint, joints.settings[row].first_coordinate);
}

}  // namespace

void detail::remove_joints_of(Simulation& simulation, BodyId body) {
  for (const JointId id : joints_of_slot(simulation.joints, body.index)) erase_joint(simulation, id);
  simulation.excluded_pairs.forget(body.index);
}

std::vector<JointId> detail::joints_of_slot(const JointTable& joints, std::uint32_t slot) {
  std::vector<JointId> ids;
  joints.for_each_joint_of(slot, [&](std::uint32_t row, std::uint32_t /*other*/) { ids.push_back(joints.id[row]); });
  std::ranges::sort(ids);
  return ids;
}

JointId World::add_joint(const JointDefinition& joint) { return add_joints({&joint, 1})[0]; }

std::vector<JointId> World::add_joints(std::span<const JointDefinition> joints) {
  if (!joints.empty()) simulation_->require_alone(Subject("joint", 0, 0), "a joint");
  const StandardFloatMode mode;
  JointTable& table = simulation_->joints;
  for (std::size_t i = 0; i < joints.size(); ++i) {
    const Subject subject("joint", i, i);
    require_paced(subject, settings(), "a joint");
    check_joint(subject, joints[i], *simulation_);
  }
  if (table.slot_count() + joints.size() > JointTable::max_count)
    throw InputError("joints", fmt::format("a world holds at most {}", JointTable::max_count));
  std::vector<JointId> ids(joints.size());
  table.reserve_more(joints.size(), simulation_->bodies);
  for (const JointDefinition& joint : joints) wake_dynamic_ends(*simulation_, joint.a, joint.b);
  for (std::size_t i = 0; i < joints.size(); ++i) {
    const std::uint32_t row = table.append(joints[i].a, joints[i].b, simulation_->bodies);
    write_joint(*simulation_, row, joints[i]);
    ids[i] = table.id[row];
  }
  return ids;
}

void World::remove_joint(JointId id) { remove_joints({&id, 1}); }

void World::remove_joints(std::span<const JointId> ids) {
  for (std::size_t i = 0; i < ids.size(); ++i) checked_joint_row(simulation_->joints, ids[i], i);
  // A copy, because the span may be the column that is about to change.
  std::vector<JointId> doomed(ids.begin(), ids.end());
  std::ranges::sort(doomed);
  if (const auto twice = std::ranges::adjacent_find(doomed); twice != doomed.end())
    Subject("joint", twice->index, std::ranges::find(ids, *twice) - ids.begin()).fail("id is listed twice");
  for (const JointId id : doomed) erase_joint(*simulation_, id);
}

bool World::has_joint(JointId id) const { return simulation_->joints.find(id) != JointTable::no_row; }

JointColumns World::joints() const {
  const JointTable& table = simulation_->joints;
  const std::size_t size = table.size();
  return {table.id.first(size), table.kind.first(size),     table.a.first(size),
          table.b.first(size),  span_of(table.force, size), span_of(table.torque, size)};
}

std::vector<JointId> World::joints_of(BodyId id) const {
  checked_row(simulation_->bodies, id);
  return joints_of_slot(simulation_->joints, id.index);
}

JointDefinition World::joint(JointId id) const {
  const JointState state = joint_state(id);
  JointDefinition joint = read_joint_settings(simulation_->joints, simulation_->joints.find(id));
  joint.anchor = state.anchor_a;
  joint.axis = state.axis;
  if (joint.kind == JointKind::distance) joint.anchor_b = state.anchor_b;
  return joint;
}

JointState World::joint_state(JointId id) const {
  const StandardFloatMode mode;
  return read_joint_state(*simulation_, checked_joint_row(simulation_->joints, id));
}

void World::adjust_joint(JointId id, const JointDefinition& joint) {
  const StandardFloatMode mode;
  const std::uint32_t row = checked_joint_row(simulation_->joints, id);
  check_adjustment(Subject("joint", id.index), simulation_->joints, row, joint);
  wake_dynamic_ends(*simulation_, row);
  write_joint_settings(simulation_->joints, row, joint);
}

void World::set_motor(JointId id, const Motor& motor) { set_motors({&id, 1}, {&motor, 1}); }

void World::set_motors(std::span<const JointId> ids, std::span<const Motor> motors) {
  const StandardFloatMode mode;
  JointTable& table = simulation_->joints;
  if (motors.size() != ids.size())
    Subject("motors").fail(fmt::format("there are {} for {} ids", motors.size(), ids.size()));
  const auto with_motor = [&](std::size_t i) {
    JointDefinition joint = read_joint_settings(table, checked_joint_row(table, ids[i], i));
    joint.motor = motors[i];
    return joint;
  };
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const JointDefinition joint = with_motor(i);
    check_adjustment(Subject("joint", ids[i].index, i), table, table.find(ids[i]), joint);
  }
  for (std::size_t i = 0; i < ids.size(); ++i) {
    wake_dynamic_ends(*simulation_, table.find(ids[i]));
    write_joint_settings(table, table.find(ids[i]), with_motor(i));
  }
}

void World::set_collision(BodyId a, BodyId b, bool collide) {
  simulation_->borrow(std::array{a, b});
  checked_row(simulation_->bodies, a);
  checked_row(simulation_->bodies, b);
  if (a == b) Subject("body", a.index).fail("it is both bodies of the pair");
  detail::ExcludedPairs& excluded = simulation_->excluded_pairs;
  if (excluded.contains(a.index, b.index) != collide) return;
  wake_dynamic_ends(*simulation_, a, b);
  collide ? excluded.erase(a.index, b.index) : excluded.insert(a.index, b.index);
  simulation_->has_filters = true;
}

bool World::may_collide(BodyId a, BodyId b) const {
  checked_row(simulation_->bodies, a);
  checked_row(simulation_->bodies, b);
  return !simulation_->keeps_apart(a.index, b.index);
}

}  // namespace throng
