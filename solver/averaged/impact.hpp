// One pair's impact: what is found, and what solving it does to the bodies.
#pragma once

#include <cstdint>
#include <utility>

#include "kernels/averaged/averaged.hpp"
#include "kernels/common/contact_math.hpp"
#include "soa/cached_contacts.hpp"
#include "solver/contacts/contact_view.hpp"
#include "solver/contacts/solver_state.hpp"

namespace throng::detail {

/// The points of one pair that hit in a substep.
struct Impact {
  struct Point {
    int index;  ///< Among the pair's points.
    Vec3f offset;
    float gap;      ///< 0 if it hits.
    Vec3f impulse;  ///< The answer.
  };

  PairTerms pair{};
  Vec3f normal{}, arm_a{}, arm_b{}, belt{};
  float speed = 0;  ///< Of the fastest point.
  float when = 1;   ///< As a share of the substep.
  float lag = 0;    ///< The normal velocity at that time, less the substep's.
  Vec3f travel_a{};
  std::uint32_t group = 0;  ///< The same for impacts that are linked by movable bodies.

  float tolerance = 0;    ///< How exactly it is solved, as a speed.
  bool spreads = false;   ///< Whether it is a blow that its cluster takes as a whole.
  bool disturbs = true;   ///< Whether its bodies' other contacts must be searched for impacts in the same substep.
  bool of_balls = false;  ///< Whether it is the bounce of a ball on a ball or a plane.
  int count = 0;
  Array<Point, max_points> points{};
};

/// What tells the impacts of a wave apart, and puts them in an order that owes nothing to the rows.
inline constexpr auto name_of = [](const Impact* impact) {
  return std::pair(pair_key(impact->pair.name_a, impact->pair.name_b), impact->pair.part);
};

/// A pair's points that hit in this substep. Without restitution its others join in, or it would rock from one to the
/// next for many waves. Its `speed` is 0 if none hits.
Impact impact_of(const ContactView& contact, const SolverState& state, const PassTerms& terms);

/// What `impact_of` reads of a body, beyond its prediction.
[[gnu::always_inline]] inline void prefetch_for_impact(std::uint32_t body, const SolverState& state) {
  const BodyMotion<Pack>& motion = state.motions[Place(body).block];
  prefetch_each(motion.start_velocity, motion.velocity_change, motion.kick);
}

/// The impact's impulse on a, and on b, each about the body's own centre.
[[gnu::always_inline]] inline std::pair<Wrench<float>, Wrench<float>> wrenches_of(const Impact& impact) {
  Vec3f impulse;
  Vec3f moment;
  for (int i = 0; i < impact.count; ++i) {
    impulse += impact.points[i].impulse;
    moment += cross(impact.points[i].offset, impact.points[i].impulse);
  }
  return {{impulse, cross(impact.arm_a, impulse) + moment}, {-impulse, -(cross(impact.arm_b, impulse) + moment)}};
}

/// Gives a body an impulse, `delay` into the substep. It keeps its old velocity until then, so its travel is set back.
void push_after(float delay, const Wrench<float>& impulse, std::uint32_t body, SolverState& state);
/// Does that for both of its bodies.
void apply_impact(const Impact& impact, float substep, SolverState& state);

}  // namespace throng::detail
