// Views of structure-of-arrays data: one span for each component. `T` is const in a read-only view.
#pragma once

#include <cstddef>
#include <span>
#include <type_traits>

#include <throng/export.hpp>
#include <throng/math.hpp>

namespace throng {

THRONG_BEGIN_EXPORT

template <class T>
struct Vec3Span {
  std::span<T> x{}, y{}, z{};

  [[nodiscard]] std::size_t size() const { return x.size(); }
  Vec3<std::remove_const_t<T>> operator[](std::size_t i) const { return {x[i], y[i], z[i]}; }
  operator Vec3Span<const T>() const { return {x, y, z}; }
};

template <class T>
struct QuatSpan {
  std::span<T> w{}, x{}, y{}, z{};

  [[nodiscard]] std::size_t size() const { return w.size(); }
  Quat<std::remove_const_t<T>> operator[](std::size_t i) const { return {w[i], x[i], y[i], z[i]}; }
  operator QuatSpan<const T>() const { return {w, x, y, z}; }
};

template <class T>
struct Sym3Span {
  std::span<T> xx{}, yy{}, zz{}, xy{}, xz{}, yz{};

  [[nodiscard]] std::size_t size() const { return xx.size(); }
  Sym3<std::remove_const_t<T>> operator[](std::size_t i) const { return {xx[i], yy[i], zz[i], xy[i], xz[i], yz[i]}; }
  operator Sym3Span<const T>() const { return {xx, yy, zz, xy, xz, yz}; }
};

THRONG_END_EXPORT

}  // namespace throng
