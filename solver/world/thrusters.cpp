// World: thrusters and steering. Each call checks everything before it changes anything.
#include <fmt/format.h>

#include <throng/world.hpp>

#include "core/float_mode.hpp"
#include "solver/step/simulation.hpp"
#include "solver/thrusters/ship_checks.hpp"

namespace throng {

using detail::checked_row;
using detail::ShipTable;
using detail::Simulation;
using detail::StandardFloatMode;
using detail::Subject;

namespace {

/// Throws for a stale id. Null if the body has no thrusters.
const ShipTable::Ship* ship_of(const Simulation& simulation, BodyId id) {
  checked_row(simulation.bodies, id);
  return simulation.ships.find(id);
}

}  // namespace

std::vector<Thruster> thrusters_of(const StandardShip& ship) {
  const Subject subject("standard ship");
  subject.in_range("arms", ship.arms, 1 / detail::longest_arm, detail::longest_arm);
  subject.in_range("couple_force", ship.couple_force, detail::least_force, detail::most_force);
  if (ship.engine_force != 0)
    subject.in_range("engine_force", ship.engine_force, detail::least_force, detail::most_force);

  std::vector<Thruster> thrusters;
  const auto add_couple = [&](const Vec3d& point, const Vec3d& direction) {
    thrusters.push_back({point, direction, ship.couple_force, true});
    thrusters.push_back({-point, -direction, ship.couple_force, true});
  };
  add_couple({0, ship.arms.y, 0}, {0, 0, 1});
  add_couple({0, 0, ship.arms.z}, {1, 0, 0});
  add_couple({ship.arms.x, 0, 0}, {0, 1, 0});
  if (ship.engine_force != 0) thrusters.push_back({{-ship.arms.x, 0, 0}, {1, 0, 0}, ship.engine_force});
  return thrusters;
}

void World::set_thrusters(BodyId id, std::span<const Thruster> thrusters) {
  simulation_->require_alone(Subject("body", id.index), "a thruster");
  const StandardFloatMode mode;
  detail::BodyTable& bodies = simulation_->bodies;
  const std::uint32_t row = checked_row(bodies, id);
  check_thrusters(Subject("body", id.index), thrusters);
  if (thrusters.empty()) {
    simulation_->ships.remove(id);
  } else {
    bodies.enable_loads();
    simulation_->ships.fit(id, thrusters);
  }
  if (bodies.has_loads()) {
    set(bodies.loads.thrust.linear, row, {});
    set(bodies.loads.thrust.angular, row, {});
  }
  wake(id);
}

std::vector<Thruster> World::thrusters(BodyId id) const {
  const ShipTable::Ship* ship = ship_of(*simulation_, id);
  return ship == nullptr ? std::vector<Thruster>() : ship->layout->thrusters;
}

void World::set_thrusts(BodyId id, std::span<const double> thrusts) {
  const StandardFloatMode mode;
  const ShipTable::Ship* ship = ship_of(*simulation_, id);
  const Subject subject("body", id.index);
  const std::size_t count = ship == nullptr ? 0 : ship->layout->thrusters.size();
  if (thrusts.size() != count) {
    subject.fail(fmt::format("thrusts must number {}, one for each thruster, not {}", count, thrusts.size()));
  }
  if (ship == nullptr) return;
  for (std::size_t i = 0; i < count; ++i) {
    const detail::Nozzle<double>& nozzle = ship->layout->exact_nozzles[i];
    subject.entry("thrusts", i, [&] { subject.in_range("", thrusts[i], nozzle.least, nozzle.most); });
  }
  wake(id);
  simulation_->ships.set_thrusts(id, thrusts);
}

std::vector<double> World::thrusts(BodyId id) const {
  const StandardFloatMode mode;
  const ShipTable::Ship* ship = ship_of(*simulation_, id);
  if (ship == nullptr) return {};
  return simulation_->ships.thrusts(*ship, simulation_->bodies, simulation_->machine.kernels->thrusters);
}

void World::steer(BodyId id, const Steering& order) { steer({&id, 1}, {&order, 1}); }

void World::steer(std::span<const BodyId> ids, std::span<const Steering> orders) {
  simulation_->require_alone(Subject("world"), "a thruster");
  const StandardFloatMode mode;
  const detail::BodyTable& bodies = simulation_->bodies;
  ShipTable& ships = simulation_->ships;
  check_each(bodies, ids, "orders", orders, [&](const Subject& subject, std::uint32_t row, const Steering& order) {
    check_steering(subject, ships.find(bodies.id[row]), order);
  });
  ids = simulation_->wake(ids);
  for (std::size_t i = 0; i < ids.size(); ++i) ships.steer(ids[i], orders[i]);
}

std::optional<Steering> World::steering(BodyId id) const {
  const ShipTable::Ship* ship = ship_of(*simulation_, id);
  return ship == nullptr ? std::nullopt : ship->steering;
}

}  // namespace throng
