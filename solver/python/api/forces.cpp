// World: forces, impulses and thrusters.
#include "solver/python/api/api.hpp"

namespace throng::python {
namespace {

constexpr const char* point_doc =
    "m: a place in the world, or in body axes an offset from the centre. None is the centre.";
constexpr const char* axes_doc = "'world' or 'body'.";

void bind_loads(const Class& type) {
  Struct<Force> force;
  force.member("force", force.it.force, "N.");
  force.keywords();
  force.member("torque", force.it.torque, "N m.");
  force.member("point", force.it.point, point_doc);
  force.member("axes", force.it.axes, axes_doc);
  type.def("apply_forces", {"ids", members},
           "They act throughout the next step, and calls add up. Each is one value or N.",
           [](World& world, const Ids& ids, const Rows<Force>& forces) { world.apply_forces(ids, forces); });
  type.def(
      "set_steady_forces", {"ids", members},
      "They act until they are set again. A body has one in world axes, and one in its own. Each is one value or N.",
      [](World& world, const Ids& ids, const Rows<Force>& forces) { world.set_steady_forces(ids, forces); });

  Struct<Impulse> impulse;
  impulse.member("linear", impulse.it.linear, "N s.");
  impulse.keywords();
  impulse.member("angular", impulse.it.angular, "N m s.");
  impulse.member("point", impulse.it.point, point_doc);
  impulse.member("axes", impulse.it.axes, axes_doc);
  type.def("apply_impulses", {"ids", members}, "They change velocities and spins at once. Each is one value or N.",
           [](World& world, const Ids& ids, const Rows<Impulse>& impulses) { world.apply_impulses(ids, impulses); });
}

void bind_thruster_records(nb::handle module) {
  Struct<Thruster> thruster;
  thruster.member("point", thruster.it.point, "m from the centre of mass.");
  thruster.member("direction", thruster.it.direction, "The way that it pushes the body.");
  thruster.member("max_force", thruster.it.max_force, "N.");
  thruster.member("reversible", thruster.it.reversible, "Whether its thrust may be negative too.");
  thruster.publish(module, "Thruster", "A nozzle, in body axes.");

  Struct<StandardShip> ship;
  ship.member("arms", ship.it.arms, "m from the centre to the two nozzles on each axis.");
  ship.member("couple_force", ship.it.couple_force, "N, the greatest of each of those six.");
  ship.member("engine_force", ship.it.engine_force, "N, the greatest of an engine at the stern, or 0 for none.");
  def(module, "standard_ship", {members},
      "Three couples of reversible nozzles, and perhaps an engine. The nose is along +x.",
      [](const Members<StandardShip>& standard) { return thrusters_of(standard); });

  Struct<Steering> order;
  order.member("acceleration", order.it.acceleration, "m/s^2, on top of gravity's.");
  order.keywords();
  order.member("angular_acceleration", order.it.angular_acceleration, "rad/s^2. Zero if there is an orientation.");
  order.member("orientation", order.it.orientation, "One to turn to and hold, as w, x, y, z.");
  order.member("axes", order.it.axes, axes_doc);
  order.publish(module, "Steering", "What an autopilot is to do.");
}

void bind_thrusters(const Class& type) {
  type.def("set_thrusters", {"id", "thrusters"},
           "Replaces a body's thrusters with up to 64 idle ones, and ends its order.",
           [](World& world, BodyId id, const std::vector<Thruster>& thrusters) { world.set_thrusters(id, thrusters); });
  type.def("thrusters", {"id"}, "Those of a body.", [](const World& world, BodyId id) { return world.thrusters(id); });
  type.def("set_thrusts", {"id", "thrusts"},
           "N, one for each thruster. They act until they are set again, and end any order.",
           [](World& world, BodyId id, const std::vector<double>& thrusts) { world.set_thrusts(id, thrusts); });
  type.def("thrusts", {"id"}, "N: those that were set, or that its order calls for.",
           [](const World& world, BodyId id) { return world.thrusts(id); });
  type.def("steer", {"ids", members},
           "Gives standing orders, which each step turns into thrusts. Each is one value or N.",
           [](World& world, const Ids& ids, const Rows<Steering>& orders) { world.steer(ids, orders); });
  type.def("steering", {"id"}, "A body's order, if it has one.",
           [](const World& world, BodyId id) { return world.steering(id); });
}

}  // namespace

void bind_forces(nb::handle module) {
  const Class type = Class::of<World>();
  bind_loads(type);
  bind_thruster_records(module);
  bind_thrusters(type);
}

}  // namespace throng::python
