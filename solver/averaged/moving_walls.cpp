#include "solver/averaged/moving_walls.hpp"

#include <algorithm>
#include <tuple>

#include "core/tuning/processes.hpp"

namespace throng::detail {
namespace {

/// Calls `visit(impulse, mass)` for each point of a wall's contact. That is what it does in a substep, or once it is
/// finished, what it has done in the whole round.
template <class Block, class Visit>
void for_each_push(const ContactList<Block>& list, std::size_t index, std::uint32_t wall, bool is_finished,
                   Visit visit) {
  const auto [at, lane] = Place(index);
  const Block& block = list.blocks[at];
  const Vec3f normal = get(block.normal, lane);
  for (int i = 0; i < Block::point_count; ++i) {
    Vec3f on_a = get(point_of(block, i).impulse, lane);
    if constexpr (!std::is_same_v<Block, RoundBlock>) on_a = contact_basis(normal).to_world(on_a);
    if (list.uses.adhesion) on_a -= normal * list.extras[at].pulls[i][lane];
    if (is_finished) on_a = get(point_of(block, i).total, lane);
    visit(block.a[lane] == wall ? on_a : -on_a, point_of(block, i).normal_mass[lane]);
  }
}

template <class Visit>
void for_each_contact_of(std::uint32_t body, const SolverState& state, Visit visit) {
  for (const std::uint32_t tile : tiles_of(state.own).items()) {
    for_each_pair_lane(state.tiles[tile], [&](int layout, const auto& list, std::size_t i) {
      const auto [block, lane] = Place(i);
      if (list.blocks[block].a[lane] == body || list.blocks[block].b[lane] == body)
        visit(PointPlace{tile, static_cast<std::uint32_t>(i), static_cast<std::uint8_t>(layout), 0});
    });
  }
}

}  // namespace

void MovingWalls::begin(const Population& population, const SolverState& state, const StepTerms& terms, int substeps,
                        const Team& team) {
  const BodyTable& bodies = population.bodies;
  team_ = team;
  time_ = terms.time;
  dt_ = terms.dt;
  substeps_ = substeps;
  impacts_seen_ = 0;
  shakers_.clear();
  rams_.clear();
  presses_.clear();
  contacts_.clear();
  population.drives.for_each_mover(
      bodies, bodies.first_awake(), bodies.awake_count(), [&](std::uint32_t row, const Mover& mover) {
        const std::uint32_t body = row - bodies.first_awake();
        if (mover.shake && state.own.has(body)) shakers_.push_back({body, *mover.shake});
        if (!mover.press) return;
        presses_.push_back({body, bodies.tag[row]});
        for_each_contact_of(body, state, [&](const PointPlace& place) { contacts_.push_back({body, place}); });
        if (!state.own.has(body)) return;
        const double force = length(mover.press->force);
        const Vec3d axis = mover.press->force / force;
        const auto speed = static_cast<float>(dot(axis, get(bodies.velocity, row)));
        rams_.push_back(
            {body, cast<float>(axis), static_cast<float>(force), static_cast<float>(mover.press->speed), speed, speed});
      });
  has_presses_ = !population.drives.movers.empty() && team.any(!rams_.empty());
}

void MovingWalls::list_pushes(const SolverState& state, int substeps_done) {
  pushes_.clear();
  for (const Pressed& contact : contacts_) {
    with_layout(contact.place.layout, state.tiles[contact.place.tile], [&](const auto& list) {
      for_each_push(list, contact.place.index, contact.wall, substeps_done == substeps_,
                    [&](const Vec3f& impulse, float mass) { pushes_.push_back({contact.wall, impulse, mass}); });
    });
  }
  team_.pool(pushes_);

  blows_.clear();
  for (; impacts_seen_ < state.impact_impulses.size(); ++impacts_seen_) {
    const ImpactImpulse& impact = state.impact_impulses[impacts_seen_];
    for (const auto [wall, tag] : presses_) {
      if (Tag(impact.name_a) == tag) blows_.push_back({wall, impact.impulse, 0});
      if (Tag(impact.name_b) == tag) blows_.push_back({wall, -impact.impulse, 0});
    }
  }
  team_.pool(blows_);
  // Impacts come in an order that depends on the ranks.
  std::ranges::sort(blows_, {},
                    [](const Push& blow) { return std::tuple(blow.impulse.x, blow.impulse.y, blow.impulse.z); });
}

void MovingWalls::shake(const Shaker& wall, SolverState& state, int substeps_done) const {
  const double substep = dt_ / substeps_;
  const double now = time_ + substep * substeps_done;
  const Vec3d velocity = substeps_done == substeps_
                             ? velocity_of(wall.shake, now)
                             : (shift_of(wall.shake, now + substep) - shift_of(wall.shake, now)) / substep;
  state.add_velocity(wall.body, cast<float>(velocity - velocity_of(wall.shake, time_)) -
                                    state.of_body(wall.body, &BodyMotion<Pack>::velocity_change));
}

void MovingWalls::press(Ram& wall, SolverState& state, int substeps_done) const {
  const auto sum_of = [&](const Column<Push>& pushes) {
    Push sum{};
    for (const Push& push : pushes) {
      if (push.wall == wall.body) sum = {wall.body, sum.impulse + push.impulse, sum.mass + push.mass};
    }
    return sum;
  };
  const Push contacts = sum_of(pushes_);
  const Vec3f blows = sum_of(blows_).impulse;

  const auto substep = static_cast<float>(dt_ / substeps_);
  // The last substep's impulses have already become the next round's warm start, so they are found from the totals.
  const float resistance = dot(wall.axis, contacts.impulse) - (substeps_done == substeps_ ? wall.resisted : 0);
  const float push = wall.force * substep + resistance;
  const auto speed_after = [&](float impulse) {
    return clamp(wall.speed + impulse / max(tuning::press_inertia * contacts.mass, tiny), -wall.top_speed,
                 wall.top_speed);
  };
  // The body pass has moved it at the speed that was predicted.
  const float predicted =
      wall.start_speed + dot(wall.axis, state.of_body(wall.body, &BodyMotion<Pack>::velocity_change));
  if (substeps_done > 0) {
    wall.resisted += resistance;
    wall.speed = speed_after(push + dot(wall.axis, blows));
    state.add_travel(wall.body, wall.axis * ((wall.speed - predicted) * substep));
  }
  state.add_velocity(wall.body,
                     wall.axis * ((substeps_done == substeps_ ? wall.speed : speed_after(push)) - predicted));
}

void MovingWalls::arrive(Population& population, const SolverState& state) const {
  BodyTable& bodies = population.bodies;
  for (const auto& [body, shake] : shakers_) {
    const std::uint32_t row = bodies.first_awake() + body;
    const Vec3d start_velocity = velocity_of(shake, time_);
    const Vec3d extra_travel = shift_of(shake, time_ + dt_) - shift_of(shake, time_) - start_velocity * dt_;
    const Vec3d velocity_change = velocity_of(shake, time_ + dt_) - start_velocity;
    set(bodies.position, row,
        get(bodies.position, row) +
            (extra_travel - cast<double>(state.of_body(body, &BodyMotion<Pack>::extra_travel))));
    set(bodies.velocity, row,
        get(bodies.velocity, row) +
            (velocity_change - cast<double>(state.of_body(body, &BodyMotion<Pack>::velocity_change))));
    population.cell.wrap(bodies, row);
  }
}

}  // namespace throng::detail
