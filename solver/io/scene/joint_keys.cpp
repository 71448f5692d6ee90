// The keys of a scene file that link bodies: joints, and pairs that must not collide.
#include <optional>
#include <vector>

#include <fmt/format.h>

#include "solver/io/scene/scene_keys.hpp"

namespace throng::io {
namespace {

Motor read_motor(JsonObject& object) {
  Motor motor;
  object.read("speed", motor.speed);
  motor.max_effort = object.required<double>("max_effort");
  object.refuse_unknown_keys();
  return motor;
}

Spring read_spring(JsonObject& object) {
  Spring spring;
  object.read("damping_ratio", spring.damping_ratio);
  object.read("target", spring.target);
  spring.frequency = object.required<double>("frequency");
  object.refuse_unknown_keys();
  return spring;
}

JointDefinition read_joint(JsonObject object, const BodyDirectory& directory, const World& world) {
  JointDefinition joint;
  std::optional<BodyReference> a;
  std::optional<BodyReference> b;
  object.read_choice("kind", joint.kind, {"ball", "hinge", "slider", "weld", "distance"});
  object.read("a", a);
  object.read("b", b);
  const bool has_anchor = object.read("anchor", joint.anchor);
  object.read("anchor_b", joint.anchor_b);
  const bool has_axis = object.read("axis", joint.axis);
  object.read("limits", joint.limits);
  object.read("cone", joint.cone);
  if (std::optional<JsonObject> motor = object.object("motor")) joint.motor = read_motor(*motor);
  if (std::optional<JsonObject> spring = object.object("spring")) joint.spring = read_spring(*spring);
  object.read("friction", joint.friction);
  object.read("break_force", joint.break_force);
  object.read("break_torque", joint.break_torque);
  object.read("collide", joint.collide);
  object.refuse_unknown_keys();

  if (!a) object.fail("a must be given");
  joint.a = object.name_errors([&] { return directory.find("a", *a); });
  if (b) joint.b = object.name_errors([&] { return directory.find("b", *b); });
  if (!has_axis && (joint.kind == JointKind::hinge || joint.kind == JointKind::slider)) {
    object.fail(fmt::format("axis must be given for a {}", to_string(joint.kind)));
  }
  if (!has_anchor) joint.anchor = world.state(joint.a).position;
  return joint;
}

}  // namespace

void add_joints(const std::vector<JsonObject>& objects, const BodyDirectory& directory, World& world) {
  if (objects.empty()) return;
  std::vector<JointDefinition> joints;
  joints.reserve(objects.size());
  for (const JsonObject& object : objects) joints.push_back(read_joint(object, directory, world));
  try {
    world.add_joints(joints);
  } catch (const InputError& error) {
    objects[error.row().value_or(0)].fail(error.problem());
  }
}

void keep_from_colliding(const JsonObject& scene, const std::vector<BodyPair>& pairs, const BodyDirectory& directory,
                         World& world) {
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    try {
      const BodyId first = directory.find("the first body", pairs[i][0]);
      world.set_collision(first, directory.find("the second body", pairs[i][1]), false);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}, no_collide {}", scene.place(), i), error.problem());
    }
  }
}

}  // namespace throng::io
