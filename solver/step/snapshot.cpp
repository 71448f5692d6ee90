#include "solver/step/snapshot.hpp"

#include <algorithm>
#include <vector>

#include "core/algebra.hpp"

namespace throng::detail {

void Snapshot::take(const BodyTable& bodies) {
  saved_.clear();
  add(bodies, bodies.own_awake_rows().first, bodies.own_awake_rows().end);
}

void Snapshot::add(const BodyTable& bodies, std::uint32_t first, std::uint32_t last) {
  for (std::uint32_t row = first; row < last; ++row) {
    saved_.push_back({get(bodies.position, row), get(bodies.velocity, row), get(bodies.orientation, row),
                      get(bodies.angular_momentum, row), get(bodies.spin, row), bodies.id[row].index});
  }
}

void Snapshot::restore(BodyTable& bodies, const Team& team) const {
  std::vector<Saved> departed;
  for (const Saved& body : saved_) {
    if (!bodies.holds(bodies.row_of_slot(body.slot))) departed.push_back(body);
  }
  team.pool(departed);
  const auto put_back = [&](const Saved& body) {
    const std::uint32_t row = bodies.row_of_slot(body.slot);
    if (!bodies.holds(row)) return;
    set(bodies.position, row, body.position);
    set(bodies.velocity, row, body.velocity);
    set(bodies.orientation, row, body.orientation);
    set(bodies.angular_momentum, row, body.angular_momentum);
    set(bodies.spin, row, body.spin);
  };
  std::ranges::for_each(saved_, put_back);
  std::ranges::for_each(departed, put_back);
}

void Snapshot::write_changes(const BodyTable& bodies, const Vec3d& frame_velocity, SolverState& state) const {
  for (const Saved& body : saved_) {
    const std::uint32_t row = bodies.row_of_slot(body.slot);
    const auto [block, lane] = Place(row - bodies.first_awake());
    BodyMotion<Pack>& motion = state.motions[block];
    set(motion.start_velocity, lane, cast<float>(body.velocity - frame_velocity));
    set(motion.velocity_change, lane, cast<float>(get(bodies.velocity, row) - body.velocity));
    set(motion.start_spin, lane, body.spin);
  }
}

}  // namespace throng::detail
