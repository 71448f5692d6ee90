#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <type_traits>
#include <vector>

#include "core/tuning/geometry.hpp"
#include "solver/support/team.hpp"

namespace throng::geometry {

/// Whether this rank holds what lies at `progress`, which goes from 0 to 1 along a list.
inline bool holds(const detail::Team& team, double progress) {
  const auto rank = static_cast<std::size_t>(progress * static_cast<double>(team.size()));
  return std::min(rank, team.size() - 1) == team.rank();
}

/// A rank's part of a list that is as long as a crowd. The parts follow each other in the order of the ranks, and all
/// ranks make the same calls.
template <class Item>
struct Stretch {
  detail::Team team{};
  std::vector<Item> own{};

  /// Of the whole list.
  [[nodiscard]] std::size_t count() const { return team.sum(own.size()); }

  /// Appends the item with this `index` to a list that will have at most `room`.
  void add(const Item& item, std::size_t index, std::size_t room) {
    if (holds(team, static_cast<double>(index) / static_cast<double>(room))) own.push_back(item);
  }

  /// Shows every rank the whole list, a batch at a time: `visit(batch, whether it is this rank's)`.
  template <class Visit>
  void for_each_batch(Visit visit) const {
    const std::vector<std::size_t> sizes = team.each(own.size());
    std::vector<Item> batch;
    for (std::size_t holder = 0; holder < sizes.size(); ++holder) {
      for (std::size_t first = 0; first < sizes[holder]; first += detail::tuning::fill_batch) {
        batch.clear();
        if (holder == team.rank()) {
          const auto items = std::span(own).subspan(first, std::min(detail::tuning::fill_batch, own.size() - first));
          batch.assign(items.begin(), items.end());
        }
        team.pool(batch);
        visit(batch, holder == team.rank());
      }
    }
  }

  /// The answers for this rank's items, to a question that all ranks must put together: `ask(batch)`.
  template <class Ask>
  [[nodiscard]] auto answers(Ask ask) const {
    std::invoke_result_t<Ask, std::vector<Item>&> mine;
    for_each_batch([&](std::vector<Item>& batch, bool is_own) {
      const auto found = ask(batch);
      if (is_own) mine.insert(mine.end(), found.begin(), found.end());
    });
    return mine;
  }
};

}  // namespace throng::geometry
