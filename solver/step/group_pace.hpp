// The rules by which a group's round decides its next pace. core/tuning/pace.hpp has their numbers.
//
// A *strain* is what happened over what is allowed. A group is judged by its own bodies alone: a small one by its
// worst, and a crowd by its worse ones, since among thousands some body is always being struck.
#pragma once

#include <algorithm>
#include <cstdint>

#include "core/aabb.hpp"
#include "core/tuning/pace.hpp"
#include "solver/methods/method.hpp"
#include "solver/step/pace.hpp"

namespace throng::detail {

/// The strains of a group's bodies.
struct Strains {
  float worst = 0;
  double fourth_powers = 0;

  void add(float strain) {
    const double squared = double{strain} * strain;
    worst = std::max(worst, strain);
    fourth_powers += squared * squared;
  }

  void operator+=(const Strains& other) {
    worst = std::max(worst, other.worst);
    fourth_powers += other.fourth_powers;
  }

  void scale(float factor) {
    const double squared = double{factor} * factor;
    worst *= factor;
    fourth_powers *= squared * squared;
  }
};

/// What the bodies of a group came with, and what they went through in a round.
struct GroupRound {
  std::uint32_t bodies = 0;
  std::uint32_t pressed = 0;  ///< The bodies that contacts acted on.
  std::uint32_t gliders = 0;
  std::uint32_t small = 0;      ///< The bodies that have a `falling_time`.
  std::uint32_t stiffened = 0;  ///< The bodies that came with a limit on their substep.
  bool may_touch = false;       ///< Whether any has a contact, or is near a resting body.
  bool driven = false;          ///< Whether any is kinematic. The group then has no energy to keep.
  bool waits = false;           ///< Whether it has joined a waiting body, so that its round does not count.
  bool confined = false;        ///< See confinement.hpp.

  float impulses = 0, greatest_impulse = 0;  ///< Of the net impulses on its bodies.
  float gliding = 0;                         ///< The sum of those strains.
  float rattling = 0;                        ///< Likewise.
  Strains overlap, sudden;
  Strains stretch;          ///< Of its joints.
  Aabb<double> jointed;     ///< The centres of the bodies that have any.
  Strains sudden_in_crowd;  ///< The same, up to `greatest_crowd_deflection`.

  float least_size = size_of_scenery;
  float falling_time = 0, longest_substep = 0;  ///< The shortest of its bodies', or 0.
  float shaking_round = 0;                      ///< The longest that follows its shakes, or 0.
  float calm_swings = 1;

  [[gnu::always_inline]] void add(const BodyStrain<float>& strain, Tag tag, float size) {
    ++bodies;
    pressed += strain.impulse > 0 ? 1 : 0;
    gliders += strain.gliding > 0 ? 1 : 0;
    driven |= !tag.dynamic();
    impulses += strain.impulse;
    greatest_impulse = std::max(greatest_impulse, strain.impulse);
    gliding += strain.gliding;
    sudden.add(strain.round);
    const bool whirls = strain.turn > tuning::whirling_turn || tag.kind() == ShapeKind::compound;
    sudden_in_crowd.add(whirls ? strain.round : std::min(strain.round, tuning::greatest_crowd_deflection));
    least_size = std::min(least_size, size);
  }

  /// What a body came with. A time of 0 is no limit.
  void add_limits(float its_falling_time, float its_substep, float its_calm_swings) {
    if (its_falling_time > 0) {
      ++small;
      falling_time = shorter(falling_time, its_falling_time);
    }
    if (its_substep > 0) {
      ++stiffened;
      longest_substep = shorter(longest_substep, its_substep);
      calm_swings = std::min(calm_swings, its_calm_swings);
    }
  }

  /// Takes in another part of the group, as far as the two calls above and `Needs::sum_up` have filled it.
  void operator+=(const GroupRound& other) {
    bodies += other.bodies;
    pressed += other.pressed;
    gliders += other.gliders;
    small += other.small;
    stiffened += other.stiffened;
    may_touch |= other.may_touch;
    driven |= other.driven;
    waits |= other.waits;
    impulses += other.impulses;
    greatest_impulse = std::max(greatest_impulse, other.greatest_impulse);
    gliding += other.gliding;
    rattling += other.rattling;
    sudden += other.sudden;
    sudden_in_crowd += other.sudden_in_crowd;
    least_size = std::min(least_size, other.least_size);
    falling_time = shorter(falling_time, other.falling_time);
    longest_substep = shorter(longest_substep, other.longest_substep);
    shaking_round = shorter(shaking_round, other.shaking_round);
    calm_swings = std::min(calm_swings, other.calm_swings);
  }

  [[nodiscard]] bool is_crowd() const { return pressed >= tuning::least_crowd; }
  /// Whether a few bodies that fly through it are left to continuous collision.
  [[nodiscard]] bool ignores_bullets() const { return is_crowd() && !driven; }
  [[nodiscard]] bool carries_small() const { return can_carry(bodies, small); }
  static bool can_carry(std::size_t crowd, std::size_t others) { return others <= crowd / tuning::bodies_per_carried; }
};

struct GroupPace {
  Bearable bearable;
  float calm_swings = 0;
  bool retakes = false;  ///< Whether the group must take the round again.
  bool strayed = false;  ///< Whether it may also have reached bodies that it had no pair with.
  bool limited = false;  ///< Whether it needs more than `max_substeps` allows.
};

/// The group has taken `round` at `pace`.
GroupPace next_pace(const GroupRound& group, const Piece& round, const Paces& paces, Pace pace, bool ends_step);

}  // namespace throng::detail
