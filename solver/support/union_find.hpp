#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "soa/column.hpp"
#include "solver/support/machine.hpp"

namespace throng::detail {

/// Disjoint sets of the numbers below a size. A set is named by its least member, whatever the order of joining.
class UnionFind {
 public:
  void reset(std::size_t size) {
    parents_.resize(size);
    std::iota(parents_.begin(), parents_.end(), 0U);
  }

  std::uint32_t find(std::uint32_t item) {
    while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
    return item;
  }

  void join(std::uint32_t a, std::uint32_t b) {
    a = find(a);
    b = find(b);
    parents_[std::max(a, b)] = std::min(a, b);
  }

 protected:
  [[nodiscard]] std::uint32_t* parents() { return parents_.data(); }

 private:
  Column<std::uint32_t> parents_;
};

/// The same for the bodies of a round, with each tile's links joined on a thread of its own.
class TiledUnionFind : public UnionFind {
 public:
  /// Starts afresh. `list_links(tile, join)` calls `join(a, b)` for the tile's links. It ignores one to no body. If
  /// listing them is `cheap`, it is done twice.
  template <class ListLinks>
  void join_all(std::uint32_t bodies, const Machine& machine, bool cheap, const ListLinks& list_links) {
    reset(bodies);
    if (crossings_.size() < tiles_for(bodies)) crossings_.resize(tiles_for(bodies));
    machine.for_each_tile(bodies, [&](const Tile& tile, std::size_t /*worker*/) {
      Column<Link>& crossings = crossings_[tile.index];
      crossings.clear();
      std::uint32_t* const parents = this->parents() + tile.first;
      const std::size_t count = tile.count;
      const std::size_t first = tile.first;
      // First each link gives both its ends the lesser of their parents. That takes no loop and no branch to guess, and
      // leaves most joins nothing to do.
      const auto draw_together = [=](std::size_t a, std::size_t b) {
        if (a - first >= count || b - first >= count) return;
        parents[a - first] = parents[b - first] = std::min(parents[a - first], parents[b - first]);
      };
      if (cheap) list_links(tile, draw_together);
      list_links(tile, [=, this, &crossings](std::uint32_t a, std::uint32_t b) {
        if (a - first < count && b - first < count) {
          if (parents[a - first] != parents[b - first]) join(a, b);
        } else if (a < bodies && b < bodies) {
          crossings.push_back({a, b});
        }
      });
    });
    for (const Column<Link>& crossings : std::span(crossings_).first(tiles_for(bodies))) {
      for (const auto [a, b] : crossings) join(a, b);
    }
  }

 private:
  struct Link {
    std::uint32_t a, b;
  };

  std::vector<Column<Link>> crossings_;  ///< By tile: its links to other tiles.
};

}  // namespace throng::detail
