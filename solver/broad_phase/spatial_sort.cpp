#include "solver/broad_phase/spatial_sort.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <utility>

#include "solver/ranks/spread.hpp"

namespace throng::detail {
namespace {

/// Items in one array, as `halve` wants them.
class LocalItems {
 public:
  LocalItems(const SortSources& sources, SortItem* items, SortItem* spare)
      : sources_(sources), items_(items), spare_(spare) {}

  [[nodiscard]] SortBounds bounds_of(SortRange range) const {
    SortBounds bounds;
    for (const SortItem& item : items_of(range)) bounds.include(item);
    return bounds;
  }

  [[nodiscard]] const SortItem& at(std::uint32_t place) const { return items_[place]; }

  void locate_from(std::uint32_t place, SortRange range) const {
    const Vec3d origin = sources_.of(items_[place].row).position;
    for (SortItem& item : items_of(range)) item.locate(sources_.of(item.row).position - origin);
  }

  [[nodiscard]] SortRange part_around(std::uint32_t cut, SortRange range, const SortAxis& axis) const {
    const std::span<SortItem> items = items_of(range);
    SortBuckets buckets(range, axis);
    for (const SortItem& item : items) buckets.count(item);
    const SortRange middle = buckets.find(cut);
    std::array<std::uint32_t, 3> next{range.first, middle.first, middle.first + middle.count};
    for (const SortItem& item : items) spare_[next[buckets.side_of(item)]++] = item;
    std::memcpy(items.data(), spare_ + range.first, items.size_bytes());
    return middle;
  }

  void divide_into_leaves(SortRange range) const {
    while (range.count > block_size) {
      halve(*this, range);
      divide_into_leaves(halves_of(range).first);
      range = halves_of(range).second;
    }
  }

 private:
  [[nodiscard]] std::span<SortItem> items_of(SortRange range) const { return {items_ + range.first, range.count}; }

  const SortSources& sources_;
  SortItem* items_;
  SortItem* spare_;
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
  auto* const items = machine.scratch<SortItem>(2 * std::size_t{count});
  const Vec3d origin = get(bodies.position, row_of(count / 2));
  machine.for_each_tile(count, [&](const Tile& tile, std::size_t /*worker*/) {
    for (std::uint32_t i = tile.first; i < tile.first + tile.count; ++i) {
      items[i].row = row_of(i);
      items[i].locate(get(bodies.position, items[i].row) - origin);
    }
  });
  ranges_.assign(1, {0, count});
  return divide(items, count, SortSources(bodies), machine);
}

/// `items` has room for twice the count.
std::span<const std::uint32_t> SpatialSort::divide(SortItem* items, std::uint32_t count, const SortSources& sources,
                                                   const Machine& machine) {
  const LocalItems local(sources, items, items + count);
  // Level by level while there are too few ranges to share out, and then each range to the end.
  const auto is_large = [](SortRange range) { return range.count > 4 * tile_size; };
  while (std::ranges::any_of(ranges_, is_large)) {
    machine.executor.for_each(ranges_.size(), [&](std::size_t i, std::size_t /*worker*/) {
      if (is_large(ranges_[i])) halve(local, ranges_[i]);
    });
    halves_.clear();
    for (const SortRange range : ranges_) {
      halves_.push_back(is_large(range) ? halves_of(range).first : range);
      if (is_large(range)) halves_.push_back(halves_of(range).second);
    }
    std::swap(ranges_, halves_);
  }
  order_.resize(count);
  machine.executor.for_each(ranges_.size(), [&](std::size_t i, std::size_t /*worker*/) {
    const SortRange range = ranges_[i];
    local.divide_into_leaves(range);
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

void SpatialSort::sort_shared(Population& population, const Machine& machine) {
  const BodyTable& bodies = population.bodies;
  const Share own = bodies.own_awake();
  std::vector<RowMove> moves;
  moves.reserve(own.size());
  {
    auto* const items = machine.scratch<SortItem>(2 * std::size_t{own.size()});
    SortSources sources(bodies);
    make_shared_cuts(population, machine.team, items, sources, ranges_);
    std::uint32_t to = bodies.first_awake() + own.first;
    for (const std::uint32_t row : divide(items, own.size(), sources, machine))
      moves.push_back({sources.row_of(row), to++});
  }
  population.spread->permute(std::move(moves));
}

void SpatialSort::sort_awake(Population& population, const Machine& machine) {
  if (population.spread != nullptr) {
    sort_shared(population, machine);
    return;
  }
  BodyTable& bodies = population.bodies;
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
