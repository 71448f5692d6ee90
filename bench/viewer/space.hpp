// The geometry that the viewer needs beyond core/algebra.hpp.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/aabb.hpp"

namespace throng::viewer {

using detail::cast;
using detail::largest;
using detail::length;
using Aabb = detail::Aabb<double>;

inline constexpr double degree = std::numbers::pi / 180;
inline constexpr Vec3d x_axis{1, 0, 0};
inline constexpr Vec3d y_axis{0, 1, 0};
inline constexpr Vec3d z_axis{0, 0, 1};

inline Vec3d all(double value) { return {value, value, value}; }
inline Vec3d unit(const Vec3d& v) { return length(v) > 0 ? v / length(v) : Vec3d{}; }
inline Vec3d mix(const Vec3d& from, const Vec3d& to, double share) { return from + (to - from) * share; }

/// Rises smoothly from 0 at `low` to 1 at `high`.
inline double smoothstep(double low, double high, double value) {
  const double share = std::clamp((value - low) * (1 / (high - low)), 0.0, 1.0);
  return share * share * (3 - 2 * share);
}

inline Quatd about(const Vec3d& unit_axis, double angle) {
  const Vec3d v = unit_axis * std::sin(angle / 2);
  return {std::cos(angle / 2), v.x, v.y, v.z};
}

/// The shortest turn from the y axis to `direction`.
inline Quatd y_onto(const Vec3d& direction) {
  const Vec3d axis = cross(y_axis, direction);
  return about(length(axis) > 0 ? unit(axis) : x_axis, std::atan2(length(axis), direction.y));
}

inline double width_of(const Aabb& box) { return largest(box.size()); }
inline double radius_of(const Aabb& box) { return length(box.half()); }

/// The box around `box`, once that is turned and then moved.
inline Aabb placed(const Aabb& box, const Quatd& turn, const Vec3d& offset = {}) {
  Aabb bounds;
  if (box.empty()) return bounds;
  for (unsigned i = 0; i < 8; ++i) bounds.include(offset + rotate(turn, box.corner(i)));
  return bounds;
}

}  // namespace throng::viewer
