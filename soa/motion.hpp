// Bodies as the solver holds them during a step: blocks for the body pass, and packed rows for contacts to gather.
// Velocities are relative to a frame that moves with the crowd, so that floats suffice at orbital speed.
#pragma once

#include <throng/math.hpp>

#include "core/assert.hpp"
#include "core/pack.hpp"

namespace throng::detail {

template <class T>
struct BodyMotion {
  Vec3<T> start_velocity, start_spin;
  // Kept apart from the start velocity, which may be so much larger that adding them to it would lose them.
  Vec3<T> velocity_change, extra_travel;  ///< The travel beyond what the start velocity gives.
  Vec3<T> spin, turn;                     ///< The turn is the integral of the spin since the start of the step.
  Vec3<T> kick, spin_kick;                ///< What gravity and forces add in one substep.
  T inverse_mass;
  Sym3<T> inverse_inertia;  ///< In world axes, as at the start of the step.
};

/// The shares of velocity and spin that damping takes in one substep.
template <class T>
struct Decay {
  T linear, angular;
};

/// What a contact pass reads of a body.
template <class T>
struct Prediction {
  Vec3<T> velocity, spin;  ///< At the end of the substep, if every contact repeats its last impulse.
  Vec3<T> travel, turn;    ///< Since the start of the step.
};

/// For each body, in whole blocks: the sum of its pairs' weights, and their number.
struct PairWeights {
  const float* sums;
  const float* counts;
};

/// A body's inverse mass and inertia, times the sum of the weights of the pairs that it is split among.
template <class T>
struct SplitMass {
  T inverse_mass;
  Sym3<T> inverse_inertia;
  T company;  ///< Their number; under the averaged method, that of its cluster's bodies. 0 if it cannot move.
};

/// The `company` of a body that has joints. It is too great for a cluster, which would take a blow as if they were not
/// there.
inline constexpr float jointed_company = 1e30F;

/// Two small turns of a body, as rotation vectors. kernels/bodies/attitude.hpp explains them.
template <class T>
struct Attitude {
  Vec3<T> lead;
  T unused;
  Vec3<T> lean;
  T also_unused;
};

/// The worst of a body's contacts in a round.
struct Squeeze {
  float overlap;          ///< What its load or its closing makes of it, as a share of the pair's thickness.
  float impulse;          ///< Along its normal, in the last substep.
  std::uint32_t partner;  ///< Its other body.
  float depth;            ///< The deepest overlap of any, whatever its cause.
  float blow;             ///< The most that any has sunk in the round and is about to, with no discount for a crowd.
};

/// The sum of the impulses on a body in one pass.
template <class T>
struct ImpulseSum {
  Vec3<T> linear;
  T joints;  ///< The body's number of them. With any it is never in free flight, even while they add up to nothing.
  Vec3<T> angular;
  T unused;
};

/// Finds the byte offset of each body's `ImpulseSum`, in a tile of `count` bodies from `first` on. Other tiles' bodies
/// get spare rows, one to a lane so that their additions do not wait for each other.
template <class Offset>
[[gnu::always_inline]] inline void place_sums(std::uint32_t first, std::uint32_t count, const IndexPack& bodies,
                                              PackOf<Offset>& offsets) {
  const auto spare = static_cast<std::uint32_t>(blocks_for(count) * block_size);
  const IndexPack rows = bodies;
#pragma GCC unroll 1  // Unrolled, it is not vectorised.
  for (int lane = 0; lane < block_size; ++lane) {
    const std::uint32_t row =
        rows[lane] - first < count ? rows[lane] - first : spare + static_cast<std::uint32_t>(lane);
    offsets[lane] = static_cast<Offset>(row * std::uint32_t{sizeof(ImpulseSum<float>)});
    THRONG_ASSERT(offsets[lane] == row * sizeof(ImpulseSum<float>));
  }
}

}  // namespace throng::detail
