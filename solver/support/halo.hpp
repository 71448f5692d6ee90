// The *ghosts* of a round: the bodies of other ranks that this one's have a pair with. All ranks number the bodies
// alike, so a ghost's copy lies in each array where its owner has it. The pages between are never touched, and so take
// no memory.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "soa/column.hpp"
#include "soa/share.hpp"
#include "solver/support/route.hpp"

namespace throng::detail {

class Halo {
 public:
  Halo() = default;
  explicit Halo(const Team& team) : exists_(!team.is_alone()) {}

  /// Whether `fit` gives back the pages that earlier ghosts and shares have left behind.
  bool sheds = false;

  /// `route` fetches the `ghosts`, which are in rising order.
  void assign(Share own, std::vector<std::uint32_t> ghosts, Route route) {
    own_ = own;
    ghosts_ = std::move(ghosts);
    route_ = std::move(route);
    is_sent_.assign(own.size(), false);
    for (const std::vector<std::uint32_t>& bodies : route_.sent()) {
      for (const std::uint32_t body : bodies) is_sent_[body - own.first] = true;
    }
  }

  /// False for a process on its own.
  [[nodiscard]] bool exists() const { return exists_; }
  [[nodiscard]] std::span<const std::uint32_t> ghosts() const { return ghosts_; }
  [[nodiscard]] const Route& route() const { return route_; }
  /// Whether a body is this rank's, or one of its ghosts.
  [[nodiscard]] bool knows(std::uint32_t body) const {
    return own_.has(body) || std::ranges::binary_search(ghosts_, body);
  }
  /// Of a body that it knows: whether another rank does too.
  [[nodiscard]] bool is_on_border(std::uint32_t body) const { return !own_.has(body) || is_sent_[body - own_.first]; }

  /// Calls `visit(body)` for the own bodies and the ghosts, in rising order.
  template <class Visit>
  [[gnu::always_inline]] void for_each_known(Share own, Visit visit) const {
    const auto above = std::ranges::lower_bound(ghosts_, own.first);
    std::for_each(ghosts_.begin(), above, visit);
    for (const std::uint32_t body : own.items()) visit(body);
    std::for_each(above, ghosts_.end(), visit);
  }

  /// Gives the ghosts their owners' values in an array by body.
  template <class Value>
  void refresh(Value* array) const {
    if (exists_) route_.fetch(array);
  }

  /// Makes an array of `count` items whose values are about to be set, though a rank sets only some.
  template <class Item>
  void fit(Column<Item>& column, std::size_t count) const {
    column.clear();
    exists_ ? column.resize_sparse(count, 0, 0, 0) : column.resize(count);
  }

  /// The same where those are the `own` ones and the ghosts.
  template <class Item>
  void fit(Column<Item>& column, std::size_t count, Share own) const {
    fit(column, count);
    if (sheds) column.release_all_but(0, own.first, own.end);
  }

 private:
  bool exists_ = false;
  Share own_;
  std::vector<std::uint32_t> ghosts_;
  Route route_;
  std::vector<bool> is_sent_;  ///< By own body.
};

}  // namespace throng::detail
