// World: fills, feeds, outlets, and walls that do things.
#include <throng/fill.hpp>

#include "solver/python/api/api.hpp"

namespace throng::python {

// A region has no default, so these begin with one that the user's replaces.
template <>
Fill blank<Fill>() {
  return {Field::sphere(1)};
}
template <>
Feed blank<Feed>() {
  return {blank<Fill>()};
}
template <>
Outlet blank<Outlet>() {
  return {Field::sphere(1)};
}

namespace {

void describe_during() {
  Struct<During> during;
  during.keywords();
  during.member("from_", during.it.from, "s of the world's time at which it begins.");
  during.member("until", during.it.until, "s at which it ends.");
}

void bind_fills(nb::handle module, const Class& type) {
  Struct<SizeShare> share;
  share.needed("size", share.it.size, "m: one size, or the least and the greatest.");
  share.member("share", share.it.share, "Relative to those of the other rows.");
  share.publish(module, "SizeShare", "A row of a table of sizes, such as what one sieve retains.");

  Struct<Fill> fill;
  fill.needed("region", fill.it.region, "Bodies go where it is solid. It must have an end.");
  fill.keywords();
  fill.member("size", fill.it.size, "m across: one size, or the least and the greatest. None is the shape's own.");
  fill.member("sizes", fill.it.sizes, "A table, in place of size.");
  fill.member("shares_of", fill.it.shares_of, "Whether its shares are of 'mass' or of 'number'.");
  fill.member("count", fill.it.count, "None sets no limit.");
  fill.member("seed", fill.it.seed, "The same one gives the same bodies.");
  fill.member("random_orientation", fill.it.random_orientation, "Otherwise each has the given one.");
  fill.member("dense", fill.it.dense, "Whether it is never a lattice, and without a count takes 0.61 of the space.");
  fill.include(fill.it.body, "position");
  type.def("fill", {members}, "Adds bodies that lie in a region and touch nothing, and returns their ids.",
           [](World& world, const Members<Fill>& request) {
             return without_gil([&] { return throng::fill(world, request); });
           });
}

void bind_flows(nb::handle module, const Class& type) {
  Struct<Feed> feed;
  feed.include(feed.it.bodies, "dense");
  feed.keywords();
  feed.member("mass_rate", feed.it.mass_rate, "kg/s. Without a rate, the count is spread over its time.");
  feed.member("count_rate", feed.it.count_rate, "Bodies a second, in place of mass_rate.");
  feed.include(feed.it.during);
  feed.member("name", feed.it.name, "Without one, the first is 'feed0'.");
  feed.publish(module, "Feed", "It adds bodies at random places in a region where they touch nothing.");
  type.def("add_feed", {members}, "Steps will add bodies at random places in a region where they touch nothing.",
           [](World& world, const Members<Feed>& given) { world.add_feed(given); });
  type.def("feeds", {}, "In the order of adding.", [](const World& world) { return world.feeds(); });

  Struct<Outlet> outlet;
  outlet.needed("region", outlet.it.region, "Where it is solid. It need have no end.");
  outlet.keywords();
  outlet.include(outlet.it.during);
  outlet.member("name", outlet.it.name, "Without one, the first is 'outlet0'.");
  outlet.publish(module, "Outlet", "It removes each dynamic body whose centre enters a region.");
  type.def("add_outlet", {members}, "Steps will remove each dynamic body whose centre enters a region.",
           [](World& world, const Members<Outlet>& given) { world.add_outlet(given); });
  type.def("outlets", {}, "In the order of adding.", [](const World& world) { return world.outlets(); });

  Struct<Flow> flow;
  flow.column("name", flow.it.name);
  flow.column("count", flow.it.count);
  flow.column("mass", flow.it.mass);
  flow.column("choked", flow.it.choked);
  type.def("flows", {},
           "A row for each feed and then each outlet: name, count, mass (kg), and choked (s with no room).",
           [](const World& world) { return table_of(world.flows()); });
}

void bind_behaviour_records(nb::handle module) {
  Struct<Shake> shake;
  shake.needed("amplitude", shake.it.amplitude, "m, in world axes.");
  shake.needed("frequency", shake.it.frequency, "Hz.");
  shake.include(shake.it.during);
  shake.publish(module, "Shake",
                "It adds amplitude x sin(2 pi x frequency x (t - from_)) to a kinematic body's position.");

  Struct<Press> press;
  press.needed("force", press.it.force, "N, in world axes.");
  press.needed("speed", press.it.speed, "m/s: the fastest that it moves.");
  press.publish(module, "Press", "It moves a kinematic body along a force, until that presses with the force.");

  Struct<Change> change;
  change.needed("time", change.it.time, "s.");
  change.keywords();
  change.member("velocity", change.it.velocity, "m/s.");
  change.member("spin", change.it.spin, "rad/s.");
  change.member("surface_velocity", change.it.surface_velocity, "m/s.");
  change.member("force", change.it.force, "N: that of a press, or a dynamic body's steady force.");
  change.publish(module, "Change", "An entry of a schedule. What it gives holds until a later one changes it.");

  Struct<Behaviour> behaviour;
  behaviour.keywords();
  behaviour.member("name", behaviour.it.name, "With one, it has a gauge.");
  behaviour.include(behaviour.it.during);
  behaviour.member("surface_velocity", behaviour.it.surface_velocity, "m/s, in its own axes, which makes it a belt.");
  behaviour.member("shake", behaviour.it.shake, "For a kinematic body.");
  behaviour.member("press", behaviour.it.press, "For a kinematic body, in place of a shake.");
  behaviour.member("schedule", behaviour.it.schedule, "In the order of time.");
  behaviour.publish(module, "Behaviour", "What a body or a plane does, and when it is in the world.");
}

template <class Id>
void change_behaviour(World& world, Id id, const Changes<Behaviour>& changes) {
  world.set_behaviour(id, changes.applied_to(world.behaviour(id)));
}

void bind_behaviours(const Class& type) {
  type.def("set_behaviour", {"id", members}, "Changes what is given of what a body does.", change_behaviour<BodyId>);
  type.def("set_plane_behaviour", {"plane", members_but("shake press")}, "The same for a plane.",
           change_behaviour<PlaneId>);
  type.def("behaviour", {"id"}, "What a body has still to do.",
           [](const World& world, BodyId id) { return world.behaviour(id); });
  type.def("plane_behaviour", {"plane"}, "The same for a plane.",
           [](const World& world, PlaneId id) { return world.behaviour(id); });

  Struct<Gauge> gauge;
  gauge.column("name", gauge.it.name);
  gauge.column("impulse", gauge.it.impulse);
  gauge.column("angular_impulse", gauge.it.angular_impulse);
  type.def(
      "gauges", {},
      "A row for each named body or plane: name, and the sums of impulse (N s) and angular_impulse (N m s) on it.\n"
      "The gain between two times, over the time between them, is the mean load.",
      [](const World& world) { return table_of(world.gauges()); });
}

}  // namespace

void bind_processes(nb::handle module) {
  const Class type = Class::of<World>();
  describe_during();
  bind_fills(module, type);
  bind_flows(module, type);
  bind_behaviour_records(module);
  bind_behaviours(type);
}

}  // namespace throng::python
