// World: adding, removing, reading and changing bodies. Each call checks everything before it changes anything.
#include "solver/world/bodies.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include <throng/world.hpp>

#include "core/float_mode.hpp"
#include "core/tuning/contacts.hpp"
#include "solver/world/access.hpp"
#include "solver/world/described_bodies.hpp"
#include "solver/world/joints.hpp"
#include "solver/world/world_part.hpp"

namespace throng {

using detail::BodyRecord;
using detail::BodyTable;
using detail::checked_row;
using detail::Simulation;
using detail::StandardFloatMode;
using detail::Subject;

namespace {

void check_world_suits(const Subject& subject, const Simulation& simulation, const BodyDefinition& body) {
  simulation.check_allows(subject, body);
  if (body.asleep && !simulation.settings.sleep) subject.fail("it cannot start asleep, since the world's sleep is off");
}

/// Adds one for each of `ids`. `definition_of(i)` says what it is, and `new_row()` appends its row.
template <class DefinitionOf, class NewRow>
void add_bodies(Simulation& simulation, std::span<BodyId> ids, DefinitionOf definition_of, NewRow new_row) {
  const StandardFloatMode mode;
  BodyTable& bodies = simulation.bodies;
  bool loads = false;
  bool forms = false;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const BodyDefinition& body = definition_of(i);
    const BodyRecord record = checked_record(Subject("body", i, i), body, simulation.materials.all(), simulation.cell);
    check_world_suits(Subject("body", i, i), simulation, body);
    forms = forms || record.geometry() != nullptr;
    loads = loads || detail::needs_loads(body);
  }
  if (bodies.slot_count() + ids.size() > detail::Tag::max_index) {
    throw InputError("bodies", fmt::format("a world holds at most {}", detail::Tag::max_index));
  }
  if (simulation.spread != nullptr) simulation.spread->dismiss();
  bodies.reserve_more(ids.size());
  simulation.records.reserve(bodies.slot_count() + ids.size());
  if (loads) bodies.enable_loads();
  if (forms) {
    bodies.enable_forms();
    for (std::size_t i = 0; i < ids.size(); ++i) simulation.shapes.prepare(definition_of(i).shape);
  }

  ++simulation.revision;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const BodyDefinition& body = definition_of(i);
    const std::uint32_t row = new_row();
    ids[i] = bodies.id[row];
    simulation.records.resize(bodies.slot_count());
    const BodyRecord& record = simulation.records[ids[i].index] =
        checked_record(Subject("body"), body, simulation.materials.all(), simulation.cell);
    simulation.shapes.hold(record.geometry());
    simulation.sensors.note_change(ids[i], record.sensor);
    write_body(simulation, row, body, record);
    bodies.cache_tile[row] = detail::ContactCache::no_tile;
    if (simulation.spread != nullptr) simulation.spread->receive(row);
  }
  if (simulation.spread != nullptr) simulation.spread->take_in(ids.size());
}

/// The `definition_of` for a list.
auto from_list(std::span<const BodyDefinition> definitions) {
  return [definitions](std::size_t i) -> const BodyDefinition& { return definitions[i]; };
}

/// Checks a value for each body, wakes them all, and calls `write(row, value)` for each.
template <class Value, class Check, class Write>
void change_each(Simulation& simulation, std::span<const BodyId> ids, std::string_view name,
                 std::span<const Value> values, Check check, Write write) {
  const StandardFloatMode mode;
  BodyTable& bodies = simulation.bodies;
  simulation.borrow(ids);
  check_each(bodies, ids, name, values, [&](const Subject& subject, std::uint32_t row, const Value& value) {
    check(subject, simulation.records[bodies.id[row].index], value);
  });
  ids = simulation.wake(ids);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    write(bodies, bodies.find(ids[i]), values[i]);
    if (simulation.has_locks) obey_locks(bodies, bodies.find(ids[i]), simulation.records[ids[i].index]);
  }
}

Quatd unit(const Quatd& checked) { return Subject("body").rotation("orientation", checked); }

}  // namespace

void detail::withdraw_body(Simulation& simulation, BodyId id) {
  simulation.borrow({&id, 1});
  if (simulation.spread != nullptr) simulation.spread->borrow_last(1);
  simulation.wake({&id, 1});
  simulation.report.forget();
  simulation.moved.forget();
  simulation.bodies.withdraw(simulation.bodies.find(id));
  simulation.shapes.release(simulation.records[id.index].geometry());
}

