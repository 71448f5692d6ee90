#include "solver/sensors/occupancy.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace throng::detail {
namespace {

constexpr std::size_t sensor_pair_bytes = 16;

void write_sensor_pairs(ByteWriter& out, std::span<const SensorPair> pairs) {
  out.count(pairs.size());
  for (const auto& [sensor, body] : pairs) out(sensor, body);
}

void read_sensor_pairs(ByteReader& in, Column<SensorPair>& pairs) {
  pairs.resize(in.count(sensor_pair_bytes));
  for (auto& [sensor, body] : pairs) in(sensor, body);
  ByteReader::require(std::ranges::adjacent_find(pairs, std::greater_equal()) == pairs.end(), "pairs are out of order");
}

}  // namespace

std::uint32_t Occupancy::find(const SensorPair& pair) const {
  std::uint32_t index = pair.body.index < heads_.size() ? heads_[pair.body.index][of_body] : no_link;
  while (index != no_link && links_[index].pair != pair) index = links_[index].next[of_body];
  return index;
}

std::vector<BodyId> Occupancy::bodies_in(BodyId sensor) const {
  std::vector<BodyId> bodies;
  if (sensor.index >= heads_.size()) return bodies;
  for (std::uint32_t index = heads_[sensor.index][of_sensor]; index != no_link; index = links_[index].next[of_sensor])
    bodies.push_back(links_[index].pair.body);
  std::ranges::sort(bodies);
  return bodies;
}

std::vector<SensorPair> Occupancy::pairs() const {
  std::vector<SensorPair> all;
  for (const Link& one : links_) {
    if (one.pair != SensorPair{}) all.push_back(one.pair);
  }
  return all;
}

void Occupancy::link(const SensorPair& pair) {
  if (free_links_.empty()) {
    free_links_.push_back(static_cast<std::uint32_t>(links_.size()));
    links_.push_back({});
  }
  const std::uint32_t index = free_links_[free_links_.size() - 1];
  free_links_.resize(free_links_.size() - 1);
  Link& fresh = links_[index] = {pair, {}, {no_link, no_link}, span_};
  for (const std::size_t side : {of_sensor, of_body}) {
    fresh.next[side] = std::exchange(heads_[fresh.slot(side)][side], index);
    if (fresh.next[side] != no_link) links_[fresh.next[side]].previous[side] = index;
  }
}

void Occupancy::unlink(std::uint32_t index) {
  free_links_.push_back(index);
  Link& old = links_[index];
  for (const std::size_t side : {of_sensor, of_body}) {
    (old.previous[side] == no_link ? heads_[old.slot(side)] : links_[old.previous[side]].next)[side] = old.next[side];
    if (old.next[side] != no_link) links_[old.next[side]].previous[side] = old.previous[side];
  }
  old.pair = {};
}

void Occupancy::begin_span(std::size_t slot_count) {
  heads_.resize(slot_count, {no_link, no_link});
  ++span_;
}

void Occupancy::confirm(const SensorPair& pair) {
  if (const std::uint32_t index = find(pair); index != no_link) {
    links_[index].confirmed = span_;
    return;
  }
  log(pair, false);
  link(pair);
}

void Occupancy::drop_unconfirmed(std::uint32_t slot) {
  for (const std::size_t side : {of_sensor, of_body}) {
    for (std::uint32_t index = heads_[slot][side]; index != no_link; index = links_[index].next[side]) {
      if (links_[index].confirmed == span_) continue;
      log(links_[index].pair, true);
      unlink(index);
    }
  }
}

void Occupancy::end_step() {
  entered_.clear();
  left_.clear();
  std::ranges::sort(changes_, {}, [](const Change& change) { return std::pair(change.pair, change.number); });
  changes_.resize(changes_.size() - std::ranges::unique(changes_, {}, &Change::pair).size());
  for (const Change& change : changes_) {
    if (!change.held) entered_.push_back(change.pair);
    if (!holds(change.pair)) left_.push_back(change.pair);
  }
}

void Occupancy::save(ByteWriter& out) const {
  std::vector<SensorPair> all = pairs();
  std::ranges::sort(all);
  write_sensor_pairs(out, all);
  write_sensor_pairs(out, entered());
  write_sensor_pairs(out, left());
}

void Occupancy::load(ByteReader& in, std::size_t slot_count) {
  Column<SensorPair> all;
  read_sensor_pairs(in, all);
  if (!all.empty()) begin_span(slot_count);
  for (const SensorPair& pair : all) {
    ByteReader::require(std::max(pair.sensor.index, pair.body.index) < slot_count, "a pair names no slot");
    link(pair);
  }
  // An event's ids may be stale, and nothing takes them on trust.
  read_sensor_pairs(in, entered_);
  read_sensor_pairs(in, left_);
}

}  // namespace throng::detail
