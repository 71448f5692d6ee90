#include "solver/broad_phase/spatial_sort.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <utility>

#include "core/algebra.hpp"

namespace throng::detail {
namespace {

using Item = SpatialSort::Item;
using Range = SpatialSort::Range;

struct Axis {
  int index;
  float low, extent;
};

Axis longest_axis(std::span<const Item> items) {
  // Four floats to a register. The fourth is the row's bits, and is ignored.
  using Quad = float __attribute__((vector_size(16)));
  const auto quad_of = [](const Item& item) { return __builtin_bit_cast(Quad, item); };
  Quad low = quad_of(items[0]);
  Quad high = low;
  for (const Item& item : items) {
    const Quad position = quad_of(item);
    low = position < low ? position : low;
    high = position > high ? position : high;
  }
  Axis longest{0, low[0], high[0] - low[0]};
  for (int axis = 1; axis < 3; ++axis) {
    if (high[axis] - low[axis] > longest.extent) longest = {axis, low[axis], high[axis] - low[axis]};
  }
  return longest;
}

class Divider {
 public:
  Divider(const BodyTable& bodies, Item* items, Item* spare) : bodies_(bodies), items_(items), spare_(spare) {}

  /// Measures the range's positions from `origin`.
  void locate(Range range, const Vec3d& origin) const {
    for (Item& item : items_of(range)) {
      const Vec3f offset = cast<float>(get(bodies_.position, item.row) - origin);
      item.position = {{offset.x, offset.y, offset.z}};
    }
  }

  /// Cuts a range in two, each half being whole tiles or leaves but for the end of the second.
  [[nodiscard]] std::pair<Range, Range> halve(Range range) const {
    const std::uint32_t unit = range.count > tile_size ? tile_size : block_size;
    const std::uint32_t units = (range.count + unit - 1) / unit;
    const std::uint32_t count = units / 2 * unit;
    const std::uint32_t cut = range.first + count;
    // The bucket that the cut falls in is parted again while it is crowded, so that neither an outlier nor the
    // ties of a lattice spoil the cut.
    const std::uint32_t few = std::max(4U, range.count / tuning::bodies_per_misplaced);
    bool mixed_origins = false;
    for (Range unsure = range; unsure.count > few;) {
      Axis axis = longest_axis(items_of(unsure));
      const Item& sample = items_[unsure.first];
      if (axis.extent * tuning::furthest_sort_origin <
          abs(sample.position[0]) + abs(sample.position[1]) + abs(sample.position[2])) {
        locate(unsure, get(bodies_.position, sample.row));
        axis = longest_axis(items_of(unsure));
        mixed_origins = unsure.count < range.count;
      }
      unsure = part_around(unsure, axis, cut);
    }
    if (mixed_origins) locate(range, get(bodies_.position, items_[cut].row));
    return {{range.first, count}, {cut, range.count - count}};
  }

  void divide_into_leaves(Range range) const {
    while (range.count > block_size) {
      const auto [first, second] = halve(range);
      divide_into_leaves(first);
      range = second;
    }
  }

 private:
  [[nodiscard]] std::span<Item> items_of(Range range) const { return {items_ + range.first, range.count}; }

  /// Finds the bucket that `cut` falls in, and puts the lower items before it and the higher ones after.
  /// Returns that bucket, or an empty range if the cut is at its start.
  [[nodiscard]] Range part_around(Range range, const Axis& axis, std::uint32_t cut) const {
    const std::span<Item> items = items_of(range);
    if (axis.extent < tiny) return {};

    const std::uint32_t buckets = std::min(tuning::most_sort_buckets, range.count);
    const float scale = (static_cast<float>(buckets) - 0.5F) / axis.extent;
    const auto bucket_of = [&](const Item& item) {
      return static_cast<std::size_t>(static_cast<int>((item.position[axis.index] - axis.low) * scale));
    };
    std::array<std::uint32_t, tuning::most_sort_buckets> counts;
    std::fill_n(counts.begin(), buckets, 0);
    for (const Item& item : items) ++counts[bucket_of(item)];
    std::size_t middle = 0;
    std::uint32_t start = range.first;
    while (start + counts[middle] <= cut) start += counts[middle++];

    std::array<std::uint32_t, 3> next{range.first, start, start + counts[middle]};
    for (const Item& item : items) {
      const std::size_t bucket = bucket_of(item);
      spare_[next[(bucket >= middle ? 1U : 0U) + (bucket > middle ? 1U : 0U)]++] = item;
    }
    std::memcpy(items.data(), spare_ + range.first, items.size_bytes());
    return start == cut ? Range{} : Range{start, counts[middle]};
  }

