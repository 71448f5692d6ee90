// What one tile keeps of its costly pairs. kernels/collision/keeping.hpp explains it.
#pragma once

#include <span>

#include "core/bytes.hpp"
#include "soa/body_table.hpp"
#include "soa/kept_manifolds.hpp"
#include "solver/contacts/pair_map.hpp"

namespace throng::detail {

struct KeptTable {
  PairMap<KeptPair> pairs;
  Column<Manifold<float>> manifolds;

  void clear() {
    pairs.entries.clear();
    manifolds.clear();
    pairs.index();
  }

  [[nodiscard]] std::span<const Manifold<float>> manifolds_of(const KeptPair& pair) const {
    return {manifolds.data() + pair.first_manifold, pair.manifold_count};
  }

  /// Drops the pairs of the bodies in these slots, which are in rising order.
  void forget(std::span<const std::uint32_t> slots);

  void save(ByteWriter& out, std::span<const std::uint32_t> forgotten_slots) const;
  void load(ByteReader& in, const BodyTable& bodies);
};

}  // namespace throng::detail
