// What the ranks that share a world do together. All must make the same calls in the same order. For a process on its
// own each call is a no-op that allocates nothing, so the step is written once for both.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <functional>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "soa/share.hpp"
#include "solver/support/function_ref.hpp"
#include "solver/support/ranks.hpp"

namespace throng::detail {

using Parcel = Ranks::Parcel;
using Bytes = std::vector<std::byte>;

template <class Items>
Parcel parcel_of(const Items& items) {
  return std::as_bytes(std::span(items.data(), items.size()));
}

/// Appends the items of a parcel to a vector or a column.
template <class Items>
void append_parcel(Parcel parcel, Items& items) {
  using Item = std::remove_reference_t<decltype(*items.data())>;
  static_assert(std::is_trivially_copyable_v<Item>);
  const std::size_t size = items.size();
  items.resize(size + parcel.size() / sizeof(Item));
  std::ranges::copy(parcel, reinterpret_cast<std::byte*>(items.data() + size));
}

THRONG_BEGIN_PRIVATE_EXPORT

class Team {
 public:
  Team() = default;
  /// Null for a process on its own.
  explicit Team(Ranks* ranks) : ranks_(ranks), size_(ranks == nullptr ? 1 : ranks->count()) {}

  /// Even one rank is not alone, so that it refuses what several would.
  [[nodiscard]] bool is_alone() const { return ranks_ == nullptr; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t rank() const { return is_alone() ? 0 : ranks_->rank() - first_; }
  /// The first rank writes files and messages.
  [[nodiscard]] bool leads() const { return rank() == 0; }

  /// Gives each rank its parcel, and returns what each gave to this one. Not for a process on its own.
  [[nodiscard]] std::vector<Bytes> exchange(std::span<const Parcel> parcels) const;

  /// The same for lists.
  template <class Item>
  [[nodiscard]] std::vector<std::vector<Item>> deal(std::vector<std::vector<Item>> lists) const {
    if (is_alone()) return lists;
    std::vector<Parcel> parcels(size_);
    std::ranges::transform(lists, parcels.begin(), parcel_of<std::vector<Item>>);
    std::vector<Bytes> inboxes = exchange(parcels);
    for (std::size_t from = 0; from < size_; ++from) {
      lists[from] = {};
      append_parcel(std::exchange(inboxes[from], {}), lists[from]);
    }
    return lists;
  }

  /// Each rank's vector or column becomes those of all, one after another.
  template <class Items>
  void pool(Items& items) const {
    if (!is_alone()) unpack_all(exchange(std::vector(size_, parcel_of(items))), items);
  }

  /// The same for the first rank. The others are left with none.
  template <class Items>
  void collect(Items& items) const {
    if (is_alone()) return;
    std::vector<Parcel> parcels(size_);
    parcels[0] = parcel_of(items);
    unpack_all(exchange(parcels), items);
  }

  /// Each rank has set its share of an array. Afterwards all have all of it.
  template <class Item>
  void complete(Item* items, Share own) const {
    if (is_alone()) return;
    std::vector<Item> all(items + own.first, items + own.end);
    pool(all);
    std::ranges::copy(all, items);
  }

  /// Every rank's value.
  template <class Value>
  [[nodiscard]] std::vector<Value> each(const Value& own) const {
    std::vector<Value> all{own};
    pool(all);
    return all;
  }

  /// Folds the values in the order of the ranks.
  template <class Value, class Fold>
  [[nodiscard]] Value reduce(const Value& own, Fold fold) const {
    if (is_alone()) return own;
    const std::vector<Value> all = each(own);
    Value result = all[0];
    for (const Value& value : std::span(all).subspan(1)) result = fold(result, value);
    return result;
  }

  /// Only whole numbers have one sum whatever the ranks.
  template <std::integral Number>
  [[nodiscard]] Number sum(Number own) const {
    return reduce(own, std::plus<Number>{});
  }
  [[nodiscard]] bool any(bool own) const { return sum(own ? 1 : 0) > 0; }
  template <class Value>
  [[nodiscard]] Value least(const Value& own) const {
    return reduce(own, std::ranges::min);
  }
  template <class Value>
  [[nodiscard]] Value most(const Value& own) const {
    return reduce(own, std::ranges::max);
  }
  /// The value of the first rank that has one.
  template <class Value>
  [[nodiscard]] std::optional<Value> first(const std::optional<Value>& own) const {
    return reduce(own, [](const auto& earlier, const auto& later) { return earlier ? earlier : later; });
  }

  /// The ranks call `add(total)` in turn, so it rounds as it would in one process. All end with the last one's total.
  template <class Total, class Add>
  void relay(Total& total, Add add) const {
    for (std::size_t turn = 0; turn < size_; ++turn) {
      if (turn == rank()) add(total);
      if (!is_alone()) total = each(total)[turn];
    }
  }

  /// Some neighbouring ranks, this one among them. All others must be in such a part too, or else `wait_for_parts`.
  [[nodiscard]] Team part(std::size_t first, std::size_t end) const;
  /// All ranks call it, once their own part has done its work.
  void wait_for_parts() const;

  /// Calls `work`. If that throws on any rank, it ends on all, and each throws the error of the first that failed.
  void together(FunctionRef<> work) const;

 private:
  template <class Items>
  static void unpack_all(const std::vector<Bytes>& inboxes, Items& items) {
    items.clear();
    for (const Bytes& inbox : inboxes) append_parcel(inbox, items);
  }

  Ranks* ranks_ = nullptr;
  std::size_t first_ = 0, size_ = 1;
};

THRONG_END_EXPORT

}  // namespace throng::detail
