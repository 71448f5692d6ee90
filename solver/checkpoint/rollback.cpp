#include "solver/checkpoint/rollback.hpp"

#include <algorithm>
#include <utility>

#include "solver/checkpoint/body_pages.hpp"
#include "solver/checkpoint/checkpoint.hpp"
#include "solver/checkpoint/sections.hpp"
#include "solver/checkpoint/world_sections.hpp"

namespace throng::detail {

struct WorldCopy {
  BodyPages bodies;
  Islands::Memento islands;
  UsualSubstep usual_substep;
  Processes processes;
  std::vector<std::byte> bytes{};
  SharedParts shared{};
};

namespace {

void write_unshared_parts(ByteWriter& out, const Simulation& world) {
  write_settings(out, world.settings);
  write_clock(out, world);
  world.materials.save(out);
  write_planes(out, world);
  world.ships.save(out);
  world.methods.save(out, world.bodies);
  world.broad_phase.save(out, world.bodies);
  world.contact_cache.save(out, world.bodies, Team());
  world.contacts.save(out, world.bodies);
  world.report.save(out);
  world.moved.save(out, world.bodies);
  world.events.save(out);
  write_joints(out, world);
  world.sensors.save(out);
}

void read_unshared_parts(ByteReader& in, Simulation& world, const Machine& machine) {
  read_settings(in, world);
  read_clock(in, world);
  world.materials.load(in);
  read_planes(in, world);
  world.ships.load(in, world.bodies, world.steps_taken, world.contacts.record.dt);
  world.methods.load(in, world.bodies);
  world.broad_phase.load(in, world, machine);
  world.contact_cache.load(in, world.bodies, nullptr);
  world.contacts.load(in, world.bodies);
  world.report.load(in, world.bodies);
  world.moved.load(in, world.bodies);
  world.events.load(in);
  read_joints(in, world);
  world.sensors.load(in, world.bodies, world.records);
  in.finish();
}

void swap_bodies(Simulation& a, Simulation& b) noexcept {
  std::swap(a.bodies, b.bodies);
  std::swap(a.records, b.records);
  std::swap(a.shapes, b.shapes);
}

}  // namespace

std::shared_ptr<const WorldCopy> copy_world(Simulation& world) {
  auto copy = std::make_shared<WorldCopy>(
      WorldCopy{BodyPages(world), world.islands.memento(), world.usual_substep, world.processes});
  copy->bytes.reserve(4096 + 128 * world.broad_phase.pair_count());  // A guess, which spares a crowd much copying.
  ByteWriter out(copy->bytes, copy->shared);
  write_unshared_parts(out, world);
  if (!out.all_finite()) throw Error("rollback point: the world cannot be saved, since a number has overflowed");
  out.finish();
  return copy;
}

std::unique_ptr<Simulation> roll_world_back(const WorldCopy& copy, Simulation& old) {
  auto made = std::make_unique<Simulation>(WorldSettings{.threads = 1, .isa = old.settings.isa});
  Simulation& world = *made;
  world.processes = copy.processes;
  world.processes.gauges.forget_sleeping_loads();
  world.drives = world.processes.drives();
  // A table never loses a column, so one with other columns is left behind.
  const bool keeps_table = copy.bodies.fits(old.bodies);
  Simulation& donor = keeps_table ? old : world;
  const BodyPages present(donor);
  copy.bodies.make_room_in(donor, present);

  if (keeps_table) swap_bodies(world, old);
  copy.bodies.write_over(present, world);
  copy.bodies.undeform(world);
  try {
    ByteReader in(copy.bytes, format_version, copy.shared);
    read_unshared_parts(in, world, old.machine);
    old.islands.roll_back(copy.islands, world.bodies);
  } catch (...) {
    if (keeps_table) {
      swap_bodies(world, old);
      present.write_over(copy.bodies, old);
    }
    throw;
  }

  copy.bodies.hold_shapes(present, world.shapes);
  world.usual_substep = copy.usual_substep;
  std::swap(world.islands, old.islands);
  world.query_index.take_over(old.query_index, world.broad_phase.resting(), world.bodies);
  take_threads_and_scratch(world, old);
  return made;
}

}  // namespace throng::detail
