// The keys of a body in a scene file.
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "solver/io/names.hpp"
#include "solver/io/scene/scene_keys.hpp"
#include "solver/shapes/shape_tools.hpp"
#include "solver/support/checks.hpp"

namespace throng::io {
namespace {

void read_damping(JsonObject& body, Damping& damping) {
  if (body.holds_number("damping")) {
    body.read("damping", damping.linear);
    damping.angular = damping.linear;
  } else if (std::optional<JsonObject> rates = body.object("damping")) {
    rates->read("linear", damping.linear);
    rates->read("angular", damping.angular);
    rates->refuse_unknown_keys();
  }
}

void read_locks(JsonObject& body, Locks& locks) {
  const std::array flags{&locks.x, &locks.y, &locks.z, &locks.spin_x, &locks.spin_y, &locks.spin_z};
  std::vector<std::string> names;
  body.read("locks", names);
  for (const std::string& name : names)
    *flags.at(body.name_errors([&] { return index_of("lock", name, lock_names); })) = true;
}

}  // namespace

BodyDefinition read_unplaced_body(JsonObject& object, ShapeReader& shapes, const World& world) {
  BodyDefinition body{.shape = shapes.read(object)};
  body.motion = is_driven(object) ? Motion::kinematic : usual_motion(body.shape);
  object.read("orientation", body.orientation);
  object.read("velocity", body.velocity);
  object.read("spin", body.spin);
  object.read("mass", body.mass);
  object.read("inertia", body.inertia);
  object.read("material", body.material, material_in(world));
  object.read("motion", body.motion, motion_named);
  object.read("force", body.force);
  object.read("torque", body.torque);
  read_damping(object, body.damping);
  read_filter(object, body.filter);
  object.read("gravity_scale", body.gravity_scale);
  read_locks(object, body.locks);
  object.read("asleep", body.asleep);
  object.read("keep_awake", body.keep_awake);
  object.read("sensor", body.sensor);
  object.read("user_data", body.user_data);
  return body;
}

Vec3d read_position(JsonObject& object, const Shape& shape, const Quatd& orientation) {
  Vec3d position;
  Vec3d origin;
  const bool has_position = object.read("position", position);
  const bool has_origin = object.read("origin", origin);
  if (has_position && has_origin) object.fail("position and origin cannot both be given, since each places the shape");
  return has_position ? position : origin + object.name_errors([&] { return offset_of_centre(shape, orientation); });
}

void read_filter(JsonObject& object, CollisionFilter& filter) {
  object.read("layers", filter.layers);
  object.read("mask", filter.mask);
}

Vec3d offset_of_centre(const Shape& shape, const Quatd& orientation) {
  const Vec3d centre = geometry::centre_of(shape);
  return centre == Vec3d{} ? centre : rotate(detail::Subject("body").rotation("orientation", orientation), centre);
}

Motion usual_motion(const Shape& shape) { return geometry::is_scenery(shape) ? Motion::fixed : Motion::dynamic; }

}  // namespace throng::io
