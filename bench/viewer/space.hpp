// The geometry that the viewer needs beyond <throng/math.hpp>.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include <throng/math.hpp>

namespace throng::viewer {

inline constexpr double degree = std::numbers::pi / 180;
inline constexpr Vec3d x_axis{1, 0, 0};
inline constexpr Vec3d y_axis{0, 1, 0};
inline constexpr Vec3d z_axis{0, 0, 1};

inline Vec3d all(double value) { return {value, value, value}; }
inline double length(const Vec3d& v) { return std::sqrt(dot(v, v)); }
inline double largest(const Vec3d& v) { return std::max({v.x, v.y, v.z}); }
inline Vec3d unit(const Vec3d& v) { return length(v) > 0 ? v / length(v) : Vec3d{}; }
inline Vec3d lower(const Vec3d& a, const Vec3d& b) {
  return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
}
inline Vec3d upper(const Vec3d& a, const Vec3d& b) { return -lower(-a, -b); }

template <class To, class From>
Vec3<To> as(const Vec3<From>& v) {
  return {static_cast<To>(v.x), static_cast<To>(v.y), static_cast<To>(v.z)};
}

template <class To, class From>
Quat<To> as(const Quat<From>& q) {
  return {static_cast<To>(q.w), static_cast<To>(q.x), static_cast<To>(q.y), static_cast<To>(q.z)};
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

/// A box along the axes. The default is empty.
struct Extent {
  Vec3d low = all(std::numeric_limits<double>::infinity());
  Vec3d high = -low;

  [[nodiscard]] static Extent around(const Vec3d& centre, double half) {
    return {centre - all(half), centre + all(half)};
  }

  [[nodiscard]] bool empty() const { return largest(low - high) > 0; }
  [[nodiscard]] Vec3d centre() const { return (low + high) / 2; }
  [[nodiscard]] double width() const { return largest(high - low); }
  [[nodiscard]] double radius() const { return length(high - low) / 2; }
  [[nodiscard]] bool holds(const Vec3d& point) const { return largest(upper(low - point, point - high)) <= 0; }
  [[nodiscard]] Extent grown(double margin) const { return {low - all(margin), high + all(margin)}; }
  [[nodiscard]] Extent within(const Extent& other) const { return {upper(low, other.low), lower(high, other.high)}; }

  [[nodiscard]] std::array<Vec3d, 8> corners() const {
    std::array<Vec3d, 8> points;
    for (unsigned i = 0; i < points.size(); ++i) {
      points[i] = {(i & 1U) ? high.x : low.x, (i & 2U) ? high.y : low.y, (i & 4U) ? high.z : low.z};
    }
    return points;
  }

  /// The box around this one, once it is turned and then moved.
  [[nodiscard]] Extent placed(const Quatd& turn, const Vec3d& offset = {}) const {
    Extent box;
    if (empty()) return box;
    for (const Vec3d& corner : corners()) box.add(offset + rotate(turn, corner));
    return box;
  }

  void add(const Vec3d& point) { *this = {lower(low, point), upper(high, point)}; }
  void add(const Extent& other) {
    if (!other.empty()) *this = {lower(low, other.low), upper(high, other.high)};
  }
};

}  // namespace throng::viewer
