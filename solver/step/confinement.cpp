#include "solver/step/confinement.hpp"

#include <algorithm>
#include <functional>

#include "core/tuning/pace.hpp"
#include "solver/contacts/contact_view.hpp"

namespace throng::detail {

bool Confinement::Bed::is_held_by(const Walls& walls, double width) const {
  return aspect(width) > tuning::confined_aspect && walls.area > tuning::least_wall_cover * volume / width &&
         aspect(width) * walls.friction > tuning::confining_friction * walls.area;
}

void Confinement::choose_crowds(const RoundGroups& groups) {
  groups.measure(sizes_);
  crowds_.reset(groups);
  for (std::uint32_t group = 0; group < groups.count(); ++group) {
    if (sizes_[group] >= tuning::least_crowd) crowds_.choose(group);
  }
}

void Confinement::add_bodies(const Piece& round, const RoundGroups& groups, const Frame<double>& frame) {
  const BodyTable& bodies = round.population.bodies;
  beds_.reset(crowds_);
  groups.for_each_run([&](std::uint32_t group, std::uint32_t first, std::uint32_t end) {
    if (crowds_.place_of(group) == ChosenGroups::no_place) return;
    Bed& sum = beds_.part(crowds_.place_of(group), first / tile_size);
    Bed bed = sum;  // A copy can stay in registers.
    for (std::uint32_t row = bodies.first_awake() + first; row < bodies.first_awake() + end; ++row) {
      if (!bodies.tag[row].dynamic()) continue;
      const Vec3d centre = frame.to_local(get(bodies.position, row));
      const double size = bodies.colliders[row].size;
      bed += {8 * size * size * size, {centre.y - size, centre.y + size}, {centre.z - size, centre.z + size}};
    }
    sum = bed;
  });
  beds_.finish();
}

void Confinement::add_walls(const Piece& round, const Frame<float>& frame) {
  sides_.reset(crowds_);
  for (const std::uint32_t tile : tiles_of(round.state.own).items()) {
    for_each_contact(round.state.tiles[tile], [&](const ContactView& contact) {
      const bool a_moves = Tag(contact.pair.name_a).dynamic();
      if (a_moves && Tag(contact.pair.name_b).dynamic()) return;
      const std::uint32_t body = a_moves ? contact.pair.a : contact.pair.b;
      if (body >= round.state.body_count || crowds_.place_of_body(body) == ChosenGroups::no_place) return;
      const Vec3f normal = abs(frame.to_local(contact.normal));
      if (normal.x > tuning::wall_slope) return;
      Sides& sides = sides_.part(crowds_.place_of_body(body), tile);
      Walls& walls = normal.y > normal.z ? sides.across_y : sides.across_z;
      const float thickness = 2 * size_for(contact.pair.grip.speed_scale);
      walls.area += thickness * thickness;
      walls.friction += thickness * thickness * contact.pair.grip.static_friction;
    });
  }
  sides_.finish();
}

void Confinement::find(const Piece& round, RoundGroups& groups) {
  confined_.clear();
  const float gravity = length(round.terms.gravity);
  if (gravity == 0 || round.state.body_count < tuning::least_crowd) return;
  groups.find(round);
  choose_crowds(groups);

  const Frame<float> frame = contact_basis(round.terms.gravity / gravity);
  add_bodies(round, groups, {cast<double>(frame.x), cast<double>(frame.y), cast<double>(frame.z)});
  const auto is_narrow = [](const Bed& bed) {
    return bed.aspect(std::min(bed.y.width(), bed.z.width())) > tuning::confined_aspect;
  };
  if (!round.machine.team.any(std::ranges::any_of(beds_.all(), is_narrow))) return;

  add_walls(round, frame);
  held_.resize(crowds_.count());
  for (std::uint32_t place = 0; place < crowds_.count(); ++place) {
    const Bed& bed = beds_[place];
    held_[place] =
        bed.is_held_by(sides_[place].across_y, bed.y.width()) || bed.is_held_by(sides_[place].across_z, bed.z.width());
  }
  if (std::ranges::none_of(held_, std::identity{})) return;
  round.machine.halo.fit(confined_, round.state.body_count, round.state.own);
  round.machine.halo.for_each_known(round.state.own, [&](std::uint32_t body) {
    const std::uint32_t place = crowds_.place_of_body(body);
    confined_[body] = place != ChosenGroups::no_place && held_[place];
  });
}

}  // namespace throng::detail
