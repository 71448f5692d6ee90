#include "kernels/averaged/filing.hpp"

#include "core/lane_packer.hpp"

namespace throng::detail::THRONG_TARGET {
namespace {

/// The terms of a contact that depend on how near its pair is.
template <class T>
struct Nearness {
  T speed_scale, weight, closing_travel;
};

Nearness<Floats> nearness_of(const Manifold<Pack>& manifold, int lane, int most_points) {
  const Floats count = load(manifold.count, lane);
  Floats nearest = load(manifold.points[0].gap, lane);
  for (int i = 1; i < most_points; ++i) {
    nearest = select(count > static_cast<float>(i), min(load(manifold.points[i].gap, lane), nearest), nearest);
  }
  const Floats size = load(manifold.size, lane);
  const Floats least_gap = load(manifold.least_gap, lane);
  return {speed_scale(size), pair_weight(least_gap, size), nearest - least_gap};
}

void pack_points(const Manifold<Pack>& from, const LanePacker<RoundBlock>& packer) {
  Pack radius_a;
  Pack radius_b;
  for_each_batch([&](int lane) {
    store(radius_a, lane, abs(dot(load(from.arm_a, lane), load(from.normal, lane))));
    store(radius_b, lane, abs(dot(load(from.arm_b, lane), load(from.normal, lane))));
  });
  packer.copy(radius_a, packer.block().radius_a);
  packer.copy(radius_b, packer.block().radius_b);
  packer.copy(from.points[0].gap, packer.block().gap);
}

template <int Points>
void pack_points(const Manifold<Pack>& from, const LanePacker<PatchBlock<Points>>& packer) {
  PatchBlock<Points>& to = packer.block();
  packer.copy(from.arm_a, to.arm_a);
  packer.copy(from.arm_b, to.arm_b);
#pragma GCC unroll 4
  for (int i = 0; i < Points; ++i) {
    packer.copy(from.points[i].along_first, to.points[i].along_first);
    packer.copy(from.points[i].along_second, to.points[i].along_second);
    packer.copy(from.points[i].gap, to.points[i].gap);
  }
}

template <class Block>
void file_lanes(const PairBlock& pairs, const Manifold<Pack>& manifolds, std::uint32_t lanes, ListEnd<Block>& list) {
  constexpr int points = Block::point_count;
  lanes &= lanes_where([&](int lane) { return load(manifolds.count, lane) == static_cast<float>(points); });
  if (lanes == 0) return;
  Nearness<Pack> nearness;
  for_each_batch([&](int lane) { store(nearness, lane, nearness_of(manifolds, lane, points)); });

  const LanePacker<Block> packer(list.blocks, list.size, lanes);
  Block& to = packer.block();
  packer.copy(pairs.a, to.a);
  packer.copy(pairs.b, to.b);
  packer.copy(manifolds.normal, to.normal);
  packer.copy(nearness.speed_scale, to.grip.speed_scale);
  packer.copy(nearness.weight, to.phased.weight);
  packer.copy(nearness.closing_travel, to.closing_travel);
  pack_points(manifolds, packer);
}

[[gnu::flatten]] void file(const PairBlock* pairs, const Manifold<Pack>* manifolds, std::size_t count, bool round,
                           ByLayout<ListEnd>& lists, ReadAhead& ahead) {
  for (std::size_t block = 0; block < blocks_for(count); ++block) {
    ahead.advance(block_size);
    const std::uint32_t lanes = first_lanes(count - block * block_size);
    for_each_layout(
        [&](int layout, auto& list) {
          if ((layout == 0) == round) file_lanes(pairs[block], manifolds[block], lanes, list);
        },
        lists);
  }
}

/// Only the first `count` lanes hold pairs.
template <class Block>
void describe_block(Block& block, PairNotes& notes, LaneSet& watched, int count, const PairSources& sources,
                    const Coefficients<float>* const* own_coefficients, BlockRemarks& remarks) {
  for (int lane = count; lane < block_size; ++lane) {
    block.a[lane] = block.a[0];
    block.b[lane] = block.b[0];
  }
  const PairBlock rows = remarks.rows = {block.a, block.b};
  Array<const Coefficients<float>*, block_size> surfaces;
  for (int lane = 0; lane < block_size; ++lane) {
    const auto [a, b, coefficients] = sources.look_up(rows.a[lane], rows.b[lane]);
    notes.name_a[lane] = a.word();
    notes.name_b[lane] = b.word();
    surfaces[lane] = coefficients;
  }
  if (own_coefficients != nullptr) [[unlikely]] {
#pragma GCC unroll 1
    for (int lane = 0; lane < block_size; ++lane) {
      if (own_coefficients[lane] != nullptr) surfaces[lane] = own_coefficients[lane];
    }
  }

  Pack on_ground;
  Pack driven;
  Pack on_plane;
#pragma GCC unroll 1  // Unrolled, it is not vectorised.
  for (int lane = 0; lane < block_size; ++lane) {
    const std::uint32_t a = block.a[lane] = sources.body_in(rows.a[lane]);
    const std::uint32_t b = block.b[lane] = sources.body_in(rows.b[lane]);
    on_ground[lane] = (a > b ? a : b) == sources.ground ? 1.0F : 0.0F;
    driven[lane] = Tag(notes.name_a[lane] & notes.name_b[lane]).dynamic() ? 0.0F : 1.0F;
    on_plane[lane] = rows.b[lane] < sources.first_plane_row ? 0.0F : 1.0F;
  }

  std::uint32_t closing = 0;
  std::uint32_t dead = 0;
  std::uint32_t turns = 0;
  std::uint32_t by_body = 0;
  std::uint32_t rough = 0;
  for_each_batch([&](int lane) {
    const auto surface = gather_at<Coefficients>([&](int i) { return surfaces[lane + i]; });
    store(block.grip.static_friction, lane, surface.static_friction);
    store(block.grip.dynamic_friction, lane, surface.dynamic_friction);
    store(notes.restitution, lane, surface.restitution);
    closing |= bits(sources.closing.closes_fast(load(block.closing_travel, lane), load(block.grip.speed_scale, lane),
                                                surface.restitution, load(on_ground, lane) > 0.0F))
               << lane;
    dead |= bits(surface.restitution == 0.0F) << lane;
    turns |= bits(surface.rolling_friction > 0.0F || load(driven, lane) > load(on_ground, lane)) << lane;
    by_body |= bits(load(driven, lane) > load(on_plane, lane)) << lane;
    rough |= bits(surface.static_friction > 0.0F);
  });
  const std::uint32_t used = first_lanes(static_cast<std::size_t>(count));
  watched = static_cast<LaneSet>(closing & used);
  remarks.struck = closing & dead & used;
  remarks.turns = turns & used;
  remarks.driven = by_body & used;
  remarks.friction = rough != 0;
}

void add_weights(const IndexPack& bodies, const Pack& weights, int count, const ContactRuns& tile, WeightSums to) {
  IndexPack places;
#pragma GCC unroll 1  // Unrolled, it is not vectorised.
  for (int lane = 0; lane < block_size; ++lane) {
    const std::uint32_t place = bodies[lane] - tile.first_body;
    places[lane] = place < tile.body_count ? place : tile.body_count + static_cast<std::uint32_t>(lane);
  }
  for (int lane = 0; lane < count; ++lane) {
    to.sums[places[lane]] += weights[lane];
    to.counts[places[lane]] += 1;
  }
}

[[gnu::flatten]] void describe(const ContactRuns& contacts, int layout, std::size_t first, std::size_t count,
                               const PairSources& shared, const Coefficients<float>* const* own_coefficients,
                               WeightSums weights, BlockRemarks* remarks) {
  const PairSources sources = shared;  // A copy, which the compiler can see that no store changes.
  with_layout(layout, contacts, [&](const auto& run) {
    for (std::size_t i = 0; i < blocks_for(count); ++i) {
      auto& block = run.blocks[first + i];
      const int used = count - i * block_size < block_size ? static_cast<int>(count % block_size) : block_size;
      describe_block(block, run.notes[first + i], run.watched[first + i], used, sources,
                     own_coefficients == nullptr ? nullptr : own_coefficients + i * block_size, remarks[i]);
      add_weights(block.a, block.phased.weight, used, contacts, weights);
      add_weights(block.b, block.phased.weight, used, contacts, weights);
    }
  });
}

}  // namespace

extern constinit const FilingKernels filing_kernels{file, describe};

}  // namespace throng::detail::THRONG_TARGET
