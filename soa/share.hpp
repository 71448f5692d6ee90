#pragma once

#include <algorithm>
#include <cstdint>
#include <ranges>

namespace throng::detail {

/// Of `count` items, those from `first` up to `end`, which this rank works on. A process on its own has them all.
struct Share {
  std::uint32_t count = 0, first = 0, end = 0;

  Share() = default;
  Share(std::uint32_t all) : count(all), end(all) {}
  Share(std::uint32_t all, std::uint32_t from, std::uint32_t until) : count(all), first(from), end(until) {}

  [[nodiscard]] std::uint32_t size() const { return end - first; }
  [[nodiscard]] bool has(std::uint32_t item) const { return item - first < size(); }
  [[nodiscard]] auto items() const { return std::views::iota(first, end); }

  /// The share of the items from `from` up to `until`, counted from the first of them.
  [[nodiscard]] Share within(std::uint32_t from, std::uint32_t until) const {
    return {until - from, std::clamp(first, from, until) - from, std::clamp(end, from, until) - from};
  }
  /// The same in blocks or tiles. It must begin at the start of one, or at the end of the items.
  [[nodiscard]] Share in_units_of(std::uint32_t items) const {
    const auto units = [items](std::uint32_t some) { return (some + items - 1) / items; };
    return {units(count), units(first), units(end)};
  }
};

}  // namespace throng::detail
