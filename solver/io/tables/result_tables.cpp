// Writes the state table and the contacts table.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <optional>
#include <vector>

#include <throng/io.hpp>

#include "core/algebra.hpp"
#include "solver/io/exact_number.hpp"
#include "solver/io/merged_lines.hpp"
#include "solver/io/output_file.hpp"
#include "solver/world/world_part.hpp"

namespace throng::io {
namespace {

void write_merged(const std::filesystem::path& file, const detail::Team& team, std::string_view header,
                  const SortedLines& lines) {
  std::optional<OutputFile> table;
  const auto write = [&](std::string_view line) {
    if (table) table->write(line);
  };
  if (team.leads()) table.emplace(file);
  write(header);
  merge_lines(team, lines, write);
  if (table) table->commit();
}

void append_state_row(std::string& text, const BodyColumns& bodies, std::size_t row) {
  // Floats are written as doubles, so that they are exact for a reader of either precision.
  const Vec3d x = bodies.positions[row];
  const Quatd q = detail::cast<double>(bodies.orientations[row]);
  const Vec3d v = bodies.velocities[row];
  const Vec3d w = detail::cast<double>(bodies.spins[row]);
  append_line(text, ',', bodies.ids[row].index, x.x, x.y, x.z, q.w, q.x, q.y, q.z, v.x, v.y, v.z, w.x, w.y, w.z);
}

void append_contact_row(std::string& text, const Contact& contact, double dt) {
  const std::int64_t b = contact.plane ? -1 - std::int64_t{contact.plane->index} : std::int64_t{contact.b.index};
  const Vec3d& x = contact.point;
  const Vec3d& n = contact.normal;
  const Vec3d f = dt > 0 ? contact.impulse / dt : Vec3d{};
  append_line(text, ',', contact.a.index, b, x.x, x.y, x.z, n.x, n.y, n.z, contact.depth, f.x, f.y, f.z);
}

/// It rises as pairs do, which puts a body's planes after its other partners. No index reaches 2^31.
std::uint64_t sort_key_of(const ContactPair& pair) {
  return std::uint64_t{pair.a.index} << 32U | (pair.plane ? 1U << 31U | pair.plane->index : pair.b.index);
}

}  // namespace

void write_state(const std::filesystem::path& file, const World& world) {
  const detail::Team team = detail::WorldPart(world).team();
  team.together([&] {
    const BodyColumns bodies = world.bodies();
    std::vector<std::size_t> rows(bodies.size());
    std::iota(rows.begin(), rows.end(), std::size_t{0});
    std::ranges::sort(rows, {}, [&](std::size_t row) { return bodies.ids[row].index; });
    write_merged(file, team, "id,x,y,z,qw,qx,qy,qz,vx,vy,vz,wx,wy,wz\n",
                 {rows.size(), [&](std::size_t i) { return bodies.ids[rows[i]].index; },
                  [&](std::size_t i, std::string& text) { append_state_row(text, bodies, rows[i]); }});
  });
}

void write_contacts(const std::filesystem::path& file, const World& world, double dt) {
  if (!std::isfinite(dt) || dt < 0) throw InputError(file.string(), "dt must be finite and not negative");
  const detail::Team team = detail::WorldPart(world).team();
  team.together([&] {
    const std::span<const Contact> contacts = world.contacts();
    write_merged(file, team, "a,b,x,y,z,nx,ny,nz,depth,fx,fy,fz\n",
                 {contacts.size(), [&](std::size_t i) { return sort_key_of(contacts[i]); },
                  [&](std::size_t i, std::string& text) { append_contact_row(text, contacts[i], dt); }});
  });
}

}  // namespace throng::io
