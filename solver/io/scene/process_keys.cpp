// The keys of a scene file for what happens as time passes: walls that do things, feeds and outlets.
#include <optional>

#include "solver/io/scene/scene_keys.hpp"

namespace throng::io {
namespace {

/// Returns whether either end is given.
bool read_during(JsonObject& object, During& during) {
  const bool has_start = object.read("from", during.from);
  return object.read("until", during.until) || has_start;
}

Shake read_shake(JsonObject& object) {
  Shake shake{.amplitude = object.required<Vec3d>("amplitude"), .frequency = object.required<double>("frequency")};
  read_during(object, shake.during);
  object.refuse_unknown_keys();
  return shake;
}

Press read_press(JsonObject& object) {
  const Press press{.force = object.required<Vec3d>("force"), .speed = object.required<double>("speed")};
  object.refuse_unknown_keys();
  return press;
}

Change read_change(JsonObject& object) {
  Change change{.time = object.required<double>("time")};
  object.read("velocity", change.velocity);
  object.read("spin", change.spin);
  object.read("surface_velocity", change.surface_velocity);
  object.read("force", change.force);
  object.refuse_unknown_keys();
  return change;
}

}  // namespace

bool is_driven(const JsonObject& body) { return body.has("shake") || body.has("press") || body.has("schedule"); }

std::optional<Behaviour> read_behaviour(JsonObject& object) {
  Behaviour behaviour;
  const bool is_named = object.read("name", behaviour.name);
  const bool is_timed = read_during(object, behaviour.during);
  const bool is_belt = object.read("surface_velocity", behaviour.surface_velocity);
  if (std::optional<JsonObject> shake = object.object("shake")) behaviour.shake = read_shake(*shake);
  if (std::optional<JsonObject> press = object.object("press")) behaviour.press = read_press(*press);
  for (JsonObject& change : object.list("schedule", "schedule entry"))
    behaviour.schedule.push_back(read_change(change));
  if (!is_named && !is_timed && !is_belt && !is_driven(object)) return std::nullopt;
  return behaviour;
}

void add_feed(JsonObject& object, ShapeReader& shapes, World& world) {
  Feed feed{.bodies = read_fill(object, shapes, world)};
  object.read("name", feed.name);
  object.read("mass_rate", feed.mass_rate);
  object.read("count_rate", feed.count_rate);
  read_during(object, feed.during);
  object.refuse_unknown_keys();
  object.name_errors([&] { world.add_feed(feed); });
}

void add_outlet(JsonObject& object, ShapeReader& shapes, World& world) {
  Outlet outlet{.region = read_field(object, "region", shapes)};
  object.read("name", outlet.name);
  read_during(object, outlet.during);
  object.refuse_unknown_keys();
  object.name_errors([&] { world.add_outlet(outlet); });
}

}  // namespace throng::io
