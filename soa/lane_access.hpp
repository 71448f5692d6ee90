// Reading and writing one lane of a block, for code outside the kernels.
#pragma once

#include <cstddef>
#include <cstdint>

#include <throng/math.hpp>

#include "core/pack.hpp"

namespace throng::detail {

inline float get(const Pack& pack, int lane) { return pack[lane]; }

inline Vec3f get(const Vec3<Pack>& v, int lane) { return {v.x[lane], v.y[lane], v.z[lane]}; }

inline void set(Vec3<Pack>& v, int lane, const Vec3f& value) {
  v.x[lane] = value.x;
  v.y[lane] = value.y;
  v.z[lane] = value.z;
}

inline Sym3f get(const Sym3<Pack>& m, int lane) {
  return {m.xx[lane], m.yy[lane], m.zz[lane], m.xy[lane], m.xz[lane], m.yz[lane]};
}

inline void set(Sym3<Pack>& m, int lane, const Sym3f& value) {
  m.xx[lane] = value.xx;
  m.yy[lane] = value.yy;
  m.zz[lane] = value.zz;
  m.xy[lane] = value.xy;
  m.xz[lane] = value.xz;
  m.yz[lane] = value.yz;
}

/// Bit i is whether lane i is above zero.
inline std::uint32_t positive_lanes(const Pack& pack) {
  static constexpr IndexPack bit{{1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768}};
  std::uint32_t lanes = 0;
#pragma GCC unroll 1  // Unrolled, it is not vectorised.
  for (int lane = 0; lane < block_size; ++lane) lanes |= bit[lane] & (pack[lane] > 0 ? UINT32_MAX : 0);
  return lanes;
}

/// Bit i is whether lane i has any component other than zero.
inline std::uint32_t nonzero_lanes(const Vec3<Pack>& v) {
  Pack sums;
#pragma GCC unroll 1  // Unrolled, it is not vectorised.
  for (int lane = 0; lane < block_size; ++lane)
    sums[lane] = __builtin_fabsf(v.x[lane]) + __builtin_fabsf(v.y[lane]) + __builtin_fabsf(v.z[lane]);
  return positive_lanes(sums);
}

/// Splits an item's index into its block and its lane.
struct Place {
  std::size_t block;
  int lane;

  explicit Place(std::size_t index) : block(index / block_size), lane(static_cast<int>(index % block_size)) {}
};

}  // namespace throng::detail
