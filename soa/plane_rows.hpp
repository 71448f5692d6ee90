// The two rows that stand for a plane in the narrow phase.
#pragma once

#include <bit>

#include "soa/colliders.hpp"

namespace throng::detail {

struct PlaneRows {
  Collider<float> collider;
  ColliderFrame<float> frame;
};

/// A vector of doubles as the sum of two of floats.
struct SplitVector {
  Vec3f coarse, fine;
};

/// Rounds by Veltkamp's product, because GCC 12's vectoriser drops a conversion to float and back.
inline SplitVector split(const Vec3d& v) {
  const Vec3d scaled = v * double{(1 << 29) + 1};
  const Vec3d coarse = scaled - (scaled - v);
  return {cast<float>(coarse), cast<float>(v - coarse)};
}

inline Collider<float> shifted(Collider<float> collider, const Vec3d& shift) {
  if (shift == Vec3d{}) return collider;
  const auto [coarse, fine] = split((cast<double>(collider.coarse) + shift) + cast<double>(collider.fine));
  collider.coarse = coarse;
  collider.fine = fine;
  return collider;
}

inline Collider<float> scenery_at(const SplitVector& point) {
  return {
      .coarse = point.coarse, .radius = 0, .fine = point.fine, .size = size_of_scenery, .velocity = {}, .margin = 0};
}

/// A plane's second row, as the column of frames stores it.
inline ColliderFrame<float> plane_frame(const SplitVector& normal) {
  return std::bit_cast<ColliderFrame<float>>(PlaneFrame<float>{{}, normal.coarse, 0, normal.fine, 0});
}

/// For the plane where dot(normal, x) = offset. The normal has unit length.
inline PlaneRows plane_rows(const Vec3d& normal, double offset) {
  return {scenery_at(split(normal * offset)), plane_frame(split(normal))};
}

}  // namespace throng::detail
