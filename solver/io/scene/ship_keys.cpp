// The keys of a body in a scene file that give it thrusters and orders.
#include "solver/io/scene/scene_keys.hpp"

namespace throng::io {
namespace {

std::vector<Thruster> read_standard_ship(JsonObject& object) {
  StandardShip ship;
  object.read("arms", ship.arms);
  object.read("couple_force", ship.couple_force);
  object.read("engine_force", ship.engine_force);
  object.refuse_unknown_keys();
  return object.name_errors([&] { return thrusters_of(ship); });
}

Thruster read_thruster(JsonObject& object) {
  Thruster thruster;
  object.read("point", thruster.point);
  object.read("direction", thruster.direction);
  object.read("max_force", thruster.max_force);
  object.read("reversible", thruster.reversible);
  object.refuse_unknown_keys();
  return thruster;
}

Steering read_steering(JsonObject& object) {
  Steering steering;
  object.read("acceleration", steering.acceleration);
  object.read("angular_acceleration", steering.angular_acceleration);
  object.read("orientation", steering.orientation);
  object.read_choice("axes", steering.axes, axes_names);
  object.refuse_unknown_keys();
  return steering;
}

}  // namespace

std::optional<ShipKeys> read_ship(JsonObject& body) {
  ShipKeys ship;
  if (std::optional<JsonObject> standard = body.object("standard_ship")) ship.thrusters = read_standard_ship(*standard);
  for (JsonObject& thruster : body.list("thrusters", "thruster")) ship.thrusters.push_back(read_thruster(thruster));
  body.read("thrusts", ship.thrusts);
  if (std::optional<JsonObject> steering = body.object("steering")) ship.steering = read_steering(*steering);
  if (ship.thrusts && ship.steering)
    body.fail("thrusts and steering cannot both be given, since steering sets the thrusts");
  if (ship.thrusters.empty() && !ship.thrusts && !ship.steering) return std::nullopt;
  return ship;
}

void equip(World& world, BodyId body, const ShipKeys& ship) {
  world.set_thrusters(body, ship.thrusters);
  if (ship.thrusts) world.set_thrusts(body, *ship.thrusts);
  if (ship.steering) world.steer(body, *ship.steering);
}

}  // namespace throng::io
