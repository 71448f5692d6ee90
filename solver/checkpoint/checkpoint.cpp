#include "solver/checkpoint/checkpoint.hpp"

#include <utility>

#include "core/float_mode.hpp"
#include "solver/checkpoint/funnel.hpp"
#include "solver/checkpoint/rank_limits.hpp"
#include "solver/checkpoint/sections.hpp"
#include "solver/checkpoint/streams.hpp"
#include "solver/checkpoint/world_sections.hpp"

namespace throng::detail {
namespace {

class BytesInMemory final : public ByteSource {
 public:
  explicit BytesInMemory(std::span<const std::byte> bytes) : bytes_(bytes) {}

  [[nodiscard]] std::uint64_t size() const override { return bytes_.size(); }
  std::span<const std::byte> view(std::uint64_t first, std::size_t /*least*/) override { return bytes_.subspan(first); }

 private:
  std::span<const std::byte> bytes_;
};

void write_sections(SectionWriter& writer, const Simulation& world, const ShapeList& shapes) {
  const BodyTable& bodies = world.bodies;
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
  writer.write(Section::contact_cache,
               [&](ByteWriter& out) { world.contact_cache.save(out, bodies, world.machine.team); });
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
}

void read_methods(const SectionReader& reader, Simulation& world) {
  bool has_soft_bodies = false;
  reader.read(Section::methods, [&](ByteReader& in) {
    read_pace(in, world);
    if (world.spread == nullptr) {
      world.methods.load(in, world.bodies);
      return;
    }
    // No other method has a state. To load a soft body would need its row.
    has_soft_bodies = in.count(1) > 0;
    if (has_soft_bodies) in.skip(in.remaining());
  });
  if (has_soft_bodies) world.require_alone(Subject("checkpoint"), "a soft body of method shape_matching");
}

/// All but the settings. `old` lends its threads, and any shapes that it has.
void read_sections(const SectionReader& reader, Simulation& world, const Simulation& old) {
  BodyTable& bodies = world.bodies;
  std::vector<StoredShape> shapes;
  reader.read(Section::clock, [&](ByteReader& in) { read_clock(in, world); });
  reader.read(Section::materials, [&](ByteReader& in) { world.materials.load(in); });
  reader.read(Section::planes, [&](ByteReader& in) { read_planes(in, world); });
  reader.read(Section::shapes, [&](ByteReader& in) { shapes = ShapeList(old).read(in); });
  reader.read(Section::slots, [&](ByteReader& in) { bodies.load_slots(in); });
  reader.read(Section::bodies, [&](ByteReader& in) { read_bodies(in, world, shapes); });
  check_ranks_allow_bodies(world);
  reader.read(Section::loads, [&](ByteReader& in) { read_loads(in, bodies); });
  reader.read(Section::sleep_timers, [&](ByteReader& in) { read_sleep_timers(in, bodies); });
  reader.read(Section::ships,
              [&](ByteReader& in) { world.ships.load(in, bodies, world.steps_taken, world.contacts.record.dt); });
  read_methods(reader, world);
  reader.read(Section::search_order, [&](ByteReader& in) { world.broad_phase.load(in, world, old.machine); });
  reader.read(Section::contact_cache, [&](ByteReader& in) { world.contact_cache.load(in, bodies, world.spread); });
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
}

SectionWriter write_unsealed(const Simulation& world, std::vector<std::byte>& bytes) {
  // A guess, which spares a crowd the copying of a buffer that grows.
  if (bytes.capacity() == 0)
    bytes.reserve(4096 + 200 * std::size_t{world.bodies.size()} + 64 * world.broad_phase.pair_count());
  SectionWriter writer = SectionWriter::begin(bytes);
  write_sections(writer, world, ShapeList(world));
  return writer;
}

}  // namespace

void save_world(const Simulation& world, std::vector<std::byte>& bytes) { write_unsealed(world, bytes).seal(); }

void write_checkpoint(const Simulation& world, FunctionRef<ByteWriter&> write_scene, ByteOutput output) {
  const StandardFloatMode mode;
  if (world.spread == nullptr) {
    std::vector<std::byte> bytes;
    SectionWriter writer = write_unsealed(world, bytes);
    writer.write(Section::scene, write_scene);
    writer.seal();
    output(bytes);
    return;
  }
  world.check_whole();
  const ShapeList shapes(world);
  const auto write_all = [&](SectionWriter& writer) {
    write_sections(writer, world, shapes);
    writer.write(Section::scene, write_scene);
  };
  write_through_first_rank(world.machine.team, write_all, output);
}

std::unique_ptr<Simulation> load_world(std::span<const std::byte> bytes, Simulation& old) {
  BytesInMemory source(bytes);
  const SectionReader reader(source);
  auto world = std::make_unique<Simulation>(WorldSettings{.threads = 1, .isa = old.settings.isa});
  reader.read(Section::settings, [&](ByteReader& in) { read_settings(in, *world); });
  read_sections(reader, *world, old);
  take_threads_and_scratch(*world, old);
  return world;
}

bool read_checkpoint(const SectionReader& reader, Simulation& world) {
  const StandardFloatMode mode;
  reader.read(Section::settings, [&](ByteReader& in) { read_settings(in, world); });
  const bool turns_sleep_off = world.spread != nullptr && std::exchange(world.settings.sleep, false);
  check_ranks_allow_sections(reader, world);
  read_sections(reader, world, world);
  check_ranks_allow_plans(world);
  if (turns_sleep_off) world.disturb_all();
  return turns_sleep_off;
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
