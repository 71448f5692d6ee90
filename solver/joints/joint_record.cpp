#include "solver/joints/joint_record.hpp"

#include <array>
#include <numbers>

#include "kernels/joints/joint_math.hpp"
#include "solver/bodies/body_record.hpp"

namespace throng {

std::string_view to_string(JointKind kind) {
  constexpr auto names = std::to_array<std::string_view>({"ball", "hinge", "slider", "weld", "distance"});
  return kind <= JointKind::distance ? names.at(static_cast<std::size_t>(kind)) : "unknown";
}

namespace detail {
namespace {

constexpr double furthest_anchor = 1e9;
/// A float's π, so that a joint which is read back can be given again.
constexpr double half_turn = std::numbers::pi_v<float>;

float bounded(double value) { return static_cast<float>(clamp(value, -double{no_limit}, double{no_limit})); }
double unbounded(float value) { return abs(value) < no_limit ? double{value} : copysign(unlimited, double{value}); }

/// The world's is at the origin, and still.
BodyState state_of_end(const BodyTable& bodies, BodyId end) {
  if (end == BodyId{}) return {};
  BodyState state = read_state(bodies, bodies.find(end));
  state.orientation = normalized(state.orientation);
  return state;
}

Vec3d arm_to_anchor(const Population& population, BodyId end, const Vec3d& anchor) {
  return end == BodyId{} ? anchor : population.cell.arm_to(anchor, population.bodies, population.bodies.find(end));
}

double length_given(const JointDefinition& joint, const PeriodicCell& cell) {
  return joint.anchor_b ? length(cell.nearest(joint.anchor - *joint.anchor_b)) : 0;
}

/// Turns x onto a unit axis.
Quatd frame_along(const Vec3d& axis) {
  const Quatd half_way{1 + abs(axis.x), 0, -axis.z, axis.y};
  return axis.x >= 0 ? normalized(half_way) : conjugate(normalized(half_way)) * Quatd{0, 0, 1, 0};
}

bool is_rod(JointKind kind, const JointDefinition& joint) {
  return kind == JointKind::distance && !joint.limits && !joint.spring && !joint.motor && joint.friction == 0;
}

void check_limits(const Subject& subject, JointKind kind, const JointLimits& limits) {
  const auto [low, high] = limits;
  if (low != -unlimited) subject.in_range("limits", low, -state_limit, state_limit);
  if (high != unlimited) subject.in_range("limits", high, -state_limit, state_limit);
  if (low > high) subject.fail(fmt::format("limits are out of order: {:g} is above {:g}", low, high));
  if (kind == JointKind::distance && high <= 0) subject.fail("limits of a distance joint must allow a positive length");
  if (kind == JointKind::ball && (low > half_turn || high < -half_turn))
    subject.fail("limits of a ball joint must allow a twist between -pi and pi: they are in radians");
}

void check_spring(const Subject& subject, JointKind kind, const Spring& spring) {
  subject.in_range("spring frequency", spring.frequency, 1e-9, 1e9);
  subject.in_range("spring damping_ratio", spring.damping_ratio, 0, 1e9);
  if (!spring.target) return;
  if (kind == JointKind::weld) subject.fail("spring target cannot be given for a weld, which has no coordinate");
  const double most = kind == JointKind::ball ? half_turn : double{state_limit};
  subject.in_range("spring target", *spring.target, kind == JointKind::distance ? 0 : -most, most);
}

void check_effort(const Subject& subject, std::string_view field, double value, double least) {
  if (value != unlimited) subject.in_range(field, value, least, 1e300);
}

void check_end(const Subject& subject, std::string_view field, BodyId end, const Vec3d& anchor,
               const Population& population) {
  if (population.bodies.find(end) == BodyTable::no_row)
    subject.fail(fmt::format("{} is stale, or not a body of this world", field));
  if (length(arm_to_anchor(population, end, anchor)) > furthest_anchor)
    subject.fail(fmt::format("anchor is more than {:g} m from {}", furthest_anchor, field));
}

}  // namespace

JointGeometry geometry_of_joint(const Population& population, std::uint32_t row) {
  const JointTable& joints = population.joints;
  const BodyState a = state_of_end(population.bodies, joints.a[row]);
  const BodyState b = state_of_end(population.bodies, joints.b[row]);
  const Vec3d arm_a = rotate(a.orientation, joints.exact_anchors[row].a);
  const Vec3d arm_b = rotate(b.orientation, joints.exact_anchors[row].b);
  return {.anchor_a = a.position + arm_a,
          .gap = population.cell.nearest((a.position - b.position) + (arm_a - arm_b)),
          .arm_a = arm_a,
          .arm_b = arm_b,
          .frame_a = normalized(a.orientation * cast<double>(joints.frames[row].a)),
          .frame_b = normalized(b.orientation * cast<double>(joints.frames[row].b))};
}

void check_joint_settings(const Subject& subject, JointKind kind, const JointDefinition& joint, double distance) {
  if (kind == JointKind::weld && (joint.limits || joint.motor || joint.friction != 0))
    subject.fail("limits, a motor and friction cannot be given for a weld, which has no coordinate");
  if (joint.cone && kind != JointKind::ball) subject.fail("cone can be given only for a ball joint");
  if (joint.cone) subject.in_range("cone", *joint.cone, 0, half_turn);
  if (joint.limits) check_limits(subject, kind, *joint.limits);
  if (joint.motor) {
    subject.in_range("motor speed", joint.motor->speed, -state_limit, state_limit);
    check_effort(subject, "motor max_effort", joint.motor->max_effort, 0);
  }
  if (joint.spring) check_spring(subject, kind, *joint.spring);
  check_effort(subject, "friction", joint.friction, 0);
  check_effort(subject, "break_force", joint.break_force, 0);
  check_effort(subject, "break_torque", joint.break_torque, 0);
  if (is_rod(kind, joint) && distance == 0)
    subject.fail("anchor and anchor_b are the same point: a ball joint holds two points together");
}

void check_joint(const Subject& subject, const JointDefinition& joint, const Population& population) {
  if (joint.kind > JointKind::distance) subject.fail("kind is not ball, hinge, slider, weld or distance");
  if (joint.anchor_b.has_value() != (joint.kind == JointKind::distance))
    subject.fail(joint.anchor_b ? "anchor_b can be given only for a distance joint"
                                : "a distance joint needs anchor_b");
  const Vec3d anchor_b = joint.anchor_b.value_or(joint.anchor);
  subject.in_range("anchor", joint.anchor, -state_limit, state_limit);
  subject.in_range("anchor_b", anchor_b, -state_limit, state_limit);
  check_end(subject, "a", joint.a, joint.anchor, population);
  if (joint.b != BodyId{}) check_end(subject, "b", joint.b, anchor_b, population);
  if (joint.a == joint.b)
    subject.fail(fmt::format("a and b are both body {}: it cannot be jointed to itself", joint.a.index));
  static_cast<void>(subject.direction("axis", joint.axis));
  check_joint_settings(subject, joint.kind, joint, length_given(joint, population.cell));
}

void write_joint_settings(JointTable& joints, std::uint32_t row, const JointDefinition& joint) {
  const JointKind kind = joints.kind[row];
  const float first = joints.settings[row].first_coordinate;
  const auto [low, high] = is_rod(kind, joint) ? JointLimits{first, first} : joint.limits.value_or(JointLimits{});
  const Motor motor = joint.motor.value_or(Motor{});
  const Spring spring = joint.spring.value_or(Spring{});
  joints.settings[row] = {.low = bounded(low),
                          .high = bounded(high),
                          .cone = bounded(joint.cone.value_or(unlimited)),
                          .friction = bounded(joint.friction),
                          .motor_speed = bounded(motor.speed),
                          .motor_effort = bounded(motor.max_effort),
                          .break_force = bounded(joint.break_force),
                          .break_torque = bounded(joint.break_torque),
                          .frequency = bounded(spring.frequency),
                          .damping_ratio = bounded(spring.damping_ratio),
                          .target = bounded(spring.target.value_or(first)),
                          .first_coordinate = first};
  const bool has_laws = joint.limits || joint.cone || joint.motor || joint.spring || joint.friction > 0;
  const bool breaks = std::min(joints.settings[row].break_force, joints.settings[row].break_torque) < no_limit;
  joints.options[row] = {.limits = joint.limits.has_value(),
                         .cone = joint.cone.has_value(),
                         .motor = joint.motor.has_value(),
                         .spring = joint.spring.has_value(),
                         .target = spring.target.has_value(),
                         .collide = joint.collide,
                         .is_point = kind == JointKind::ball && !has_laws && !breaks};
}

void write_joint(Population& population, std::uint32_t row, const JointDefinition& joint) {
  JointTable& joints = population.joints;
  const Quatd into_a = conjugate(state_of_end(population.bodies, joint.a).orientation);
  const Quatd into_b = conjugate(state_of_end(population.bodies, joint.b).orientation);
  const Quatd frame = frame_along(Subject("joint").direction("axis", joint.axis));
  joints.kind[row] = joint.kind;
  joints.set_anchors(row, {rotate(into_a, arm_to_anchor(population, joint.a, joint.anchor)),
                           rotate(into_b, arm_to_anchor(population, joint.b, joint.anchor_b.value_or(joint.anchor)))});
  joints.frames[row] = {cast<float>(into_a * frame), cast<float>(into_b * frame)};
  joints.settings[row].first_coordinate = static_cast<float>(length_given(joint, population.cell));
  write_joint_settings(joints, row, joint);
  population.has_filters = true;
}

JointDefinition read_joint_settings(const JointTable& joints, std::uint32_t row) {
  const JointSettings<float>& own = joints.settings[row];
  const JointOptions given = joints.options[row];
  JointDefinition joint{.kind = joints.kind[row],
                        .a = joints.a[row],
                        .b = joints.b[row],
                        .friction = unbounded(own.friction),
                        .break_force = unbounded(own.break_force),
                        .break_torque = unbounded(own.break_torque),
                        .collide = given.collide};
  if (given.limits) joint.limits = {unbounded(own.low), unbounded(own.high)};
  if (given.cone) joint.cone = own.cone;
  if (given.motor) joint.motor = {own.motor_speed, unbounded(own.motor_effort)};
  if (given.spring)
    joint.spring = {own.frequency, own.damping_ratio, given.target ? std::optional<double>(own.target) : std::nullopt};
  return joint;
}

JointState read_joint_state(const Population& population, std::uint32_t row) {
  const JointTable& joints = population.joints;
  const JointGeometry now = geometry_of_joint(population, row);
  const BodyState a = state_of_end(population.bodies, joints.a[row]);
  const BodyState b = state_of_end(population.bodies, joints.b[row]);
  const Vec3d velocity = a.velocity + cross(a.spin, now.arm_a) - b.velocity - cross(b.spin, now.arm_b + now.gap);
  const Quatf rotation = cast<float>(relative_rotation(now.frame_a, now.frame_b));
  JointState state{.anchor_a = now.anchor_a,
                   .anchor_b = now.anchor_a - now.gap,
                   .axis = x_axis_of(now.frame_b),
                   .swing = swing_of(rotation),
                   .error = length(now.gap),
                   .force = cast<double>(get(joints.force, row)),
                   .torque = cast<double>(get(joints.torque, row))};
  const JointKind kind = joints.kind[row];
  if (kind == JointKind::ball || kind == JointKind::hinge) {
    const float twist = twist_of(rotation);
    state.coordinate = kind == JointKind::hinge ? unwound(twist, joints.memory[row].angle) : twist;
    state.speed = dot(twist_row(x_axis_of(now.frame_a), state.axis), a.spin - b.spin);
  } else if (kind != JointKind::weld) {
    if (kind == JointKind::distance && state.error > 0) state.axis = now.gap / state.error;
    state.coordinate = dot(now.gap, state.axis);
    state.speed = dot(velocity, state.axis);
    const double allowed = clamp(state.coordinate, joints.settings[row].low, joints.settings[row].high);
    state.error = length(now.gap - state.axis * allowed);
  }
  return state;
}

void load_joints(ByteReader& in, Population& population) {
  JointTable& joints = population.joints;
  joints.load(in, population.bodies);
  for (std::uint32_t row = 0; row < joints.size(); ++row) {
    const Subject subject("joint", joints.id[row].index);
    const JointDefinition joint = read_joint_settings(joints, row);
    subject.in_range("length", joints.settings[row].first_coordinate, 0, 4 * state_limit);
    check_joint_settings(subject, joint.kind, joint, joints.settings[row].first_coordinate);
    write_joint_settings(joints, row, joint);
    const ExactAnchors exact = joints.exact_anchors[row];
    for (const Vec3d& anchor : {exact.a, exact.b}) subject.in_range("anchor", anchor, -state_limit, state_limit);
    joints.set_anchors(row, exact);
    for (const auto& [w, x, y, z] : {joints.frames[row].a, joints.frames[row].b})
      subject.in_range("the length of a frame", w * w + x * x + y * y + z * z, 0.99, 1.01);
  }
  population.has_filters |= !joints.empty();
}

}  // namespace detail
}  // namespace throng
