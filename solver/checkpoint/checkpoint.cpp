#include "solver/checkpoint/checkpoint.hpp"

#include <utility>

#include "solver/checkpoint/sections.hpp"
#include "solver/checkpoint/world_sections.hpp"

namespace throng::detail {

void save_world(const Simulation& world, std::vector<std::byte>& bytes) {
  const BodyTable& bodies = world.bodies;
  // A guess, which spares a crowd the copying of a buffer that grows.
  if (bytes.capacity() == 0)
    bytes.reserve(4096 + 200 * std::size_t{bodies.size()} + 64 * world.broad_phase.pair_count());
  const ShapeList shapes(world);
  SectionWriter writer = SectionWriter::begin(bytes);
  writer.write(Section::settings, [&](ByteWriter& out) { write_settings(out, world.settings); });
  writer.write(Section::clock, [&](ByteWriter& out) { write_clock(out, world); });
  writer.write(Section::materials, [&](ByteWriter& out) { world.materials.save(out); });
  writer.write(Section::planes, [&](ByteWriter& out) { write_planes(out, world); });
  writer.write(Section::shapes, [&](ByteWriter& out) { shapes.write(out); });
  writer.write(Section::slots, [&](ByteWriter& out) { bodies.save_slots(out); });
  writer.write(Section::bodies, [&](ByteWriter& out) { write_bodies(out, world, shapes); });
  writer.write(Section::loads, [&](ByteWriter& out) { write_loads(out, bodies); });
  writer.write(Section::sleep_timers, [&](ByteWriter& out) { write_sleep_timers(out, bodies); });
  writer.write(Section::ships, [&](ByteWriter& out) { world.ships.save(out); });
  writer.write(Section::methods, [&](ByteWriter& out) {
    write_pace(out, world);
    world.methods.save(out, bodies);
  });
  writer.write(Section::search_order, [&](ByteWriter& out) { world.broad_phase.save(out, bodies); });
  writer.write(Section::contact_cache, [&](ByteWriter& out) { world.contact_cache.save(out, bodies); });
  writer.write(Section::islands, [&](ByteWriter& out) { world.islands.save(out); });
  writer.write(Section::touches, [&](ByteWriter& out) {
    world.contacts.save(out, bodies);
    world.report.save(out);
    world.moved.save(out, bodies);
  });
  writer.write(Section::events, [&](ByteWriter& out) { world.events.save(out); });
  writer.write(Section::processes, [&](ByteWriter& out) { write_processes(out, world.processes, shapes); });
  writer.write(Section::joints, [&](ByteWriter& out) { write_joints(out, world); });
  writer.write(Section::sensors, [&](ByteWriter& out) { world.sensors.save(out); });
  writer.seal();
}

std::unique_ptr<Simulation> load_world(std::span<const std::byte> bytes, Simulation& old) {
  const SectionReader reader(bytes);
  auto loaded = std::make_unique<Simulation>(WorldSettings{.threads = 1, .isa = old.settings.isa});
  Simulation& world = *loaded;
  BodyTable& bodies = world.bodies;
  std::vector<StoredShape> shapes;
  reader.read(Section::settings, [&](ByteReader& in) { read_settings(in, world); });
  reader.read(Section::clock, [&](ByteReader& in) { read_clock(in, world); });
  reader.read(Section::materials, [&](ByteReader& in) { world.materials.load(in); });
  reader.read(Section::planes, [&](ByteReader& in) { read_planes(in, world); });
  reader.read(Section::shapes, [&](ByteReader& in) { shapes = ShapeList(old).read(in); });
  reader.read(Section::slots, [&](ByteReader& in) { bodies.load_slots(in); });
  reader.read(Section::bodies, [&](ByteReader& in) { read_bodies(in, world, shapes); });
  reader.read(Section::loads, [&](ByteReader& in) { read_loads(in, bodies); });
  reader.read(Section::sleep_timers, [&](ByteReader& in) { read_sleep_timers(in, bodies); });
  reader.read(Section::ships,
              [&](ByteReader& in) { world.ships.load(in, bodies, world.steps_taken, world.contacts.record.dt); });
  reader.read(Section::methods, [&](ByteReader& in) {
    read_pace(in, world);
    world.methods.load(in, bodies);
  });
  reader.read(Section::search_order, [&](ByteReader& in) { world.broad_phase.load(in, world, old.machine); });
  reader.read(Section::contact_cache, [&](ByteReader& in) { world.contact_cache.load(in, bodies); });
  reader.read(Section::islands, [&](ByteReader& in) { world.islands.load(in, bodies); });
  reader.read(Section::touches, [&](ByteReader& in) {
    world.contacts.load(in, bodies);
    world.report.load(in, bodies);
    world.moved.load(in, bodies);
  });
  reader.read(Section::events, [&](ByteReader& in) { world.events.load(in); });
  reader.read(Section::processes, [&](ByteReader& in) { read_processes(in, world, shapes); });
  reader.read(Section::joints, [&](ByteReader& in) { read_joints(in, world); });
  reader.read(Section::sensors, [&](ByteReader& in) { world.sensors.load(in, bodies, world.records); });
  take_threads_and_scratch(world, old);
  return loaded;
}

void take_threads_and_scratch(Simulation& world, Simulation& old) noexcept {
  world.settings.threads = old.settings.threads;
  world.settings.jobs = old.settings.jobs;
  world.settings.ranks = old.settings.ranks;
  std::swap(world.machine, old.machine);
  std::swap(world.own_workspace, old.own_workspace);
  world.contacts.take_memory(old.contacts);
}

}  // namespace throng::detail
