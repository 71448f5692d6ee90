// The lane type of the instruction set that this file is being compiled for, and how to move it to and from memory.
//
// Each source in kernels/ is compiled once for each target, with THRONG_TARGET naming a namespace of its own.
// Anything that is not a template on the lane type must go inside that namespace. Otherwise the linker could hand
// baseline code an AVX-512 copy of it. For the same reason kernels use no standard containers or algorithms.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/algebra.hpp"
#include "core/pack.hpp"
#include "core/transpose.hpp"

namespace throng::detail::THRONG_TARGET {

using Bools = Mask<Floats>;

inline Bools no_lanes() { return Floats(1) < Floats(0); }

/// Calls `work(lane)` for the first lane of each register's worth of a block.
template <class Work>
[[gnu::always_inline]] inline void for_each_batch(Work work) {
  for (int lane = 0; lane < block_size; lane += width) work(lane);
}

/// Bit i is whether `test` holds in lane i of a block.
template <class Test>
[[gnu::always_inline]] inline std::uint32_t lanes_where(Test test) {
  std::uint32_t found = 0;
  for_each_batch([&](int lane) { found |= bits(test(lane)) << lane; });
  return found;
}

/// The number of numbers in `Item<T>`, a struct that holds nothing else.
template <template <class> class Item>
inline constexpr int field_count = sizeof(Item<float>) / sizeof(float);

/// Room for an item that is about to be filled. Vectors start as zeros, which the compiler does not always see through.
template <class Item>
union Blank {
  Item item;

