// A positive definite 3x3 matrix as L D Lᵀ. Unlike an inverse by cofactors, this stays accurate when one eigenvalue is
// thousands of times the others, as for a thin rod.
#pragma once

#include "core/algebra.hpp"

namespace throng::detail {

template <class F>
struct Factors {
  F yx, zx, zy;    ///< L
  Vec3<F> masses;  ///< D⁻¹, with 0 for a pivot of 0. Its z is the last row's mass while the first two are held.

  /// L⁻¹ v
  [[nodiscard]] Vec3<F> forward(const Vec3<F>& v) const {
    const F y = v.y - yx * v.x;
    return {v.x, y, v.z - zx * v.x - zy * y};
  }

  /// L⁻ᵀ v
  [[nodiscard]] Vec3<F> backward(const Vec3<F>& v) const {
    const F y = v.y - zy * v.z;
    return {v.x - yx * y - zx * v.z, y, v.z};
  }

  [[nodiscard]] Vec3<F> solve(const Vec3<F>& v) const { return backward(times(forward(v), masses)); }
};

template <Lanes F>
Factors<F> factorized(const Sym3<F>& m) {
  const auto reciprocal = [](const F& pivot) { return select(pivot > F(0), F(1) / pivot, F(0)); };
  Factors<F> factors;
  factors.masses.x = reciprocal(m.xx);
  factors.yx = m.xy * factors.masses.x;
  factors.zx = m.xz * factors.masses.x;
  factors.masses.y = reciprocal(m.yy - factors.yx * m.xy);
  const F rest = m.yz - factors.zx * m.xy;
  factors.zy = rest * factors.masses.y;
  factors.masses.z = reciprocal(m.zz - factors.zx * m.xz - factors.zy * rest);
  return factors;
}

}  // namespace throng::detail
