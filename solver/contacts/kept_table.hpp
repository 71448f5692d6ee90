// What one tile keeps of its costly pairs. kernels/collision/keeping.hpp explains it.
#pragma once

#include <span>

#include "core/bytes.hpp"
#include "soa/body_table.hpp"
#include "soa/contact_children.hpp"
#include "soa/kept_manifolds.hpp"
#include "solver/contacts/pair_map.hpp"

namespace throng::detail {

struct KeptTable {
  PairMap<KeptPair> pairs;
  Column<KeptPose<float>> poses;  ///< By pair.
  Column<Manifold<float>> manifolds;
  Column<PointChildren> children;  ///< By manifold. Set only for the pairs that are not convex.

  void clear() {
    poses.clear();
    manifolds.clear();
    children.clear();
    if (pairs.entries.empty()) return;
    pairs.entries.clear();
    pairs.index();
  }

  [[nodiscard]] const KeptPose<float>& pose_of(const KeptPair& pair) const {
    return poses[static_cast<std::size_t>(&pair - pairs.entries.data())];
  }
  [[nodiscard]] std::span<const Manifold<float>> manifolds_of(const KeptPair& pair) const {
    return {manifolds.data() + pair.first_manifold, pair.manifold_count};
  }

  /// Those of the manifold that was added last.
  void set_children(const PointChildren& of_points) {
    children.resize(manifolds.size() - 1);
    children.push_back(of_points);
  }

  /// Drops the pairs of the bodies in these slots, which are in rising order.
  void forget(std::span<const std::uint32_t> slots);

  void save(ByteWriter& out, std::span<const std::uint32_t> forgotten_slots) const;
  void load(ByteReader& in, const BodyTable& bodies);
};

}  // namespace throng::detail
