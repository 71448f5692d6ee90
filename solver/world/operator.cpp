#include "solver/world/operator.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "solver/world/bodies.hpp"

namespace throng::detail {

void Operator::do_all_that_is_due() {
  remove_caught();
  std::vector<WallKey> due;
  for (const auto& [wall, actor] : processes_.actors) {
    bool is_due = false;
    actor.for_each_time(std::nextafter(due_, unlimited), [&](double /*time*/) { is_due = true; });
    if (is_due) due.push_back(wall);
  }
  for (const WallKey wall : due) act(wall);
  for (Drain& drain : processes_.drains) open_or_shut(drain);
  for (Feeder& feeder : processes_.feeders) feeder.supply(world_, now_, due_);
}

void Operator::remove_caught() {
  const std::span<const Catcher::Catch> caught = simulation_.catcher.sorted();
  if (caught.empty()) return;
  std::vector<BodyId> doomed(caught.size());
  std::ranges::transform(caught, doomed.begin(), &Catcher::Catch::body);
  simulation_.borrow(doomed);
  for (const auto [body, drain] : caught) {
    Flow& flow = processes_.drains[drain].flow;
    ++flow.count;
    flow.mass += simulation_.records[body.index].mass;
    processes_.gauges.retire(key_of(body));
  }
  simulation_.catcher.clear();
  world_.remove(doomed);
}

void Operator::open_or_shut(Drain& drain) {
  const bool was_open =
      std::exchange(drain.is_open, drain.outlet.during.from <= due_ && due_ < drain.outlet.during.until);
  // Only bodies that are awake are caught.
  if (drain.is_open && !was_open) simulation_.disturb_all();
}

void Operator::set_behaviour(std::variant<BodyId, PlaneId> id, const Behaviour& behaviour) {
  Actor fresh{id, behaviour};
  const WallKey wall = fresh.key();
  if (const auto old = processes_.actors.find(wall); old != processes_.actors.end() && old->second.is_shaking) {
    add_shake(old->second, -1, -1);
  }
  Actor& actor = processes_.actors.insert_or_assign(wall, std::move(fresh)).first->second;
  processes_.rename(wall, behaviour.name);
  if (behaviour.during.from > due_) {
    withdraw(actor);
    actor.drive(simulation_.drives);
  } else {
    act(wall);
  }
}

void Operator::act(WallKey wall) {
  Actor& actor = processes_.actors.at(wall);
  if (!actor.is_present()) bring_in(actor);
  if (actor.behaviour.during.until <= due_) {
    processes_.gauges.retire(wall);
    const auto id = actor.id;
    id.index() == 0 ? world_.remove(std::get<BodyId>(id)) : world_.remove_plane(std::get<PlaneId>(id));
    return;
  }
  const std::vector<Change>& schedule = actor.behaviour.schedule;
  while (actor.changes_made < schedule.size() && schedule[actor.changes_made].time <= due_) {
    make_change(actor, schedule[actor.changes_made++]);
  }
  start_or_stop_shaking(actor);
  actor.drive(simulation_.drives);
  wake(actor);
}

void Operator::wake(const Actor& actor) {
  if (const auto* body = std::get_if<BodyId>(&actor.id)) {
    world_.wake(*body);
  } else {
    simulation_.disturb_all();
  }
}

void Operator::withdraw(Actor& actor) {
  if (const auto* body = std::get_if<BodyId>(&actor.id)) {
    actor.to_come = world_.definition(*body);
    withdraw_body(simulation_, *body);
    return;
  }
  const auto plane = std::ranges::find(simulation_.planes, std::get<PlaneId>(actor.id), &Plane::id);
  actor.to_come = plane->definition;
  simulation_.planes.erase(plane);
  simulation_.report.forget();
  simulation_.disturb_all();
}

void Operator::bring_in(Actor& actor) {
  if (const auto* body = std::get_if<BodyDefinition>(&actor.to_come)) {
    readmit_body(simulation_, std::get<BodyId>(actor.id), *body);
  } else {
    const PlaneId id = std::get<PlaneId>(actor.id);
    simulation_.planes.insert(std::ranges::upper_bound(simulation_.planes, id, {}, &Plane::id),
                              {id, std::get<PlaneDefinition>(actor.to_come)});
    simulation_.disturb_all();
  }
  actor.to_come = {};
}

void Operator::make_change(Actor& actor, const Change& change) {
  Behaviour& behaviour = actor.behaviour;
  behaviour.surface_velocity = change.surface_velocity.value_or(behaviour.surface_velocity);
  const auto* body = std::get_if<BodyId>(&actor.id);
  if (body == nullptr) return;
  if (change.velocity) world_.set_velocities({body, 1}, {&*change.velocity, 1});
  if (change.velocity && actor.is_shaking) add_shake(actor, 1, 0);
  if (change.spin) world_.set_spins({body, 1}, {&*change.spin, 1});
  if (!change.force) return;
  if (!behaviour.press) {
    world_.set_steady_force(*body, {.force = *change.force, .torque = world_.definition(*body).torque});
    return;
  }
  // Nothing would ever stop what speed it has along the old direction.
  const Vec3d axis = behaviour.press->force / length(behaviour.press->force);
  Vec3d velocity = world_.state(*body).velocity;
  velocity -= axis * dot(axis, velocity);
  world_.set_velocities({body, 1}, {&velocity, 1});
  behaviour.press->force = *change.force;
}

void Operator::start_or_stop_shaking(Actor& actor) {
  std::optional<Shake>& shake = actor.behaviour.shake;
  if (!shake || shake->during.from > due_) return;
  const bool goes_on = due_ < shake->during.until;
  if (goes_on && !actor.is_shaking) add_shake(actor, 1, 1);
  if (!goes_on && actor.is_shaking) add_shake(actor, -1, 0);
  actor.is_shaking = goes_on;
  if (!goes_on) shake.reset();
}

void Operator::add_shake(const Actor& actor, double sign, double shifts) {
  const BodyId body = std::get<BodyId>(actor.id);
  const Shake shake = actor.behaviour.shake.value_or(Shake{});
  const BodyState state = world_.state(body);
  const Vec3d position = state.position + shift_of(shake, now_) * shifts;
  Vec3d velocity = state.velocity + velocity_of(shake, now_) * sign;
  // What rounding leaves would keep all on it awake.
  if (length(velocity) < 1e-9 * length(shake.amplitude) * shake.frequency) velocity = {};
  world_.set_positions({&body, 1}, {&position, 1});
  world_.set_velocities({&body, 1}, {&velocity, 1});
}

}  // namespace throng::detail
