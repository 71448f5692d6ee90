// The contacts of the step being taken, and afterwards of the last one. Reports, events and sleep read them here,
// whichever method solved them.
#pragma once

#include <algorithm>
#include <span>
#include <utility>

#include "solver/contacts/touch_index.hpp"
#include "solver/contacts/touch_records.hpp"
#include "solver/contacts/touches.hpp"

namespace throng::detail {

class StepContacts {
 public:
  SolverState state;
  StepRecord record;
  /// The touches of the bodies that are not in `state`: those that took other rounds, or all of a checkpoint's.
  TouchList listed;

  void clear() {
    listed.clear();
    state.body_count = 0;
    state.impact_impulses.clear();
  }

  /// The points that touched. They may name bodies that have been removed.
  TouchLists touches(TouchBuffer& buffer, const Machine& machine) const {
    return buffer.read(state, record, machine, listed.all());
  }

  /// Calls `visit(touch)` for each of `touches`, on this thread.
  template <class Visit>
  void for_each_touch(TouchBuffer& buffer, Visit visit) const {
    buffer.stream(state, record, visit);
    std::ranges::for_each(listed.all(), visit);
  }

  void save(ByteWriter& out, const BodyTable& bodies) const {
    out.counted([&] {
      std::size_t count = 0;
      TouchBuffer buffer;  // Its own, since other threads may be reading the world.
      const auto write = [&](const Touch& touch) {
        if (!still_exists(touch, bodies)) return;
        write_touch(out, touch);
        ++count;
      };
      out.in_turns([&] { buffer.stream(state, record, write); });
      out.in_turns([&] { std::ranges::for_each(listed.all(), write); });
      return count;
    });
  }

  /// A touch goes to the rank that would have solved it.
  void load(ByteReader& in, const BodyTable& bodies) {
    Column<Touch>& touches = listed.refill();
    const std::size_t count = in.count(touch_bytes);
    const Share own = bodies.own_rows();
    const bool owns_all = own.size() == own.count;
    if (owns_all) touches.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
      const Touch touch = read_touch(in, bodies);
      const Tag owner = touch.a.dynamic() || !touch.b.dynamic() ? touch.a : touch.b;
      if (owns_all || own.has(bodies.row_of_slot(owner.index()))) touches.push_back(touch);
    }
  }

  /// Takes the memory of another, but none of its contacts.
  void take_memory(StepContacts& other) noexcept {
    std::swap(state, other.state);
    state.body_count = 0;
  }
};

}  // namespace throng::detail
