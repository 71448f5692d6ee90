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
  Vec3<T> travel;                    ///< That was expected of a, relative to b.
  Vec3<T> unused;
  SeparatingAxis<T> axis;
};

struct KeptPair {
  KeptPose<float> pose;
  std::uint64_t key;
  std::uint32_t first_manifold, manifold_count;
};

}  // namespace throng::detail
