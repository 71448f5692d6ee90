#include "solver/sleep/islands.hpp"

#include <algorithm>

#include "kernels/common/tolerances.hpp"
#include "solver/ranks/spread.hpp"

namespace throng::detail {
namespace {

bool moves(const BodyTable& bodies, std::uint32_t row) {
  return get(bodies.velocity, row) != Vec3d{} || get(bodies.spin, row) != Vec3f{};
}

/// Whether stopping a body that nothing supports would be noticed, however long one waits.
bool drifts(const BodyTable& bodies, std::uint32_t row) {
  const Vec3f half = get(bodies.half, row);
  const double speed =
      length(get(bodies.velocity, row)) + length(get(bodies.spin, row)) * (length(half) + bodies.radius[row]);
  return speed > tuning::drifting_speed * speed_scale(bodies.size_of(row)) || bodies.sleep_timers.steady_time[row] > 0;
}

/// Calls `visit(row, row of the joint, row of its other body)` for each joint of each awake dynamic body. The world has
/// `no_row`.
template <class Visit>
void for_each_awake_joint(const Population& population, Visit visit) {
  const BodyTable& bodies = population.bodies;
  for (std::uint32_t row = bodies.first_awake(); !population.joints.empty() && row < bodies.size(); ++row) {
    if (!bodies.tag[row].dynamic()) continue;
    population.joints.for_each_joint_of(bodies.id[row].index, [&](std::uint32_t joint, std::uint32_t other) {
      visit(row, joint, other == BodyGraph::none ? BodyTable::no_row : bodies.row_of_slot(other));
    });
  }
}

}  // namespace

void Islands::link_groups(const BodyTable& bodies, const Drives& drives, ContactCache& cache) {
  const std::uint32_t first = bodies.first_awake();
  roots_.reset(bodies.awake_count());
  groups_.assign(bodies.awake_count(), {});
  cache.for_each_link(bodies, [&](std::uint32_t row, Tag tag, bool pressed) {
    const std::uint32_t other = tag.kind() == ShapeKind::plane ? BodyTable::no_row : bodies.row_of_slot(tag.index());
    const bool awake = other - first < bodies.awake_count();
    if (tag.dynamic()) {
      if (awake) roots_.join(row - first, other - first);
      return;
    }
    groups_[row - first].restless |= (awake && moves(bodies, other)) || drives.stirs(tag);
    groups_[row - first].supported |= pressed;
  });
}

void Islands::link_joints(const Population& population) {
  const BodyTable& bodies = population.bodies;
  const std::uint32_t first = bodies.first_awake();
  for_each_awake_joint(population, [&](std::uint32_t row, std::uint32_t joint, std::uint32_t other) {
    Group& own = groups_[row - first];
    // A motor may be slower than any speed that counts as still.
    const JointSettings<float>& settings = population.joints.settings[joint];
    own.restless |= settings.motor_speed != 0 && settings.motor_effort > 0;
    if (other != BodyTable::no_row && bodies.tag[other].dynamic()) {
      THRONG_ASSERT(other >= first);
      roots_.join(row - first, other - first);
      return;
    }
    own.supported = true;
    own.restless |= other != BodyTable::no_row && (moves(bodies, other) || population.drives.stirs(bodies.tag[other]));
  });
}

void Islands::add_support(std::uint32_t slot, std::uint32_t index) {
  if (islands_by_support_.emplace(slot, index).second) islands_[index]->supports.push_back(slot);
}

/// Sorts the supports too, since a body's joints come in no set order.
void Islands::add_joint_supports(const Population& population) {
  const BodyTable& bodies = population.bodies;
  for_each_awake_joint(population, [&](std::uint32_t row, std::uint32_t /*joint*/, std::uint32_t other) {
    const Group& group = group_of(bodies, row);
    if (group.sleeps() && other != BodyTable::no_row && !bodies.tag[other].dynamic())
      add_support(bodies.id[other].index, group.island);
  });
  for (const std::uint32_t index : new_islands_) std::ranges::sort(islands_[index]->supports);
}

/// A rattler is often between touches. Left awake, it would soon wake the pile around it again.
void Islands::adopt_rattlers(const BodyTable& bodies) {
  const auto reach_of = [&](std::uint32_t row) {
    return tuning::rattler_reach * (length(get(bodies.half, row)) + bodies.radius[row]);
  };
  rattlers_.clear();
  double furthest = 0;
  for (std::uint32_t row = bodies.first_awake(); row < bodies.size(); ++row) {
    const Group& own = group_of(bodies, row);
    if (own.restless || !own.supported || own.bodies >= tuning::least_pile || own.sleeps()) continue;
    rattlers_.push_back(row);
    furthest = std::max<double>(furthest, reach_of(row));
  }
  if (rattlers_.empty()) return;
  const auto x_of = [&](std::uint32_t row) { return bodies.position.x[row]; };
  std::ranges::sort(rattlers_, {}, [&](std::uint32_t row) { return std::pair(x_of(row), row); });

  for (std::uint32_t row = bodies.first_awake(); row < bodies.size(); ++row) {
    const Group pile = group_of(bodies, row);
    if (pile.bodies < tuning::least_pile || !pile.sleeps()) continue;
    for (const std::uint32_t* rattler = std::ranges::lower_bound(rattlers_, x_of(row) - furthest, {}, x_of);
         rattler != rattlers_.end() && x_of(*rattler) <= x_of(row) + furthest; ++rattler) {
      const Vec3d apart = get(bodies.position, *rattler) - get(bodies.position, row);
      if (length(apart) > reach_of(*rattler) || group_of(bodies, *rattler).sleeps()) continue;
      roots_.join(row - bodies.first_awake(), *rattler - bodies.first_awake());
      group_of(bodies, row) = pile;
    }
  }
}

bool Islands::find_sleepers(const Population& population, ContactCache& cache) {
  const BodyTable& bodies = population.bodies;
  const std::uint32_t count = bodies.awake_count();
  const std::uint32_t first = bodies.first_awake();
  const auto still = [&](std::uint32_t body) {
    return bodies.tag[first + body].dynamic() && bodies.sleep_timers.still_time[first + body] >= tuning::time_to_sleep;
  };
  std::uint32_t body = 0;
  while (body < count && !still(body)) ++body;
  if (body == count) return false;

  link_groups(bodies, population.drives, cache);
  link_joints(population);
  for (body = 0; body < count; ++body) {
    Group& group = groups_[roots_.find(body)];
    ++group.bodies;
    group.rattlers += still(body) ? 0U : 1U;
    group.restless |=
        groups_[body].restless || (!still(body) && bodies.sleep_timers.calm_time[first + body] < tuning::rattling_time);
    group.supported |= groups_[body].supported;
    group.drifting |= !group.restless && drifts(bodies, first + body);
  }
  adopt_rattlers(bodies);
  for (body = 0; body < count; ++body) {
    if (roots_.find(body) == body && groups_[body].sleeps()) return true;
  }
  return false;
}

void Islands::make_islands(const BodyTable& bodies) {
  island_of_slot_.resize(bodies.slot_count(), no_island);
  new_islands_.clear();
  for (std::uint32_t row = bodies.first_awake(); row < bodies.size(); ++row) {
    Group& group = group_of(bodies, row);
    if (!group.sleeps()) continue;
    if (group.island == no_island) {
      if (free_islands_.empty()) {
        free_islands_.push_back(static_cast<std::uint32_t>(islands_.size()));
        islands_.grow(islands_.size() + 1);
      }
      group.island = free_islands_.back();
      islands_.edit(group.island) = std::make_shared<Island>();
      free_islands_.pop_back();
      islands_[group.island]->epoch = epoch_;
      new_islands_.push_back(group.island);
    }
    islands_[group.island]->slots.push_back(bodies.id[row].index);
    island_of_slot_[bodies.id[row].index] = group.island;
  }
}

template <class Keep>
void Islands::keep_touches(const BodyTable& bodies, const StepContacts& contacts, Keep keep) {
  TouchBuffer buffer;
  contacts.for_each_touch(buffer, [&](Touch touch) {
    if (!keep(touch)) return;
    const Group& group = group_of(bodies, bodies.row_of_slot((touch.a.dynamic() ? touch.a : touch.b).index()));
    if (!group.sleeps()) return;
    touch.speed = 0;
    touch.sliding = false;
    islands_[group.island]->touches.push_back(touch);
  });
  for (const std::uint32_t index : new_islands_) {
    gather_pairs(islands_[index]->touches);
    list_outsiders(bodies, index);
  }
}

/// A touch of an early round may name a body that the island is no longer linked to. Reports find it as a support.
void Islands::list_outsiders(const BodyTable& bodies, std::uint32_t index) {
  Island& island = *islands_[index];
  for (const Touch& touch : island.touches) {
    const Tag other = touch.a.dynamic() ? touch.b : touch.a;
    if (other.kind() == ShapeKind::plane) continue;
    const std::uint32_t row = bodies.row_of_slot(other.index());
    if (row - bodies.first_awake() < bodies.awake_count() && group_of(bodies, row).island == index) continue;
    if (!island.supports.empty() && island.supports.back() == other.index()) continue;
    if (islands_by_support_.insert({other.index(), index}).second) island.supports.push_back(other.index());
  }
}

void Islands::keep_contacts(const BodyTable& bodies, const StepContacts& contacts, ContactCache& cache) {
  cache.for_each_link(bodies, [&](std::uint32_t row, Tag other, bool /*pressed*/) {
    const Group& group = group_of(bodies, row);
    if (group.sleeps() && !other.dynamic() && other.kind() != ShapeKind::plane)
      add_support(other.index(), group.island);
  });
  keep_touches(bodies, contacts, [](const Touch& /*touch*/) { return true; });
}

std::uint32_t Islands::retire_rows(Population& population, bool sleepers) {
  BodyTable& bodies = population.bodies;
  if (sleepers) {
    ++revision_;
    add_joint_supports(population);
  }
  const std::uint32_t first = bodies.first_awake();
  retiring_.clear();
  for (const std::uint32_t row : bodies.own_awake_rows().items()) {
    const bool done = bodies.tag[row].dynamic()
                          ? sleepers && groups_[roots_.find(row - first)].sleeps()
                          : !moves(bodies, row) && !population.drives.movers.contains(bodies.id[row].index);
    if (done) retiring_.push_back(row);
  }
  if (population.spread != nullptr) population.spread->borrow_to_retire(retiring_);
  // In rising order, so that retiring a row moves none that is still to come.
  for (const std::uint32_t row : retiring_) {
    bodies.cache_tile[row] = ContactCache::no_tile;
    set(bodies.velocity, row, {});
    set(bodies.spin, row, {});
    set(bodies.angular_momentum, row, {});
    bodies.retire(row);
  }
  return bodies.first_awake() - first;
}

std::uint32_t Islands::retire(Population& population, const StepContacts& contacts, ContactCache& cache, bool sleep) {
  const bool sleepers = sleep && find_sleepers(population, cache);
  if (sleepers) {
    make_islands(population.bodies);
    keep_contacts(population.bodies, contacts, cache);
  }
  return retire_rows(population, sleepers);
}

std::uint32_t Islands::retire_first(std::uint32_t count, Population& population, std::span<const TagPair> near_pairs,
                                    const StepContacts& contacts) {
  const BodyTable& bodies = population.bodies;
  const auto body_of = [&](Tag tag) {
    return tag.kind() == ShapeKind::plane ? BodyTable::no_row : bodies.row_of_slot(tag.index()) - bodies.first_awake();
  };
  const auto is_first = [&](Tag tag) { return body_of(tag) < count; };
  roots_.reset(bodies.awake_count());
  groups_.assign(bodies.awake_count(), {});
  link_joints(population);
  for (const auto& [a, b] : near_pairs) {
    if (is_first(a) && is_first(b)) roots_.join(body_of(a), body_of(b));
  }
  for (std::uint32_t body = 0; body < bodies.awake_count(); ++body)
    groups_[roots_.find(body)].restless |= groups_[body].restless || body >= count;

  make_islands(bodies);
  for (const auto& [a, b] : near_pairs) {
    const auto [own, other] = is_first(a) ? TagPair(a, b) : TagPair(b, a);
    const Group& group = groups_[roots_.find(body_of(own))];
    if (group.sleeps() && !is_first(other) && other.kind() != ShapeKind::plane)
      add_support(other.index(), group.island);
  }
  keep_touches(bodies, contacts, [&](const Touch& touch) {
    return std::ranges::binary_search(near_pairs, TagPair(touch.a, touch.b)) &&
           (is_first(touch.a) || !touch.a.dynamic()) && (is_first(touch.b) || !touch.b.dynamic());
  });
  return retire_rows(population, true);
}

void Islands::wake_island(BodyTable& bodies, std::uint32_t index) {
  std::shared_ptr<Island>& place = islands_.edit(index);
  const Island& island = *place;
  const std::size_t first = woken_touches_.size();
  woken_touches_.insert(woken_touches_.end(), island.touches.begin(), island.touches.end());
  if (island.epoch != epoch_) slept_through_.emplace_back(first, woken_touches_.size());
  free_islands_.push_back(index);
  ++revision_;
  for (const std::uint32_t slot : island.slots) {
    THRONG_ASSERT(bodies.sleeping(bodies.row_of_slot(slot)) && island_of_slot_[slot] == index);
    bodies.awaken(bodies.row_of_slot(slot));
  }
  for (const std::uint32_t slot : island.supports) islands_by_support_.erase({slot, index});
  place.reset();
}

void Islands::disturb_island(BodyTable& bodies, std::uint32_t index) {
  for (const std::uint32_t slot : islands_[index]->slots) bodies.restart_sleep_timers(bodies.row_of_slot(slot));
  wake_island(bodies, index);
}

void Islands::wake_touched(BodyTable& bodies, std::span<const BodyId> ids) {
  for (const BodyId id : ids) {
    if (bodies.sleeping(bodies.find(id))) wake_island(bodies, island_of_slot_[id.index]);
  }
}

void Islands::wake(BodyTable& bodies, std::span<const BodyId> ids) {
  for (const BodyId id : ids) {
    const std::uint32_t row = bodies.row_of_slot(id.index);
    bodies.restart_sleep_timers(row);
    if (bodies.sleeping(row)) {
      disturb_island(bodies, island_of_slot_[id.index]);
    } else if (row < bodies.first_awake()) {
      bodies.cache_tile[row] = ContactCache::no_tile;
      bodies.awaken(row);
    }
    disturb_islands_on(bodies, id.index);
  }
}

void Islands::disturb_islands_on(BodyTable& bodies, std::uint32_t support) {
  const auto next = [&] { return islands_by_support_.lower_bound({support, 0}); };
  // Waking an island takes it out of the set.
  for (auto entry = next(); entry != islands_by_support_.end() && entry->first == support; entry = next()) {
    disturb_island(bodies, entry->second);
  }
}

void Islands::wake_all(BodyTable& bodies) {
  for (const std::uint32_t row : bodies.own_awake_rows().items()) bodies.restart_sleep_timers(row);
  for (std::uint32_t index = 0; index < islands_.size(); ++index) {
    if (islands_[index]) disturb_island(bodies, index);
  }
}

void Islands::begin_epoch() {
  ++epoch_;
  woken_touches_.clear();
  slept_through_.clear();
}

}  // namespace throng::detail
