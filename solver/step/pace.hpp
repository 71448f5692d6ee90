// A *pace* is how finely a group of bodies takes a step: in how many rounds of collision detection, and with how short
// a substep. Paces come in steps, so that groups with like needs are solved together, and yet none depends on another.
//
// Each body remembers the longest round and substep that its group could bear, in seconds, so a change of dt does not
// change how stiff its contacts are.
#pragma once

#include <compare>
#include <cstdint>

#include <throng/settings.hpp>

#include "soa/body_table.hpp"

namespace throng::detail {

/// The substep that the user's dt and `substeps` usually give. It is the longest that any group takes.
struct UsualSubstep {
  float length = 0;  ///< 0 before the first step.
  float last = 0;    ///< What the last step's own would have been.

  /// As it is for a step whose own would be `given`.
  [[nodiscard]] UsualSubstep after(double given) const;
};

struct Pace {
  std::uint8_t level = 0;  ///< The step has 2 to this power rounds.
  std::uint8_t rung = 0;   ///< The substep is the usual one over √2 to this power.

  /// Whether the substep is shorter than its rounds alone make it.
  [[nodiscard]] bool is_stiffened() const { return rung > 2 * level; }

  friend auto operator<=>(const Pace&, const Pace&) = default;
};

/// What a body or a group can bear, in seconds. 0 sets no limit.
struct Bearable {
  float round = 0, substep = 0;
};

/// The `longest_round` of a small body that a crowd carries. It sets no limit, and overrides the body's `falling_time`.
inline constexpr float any_round = 1e30F;

/// The shorter of two times, of which 0 is the longest.
inline float shorter(float a, float b) { return a == 0 || (b != 0 && b < a) ? b : a; }

/// The paces of one step.
class Paces {
 public:
  Paces(const WorldSettings& settings, double dt, float usual_substep);

  /// The slowest that can be borne, within `max_substeps`, and with at least this level.
  [[nodiscard]] Pace slowest(Bearable bearable, int least_level) const;
  [[nodiscard]] Pace fastest() const {
    return {static_cast<std::uint8_t>(last_level_), static_cast<std::uint8_t>(last_rung_)};
  }
  [[nodiscard]] Bearable bearable_by(const BodyTable& bodies, std::uint32_t row) const {
    const float round = bodies.pace.longest_round[row];
    return {round > 0 ? round : falling_time(bodies, row), bodies.pace.longest_substep[row]};
  }
  /// Whether none of this rank's rows from `first` on has a limit, which is the usual case.
  [[nodiscard]] bool all_can_bear_anything(const BodyTable& bodies, std::uint32_t first) const;
  /// The time in which a body falls from rest as far as a round allows. 0 if that is longer than the step, and than the
  /// usual one.
  [[nodiscard]] float falling_time(const BodyTable& bodies, std::uint32_t row) const {
    return bodies.least_size() * fall_per_size_ < longest_step_ * longest_step_ ? own_falling_time(bodies, row) : 0;
  }

  [[nodiscard]] double round(int level) const { return dt_ / static_cast<double>(1U << level); }
  /// What sets the stiffness of contacts. A short step may have shorter substeps.
  [[nodiscard]] float spring_substep(int rung) const;
  /// Times the usual damping ratio. Contacts that a load has made stiffer relax more slowly, or they would
  /// hardly damp the slow sway of what they carry.
  [[nodiscard]] static float damping(Pace pace);
  /// In each round.
  [[nodiscard]] int substeps(Pace pace) const;

 private:
  [[nodiscard]] int level_for(double step, float round) const;
  [[nodiscard]] int rung_for(double substep) const;
  [[nodiscard]] float own_falling_time(const BodyTable& bodies, std::uint32_t row) const;

  double dt_, longest_step_;
  float usual_substep_;
  int least_substeps_, most_substeps_;
  int last_level_ = 0, last_rung_ = 0;
  float fall_per_size_;  ///< The square of `falling_time`, over the size.
};

}  // namespace throng::detail
