// The connected sets of a round's bodies. Each rank numbers those that it has bodies or ghosts of. A *shared* set
// reaches other ranks, whose numbers for it are their own.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "solver/support/machine.hpp"
#include "solver/support/union_find.hpp"

namespace throng::detail {

class BodySets : private UnionFind {
 public:
  static constexpr std::uint32_t none = UINT32_MAX;

  /// Starts afresh, with each tile's links joined on a thread of its own. `list_links(tile, join)` calls `join(a, b)`
  /// for them. It ignores one to no body. If listing them is `cheap`, it is done twice.
  template <class ListLinks>
  void join_all(Share bodies, const Machine& machine, bool cheap, const ListLinks& list_links) {
    begin(bodies, machine);
    machine.for_each_tile(bodies, [&](const Tile& tile, std::size_t /*worker*/) {
      Column<Link>& crossings = crossings_[tile.index];
      crossings.clear();
      std::uint32_t* const parents = UnionFind::parents().data() + tile.first;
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
        } else if (a < bodies.count && b < bodies.count) {
          crossings.push_back({a, b});
        }
      });
    });
    for (const std::uint32_t tile : tiles_of(bodies).items()) {
      for (const auto [a, b] : crossings_[tile]) join(a, b);
    }
  }
  using UnionFind::join;

  /// Call it after the last join. Only the ghosts that are `relevant`, if that is given, learn of their owners' sets.
  void number(const Machine& machine, const bool* relevant = nullptr);

  [[nodiscard]] std::uint32_t count() const { return count_; }
  [[nodiscard]] std::uint32_t of(std::uint32_t body) const { return set_of_[body]; }
  [[nodiscard]] bool is_shared(std::uint32_t set) const { return set < names_.size() && names_[set] != none; }

  /// Calls `visit(set, first, end)` for each run of own bodies that are of one set and one tile.
  template <class Visit>
  void for_each_run(Visit visit) const {
    for (std::uint32_t first = bodies_.first, end = first; first < bodies_.end; first = end) {
      const std::uint32_t last = std::min((first / tile_size + 1) * tile_size, bodies_.end);
      while (end < last && set_of_[end] == set_of_[first]) ++end;
      visit(set_of_[first], first, end);
    }
  }

  /// Each part has a `set`. For a shared one, every rank that knows it ends with the parts of all, in their order.
  template <class Part>
  void pool(Column<Part>& parts) const {
    if (sets_named_.empty()) return;
    std::vector<Part> shared;
    const auto leaves = [&](const Part& part) {
      if (is_shared(part.set)) shared.emplace_back(part).set = names_[part.set];
      return is_shared(part.set);
    };
    parts.resize(parts.size() - std::ranges::remove_if(parts, leaves).size());
    team_.pool(shared);
    for (Part& part : shared) {
      part.set = sets_named_[part.set];
      if (part.set != none) parts.push_back(part);
    }
  }

  /// Folds the ranks' values for each shared set. `Value{}` must change nothing.
  template <class Value, class Fold>
  void combine(Column<Value>& by_set, Fold fold) const {
    struct Part {
      std::uint32_t set;
      Value value;
    };
    Column<Part> parts;
    for (const std::uint32_t set : sets_named_) {
      if (set != none) parts.push_back({set, std::exchange(by_set[set], {})});
    }
    pool(parts);
    for (const Part& part : parts) by_set[part.set] = fold(by_set[part.set], part.value);
  }

  /// The number of bodies in each, on all ranks.
  void measure(Column<std::uint32_t>& sizes) const;

 private:
  struct Link {
    std::uint32_t a, b;

    friend auto operator<=>(const Link&, const Link&) = default;
  };

  void begin(Share bodies, const Machine& machine);
  /// Returns a body that this rank knows of each shared set, or `none`.
  std::vector<std::uint32_t> join_across_ranks(const Halo& halo, const bool* relevant);

  Share bodies_;
  Team team_;
  ByTile<Column<Link>> crossings_;  ///< By tile: its links to other tiles.
  Column<std::uint32_t> set_of_;
  std::uint32_t count_ = 0;
  // All ranks give a shared set the same *name*.
  std::vector<std::uint32_t> names_, sets_named_;
};

}  // namespace throng::detail
