// The averaged pass, for the bodies of one tile. `solver/averaged/averaged_solver.hpp` explains the method.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/read_ahead.hpp"
#include "soa/contact_blocks.hpp"
#include "soa/motion.hpp"

namespace throng::detail {

/// An overlapping point's error is `rigidity·vn + spring·gap + compliance·Knn·λn`. See soft_contact.hpp.
struct Softness {
  float rigidity, spring, compliance;  ///< 1 − γ, (1 − γ)β/h and γ.
  float leak;                          ///< The share of a transient that is forgotten in each substep.
};

struct PassTerms {
  float substep;
  Softness softness;
  int substeps = 1;  ///< In the round.
};

/// What the contacts of a round are prepared from. A force method gives only the masses, and an impact has no `shifts`.
struct Preparation {
  const SplitMass<float>* masses;
  const PassTerms* pass = nullptr;
  ImpulseSum<float>* shifts = nullptr;         ///< Gets mass times the displacements that remove overlap.
  const Attitude<float>* attitudes = nullptr;  ///< Null if no body has any.
  float duration = 0;
  float restitution_threshold = 0;  ///< See `bounce_speed`.
  bool has_clusters = false;        ///< Whether the `company` of the masses is the size of each body's cluster.
  bool has_joints = false;          ///< Whether any has the `jointed_company`.
};

/// A tile's bodies. `sums` has a row for each, then a spare block that takes the impulses on other tiles' bodies.
struct TileBodies {
  BodyMotion<Pack>* motions;
  const Decay<Pack>* decays;  ///< May be null.
  ImpulseSum<float>* sums;
  Prediction<float>* predictions;  ///< Written.
  std::uint32_t count;
  Vec3f frame_velocity;
  bool exact_flight = false;  ///< Whether a body that has no impulse follows its parabola.
  /// If given, a block whose bodies have no pairs is left alone until it takes `free_substeps` in one pass.
  const float* pair_counts = nullptr;
  int free_substeps = 0;
};

/// Those that take a `ReadAhead` advance it by the bytes of the blocks that they have dealt with.
struct AveragedKernels {
  /// Fills `masses` for mass splitting, from the weights of each body's pairs.
  void (*split_masses)(const BodyMotion<Pack>* motions, PairWeights weights, std::uint32_t count,
                       SplitMass<float>* masses);

  /// Computes bases and effective masses, and adds the warm start's impulses to `sums`.
  void (*prepare)(const ContactRuns& contacts, const Preparation& preparation, ImpulseSum<float>* sums,
                  ReadAhead& ahead);

  /// Moves the bodies by the `shifts` of a preparation, and clears those.
  void (*shift_bodies)(BodyMotion<Pack>* motions, ImpulseSum<float>* shifts, std::uint32_t count);

  /// Adds the contacts' present impulses to `sums`.
  void (*sum_impulses)(const ContactRuns& contacts, ImpulseSum<float>* sums);

  /// Corrects every contact's impulse from the same predictions, and adds the new impulses to `sums`.
  /// Marks the pairs that may hit in the next substep as watched, and returns whether there are any.
  bool (*contact_pass)(const ContactRuns& contacts, const PassTerms& terms, const Prediction<float>* predictions,
                       ImpulseSum<float>* sums, ReadAhead& ahead);

  /// Predicts the first substep from the sums, and clears them.
  void (*predict)(const TileBodies& bodies);

  /// Applies the sums and moves the bodies, up to `time` into the step. Then does as `predict`.
  void (*body_pass)(const TileBodies& bodies, float substep, float time);

  /// Call it after the last contact pass, with the same predictions. `motions` are those of all tiles, and `squeezes`
  /// has a row for each of this tile's bodies. Overlaps under `least_overlap` are left out. Returns the deepest
  /// of those.
  float (*measure_squeezes)(const ContactRuns& contacts, const PassTerms& terms, const Prediction<float>* predictions,
                            const BodyMotion<Pack>* motions, float least_overlap, Squeeze* squeezes);

  /// Turns the impulses back to world axes, and takes out their transients.
  void (*finish)(const ContactRuns& contacts);
};

}  // namespace throng::detail
