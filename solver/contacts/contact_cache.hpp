// The contact cache: the impulses that contacts had at the end of the last step, which warm start the next.
#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "core/bytes.hpp"
#include "kernels/averaged/warm_start.hpp"
#include "soa/body_table.hpp"
#include "soa/contact_table.hpp"
#include "solver/contacts/kept_table.hpp"
#include "solver/contacts/touch.hpp"
#include "solver/support/machine.hpp"

namespace throng::detail {

class Spread;

/// The anchor of a point of a pair that may have several patches. It tells those at one corner apart by their normals.
inline Vec3f patch_anchor(const Vec3f& arm, const Vec3f& normal) { return arm - normal * (length(arm) + 1e-6F); }

inline std::uint64_t pair_key(Tag a, Tag b) { return pair_key(a.word(), b.word()); }

/// A set of slots that may take a few others for its own.
class SlotFilter {
 public:
  void add(std::uint32_t slot) { bits_[place_of(slot)] = true; }
  [[nodiscard]] bool may_have(std::uint32_t slot) const { return bits_[place_of(slot)]; }

 private:
  static std::size_t place_of(std::uint32_t slot) { return slot * 0x9E3779B1U >> 16U; }

  std::bitset<65'536> bits_;
};

/// The contacts of one tile, in a hash table by pair.
class TileCache {
 public:
  KeptTable kept;
  /// Tiles with the same number above 0 were stored together, so a pair that both have is the same in both.
  std::uint64_t storing = 0;

  TileCache() { index(); }

  /// The length of the substep that its impulses were for.
  [[nodiscard]] float substep() const { return substep_; }

  void store(ContactTable& contacts, float substep, const WarmStartKernels& kernels);
  /// Starts afresh from the forces that bodies had when they fell asleep.
  void store_sleepers(std::span<const Touch> touches);

  /// Searches jump about, so it is quicker to fetch all that they read beforehand, in order.
  void add_to(ReadAhead& ahead) const {
    pairs_.add_to(ahead);
    ahead.add(points_.data(), points_.size());
  }

  [[nodiscard]] bool stored_with(const TileCache& other) const {
    return this == &other || (storing != 0 && storing == other.storing);
  }

  /// For substeps of this length.
  [[nodiscard]] CacheHit hit_of(const CachedPair* pair, float substep) const {
    return {pair, points_.data() + pair->first_point, moment_of(pair), substep / substep_};
  }

  /// A pair has an entry for each of its contacts.
  [[nodiscard]] const PairMap<CachedPair>& pairs() const { return pairs_; }

  /// The entry of one contact, or the blank one. See `PairTerms::part`.
  [[nodiscard]] const CachedPair* find(std::uint64_t key, std::uint32_t part) const {
    return part == 0 ? pairs_.find(key) : find_patch(key, part);
  }

  /// The same, with a guess as in `PairMap::find`. Ask for a pair's patches in the order in which they were stored.
  [[gnu::always_inline]] const CachedPair* find(std::uint64_t key, std::uint32_t part, const CachedPair*& next) const {
    if (part == 0) return pairs_.find(key, next);
    const bool guessed = next->key == key && next->point_count == points_of_part(part);
    const CachedPair* found = guessed ? next : find_patch(key, part);
    if (found != pairs_.blank()) next = found + 1;
    return found;
  }

  [[nodiscard]] std::span<const CachedPoint> points(const CachedPair& pair) const {
    return {points_.data() + pair.first_point, pair.point_count};
  }

  /// Null if the pair has none.
  [[nodiscard]] const Vec3f* moment_of(const CachedPair* pair) const {
    const auto i = static_cast<std::size_t>(pair - pairs_.entries.data());
    return i < rolling_moments_.size() ? &rolling_moments_[i] : nullptr;
  }
  [[nodiscard]] Vec3f rolling_moment(const CachedPair& pair) const {
    const Vec3f* moment = moment_of(&pair);
    return moment == nullptr ? Vec3f{} : *moment;
  }

  /// Calls `visit(tag)` for everything that `body` was paired with.
  template <class Visit>
  void for_each_partner(Tag body, Visit visit) const {
    for (const CachedPair& pair : pairs_.all()) {
      const Tag a(pair.name_a());
      const Tag b(pair.name_b());
      if (a == body || b == body) visit(a == body ? b : a);
    }
  }

  void save(ByteWriter& out) const;
  void load(ByteReader& in, float substep, const BodyTable& bodies);

  // For another rank: the pairs that some bodies own.
  void pack(const SlotFilter& owners, TileCache& scratch, Bytes& bytes) const;
  void unpack(Parcel& bytes);
  [[nodiscard]] bool is_empty() const { return pairs_.entries.empty() && kept.pairs.entries.empty(); }

  auto columns() { return std::tie(pairs_, points_, rolling_moments_); }

 private:
  template <class Visit>
  void for_each_column(Visit visit);
  void clear();
  void index();
  [[nodiscard]] const CachedPair* find_patch(std::uint64_t key, std::uint32_t part) const;
  template <class Block>
  void anchor_parts(const ContactList<Block>& list, std::size_t first);

  PairMap<CachedPair> pairs_;
  Column<CachedPoint> points_;
  Column<Vec3f> rolling_moments_;  ///< By pair, as far as any has one.
  float substep_ = 1;
};

/// Each body names the tile that has its last contacts. Bodies that are stepped apart keep their tiles meanwhile.
struct ContactCache {
  /// The `BodyTable::cache_tile` of a body that is new, asleep, or has woken since the last step.
  static constexpr std::uint32_t no_tile = UINT32_MAX;
  /// The `BodyTable::cache_tile` of a body whose old impulses must not be used.
  static constexpr std::uint32_t voided = no_tile - 1;