  const BodyTable& bodies_;
  Item* items_;
  Item* spare_;
};

/// Item i of `to` gets item `rows[i] - first` of `from`.
template <std::size_t Size>
void gather_items(const std::byte* from, std::uint32_t first, std::span<const std::uint32_t> rows, std::byte* to) {
  for (std::size_t i = 0; i < rows.size(); ++i) std::memcpy(to + i * Size, from + (rows[i] - first) * Size, Size);
}

void permute(const RawColumn& column, std::uint32_t first, std::span<const std::uint32_t> rows, std::byte* spare) {
  const auto gather = column.item_size == 2   ? gather_items<2>
                      : column.item_size == 4 ? gather_items<4>
                                              : gather_items<8>;
  // Copying first brings the column into the cache in order, before the reads that jump about.
  std::byte* const items = column.data + first * column.item_size;
  std::memcpy(spare, items, rows.size() * column.item_size);
  gather(spare, first, rows, items);
}

}  // namespace

template <class RowOf>
std::span<const std::uint32_t> SpatialSort::order_by(const BodyTable& bodies, std::uint32_t count, RowOf row_of,
                                                     const Machine& machine) {
  if (count == 0) return {};
  auto* const items = machine.scratch<Item>(2 * std::size_t{count});
  order_.resize(count);
  const Divider divider(bodies, items, items + count);
  const Vec3d origin = get(bodies.position, row_of(count / 2));
  machine.for_each_tile(count, [&](const Tile& tile, std::size_t /*worker*/) {
    for (std::uint32_t i = tile.first; i < tile.first + tile.count; ++i) items[i].row = row_of(i);
    divider.locate({tile.first, tile.count}, origin);
  });

  // Level by level while there are too few ranges to share out, and then each range to the end.
  constexpr std::uint32_t small_range = 4 * tile_size;
  ranges_.assign(1, {0, count});
  while (ranges_[0].count > small_range) {
    halves_.resize(2 * ranges_.size());
    machine.executor.for_each(ranges_.size(), [&](std::size_t i, std::size_t /*worker*/) {
      std::tie(halves_[2 * i], halves_[2 * i + 1]) = divider.halve(ranges_[i]);
    });
    std::swap(ranges_, halves_);
  }
  machine.executor.for_each(ranges_.size(), [&](std::size_t i, std::size_t /*worker*/) {
    const Range range = ranges_[i];
    divider.divide_into_leaves(range);
    for (std::uint32_t k = range.first; k < range.first + range.count; ++k) order_[k] = items[k].row;
  });
  return order_.first(count);
}

std::span<const std::uint32_t> SpatialSort::order(const BodyTable& bodies, std::uint32_t first, std::uint32_t count,
                                                  const Machine& machine) {
  return order_by(bodies, count, [&](std::uint32_t i) { return first + i; }, machine);
}

std::span<const std::uint32_t> SpatialSort::order(const BodyTable& bodies, std::span<const std::uint32_t> rows,
                                                  const Machine& machine) {
  return order_by(bodies, static_cast<std::uint32_t>(rows.size()), [&](std::uint32_t i) { return rows[i]; }, machine);
}

void SpatialSort::sort_awake(BodyTable& bodies, const Machine& machine) {
  const std::uint32_t first = bodies.first_awake();
  const std::span<const std::uint32_t> rows = order(bodies, first, bodies.awake_count(), machine);
  // Moving the rows of one tile is quicker than waking a thread.
  std::optional<Executor::Loan> no_threads;
  if (rows.size() <= tile_size) no_threads.emplace(&Executor::this_thread());
  const std::size_t bytes = rows.size() * sizeof(double);
  auto* const spare = machine.scratch<std::byte>(bytes * machine.workers());
  const std::vector<RawColumn>& columns = bodies.raw_columns();
  machine.executor.for_each(columns.size(), [&](std::size_t i, std::size_t worker) {
    permute(columns[i], first, rows, spare + worker * bytes);
  });
  machine.for_each_tile(bodies.awake_count(), [&](const Tile& tile, std::size_t /*worker*/) {
    for (std::uint32_t i = 0; i < tile.count; ++i) bodies.relink(first + tile.first + i);
  });
}

}  // namespace throng::detail
