// World: what a game tells single bodies, beyond their states and forces.
#include <throng/world.hpp>

#include "core/float_mode.hpp"
#include "solver/step/simulation.hpp"

namespace throng {

using detail::BodyTable;
using detail::Subject;

void World::set_target(BodyId id, const Pose& target) { set_targets({&id, 1}, {&target, 1}); }

void World::set_targets(std::span<const BodyId> ids, std::span<const Pose> targets) {
  simulation_->require_alone(Subject("world"), "set_target");
  const detail::StandardFloatMode mode;
  const BodyTable& bodies = simulation_->bodies;
  check_each(bodies, ids, "targets", targets, [&](const Subject& subject, std::uint32_t row, const Pose& target) {
    const BodyId id = bodies.id[row];
    if (simulation_->records[id.index].motion != Motion::kinematic)
      subject.fail("only a kinematic body can have a target");
    if (simulation_->drives.movers.contains(id.index))
      subject.fail("a body that shakes or presses cannot have a target");
    subject.finite("position", target.position);
    static_cast<void>(subject.rotation("orientation", target.orientation));
  });
  simulation_->targets.reserve_more(ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const bool turns = !std::holds_alternative<Particle>(simulation_->records[ids[i].index].shape);
    const Quatd orientation =
        turns ? Subject("body").rotation("orientation", targets[i].orientation) : state(ids[i]).orientation;
    simulation_->targets.add(ids[i], {targets[i].position, orientation});
  }
}

void World::put_to_sleep(BodyId id) { put_to_sleep({&id, 1}); }

void World::put_to_sleep(std::span<const BodyId> ids) {
  simulation_->require_alone(Subject("world"), "sleep");
  BodyTable& bodies = simulation_->bodies;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const Subject subject("body", ids[i].index, i);
    checked_row(bodies, ids[i], i);
    detail::check_may_sleep(subject, simulation_->records[ids[i].index]);
    if (!settings().sleep) subject.fail("it cannot be put to sleep, since the world's sleep is off");
  }
  std::vector<std::uint32_t> slots;
  const auto stop = [&](std::uint32_t slot) {
    detail::BodyRecord& record = simulation_->records[slot];
    const std::uint32_t row = bodies.row_of_slot(slot);
    if (record.motion != Motion::dynamic || record.keep_awake || record.drowsy || bodies.sleeping(row)) return;
    slots.push_back(slot);
    record.drowsy = simulation_->has_drowsy = true;
    set(bodies.velocity, row, {});
    set(bodies.spin, row, {});
    set(bodies.angular_momentum, row, {});
    if (!bodies.has_loads()) return;
    set(bodies.loads.next_step.linear, row, {});
    set(bodies.loads.next_step.angular, row, {});
  };
  for (const BodyId id : ids) stop(id.index);
  while (!slots.empty()) {
    const std::uint32_t slot = slots.back();
    slots.pop_back();
    simulation_->joints.for_each_joint_of(slot, [&](std::uint32_t /*row*/, std::uint32_t other) {
      if (other != detail::BodyGraph::none) stop(other);
    });
  }
}

std::uint64_t World::user_data(BodyId id) const {
  simulation_->borrow({&id, 1});
  checked_row(simulation_->bodies, id);
  return simulation_->records[id.index].user_data;
}

void World::set_user_data(BodyId id, std::uint64_t data) {
  simulation_->borrow({&id, 1});
  simulation_->bodies.forget_copy(checked_row(simulation_->bodies, id));
  simulation_->records[id.index].user_data = data;
}

}  // namespace throng
