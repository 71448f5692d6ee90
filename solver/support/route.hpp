// Which items each rank fetches from which. Once it is agreed, it serves any array that has such items.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

#include "solver/support/team.hpp"

namespace throng::detail {

/// Leaves each item once, in rising order.
template <class Item>
void sort_and_thin(std::vector<Item>& items) {
  std::ranges::sort(items);
  items.erase(std::ranges::unique(items).begin(), items.end());
}

class Route {
 public:
  using Items = std::span<const std::uint32_t>;

  Route() = default;
  explicit Route(const Team& team) : team_(team), sent_(team.size()), places_(team.size()) {}

  /// Asks another rank for its `item`, to be put in `place`.
  void ask(std::size_t rank, std::uint32_t item, std::uint32_t place) {
    sent_[rank].push_back(item);
    places_[rank].push_back(place);
  }
  /// All ranks call it once they have asked.
  void agree() {
    // Each list ends with the length of the asker's longest, which tells all ranks of the longest anywhere.
    const auto longest = static_cast<std::uint32_t>(
        std::ranges::max_element(sent_, {}, [](Items items) { return items.size(); })->size());
    for (std::vector<std::uint32_t>& items : sent_) items.push_back(longest);
    sent_ = team_.deal(std::move(sent_));
    for (std::vector<std::uint32_t>& items : sent_) {
      most_fetched_ = std::max<std::size_t>(most_fetched_, items.back());
      items.pop_back();
    }
  }

  /// The most items that any rank has asked of any other.
  [[nodiscard]] std::size_t most_fetched() const { return most_fetched_; }
  /// With `count` items between each two ranks at most, from their `first` on.
  [[nodiscard]] Route part(std::size_t first, std::size_t count) const {
    const auto cut = [&](Items items) {
      items = items.subspan(std::min(first, items.size()));
      return std::vector(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(std::min(count, items.size())));
    };
    Route part(team_);
    std::ranges::transform(sent_, part.sent_.begin(), cut);
    std::ranges::transform(places_, part.places_.begin(), cut);
    part.most_fetched_ = count;
    return part;
  }

  /// By rank: the items that it has asked of this one.
  [[nodiscard]] std::span<const std::vector<std::uint32_t>> sent() const { return sent_; }
  /// By rank: where its items go.
  [[nodiscard]] std::span<const std::vector<std::uint32_t>> places() const { return places_; }

  /// Calls `pack(items, bytes)` for each rank that has asked for any, and returns what the ranks have packed for this.
  template <class Pack>
  [[nodiscard]] std::vector<Bytes> pass(Pack pack) const {
    std::vector<Bytes> outboxes(sent_.size());
    if (most_fetched_ == 0) return outboxes;
    for (std::size_t rank = 0; rank < sent_.size(); ++rank) {
      if (!sent_[rank].empty()) pack(Items(sent_[rank]), outboxes[rank]);
    }
    return team_.exchange(std::vector<Parcel>(outboxes.begin(), outboxes.end()));
  }

  /// Calls `take(places, bytes)` for each rank that has been asked.
  template <class Take>
  void unpack(const std::vector<Bytes>& inboxes, Take take) const {
    for (std::size_t rank = 0; rank < places_.size(); ++rank) {
      if (!places_[rank].empty()) take(Items(places_[rank]), Parcel(inboxes[rank]));
    }
  }

  /// Calls `write(place, read(item))` across the ranks.
  template <class Read, class Write>
  void fetch(Read read, Write write) const {
    using Value = std::remove_cvref_t<decltype(read(0U))>;
    static_assert(std::is_trivially_copyable_v<Value>);
    const auto pack = [&](Items items, Bytes& bytes) {
      bytes.resize(items.size() * sizeof(Value));
      for (std::size_t i = 0; i < items.size(); ++i) {
        const Value& value = read(items[i]);
        std::memcpy(&bytes[i * sizeof(Value)], &value, sizeof(Value));
      }
    };
    unpack(pass(pack), [&](Items places, Parcel bytes) {
      for (std::size_t i = 0; i < places.size(); ++i) {
        Value value;
        std::memcpy(&value, &bytes[i * sizeof(Value)], sizeof(Value));
        write(places[i], value);
      }
    });
  }

  /// The same within one array.
  template <class Value>
  void fetch(Value* array) const {
    fetch([array](std::uint32_t item) -> const Value& { return array[item]; },
          [array](std::uint32_t place, const Value& value) { array[place] = value; });
  }

 private:
  Team team_;
  std::vector<std::vector<std::uint32_t>> sent_, places_;
  std::size_t most_fetched_ = 0;
};

}  // namespace throng::detail
