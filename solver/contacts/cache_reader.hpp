// Looks up a tile's pairs in the contact cache.
#pragma once

#include <cstdint>

#include "solver/contacts/contact_cache.hpp"

namespace throng::detail {

class CacheReader {
 public:
  /// The impulses are wanted for substeps of this length.
  CacheReader(const ContactCache& cache, const BodyTable& bodies, const Tile& tile, float substep)
      : cache_(cache),
        bodies_(bodies),
        substep_(substep),
        usual_tile_(ContactCache::usual_tile_of(tile, bodies)),
        next_(cache.at(usual_tile_).pairs().all().data()) {}

  /// Finds what each pair of a block had. Those that have `parts`, which may be null, must have kept their patches.
  void find(const PairBlock& rows, const PairNotes& names, const IndexPack* parts, CacheHit* hits) {
    const TileCache& usual = cache_.at(usual_tile_);
    const CacheHit blank = usual.hit_of(usual.pairs().blank(), substep_);
    const std::uint32_t* tile_of_row = bodies_.cache_tile.data();
    const CachedPair* next = next_;
    const auto part_in = [&](int lane) { return parts == nullptr ? 0 : (*parts)[lane]; };
    std::uint32_t elsewhere = 0;
    for (int lane = 0; lane < block_size; ++lane) {
      const CachedPair* pair = usual.find(pair_key(names.name_a[lane], names.name_b[lane]), part_in(lane), next);
      hits[lane] = {pair, blank.points + pair->first_point, usual.moment_of(pair), blank.scale};
      const std::uint32_t owner = Tag(names.name_a[lane]).dynamic() ? rows.a[lane] : rows.b[lane];
      elsewhere |= static_cast<std::uint32_t>(tile_of_row[owner] != usual_tile_) << lane;
    }
    next_ = next;
    for_each_bit(cache_.any_voided ? first_lanes(block_size) : elsewhere, [&](int lane) {
      const Tag a(names.name_a[lane]);
      const TileCache& own = cache_.of_pair(bodies_, rows.a[lane], rows.b[lane], a);
      const bool is_void = cache_.is_void(bodies_, rows.a[lane], rows.b[lane]);
      if (!is_void && hits[lane].pair != blank.pair && own.stored_with(usual)) return;
      hits[lane] =
          own.hit_of(own.find(is_void ? no_pair : pair_key(a, Tag(names.name_b[lane])), part_in(lane)), substep_);
    });
  }

 private:
  const ContactCache& cache_;
  const BodyTable& bodies_;
  float substep_;
  std::uint32_t usual_tile_;
  const CachedPair* next_;
};

}  // namespace throng::detail
