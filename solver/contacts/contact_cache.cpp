#include "solver/contacts/contact_cache.hpp"

#include <algorithm>
#include <utility>

#include "solver/contacts/contact_view.hpp"

namespace throng::detail {

void TileCache::clear() {
  pairs_.entries.clear();
  points_.clear();
  rolling_moments_.clear();
}

void TileCache::store(ContactTable& contacts, float substep, const WarmStartKernels& kernels) {
  clear();
  substep_ = substep;
  const ContactRuns runs = contacts.runs();
  for_each_layout(
      [&](int layout, const auto& list) {
        if (list.size == 0) return;
        const std::size_t first = pairs_.entries.size();
        const std::size_t convex = list.parts.empty() ? list.size : list.first_part;
        const auto points_each = static_cast<std::size_t>(layout);
        pairs_.entries.reserve(first + list.size + block_size);
        points_.reserve(points_.size() + (list.size + block_size) * points_each);
        kernels.store_in_cache(runs, layout, blocks_for(convex), pairs_.entries.end(), points_.data(),
                               static_cast<std::uint32_t>(points_.size()));
        pairs_.entries.resize(first + list.size);
        points_.resize(points_.size() + convex * points_each);
        for (std::size_t i = convex; i < list.size; ++i) store_one(ContactView(list, i), layout, first + i);

        if (list.rolling.empty()) return;
        rolling_moments_.resize(first + list.size, {});
        for (std::size_t i = 0; i < list.size; ++i) {
          rolling_moments_[first + i] = get(list.rolling[Place(i).block].moment, Place(i).lane);
        }
      },
      contacts);
  index();
}

[[gnu::always_inline]] inline void TileCache::store_one(const ContactView& contact, int layout, std::size_t place) {
  const bool patch = contact.pair.part != 0;
  const int count = patch ? contact.count : layout;
  CachedPair pair{pair_key(contact.pair.name_a, contact.pair.name_b), contact.points[0].impulse,
                  static_cast<std::uint32_t>(points_.size()) & CachedPair::most_points,
                  static_cast<std::uint32_t>(count) & 7U};
  for (int k = 1; k < layout; ++k) pair.impulse += contact.points[k].impulse;
  for (int k = 0; k < count; ++k) {
    const Vec3f arm = contact.arm_a + contact.points[k].offset;
    points_.push_back({patch ? patch_anchor(arm, contact.normal) : arm, contact.points[k].impulse});
  }
  pairs_.entries[place] = pair;
}

void TileCache::store_sleepers(std::span<const Touch> touches) {
  clear();
  const Touch* last = nullptr;
  for (const Touch& touch : touches) {
    const std::uint32_t part = touch.number / max_points;
    if (last == nullptr || !touch.same_pair(*last) || part != last->number / max_points ||
        touch.number <= last->number) {
      pairs_.entries.push_back(
          {pair_key(touch.a, touch.b), {}, static_cast<std::uint32_t>(points_.size()) & Tag::max_index, 0});
    }
    CachedPair& pair = pairs_.entries[pairs_.entries.size() - 1];
    pair.impulse += touch.force;
    ++pair.point_count;
    points_.push_back({part == 0 ? touch.arm : patch_anchor(touch.arm, touch.normal), touch.force});
    last = &touch;
  }
  index();
}

void TileCache::index() {
  pairs_.index();
  points_.reserve(points_.size() + max_points);
  std::fill_n(points_.end(), max_points, CachedPoint{});
}

void ContactCache::forget_reshaped() {
  if (reshaped_.empty()) return;
  std::ranges::sort(reshaped_);
  for (TileCache& tile : tiles) tile.kept.forget(reshaped_.first(reshaped_.size()));
  reshaped_.clear();
}

void ContactCache::count_users(const BodyTable& bodies) {
  users_.assign(tiles.size(), 0);
  for (std::uint32_t row = bodies.resting_count(); row < bodies.size(); ++row) {
    if (bodies.cache_tile[row] < voided) ++users_[bodies.cache_tile[row]];
  }
}

void ContactCache::begin_storing(const BodyTable& bodies, std::span<const bool> deferred) {
  if (!bodies.focused() && deferred.empty()) {
    users_.assign(tiles.size(), 0);
  } else {
    if (!counted_) count_users(bodies);
    for (std::uint32_t body = 0; body < bodies.awake_count(); ++body) {
      const std::uint32_t tile = bodies.cache_tile[bodies.first_awake() + body];
      if (tile < voided && (deferred.empty() || !deferred[body])) --users_[tile];
    }
  }
  counted_ = false;  // In case memory runs out.
  places_.clear();
  for (std::uint32_t place = 0; places_.size() < tiles_for(bodies.awake_count()); ++place) {
    if (place == tiles.size()) tiles.emplace_back();
    users_.resize(tiles.size(), 0);
    if (users_[place] != 0) continue;
    users_[place] = Tile(places_.size(), bodies.awake_count()).count;
    places_.push_back(place);
  }
  counted_ = deferred.empty();
}

void ContactCache::void_impulses(BodyTable& bodies, std::uint32_t row) {
  const std::uint32_t tile = std::exchange(bodies.cache_tile[row], voided);
  any_voided = true;
  if (tile >= voided) return;
  tiles[tile].for_each_partner(bodies.tag[row], [&](Tag partner) {
    if (!partner.dynamic()) return;
    const std::uint32_t other = bodies.row_of_slot(partner.index());
    if (other != BodyTable::no_row && !bodies.sleeping(other)) bodies.cache_tile[other] = voided;
  });
}

}  // namespace throng::detail
