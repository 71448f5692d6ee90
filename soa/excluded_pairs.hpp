// The pairs of bodies that have been told not to collide.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/bytes.hpp"
#include "soa/body_graph.hpp"
#include "soa/body_table.hpp"

namespace throng::detail {

/// Bodies are named by their slots.
class ExcludedPairs {
 public:
  [[nodiscard]] bool empty() const { return pairs_.empty(); }
  [[nodiscard]] bool contains(std::uint32_t a, std::uint32_t b) const { return find(a, b) != BodyGraph::none; }

  void insert(std::uint32_t a, std::uint32_t b) {
    if (contains(a, b)) return;
    graph_.reserve(std::size_t{std::max(a, b)} + 1, pairs_.size() + 1);
    pairs_.emplace_back(a, b);
    graph_.link(last(), a, b);
  }

  void erase(std::uint32_t a, std::uint32_t b) {
    if (const std::uint32_t edge = find(a, b); edge != BodyGraph::none) erase(edge);
  }

  void forget(std::uint32_t body) {
    while (graph_.has_edges(body)) erase(graph_.any_edge_of(body));
  }

  /// Sorted, since their order here depends on that of the graph's lists.
  void save(ByteWriter& out) const {
    auto sorted = pairs_;
    std::ranges::sort(sorted);
    out.count(sorted.size());
    for (const auto& [a, b] : sorted) out(a, b);
  }

  void load(ByteReader& in, const BodyTable& bodies) {
    const auto next_body = [&] {
      const std::uint32_t slot = in.index_below(bodies.slot_count());
      ByteReader::require(bodies.row_of_slot(slot) != BodyTable::no_row || bodies.is_reserved(slot),
                          "a pair that must not collide names no body");
      return slot;
    };
    for (std::size_t left = in.count(8); left > 0; --left) {
      const std::uint32_t a = next_body();
      const std::uint32_t b = next_body();
      ByteReader::require(a != b, "a body must not collide with itself");
      insert(a, b);
    }
  }

 private:
  [[nodiscard]] std::uint32_t last() const { return static_cast<std::uint32_t>(pairs_.size() - 1); }
  [[nodiscard]] std::uint32_t find(std::uint32_t a, std::uint32_t b) const {
    return graph_.find(a, b, [](std::uint32_t /*edge*/) { return true; });
  }

  void erase(std::uint32_t edge) {
    graph_.unlink(edge);
    if (edge != last()) {
      graph_.unlink(last());
      pairs_[edge] = pairs_.back();
      graph_.link(edge, pairs_[edge].first, pairs_[edge].second);
    }
    pairs_.pop_back();
  }

  std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs_;  ///< By edge.
  BodyGraph graph_;
};

}  // namespace throng::detail