  [[gnu::always_inline]] Blank() {}  // NOLINT(modernize-use-equals-default): that would be deleted.
};

inline Floats load(const Pack& pack, int lane) { return load(&pack[lane]); }
inline void store(Pack& pack, int lane, Floats value) { store(&pack[lane], value); }

inline Vec3<Floats> load(const Vec3<Pack>& v, int lane) { return {load(v.x, lane), load(v.y, lane), load(v.z, lane)}; }

inline void store(Vec3<Pack>& v, int lane, const Vec3<Floats>& value) {
  store(v.x, lane, value.x);
  store(v.y, lane, value.y);
  store(v.z, lane, value.z);
}

/// Loads every field of a block, from `lane` on.
template <template <class> class Item>
[[gnu::always_inline]] inline Item<Floats> load(const Item<Pack>& block, int lane) {
  const auto* packs = reinterpret_cast<const Pack*>(&block);
  Blank<Item<Floats>> blank;
  auto* fields = reinterpret_cast<Floats*>(&blank.item);
#pragma GCC unroll 64
  for (int i = 0; i < field_count<Item>; ++i) fields[i] = load(packs[i], lane);
  return blank.item;
}

template <template <class> class Item>
[[gnu::always_inline]] inline void store(Item<Pack>& block, int lane, const Item<Floats>& item) {
  auto* packs = reinterpret_cast<Pack*>(&block);
  const auto* fields = reinterpret_cast<const Floats*>(&item);
#pragma GCC unroll 64
  for (int i = 0; i < field_count<Item>; ++i) store(packs[i], lane, fields[i]);
}

/// The same vector in every lane.
inline Vec3<Floats> broadcast(const Vec3f& v) { return {v.x, v.y, v.z}; }

/// Lane i holds `lane + i`.
inline Floats lane_numbers(int lane) {
  static constexpr Pack numbers{{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}};
  return load(numbers, lane);
}

/// Lane i holds `first + i`.
[[gnu::always_inline]] inline IndexPack lane_indices(int first) {
  IndexPack indices;
#pragma GCC unroll 1  // Unrolled, it is not vectorised.
  for (int lane = 0; lane < block_size; ++lane) indices[lane] = static_cast<std::uint32_t>(first + lane);
  return indices;
}

/// The least of the lanes, none of which may be NaN. A zero comes out positive.
inline float least_lane(Floats values) {
#if THRONG_LANES == 16
  return _mm512_reduce_min_ps(values.lanes) + 0.0F;
#else
  Array<float, width> lanes;
  store(lanes.begin(), values);
  float least = lanes[0];
  for (const float lane : lanes) least = lane < least ? lane : least;
  return least + 0.0F;
#endif
}

/// Writes the lanes whose bits are set next to each other, and returns their number. It may write a whole block.
inline std::size_t compress(const IndexPack& values, std::uint32_t chosen, std::uint32_t* to) {
#if THRONG_LANES == 16
  _mm512_storeu_si512(to, _mm512_maskz_compress_epi32(static_cast<__mmask16>(chosen), _mm512_load_si512(&values)));
  return static_cast<std::size_t>(__builtin_popcount(chosen));
#else
  std::size_t count = 0;
  for_each_bit(chosen, [&](int lane) { to[count++] = values[lane]; });
  return count;
#endif
}

/// Lane i gets `*row(i)`. A row is a whole number of groups of four floats.
template <template <class> class Row, class Address>
[[gnu::always_inline]] inline Row<Floats> gather_at(Address row) {
  static_assert(field_count<Row> % 4 == 0);
  Blank<Row<Floats>> blank;
  rows_to_lanes<field_count<Row> / 4>([&](int lane) { return reinterpret_cast<const float*>(row(lane)); },
                                      reinterpret_cast<Floats*>(&blank.item));
  return blank.item;
}

/// Lane i gets `rows[index(i)]`.
template <template <class> class Row, class Index>
[[gnu::always_inline]] inline Row<Floats> gather_by(const Row<float>* rows, Index index) {
  return gather_at<Row>([&](int lane) { return rows + index(lane); });
}

template <template <class> class Row>
[[gnu::always_inline]] inline Row<Floats> gather(const Row<float>* rows, const IndexPack& indices, int lane) {
  return gather_by(rows, [&](int i) { return indices[lane + i]; });
}

/// Lane i gets `rows[i]`.
template <template <class> class Row>
[[gnu::always_inline]] inline Row<Floats> load_rows(const Row<float>* rows) {
  return gather_by(rows, [](int i) { return i; });
}

/// `*row(i)` gets lane i.
template <template <class> class Row, class Address>
[[gnu::always_inline]] inline void scatter_at(Address row, const Row<Floats>& lanes) {
  static_assert(field_count<Row> % 4 == 0);
  lanes_to_rows<field_count<Row> / 4>(reinterpret_cast<const Floats*>(&lanes),
                                      [&](int lane) { return reinterpret_cast<float*>(row(lane)); });
}

/// `rows[i]` gets lane i.
template <template <class> class Row>
[[gnu::always_inline]] inline void store_rows(Row<float>* rows, const Row<Floats>& lanes) {
  static_assert(field_count<Row> % 4 == 0);
  lanes_to_adjacent_rows<field_count<Row> / 4>(reinterpret_cast<const Floats*>(&lanes), reinterpret_cast<float*>(rows));
}

/// Zeroes a block's worth of rows. `memset` would become an instruction that is slow to start.
template <template <class> class Row>
[[gnu::always_inline]] inline void clear_block(Row<float>* rows) {
#pragma GCC unroll 32
  for (int i = 0; i < field_count<Row> * block_size; i += width) store(reinterpret_cast<float*>(rows) + i, 0.0F);
}

/// Whether a block's worth of rows are all zero.
template <template <class> class Row>
[[gnu::always_inline]] inline bool is_clear(const Row<float>* rows) {
  Floats sum = 0.0F;
#pragma GCC unroll 32
  for (int i = 0; i < field_count<Row> * block_size; i += width)
    sum += abs(load(reinterpret_cast<const float*>(rows) + i));
  return all(sum == 0.0F);
}

/// Adds lane i to the row at byte `offsets[lane + i]`, lane by lane in order, so that rows may repeat.
/// A row is eight floats.
template <template <class> class Row, class Offset>
[[gnu::always_inline]] inline void scatter_add(Row<float>* rows, const PackOf<Offset>& offsets, int lane,
                                               const Row<Floats>& row) {
  static_assert(field_count<Row> == 8);
  add_lanes_to_rows(reinterpret_cast<const Floats*>(&row),
                    [&](int i) { return reinterpret_cast<float*>(reinterpret_cast<char*>(rows) + offsets[lane + i]); });
}

}  // namespace throng::detail::THRONG_TARGET
