#include "solver/processes/gauges.hpp"

#include <utility>

namespace throng::detail {

void Gauges::name(WallKey wall, const std::string& name) {
  const auto old = at_work_.find(wall);
  if (old == at_work_.end() && name.empty()) return;
  islands_revision_.reset();
  if (old == at_work_.end()) {
    totals_.push_back({name});
    pending_.resize(totals_.size());
    at_work_[wall] = totals_.size() - 1;
    note_at_work(wall);
  } else if (!name.empty()) {
    totals_[old->second].name = name;
  } else {
    const std::size_t gone = old->second;
    at_work_.erase(old);
    totals_.erase(totals_.begin() + static_cast<std::ptrdiff_t>(gone));
    pending_.erase(pending_.begin() + static_cast<std::ptrdiff_t>(gone));
    for (auto& [other, place] : at_work_) place -= place > gone ? 1 : 0;
  }
}

void Gauges::retire(WallKey wall) {
  if (at_work_.erase(wall) > 0) islands_revision_.reset();
}

std::string Gauges::name_of(WallKey wall) const {
  const auto found = at_work_.find(wall);
  return found == at_work_.end() ? "" : totals_[found->second].name;
}

void Gauges::begin_step(double now) {
  pending_.assign(totals_.size(), {});
  sleepers_measured_until_ = now;
}

template <class Visit>
void Gauges::for_each_side(Tag a, Tag b, Visit visit) const {
  for (const auto& [tag, sign] : {std::pair(a, 1.0), std::pair(b, -1.0)}) {
    if (!may_be_at_work(tag)) continue;
    if (const auto gauge = at_work_.find(key_of(tag)); gauge != at_work_.end()) visit(gauge->second, tag, sign);
  }
}

void Gauges::add(const Touch& touch, const Population& population, std::vector<Screw<double>>& sums) const {
  const BodyTable& bodies = population.bodies;
  for_each_side(touch.a, touch.b, [&](std::size_t gauge, Tag tag, double sign) {
    const Vec3d point = get(bodies.position, bodies.row_of_slot(touch.a.index())) + cast<double>(touch.arm);
    const Vec3d arm =
        tag.kind() == ShapeKind::plane ? point : population.cell.arm_to(point, bodies, bodies.row_of_slot(tag.index()));
    const Vec3d force = cast<double>(touch.force) * sign;
    sums[gauge] += {force, cross(arm, force)};
  });
}

void Gauges::measure(const SolverState& state, StepRecord record, const Population& population, TouchBuffer& buffer,
                     const Team& team) {
  // Contacts keep no sum of their rolling friction, so that of the last substep stands for all.
  const double substeps = std::exchange(record.dt, 1) / record.substep;  // With a dt of 1, forces are impulses.
  const auto is_wanted = [&](Tag tag) { return may_be_at_work(tag); };
  parts_.clear();
  of_tile_.assign(totals_.size(), {});
  const auto end_tile = [&] {
    for (std::size_t gauge = 0; gauge < of_tile_.size(); ++gauge) {
      const Screw<double> sum = std::exchange(of_tile_[gauge], {});
      if (sum.linear != Vec3d{} || sum.angular != Vec3d{}) parts_.push_back({gauge, sum});
    }
  };
  std::uint32_t tile = 0;
  buffer.stream_where(state, record, is_wanted, [&](const PairTerms& pair, const Column<Touch>& touches) {
    if (const std::uint32_t next = owner_of(Tag(pair.name_a), pair.a, pair.b); std::exchange(tile, next) != next)
      end_tile();
    for (const Touch& touch : touches) add(touch, population, of_tile_);
    for_each_side(Tag(pair.name_a), Tag(pair.name_b), [&](std::size_t gauge, Tag /*tag*/, double sign) {
      of_tile_[gauge].angular += cast<double>(pair.rolling.moment) * (sign * substeps);
    });
  });
  end_tile();
  team.pool(parts_);
  for (const auto& [gauge, sum] : parts_) pending_[gauge] += sum;
}

void Gauges::measure_sleepers(const Islands& islands, const Population& population, double now) {
  if (!any_at_work() || now <= sleepers_measured_until_) return;
  if (std::exchange(islands_revision_, islands.revision()) != islands.revision()) {
    sleeping_loads_.assign(totals_.size(), {});
    islands.for_each_touch_asleep([&](const Touch& touch) { add(touch, population, sleeping_loads_); });
  }
  const double duration = now - std::exchange(sleepers_measured_until_, now);
  for (std::size_t i = 0; i < totals_.size(); ++i) pending_[i] += sleeping_loads_[i] * duration;
}

void Gauges::commit() {
  for (std::size_t i = 0; i < totals_.size(); ++i) {
    const auto [impulse, angular_impulse] = pending_[i];
    totals_[i].impulse += impulse;
    totals_[i].angular_impulse += angular_impulse;
  }
}

void Gauges::save(ByteWriter& out) const {
  out.count(totals_.size());
  for (const Gauge& gauge : totals_) {
    out.text(gauge.name);
    out(gauge.impulse, gauge.angular_impulse);
  }
  out.count(at_work_.size());
  for (const auto& [wall, place] : at_work_) out(wall, static_cast<std::uint32_t>(place));
}

void Gauges::load(ByteReader& in) {
  totals_.resize(in.count(56));
  pending_.resize(totals_.size());
  for (Gauge& gauge : totals_) {
    in.text(gauge.name);
    in(gauge.impulse, gauge.angular_impulse);
  }
  std::vector<bool> taken(totals_.size());
  for (std::size_t left = in.count(8); left > 0; --left) {
    const auto wall = in.next<WallKey>();
    const std::size_t place = at_work_[wall] = in.index_below(totals_.size());
    ByteReader::require(!taken[place], "two walls share a gauge");
    taken[place] = true;
    note_at_work(wall);
  }
}

}  // namespace throng::detail
