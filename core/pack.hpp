// The two layouts that kernels read: packs, which hold one field of 16 items, and rows, which hold one item's fields.
#pragma once

#include <cstddef>
#include <cstdint>

namespace throng::detail {

/// Items come in blocks of this many on every instruction set, so that no layout or order depends on the lane count.
inline constexpr int block_size = 16;

template <class T>
struct alignas(block_size * sizeof(T)) PackOf {
  T lanes[block_size];  // NOLINT(*-avoid-c-arrays): std::array's members would be shared between targets.

  [[gnu::always_inline]] T& operator[](int lane) { return lanes[lane]; }
  [[gnu::always_inline]] const T& operator[](int lane) const { return lanes[lane]; }
};

/// A struct templated on its number type is one item with `float`, a register's worth with a wide type,
/// and a block in memory with `Pack`.
using Pack = PackOf<float>;
using IndexPack = PackOf<std::uint32_t>;

/// A fixed array for use inside kernels, where the standard one's inline members must not be compiled.
template <class T, int Size>
struct Array {
  T items[static_cast<std::size_t>(Size)];  // NOLINT(*-avoid-c-arrays)

  [[gnu::always_inline]] constexpr T& operator[](int i) { return items[i]; }
  [[gnu::always_inline]] constexpr const T& operator[](int i) const { return items[i]; }
  [[gnu::always_inline]] constexpr T* begin() { return items; }
  [[gnu::always_inline]] constexpr T* end() { return items + Size; }
  [[gnu::always_inline, nodiscard]] constexpr const T* begin() const { return items; }
  [[gnu::always_inline, nodiscard]] constexpr const T* end() const { return items + Size; }
};

/// The number of blocks that hold `count` items.
[[gnu::always_inline]] constexpr std::size_t blocks_for(std::size_t count) {
  return (count + block_size - 1) / block_size;
}

/// A bit for each lane of a block that is in use, if `count` items are left.
[[gnu::always_inline]] constexpr std::uint32_t first_lanes(std::size_t count) {
  return (1U << (count < block_size ? count : block_size)) - 1;
}

/// Starts loading an item that will be needed soon. The hardware's own prefetching stops at every page boundary.
/// A function that does nothing else must always be inlined, or GCC finds that it has no effect and drops its calls.
template <class T>
[[gnu::always_inline]] inline void prefetch(const T* item) {
  const auto* bytes = reinterpret_cast<const char*>(item);
#pragma GCC unroll 128
  for (std::size_t offset = 0; offset < sizeof(T); offset += 64) __builtin_prefetch(bytes + offset, 0, 2);
}

/// The same for a block's worth of rows.
template <class Row>
[[gnu::always_inline]] inline void prefetch_block(const Row* rows) {
  prefetch(reinterpret_cast<const Array<Row, block_size>*>(rows));
}

template <class... Items>
[[gnu::always_inline]] inline void prefetch_each(const Items&... items) {
  (prefetch(&items), ...);
}

/// Calls `work(i)` for each set bit i, from the lowest.
template <class Work>
[[gnu::always_inline]] inline void for_each_bit(std::uint64_t set, Work work) {
  for (; set != 0; set &= set - 1) work(__builtin_ctzll(set));
}

}  // namespace throng::detail
