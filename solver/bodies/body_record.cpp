#include "solver/bodies/body_record.hpp"

#include <concepts>
#include <string>

#include "core/algebra.hpp"
#include "kernels/bodies/integration.hpp"
#include "kernels/joints/joint_math.hpp"
#include "solver/shapes/child_materials.hpp"
#include "solver/shapes/shape_summary.hpp"

namespace throng::detail {
namespace {

// Within these, every product that the kernels form fits in a float.
constexpr double least_mass = 1e-15;
constexpr double greatest_mass = 1e15;
constexpr double least_inertia = 1e-28;
constexpr double greatest_inertia = 1e30;

struct ToRecord {
  BodyRecord::Form operator()(const std::derived_from<SharedShape> auto& shape) const { return &geometry_of(shape); }
  BodyRecord::Form operator()(const auto& simple) const { return simple; }
};

struct FromRecord {
  const ShapeStore& shapes;

  Shape operator()(const Geometry* geometry) const { return shapes.at(geometry); }
  Shape operator()(const auto& simple) const { return simple; }
};

bool is_particle(const BodyRecord& record) { return std::holds_alternative<Particle>(record.shape); }

void check_sensor_shape(const Subject& subject, const Shape& shape) {
  if (const auto* mesh = std::get_if<Mesh>(&shape); mesh != nullptr && !mesh->closed())
    subject.fail("shape must have a volume for a sensor, but the mesh is not closed");
  if (const auto* particle = std::get_if<Particle>(&shape); particle != nullptr && particle->radius == 0)
    subject.fail("shape must have a volume for a sensor, but the particle has no radius");
}

}  // namespace

Vec3f saturated(const Vec3d& v) {
  constexpr double most = 1e38;
  return cast<float>(Vec3d{clamp(v.x, -most, most), clamp(v.y, -most, most), clamp(v.z, -most, most)});
}

void check_velocity(const Subject& subject, const BodyRecord& record, const Vec3d& velocity) {
  subject.finite("velocity", velocity);
  if (record.motion == Motion::fixed && velocity != Vec3d{}) {
    subject.fail("velocity must be zero for a static body: make it kinematic to move it");
  }
}

void check_spin(const Subject& subject, const BodyRecord& record, const Vec3d& spin) {
  subject.finite("spin", spin);
  if (spin == Vec3d{}) return;
  if (record.motion == Motion::fixed) subject.fail("spin must be zero for a static body: make it kinematic to turn it");
  if (is_particle(record)) subject.fail("spin must be zero for a particle, which does not turn");
}

void check_state(const Subject& subject, const BodyRecord& record, const BodyState& state) {
  subject.finite("position", state.position);
  static_cast<void>(subject.rotation("orientation", state.orientation));
  check_velocity(subject, record, state.velocity);
  check_spin(subject, record, state.spin);
}

void check_may_sleep(const Subject& subject, const BodyRecord& record) {
  if (record.motion != Motion::dynamic) subject.fail("only a dynamic body can be asleep");
  if (record.keep_awake) subject.fail("it cannot be asleep, since it has keep_awake");
}

BodyRecord checked_record(const Subject& subject, const BodyDefinition& body, std::span<const Material> materials,
                          const PeriodicCell& cell) {
  const ShapeSummary summary = std::visit(Summarize{subject}, body.shape);
  if (body.motion > Motion::fixed) subject.fail("motion is not dynamic, kinematic or static");
  if (body.material.index >= materials.size()) {
    subject.fail(fmt::format("material {} is unknown", body.material.index));
  }
  check_child_materials(subject, summary.geometry, materials.size());
  if (is_scenery(summary.kind) && body.motion == Motion::dynamic) {
    subject.fail("motion must be static or kinematic for a mesh or field: a moving part can be a hull or a compound");
  }
  if (body.sensor) check_sensor_shape(subject, body.shape);
  BodyRecord record{.shape = std::visit(ToRecord{}, body.shape),
                    .motion = body.motion,
                    .sensor = body.sensor,
                    .keep_awake = body.keep_awake,
                    .drowsy = body.asleep,
                    .locks = PackedLocks::of(body.locks),
                    .filter = body.filter,
                    .user_data = body.user_data};
  check_state(subject, record, {body.position, body.orientation, body.velocity, body.spin});
  subject.finite("force", body.force);
  subject.finite("torque", body.torque);
  subject.in_range("damping", body.damping.linear, 0, state_limit);
  subject.in_range("damping", body.damping.angular, 0, state_limit);
  subject.in_range("gravity_scale", body.gravity_scale, -state_limit, state_limit);
  if (body.locks != Locks{} && body.motion != Motion::dynamic)
    subject.fail("locks can be given only for a dynamic body");
  if (body.asleep) check_may_sleep(subject, record);
  if (body.asleep && (body.velocity != Vec3d{} || body.spin != Vec3d{}))
    subject.fail("velocity and spin must be zero for a body that starts asleep");

  // Scenery may be of any size, since its mass is never used.
  const bool dynamic = body.motion == Motion::dynamic;
  if (dynamic) cell.check_fits(subject, body.shape);
  record.mass = body.mass.value_or(materials[body.material.index].density * summary.volume());
  if (!body.mass && record.mass == 0) {
    if (dynamic) subject.fail("mass must be given for a particle with no radius");
    record.mass = 1;
  }
  subject.in_range("mass", record.mass, dynamic ? least_mass : 1e-300, dynamic ? greatest_mass : 1e300);
  if (is_particle(record)) {
    if (body.inertia) subject.fail("inertia cannot be given for a particle, which does not turn");
    return record;
  }
  record.inertia = body.inertia.value_or(summary.inertia(record.mass));
  subject.in_range("inertia", record.inertia, dynamic ? least_inertia : 1e-300, dynamic ? greatest_inertia : 1e300);
  return record;
}

bool needs_loads(const BodyDefinition& body) {
  return body.force != Vec3d{} || body.torque != Vec3d{} || body.damping.linear > 0 || body.damping.angular > 0 ||
         body.gravity_scale != 1;
}

void write_rotation(BodyTable& bodies, std::uint32_t row, const Quatd& orientation, const Vec3d& spin) {
  const Vec3d inverse = cast<double>(get(bodies.inverse_inertia, row));
  Vec3d momentum;
  if (inverse.x > 0 && spin != Vec3d{}) {
    const Quatd axes = orientation * cast<double>(bodies.principal_axes(row));
    const Vec3d local = rotate(conjugate(axes), spin);
    momentum = rotate(axes, {local.x / inverse.x, local.y / inverse.y, local.z / inverse.z});
  }
  set(bodies.orientation, row, cast<float>(orientation));
  set(bodies.pace.lean, row, {});
  set(bodies.spin, row, saturated(spin));
  set(bodies.angular_momentum, row, saturated(momentum));
}

void obey_locks(BodyTable& bodies, std::uint32_t row, const BodyRecord& record) {
  if (record.locks.bits == 0) return;
  const Locks locks = record.locks.unpacked();
  const auto only = [](bool x, bool y, bool z) { return Vec3d{x ? 1.0 : 0.0, y ? 1.0 : 0.0, z ? 1.0 : 0.0}; };
  const BodyState state = read_state(bodies, row);
  set(bodies.velocity, row, state.velocity - times(state.velocity, only(locks.x, locks.y, locks.z)));
  const Vec3d locked = only(locks.spin_x, locks.spin_y, locks.spin_z);
  if (times(state.spin, locked) == Vec3d{}) return;
  const Sym3<double> response = to_world(frame_of(state.orientation * cast<double>(bodies.principal_axes(row))),
                                         cast<double>(get(bodies.inverse_inertia, row)));
  const Vec3d spin = state.spin + response * stopping_torque(response, locked, state.spin);
  write_rotation(bodies, row, state.orientation, spin - times(spin, locked));
}

void write_body(Population& population, std::uint32_t row, const BodyDefinition& body, const BodyRecord& record) {
  BodyTable& bodies = population.bodies;
  const Subject checked("body");
  ShapeSummary summary = std::visit(Summarize{checked}, body.shape);
  const bool dynamic = body.motion == Motion::dynamic;
  const Vec3d& inertia = record.inertia;
  const bool turns = dynamic && !is_particle(record);
  // Round contacts assume the same inertia about every axis. A loaded ball collides as a capsule of no length.
  if (summary.kind == ShapeKind::sphere && smallest(inertia) != largest(inertia)) summary.kind = ShapeKind::capsule;

  bodies.tag[row] = {summary.kind, bodies.id[row].index, dynamic};
  bodies.material[row] = body.material;
  bodies.layers[row] = body.sensor ? Layers{} : Layers{body.filter.layers, body.filter.mask};
  set(bodies.half, row, cast<float>(summary.half));
  bodies.radius[row] = static_cast<float>(summary.radius);
  bodies.set_form(row, summary.geometry);
  bodies.inverse_mass[row] = dynamic ? static_cast<float>(1 / record.mass) : 0;
  set(bodies.inverse_inertia, row, turns ? cast<float>(Vec3d{1 / inertia.x, 1 / inertia.y, 1 / inertia.z}) : Vec3f{});
  set(bodies.position, row, body.position);
  set(bodies.velocity, row, body.velocity);
  write_rotation(bodies, row, checked.rotation("orientation", body.orientation), body.spin);
  obey_locks(bodies, row, record);
  population.cell.wrap(bodies, row);
  if (bodies.has_loads()) {
    set(bodies.loads.steady.linear, row, saturated(body.force));
    set(bodies.loads.steady.angular, row, saturated(body.torque));
    bodies.loads.linear_damping[row] = static_cast<float>(body.damping.linear);
    bodies.loads.angular_damping[row] = static_cast<float>(body.damping.angular);
    bodies.loads.gravity_scale[row] = static_cast<float>(body.gravity_scale);
  }
  population.has_frames |= summary.kind != ShapeKind::sphere;
  population.has_fields |= summary.kind == ShapeKind::field;
  population.has_filters |= body.filter != CollisionFilter{} || body.sensor;
  population.has_locks |= record.locks.bits != 0;
  population.has_wakeful |= record.keep_awake;
  population.has_drowsy |= record.drowsy;
}

BodyState read_state(const BodyTable& bodies, std::uint32_t row) {
  return {get(bodies.position, row), cast<double>(get(bodies.orientation, row)), get(bodies.velocity, row),
          cast<double>(get(bodies.spin, row))};
}

BodyDefinition read_body(const Population& population, std::uint32_t row, const BodyRecord& record) {
  const BodyTable& bodies = population.bodies;
  const BodyState state = read_state(bodies, row);
  BodyDefinition body{.shape = std::visit(FromRecord{population.shapes}, record.shape),
                      .position = state.position,
                      .orientation = state.orientation,
                      .velocity = state.velocity,
                      .spin = state.spin,
                      .mass = record.mass,
                      .material = bodies.material[row],
                      .motion = record.motion,
                      .filter = record.filter,
                      .locks = record.locks.unpacked(),
                      .keep_awake = record.keep_awake,
                      .sensor = record.sensor,
                      .user_data = record.user_data};
  if (!is_particle(record)) body.inertia = record.inertia;
  if (bodies.has_loads()) {
    body.force = cast<double>(get(bodies.loads.steady.linear, row));
    body.torque = cast<double>(get(bodies.loads.steady.angular, row));
    body.damping = {bodies.loads.linear_damping[row], bodies.loads.angular_damping[row]};
    body.gravity_scale = bodies.loads.gravity_scale[row];
  }
  return body;
}

}  // namespace throng::detail
