#include "bench/command/wall_watch.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <optional>
#include <utility>

#include "core/algebra.hpp"
#include "solver/bodies/periodic_cell.hpp"
#include "solver/shapes/shape_tools.hpp"

namespace throng::bench {
namespace {

using detail::cast;
using detail::WorldPart;

constexpr auto six_ways = std::to_array<Vec3d>({{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}});

Vec3d place_of(const Vec3f& mark, const BodyColumns& bodies, std::size_t row) {
  if (mark == Vec3f{}) return bodies.positions[row];
  return bodies.positions[row] + cast<double>(rotate(bodies.orientations[row], mark));
}

Vec3d seen_from(const BodyDefinition& wall, const Vec3d& point) {
  return detail::frame_of(wall.orientation).to_local(point - wall.position);
}

/// A cut that is flush with a face of a field leaves a skin, which stops a ray and no body.
bool is_mere_skin(const BodyDefinition& wall, const Vec3d& hit, const Vec3d& end) {
  const Field* field = std::get_if<Field>(&wall.shape);
  if (field == nullptr) return false;
  for (int halvings = 0; halvings < 10; ++halvings) {
    const Vec3d point = seen_from(wall, hit + (end - hit) * std::ldexp(1, -halvings));
    if (field->distance(point) < -1e-5 * detail::length(point)) return false;
  }
  return true;
}

}  // namespace

WallWatch::WallWatch(const World& world)
    : walls_({.threads = 1, .isa = world.isa()}),
      periods_(detail::PeriodicCell(world.settings().periodic).periods()),
      has_flows_(!world.flows().empty()),
      is_shared_(world.settings().ranks != nullptr) {
  const WorldPart own(world);
  own.team().together([&] {
    copy_walls(own, Motion::fixed);
    if (walls_.bodies().size() > 0) end_legs(own, 0, false);
  });
}

void WallWatch::copy_walls(const WorldPart& own, Motion motion) {
  std::vector<BodyId> ids;
  std::ranges::copy_if(own.world().bodies().ids, std::back_inserter(ids),
                       [&](BodyId id) { return own.motion(id) == motion; });
  own.team().pool(ids);
  const detail::Visitors visitors = own.invite(ids);
  for (const BodyId id : ids) {
    BodyDefinition body = own.definition(id);
    if (body.sensor || own.world().behaviour(id).during != During{}) continue;
    body.material = {};
    walls_.add(body);
    originals_.push_back(id);
  }
}

bool WallWatch::stops(BodyId wall, const Mover& mover) const {
  const BodyId original = originals_[wall.index];
  return collide(mover.body.filter, walls_.definition(wall).filter) &&
         (!mover.world->contains(original) || mover.world->may_collide(mover.id, original));
}

WallWatch::Trail WallWatch::trail_of(const WorldPart& own, BodyId id, std::size_t row) {
  const BodyDefinition body = own.definition(id);
  // A point set can bend round a wall.
  if (body.motion != Motion::dynamic || body.sensor || std::holds_alternative<PointSet>(body.shape)) return {.id = id};
  const auto* compound = std::get_if<Compound>(&body.shape);
  const Vec3f mark =
      compound != nullptr ? cast<float>(compound->parts()[0].position - geometry::centre_of(body.shape)) : Vec3f{};
  const double width = 2 * geometry::reach_of(body.shape);
  return {place_of(mark, own.world().bodies(), row), mark, static_cast<float>(width > 0 ? width : resting_depth(body)),
          id};
}

WallWatch::Trail& WallWatch::trail_for(const WorldPart& own, BodyId id, std::size_t row) {
  const std::size_t place = place_of_trail(id, row);
  if (place >= trails_.size()) trails_.resize(place + 1);
  Trail& trail = trails_[place];
  if (trail.id != id) trail = trail_of(own, id, row);
  return trail;
}

void WallWatch::move_trails(const WorldPart& own) {
  if (!is_shared_) return;
  const std::span<const BodyId> ids = own.world().bodies().ids;
  std::vector<Trail> strays;
  for (std::size_t row = 0; row < trails_.size(); ++row) {
    const bool is_in_place = row < ids.size() && trails_[row].id == ids[row];
    if (!is_in_place && own.world().contains(trails_[row].id)) strays.push_back(std::exchange(trails_[row], {}));
  }
  trails_.resize(ids.size());
  if (!own.team().any(!strays.empty())) return;

  const auto settle = [&](const Trail& trail) {
    const std::optional<std::size_t> row = own.row(trail.id);
    if (row) trails_[*row] = trail;
    return row.has_value();
  };
  std::erase_if(strays, settle);
  std::vector<BodyId> gone(strays.size());
  std::ranges::transform(strays, gone.begin(), &Trail::id);
  const std::vector<std::size_t> owners = own.owners_of(gone);
  std::vector<std::vector<Trail>> lists(own.team().size());
  for (std::size_t i = 0; i < strays.size(); ++i) lists[owners[i]].push_back(strays[i]);
  for (const std::vector<Trail>& list : own.team().deal(std::move(lists))) std::ranges::for_each(list, settle);
}

void WallWatch::follow(const World& world) {
  if (walls_.bodies().size() == 0) return;
  // The bodies that a step moves have the last rows, unless it has added or removed some.
  const std::size_t count = world.body_count();
  const std::size_t first_row = has_flows_ ? 0 : count - std::min(count, world.statistics().awake_bodies);
  const WorldPart own(world);
  own.team().together([&] { end_legs(own, first_row, false); });
}

/// A wrap takes a period off the real way, which is at most a leg and a step's `travel`, doubled in case the body has
/// slowed.
bool WallWatch::may_have_wrapped(const Trail& trail, const Vec3d& way, const Vec3d& travel) const {
  return std::ranges::any_of(detail::each_axis, [&](auto axis) {
    const double period = periods_.*axis;
    const double longest_real_way = std::max(trail.leg + 2 * std::abs(travel.*axis), period / 2);
    return period > 0 && std::abs(way.*axis) >= period - longest_real_way;
  });
}

void WallWatch::end_legs(const WorldPart& own, std::size_t first_row, bool however_short) {
  move_trails(own);
  const double dt = own.world().last_dt();
  const BodyColumns bodies = own.world().bodies();
  for (std::size_t row = first_row - std::min(first_row, own.first_row()); row < bodies.size(); ++row) {
    const BodyId id = bodies.ids[row];
    Trail& trail = trail_for(own, id, row);
    if (trail.leg == 0 || trail.got_through) continue;
    const Vec3d end = place_of(trail.mark, bodies, row);
    const Vec3d way = end - trail.start;
    if (may_have_wrapped(trail, way, bodies.velocities[row] * dt)) {
      trail.start = end;
      continue;
    }
    if (dot(way, way) <= (however_short ? 0 : double{trail.leg} * trail.leg)) continue;
    if (walls_.cast_ray({trail.start, way, detail::length(way)})) {
      judge_leg({own, id}, trail, end);
    } else {
      trail.start = end;
    }
  }
}

void WallWatch::judge_leg(const Mover& mover, Trail& trail, const Vec3d& end) const {
  const bool starts_inside = is_in_wall(trail.start, mover);
  const bool ends_inside = is_in_wall(end, mover);
  if (ends_inside && !starts_inside && resting_depth(mover.body) == 0) return;  // It may yet come out on either side.
  const Vec3d start = std::exchange(trail.start, end);
  if (starts_inside || ends_inside || !blocks(start, end, mover)) return;
  // A body's real path is no straight line, and a leg may cut a corner that the body went round.
  const auto leads_round = [&](const Vec3d& way) {
    for (const double share : {0.125, 0.5, 2.0}) {
      const Vec3d aside = way * (share * detail::length(end - start));
      const std::array path{start, start + aside, end + aside, end};
      const auto is_blocked = [&](const Vec3d& from, const Vec3d& to) { return blocks(from, to, mover); };
      if (std::ranges::adjacent_find(path, is_blocked) == path.end()) return true;
    }
    return false;
  };
  trail.got_through = std::ranges::none_of(six_ways, leads_round);
}

bool WallWatch::blocks(const Vec3d& from, const Vec3d& to, const Mover& mover) const {
  if (from == to) return false;
  const std::optional<CastHit> hit =
      walls_.cast_ray({from, to - from, detail::length(to - from), {.mask = mover.body.filter.mask}});
  return hit && stops(hit->body, mover) && !is_mere_skin(walls_.definition(hit->body), hit->point, to);
}

bool WallWatch::is_in_wall(const Vec3d& point, const Mover& mover, double depth) const {
  const auto at = [&](const Vec3d& place) { return walls_.overlaps({.shape = Particle{}, .position = place}); };
  return std::ranges::any_of(at(point), [&](const Overlap& overlap) {
    if (!stops(overlap.body, mover)) return false;
    if (depth == 0) return true;
    const BodyDefinition wall = walls_.definition(overlap.body);
    if (const Field* field = std::get_if<Field>(&wall.shape)) return field->distance(seen_from(wall, point)) < -depth;
    return std::ranges::all_of(
        six_ways, [&](const Vec3d& way) { return std::ranges::count(at(point + way * depth), overlap) > 0; });
  });
}

void WallWatch::finish(const World& world) {
  const WorldPart own(world);
  own.team().together([&] {
    if (walls_.bodies().size() > 0) end_legs(own, 0, true);
    copy_walls(own, Motion::kinematic);
    if (walls_.bodies().size() == 0) return;
    const BodyColumns bodies = world.bodies();
    for (std::size_t row = 0; row < bodies.size(); ++row) {
      const BodyId id = bodies.ids[row];
      const Trail trail = trail_of(own, id, row);
      const Mover mover(own, id);
      if (trail.leg == 0 || !is_in_wall(trail.start, mover, resting_depth(mover.body))) continue;
      trail_for(own, id, row).got_through = true;
    }
  });
}

}  // namespace throng::bench
