#include "kernels/averaged/warm_start.hpp"

#include "core/target.hpp"
#include "kernels/common/contact_math.hpp"

namespace throng::detail::THRONG_TARGET {
namespace {

/// A `CachedPoint` in each lane.
struct OldPoint {
  Vec3<Floats> anchor, impulse;
};

/// The whole impulse of each old pair.
Vec3<Floats> old_impulse(const CacheHit* hits) {
  Array<Floats, 4> fields;
  rows_to_lanes<1>([&](int i) { return &hits[i].pair->impulse.x; }, fields.begin());
  return {fields[0], fields[1], fields[2]};
}

void warm_start_pairs(RoundBlock& block, int lane, const CacheHit* hits, Floats scale) {
  store(block.impulse, lane, old_impulse(hits) * scale);
}

void warm_start_pairs(PatchBlock<1>& block, int lane, const CacheHit* hits, Floats scale) {
  store(block.points[0].impulse, lane, old_impulse(hits) * scale);
}

/// Gives each old point's impulse to the nearest new point. So the pair keeps its whole load however its points
/// change, and no point needs a feature id.
template <int Points>
void warm_start_pairs(PatchBlock<Points>& block, int lane, const CacheHit* hits, Floats scale) {
  Array<float, width> counts;
  for (int i = 0; i < width; ++i) counts[i] = static_cast<float>(hits[i].pair->point_count);
  Blank<Array<OldPoint, max_points>> old;
  rows_to_lanes<sizeof(CachedPoint) / sizeof(float)>([&](int i) { return &hits[i].points->anchor.x; },
                                                     &old.item[0].anchor.x);

  const Frame<Floats> basis = contact_basis(load(block.normal, lane));
  Array<Vec3<Floats>, Points> impulses{};
  for (int k = 0; k < max_points; ++k) {
    const Vec3<Floats> place = basis.to_local(old.item[k].anchor - load(block.arm_a, lane));
    Floats nearest = 0.0F;
    Floats least = place.y * place.y + place.z * place.z;
    for (int i = 1; i < Points; ++i) {
      const Floats along = place.y - load(block.points[i].along_first, lane);
      const Floats across = place.z - load(block.points[i].along_second, lane);
      const Floats distance = along * along + across * across;
      nearest = select(distance < least, Floats(static_cast<float>(i)), nearest);
      least = min(distance, least);
    }
    const Bools exists = load(counts.begin()) > static_cast<float>(k);
    for (int i = 0; i < Points; ++i) {
      impulses[i] += select(exists && nearest == static_cast<float>(i), old.item[k].impulse, {});
    }
  }
  for (int i = 0; i < Points; ++i) store(block.points[i].impulse, lane, impulses[i] * scale);
}

[[gnu::flatten]] void warm_start(const ContactRuns& contacts, int layout, std::size_t first, std::size_t blocks,
                                 const CacheHit* hits) {
  with_layout(layout, contacts, [&](const auto& run) {
    for (std::size_t i = 0; i < blocks; ++i) {
      if (layout > 1 && i + 2 < blocks) {
        for (int lane = 0; lane < block_size; ++lane) {
          const CachedPoint* points = (hits + (i + 2) * block_size + lane)->points;
          prefetch(points);
          prefetch(&points[max_points - 1].impulse.z);
        }
      }
      for_each_batch([&](int lane) {
        const CacheHit* own = hits + i * block_size + lane;
        Array<float, width> scales;
        for (int k = 0; k < width; ++k) scales[k] = own[k].scale;
        warm_start_pairs(run.blocks[first + i], lane, own, load(scales.begin()));
      });
    }
  });
}

/// Writes `Count` fields, at least four, at `row(lane)` for each lane.
template <int Count, class Address>
void write_rows(const Floats* fields, Address row) {
  lanes_to_rows<Count / 4>(fields, row);
  if constexpr (Count % 4 != 0) lanes_to_rows<1>(fields + Count - 4, [&](int i) { return row(i) + Count - 4; });
}

/// Returns the impulse of all points together.
Vec3<Floats> cache_points(const RoundBlock& block, int lane, CachedPoint* /*points*/) {
  return load(block.impulse, lane);
}

template <int Points>
Vec3<Floats> cache_points(const PatchBlock<Points>& block, int lane, CachedPoint* points) {
  Array<OldPoint, Points> kept{{{load(block.arm_a, lane), load(block.points[0].impulse, lane)}}};
  Vec3<Floats> impulse = kept[0].impulse;
  for (int i = 1; i < Points; ++i) {
    const PatchPoint<Pack>& point = block.points[i];
    const Vec3<Floats> first = load(block.tangent, lane);
    const Vec3<Floats> second = cross(load(block.normal, lane), first);
    kept[i] = {kept[0].anchor + (first * load(point.along_first, lane) + second * load(point.along_second, lane)),
               load(point.impulse, lane)};
    impulse += kept[i].impulse;
  }
  write_rows<6 * Points>(&kept[0].anchor.x, [&](int i) { return &points[std::ptrdiff_t{i} * Points].anchor.x; });
  return impulse;
}

/// Starts loading what `cache_points` reads.
[[gnu::always_inline]] inline void prefetch_points(const RoundBlock& block) { prefetch(&block.impulse); }

template <int Points>
[[gnu::always_inline]] inline void prefetch_points(const PatchBlock<Points>& block) {
  prefetch(&block.arm_a);
  if (Points > 1) prefetch_each(block.normal, block.tangent);
  for (const PatchPoint<Pack>& point : block.points) prefetch(&point.impulse);
  for (int i = 1; i < Points; ++i) prefetch_each(block.points[i].along_first, block.points[i].along_second);
}

[[gnu::flatten]] void store_in_cache(const ContactRuns& contacts, int layout, std::size_t blocks, CachedPair* pairs,
                                     CachedPoint* points, std::uint32_t first_point) {
  const auto count = static_cast<std::uint32_t>(layout);
  with_layout(layout, contacts, [&](const auto& run) {
    for (std::size_t i = 0; i < blocks; ++i) {
      constexpr std::size_t lead = 3;
      if (i + lead < blocks) {
        prefetch_points(run.blocks[i + lead]);
        prefetch_each(run.notes[i + lead].name_a, run.notes[i + lead].name_b);
        prefetch_block(pairs + lead * block_size);
        for (std::size_t k = 0; k < count; ++k) prefetch_block(points + first_point + (lead * count + k) * block_size);
      }
      Blank<Vec3<Pack>> blank;
      Vec3<Pack>& impulses = blank.item;
      for_each_batch([&](int lane) {
        store(impulses, lane, cache_points(run.blocks[i], lane, points + first_point + lane * layout));
      });
      for (int lane = 0; lane < block_size; ++lane, first_point += count) {
        *pairs++ = {pair_key(run.notes[i].name_a[lane], run.notes[i].name_b[lane]),
                    {impulses.x[lane], impulses.y[lane], impulses.z[lane]},
                    first_point & CachedPair::most_points,
                    count & 7U};
      }
    }
  });
}

}  // namespace

extern constinit const WarmStartKernels warm_start_kernels{warm_start, store_in_cache};

}  // namespace throng::detail::THRONG_TARGET
