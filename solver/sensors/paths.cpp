#include "solver/sensors/paths.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/rotation.hpp"
#include "core/tuning/sweeps.hpp"

namespace throng::detail {
namespace {

/// A time and a travel from the start of a piece.
struct Waypoint {
  double time = 0;
  Vec3d travel{};
};

/// For the methods that list no impacts. A body that bounced once at the time t has travelled v₀·t + v₁·(dt − t).
std::optional<Waypoint> lone_bounce(const Vec3d& velocity, const Vec3d& change, const Waypoint& end) {
  if (change == Vec3d{}) return std::nullopt;
  const Vec3d detour = end.travel - velocity * end.time;
  const double after = dot(detour, change) / dot(change, change);
  if (after <= 0 || after >= end.time || length(detour - change * after) > tuning::corner_misfit * length(detour))
    return std::nullopt;
  return Waypoint{end.time - after, velocity * (end.time - after)};
}

}  // namespace

double core_reach(const BodyTable& bodies, std::uint32_t row) {
  return bodies.has_forms() ? bodies.forms.reach[row] : length(get(bodies.half, row));
}

Leg Leg::standing(const BodyTable& bodies, std::uint32_t row, double start, double end) {
  return {bodies.id[row], start, end, get(bodies.position, row), {}, get(bodies.orientation, row), {}};
}

Quatf Leg::orientation_at(double share) const {
  return share == 0 || turn == Vec3f{} ? orientation : rotation_by(turn * static_cast<float>(share)) * orientation;
}

void Paths::clear() {
  legs_.clear();
  elapsed_ = 0;
  marked_ = {};
}

void Paths::rewind() {
  legs_.resize(marked_.legs);
  elapsed_ = marked_.elapsed;
}

void Paths::note(const SolvedPiece& piece) {
  if (piece.terms.dt == 0) return;
  const double start = piece.is_round ? piece.terms.time : elapsed_;
  elapsed_ += piece.terms.dt;
  corners_.clear();
  for (const PathCorner& corner : piece.state.corners) corners_.push_back({corner, corners_.size()});
  std::ranges::sort(corners_, {}, [](const Corner& corner) { return std::pair(corner.place.body, corner.number); });

  const std::size_t tiles = tiles_for(piece.state.body_count);
  if (tiles_.size() < tiles) tiles_.resize(tiles);
  last_leg_.resize(piece.population.bodies.slot_count(), 0);
  piece.machine.for_each_tile(piece.state.body_count,
                              [&](const Tile& tile, std::size_t /*worker*/) { note_tile(piece, tile, start); });
  for (const Column<Leg>& fresh : std::span(tiles_).first(tiles)) {
    for (const Leg& leg : fresh) {
      last_leg_[leg.body.index] = static_cast<std::uint32_t>(legs_.size());
      legs_.push_back(leg);
    }
  }
}

void Paths::note_tile(const SolvedPiece& piece, const Tile& tile, double start) {
  using Moved = BodyMotion<Pack>;
  const BodyTable& bodies = piece.population.bodies;
  const SolverState& state = piece.state;
  const double dt = piece.terms.dt;
  Column<Leg>& fresh = tiles_[tile.index];
  fresh.clear();
  const Corner* corner =
      std::ranges::lower_bound(corners_, tile.first, {}, [](const Corner& one) { return one.place.body; });
  for (std::uint32_t body = tile.first; body < tile.first + tile.count; ++body) {
    const Corner* const first_corner = corner;
    while (corner != corners_.end() && corner->place.body == body) ++corner;
    const std::uint32_t row = bodies.first_awake() + body;
    const Tag tag = bodies.tag[row];
    if (state.is_deferred(body) || (!tag.dynamic() && piece.records[tag.index()].motion == Motion::fixed)) continue;

    const Vec3d velocity = get(bodies.velocity, row);
    const Waypoint end{dt, velocity * dt + cast<double>(state.of_body(body, &Moved::extra_travel))};
    Leg whole = Leg::standing(bodies, row, start, start + dt);
    if (tag.kind() != ShapeKind::sphere)
      whole.turn = tag.dynamic() ? state.of_body(body, &Moved::turn) : get(bodies.spin, row) * static_cast<float>(dt);

    Waypoint last;
    const auto go_to = [&](Waypoint next) {
      next.time = clamp(next.time, last.time, dt);
      const Leg leg{whole.body,
                    start + last.time,
                    start + next.time,
                    whole.from + last.travel,
                    next.travel - last.travel,
                    whole.orientation_at(last.time / dt),
                    whole.turn * static_cast<float>((next.time - last.time) / dt)};
      const bool is_first = fresh.empty() || fresh[fresh.size() - 1].body != leg.body;
      if (!is_first || !extend(leg, bodies, row)) fresh.push_back(leg);
      last = next;
    };
    for (const auto& [place, number] : std::span(first_corner, corner))
      go_to({place.time, cast<double>(place.travel) + piece.terms.frame_velocity * double{place.time}});
    if (!piece.is_round) {
      const Vec3d change = cast<double>(state.of_body(body, &Moved::velocity_change));
      if (const std::optional<Waypoint> bounce = lone_bounce(velocity, change, end)) go_to(*bounce);
    }
    go_to(end);
  }
}

bool Paths::extend(const Leg& next, const BodyTable& bodies, std::uint32_t row) {
  const std::uint32_t index = last_leg_[next.body.index];
  if (index < marked_.legs || index >= legs_.size() || legs_[index].body != next.body) return false;
  // The error is a share of the body's own size, which says nothing of what a sensor or scenery meets.
  if (bodies.layers[row].own == 0 || is_scenery(bodies.tag[row].kind())) return false;
  Leg& last = legs_[index];
  if (next.end <= last.start) return false;
  const double share = (next.start - last.start) / (next.end - last.start);
  const Vec3d travel = next.from + next.travel - last.from;
  const Vec3f turn = last.turn + next.turn;
  // Turns about different axes do not add up, by their cross product.
  const double twist = length(turn * static_cast<float>(share) - last.turn) + length(cross(last.turn, next.turn));
  const double error = last.error + length(travel * share - last.travel) + twist * core_reach(bodies, row);
  const bool joins = length(next.from - last.from - last.travel) <= tuning::leg_rounding * bodies.size_of(row);
  if (!joins || error > tuning::straight_path * bodies.size_of(row)) return false;
  last = {last.body, last.start, next.end, last.from, travel, last.orientation, turn, static_cast<float>(error)};
  return true;
}

}  // namespace throng::detail
