#include "solver/step/confinement.hpp"

#include <algorithm>

#include "core/tuning/pace.hpp"
#include "solver/contacts/contact_view.hpp"

namespace throng::detail {

bool Confinement::Bed::is_held_by(const Walls& walls, double width) const {
  return aspect(width) > tuning::confined_aspect && walls.area > tuning::least_wall_cover * volume / width &&
         aspect(width) * walls.friction > tuning::confining_friction * walls.area;
}

void Confinement::choose_crowds(const RoundGroups& groups) {
  bed_of_group_.assign(groups.count(), 0);
  groups.for_each_run(
      [&](std::uint32_t group, std::uint32_t first, std::uint32_t end) { bed_of_group_[group] += end - first; });
  std::uint32_t beds = 0;
  for (std::uint32_t& size_then_bed : bed_of_group_)
    size_then_bed = size_then_bed < tuning::least_crowd ? no_bed : beds++;
  beds_.assign(beds, {});
}

void Confinement::add_bodies(const Piece& round, const RoundGroups& groups, const Frame<double>& frame) {
  const BodyTable& bodies = round.population.bodies;
  groups.for_each_run([&](std::uint32_t group, std::uint32_t first, std::uint32_t end) {
    if (bed_of_group_[group] == no_bed) return;
    Bed bed = beds_[bed_of_group_[group]];  // A copy can stay in registers.
    for (std::uint32_t row = bodies.first_awake() + first; row < bodies.first_awake() + end; ++row) {
      if (!bodies.tag[row].dynamic()) continue;
      const Vec3d centre = frame.to_local(get(bodies.position, row));
      const double size = bodies.colliders[row].size;
      bed.volume += 8 * size * size * size;
      bed.y = {min(bed.y.low, centre.y - size), max(bed.y.high, centre.y + size)};
      bed.z = {min(bed.z.low, centre.z - size), max(bed.z.high, centre.z + size)};
    }
    beds_[bed_of_group_[group]] = bed;
  });
}

void Confinement::add_walls(const Piece& round, const RoundGroups& groups, const Frame<float>& frame) {
  for (std::size_t tile = 0; tile < tiles_for(round.state.body_count); ++tile) {
    for_each_contact(round.state.tiles[tile], [&](const ContactView& contact) {
      const bool a_moves = Tag(contact.pair.name_a).dynamic();
      if (a_moves && Tag(contact.pair.name_b).dynamic()) return;
      const std::uint32_t body = a_moves ? contact.pair.a : contact.pair.b;
      if (body >= round.state.body_count || bed_of_group_[groups.of(body)] == no_bed) return;
      const Vec3f normal = abs(frame.to_local(contact.normal));
      if (normal.x > tuning::wall_slope) return;
      Bed& bed = beds_[bed_of_group_[groups.of(body)]];
      Walls& walls = normal.y > normal.z ? bed.across_y : bed.across_z;
      const float thickness = 2 * size_for(contact.pair.grip.speed_scale);
      walls.area += thickness * thickness;
      walls.friction += thickness * thickness * contact.pair.grip.static_friction;
    });
  }
}

void Confinement::find(const Piece& round, RoundGroups& groups) {
  confined_.clear();
  const float gravity = length(round.terms.gravity);
  if (gravity == 0 || round.state.body_count < tuning::least_crowd) return;
  groups.find(round);
  choose_crowds(groups);
  if (beds_.empty()) return;

  const Frame<float> frame = contact_basis(round.terms.gravity / gravity);
  add_bodies(round, groups, {cast<double>(frame.x), cast<double>(frame.y), cast<double>(frame.z)});
  const auto is_narrow = [](const Bed& bed) {
    return bed.aspect(std::min(bed.y.width(), bed.z.width())) > tuning::confined_aspect;
  };
  if (std::ranges::none_of(beds_, is_narrow)) return;

  add_walls(round, groups, frame);
  for (std::uint32_t& place : bed_of_group_) {
    if (place == no_bed) continue;
    const Bed& bed = beds_[place];
    if (!bed.is_held_by(bed.across_y, bed.y.width()) && !bed.is_held_by(bed.across_z, bed.z.width())) place = no_bed;
  }
  if (std::ranges::count(bed_of_group_, no_bed) == groups.count()) return;
  for (const std::uint32_t group : groups.by_body()) confined_.push_back(bed_of_group_[group] != no_bed);
}

}  // namespace throng::detail
