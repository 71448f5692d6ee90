// World: what a step leaves to be read.
#include "solver/python/api/api.hpp"

namespace throng::python {
namespace {

/// What a `Contact` and a `Hit` have in common.
template <class Point>
void describe_point(Struct<Point>& point) {
  point.template include<ContactPair>(point.it);
  point.column("point", point.it.point);
  point.column("normal", point.it.normal);
  point.column("impulse", point.it.impulse);
  point.column("material_a", point.it.material_a);
  point.column("material_b", point.it.material_b);
  point.column("part_a", point.it.part_a);
  point.column("part_b", point.it.part_b);
}

void bind_contacts(const Class& type) {
  Struct<ContactPair> pair;
  pair.column("a", pair.it.a);
  pair.column("b", pair.it.b);
  pair.column("plane", pair.it.plane);

  Struct<Contact> contact;
  describe_point(contact);
  contact.column("depth", contact.it.depth);
  contact.column("sliding", contact.it.sliding);
  contact.column("colliding", contact.it.colliding);
  type.def(
      "contacts", {"id=None"},
      "A row for each point that touched in the last step, or for those of one body.\n\n"
      "The columns are a, b and plane (one of the last two is -1), point (m), normal (towards a), impulse (N s on a:\n"
      "divide by last_dt for the force), material_a, material_b, part_a, part_b, depth (m), sliding and colliding.",
      [](const World& world, std::optional<BodyId> id) {
        return id ? table_of(world.contacts(*id)) : table_of(without_gil([&] { return world.contacts(); }));
      });
  type.def("touching_pairs", {}, "The number of pairs in contacts(), found without building the list.",
           [](const World& world) { return world.touching_pairs(); });
  type.def("moved_bodies", {}, "The ids of the bodies that the last step moved, in no set order.",
           [](const World& world) { return std::vector(world.moved_bodies().begin(), world.moved_bodies().end()); });
  type.def("bodies_in", {"sensor"}, "The ids of the bodies that were in a sensor at the end of the last step.",
           [](const World& world, BodyId sensor) { return world.bodies_in(sensor); });
}

void bind_events(const Class& type) {
  Struct<Hit> hit;
  describe_point(hit);
  hit.column("speed", hit.it.speed);

  Struct<BrokenJoint> broken;
  broken.column("id", broken.it.id);
  broken.column("a", broken.it.a);
  broken.column("b", broken.it.b);
  broken.column("force", broken.it.force);
  broken.column("torque", broken.it.torque);

  Struct<SensorPair> sensed;
  sensed.column("sensor", sensed.it.sensor);
  sensed.column("body", sensed.it.body);

  type.def(
      "events", {}, "What changed in the last step. Those of contacts need the setting events=True.",
      [](const World& world) -> Object<"Events"> {
        const Events events = world.events();
        const auto of = [](const auto& rows) { return table_of(rows).object; };
        return {in_package("_tables", "Events")(of(events.began), of(events.ended), of(events.hits), of(events.broken),
                                                of(events.entered), of(events.left))};
      });
}

void bind_totals(nb::handle module, const Class& type) {
  Struct<Totals> totals;
  totals.keywords();
  totals.member("mass", totals.it.mass, "kg.");
  totals.member("kinetic_energy", totals.it.kinetic_energy, "J, of motion and spin.");
  totals.member("potential_energy", totals.it.potential_energy, "J, in gravity, zero at the origin.");
  totals.member("momentum", totals.it.momentum, "kg m/s.");
  totals.member("angular_momentum", totals.it.angular_momentum, "kg m^2/s, about the origin.");
  totals.publish(module, "Totals", "Sums over the dynamic bodies.");
  type.def("totals", {}, "Mass, energy and momentum.", [](const World& world) { return world.totals(); });

  Struct<OverlapStatistics> overlap;
  overlap.member("mean", overlap.it.mean, "Over the pairs that touch.");
  overlap.member("p99", overlap.it.p99, "The 99th percentile.");
  overlap.member("max", overlap.it.max, "The deepest.");
  overlap.publish(module, "OverlapStatistics", "The depth of each pair, as a share of its thinner body's thickness.");
  type.def("overlap_statistics", {}, "How deep the pairs that touch overlap.",
           [](const World& world) { return world.overlap_statistics(); });
}

/// With phases of its own, since those of a `StepStatistics` lie in its world.
struct KeptStatistics {
  StepStatistics counts;
  std::map<std::string, double> phases;
};

void bind_statistics(nb::handle module, const Class& type) {
  Struct<KeptStatistics> statistics;
  const StepStatistics& it = statistics.it.counts;
  statistics.keywords();
  statistics.member("awake_bodies", it.awake_bodies, "The bodies that it moved.");
  statistics.member("candidate_pairs", it.candidate_pairs, "The pairs that the broad phase passed on.");
  statistics.member("substeps", it.substeps, "The most that any body took.");
  statistics.member("rounds", it.rounds, "The most rounds of collision detection that any body took.");
  statistics.member("overlap", it.overlap, "The deepest among the awake bodies, as a share of thickness.");
  statistics.member("limited", it.limited, "Whether max_substeps kept some group from the substeps that it needed.");
  statistics.member("phases", statistics.it.phases, "s of wall time, by names that may change between versions.");
  statistics.member("parallel_seconds", it.parallel_seconds, "s of that time which threads can share.");
  statistics.publish(module, "StepStatistics", "The size and cost of a step.");
  type.def("statistics", {}, "Those of the last step.", [](const World& world) {
    KeptStatistics kept{world.statistics(), {}};
    for (const auto& [name, seconds] : std::exchange(kept.counts.phases, {})) kept.phases.emplace(name, seconds);
    return kept;
  });
}

}  // namespace

void bind_reports(nb::handle module) {
  const Class type = Class::of<World>();
  bind_contacts(type);
  bind_events(type);
  bind_totals(module, type);
  bind_statistics(module, type);
}

}  // namespace throng::python
