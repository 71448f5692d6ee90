#include "solver/averaged/moving_walls.hpp"

#include "core/tuning/processes.hpp"

namespace throng::detail {
namespace {

/// What contacts do to a wall in a substep, or once they are finished, what they have done in the whole round.
struct Resistance {
  bool is_finished;
  Vec3f impulse{};
  float mass = 0;

  template <class Block>
  void add(const ContactList<Block>& list, std::size_t index, std::uint32_t wall) {
    const auto [at, lane] = Place(index);
    const Block& block = list.blocks[at];
    const Vec3f normal = get(block.normal, lane);
    for (int i = 0; i < Block::point_count; ++i) {
      Vec3f on_a = get(point_of(block, i).impulse, lane);
      if constexpr (!std::is_same_v<Block, RoundBlock>) on_a = contact_basis(normal).to_world(on_a);
      if (list.uses.adhesion) on_a -= normal * list.extras[at].pulls[i][lane];
      if (is_finished) on_a = get(point_of(block, i).total, lane);
      impulse += block.a[lane] == wall ? on_a : -on_a;
      mass += point_of(block, i).normal_mass[lane];
    }
  }
};

void list_contacts_of(std::uint32_t body, const SolverState& state, Column<PointPlace>& places) {
  for (std::uint32_t tile = 0; tile < tiles_for(state.body_count); ++tile) {
    for_each_pair_lane(state.tiles[tile], [&](int layout, const auto& list, std::size_t i) {
      const auto [block, lane] = Place(i);
      if (list.blocks[block].a[lane] == body || list.blocks[block].b[lane] == body)
        places.push_back({tile, static_cast<std::uint32_t>(i), static_cast<std::uint8_t>(layout), 0});
    });
  }
}

}  // namespace

void MovingWalls::begin(const Population& population, const SolverState& state, const StepTerms& terms, int substeps) {
  const BodyTable& bodies = population.bodies;
  time_ = terms.time;
  dt_ = terms.dt;
  substeps_ = substeps;
  shakers_.clear();
  rams_.clear();
  contacts_.clear();
  population.drives.for_each_mover(bodies, [&](std::uint32_t row, const Mover& mover) {
    const std::uint32_t body = row - bodies.first_awake();
    if (mover.shake) shakers_.push_back({body, *mover.shake});
    if (!mover.press) return;
    const double force = length(mover.press->force);
    const Vec3d axis = mover.press->force / force;
    const auto speed = static_cast<float>(dot(axis, get(bodies.velocity, row)));
    const std::size_t first = contacts_.size();
    list_contacts_of(body, state, contacts_);
    rams_.push_back({body, cast<float>(axis), static_cast<float>(force), static_cast<float>(mover.press->speed), speed,
                     speed, first, contacts_.size(), 0, bodies.tag[row]});
  });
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
  Resistance contacts{substeps_done == substeps_};
  for (std::size_t i = wall.first_contact; i < wall.end_of_contacts; ++i) {
    const PointPlace& place = contacts_[i];
    with_layout(place.layout, state.tiles[place.tile],
                [&](const auto& list) { contacts.add(list, place.index, wall.body); });
  }
  Vec3f blows;
  for (; wall.impacts_seen < state.impact_impulses.size(); ++wall.impacts_seen) {
    const ImpactImpulse& impact = state.impact_impulses[wall.impacts_seen];
    if (Tag(impact.name_a) == wall.tag) blows += impact.impulse;
    if (Tag(impact.name_b) == wall.tag) blows -= impact.impulse;
  }

  const auto substep = static_cast<float>(dt_ / substeps_);
  // The last substep's impulses have already become the next round's warm start, so they are found from the totals.
  const float resistance = dot(wall.axis, contacts.impulse) - (contacts.is_finished ? wall.resisted : 0);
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
