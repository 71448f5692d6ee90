// The contact cache in a checkpoint: the tile that each body reads, and the contacts of each tile.
#include <algorithm>
#include <bit>
#include <vector>

#include "solver/contacts/contact_cache.hpp"
#include "solver/contacts/touch_records.hpp"
#include "solver/ranks/saved_rows.hpp"
#include "solver/ranks/spread.hpp"

namespace throng::detail {
namespace {

static_assert(ContactCache::no_tile == 0xFFFF'FFFF && ContactCache::voided == 0xFFFF'FFFE && max_points == 4);

/// Whether all its bits are zero, which those of -0 are not.
bool is_blank(const Vec3f& v) { return std::bit_cast<Vec3<std::uint32_t>>(v) == Vec3<std::uint32_t>{}; }

/// Reads the tile that each row names. Returns for each tile the first row that names it, or `no_row`.
std::vector<std::uint32_t> read_tiles_of_rows(ByteReader& in, BodyTable& bodies) {
  std::vector<std::uint32_t> first_rows;
  for (std::uint32_t row = 0; !in.for_rollback() && row < bodies.size(); ++row) {
    const auto tile = in.next<std::uint32_t>();
    if (bodies.holds(row)) bodies.cache_tile[row] = tile;
    if (tile >= ContactCache::voided) continue;
    ByteReader::require(tile < bodies.slot_count(), "a body's group is unknown");
    if (tile >= first_rows.size()) first_rows.resize(std::size_t{tile} + 1, BodyTable::no_row);
    first_rows[tile] = std::min(first_rows[tile], row);
  }
  return first_rows;
}

}  // namespace

void TileCache::save(ByteWriter& out) const {
  out(substep_);
  out.count(pairs_.entries.size());
  for (const CachedPair& pair : pairs_.all()) {
    const bool rolls = !is_blank(rolling_moment(pair));
    out(stored_name(Tag(pair.name_a())), stored_name(Tag(pair.name_b())), pair.impulse,
        static_cast<std::uint8_t>(pair.point_count), rolls);
    if (rolls) out(rolling_moment(pair));
    for (const CachedPoint& point : points(pair)) out(point.anchor, point.impulse);
  }
}

void TileCache::load(ByteReader& in, float substep, const BodyTable& bodies) {
  ByteReader::require(substep > 0, "the substep is not positive");
  substep_ = substep;
  for (std::size_t left = in.count(1, Tag::max_index / max_points); left > 0; --left) {
    const auto [a, b] = read_names(in, bodies);
    const auto impulse = in.next<Vec3f>();
    const auto point_count = in.next<std::uint8_t>();
    ByteReader::require(point_count <= max_points, "a contact has too many points");
    if (in.next<bool>()) {
      rolling_moments_.resize(pairs_.entries.size(), {});
      rolling_moments_.push_back(in.next<Vec3f>());
    }
    pairs_.entries.push_back(
        {pair_key(a, b), impulse, static_cast<std::uint32_t>(points_.size()) & Tag::max_index, point_count & 7U});
    for (int i = 0; i < point_count; ++i) points_.push_back({in.next<Vec3f>(), in.next<Vec3f>()});
  }
  index();
}

void ContactCache::save(ByteWriter& out, const BodyTable& bodies, const Team& team) const {
  out(any_voided);
  std::size_t used = 0;  // Tiles beyond the last that is read are left over from larger crowds.
  for (const std::uint32_t row : bodies.own_awake_rows().items()) {
    if (bodies.cache_tile[row] < voided) used = std::max(used, std::size_t{bodies.cache_tile[row]} + 1);
  }
  used = team.most(used);
  // A rollback point has the column among its pages. Of a resting body, only whether its impulses are void matters.
  if (!out.for_rollback()) {
    write_rows(out, bodies, [&](std::uint32_t row) {
      out(row >= bodies.first_awake() || bodies.cache_tile[row] == voided ? bodies.cache_tile[row] : no_tile);
    });
  }
  out.count(used);
  std::vector<std::uint32_t> reshaped(reshaped_.begin(), reshaped_.end());
  std::ranges::sort(reshaped);
  const auto home_of = [&](std::size_t tile) { return team.is_alone() ? 0 : homes[tile]; };
  for (std::size_t first = 0, end = 0; first < used; first = end) {
    while (end < used && home_of(end) == home_of(first)) ++end;
    out.in_turn_of(home_of(first), [&] {
      for (const TileCache& tile : std::span(tiles).subspan(first, end - first)) {
        tile.save(out);
        tile.kept.save(out, reshaped);
      }
    });
  }
}

void ContactCache::load(ByteReader& in, BodyTable& bodies, const Spread* spread) {
  const bool one_substep = in.version() == 1;
  const float substep = one_substep ? in.next<float>() : 0;
  in(any_voided);
  const std::vector<std::uint32_t> first_rows = read_tiles_of_rows(in, bodies);
  tiles.resize(in.count(8, bodies.slot_count()));
  ByteReader::require(first_rows.size() <= tiles.size(), "a body's group is unknown");
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    tiles[i].load(in, one_substep ? substep : in.next<float>(), bodies);
    if (in.version() > 1) tiles[i].kept.load(in, bodies);
    if (spread == nullptr) continue;
    const bool is_named = i < first_rows.size() && first_rows[i] != BodyTable::no_row;
    const std::size_t home = is_named ? spread->partition().owner_of(first_rows[i]) : i % spread->team().size();
    homes.push_back(static_cast<std::uint32_t>(home));
    if (home != spread->team().rank()) tiles[i] = {};
  }
}

}  // namespace throng::detail
