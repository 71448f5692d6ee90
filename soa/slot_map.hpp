// The slots of a table, which let an id find its row wherever that moves.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/bytes.hpp"
#include "soa/column.hpp"

namespace throng::detail {

/// An id is a slot and its generation, which grows whenever the slot is vacated.
class SlotMap {
 public:
  static constexpr std::uint32_t no_row = UINT32_MAX;

  struct Slot {
    std::uint32_t row, generation;
  };

  /// The slots that `take` may give out again, the last first.
  Column<std::uint32_t> free;

  [[nodiscard]] std::size_t size() const { return slots_.size(); }
  Slot& operator[](std::uint32_t slot) { return slots_[slot]; }
  const Slot& operator[](std::uint32_t slot) const { return slots_[slot]; }

  /// `no_row` if the id is stale or was never given out.
  template <class Id>
  [[nodiscard]] std::uint32_t find(Id id) const {
    return id.index < slots_.size() && slots_[id.index].generation == id.generation ? slots_[id.index].row : no_row;
  }

  /// Whether it has had its last generation. It must never be freed, or an old id would come back to life.
  [[nodiscard]] bool is_spent(std::uint32_t slot) const { return slots_[slot].generation == UINT32_MAX; }

  /// Makes room, so that up to `count` slots can be taken and freed without throwing.
  void reserve(std::size_t count) {
    slots_.reserve(count);
    free.reserve(count);
  }
  /// The caller fills the new ones.
  void resize(std::size_t count) { slots_.resize(count); }

  /// A free slot, or else a new one. The caller sets its row.
  std::uint32_t take() {
    if (free.empty()) {
      slots_.push_back({});
      return static_cast<std::uint32_t>(slots_.size() - 1);
    }
    const std::uint32_t slot = free[free.size() - 1];
    free.resize(free.size() - 1);
    return slot;
  }

  /// Makes its id stale. The slot is not free until the caller lists it.
  void vacate(std::uint32_t slot) { slots_[slot] = {no_row, slots_[slot].generation + 1}; }

  void save(ByteWriter& out) const {
    out.count(slots_.size());
    for (const Slot& slot : slots_) out(slot.generation);
    out.list(free);
  }

  /// No slot has a row afterwards. The caller checks the free ones.
  void load(ByteReader& in, std::size_t most_slots) {
    slots_.resize(in.count(4, most_slots));
    for (Slot& slot : slots_) slot = {no_row, in.next<std::uint32_t>()};
    in.list(free);
  }

 private:
  Column<Slot> slots_;
};

}  // namespace throng::detail
