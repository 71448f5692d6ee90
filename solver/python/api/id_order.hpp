// The engine's rows move, so Python reads them in the order of their ids.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace throng::python {

/// The rows of `ids`, so that the integers which stand for those rise: by generation, and then by index.
template <class AnyId>
std::vector<std::uint32_t> rows_by_id(std::span<const AnyId> ids) {
  constexpr std::uint32_t no_row = UINT32_MAX;
  std::uint32_t slots = 0;
  std::uint32_t generations = 0;
  for (const AnyId id : ids) {
    slots = std::max(slots, id.index + 1);
    generations |= id.generation;
  }
  std::vector<std::uint32_t> rows(slots, no_row);
  for (std::uint32_t row = 0; row < ids.size(); ++row) rows[ids[row].index] = row;
  if (slots > ids.size()) std::erase(rows, no_row);

  // A radix sort, since a feed makes new generations in every step.
  std::vector<std::uint32_t> sorted;
  for (unsigned shift = 0; shift < 32 && (generations >> shift) != 0; shift += 8) {
    const auto digit = [&](std::uint32_t row) { return ids[row].generation >> shift & 255U; };
    std::array<std::uint32_t, 257> starts{};
    for (std::uint32_t row = 0; row < ids.size(); ++row) ++starts[digit(row) + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    sorted.resize(rows.size());
    for (const std::uint32_t row : rows) sorted[starts[digit(row)]++] = row;
    rows.swap(sorted);
  }
  return rows;
}

}  // namespace throng::python
