// The sections of the body table: its rows, and the columns that only some worlds have.
#include <cmath>

#include "core/tuning/ranks.hpp"
#include "kernels/bodies/integration.hpp"
#include "solver/checkpoint/world_sections.hpp"
#include "solver/ranks/saved_rows.hpp"

namespace throng::detail {
namespace {

static_assert(static_cast<int>(Motion::kinematic) == 1 && static_cast<int>(Motion::fixed) == 2);

constexpr std::size_t least_body_bytes = 140;

void vector_fields(auto& stream, auto& columns, std::uint32_t row) {
  stream(columns.x[row], columns.y[row], columns.z[row]);
}

/// The angular momentum and the spin are both there, since neither gives the bits of the other.
void state_fields(auto& stream, auto& bodies, std::uint32_t row) {
  auto& [w, x, y, z] = bodies.orientation;
  vector_fields(stream, bodies.position, row);
  vector_fields(stream, bodies.velocity, row);
  stream(w[row], x[row], y[row], z[row]);
  vector_fields(stream, bodies.spin, row);
  vector_fields(stream, bodies.angular_momentum, row);
}

constexpr std::size_t load_floats(std::uint32_t version) { return version >= 2 ? 27 : 26; }

void load_fields(auto& stream, auto& loads, std::uint32_t row) {
  for (auto* wrench : {&loads.next_step, &loads.steady, &loads.steady_in_body, &loads.thrust}) {
    vector_fields(stream, wrench->linear, row);
    vector_fields(stream, wrench->angular, row);
  }
  stream(loads.linear_damping[row], loads.angular_damping[row]);
  if (stream.version() >= 2) stream(loads.gravity_scale[row]);
}

constexpr std::size_t timer_floats(bool has_drift) { return has_drift ? 15 : 9; }

void timer_fields(auto& stream, auto& timers, std::uint32_t row, bool has_drift) {
  stream(timers.still_time[row], timers.calm_time[row], timers.steady_time[row]);
  vector_fields(stream, timers.calm_travel, row);
  vector_fields(stream, timers.last_change, row);
  if (!has_drift) return;
  vector_fields(stream, timers.drift.linear, row);
  vector_fields(stream, timers.drift.angular, row);
}

constexpr std::size_t pace_floats = 7;

void pace_fields(auto& stream, auto& pace, std::uint32_t row) {
  stream(pace.longest_round[row], pace.longest_substep[row], pace.calm_swings[row], pace.glided_angle[row]);
  vector_fields(stream, pace.lean, row);
}

Shape shape_of_body(const StoredShape& stored) {
  return std::visit(
      []<class Kind>(const Kind& shape) -> Shape {
        if constexpr (std::same_as<Kind, SharedGrid>) {
          throw Error("a body has a grid for its shape");
        } else {
          return shape;
        }
      },
      stored);
}

/// All but the state.
BodyDefinition read_definition(ByteReader& in, std::span<const StoredShape> shapes) {
  BodyDefinition body{.shape = read_shape(in, shapes)};
  in.choice(body.motion, Motion::fixed);
  in(body.mass.emplace(), body.inertia.emplace(), body.material, body.filter.layers, body.filter.mask);
  PackedLocks locks;
  if (in.version() >= 2) in(body.sensor, body.keep_awake, body.asleep, locks.bits, body.user_data);
  body.locks = locks.unpacked();
  if (std::holds_alternative<Particle>(body.shape)) body.inertia.reset();
  return body;
}

/// A step checks the awake bodies for overflow, and trusts the others.
void check_restored_state(const Subject& subject, const BodyTable& bodies, std::uint32_t row) {
  const auto [w, x, y, z] = get(bodies.orientation, row);
  if (std::abs(w * w + x * x + y * y + z * z - 1) > 0.01F) subject.fail("orientation must have unit length");
  if (row >= bodies.first_awake()) return;
  subject.in_range("position", get(bodies.position, row), -2 * state_limit, 2 * state_limit);
  if (get(bodies.velocity, row) != Vec3d{} || get(bodies.spin, row) != Vec3f{}) subject.fail("it rests, and yet moves");
}

/// Gives each rank an equal number of the awake tiles to come.
void share_out_rows(Spread& spread, std::uint32_t resting, std::uint32_t count) {
  spread.repartition(spread.partition().balanced(resting, std::vector(tiles_for(count - resting), 1.0F)));
}

}  // namespace

void write_shape(ByteWriter& out, const Shape& shape, const ShapeList& shapes) {
  std::visit(
      [&]<class Kind>(const Kind& own) {
        write_form(out, own);
        if constexpr (std::derived_from<Kind, SharedShape>) out(shapes.index_of(&geometry_of(own)));
      },
      shape);
}

Shape read_shape(ByteReader& in, std::span<const StoredShape> shapes) {
  Shape shape;
  return read_primitive(in, shape) ? shape : shape_of_body(shapes[in.index_below(shapes.size())]);
}

void write_bodies(ByteWriter& out, const Simulation& world, const ShapeList& shapes) {
  const BodyTable& bodies = world.bodies;
  out.count(bodies.size());
  out(bodies.first_awake(), bodies.has_forms());
  write_rows(out, bodies, [&](std::uint32_t row) {
    const BodyRecord& record = world.records[bodies.id[row].index];
    out(bodies.id[row].index);
    std::visit([&](const auto& shape) { write_form(out, shape); }, record.shape);
    if (record.geometry() != nullptr) out(shapes.index_of(record.geometry()));
    out.choice(record.motion, Motion::fixed);
    out(record.mass, record.inertia, bodies.material[row], record.filter.layers, record.filter.mask);
    out(record.sensor, record.keep_awake, record.drowsy, record.locks.bits, record.user_data);
    state_fields(out, bodies, row);
  });
}

/// Every rank goes through all rows, as it does when bodies are added. So all number the shapes alike, and have the
/// same traits.
void read_bodies(ByteReader& in, Simulation& world, std::span<const StoredShape> shapes) {
  BodyTable& bodies = world.bodies;
  const auto count = static_cast<std::uint32_t>(in.count(least_body_bytes, bodies.slot_count()));
  const std::uint32_t resting = in.index_below(std::size_t{count} + 1);
  Spread* const spread = world.spread;
  if (spread != nullptr) share_out_rows(*spread, resting, count);
  bodies.reserve_more(count);
  if (in.next<bool>()) bodies.enable_forms();

  world.records.resize(bodies.slot_count());

  for (std::uint32_t i = 0; i < count; ++i) {
    const std::uint32_t slot = in.index_below(bodies.slot_count());
    const std::uint32_t row = bodies.append_in(slot);
    if (row < resting) bodies.retire(row);
    const Subject subject("body", slot);
    const BodyDefinition body = read_definition(in, shapes);
    const BodyRecord record = checked_record(subject, body, world.materials.all(), world.cell);
    ByteReader::require(record.geometry() == nullptr || bodies.has_forms(), "a shared shape comes unannounced");
    world.shapes.prepare(body.shape);
    world.shapes.hold(record.geometry());
    write_body(world, row, body, record);
    state_fields(in, bodies, row);
    check_restored_state(subject, bodies, row);
    ByteReader::require(!record.drowsy || row >= resting, "a body that rests is yet to fall asleep");
    if (spread == nullptr || bodies.holds(row)) {
      world.records[slot] = record;
    } else {
      bodies.unlink(slot);
      if (row % tuning::new_rows_between_sheddings == 0) spread->shed();
    }
  }
  if (spread != nullptr) spread->shed();
  bodies.check_slots();
}

void write_pace(ByteWriter& out, const Simulation& world) {
  out(world.usual_substep.length, world.usual_substep.last);
  write_rows(out, world.bodies, [&](std::uint32_t row) { pace_fields(out, world.bodies.pace, row); });
}

void read_pace(ByteReader& in, Simulation& world) {
  auto& [length, last] = world.usual_substep;
  in(length);
  last = in.version() >= 2 ? in.next<float>() : length;
  Subject("averaged").in_range("substep", length, 0, 1e6);
  if (in.version() < 2) return;
  PaceFields<Column>& pace = world.bodies.pace;
  read_held_rows(in, world.bodies, pace_floats, [&](std::uint32_t row) {
    pace_fields(in, pace, row);
    ByteReader::require(pace.longest_round[row] >= 0 && pace.longest_substep[row] >= 0, "a pace is negative");
    ByteReader::require(largest(abs(get(pace.lean, row))) <= 1, "a lean is too great");
  });
}

void write_loads(ByteWriter& out, const BodyTable& bodies) {
  out(bodies.has_loads());
  if (!bodies.has_loads()) return;
  write_rows(out, bodies, [&](std::uint32_t row) { load_fields(out, bodies.loads, row); });
}

void read_loads(ByteReader& in, BodyTable& bodies) {
  if (!in.next<bool>()) return;
  bodies.enable_loads();
  read_held_rows(in, bodies, load_floats(in.version()), [&](std::uint32_t row) {
    load_fields(in, bodies.loads, row);
    const Subject subject("body", bodies.id[row].index);
    subject.in_range("damping", bodies.loads.linear_damping[row], 0, state_limit);
    subject.in_range("damping", bodies.loads.angular_damping[row], 0, state_limit);
  });
}

void write_sleep_timers(ByteWriter& out, const BodyTable& bodies) {
  out(bodies.has_sleep_timers());
  if (!bodies.has_sleep_timers()) return;
  write_rows(out, bodies, [&](std::uint32_t row) { timer_fields(out, bodies.sleep_timers, row, true); });
}

void read_sleep_timers(ByteReader& in, BodyTable& bodies) {
  if (!in.next<bool>()) return;
  bodies.enable_sleep_timers();
  const bool has_drift = in.version() >= 2;
  read_held_rows(in, bodies, timer_floats(has_drift),
                 [&](std::uint32_t row) { timer_fields(in, bodies.sleep_timers, row, has_drift); });
}

}  // namespace throng::detail
