// Vectors, quaternions and symmetric matrices. The element is a number here, and a batch of lanes in the kernels.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

#include <throng/export.hpp>

namespace throng {

THRONG_BEGIN_EXPORT

/// Infinity, spelled so that it is the same under -ffast-math.
inline constexpr auto unlimited = std::bit_cast<double>(std::uint64_t{0x7FF} << 52U);

template <class T>
struct Vec3 {
  T x{}, y{}, z{};

  friend bool operator==(const Vec3&, const Vec3&) = default;
};

/// A rotation, when it has unit length. The default turns nothing.
template <class T>
struct Quat {
  T w{1}, x{}, y{}, z{};

  friend bool operator==(const Quat&, const Quat&) = default;
};

/// A symmetric 3x3 matrix, such as an inertia tensor.
template <class T>
struct Sym3 {
  T xx{}, yy{}, zz{}, xy{}, xz{}, yz{};

  friend bool operator==(const Sym3&, const Sym3&) = default;
};

using Vec3d = Vec3<double>;
using Vec3f = Vec3<float>;
using Quatd = Quat<double>;
using Quatf = Quat<float>;
using Sym3f = Sym3<float>;

template <class T>
constexpr Vec3<T> operator+(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

template <class T>
constexpr Vec3<T> operator-(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

template <class T>
constexpr Vec3<T> operator-(const Vec3<T>& v) {
  return {-v.x, -v.y, -v.z};
}

template <class T>
constexpr Vec3<T> operator*(const Vec3<T>& v, const std::type_identity_t<T>& scale) {
  return {v.x * scale, v.y * scale, v.z * scale};
}

template <class T>
constexpr Vec3<T> operator*(const std::type_identity_t<T>& scale, const Vec3<T>& v) {
  return v * scale;
}

template <class T>
constexpr Vec3<T> operator/(const Vec3<T>& v, const std::type_identity_t<T>& divisor) {
  return {v.x / divisor, v.y / divisor, v.z / divisor};
}

template <class T>
constexpr Vec3<T>& operator+=(Vec3<T>& a, const Vec3<T>& b) {
  return a = a + b;
}

template <class T>
constexpr Vec3<T>& operator-=(Vec3<T>& a, const Vec3<T>& b) {
  return a = a - b;
}

template <class T>
constexpr T dot(const Vec3<T>& a, const Vec3<T>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T>
constexpr Vec3<T> cross(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// The rotation `b`, then `a`.
template <class T>
constexpr Quat<T> operator*(const Quat<T>& a, const Quat<T>& b) {
  return {a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z, a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
          a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x, a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w};
}

/// The opposite rotation.
template <class T>
constexpr Quat<T> conjugate(const Quat<T>& q) {
  return {q.w, -q.x, -q.y, -q.z};
}

/// Turns `v` by the unit quaternion `q`: from body axes to world axes, when `q` is an orientation.
template <class T>
constexpr Vec3<T> rotate(const Quat<T>& q, const Vec3<T>& v) {
  const Vec3<T> axis{q.x, q.y, q.z};
  const Vec3<T> half_change = cross(axis, cross(axis, v) + v * q.w);
  return v + (half_change + half_change);
}

template <class T>
constexpr Vec3<T> operator*(const Sym3<T>& m, const Vec3<T>& v) {
  return {m.xx * v.x + m.xy * v.y + m.xz * v.z, m.xy * v.x + m.yy * v.y + m.yz * v.z,
          m.xz * v.x + m.yz * v.y + m.zz * v.z};
}

THRONG_END_EXPORT

}  // namespace throng
