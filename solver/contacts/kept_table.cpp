#include "solver/contacts/kept_table.hpp"

#include <algorithm>

#include "soa/cached_contacts.hpp"
#include "solver/contacts/touch_records.hpp"

namespace throng::detail {
namespace {

Tag first_of(const KeptPair& pair) { return Tag(static_cast<std::uint32_t>(pair.key >> 32U)); }
Tag second_of(const KeptPair& pair) { return Tag(static_cast<std::uint32_t>(pair.key)); }

bool is_convex_pair(Tag a, Tag b) { return is_convex(a.kind()) && is_convex(b.kind()); }

bool has_any(const KeptPair& pair, std::span<const std::uint32_t> slots) {
  const auto is_listed = [&](Tag tag) {
    return tag.kind() != ShapeKind::plane && std::ranges::binary_search(slots, tag.index());
  };
  return is_listed(first_of(pair)) || is_listed(second_of(pair));
}

template <class Stream, class Pose>
void pose_fields(Stream& stream, Pose& pose) {
  stream(pose.orientation_a, pose.orientation_b, pose.offset, pose.offset_remainder, pose.travel, pose.axis.normal,
         pose.axis.gap);
}

/// Its count must be set.
template <class Stream, class Kept>
void manifold_fields(Stream& stream, Kept& manifold) {
  stream(manifold.size, manifold.normal, manifold.arm_a, manifold.arm_b, manifold.points[0].gap);
  for (int i = 1; static_cast<float>(i) < manifold.count; ++i) {
    stream(manifold.points[i].along_first, manifold.points[i].along_second, manifold.points[i].gap);
  }
}

}  // namespace

void KeptTable::forget(std::span<const std::uint32_t> slots) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < poses.size(); ++i) {
    if (has_any(pairs.entries[i], slots)) continue;
    pairs.entries[count] = pairs.entries[i];
    poses[count++] = poses[i];
  }
  pairs.entries.resize(count);
  poses.resize(count);
  pairs.index();
}

void KeptTable::save(ByteWriter& out, std::span<const std::uint32_t> forgotten_slots) const {
  const auto lasts = [&](const KeptPair& pair) { return !has_any(pair, forgotten_slots); };
  out.count(static_cast<std::size_t>(std::ranges::count_if(pairs.all(), lasts)));
  for (const KeptPair& pair : pairs.all()) {
    if (!lasts(pair)) continue;
    const Tag a = first_of(pair);
    const Tag b = second_of(pair);
    out(stored_name(a), stored_name(b));
    pose_fields(out, pose_of(pair));
    out.count(pair.manifold_count);
    for (std::uint32_t i = pair.first_manifold; i < pair.first_manifold + pair.manifold_count; ++i) {
      const Manifold<float>& kept = manifolds[i];
      out(static_cast<std::uint8_t>(kept.count));
      manifold_fields(out, kept);
      if (is_convex_pair(a, b)) continue;
      for (int k = 0; static_cast<float>(k) < kept.count; ++k) write_children(out, a, b, children[i][k]);
    }
  }
}

void KeptTable::load(ByteReader& in, const BodyTable& bodies) {
  for (std::size_t left = in.count(1, Tag::max_index); left > 0; --left) {
    const auto [a, b] = read_names(in, bodies);
    KeptPair pair{pair_key(a.word(), b.word()), static_cast<std::uint32_t>(manifolds.size()), 0};
    poses.push_back({});
    pose_fields(in, poses[poses.size() - 1]);
    pair.manifold_count = static_cast<std::uint32_t>(in.count(1, is_convex_pair(a, b) ? 1 : Tag::max_index));
    for (std::uint32_t i = 0; i < pair.manifold_count; ++i) {
      Manifold<float> kept{};
      kept.count = in.next<std::uint8_t>();
      ByteReader::require(kept.count >= 1 && kept.count <= max_points, "a manifold has no points, or too many");
      manifold_fields(in, kept);
      manifolds.push_back(kept);
      if (is_convex_pair(a, b)) continue;
      PointChildren of_points{};
      for (int k = 0; static_cast<float>(k) < kept.count; ++k) of_points[k] = read_children(in, a, b);
      set_children(of_points);
    }
    pairs.entries.push_back(pair);
  }
  pairs.index();
}

}  // namespace throng::detail
