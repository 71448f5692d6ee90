// Appends chosen lanes of a block to a list of blocks, without gaps and without a branch for each lane.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/assert.hpp"
#include "core/target.hpp"

namespace throng::detail::THRONG_TARGET {

/// The list must have room for a block beyond the one that its next item goes in. Lanes past its new end are spoilt.
template <class Block>
class LanePacker {
 public:
  /// Adds the number of `chosen` lanes to the list's `size`.
  [[gnu::always_inline]] LanePacker(Block* blocks, std::size_t& size, std::uint32_t chosen)
      : block_(blocks[size / block_size]), used_(static_cast<int>(size % block_size)) {
    THRONG_ASSERT(chosen >> block_size == 0);
#if THRONG_LANES == 16
    const __m512i numbers = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    sources_ = _mm512_permutexvar_epi32(_mm512_sub_epi32(numbers, _mm512_set1_epi32(used_)),
                                        _mm512_maskz_compress_epi32(static_cast<__mmask16>(chosen), numbers));
    count_ = __builtin_popcount(chosen);
#else
    for_each_bit(chosen,
                 [&](int lane) { sources_[(used_ + count_++) % block_size] = static_cast<std::uint32_t>(lane); });
#endif
    size += static_cast<std::size_t>(count_);
  }

  /// The block that the first of the new items goes in.
  [[gnu::always_inline, nodiscard]] Block& block() const { return block_; }

  /// `to` is a field of `block()`. The lanes that do not fit go to the same field of the next block.
  template <class T>
  [[gnu::always_inline]] void copy(const PackOf<T>& from, PackOf<T>& to) const {
    static_assert(sizeof(T) == sizeof(float));
    auto& next = *reinterpret_cast<PackOf<T>*>(reinterpret_cast<char*>(&to) + sizeof(Block));
    __builtin_prefetch(reinterpret_cast<char*>(&next) + sizeof(Block), 1);
#if THRONG_LANES == 16
    const __m512i moved = _mm512_permutexvar_epi32(sources_, _mm512_load_si512(&from));
    _mm512_mask_store_epi32(&to, static_cast<__mmask16>(0xFFFFU << used_), moved);
    _mm512_store_si512(&next, moved);
#elif THRONG_LANES == 8
    const auto half = [](const auto& pack, int lane) {
      return _mm256_load_ps(reinterpret_cast<const float*>(&pack[lane]));
    };
    for (int lane = 0; lane < block_size; lane += width) {
      const __m256i sources = _mm256_castps_si256(half(sources_, lane));
      const __m256 moved = _mm256_blendv_ps(_mm256_permutevar8x32_ps(half(from, 0), sources),
                                            _mm256_permutevar8x32_ps(half(from, width), sources),
                                            _mm256_castsi256_ps(_mm256_slli_epi32(sources, 28)));
      const Bools is_free = lane_numbers(lane) >= static_cast<float>(used_);
      _mm256_store_ps(reinterpret_cast<float*>(&to[lane]), _mm256_blendv_ps(half(to, lane), moved, is_free.lanes));
      _mm256_store_ps(reinterpret_cast<float*>(&next[lane]), moved);
    }
#else
    const int end = used_ + count_;
#pragma GCC unroll 1  // Unrolled for every field of a block, these take half a minute to compile.
    for (int lane = used_; lane < end && lane < block_size; ++lane) to[lane] = from[static_cast<int>(sources_[lane])];
#pragma GCC unroll 1
    for (int lane = 0; lane < end - block_size; ++lane) next[lane] = from[static_cast<int>(sources_[lane])];
#endif
  }

  [[gnu::always_inline]] void copy(const Vec3<Pack>& from, Vec3<Pack>& to) const {
    copy(from.x, to.x);
    copy(from.y, to.y);
    copy(from.z, to.z);
  }

 private:
  Block& block_;
  int used_, count_ = 0;
  // The lane that each lane of the two blocks comes from.
#if THRONG_LANES == 16
  __m512i sources_;
#else
  IndexPack sources_{};
#endif
};

}  // namespace throng::detail::THRONG_TARGET