  std::vector<TileCache> tiles;
  /// Where ranks share the world: for each tile, the rank that has it. The others have at most a passing copy of a
  /// part.
  std::vector<std::uint32_t> homes;
  TileCache woken;  ///< Has the contacts of the bodies that are in no tile.
  bool any_voided = false;

  [[nodiscard]] const TileCache& at(std::uint32_t tile) const {
    THRONG_ASSERT(tile >= voided || tile < tiles.size());
    return tile >= voided ? woken : tiles[tile];
  }

  /// Where to look for a pair of rows. Both copies of a pair across two tiles must look in the same place.
  [[gnu::always_inline, nodiscard]] const TileCache& of_pair(const BodyTable& bodies, std::uint32_t a, std::uint32_t b,
                                                             Tag tag_a) const {
    return at(bodies.cache_tile[tag_a.dynamic() ? a : b]);
  }

  /// Whether what is cached of a pair of rows must not be used.
  [[nodiscard]] bool is_void(const BodyTable& bodies, std::uint32_t a, std::uint32_t b) const {
    const auto is_voided = [&](std::uint32_t row) {
      return row >= bodies.first_awake() && row < bodies.size() && bodies.cache_tile[row] == voided;
    };
    return any_voided && (is_voided(a) || is_voided(b));
  }

  void begin_step() {
    counted_ = false;
    woken_touches_ = SIZE_MAX;
    forget_reshaped();
  }

  /// The tile that has the last contacts of most of a tile's bodies, as a rule.
  [[nodiscard]] static std::uint32_t usual_tile_of(const Tile& tile, const BodyTable& bodies) {
    return bodies.cache_tile[bodies.first_awake() + tile.first + tile.count / 2];
  }

  /// Call it when the body in a slot gets another shape.
  void note_reshaped(std::uint32_t slot) { reshaped_.push_back(slot); }
  /// Call it for steps that keep no manifolds. Meanwhile a slot may pass to another body.
  void forget_kept() {
    for (TileCache& tile : tiles) tile.kept.clear();
  }

  /// Brings `woken` up to date. Within a step, the list only grows.
  void take_woken(std::span<const Touch> touches) {
    if (std::exchange(woken_touches_, touches.size()) != touches.size()) woken.store_sleepers(touches);
  }

  /// Where ranks share the world, call it once there is a halo.
  void fetch_foreign(const BodyTable& bodies, const Machine& machine);

  /// Call it once the impulses of the bodies in focus are solved. Then `store` each of their tiles, on any thread.
  /// The `deferred` bodies keep their old tiles, and the caller puts their `cache_tile` back.
  void begin_storing(const BodyTable& bodies, std::span<const bool> deferred, const Team& team);

  /// It exchanges `kept` for an old table.
  void store(const Tile& tile, ContactTable& contacts, KeptTable& kept, float substep, BodyTable& bodies,
             const WarmStartKernels& kernels) {
    tiles[places_[tile.index]].storing = storings_;
    std::swap(tiles[places_[tile.index]].kept, kept);
    tiles[places_[tile.index]].store(contacts, substep, kernels);
    std::fill_n(&bodies.cache_tile[bodies.first_awake() + tile.first], tile.count, places_[tile.index]);
  }

  /// Calls `visit(row of a dynamic body, the other's tag, whether they press)` for the last contacts of the awake
  /// bodies.
  template <class Visit>
  void for_each_link(const BodyTable& bodies, Visit visit) {
    count_users(bodies, {});
    for (std::uint32_t tile = 0; tile < tiles.size(); ++tile) {
      if (users_[tile] == 0) continue;
      for (const CachedPair& pair : tiles[tile].pairs().all()) {
        const Tag a(pair.name_a());
        const Tag b(pair.name_b());
        const std::uint32_t row = bodies.row_of_slot((a.dynamic() ? a : b).index());
        if (row == BodyTable::no_row || bodies.cache_tile[row] != tile) continue;
        visit(row, a.dynamic() ? b : a, pair.impulse != Vec3f{});
      }
    }
  }

  /// Voids the impulses on an awake body and on all that it touched. They would throw a body that has become lighter.
  void void_impulses(BodyTable& bodies, std::uint32_t row);

  void save(ByteWriter& out, const BodyTable& bodies, const Team& team) const;
  /// `spread` is null unless ranks share the bodies.
  void load(ByteReader& in, BodyTable& bodies, const Spread* spread);

  auto columns() { return std::tie(tiles, users_, places_); }

 private:
  template <class Count>
  void change_users(const Team& team, Count count);
  void count_users(const BodyTable& bodies, const Team& team);
  void find_homes(Share own, const Team& team);
  void forget_reshaped();

  Column<std::uint32_t> reshaped_;  ///< The slots whose kept manifolds no longer hold.
  Column<std::uint32_t> users_;     ///< The number of awake bodies that name each tile, if `counted_`.
  Column<std::uint32_t> places_;    ///< Where each tile that is being stored goes.
  std::uint64_t storings_ = 0;
  bool counted_ = false;
  std::size_t woken_touches_ = SIZE_MAX;
};

}  // namespace throng::detail
