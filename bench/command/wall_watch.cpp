#include "bench/command/wall_watch.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/algebra.hpp"
#include "solver/geometry/shape_tools.hpp"

namespace throng::bench {
namespace {

using detail::cast;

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

void copy_bodies(const World& from, Motion motion, World& to) {
  for (const BodyId id : from.bodies().ids) {
    BodyDefinition body = from.definition(id);
    if (body.motion != motion) continue;
    body.material = {};
    to.add(body);
  }
}

}  // namespace

WallWatch::WallWatch(const World& world) : walls_({.threads = 1, .isa = world.isa()}) {
  copy_bodies(world, Motion::fixed, walls_);
  if (walls_.bodies().size() > 0) end_legs(world, 0, false);
}

WallWatch::Trail WallWatch::trail_of(const World& world, BodyId id) {
  const BodyDefinition body = world.definition(id);
  // A point set can bend round a wall.
  if (body.motion != Motion::dynamic || std::holds_alternative<PointSet>(body.shape)) return {.id = id};
  const auto* compound = std::get_if<Compound>(&body.shape);
  const Vec3f mark =
      compound != nullptr ? cast<float>(compound->parts()[0].position - geometry::centre_of(body.shape)) : Vec3f{};
  const double width = 2 * geometry::reach_of(body.shape);
  return {place_of(mark, world.bodies(), world.row(id)), mark,
          static_cast<float>(width > 0 ? width : resting_depth(body)), id};
}

void WallWatch::follow(const World& world) {
  // The bodies that a step moves have the last rows.
  if (walls_.bodies().size() > 0) end_legs(world, world.bodies().size() - world.statistics().awake_bodies, false);
}

void WallWatch::end_legs(const World& world, std::size_t first_row, bool however_short) {
  const BodyColumns bodies = world.bodies();
  for (std::size_t row = first_row; row < bodies.size(); ++row) {
    const BodyId id = bodies.ids[row];
    if (id.index >= trails_.size()) trails_.resize(id.index + 1);
    Trail& trail = trails_[id.index];
    if (trail.id != id) trail = trail_of(world, id);
    if (trail.leg == 0 || trail.got_through) continue;
    const Vec3d end = place_of(trail.mark, bodies, row);
    const Vec3d way = end - trail.start;
    if (dot(way, way) <= (however_short ? 0 : double{trail.leg} * trail.leg)) continue;
    if (walls_.cast_ray({trail.start, way, detail::length(way)})) {
      judge_leg(world.definition(id), trail, end);
    } else {
      trail.start = end;
    }
  }
}

void WallWatch::judge_leg(const BodyDefinition& body, Trail& trail, const Vec3d& end) const {
  const bool starts_inside = is_in_wall(trail.start, body.filter);
  const bool ends_inside = is_in_wall(end, body.filter);
  if (ends_inside && !starts_inside && resting_depth(body) == 0) return;  // It may yet come out on either side.
  const Vec3d start = std::exchange(trail.start, end);
  if (starts_inside || ends_inside || !blocks(start, end, body.filter)) return;
  // A body's real path is no straight line, and a leg may cut a corner that the body went round.
  const auto leads_round = [&](const Vec3d& way) {
    for (const double share : {0.125, 0.5, 2.0}) {
      const Vec3d aside = way * (share * detail::length(end - start));
      const std::array path{start, start + aside, end + aside, end};
      const auto is_blocked = [&](const Vec3d& from, const Vec3d& to) { return blocks(from, to, body.filter); };
      if (std::ranges::adjacent_find(path, is_blocked) == path.end()) return true;
    }
    return false;
  };
  trail.got_through = std::ranges::none_of(six_ways, leads_round);
}

bool WallWatch::blocks(const Vec3d& from, const Vec3d& to, const CollisionFilter& filter) const {
  if (from == to) return false;
  const std::optional<CastHit> hit =
      walls_.cast_ray({from, to - from, detail::length(to - from), {.mask = filter.mask}});
  if (!hit) return false;
  const BodyDefinition wall = walls_.definition(hit->body);
  return collide(filter, wall.filter) && !is_mere_skin(wall, hit->point, to);
}

bool WallWatch::is_in_wall(const Vec3d& point, const CollisionFilter& filter, double depth) const {
  const auto at = [&](const Vec3d& place) { return walls_.overlaps({.shape = Particle{}, .position = place}); };
  return std::ranges::any_of(at(point), [&](const Overlap& overlap) {
    const BodyDefinition wall = walls_.definition(overlap.body);
    if (!collide(filter, wall.filter)) return false;
    if (depth == 0) return true;
    if (const Field* field = std::get_if<Field>(&wall.shape)) return field->distance(seen_from(wall, point)) < -depth;
    return std::ranges::all_of(
        six_ways, [&](const Vec3d& way) { return std::ranges::count(at(point + way * depth), overlap) > 0; });
  });
}

void WallWatch::finish(const World& world) {
  if (walls_.bodies().size() > 0) end_legs(world, 0, true);
  copy_bodies(world, Motion::kinematic, walls_);
  if (walls_.bodies().size() == 0) return;
  const BodyColumns bodies = world.bodies();
  for (std::size_t row = 0; row < bodies.size(); ++row) {
    const BodyId id = bodies.ids[row];
    const Trail trail = trail_of(world, id);
    const BodyDefinition body = world.definition(id);
    if (trail.leg == 0 || !is_in_wall(trail.start, body.filter, resting_depth(body))) continue;
    if (id.index >= trails_.size()) trails_.resize(id.index + 1);
    trails_[id.index].got_through = true;
  }
}

}  // namespace throng::bench