void detail::readmit_body(Simulation& simulation, BodyId id, const BodyDefinition& body) {
  add_bodies(simulation, {&id, 1}, from_list({&body, 1}), [&] { return simulation.bodies.readmit(id.index); });
}

std::vector<BodyId> detail::add_described(World& world, std::size_t count, BodyDefinition common,
                                          FunctionRef<std::size_t, BodyDefinition&> describe) {
  Simulation& simulation = *WorldAccess::simulation(world);
  const auto described = [&](std::size_t i) -> const BodyDefinition& {
    describe(i, common);
    return common;
  };
  std::vector<BodyId> ids(count);
  add_bodies(simulation, ids, described, [&] { return simulation.bodies.append(); });
  return ids;
}

BodyId World::add(const BodyDefinition& body) {
  BodyId id;
  add_bodies(*simulation_, {&id, 1}, from_list({&body, 1}), [&] { return simulation_->bodies.append(); });
  return id;
}

std::vector<BodyId> World::add(std::span<const BodyDefinition> bodies) {
  std::vector<BodyId> ids(bodies.size());
  add_bodies(*simulation_, ids, from_list(bodies), [&] { return simulation_->bodies.append(); });
  return ids;
}

void World::remove(BodyId id) { remove({&id, 1}); }

void World::remove(std::span<const BodyId> ids) {
  BodyTable& bodies = simulation_->bodies;
  for (std::size_t i = 0; i < ids.size(); ++i) checked_row(bodies, ids[i], i);
  // A copy, because the span may be one of the columns that are about to move.
  std::vector<BodyId> doomed(ids.begin(), ids.end());
  std::ranges::sort(doomed);
  if (const auto twice = std::ranges::adjacent_find(doomed); twice != doomed.end()) {
    Subject("body", twice->index, std::ranges::find(ids, *twice) - ids.begin()).fail("id is listed twice");
  }
  simulation_->borrow(doomed);
  if (simulation_->spread != nullptr) simulation_->spread->borrow_last(doomed.size());
  simulation_->wake(doomed);
  simulation_->report.forget();
  simulation_->moved.forget();
  for (const BodyId id : doomed) {
    remove_joints_of(*simulation_, id);
    simulation_->ships.remove(id);
    simulation_->processes.forget(detail::key_of(id), simulation_->drives);
    simulation_->shapes.release(simulation_->records[id.index].geometry());
    bodies.erase(bodies.find(id));
  }
}

bool World::contains(BodyId id) const { return simulation_->bodies.find(id) != BodyTable::no_row; }

std::size_t World::body_count() const { return simulation_->bodies.size(); }

BodyColumns World::bodies() const {
  const BodyTable& bodies = simulation_->bodies;
  const detail::Share rows = bodies.own_rows();
  const auto own = [&](const auto& column) { return column.first(rows.end).subspan(rows.first); };
  const auto vectors = [&]<class T>(const Vec3<detail::Column<T>>& v) {
    return Vec3Span<const T>{own(v.x), own(v.y), own(v.z)};
  };
  const auto& [w, x, y, z] = bodies.orientation;
  return {.ids = own(bodies.id),
          .positions = vectors(bodies.position),
          .orientations = {own(w), own(x), own(y), own(z)},
          .velocities = vectors(bodies.velocity),
          .spins = vectors(bodies.spin),
          .materials = own(bodies.material)};
}

std::size_t World::row(BodyId id) const {
  simulation_->require_alone(Subject("world"), "row");
  return checked_row(simulation_->bodies, id);
}

BodyState World::state(BodyId id) const {
  simulation_->borrow({&id, 1});
  return read_state(simulation_->bodies, checked_row(simulation_->bodies, id));
}

BodyDefinition World::definition(BodyId id) const {
  simulation_->borrow({&id, 1});
  const std::uint32_t row = checked_row(simulation_->bodies, id);
  return read_body(*simulation_, row, simulation_->records[id.index]);
}

std::vector<Vec3d> World::points(BodyId id) const {
  const StandardFloatMode mode;
  const BodyDefinition body = definition(id);
  if (!std::holds_alternative<PointSet>(body.shape)) Subject("body", id.index).fail("it is not a point set");
  return detail::WorldPart(*this).points(id);
}

bool World::asleep(BodyId id) const {
  simulation_->borrow({&id, 1});
  return simulation_->bodies.sleeping(checked_row(simulation_->bodies, id)) || simulation_->records[id.index].drowsy;
}

