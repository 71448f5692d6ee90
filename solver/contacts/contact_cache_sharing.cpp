// The contact cache where ranks share the world. A tile stays with the rank that stored it. Others fetch the pairs that
// their own bodies and ghosts own, which covers bodies that have changed ranks too.
#include <algorithm>
#include <cstring>
#include <tuple>

#include "solver/contacts/contact_cache.hpp"

namespace throng::detail {
namespace {

struct Wish {
  std::uint32_t tile, slot;
};

std::uint32_t owner_of_key(std::uint64_t key) {
  const Tag a(static_cast<std::uint32_t>(key >> 32U));
  return (a.dynamic() ? a : Tag(static_cast<std::uint32_t>(key))).index();
}

template <class Value>
void put_value(const Value& value, Bytes& bytes) {
  append_parcel(std::as_bytes(std::span(&value, 1)), bytes);
}

template <class Value>
Value take_value(Parcel& bytes) {
  Value value;
  std::memcpy(&value, bytes.data(), sizeof value);
  bytes = bytes.subspan(sizeof value);
  return value;
}

void copy_kept(const KeptTable& from, const SlotFilter& owners, KeptTable& to) {
  for (const KeptPair& pair : from.pairs.all()) {
    if (!owners.may_have(owner_of_key(pair.key))) continue;
    to.pairs.entries.push_back({pair.key, static_cast<std::uint32_t>(to.manifolds.size()), pair.manifold_count});
    to.poses.push_back(from.pose_of(pair));
    for (std::uint32_t i = pair.first_manifold; i < pair.first_manifold + pair.manifold_count; ++i) {
      to.manifolds.push_back(from.manifolds[i]);
      if (i < from.children.size()) to.set_children(from.children[i]);
    }
  }
}

}  // namespace

template <class Visit>
void TileCache::for_each_column(Visit visit) {
  std::apply([&](auto&... column) { (visit(column), ...); },
             std::tie(pairs_.entries, points_, rolling_moments_, kept.pairs.entries, kept.poses, kept.manifolds,
                      kept.children));
}

void TileCache::pack(const SlotFilter& owners, TileCache& scratch, Bytes& bytes) const {
  scratch.for_each_column([](auto& column) { column.clear(); });
  for (const CachedPair& pair : pairs_.all()) {
    if (!owners.may_have(owner_of_key(pair.key))) continue;
    CachedPair copy = pair;
    copy.first_point = static_cast<std::uint32_t>(scratch.points_.size()) & CachedPair::most_points;
    scratch.pairs_.entries.push_back(copy);
    for (const CachedPoint& point : points(pair)) scratch.points_.push_back(point);
    if (const Vec3f* moment = moment_of(&pair)) scratch.rolling_moments_.push_back(*moment);
  }
  copy_kept(kept, owners, scratch.kept);

  put_value(storing, bytes);
  put_value(substep_, bytes);
  scratch.for_each_column([&](const auto& column) {
    put_value(parcel_of(column).size(), bytes);
    append_parcel(parcel_of(column), bytes);
  });
}

void TileCache::unpack(Parcel& bytes) {
  storing = take_value<std::uint64_t>(bytes);
  substep_ = take_value<float>(bytes);
  for_each_column([&](auto& column) {
    const auto size = take_value<std::size_t>(bytes);
    column.clear();
    append_parcel(bytes.first(size), column);
    bytes = bytes.subspan(size);
  });
  index();
  kept.pairs.index();
}

void ContactCache::fetch_foreign(const BodyTable& bodies, const Machine& machine) {
  const Team& team = machine.team;
  std::vector<std::vector<Wish>> wishes(team.size());
  machine.halo.for_each_known(bodies.own_awake(),
                              [&, first = bodies.first_awake(), rank = team.rank()](std::uint32_t body) {
                                const std::uint32_t tile = bodies.cache_tile[first + body];
                                if (tile < voided && homes[tile] != rank)
                                  wishes[homes[tile]].push_back({tile, bodies.id[first + body].index});
                              });
  wishes = team.deal(std::move(wishes));

  std::vector<Bytes> answers(team.size());
  TileCache scratch;
  for (std::size_t rank = 0; rank < team.size(); ++rank) {
    std::ranges::sort(wishes[rank], {}, &Wish::tile);
    for (auto wish = wishes[rank].begin(); wish != wishes[rank].end();) {
      const std::uint32_t tile = wish->tile;
      SlotFilter owners;
      for (; wish != wishes[rank].end() && wish->tile == tile; ++wish) owners.add(wish->slot);
      put_value(tile, answers[rank]);
      tiles[tile].pack(owners, scratch, answers[rank]);
    }
  }
  for (const Bytes& answer : team.exchange(std::vector<Parcel>(answers.begin(), answers.end()))) {
    for (Parcel left = answer; !left.empty();) tiles[take_value<std::uint32_t>(left)].unpack(left);
  }
}

void ContactCache::find_homes(Share own, const Team& team) {
  homes.resize(tiles.size());
  std::vector<std::uint32_t> ranks(own.size(), static_cast<std::uint32_t>(team.rank()));
  team.pool(ranks);
  for (std::uint32_t tile = 0; tile < own.count; ++tile) {
    homes[places_[tile]] = ranks[tile];
    if (!own.has(tile) && !tiles[places_[tile]].is_empty()) tiles[places_[tile]] = {};
  }
}

}  // namespace throng::detail
