// What the narrow phase found for a costly pair, and how the pair lay then. All is in world axes.
#pragma once

#include <cstdint>

#include "soa/colliders.hpp"

namespace throng::detail {

/// A direction from b to a, and the gap between the shapes' extremes along it.
template <class T>
struct SeparatingAxis {
  Vec3<T> normal;  ///< Zero if none is known.
  T gap;
};

template <class T>
struct KeptPose {
  Quat<T> orientation_a, orientation_b;
  Vec3<T> offset, offset_remainder;  ///< From b's centre to a's, and what rounding that to floats lost.
  T travel;                          ///< How far a was expected to move, relative to b.
  T unused;
  /// With no normal, its gap is minus that of the nearest open manifold.
  SeparatingAxis<T> axis;
};

struct KeptPair {
  std::uint64_t key;
  std::uint32_t first_manifold, manifold_count;
};

}  // namespace throng::detail
