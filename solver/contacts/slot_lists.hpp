// A list of numbers for each of some bodies. Its memory and its time follow what is added, and not the world's size.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "soa/column.hpp"

namespace throng::detail {

class SlotLists {
 public:
  /// It takes no time, and keeps the memory.
  void clear() {
    base_ += static_cast<std::uint32_t>(links_.size());
    links_.clear();
    slots_ = 0;
    if (base_ <= INT32_MAX) return;
    base_ = 0;
    std::ranges::fill(heads_, Head{});
  }

  /// The next `count` calls of `add` cannot throw.
  void make_room(std::size_t count) {
    links_.reserve(links_.size() + count);
    if (2 * (slots_ + count) > heads_.size()) rehash(std::bit_ceil(2 * (slots_ + count)));
  }

  void add(std::uint32_t slot, std::uint32_t number) {
    make_room(1);
    Head& head = heads_[place_of(slot)];
    slots_ += head.last > base_ ? 0 : 1;
    links_.push_back({number, head.last});
    head = {slot, base_ + static_cast<std::uint32_t>(links_.size())};
  }

  /// Calls `visit(number)` for each of a slot's, from the last to the first. It may add more, which it does not visit.
  template <class Visit>
  void for_each(std::uint32_t slot, Visit visit) const {
    for (std::uint32_t next = slots_ == 0 ? 0 : heads_[place_of(slot)].last; next > base_;) {
      const Link link = links_[next - base_ - 1];
      next = link.before;
      visit(link.number);
    }
  }

 private:
  // Links count from 1, and on across `clear`. Those up to `base_` are gone, and so are the heads that have them.
  struct Head {
    std::uint32_t slot, last;
  };
  struct Link {
    std::uint32_t number, before;
  };

  /// Of the slot's head, or of the free one that it would take.
  [[nodiscard]] std::size_t place_of(std::uint32_t slot) const {
    std::size_t place = slot * std::uint64_t{0x9E3779B97F4A7C15U} >> shift_;
    while (heads_[place].last > base_ && heads_[place].slot != slot) place = (place + 1) & (heads_.size() - 1);
    return place;
  }

  void rehash(std::size_t size) {
    Column<Head> others;
    others.assign(size, {});
    std::swap(others, heads_);
    shift_ = 64U - static_cast<unsigned>(std::countr_zero(size));
    for (const Head& head : others) {
      if (head.last > base_) heads_[place_of(head.slot)] = head;
    }
  }

  Column<Head> heads_;  ///< A hash table.
  Column<Link> links_;
  std::size_t slots_ = 0;
  std::uint32_t base_ = 0;
  unsigned shift_ = 63;
};

}  // namespace throng::detail
