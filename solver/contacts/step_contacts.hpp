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
      for_each_touch(buffer, [&](const Touch& touch) {
        if (!still_exists(touch, bodies)) return;
        write_touch(out, touch);
        ++count;
      });
      return count;
    });
  }
  void load(ByteReader& in, const BodyTable& bodies) { read_touch_list(in, bodies, listed.refill()); }

  /// Takes the memory of another, but none of its contacts.
  void take_memory(StepContacts& other) noexcept {
    std::swap(state, other.state);
    state.body_count = 0;
  }
};

}  // namespace throng::detail
