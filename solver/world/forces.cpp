// World: forces and impulses.
#include <throng/world.hpp>

#include "core/float_mode.hpp"
#include "solver/step/simulation.hpp"

namespace throng {

using detail::BodyTable;
using detail::cast;
using detail::saturated;
using detail::Simulation;
using detail::Subject;
using detail::Wrench;

namespace {

Quatd orientation_of(const BodyTable& bodies, std::uint32_t row) {
  return detail::normalized(cast<double>(get(bodies.orientation, row)));
}

/// A force or an impulse.
struct Push {
  Wrench<double> wrench;
  std::optional<Vec3d> point;
  Axes axes;

  explicit Push(const Force& force) : wrench{force.force, force.torque}, point(force.point), axes(force.axes) {}
  explicit Push(const Impulse& impulse)
      : wrench{impulse.linear, impulse.angular}, point(impulse.point), axes(impulse.axes) {}

  /// In its own axes.
  [[nodiscard]] Wrench<double> about_centre(const BodyTable& bodies, std::uint32_t row) const {
    if (!point) return wrench;
    const Vec3d arm = axes == Axes::body ? *point : *point - get(bodies.position, row);
    return {wrench.linear, wrench.angular + cross(arm, wrench.linear)};
  }

  [[nodiscard]] Wrench<double> in_world_axes(const BodyTable& bodies, std::uint32_t row) const {
    const Wrench<double> own = about_centre(bodies, row);
    if (axes == Axes::world) return own;
    const Quatd orientation = orientation_of(bodies, row);
    return {rotate(orientation, own.linear), rotate(orientation, own.angular)};
  }
};

/// Checks a force or an impulse for each body, and then calls `apply(bodies, row, push)` for each.
template <class Value, class Apply>
void push_each(Simulation& simulation, std::span<const BodyId> ids, std::span<const Value> values, Apply apply) {
  constexpr bool forces = std::is_same_v<Value, Force>;
  const detail::StandardFloatMode mode;
  BodyTable& bodies = simulation.bodies;
  simulation.borrow(ids);
  check_each(bodies, ids, forces ? "forces" : "impulses", values,
             [&](const Subject& subject, std::uint32_t row, const Value& value) {
               const Push push(value);
               subject.finite(forces ? "force" : "impulse", push.wrench.linear);
               subject.finite(forces ? "torque" : "angular impulse", push.wrench.angular);
               subject.finite("point", push.point.value_or(Vec3d{}));
               const auto [linear, angular] = push.in_world_axes(bodies, row);
               subject.finite(forces ? "force" : "impulse", linear * (forces ? 1 : double{bodies.inverse_mass[row]}));
               subject.finite(forces ? "torque" : "angular impulse", angular);
             });
  if (ids.empty()) return;
  if (forces && !bodies.has_loads()) {
    bodies.enable_loads();
    simulation.borrow(ids);  // With their new columns.
  }
  ids = simulation.wake(ids);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    apply(bodies, bodies.find(ids[i]), Push(values[i]));
    if (!forces && simulation.has_locks) obey_locks(bodies, bodies.find(ids[i]), simulation.records[ids[i].index]);
  }
}

void add_to(Vec3<detail::Column<float>>& column, std::uint32_t row, const Vec3d& more) {
  set(column, row, saturated(cast<double>(get(column, row)) + more));
}

}  // namespace

void World::apply_force(BodyId id, const Force& force) { apply_forces({&id, 1}, {&force, 1}); }

void World::apply_forces(std::span<const BodyId> ids, std::span<const Force> forces) {
  push_each(*simulation_, ids, forces, [](BodyTable& bodies, std::uint32_t row, const Push& push) {
    if (!bodies.tag[row].dynamic()) return;
    const auto [force, torque] = push.in_world_axes(bodies, row);
    add_to(bodies.loads.next_step.linear, row, force);
    add_to(bodies.loads.next_step.angular, row, torque);
  });
}

void World::set_steady_force(BodyId id, const Force& force) { set_steady_forces({&id, 1}, {&force, 1}); }

void World::set_steady_forces(std::span<const BodyId> ids, std::span<const Force> forces) {
  push_each(*simulation_, ids, forces, [](BodyTable& bodies, std::uint32_t row, const Push& push) {
    auto& steady = push.axes == Axes::world ? bodies.loads.steady : bodies.loads.steady_in_body;
    const auto [force, torque] = push.about_centre(bodies, row);
    set(steady.linear, row, saturated(force));
    set(steady.angular, row, saturated(torque));
  });
}

void World::apply_impulse(BodyId id, const Impulse& impulse) { apply_impulses({&id, 1}, {&impulse, 1}); }

void World::apply_impulses(std::span<const BodyId> ids, std::span<const Impulse> impulses) {
  push_each(*simulation_, ids, impulses, [&](BodyTable& bodies, std::uint32_t row, const Push& push) {
    if (!bodies.tag[row].dynamic()) return;
    const auto [linear, angular] = push.in_world_axes(bodies, row);
    set(bodies.velocity, row, get(bodies.velocity, row) + linear / simulation_->records[bodies.id[row].index].mass);
    const Vec3d inverse_inertia = cast<double>(get(bodies.inverse_inertia, row));
    if (inverse_inertia.x == 0) return;
    const Quatd axes = orientation_of(bodies, row) * cast<double>(bodies.principal_axes(row));
    const Vec3d local = rotate(conjugate(axes), angular);
    add_to(bodies.angular_momentum, row, angular);
    add_to(bodies.spin, row, rotate(axes, detail::times(inverse_inertia, local)));
  });
}

}  // namespace throng
