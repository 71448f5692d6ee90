// The part of the lane layer that differs by target: the lane type, and turning rows of floats into lanes and back.
// Loading rows and transposing them is about twice as fast as the hardware's gathers. Use it through core/target.hpp.
#pragma once

#include "core/pack.hpp"

#if THRONG_LANES > 1
#include "core/wide.hpp"
#endif

namespace throng::detail::THRONG_TARGET {

inline constexpr int width = THRONG_LANES;

#if THRONG_LANES == 1

using Floats = float;

inline Floats load(const float* from) { return *from; }
inline void store(float* to, Floats value) { *to = value; }

template <int Quads, class Address>
[[gnu::always_inline]] inline void rows_to_lanes(Address row, Floats* fields) {
  __builtin_memcpy(fields, row(0), sizeof(float) * 4 * Quads);
}

template <int Quads, class Address>
[[gnu::always_inline]] inline void lanes_to_rows(const Floats* fields, Address row) {
  __builtin_memcpy(row(0), fields, sizeof(float) * 4 * Quads);
}

template <class Address>
[[gnu::always_inline]] inline void add_lanes_to_rows(const Floats* fields, Address row) {
  float* sum = row(0);
  for (int i = 0; i < 8; ++i) sum[i] += fields[i];
}

#else

// A register is one, two or four quads of four floats. Each target says how to interleave two registers within
// their quads, and how to fill and empty the quads of one.

#if defined(__aarch64__)

using Floats = Wide<xsimd::neon64>;
using Register = float32x4_t;

inline Register zip_low(Register a, Register b) { return vzip1q_f32(a, b); }
inline Register zip_high(Register a, Register b) { return vzip2q_f32(a, b); }

template <class Address>
[[gnu::always_inline]] inline Register load_quads(Address quad) {
  return vld1q_f32(quad(0));
}

template <class Address>
[[gnu::always_inline]] inline void store_quads(Register value, Address quad) {
  vst1q_f32(quad(0), value);
}

#elif THRONG_LANES == 4

using Floats = Wide<xsimd::sse2>;
using Register = __m128;

inline Register zip_low(Register a, Register b) { return _mm_unpacklo_ps(a, b); }
inline Register zip_high(Register a, Register b) { return _mm_unpackhi_ps(a, b); }

template <class Address>
[[gnu::always_inline]] inline Register load_quads(Address quad) {
  return _mm_loadu_ps(quad(0));
}

template <class Address>
[[gnu::always_inline]] inline void store_quads(Register value, Address quad) {
  _mm_storeu_ps(quad(0), value);
}

#elif THRONG_LANES == 8

using Floats = Wide<xsimd::avx2>;
using Register = __m256;

inline Register zip_low(Register a, Register b) { return _mm256_unpacklo_ps(a, b); }
inline Register zip_high(Register a, Register b) { return _mm256_unpackhi_ps(a, b); }

template <class Address>
[[gnu::always_inline]] inline Register load_quads(Address quad) {
  return _mm256_loadu2_m128(quad(1), quad(0));
}

template <class Address>
[[gnu::always_inline]] inline void store_quads(Register value, Address quad) {
  _mm256_storeu2_m128(quad(1), quad(0), value);
}

#else

using Floats = Wide<xsimd::avx512f>;
using Register = __m512;

inline Register zip_low(Register a, Register b) { return _mm512_unpacklo_ps(a, b); }
inline Register zip_high(Register a, Register b) { return _mm512_unpackhi_ps(a, b); }

template <class Address>
[[gnu::always_inline]] inline Register load_quads(Address quad) {
  Register value = _mm512_castps128_ps512(_mm_loadu_ps(quad(0)));
  value = _mm512_insertf32x4(value, _mm_loadu_ps(quad(1)), 1);
  value = _mm512_insertf32x4(value, _mm_loadu_ps(quad(2)), 2);
  return _mm512_insertf32x4(value, _mm_loadu_ps(quad(3)), 3);
}

template <class Address>
[[gnu::always_inline]] inline void store_quads(Register value, Address quad) {
  _mm_storeu_ps(quad(0), _mm512_castps512_ps128(value));
  _mm_storeu_ps(quad(1), _mm512_extractf32x4_ps(value, 1));
  _mm_storeu_ps(quad(2), _mm512_extractf32x4_ps(value, 2));
  _mm_storeu_ps(quad(3), _mm512_extractf32x4_ps(value, 3));
}

#endif

inline Floats load(const float* from) { return Floats(Floats::Batch::load_unaligned(from)); }
inline void store(float* to, Floats value) { value.lanes.store_unaligned(to); }

/// Transposes the 4x4 matrix in each quad position of four registers.
[[gnu::always_inline]] inline void transpose_quads(const Floats* from, Floats* to) {
  const Register low_even = zip_low(from[0].lanes, from[2].lanes);
  const Register low_odd = zip_low(from[1].lanes, from[3].lanes);
  const Register high_even = zip_high(from[0].lanes, from[2].lanes);
  const Register high_odd = zip_high(from[1].lanes, from[3].lanes);
  to[0].lanes = zip_low(low_even, low_odd);
  to[1].lanes = zip_high(low_even, low_odd);
  to[2].lanes = zip_low(high_even, high_odd);
  to[3].lanes = zip_high(high_even, high_odd);
}

/// Reads `4 * Quads` floats at `row(lane)` for each lane.
template <int Quads, class Address>
[[gnu::always_inline]] inline void rows_to_lanes(Address row, Floats* fields) {
#pragma GCC unroll 4
  for (int i = 0; i < 4; ++i) {
#pragma GCC unroll 8
    for (int first = 0; first < 4 * Quads; first += 4) {
      fields[first + i].lanes = load_quads([&](int quad) { return row(4 * quad + i) + first; });
    }
  }
#pragma GCC unroll 8
  for (int first = 0; first < 4 * Quads; first += 4) transpose_quads(fields + first, fields + first);
}

template <int Quads, class Address>
[[gnu::always_inline]] inline void lanes_to_rows(const Floats* fields, Address row) {
#pragma GCC unroll 8
  for (int first = 0; first < 4 * Quads; first += 4) {
    Array<Floats, 4> quads;
    transpose_quads(fields + first, quads.begin());
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) store_quads(quads[i].lanes, [&](int quad) { return row(4 * quad + i) + first; });
  }
}

