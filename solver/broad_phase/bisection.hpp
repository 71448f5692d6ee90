// One cut of the spatial sort. It reads only extremes and counts and keeps the order of items, so ranks that each have
// some of a range can make the same cut as one process.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>

#include "core/algebra.hpp"
#include "core/tuning/scheduling.hpp"
#include "soa/bounds.hpp"

namespace throng::detail {

struct alignas(16) SortItem {
  Array<float, 3> position;  ///< Relative to some body near enough for floats to tell its neighbours apart.
  std::uint32_t row;

  void locate(const Vec3d& offset) {
    const Vec3f rounded = cast<float>(offset);
    position = {{rounded.x, rounded.y, rounded.z}};
  }
};

struct SortRange {
  std::uint32_t first, count;
};

struct SortAxis {
  int index;
  float low, extent;
};

struct SortBounds {
  /// Four floats to a register. The fourth is the row's bits, and is ignored.
  using Quad = float __attribute__((vector_size(16)));

  Quad low = Quad{} + std::numeric_limits<float>::infinity(), high = -low;

  void include(const SortItem& item) { join({__builtin_bit_cast(Quad, item), __builtin_bit_cast(Quad, item)}); }
  void join(const SortBounds& other) {
    low = other.low < low ? other.low : low;
    high = other.high > high ? other.high : high;
  }

  [[nodiscard]] SortAxis longest_axis() const {
    SortAxis longest{0, low[0], high[0] - low[0]};
    for (int axis = 1; axis < 3; ++axis) {
      if (high[axis] - low[axis] > longest.extent) longest = {axis, low[axis], high[axis] - low[axis]};
    }
    return longest;
  }
};

/// Counts the items of a range along an axis, to find the bucket that a cut falls in.
class SortBuckets {
 public:
  SortBuckets(SortRange range, const SortAxis& axis)
      : axis_(axis),
        size_(std::min(tuning::most_sort_buckets, range.count)),
        scale_((static_cast<float>(size_) - 0.5F) / axis.extent),
        start_(range.first) {
    counts_[0] = 0;  // For GCC, which cannot see that there is always a bucket.
    std::fill_n(counts_.begin(), size_, 0);
  }

  void count(const SortItem& item) { ++counts_[bucket_of(item)]; }
  [[nodiscard]] std::span<std::uint32_t> counts() { return std::span(counts_).first(size_); }

  /// Call it once all are counted. Returns where that bucket's items belong.
  SortRange find(std::uint32_t cut) {
    while (start_ + counts_[middle_] <= cut) start_ += counts_[middle_++];
    return {start_, counts_[middle_]};
  }

  /// 0 for an item before that bucket, 1 in it, and 2 after it.
  [[nodiscard]] std::size_t side_of(const SortItem& item) const { return side_of(bucket_of(item)); }
  [[nodiscard]] std::size_t side_of(std::size_t bucket) const {
    return (bucket >= middle_ ? 1U : 0U) + (bucket > middle_ ? 1U : 0U);
  }

 private:
  [[nodiscard]] std::size_t bucket_of(const SortItem& item) const {
    return static_cast<std::size_t>(static_cast<int>((item.position[axis_.index] - axis_.low) * scale_));
  }

  SortAxis axis_;
  std::uint32_t size_;
  float scale_;
  std::uint32_t start_;
  std::size_t middle_ = 0;
  std::array<std::uint32_t, tuning::most_sort_buckets> counts_;
};

/// How many of a range go to its first half. Each half is whole tiles or leaves, but for the end of the second.
inline std::uint32_t first_half_of(SortRange range) {
  const std::uint32_t unit = range.count > tile_size ? tile_size : block_size;
  return (range.count + unit - 1) / unit / 2 * unit;
}

inline std::pair<SortRange, SortRange> halves_of(SortRange range) {
  const std::uint32_t count = first_half_of(range);
  return {{range.first, count}, {range.first + count, range.count - count}};
}

/// Moves the items of a range into its halves. The `items` can:
/// - give the `bounds_of` a range, and the item `at` a place;
/// - `locate_from` a place, which measures a range's positions from that item's;
/// - `part_around` a cut, which moves a range's items to the sides of their `SortBuckets`, and returns the middle one.
template <class Items>
void halve(const Items& items, SortRange range) {
  const std::uint32_t cut = range.first + first_half_of(range);
  // The bucket that the cut falls in is parted again while it is crowded, so that neither an outlier nor the ties of a
  // lattice spoil the cut.
  const std::uint32_t few = std::max(4U, range.count / tuning::bodies_per_misplaced);
  bool mixed_origins = false;
  for (SortRange unsure = range; unsure.count > few;) {
    SortAxis axis = items.bounds_of(unsure).longest_axis();
    const Array<float, 3> sample = items.at(unsure.first).position;
    if (axis.extent * tuning::furthest_sort_origin < abs(sample[0]) + abs(sample[1]) + abs(sample[2])) {
      items.locate_from(unsure.first, unsure);
      axis = items.bounds_of(unsure).longest_axis();
      mixed_origins = unsure.count < range.count;
    }
    if (axis.extent < tiny) break;
    unsure = items.part_around(cut, unsure, axis);
    if (unsure.first == cut) break;
  }
  if (mixed_origins) items.locate_from(cut, range);
}

}  // namespace throng::detail
