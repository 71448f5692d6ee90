// The sections that `World::contacts` and `World::events` are answered from.
#include "solver/checkpoint/checkpoint.hpp"
#include "solver/checkpoint/touch_records.hpp"

namespace throng::detail {
namespace {

constexpr std::size_t least_pair_bytes = 17;

/// Its ids may be stale, and nothing takes them on trust.
void event_fields(auto& stream, auto& event) {
  stream(event.a, event.b);
  stream.maybe(event.plane);
  if constexpr (requires { event.speed; }) stream(event.point, event.normal, event.speed, event.impulse);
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

void Checkpoint::write_touches(ByteWriter& out, const Simulation& world) {
  out.counted([&] {
    std::size_t count = 0;
    const auto write_existing = [&](const Column<Touch>& touches) {
      for (const Touch& touch : touches) {
        if (!still_exists(touch, world.bodies)) continue;
        write_touch(out, touch);
        ++count;
      }
    };
    write_existing(world.solver_.restored_touches());
    // With scratch of its own, since other threads may be reading the world.
    Column<Bounce> bounces;
    Column<Touch> touches;
    const TouchReader reader(world.solver_, world.last_step_, bounces);
    for (std::size_t tile = 0; tile < tiles_for(world.solver_.state().body_count); ++tile) {
      touches.clear();
      reader.read_tile(tile, touches);
      write_existing(touches);
    }
    return count;
  });

  const ContactReport& report = world.report;
  out.counted([&] {
    std::size_t count = 0;
    for (std::uint32_t slot = 0; slot < report.departures_.size(); ++slot) {
      if (report.departures_[slot].step != report.step_) continue;
      out(slot, report.departures_[slot].position);
      ++count;
    }
    return count;
  });
}

Column<Touch> Checkpoint::read_touches(ByteReader& in, Simulation& world) {
  Column<Touch> touches;
  read_touch_list(in, world.bodies, touches);
  ContactReport& report = world.report;
  for (std::size_t left = in.count(1); left > 0; --left) {
    report.departures_.resize(world.bodies.slot_count(), {});
    ContactReport::Departure& departure = report.departures_[in.index_below(world.bodies.slot_count())];
    departure = {in.next<Vec3d>(), report.step_};
  }
  return touches;
}

void Checkpoint::write_events(ByteWriter& out, const Simulation& world) {
  const EventLog& log = world.events;
  for (const auto* pairs : {&log.touching_, &log.began_, &log.ended_}) write_event_list(out, *pairs);
  write_event_list(out, log.hits_);
}

void Checkpoint::read_events(ByteReader& in, Simulation& world) {
  EventLog& log = world.events;
  for (auto* pairs : {&log.touching_, &log.began_, &log.ended_}) read_event_list(in, *pairs);
  read_event_list(in, log.hits_);
}

}  // namespace throng::detail
