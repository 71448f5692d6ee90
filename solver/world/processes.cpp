// World: behaviours, feeds and outlets, and what they have measured. Each call checks all before it changes anything.
#include <algorithm>

#include <throng/world.hpp>

#include "core/float_mode.hpp"
#include "solver/world/operator.hpp"

namespace throng {

using detail::Operator;
using detail::Processes;
using detail::Subject;

namespace {

void check_new_behaviour(const detail::Simulation& simulation, const Subject& subject, detail::WallKey wall,
                         const Behaviour& behaviour, std::optional<Motion> motion) {
  check_behaviour(subject, behaviour, motion);
  require_method_for(subject, simulation.settings, behaviour);
  const Processes& processes = simulation.processes;
  if (behaviour.name != processes.gauges.name_of(wall)) processes.check_name(subject, behaviour.name);
}

Behaviour behaviour_of(const Processes& processes, detail::WallKey wall) {
  const auto found = processes.actors.find(wall);
  if (found == processes.actors.end()) return {};
  Behaviour rest = found->second.behaviour;
  rest.schedule.erase(rest.schedule.begin(),
                      rest.schedule.begin() + static_cast<std::ptrdiff_t>(found->second.changes_made));
  return rest;
}

std::string checked_name(const Processes& processes, const Subject& subject, const std::string& given,
                         const std::string& usual) {
  std::string name = given.empty() ? usual : given;
  processes.check_name(subject, name);
  return name;
}

}  // namespace

void World::set_behaviour(BodyId id, const Behaviour& behaviour) {
  const detail::StandardFloatMode mode;
  const Subject subject("body", id.index);
  const BodyDefinition body = definition(id);
  check_new_behaviour(*simulation_, subject, detail::key_of(id), behaviour, body.motion);
  for (const Change& change : behaviour.schedule)
    check_spin(subject, simulation_->records[id.index], change.spin.value_or(Vec3d{}));
  if (behaviour.during.from > time() && simulation_->ships.find(id) != nullptr) {
    subject.fail("from cannot be given for a body that has thrusters");
  }
  if (behaviour.during.from > time() && simulation_->joints.has_joints(id.index)) {
    subject.fail("from cannot be given for a body that has joints");
  }
  Operator(*this, *simulation_, time()).set_behaviour(id, behaviour);
}

void World::set_behaviour(PlaneId id, const Behaviour& behaviour) {
  const detail::StandardFloatMode mode;
  static_cast<void>(plane(id));
  check_new_behaviour(*simulation_, Subject("plane", id.index), detail::key_of(id), behaviour, std::nullopt);
  Operator(*this, *simulation_, time()).set_behaviour(id, behaviour);
}

Behaviour World::behaviour(BodyId id) const {
  checked_row(simulation_->bodies, id);
  return behaviour_of(simulation_->processes, detail::key_of(id));
}

Behaviour World::behaviour(PlaneId id) const {
  static_cast<void>(plane(id));
  return behaviour_of(simulation_->processes, detail::key_of(id));
}

void World::add_feed(const Feed& feed) {
  const detail::StandardFloatMode mode;
  Processes& processes = simulation_->processes;
  const Subject subject("feed", processes.feeders.size());
  Feed named = feed;
  named.name = checked_name(processes, subject, feed.name, fmt::format("feed{}", processes.feeders.size()));
  detail::Feeder feeder(subject, named, time(), materials(), simulation_->cell);
  simulation_->check_allows(subject, feed.bodies.body);
  if (feed.bodies.body.asleep) subject.fail("its bodies cannot start asleep, or they would block it");
  if (feed.during.until <= time()) subject.fail(fmt::format("until, {}, has passed", feed.during.until));
  const auto outlasts_feed = [&](auto id) { return behaviour(id).during.until >= feed.during.until; };
  feeder.find_room(subject, *this, [&](const Overlap& other) {
    if (other.plane) return outlasts_feed(*other.plane);
    simulation_->borrow({&other.body, 1});
    return simulation_->records[other.body.index].motion == Motion::fixed && outlasts_feed(other.body);
  });
  processes.feeders.push_back(std::move(feeder));
  processes.names.insert(named.name);
}

void World::add_outlet(const Outlet& outlet) {
  Processes& processes = simulation_->processes;
  const Subject subject("outlet", processes.drains.size());
  Outlet named = outlet;
  named.name = checked_name(processes, subject, outlet.name, fmt::format("outlet{}", processes.drains.size()));
  check_during(subject, outlet.during);
  Operator(*this, *simulation_, time()).open_or_shut(processes.drains.emplace_back(detail::Drain{named, {named.name}}));
  processes.names.insert(named.name);
}

std::vector<Feed> World::feeds() const {
  std::vector<Feed> all;
  for (const detail::Feeder& feeder : simulation_->processes.feeders) all.push_back(feeder.feed());
  return all;
}

std::vector<Outlet> World::outlets() const {
  std::vector<Outlet> all;
  for (const detail::Drain& drain : simulation_->processes.drains) all.push_back(drain.outlet);
  return all;
}

std::vector<Flow> World::flows() const {
  std::vector<Flow> all;
  for (const detail::Feeder& feeder : simulation_->processes.feeders) all.push_back(feeder.flow());
  for (const detail::Drain& drain : simulation_->processes.drains) all.push_back(drain.flow);
  return all;
}

std::span<const Gauge> World::gauges() const { return simulation_->processes.gauges.all(); }

}  // namespace throng
