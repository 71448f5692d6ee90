// The contact cache in a checkpoint: the tile that each body reads, and the contacts of each tile.
#include <algorithm>
#include <bit>
#include <vector>

#include "solver/contacts/contact_cache.hpp"
#include "solver/contacts/touch_records.hpp"

namespace throng::detail {
namespace {

static_assert(ContactCache::no_tile == 0xFFFF'FFFF && ContactCache::voided == 0xFFFF'FFFE && max_points == 4);

/// Whether all its bits are zero, which those of -0 are not.
bool is_blank(const Vec3f& v) { return std::bit_cast<Vec3<std::uint32_t>>(v) == Vec3<std::uint32_t>{}; }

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

void ContactCache::save(ByteWriter& out, const BodyTable& bodies) const {
  out(any_voided);
  std::size_t used = 0;  // Tiles beyond the last that is read are left over from larger crowds.
  for (const std::uint32_t tile : bodies.cache_tile.first(bodies.size()).subspan(bodies.first_awake())) {
    if (tile < voided) used = std::max(used, std::size_t{tile} + 1);
  }
  // A rollback point has the column among its pages. Of a resting body, only whether its impulses are void matters.
  for (std::uint32_t row = 0; !out.for_rollback() && row < bodies.size(); ++row) {
    out(row >= bodies.first_awake() || bodies.cache_tile[row] == voided ? bodies.cache_tile[row] : no_tile);
  }
  out.count(used);
  std::vector<std::uint32_t> reshaped(reshaped_.begin(), reshaped_.end());
  std::ranges::sort(reshaped);
  for (const TileCache& tile : std::span(tiles).first(used)) {
    tile.save(out);
    tile.kept.save(out, reshaped);
  }
}

void ContactCache::load(ByteReader& in, BodyTable& bodies) {
  const bool one_substep = in.version() == 1;
  const float substep = one_substep ? in.next<float>() : 0;
  in(any_voided);
  const std::span column(bodies.cache_tile.data(), in.for_rollback() ? 0 : bodies.size());
  for (std::uint32_t& tile : column) in(tile);
  tiles.resize(in.count(8, bodies.slot_count()));
  for (const std::uint32_t tile : column) {
    ByteReader::require(tile < tiles.size() || tile >= voided, "a body's group is unknown");
  }
  for (TileCache& tile : tiles) {
    tile.load(in, one_substep ? substep : in.next<float>(), bodies);
    if (in.version() > 1) tile.kept.load(in, bodies);
  }
}

}  // namespace throng::detail
