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

  /// Asks a rank, which may be this one, for its `item`, to be put in `place`.
  void ask(std::size_t rank, std::uint32_t item, std::uint32_t place) {
    sent_[rank].push_back(item);
    places_[rank].push_back(place);
  }
  /// All ranks call it once they have asked.
  void agree() { sent_ = team_.deal(std::move(sent_)); }

  /// By rank: the items that it has asked of this one.
  [[nodiscard]] std::span<const std::vector<std::uint32_t>> sent() const { return sent_; }
  /// By rank: where its items go.
  [[nodiscard]] std::span<const std::vector<std::uint32_t>> places() const { return places_; }

  /// Calls `pack(items, bytes)` for each rank that has asked for any, and after that `unpack(places, bytes)` for each
  /// that has been asked.
  template <class Pack, class Unpack>
  void fetch_packed(Pack pack, Unpack unpack) const {
    std::vector<Bytes> outboxes(sent_.size());
    std::vector<Parcel> parcels(sent_.size());
    for (std::size_t rank = 0; rank < sent_.size(); ++rank) {
      if (!sent_[rank].empty()) pack(Items(sent_[rank]), outboxes[rank]);
      if (rank != team_.rank()) parcels[rank] = outboxes[rank];
    }
    std::vector<Bytes> inboxes = team_.exchange(parcels);
    inboxes[team_.rank()].swap(outboxes[team_.rank()]);
    for (std::size_t rank = 0; rank < sent_.size(); ++rank) {
      if (!places_[rank].empty()) unpack(Items(places_[rank]), Parcel(inboxes[rank]));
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
    fetch_packed(pack, [&](Items places, Parcel bytes) {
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
};

}  // namespace throng::detail
