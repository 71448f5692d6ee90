// A list of what is known about pairs, with a hash table to find them by their `key`.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>
#include <utility>

#include "core/read_ahead.hpp"
#include "soa/column.hpp"

namespace throng::detail {

/// A key that no pair has.
inline constexpr std::uint64_t no_pair = 0;

template <class Entry>
class PairMap {
 public:
  Column<Entry> entries;  ///< Call `index` after changing which there are.

  PairMap() { index(); }

  void index() {
    const auto count = static_cast<std::uint32_t>(entries.size());
    entries.reserve(count + 1);
    *entries.end() = {};
    const std::size_t buckets = std::bit_ceil(entries.size() + 2);
    shift_ = 64U - static_cast<unsigned>(std::countr_zero(buckets));
    bucket_heads_.assign(buckets, count);
    next_in_bucket_.resize(count);
    for (std::uint32_t i = 0; i < count; ++i) {
      next_in_bucket_[i] = std::exchange(bucket_heads_[bucket_of(entries[i].key)], i);
    }
  }

  [[nodiscard]] std::span<const Entry> all() const { return entries.first(entries.size()); }

  void add_to(ReadAhead& ahead) const {
    ahead.add(bucket_heads_.data(), bucket_heads_.size());
    ahead.add(next_in_bucket_.data(), next_in_bucket_.size());
    ahead.add(entries.data(), entries.size());
  }

  /// It lies just past the last entry, and is all zeros.
  [[nodiscard]] const Entry* blank() const { return entries.end(); }

  /// The blank entry if none has this key.
  [[nodiscard]] const Entry* find(std::uint64_t key) const {
    std::uint32_t i = bucket_heads_[bucket_of(key)];
    while (i != entries.size() && entries[i].key != key) i = next_in_bucket_[i];
    return entries.begin() + i;
  }

  /// The same, but it tries `next` first, and moves that past what it finds. Pairs come in much the order of the last
  /// step, and a search costs several times as much as a guess.
  [[gnu::always_inline]] const Entry* find(std::uint64_t key, const Entry*& next) const {
    const Entry* found = next->key == key ? next : find(key);
    if (found != blank()) next = found + 1;
    return found;
  }

  /// Calls `visit(entry)` for each that has this key.
  template <class Visit>
  void for_each_with(std::uint64_t key, Visit visit) const {
    for (std::uint32_t i = bucket_heads_[bucket_of(key)]; i != entries.size(); i = next_in_bucket_[i]) {
      if (entries[i].key == key) visit(entries[i]);
    }
  }

  auto columns() { return std::tie(entries, bucket_heads_, next_in_bucket_); }

 private:
  [[nodiscard]] std::size_t bucket_of(std::uint64_t key) const { return key * 0x9E3779B97F4A7C15U >> shift_; }

  Column<std::uint32_t> bucket_heads_, next_in_bucket_;
  unsigned shift_ = 63;
};

}  // namespace throng::detail