void World::set_state(BodyId id, const BodyState& state) {
  change_each<BodyState>(*simulation_, {&id, 1}, "states", {&state, 1}, detail::check_state,
                         [&](BodyTable& bodies, std::uint32_t row, const BodyState& value) {
                           simulation_->report.note_position(bodies, row);
                           set(bodies.position, row, value.position);
                           set(bodies.velocity, row, value.velocity);
                           write_rotation(bodies, row, unit(value.orientation), value.spin);
                           simulation_->cell.wrap(bodies, row);
                         });
  ++simulation_->revision;
}

void World::set_positions(std::span<const BodyId> ids, std::span<const Vec3d> positions) {
  change_each(
      *simulation_, ids, "positions", positions,
      [](const Subject& subject, const BodyRecord&, const Vec3d& value) { subject.finite("position", value); },
      [&](BodyTable& bodies, std::uint32_t row, const Vec3d& value) {
        simulation_->report.note_position(bodies, row);
        set(bodies.position, row, value);
        simulation_->cell.wrap(bodies, row);
      });
  ++simulation_->revision;
}

void World::set_orientations(std::span<const BodyId> ids, std::span<const Quatd> orientations) {
  change_each(
      *simulation_, ids, "orientations", orientations,
      [](const Subject& subject, const BodyRecord&, const Quatd& value) {
        return subject.rotation("orientation", value);
      },
      [](BodyTable& bodies, std::uint32_t row, const Quatd& value) {
        write_rotation(bodies, row, unit(value), read_state(bodies, row).spin);
      });
  ++simulation_->revision;
}

void World::set_velocities(std::span<const BodyId> ids, std::span<const Vec3d> velocities) {
  change_each(*simulation_, ids, "velocities", velocities, detail::check_velocity,
              [](BodyTable& bodies, std::uint32_t row, const Vec3d& value) { set(bodies.velocity, row, value); });
}

void World::set_spins(std::span<const BodyId> ids, std::span<const Vec3d> spins) {
  change_each(*simulation_, ids, "spins", spins, detail::check_spin,
              [](BodyTable& bodies, std::uint32_t row, const Vec3d& value) {
                write_rotation(bodies, row, read_state(bodies, row).orientation, value);
              });
}

void World::redefine(BodyId id, const BodyDefinition& body) {
  simulation_->require_alone(Subject("world"), "redefine");
  const StandardFloatMode mode;
  BodyTable& bodies = simulation_->bodies;
  checked_row(bodies, id);
  const Subject subject("body", id.index);
  const BodyRecord record = checked_record(subject, body, materials(), simulation_->cell);
  check_world_suits(subject, *simulation_, body);
  const Behaviour to_do = behaviour(id);
  detail::check_behaviour(subject, to_do, body.motion);
  for (const Change& change : to_do.schedule) check_spin(subject, record, change.spin.value_or(Vec3d{}));
  if (detail::needs_loads(body)) bodies.enable_loads();
  if (record.geometry() != nullptr) bodies.enable_forms();
  simulation_->shapes.prepare(body.shape);
  simulation_->sensors.note_change(id, body.sensor);
  simulation_->wake({&id, 1});
  ++simulation_->revision;
  simulation_->report.note_position(bodies, bodies.find(id));
  if (detail::tuning::mass_loss_that_voids_warm_start * record.mass < simulation_->records[id.index].mass) {
    simulation_->contact_cache.void_impulses(bodies, bodies.find(id));
  }
  const auto shape_of = [&](const BodyRecord& own) {
    return std::tuple(own.geometry(), get(bodies.half, bodies.find(id)), bodies.radius[bodies.find(id)]);
  };
  const auto old_shape = shape_of(simulation_->records[id.index]);
  if (record.geometry() != std::get<0>(old_shape) || body.material != bodies.material[bodies.find(id)])
    simulation_->report.forget();
  simulation_->shapes.hold(record.geometry());
  simulation_->shapes.release(simulation_->records[id.index].geometry());
  const Motion old_motion = std::exchange(simulation_->records[id.index], record).motion;
  write_body(*simulation_, bodies.find(id), body, record);
  if (body.motion != old_motion) simulation_->joints.recolour(id.index, bodies);
  if (shape_of(record) != old_shape) simulation_->contact_cache.note_reshaped(id.index);
}

void World::wake(BodyId id) {
  simulation_->borrow({&id, 1});
  checked_row(simulation_->bodies, id);
  simulation_->wake({&id, 1});
}

}  // namespace throng
