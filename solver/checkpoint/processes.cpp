// The section of processes: behaviours, feeds, outlets and gauges.
#include <cmath>

#include "solver/checkpoint/world_sections.hpp"

namespace throng::detail {
namespace {

static_assert(static_cast<int>(ShareOf::number) == 1);

void time_span_fields(ByteWriter& out, const During& during) {
  out(during.from);
  out.maybe(during.until == unlimited ? std::nullopt : std::optional(during.until));
}

void time_span_fields(ByteReader& in, During& during) {
  std::optional<double> until;
  in(during.from);
  in.maybe(until);
  during.until = until.value_or(unlimited);
}

template <class Item, class Fields>
void optional_fields(ByteWriter& out, const std::optional<Item>& item, Fields fields) {
  out(item.has_value());
  if (item) fields(*item);
}

template <class Item, class Fields>
void optional_fields(ByteReader& in, std::optional<Item>& item, Fields fields) {
  if (in.next<bool>()) fields(item.emplace());
}

template <class Item, class Fields>
void list_fields(ByteWriter& out, const std::vector<Item>& items, Fields fields) {
  out.count(items.size());
  std::ranges::for_each(items, fields);
}

template <class Item, class Fields>
void list_fields(ByteReader& in, std::vector<Item>& items, Fields fields) {
  items.resize(in.count(12));
  std::ranges::for_each(items, fields);
}

void behaviour_fields(auto& stream, auto& behaviour) {
  stream.text(behaviour.name);
  time_span_fields(stream, behaviour.during);
  stream(behaviour.surface_velocity);
  optional_fields(stream, behaviour.shake, [&](auto& shake) {
    stream(shake.amplitude, shake.frequency);
    time_span_fields(stream, shake.during);
  });
  optional_fields(stream, behaviour.press, [&](auto& press) { stream(press.force, press.speed); });
  list_fields(stream, behaviour.schedule, [&](auto& change) {
    stream(change.time);
    for (auto* value : {&change.velocity, &change.spin, &change.surface_velocity, &change.force}) stream.maybe(*value);
  });
}

/// All but the shape.
void definition_fields(auto& stream, auto& body) {
  stream(body.position, body.orientation, body.velocity, body.spin, body.material, body.force, body.torque,
         body.damping.linear, body.damping.angular, body.filter.layers, body.filter.mask);
  stream(body.gravity_scale, body.keep_awake, body.sensor, body.user_data);
  for (const auto axis : PackedLocks::axes) stream(body.locks.*axis);
  stream.maybe(body.mass);
  stream.maybe(body.inertia);
  stream.choice(body.motion, Motion::fixed);
}

/// All but the shapes.
void feed_fields(auto& stream, auto& feed) {
  auto& fill = feed.bodies;
  stream.text(feed.name);
  time_span_fields(stream, feed.during);
  stream.maybe(feed.mass_rate);
  stream.maybe(feed.count_rate);
  definition_fields(stream, fill.body);
  optional_fields(stream, fill.size, [&](auto& size) { stream(size.least, size.greatest); });
  list_fields(stream, fill.sizes, [&](auto& row) { stream(row.size.least, row.size.greatest, row.share); });
  stream.choice(fill.shares_of, ShareOf::number);
  stream.maybe(fill.count);
  stream(fill.seed, fill.random_orientation);
}

void drain_fields(auto& stream, auto& drain) {
  stream.text(drain.outlet.name);
  time_span_fields(stream, drain.outlet.during);
  stream(drain.flow.count, drain.flow.mass, drain.is_open);
}

Field read_region(ByteReader& in, std::span<const StoredShape> shapes) {
  const Shape shape = read_shape(in, shapes);
  ByteReader::require(std::holds_alternative<Field>(shape), "a region is not a field");
  return std::get<Field>(shape);
}

void write_actor(ByteWriter& out, const Actor& actor, const ShapeList& shapes) {
  out(actor.key(), std::uint64_t{actor.changes_made}, actor.is_shaking, actor.is_present());
  behaviour_fields(out, actor.behaviour);
  if (const auto* plane = std::get_if<PlaneDefinition>(&actor.to_come)) write_plane(out, *plane);
  if (const auto* body = std::get_if<BodyDefinition>(&actor.to_come)) {
    write_shape(out, body->shape, shapes);
    definition_fields(out, *body);
  }
}

/// Reads what it will be, unless it is present. Returns its motion.
Motion read_acting_body(ByteReader& in, Simulation& world, std::span<const StoredShape> shapes, bool is_present,
                        Actor& actor) {
  const std::uint32_t slot = std::get<BodyId>(actor.id).index;
  const BodyTable& bodies = world.bodies;
  ByteReader::require(slot < bodies.slot_count() &&
                          (is_present ? bodies.row_of_slot(slot) != BodyTable::no_row : bodies.is_reserved(slot)),
                      "a behaviour is of no body");
  actor.id = bodies.id_of_slot(slot);
  if (is_present) {
    world.borrow({&std::get<BodyId>(actor.id), 1});
    return world.records[slot].motion;
  }
  BodyDefinition& body = actor.to_come.emplace<BodyDefinition>(BodyDefinition{.shape = read_shape(in, shapes)});
  definition_fields(in, body);
  return checked_record(Subject("body", slot), body, world.materials.all(), world.cell).motion;
}

Actor read_actor(ByteReader& in, Simulation& world, std::span<const StoredShape> shapes) {
  const auto wall = in.next<WallKey>();
  Actor actor{BodyId{wall >> 1U}, {}, in.next<std::uint64_t>(), in.next<bool>()};
  const bool is_present = in.next<bool>();
  behaviour_fields(in, actor.behaviour);
  std::optional<Motion> motion;
  if (wall == actor.key()) {
    motion = read_acting_body(in, world, shapes, is_present, actor);
  } else {
    const PlaneId id = actor.id.emplace<PlaneId>(PlaneId{wall >> 1U});
    ByteReader::require(
        id.index < world.planes_added && is_present == (std::ranges::count(world.planes, id, &Plane::id) > 0),
        "a behaviour is of no plane");
    if (!is_present) actor.to_come = read_plane(in, world, id);
  }
  check_behaviour(Subject("behaviour"), actor.behaviour, motion);
  ByteReader::require(actor.changes_made <= actor.behaviour.schedule.size() &&
                          (!actor.is_shaking || (actor.behaviour.shake && is_present)),
                      "a behaviour has got further than it goes");
  return actor;
}

}  // namespace

void write_processes(ByteWriter& out, const Processes& processes, const ShapeList& shapes) {
  out.count(processes.actors.size());
  for (const auto& [wall, actor] : processes.actors) write_actor(out, actor, shapes);
  out.count(processes.feeders.size());
  for (const Feeder& feeder : processes.feeders) {
    write_shape(out, feeder.feed().bodies.region, shapes);
    write_shape(out, feeder.feed().bodies.body.shape, shapes);
    feed_fields(out, feeder.feed());
    out(feeder.start());
    feeder.save_progress(out);
  }
  out.count(processes.drains.size());
  for (const Drain& drain : processes.drains) {
    write_shape(out, drain.outlet.region, shapes);
    drain_fields(out, drain);
  }
  processes.gauges.save(out);
}

void read_processes(ByteReader& in, Simulation& world, std::span<const StoredShape> shapes) {
  Processes& processes = world.processes;
  for (std::size_t left = in.count(1); left > 0; --left) {
    Actor actor = read_actor(in, world, shapes);
    const WallKey wall = actor.key();
    ByteReader::require(processes.actors.emplace(wall, std::move(actor)).second, "a wall has two behaviours");
  }
  for (std::size_t left = in.count(1); left > 0; --left) {
    Feed feed{.bodies = {.region = read_region(in, shapes), .body = {.shape = read_shape(in, shapes)}}};
    feed_fields(in, feed);
    const auto start = in.next<double>();
    processes.feeders.emplace_back(Subject("feed"), feed, start, world.materials.all(), world.cell).load_progress(in);
    processes.names.insert(feed.name);
  }
  for (std::size_t left = in.count(1); left > 0; --left) {
    Drain& drain = processes.drains.emplace_back(Drain{{read_region(in, shapes)}, {}});
    drain_fields(in, drain);
    check_during(Subject("outlet"), drain.outlet.during);
    processes.names.insert(drain.flow.name = drain.outlet.name);
  }
  processes.gauges.load(in);
  for (const Gauge& gauge : processes.gauges.all()) processes.names.insert(gauge.name);
  world.drives = processes.drives();
  world.check_method_suits(world.settings);
}

}  // namespace throng::detail
