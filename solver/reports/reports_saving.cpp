// Reports in a checkpoint: the bodies that have been placed elsewhere since the last step, and that step's events.

#include "solver/reports/reports.hpp"

namespace throng::detail {
namespace {

constexpr std::size_t least_pair_bytes = 17;

/// An event's ids may be stale, and nothing takes them on trust.
void event_fields(auto& stream, auto& event) {
  stream(event.a, event.b);
  stream.maybe(event.plane);
  if constexpr (requires { event.speed; }) {
    stream(event.point, event.normal, event.speed, event.impulse);
    if (stream.version() >= 2) stream(event.material_a, event.material_b, event.part_a, event.part_b);
  }
}

template <class Event>
void write_event_list(ByteWriter& out, const std::vector<Event>& events) {
  out.count(events.size());
  for (const Event& event : events) event_fields(out, event);
}

template <class Event>
void read_event_list(ByteReader& in, std::vector<Event>& events) {
  events.resize(in.count(least_pair_bytes));
  for (Event& event : events) event_fields(in, event);
  ByteReader::require(std::ranges::is_sorted(events, std::less<ContactPair>()), "pairs are out of order");
}

}  // namespace

void ContactReport::save(ByteWriter& out) const {
  std::vector<Departure> sorted(departures_.begin(), departures_.end());
  std::ranges::sort(sorted, {}, &Departure::slot);
  out.count(sorted.size());
  for (const auto& [slot, position] : sorted) out(slot, position);
}

void ContactReport::load(ByteReader& in, const BodyTable& bodies) {
  for (std::size_t left = in.count(1); left > 0; --left)
    note({in.index_below(bodies.slot_count()), in.next<Vec3d>()}, bodies);
}

void EventLog::save(ByteWriter& out) const {
  for (const auto* pairs : {&touching_, &began_, &ended_}) write_event_list(out, *pairs);
  write_event_list(out, hits_);
}

void EventLog::load(ByteReader& in) {
  for (auto* pairs : {&touching_, &began_, &ended_}) read_event_list(in, *pairs);
  read_event_list(in, hits_);
}

}  // namespace throng::detail