/// Adds eight fields to the floats at `row(lane)`, lane by lane in order.
template <class Address>
[[gnu::always_inline]] inline void add_lanes_to_rows(const Floats* fields, Address row) {
  Array<Floats, 4> low;
  Array<Floats, 4> high;
  transpose_quads(fields, low.begin());
  transpose_quads(fields + 4, high.begin());
  const auto add = [&](int lane, auto values, int first = 0) {
    float* sum = row(lane) + first;
    decltype(values) old;
    __builtin_memcpy(&old, sum, sizeof old);
    values += old;
    __builtin_memcpy(sum, &values, sizeof values);
  };
#if THRONG_LANES == 4
#pragma GCC unroll 4
  for (int i = 0; i < 4; ++i) {
    add(i, Register(low[i].lanes));
    add(i, Register(high[i].lanes), 4);
  }
#elif THRONG_LANES == 8
#pragma GCC unroll 4
  for (int i = 0; i < 4; ++i) add(i, _mm256_permute2f128_ps(low[i].lanes, high[i].lanes, 0x20));
#pragma GCC unroll 4
  for (int i = 0; i < 4; ++i) add(4 + i, _mm256_permute2f128_ps(low[i].lanes, high[i].lanes, 0x31));
#else
  const __m512i first_quads = _mm512_setr_epi32(0, 1, 2, 3, 16, 17, 18, 19, 4, 5, 6, 7, 20, 21, 22, 23);
#pragma GCC unroll 2
  for (int first = 0; first < width; first += 8) {
    const __m512i quads = _mm512_add_epi32(first_quads, _mm512_set1_epi32(first));
    Array<Floats, 4> two_rows;
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) two_rows[i].lanes = _mm512_permutex2var_ps(low[i].lanes, quads, high[i].lanes);
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) add(first + i, _mm512_castps512_ps256(two_rows[i].lanes));
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) add(first + 4 + i, _mm512_extractf32x8_ps(two_rows[i].lanes, 1));
  }
#endif
}

#endif

#if THRONG_LANES == 16

/// Transposes the 4x4 matrix of quads in four registers.
[[gnu::always_inline]] inline Array<Floats, 4> exchange_quads(const Array<Floats, 4>& from) {
  const Register low_first = _mm512_shuffle_f32x4(from[0].lanes, from[1].lanes, 0x44);
  const Register low_second = _mm512_shuffle_f32x4(from[2].lanes, from[3].lanes, 0x44);
  const Register high_first = _mm512_shuffle_f32x4(from[0].lanes, from[1].lanes, 0xEE);
  const Register high_second = _mm512_shuffle_f32x4(from[2].lanes, from[3].lanes, 0xEE);
  Array<Floats, 4> to;
  to[0].lanes = _mm512_shuffle_f32x4(low_first, low_second, 0x88);
  to[1].lanes = _mm512_shuffle_f32x4(low_first, low_second, 0xDD);
  to[2].lanes = _mm512_shuffle_f32x4(high_first, high_second, 0x88);
  to[3].lanes = _mm512_shuffle_f32x4(high_first, high_second, 0xDD);
  return to;
}

#endif

/// `lanes_to_rows` for rows that lie next to each other. AVX-512 writes whole cache lines, in a quarter of the stores.
template <int Quads>
[[gnu::always_inline]] inline void lanes_to_adjacent_rows(const Floats* fields, float* rows) {
#if THRONG_LANES == 16
  Array<Floats, 4 * Quads> quads;
#pragma GCC unroll 8
  for (int first = 0; first < 4 * Quads; first += 4) transpose_quads(fields + first, &quads[first]);
  // Each quad position holds four rows, which fill `Quads` lines. This is the register of their n-th quad.
  const auto nth = [&](int n) { return quads[n % Quads * 4 + n / Quads]; };
#pragma GCC unroll 8
  for (int line = 0; line < Quads; ++line) {
    const auto lines = exchange_quads({{nth(4 * line), nth(4 * line + 1), nth(4 * line + 2), nth(4 * line + 3)}});
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) store(rows + std::ptrdiff_t{i * Quads + line} * width, lines[i]);
  }
#else
  lanes_to_rows<Quads>(fields, [&](int lane) { return rows + std::ptrdiff_t{lane} * 4 * Quads; });
#endif
}

}  // namespace throng::detail::THRONG_TARGET
