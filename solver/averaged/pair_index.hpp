// A tile's pairs, laid out for looking at one at a time. A block spreads a pair over some twenty cache lines, which is
// what an impact would mostly cost in a crowd that has thousands in each substep.
#pragma once

#include <cstdint>
#include <span>

#include "solver/contacts/contact_view.hpp"

namespace throng::detail {

/// Where a pair is in its tile's table.
class PairPlace {
 public:
  PairPlace(int layout, std::size_t index)
      : code_(static_cast<std::uint32_t>(index) * ContactTable::layouts + static_cast<std::uint32_t>(layout)) {}

  [[nodiscard]] int layout() const { return static_cast<int>(code_ % ContactTable::layouts); }
  [[nodiscard]] std::size_t index() const { return code_ / ContactTable::layouts; }

 private:
  std::uint32_t code_;
};

class PairIndex {
 public:
  /// A pair as one of its bodies sees it. Most round ones can be ruled out by this alone.
  struct Neighbour {
    std::uint32_t body;
    Vec3f normal;  ///< Away from the neighbour. For a patch it is 0, and the gap is negative.
    float gap;
    PairPlace place;
  };

  void clear() { starts_.clear(); }
  [[nodiscard]] bool empty() const { return starts_.empty(); }
  /// The contacts must have been prepared.
  void build(const ContactTable& contacts, std::uint32_t first_body, std::uint32_t body_count);

  [[nodiscard]] std::span<const Neighbour> neighbours_of(std::uint32_t body) const {
    return {neighbours_.data() + starts_[body - first_body_], neighbours_.data() + starts_[body - first_body_ + 1]};
  }
  /// As many as a ball in a dense crowd has.
  [[gnu::always_inline]] void prefetch_neighbours_of(std::uint32_t body) const {
    prefetch(reinterpret_cast<const Array<Neighbour, 12>*>(neighbours_of(body).data()));
  }
  [[nodiscard]] const RoundRow& round_pair(std::size_t index) const { return round_pairs_[index]; }

 private:
  std::uint32_t first_body_ = 0;
  Column<std::uint32_t> starts_;  ///< Of each body's `neighbours_`.
  Column<Neighbour> neighbours_;
  Column<RoundRow> round_pairs_;
};

}  // namespace throng::detail
