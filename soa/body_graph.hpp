// Edges between bodies, with a linked list for each body. An edge comes and goes in constant time.
#pragma once

#include <cstddef>
#include <cstdint>

#include "soa/column.hpp"

namespace throng::detail {

/// Bodies are named by their slots, and edges by small numbers that the caller chooses.
class BodyGraph {
 public:
  /// No edge; or as an end, the world.
  static constexpr std::uint32_t none = UINT32_MAX;

  /// Makes room, so that `link` cannot throw.
  void reserve(std::size_t bodies, std::size_t edges) {
    if (bodies > first_.size()) first_.resize(bodies, none);
    if (2 * edges > halves_.size()) halves_.resize(2 * edges, {none, none, none});
  }

  void link(std::uint32_t edge, std::uint32_t a, std::uint32_t b) {
    attach(2 * edge, a, b);
    attach(2 * edge + 1, b, a);
  }

  void unlink(std::uint32_t edge) {
    detach(2 * edge);
    detach(2 * edge + 1);
  }

  [[nodiscard]] bool has_edges(std::uint32_t body) const { return first_of(body) != none; }
  /// `none` if it has no edge.
  [[nodiscard]] std::uint32_t any_edge_of(std::uint32_t body) const {
    return has_edges(body) ? first_of(body) / 2 : none;
  }

  /// Calls `visit(edge, other end)` for each of a body's edges, in no set order.
  template <class Visit>
  void for_each_edge(std::uint32_t body, Visit visit) const {
    for (std::uint32_t half = first_of(body); half != none; half = halves_[half].next)
      visit(half / 2, halves_[half].other);
  }

  /// An edge between the two for which `test(edge)` holds, or `none`. It walks both lists at once, so a hub costs no
  /// more than its neighbour does.
  template <class Test>
  [[nodiscard]] std::uint32_t find(std::uint32_t a, std::uint32_t b, Test test) const {
    std::uint32_t of_a = first_of(a);
    std::uint32_t of_b = first_of(b);
    for (; of_a != none && of_b != none; of_a = halves_[of_a].next, of_b = halves_[of_b].next) {
      if (halves_[of_a].other == b && test(of_a / 2)) return of_a / 2;
      if (halves_[of_b].other == a && test(of_b / 2)) return of_b / 2;
    }
    return none;
  }

 private:
  /// An edge in the list of one of its ends.
  struct Half {
    std::uint32_t other, next, previous;
  };

  [[nodiscard]] std::uint32_t first_of(std::uint32_t body) const { return body < first_.size() ? first_[body] : none; }

  void attach(std::uint32_t half, std::uint32_t body, std::uint32_t other) {
    halves_[half] = {other, first_of(body), none};
    if (body == none) return;
    if (first_[body] != none) halves_[first_[body]].previous = half;
    first_[body] = half;
  }

  void detach(std::uint32_t half) {
    const std::uint32_t body = halves_[half ^ 1U].other;
    if (body == none) return;
    const auto [other, next, previous] = halves_[half];
    (previous == none ? first_[body] : halves_[previous].next) = next;
    if (next != none) halves_[next].previous = previous;
  }

  Column<std::uint32_t> first_;
  Column<Half> halves_;
};

}  // namespace throng::detail
