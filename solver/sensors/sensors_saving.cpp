// Sensors in a checkpoint: the bodies that have changed since the last step, the sensors that it had, and what is in
// them. Which are parked changes no result, so all are loaded as loose.
#include <algorithm>
#include <functional>
#include <vector>

#include "solver/sensors/sensors.hpp"

namespace throng::detail {
namespace {

void write_sorted_ids(ByteWriter& out, std::vector<BodyId> ids) {
  std::ranges::sort(ids);
  out.count(ids.size());
  for (const BodyId id : ids) out(id);
}

void read_sorted_ids(ByteReader& in, const BodyTable& bodies, Column<BodyId>& ids) {
  ids.resize(in.count(sizeof(BodyId)));
  for (BodyId& id : ids) {
    in(id);
    ByteReader::require(id.index < bodies.slot_count(), "an id names no slot");
    const std::uint32_t row = bodies.row_of_slot(id.index);
    ByteReader::require(row == BodyTable::no_row || bodies.id[row] == id, "an id is not that of its slot's body");
  }
  ByteReader::require(std::ranges::adjacent_find(ids, std::greater_equal(), &BodyId::index) == ids.end(),
                      "ids are out of order");
}

}  // namespace

void Sensors::save(ByteWriter& out) const {
  write_sorted_ids(out, {changed_.begin(), changed_.end()});
  std::vector<BodyId> sensors(loose_.begin(), loose_.end());
  for (const BodyId id : parked_) {
    if (slots_[id.index].role == Role::parked) sensors.push_back(id);
  }
  write_sorted_ids(out, std::move(sensors));
  occupancy_.save(out);
}

void Sensors::load(ByteReader& in, const BodyTable& bodies, const BodyRecords& records) {
  read_sorted_ids(in, bodies, changed_);
  read_sorted_ids(in, bodies, loose_);
  count_ = loose_.size();
  occupancy_.load(in, bodies.slot_count());
  if (at_work()) slots_.resize(bodies.slot_count(), {});
  for (const BodyId id : changed_) slots_[id.index].changed = id;
  const auto is_known = [&](BodyId id, bool as_sensor) {
    return slots_[id.index].changed == id ||
           (bodies.find(id) != BodyTable::no_row && records[id.index].sensor == as_sensor);
  };
  for (const BodyId id : loose_) {
    ByteReader::require(is_known(id, true), "a body is listed that is no sensor");
    slots_[id.index].role = Role::loose;
  }
  for (const auto& [sensor, body] : occupancy_.pairs()) {
    ByteReader::require(std::ranges::binary_search(loose_, sensor) && is_known(body, false),
                        "a pair is not of a sensor and a body");
  }
}

}  // namespace throng::detail
