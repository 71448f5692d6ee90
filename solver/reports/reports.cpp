#include "solver/reports/reports.hpp"

#include <algorithm>
#include <bit>
#include <iterator>
#include <numeric>

#include "solver/reports/overlap_shares.hpp"
#include "solver/reports/touched_materials.hpp"
#include "solver/reports/visitors.hpp"

namespace throng::detail {
namespace {

/// Stable, and quick on the few contacts that one body has.
void sort_by_pair(std::span<Contact> contacts) {
  const auto earlier = [](const ContactPair& a, const ContactPair& b) { return a < b; };
  if (contacts.size() > 64) {
    std::ranges::stable_sort(contacts, earlier);
    return;
  }
  for (auto next = contacts.begin(); next != contacts.end(); ++next) {
    std::rotate(std::upper_bound(contacts.begin(), next, *next, earlier), next, next + 1);
  }
}

Hit hit_of(std::span<const Touch> points, const ReportSources& sources) {
  const Touch& fastest = *std::ranges::max_element(points, {}, &Touch::speed);
  const Vec3d centre = get(sources.bodies.position, sources.bodies.row_of_slot(fastest.a.index()));
  Contact contact = contact_of(fastest, sources.bodies, centre, sources.contacts.record.dt);
  name_materials(sources.bodies, sources.planes, contact);
  Hit hit{contact,
          sources.cell.wrapped(contact.point),
          contact.normal,
          fastest.speed,
          {},
          contact.material_a,
          contact.material_b,
          contact.part_a,
          contact.part_b};
  for (const Touch& point : points)
    hit.impulse += contact_of(point, sources.bodies, centre, sources.contacts.record.dt).impulse;
  return hit;
}

/// Invites the bodies that `for_each_touch(visit)` names.
template <class ForEachTouch>
Visitors invite_touched(const ReportSources& sources, const ForEachTouch& for_each_touch) {
  const auto list = [&](Visitors::Invite invite) {
    for_each_touch([&](const Touch& touch) {
      invite(touch.a.index());
      if (touch.b.kind() != ShapeKind::plane) invite(touch.b.index());
    });
  };
  return {sources.spread, sources.bodies, list};
}

}  // namespace

void ContactReport::reset() {
  departures_.clear();
  search_.reset();
  forget();
}

const ContactReport::Departure* ContactReport::departure_of(std::uint32_t slot) const {
  if (slot >= places_.size() || places_[slot] >= departures_.size()) return nullptr;
  const Departure& departure = departures_[places_[slot]];
  return departure.slot == slot ? &departure : nullptr;
}

void ContactReport::note(const Departure& departure, const BodyTable& bodies) {
  if (departure_of(departure.slot) != nullptr) return;
  places_.resize(bodies.slot_count(), 0);
  places_[departure.slot] = static_cast<std::uint32_t>(departures_.size());
  departures_.push_back(departure);
}

void ContactReport::note_position(const BodyTable& bodies, std::uint32_t row) {
  note({bodies.id[row].index, get(bodies.position, row)}, bodies);
}

Vec3d ContactReport::centre_of(std::uint32_t slot, const BodyTable& bodies) const {
  if (const Departure* departure = departure_of(slot)) return departure->position;
  return get(bodies.position, bodies.row_of_slot(slot));
}

Contact ContactReport::reported(const Touch& touch, const ReportSources& sources) const {
  Contact contact =
      contact_of(touch, sources.bodies, centre_of(touch.a.index(), sources.bodies), sources.contacts.record.dt);
  if (sources.cell.exists()) contact.point = sources.cell.wrapped(contact.point);
  name_materials(sources.bodies, sources.planes, contact);
  return contact;
}

std::span<const Contact> ContactReport::contacts(const ReportSources& sources) const {
  const std::scoped_lock lock(mutex_);
  if (!built_) sources.machine.team.together([&] { build(sources); });
  built_ = true;
  return contacts_.first(contacts_.size());
}

void ContactReport::build(const ReportSources& sources) const {
  const TouchLists tiles = sources.contacts.touches(touches_, sources.machine);
  const auto for_each_touch = [&](auto visit) {
    const auto if_it_exists = [&](const Touch& touch) {
      if (still_exists(touch, sources.bodies)) visit(touch);
    };
    for (const std::span<const Touch> touches : tiles) std::ranges::for_each(touches, if_it_exists);
    sources.islands.for_each_sleeping_touch(if_it_exists);
  };
  const Visitors visitors = invite_touched(sources, for_each_touch);

  // A counting sort by the first body, and then each bucket by pair. A rank has only a part of the bodies, and so
  // takes that many fewer buckets.
  const auto shift = static_cast<unsigned>(std::bit_width(sources.machine.team.size() - 1));
  const std::size_t buckets = (sources.bodies.slot_count() >> shift) + 1;
  starts_.assign(buckets + 2, 0);
  for_each_touch([&](const Touch& touch) { ++starts_[(pair_of(touch, sources.bodies).a.index >> shift) + 2]; });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  contacts_.resize(starts_[buckets + 1]);
  for_each_touch([&](const Touch& touch) {
    const Contact contact = reported(touch, sources);
    contacts_[starts_[(contact.a.index >> shift) + 1]++] = contact;
  });
  sources.machine.for_each_tile(static_cast<std::uint32_t>(buckets), [&](const Tile& tile, std::size_t /*worker*/) {
    for (std::size_t bucket = tile.first; bucket < tile.first + tile.count; ++bucket) {
      sort_by_pair({contacts_.data() + starts_[bucket], contacts_.data() + starts_[bucket + 1]});
    }
  });
}

std::vector<Contact> ContactReport::contacts_of(std::uint32_t row, const ReportSources& sources) const {
  const BodyTable& bodies = sources.bodies;
  // A body that has been redefined has a departure, and may have had another motion in the step.
  const bool changed = departure_of(bodies.id[row].index) != nullptr;
  const std::vector<Touch> touches = search_.find(row, changed, bodies, sources.contacts, sources.islands);
  std::vector<Contact> contacts;
  contacts.reserve(touches.size());
  for (const Touch& touch : touches) {
    if (still_exists(touch, bodies)) contacts.push_back(reported(touch, sources));
  }
  sort_by_pair(contacts);
  return contacts;
}

std::size_t ContactReport::touching_pairs(const ReportSources& sources) const {
  const std::scoped_lock lock(mutex_);
  std::size_t pairs = 0;
  Touch last{};
  const auto count = [&](const Touch& touch) {
    if (!touch.same_pair(last) && still_exists(touch, sources.bodies)) ++pairs;
    last = touch;
  };
  sources.machine.team.together([&] {
    sources.contacts.for_each_touch(touches_, count);
    sources.islands.for_each_sleeping_touch(count);
    pairs = sources.machine.team.sum(pairs);
  });
  return pairs;
}

std::deque<float> ContactReport::overlap_shares(const ReportSources& sources) const {
  const BodyTable& bodies = sources.bodies;
  const auto size_of = [&](Tag tag) {
    return tag.kind() == ShapeKind::plane ? size_of_scenery : bodies.size_of(bodies.row_of_slot(tag.index()));
  };
  const auto for_each_touch = [&](const auto& visit) {
    sources.contacts.for_each_touch(touches_, visit);
    sources.islands.for_each_sleeping_touch(visit);
  };
  const Visitors visitors = invite_touched(sources, for_each_touch);
  std::deque<float> shares;
  Touch last{};
  for_each_touch([&](const Touch& touch) {
    if (!still_exists(touch, bodies)) return;
    if (!touch.same_pair(last)) shares.push_back(0);
    shares.back() = std::max(shares.back(), touch.depth / (2 * std::min(size_of(touch.a), size_of(touch.b))));
    last = touch;
  });
  return shares;
}

OverlapStatistics ContactReport::overlap(const ReportSources& sources) const {
  const std::scoped_lock lock(mutex_);
  const Team& team = sources.machine.team;
  OverlapStatistics statistics;
  team.together([&] { statistics = statistics_of_shares(overlap_shares(sources), team); });
  return statistics;
}

void EventLog::start(std::span<const Contact> contacts) {
  touching_.assign(contacts.begin(), contacts.end());
  touching_.erase(std::ranges::unique(touching_).begin(), touching_.end());
}

void EventLog::stop() { *this = {}; }

void EventLog::list_touching(const ReportSources& sources) {
  touching_.clear();
  hits_.clear();
  for (const std::span<const Touch> touches : sources.contacts.touches(touches_, sources.machine)) {
    for (auto first = touches.begin(), last = first; first != touches.end(); first = last) {
      last = std::find_if(first, touches.end(), [&](const Touch& touch) { return !touch.same_pair(*first); });
      touching_.push_back(pair_of(*first, sources.bodies));
      if (std::any_of(first, last, [](const Touch& touch) { return touch.speed > 0; })) {
        hits_.push_back(hit_of({first, last}, sources));
      }
    }
  }
  std::ranges::sort(touching_);
  std::ranges::sort(hits_, [](const ContactPair& a, const ContactPair& b) { return a < b; });
}

void EventLog::record(const ReportSources& sources) {
  const BodyTable& bodies = sources.bodies;
  const auto sleeping = [&](BodyId id) { return bodies.sleeping(bodies.find(id)); };
  touched_ = touching_;
  std::erase_if(touched_, [&](const ContactPair& pair) { return sleeping(pair.a) || sleeping(pair.b); });
  if (!sources.islands.woken_touches().empty()) {
    for (const Touch& touch : sources.islands.woken_touches()) touched_.push_back(pair_of(touch, bodies));
    std::ranges::sort(touched_);
    touched_.erase(std::ranges::unique(touched_).begin(), touched_.end());
  }
  list_touching(sources);
  began_.clear();
  ended_.clear();
  std::ranges::set_difference(touching_, touched_, std::back_inserter(began_));
  std::ranges::set_difference(touched_, touching_, std::back_inserter(ended_));
}

}  // namespace throng::detail
