// World: joints.
#include "solver/python/api/api.hpp"
#include "solver/python/api/id_order.hpp"

namespace throng::python {
namespace {

using JointIds = Each<JointId>;

void bind_joint_definitions(nb::handle module) {
  Struct<Motor> motor;
  motor.needed("speed", motor.it.speed, "rad/s or m/s.");
  motor.needed("max_effort", motor.it.max_effort, "N m or N.");
  motor.publish(module, "Motor", "It drives a joint's coordinate.");

  Struct<Spring> spring;
  spring.needed("frequency", spring.it.frequency, "Hz, for the two bodies on their own.");
  spring.member("damping_ratio", spring.it.damping_ratio, "1 is critical.");
  spring.member("target", spring.it.target, "rad or m at which it is at rest. None is as the joint was made.");
  spring.publish(module, "Spring", "It pulls a joint's coordinate to a target.");

  Struct<JointDefinition> joint;
  const JointDefinition& it = joint.it;
  joint.needed("kind", it.kind, "'ball', 'hinge', 'slider', 'weld' or 'distance'.");
  joint.needed("a", it.a, "A body's id.");
  joint.member("b", it.b, "The body that holds it. None or -1 is the world.");
  joint.keywords();
  joint.needed("anchor", it.anchor, "m, in world coordinates. For a distance joint, its end on a.");
  joint.member("anchor_b", it.anchor_b, "m. A distance joint's end on b, which it needs.");
  joint.member("axis", it.axis, "In world axes, of any length but zero.");
  joint.member("limits", it.limits, "The low one and the high one, in rad or m. Either may be infinite.");
  joint.member("cone", it.cone, "rad by which a ball joint's axis may swing.");
  joint.member("motor", it.motor, "What drives it.");
  joint.member("spring", it.spring, "What pulls it back.");
  joint.member("friction", it.friction, "N m or N.");
  joint.member("break_force", it.break_force, "N, as a mean over a step.");
  joint.member("break_torque", it.break_torque, "N m, as a mean over a step.");
  joint.member("collide", it.collide, "Whether a and b collide with each other.");
  joint.publish(module, "JointDefinition",
                "All that makes a joint. Its coordinate is a's motion relative to b since then.");
}

struct JointRow : JointState {
  JointId id;
  JointKind kind{};
  BodyId a, b;
};

void bind_joint_states(nb::handle module, const Class& type) {
  Struct<JointState> state;
  state.keywords();
  state.member("anchor_a", state.it.anchor_a, "m: where a has its anchor.");
  state.member("anchor_b", state.it.anchor_b, "m: where b has it.");
  state.member("axis", state.it.axis, "As b has it. For a distance joint, from b's anchor to a's.");
  state.member("coordinate", state.it.coordinate, "rad of turn or twist, or m of travel or length.");
  state.member("speed", state.it.speed, "rad/s or m/s.");
  state.member("swing", state.it.swing, "rad between a's axis and b's.");
  state.member("error", state.it.error, "m by which a's anchor is off the places that the joint allows it.");
  state.member("force", state.it.force, "N: the mean on a, over the last step in which it was awake.");
  state.member("torque", state.it.torque, "N m: likewise, about its anchor.");
  state.publish(module, "JointState", "A joint as it is now.");
  type.def("joint_state", {"joint"}, "One joint as it is now.",
           [](const World& world, JointId id) { return world.joint_state(id); });

  Struct<JointRow> row;
  row.column("id", row.it.id);
  row.column("kind", row.it.kind);
  row.column("a", row.it.a);
  row.column("b", row.it.b);
  row.include<JointState>(row.it);
  type.def(
      "joints", {}, "A row for each joint, in the order of ids: id, kind, a, b, and the members of a JointState.",
      [](const World& world) {
        const JointColumns joints = world.joints();
        std::vector<JointRow> rows;
        for (const std::uint32_t i : rows_by_id(joints.ids)) {
          rows.push_back({world.joint_state(joints.ids[i]), joints.ids[i], joints.kinds[i], joints.a[i], joints.b[i]});
        }
        return table_of(rows);
      });
}

}  // namespace

void bind_joints(nb::handle module) {
  const Class type = Class::of<World>();
  bind_joint_definitions(module);
  bind_joint_states(module, type);
  type.def("add_joint", {members}, "Adds one joint, and returns its id.",
           [](World& world, const Members<JointDefinition>& joint) { return world.add_joint(joint); });
  type.def("add_joints", {members}, "Adds N joints, and returns their ids. Each argument is one value or N.",
           [](World& world, const Rows<JointDefinition>& joints) {
             return without_gil([&] { return world.add_joints(joints); });
           });
  type.def("remove_joints", {"joints"}, "One or N. It wakes their bodies.",
           [](World& world, const JointIds& ids) { world.remove_joints(ids); });
  type.def("has_joint", {"joints"}, "Whether each id names a joint.", [](const World& world, const JointIds& ids) {
    return read_for_each(ids, [&](JointId id) { return world.has_joint(id); });
  });
  type.def("joints_of", {"id"}, "The ids of a body's joints.",
           [](const World& world, BodyId id) { return world.joints_of(id); });
  type.def("joint", {"joint"}, "What it was given, with its anchors and its axis where they are now.",
           [](const World& world, JointId id) { return world.joint(id); });
  type.def("adjust_joint", {"joint", members_but("kind a b anchor anchor_b axis")}, "Changes what is given.",
           [](World& world, JointId id, const Changes<JointDefinition>& changes) {
             world.adjust_joint(id, changes.applied_to(world.joint(id)));
           });
  type.def("set_motors", {"joints", members}, "Each argument is one value or N.",
           [](World& world, const JointIds& ids, const Rows<Motor>& motors) { world.set_motors(ids, motors); });
}

}  // namespace throng::python
