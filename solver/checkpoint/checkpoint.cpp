// World: saving and restoring.
#include "solver/checkpoint/checkpoint.hpp"

#include <utility>

#include <throng/world.hpp>

#include "core/float_mode.hpp"
#include "solver/checkpoint/sections.hpp"

namespace throng {
namespace detail {

void Checkpoint::save(const Simulation& world, std::vector<std::byte>& bytes) {
  // A guess, which spares a crowd the copying of a buffer that grows.
  if (bytes.capacity() == 0)
    bytes.reserve(4096 + 200 * std::size_t{world.bodies.size()} + 64 * world.broad_phase_.pair_count());
  const ShapeList shapes(world);
  SectionWriter writer = SectionWriter::begin(bytes);
  const auto write = [&](Section section, auto function, const auto&... more) {
    writer.write(section, [&](ByteWriter& out) { function(out, world, more...); });
  };
  write(Section::settings, write_settings);
  write(Section::clock, write_clock);
  write(Section::materials, write_materials);
  write(Section::planes, write_planes);
  writer.write(Section::shapes, [&](ByteWriter& out) { shapes.write(out); });
  write(Section::slots, write_slots);
  write(Section::bodies, write_bodies, shapes);
  write(Section::loads, write_loads);
  write(Section::stillness, write_stillness);
  write(Section::ships, write_ships);
  write(Section::methods, write_methods);
  write(Section::search_order, write_search_order);
  write(Section::history, write_history);
  write(Section::islands, write_islands);
  write(Section::touches, write_touches);
  write(Section::events, write_events);
  writer.seal();
}

std::unique_ptr<Simulation> Checkpoint::restore(std::span<const std::byte> bytes, Simulation& old) {
  const SectionReader reader(bytes);
  auto world = std::make_unique<Simulation>(WorldSettings{.threads = 1, .isa = old.settings.isa});
  const auto read = [&](Section section, auto function, const auto&... more) {
    reader.read(section, [&](ByteReader& in) { function(in, *world, more...); });
  };
  std::vector<StoredShape> shapes;
  Column<Touch> touches;
  read(Section::settings, read_settings);
  read(Section::clock, read_clock);
  read(Section::materials, read_materials);
  read(Section::planes, read_planes);
  reader.read(Section::shapes, [&](ByteReader& in) { shapes = ShapeList(old).read(in); });
  read(Section::slots, read_slots);
  read(Section::bodies, read_bodies, shapes);
  read(Section::loads, read_loads);
  read(Section::stillness, read_stillness);
  read(Section::ships, read_ships);
  read(Section::methods, read_methods);
  read(Section::search_order, read_search_order, old.machine);
  read(Section::history, read_history);
  read(Section::islands, read_islands);
  reader.read(Section::touches, [&](ByteReader& in) { touches = read_touches(in, *world); });
  read(Section::events, read_events);

  // Nothing throws from here on. With the old scratch, the step after a rollback touches little new memory.
  world->settings.threads = old.settings.threads;
  std::swap(world->machine, old.machine);
  std::swap(world->solver_, old.solver_);
  std::swap(world->narrow_phases_, old.narrow_phases_);
  std::swap(world->broad_phase_.pairs_, old.broad_phase_.pairs_);
  world->solver_.restore_touches(std::move(touches));
  return world;
}

}  // namespace detail

std::vector<std::byte> World::save() const {
  std::vector<std::byte> bytes;
  save(bytes);
  return bytes;
}

void World::save(std::vector<std::byte>& bytes) const {
  const detail::StandardFloatMode mode;
  detail::Checkpoint::save(*simulation_, bytes);
}

void World::restore(std::span<const std::byte> bytes) {
  const detail::StandardFloatMode mode;
  simulation_ = detail::Checkpoint::restore(bytes, *simulation_);
}

}  // namespace throng
