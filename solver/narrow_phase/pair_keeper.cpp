#include "solver/narrow_phase/pair_keeper.hpp"

#include <algorithm>
#include <array>

#include "kernels/collision/pair.hpp"
#include "solver/narrow_phase/patch_merger.hpp"

namespace throng::detail {
namespace {

/// What a pair has that has never been kept. It is neither still nor apart.
constexpr KeptPair unknown_pair{.pose = {.orientation_a = {},
                                         .orientation_b = {},
                                         .offset = {},
                                         .offset_remainder = {},
                                         .travel = {never, 0, 0},
                                         .unused = {},
                                         .axis = {{}, -never}},
                                .key = no_pair,
                                .first_manifold = 0,
                                .manifold_count = 0};
constexpr Manifold<float> no_manifold{};

void add_manifold(KeptTable& table, KeptPair& pair, const Manifold<float>& manifold) {
  if (pair.manifold_count++ == 0) pair.first_manifold = static_cast<std::uint32_t>(table.manifolds.size());
  table.manifolds.push_back(manifold);
}

}  // namespace

void PairKeeper::look_up(const Job& job, const PairList& pairs) {
  const KeptTable& usual = job.cache.at(job.usual_tile).kept;
  const KeptPair* next = usual.pairs.all().data();
  rows_.clear();
  lanes_.clear();
  pairs.for_each([&](std::uint32_t a, std::uint32_t b) {
    const auto [tag_a, tag_b, coefficients] = job.sources.look_up(a, b);
    const KeptTable& table = job.cache.of_pair(job.bodies, a, b, tag_a).kept;
    const KeptPair* pair = usual.pairs.find(pair_key(tag_a, tag_b), next);
    if (&table != &usual) pair = table.pairs.find(pair_key(tag_a, tag_b));
    if (pair == table.pairs.blank()) pair = &unknown_pair;

    const std::span<const Manifold<float>> manifolds = table.manifolds_of(*pair);
    rows_.add(a, b);
    lanes_.push_back({pair, manifolds.empty() ? &no_manifold : manifolds.data(), true});
    for (std::size_t i = 1; i < manifolds.size(); ++i) {
      rows_.add(a, b);
      lanes_.push_back({pair, &manifolds[i], false});
    }
  });
  rows_.pad();
}

void PairKeeper::add_stale(const Job& job, std::size_t index) {
  const KeptPair& old = *lanes_[index].pair;
  StalePairs& stale = stale_[old.manifold_count > 0 ? 0 : 1];
  const auto [block, lane] = Place(stale.pairs.size());
  stale.axes.resize(block + 1, {});
  set(stale.axes[block].normal, lane, old.pose.axis.normal);
  stale.axes[block].gap[lane] = -never;
  stale.pairs.add(rows_.a(index), rows_.b(index));
  stale.places.push_back(static_cast<std::uint32_t>(job.to.pairs.entries.size()));

  const auto [a, b, coefficients] = job.sources.look_up(rows_.a(index), rows_.b(index));
  job.to.pairs.entries.push_back({{}, pair_key(a, b), 0, 0});
}

void PairKeeper::recall_block(const Job& job, std::size_t block, Manifold<Pack>& manifolds) {
  const std::size_t first = block * block_size;
  const std::size_t count = std::min<std::size_t>(lanes_.size() - first, block_size);
  KeptBlock kept;
  for (std::size_t i = 0; i < block_size; ++i) {
    const Lane& lane = lanes_[first + (i < count ? i : 0)];
    kept.poses[static_cast<int>(i)] = &lane.pair->pose;
    kept.manifolds[static_cast<int>(i)] = lane.manifold;
  }
  const std::uint32_t stale = job.kernels.recall(job.input, rows_.blocks()[block], kept, manifolds);

  // What holds is kept as it was found. All pairs keep their order, for the next step's guesses.
  KeptTable& to = job.to;
  for (std::size_t i = 0; i < count; ++i) {
    const Lane& lane = lanes_[first + i];
    if (!lane.is_first) continue;
    if ((stale >> i & 1U) != 0) {
      add_stale(job, first + i);
      continue;
    }
    to.pairs.entries.push_back(*lane.pair);
    to.pairs.entries.end()[-1].first_manifold = static_cast<std::uint32_t>(to.manifolds.size());
    for (const Manifold<float>& manifold : std::span(lane.manifold, lane.pair->manifold_count)) to.manifolds.push_back(manifold);
  }
}

void PairKeeper::recall(const Job& job, const PairList& pairs, ManifoldScratch& manifolds, Take take) {
  for (StalePairs& stale : stale_) {
    stale.pairs.clear();
    stale.axes.clear();
    stale.places.clear();
  }
  look_up(job, pairs);
  for (std::size_t first = 0; first < lanes_.size(); first += pairs_per_call) {
    const std::size_t count = std::min(pairs_per_call, lanes_.size() - first);
    for (std::size_t i = 0; i < blocks_for(count); ++i) recall_block(job, first / block_size + i, manifolds[static_cast<int>(i)]);
    take(rows_.blocks() + first / block_size, manifolds.begin(), count);
  }
  for (StalePairs& stale : stale_) stale.pairs.pad();
}

void PairKeeper::keep_poses(const Job& job, const StalePairs& stale) {
  std::array<KeptPose<float>, block_size> poses;
  for (std::size_t i = 0; i < stale.places.size(); ++i) {
    const auto [block, lane] = Place(i);
    if (lane == 0) job.kernels.keep_poses(job.input, stale.pairs.blocks()[block], stale.axes[block], poses.data());
    job.to.pairs.entries[stale.places[i]].pose = poses[static_cast<std::size_t>(lane)];
  }
}

void PairKeeper::keep_manifolds(const Job& job, const StalePairs& stale, std::size_t first, std::size_t count,
                                const Manifold<Pack>* manifolds) {
  std::array<Manifold<float>, block_size> rows;
  for (std::size_t block = 0; block < blocks_for(count); ++block) {
    const std::uint32_t touching = positive_lanes(manifolds[block].count) & first_lanes(count - block * block_size);
    if (touching != 0) job.kernels.keep_manifolds(manifolds[block], rows.data());
    for_each_bit(touching, [&](int lane) {
      const auto i = static_cast<std::size_t>(lane);
      add_manifold(job.to, job.to.pairs.entries[stale.places[first + block * block_size + i]], rows[i]);
    });
  }
}

void PairKeeper::keep_patches(const Job& job, const StalePairs& stale, std::span<const PairPatch> patches) {
  std::size_t index = 0;
  for (const PairPatch& patch : patches) {
    while (stale.pairs.a(index) != patch.a || stale.pairs.b(index) != patch.b) ++index;
    add_manifold(job.to, job.to.pairs.entries[stale.places[index]], manifold_of(patch));
  }
}

}  // namespace throng::detail
