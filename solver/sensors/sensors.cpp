#include "solver/sensors/sensors.hpp"

#include <algorithm>

#include "solver/sensors/meetings.hpp"

namespace throng::detail {
namespace {

Region region_of(const Aabb<double>& box, const Vec3d& shift) {
  return {box.centre() + shift, box.half(), length(box.half())};
}

template <class Test>
void keep_if(Column<BodyId>& ids, Test test) {
  ids.resize(ids.size() - std::ranges::remove_if(ids, [&](BodyId id) { return !test(id); }).size());
}

}  // namespace

void Sensors::Tree::build() {
  nodes.clear();
  bounds = enclosing({items.data(), items.size()});
  if (!items.empty()) bvh = build_bvh({items.data(), items.size()}, nodes);
}

void Sensors::note_change(BodyId id, bool as_sensor) {
  if (!as_sensor && !at_work()) return;
  if (slots_.size() <= id.index) slots_.resize(id.index + 1, {});
  if (slots_[id.index].changed == id) return;
  changed_.push_back(id);
  slots_[id.index].changed = id;
}

void Sensors::begin_step() {
  paths_.clear();
  occupancy_.begin_step();
}

void Sensors::sense(const SensedWorld& world) {
  const BodyTable& bodies = world.population.bodies;
  ++span_;
  slots_.resize(bodies.slot_count(), {});
  occupancy_.begin_span(bodies.slot_count());
  take_in_paths();
  take_in_changes(world);
  park_if_it_pays(bodies);
  const auto active_legs = static_cast<std::uint32_t>(paths_.legs().size());
  bound_loose(bodies);

  begin_tasks(tiles_for(active_legs));
  world.machine.for_each_tile(active_legs, [&](const Tile& tile, std::size_t /*worker*/) {
    for (std::uint32_t leg = tile.first; leg < tile.first + tile.count; ++leg) {
      if (slots_[paths_.legs()[leg].body.index].role == Role::body)
        search_sensors(world, party_of(leg, bodies), findings_[tile.index]);
    }
  });
  take_findings(tiles_for(active_legs));

  const auto answer = [&](std::size_t first, std::size_t count, QuerySearch& search) {
    for (const std::uint32_t leg : sensor_legs_.first(first + count).last(count))
      search_resting(world, party_of(leg, bodies), search, findings_[first / tuning::queries_per_task]);
  };
  begin_tasks(QueryIndex::tasks_for(sensor_legs_.size()));
  world.index.run(
      {world.population, world.resting, world.settings, *world.machine.kernels, sensor_legs_.size(), answer});
  take_findings(QueryIndex::tasks_for(sensor_legs_.size()));

  for (const std::uint32_t slot : active_) occupancy_.drop_unconfirmed(slot);
  paths_.clear();
}

// Who is active, and the trees

void Sensors::activate(std::uint32_t slot) {
  slots_[slot].active = span_;
  active_.push_back(slot);
}

void Sensors::add_standing_leg(const BodyTable& bodies, std::uint32_t row) {
  slots_[bodies.id[row].index].last_leg = static_cast<std::uint32_t>(paths_.legs().size());
  paths_.legs().push_back(Leg::standing(bodies, row, start_, end_));
}

void Sensors::take_in_paths() {
  Column<Leg>& legs = paths_.legs();
  start_ = legs.empty() ? 0 : std::ranges::min_element(legs, {}, &Leg::start)->start;
  end_ = legs.empty() ? 1 : std::ranges::max_element(legs, {}, &Leg::end)->end;
  active_.clear();
  for (std::uint32_t i = 0, noted = static_cast<std::uint32_t>(legs.size()); i < noted; ++i) {
    const Leg leg = legs[i];
    slots_[leg.body.index].last_leg = i;
    if (is_active(leg.body)) continue;
    activate(leg.body.index);
    // It lay asleep until then.
    if (leg.start > start_) legs.push_back({leg.body, start_, leg.start, leg.from, {}, leg.orientation, {}});
  }
}

void Sensors::take_in_changes(const SensedWorld& world) {
  const BodyTable& bodies = world.population.bodies;
  for (const BodyId id : changed_) {
    Slot& slot = slots_[id.index];
    slot.changed = {};
    const std::uint32_t row = bodies.find(id);
    const bool exists = row != BodyTable::no_row;
    const bool is_sensor = exists && world.records[id.index].sensor;
    if (is_sensor != (slot.role != Role::body)) {
      is_sensor ? ++count_ : --count_;
      slot.role = is_sensor ? Role::parked : Role::body;
    }
    if (is_active(id)) continue;
    activate(id.index);
    if (is_sensor || (exists && world.records[id.index].motion != Motion::fixed)) add_standing_leg(bodies, row);
  }
  changed_.clear();

  keep_if(loose_, [&](BodyId id) { return slots_[id.index].role == Role::loose; });
  for (const std::uint32_t slot : active_) {
    if (slots_[slot].role != Role::parked) continue;
    slots_[slot].role = Role::loose;
    loose_.push_back(bodies.id_of_slot(slot));
  }
}

void Sensors::park_if_it_pays(const BodyTable& bodies) {
  wasted_ += static_cast<std::size_t>(std::ranges::count_if(loose_, [&](BodyId id) { return !is_active(id); }));
  if (wasted_ < count_ && parked_.size() <= 2 * count_) return;
  wasted_ = 0;
  keep_if(parked_, [&](BodyId id) { return slots_[id.index].role == Role::parked; });
  for (const BodyId id : loose_) {
    if (is_active(id)) continue;
    slots_[id.index].role = Role::parked;
    parked_.push_back(id);
  }
  keep_if(loose_, [&](BodyId id) { return is_active(id); });
  parked_tree_.items.clear();
  for (std::uint32_t i = 0; i < parked_.size(); ++i) {
    const std::uint32_t row = bodies.find(parked_[i]);
    parked_tree_.items.push_back({bounds_on(Leg::standing(bodies, row, 0, 0), bodies, row), i});
  }
  parked_tree_.build();
}

void Sensors::bound_loose(const BodyTable& bodies) {
  for (const BodyId id : loose_) {
    if (!is_active(id)) add_standing_leg(bodies, bodies.find(id));
  }
  loose_tree_.items.clear();
  sensor_legs_.clear();
  for (std::uint32_t i = 0; !loose_.empty() && i < paths_.legs().size(); ++i) {
    const Leg& leg = paths_.legs()[i];
    if (slots_[leg.body.index].role != Role::loose) continue;
    loose_tree_.items.push_back({bounds_on(leg, bodies, bodies.find(leg.body)), i});
    if (is_active(leg.body) && bodies.resting_count() > 0) sensor_legs_.push_back(i);
  }
  loose_tree_.build();
}

// The search

Sensors::Party Sensors::party_of(std::uint32_t leg, const BodyTable& bodies) {
  const Leg& own = paths_.legs()[leg];
  return {own, bodies.row_of_slot(own.body.index), slots_[own.body.index].last_leg == leg};
}

void Sensors::test(const SensedWorld& world, const Party& sensor, const Party& body, const Vec3d& shift,
                   Column<Finding>& found) const {
  const CollisionFilter& filter = world.records[sensor.leg.body.index].filter;
  const Layers& layers = world.population.bodies.layers[body.row];
  if ((filter.mask & layers.own) == 0 || (filter.layers & layers.mask) == 0) return;
  const SensorPair pair{sensor.leg.body, body.leg.body};
  const Meeting meeting{world.population, *world.machine.kernels, sensor.row, body.row};
  if (sensor.ends_span && body.ends_span && meeting.holds_now()) {
    found.push_back({pair, true});
  } else if (!occupancy_.holds(pair) && meeting.happens_on(sensor.leg, body.leg, shift)) {
    found.push_back({pair, false});
  }
}

void Sensors::search_sensors(const SensedWorld& world, const Party& body, Column<Finding>& found) {
  const BodyTable& bodies = world.population.bodies;
  const Aabb<double> box = bounds_on(body.leg, bodies, body.row);
  for (const Vec3d& shift : world.population.cell.shifts()) {
    const auto for_each_near = [&](const Tree& tree, const auto& visit) {
      if (!tree.bounds.overlaps({box.low + shift, box.high + shift})) return;
      any_item_in(tree.bvh, region_of(box, shift), world.machine.kernels->queries, [&](std::uint32_t item) {
        visit(item);
        return false;
      });
    };
    for_each_near(loose_tree_, [&](std::uint32_t leg) { test(world, party_of(leg, bodies), body, shift, found); });
    for_each_near(parked_tree_, [&](std::uint32_t place) {
      if (slots_[parked_[place].index].role != Role::parked) return;
      const std::uint32_t row = bodies.find(parked_[place]);
      test(world, {Leg::standing(bodies, row, start_, end_), row, true}, body, shift, found);
    });
  }
}

void Sensors::search_resting(const SensedWorld& world, const Party& sensor, QuerySearch& search,
                             Column<Finding>& found) const {
  const BodyTable& bodies = world.population.bodies;
  const Aabb<double> box = bounds_on(sensor.leg, bodies, sensor.row);
  for (const Vec3d& shift : world.population.cell.shifts()) {
    search.resting_within(region_of(box, -shift), world.records[sensor.leg.body.index].filter.mask,
                          [&](std::uint32_t row) {
                            const BodyId id = bodies.id[row];
                            if (is_active(id) || world.records[id.index].motion == Motion::fixed) return;
                            test(world, sensor, {Leg::standing(bodies, row, start_, end_), row, true}, shift, found);
                          });
  }
}

void Sensors::begin_tasks(std::size_t count) {
  if (findings_.size() < count) findings_.resize(count);
  for (Column<Finding>& found : std::span(findings_).first(count)) found.clear();
}

void Sensors::take_findings(std::size_t tasks) {
  for (const Column<Finding>& found : std::span(findings_).first(tasks)) {
    for (const auto& [pair, holds] : found) holds ? occupancy_.confirm(pair) : occupancy_.pass(pair);
  }
}

}  // namespace throng::detail
