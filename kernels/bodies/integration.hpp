// The two ends of a step: from the body table to the solver's blocks, and back.
#pragma once

#include <cstdint>

#include "soa/body_columns.hpp"
#include "soa/colliders.hpp"
#include "soa/motion.hpp"

namespace throng::detail {

/// No position, speed or spin may pass this, so that their squares fit in a float.
inline constexpr float state_limit = 1e15F;

struct StepTerms {
  double dt;
  float substep;
  Vec3f gravity;
  Vec3d frame_velocity;       ///< What the solver's velocities are relative to.
  const float* restitutions;  ///< Of each material on itself. May be null if `dt` is 0.
  bool leads;                 ///< Whether colliders are turned by their lead. See attitude.hpp.
  double time = 0;            ///< The world's, when the piece begins.
};

/// What a body did in a round, for solver/step/needs.hpp to choose its pace by. A *strain* is the round's length over
/// the greatest that the body could bear.
template <class T>
struct BodyStrain {
  T round;    ///< By leaving its path or turning.
  T gliding;  ///< By the energy that frozen normals cost it.
  T turn;     ///< In radians, but for what leaves it filling the same space.
  T impulse;  ///< The size of the sum of its contacts' impulses.
};

/// Outputs start at the run's first body, and are written in whole blocks.
struct IntegrationKernels {
  /// `frames` may be null. Returns the first body whose state would pass `state_limit`, or the run's count.
  std::uint32_t (*make_colliders)(const BodyRun& run, const StepTerms& terms, Collider<float>* colliders,
                                  ColliderFrame<float>* frames);

  /// `decays` is written only if the run has loads.
  void (*make_motions)(const BodyRun& run, const StepTerms& terms, BodyMotion<Pack>* motions, Decay<Pack>* decays);

  /// Returns the first body whose motion is not finite, or `count`.
  std::uint32_t (*first_overflow)(const BodyMotion<Pack>* motions, std::uint32_t count);

  /// Marks, with a bit in its block's word, each body that ended more than its size from where it was heading.
  /// Returns whether there is any.
  bool (*find_deflected)(const BodyRun& run, const StepTerms& terms, const BodyMotion<Pack>* motions,
                         std::uint16_t* deflected);

  void (*make_attitudes)(const BodyRun& run, const StepTerms& terms, Attitude<float>* attitudes);

  /// `pair_counts` has the number of each body's contacts.
  void (*measure_strains)(const BodyRun& run, const StepTerms& terms, const BodyMotion<Pack>* motions,
                          const float* pair_counts, BodyStrain<float>* strains);

  /// Brings each body's lean and gliding loss up to the end of the round.
  void (*advance_pace)(const BodyRun& run, const StepTerms& terms, const BodyMotion<Pack>* motions);

  /// Moves and turns the bodies, and spends the forces that were for this step alone.
  void (*move_bodies)(const BodyRun& run, const StepTerms& terms, const BodyMotion<Pack>* motions);

  /// Advances or resets the timers that decide sleep. Call it after `move_bodies`.
  void (*advance_sleep_timers)(const BodyRun& run, const StepTerms& terms, const BodyMotion<Pack>* motions);
};

}  // namespace throng::detail
