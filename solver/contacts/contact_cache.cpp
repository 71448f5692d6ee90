#include "solver/contacts/contact_cache.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace throng::detail {

void TileCache::clear() {
  pairs_.entries.clear();
  points_.clear();
  rolling_moments_.clear();
}

/// The list's entries begin at `first`.
template <class Block>
void TileCache::anchor_parts(const ContactList<Block>& list, std::size_t first) {
  for (std::size_t i = list.first_part; i < std::min(list.size, list.parts.size() * block_size); ++i) {
    const auto [index, lane] = Place(i);
    if (list.parts[index][lane] == 0) continue;
    CachedPair& pair = pairs_.entries[first + i];
    const Vec3f normal = get(list.blocks[index].normal, lane);
    if constexpr (std::is_same_v<Block, RoundBlock>) {
      pair.first_point = static_cast<std::uint32_t>(points_.size()) & CachedPair::most_points;
      pair.point_count = 1;
      points_.push_back({normal * -list.blocks[index].radius_a[lane], pair.impulse});
    }
    for (CachedPoint& point : std::span(&points_[pair.first_point], Block::point_count)) {
      point.anchor = patch_anchor(point.anchor, normal);
    }
  }
}

void TileCache::store(ContactTable& contacts, float substep, const WarmStartKernels& kernels) {
  clear();
  substep_ = substep;
  const ContactRuns runs = contacts.runs();
  for_each_layout(
      [&](int layout, const auto& list) {
        if (list.size == 0) return;
        const std::size_t first = pairs_.entries.size();
        const auto points_each = static_cast<std::size_t>(layout);
        pairs_.entries.reserve(first + list.size + block_size);
        points_.reserve(points_.size() + (list.size + block_size) * points_each);
        kernels.store_in_cache(runs, layout, blocks_for(list.size), pairs_.entries.end(), points_.data(),
                               static_cast<std::uint32_t>(points_.size()));
        pairs_.entries.resize(first + list.size);
        points_.resize(points_.size() + list.size * points_each);
        anchor_parts(list, first);

        if (list.rolling.empty()) return;
        rolling_moments_.resize(first + list.size, {});
        for (std::size_t i = 0; i < list.size; ++i) {
          rolling_moments_[first + i] = get(list.rolling[Place(i).block].moment, Place(i).lane);
        }
      },
      contacts);
  index();
}

const CachedPair* TileCache::find_patch(std::uint64_t key, std::uint32_t part) const {
  const std::uint32_t points = points_of_part(part);
  const CachedPair* first = pairs_.blank();
  pairs_.for_each_with(key, [&](const CachedPair& pair) {
    if (pair.point_count == points) first = std::min(first, &pair);
  });
  const CachedPair* found = first + std::min<std::ptrdiff_t>((part - 1) / max_points, pairs_.blank() - first);
  return found->key == key ? found : pairs_.blank();
}

void TileCache::store_sleepers(std::span<const Touch> touches) {
  if (touches.empty() && pairs_.entries.empty()) return;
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

/// `count(users)` adds this rank's changes to an array by tile.
template <class Count>
void ContactCache::change_users(const Team& team, Count count) {
  if (team.is_alone()) return count(users_.data());
  std::vector<std::uint32_t> own(users_.size());
  count(own.data());
  std::vector<std::array<std::uint32_t, 2>> changes;
  for (std::uint32_t tile = 0; tile < own.size(); ++tile) {
    if (own[tile] != 0) changes.push_back({tile, own[tile]});
  }
  team.pool(changes);
  for (const auto [tile, change] : changes) users_[tile] += change;
}

void ContactCache::count_users(const BodyTable& bodies, const Team& team) {
  users_.assign(tiles.size(), 0);
  change_users(team, [&](std::uint32_t* users) {
    for (const std::uint32_t row : bodies.own_awake_rows().items()) {
      if (bodies.cache_tile[row] < voided) ++users[bodies.cache_tile[row]];
    }
  });
}

void ContactCache::begin_storing(const BodyTable& bodies, std::span<const bool> deferred, const Team& team) {
  if (!bodies.focused() && deferred.empty()) {
    users_.assign(tiles.size(), 0);
  } else {
    if (!counted_) count_users(bodies, team);
    change_users(team, [&](std::uint32_t* users) {
      for (const std::uint32_t body : bodies.own_awake().items()) {
        const std::uint32_t tile = bodies.cache_tile[bodies.first_awake() + body];
        if (tile < voided && (deferred.empty() || !deferred[body])) --users[tile];
      }
    });
  }
  counted_ = false;  // In case memory runs out.
  places_.clear();
  ++storings_;
  for (std::uint32_t place = 0; places_.size() < tiles_for(bodies.awake_count()); ++place) {
    if (place == tiles.size()) tiles.emplace_back();
    users_.resize(tiles.size(), 0);
    if (users_[place] != 0) continue;
    users_[place] = Tile(places_.size(), bodies.awake_count()).count;
    places_.push_back(place);
  }
  counted_ = deferred.empty();
  if (!team.is_alone()) find_homes(tiles_of(bodies.own_awake()), team);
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
