#include "solver/narrow_phase/pair_keeper.hpp"

#include <algorithm>
#include <array>

#include "kernels/collision/pair.hpp"
#include "solver/narrow_phase/patch_merger.hpp"

namespace throng::detail {
namespace {

/// What a pair has that has never been kept. It is neither still nor apart.
constexpr KeptPose<float> unknown_pose{{}, {}, {}, {}, never, 0, {{}, -never}};
constexpr Manifold<float> no_manifold{};

void add_manifold(KeptTable& table, KeptPair& pair, const Manifold<float>& manifold) {
  if (pair.manifold_count++ == 0) pair.first_manifold = static_cast<std::uint32_t>(table.manifolds.size());
  table.manifolds.push_back(manifold);
  prefetch(table.manifolds.end() + block_size);
}

}  // namespace

/// Gives each pair its lanes, and its place in the new table. They keep their order, for the next step's guesses.
void PairKeeper::look_up(const Job& job, const PairList& pairs, bool convex) {
  const TileCache& usual = job.cache.at(job.usual_tile);
  const KeptPair* next = usual.kept.pairs.all().data();
  rows_.clear();
  lanes_.clear();
  children_.clear();
  pairs.for_each([&](std::uint32_t a, std::uint32_t b) {
    const auto [tag_a, tag_b, coefficients] = job.sources.look_up(a, b);
    const std::uint64_t key = pair_key(tag_a, tag_b);
    const KeptTable* table = &usual.kept;
    const KeptPair* pair = table->pairs.find(key, next);
    if (const TileCache& own = job.cache.of_pair(job.bodies, a, b, tag_a);
        &own != &usual && (pair == table->pairs.blank() || !own.stored_with(usual))) {
      table = &own.kept;
      pair = table->pairs.find(key);
    }
    const KeptPose<float>* pose = pair == table->pairs.blank() ? &unknown_pose : &table->pose_of(*pair);
    const Manifold<float>* manifolds = pair->manifold_count == 0 ? &no_manifold : table->manifolds_of(*pair).data();
    const auto place = static_cast<std::uint32_t>(job.to.pairs.entries.size());
    job.to.pairs.entries.push_back({key, 0, 0});
    for (std::uint32_t i = 0; i == 0 || i < pair->manifold_count; ++i) {
      rows_.add(a, b);
      lanes_.push_back({pose, manifolds + i, place, pair->manifold_count > 0, i == 0});
      if (!convex)
        children_.push_back(pair->manifold_count == 0 ? nullptr : &table->children[pair->first_manifold + i]);
    }
  });
  rows_.pad();
  job.to.poses.resize(job.to.pairs.entries.size());
}

void PairKeeper::add_stale(std::size_t index) {
  const Lane& old = lanes_[index];
  StalePairs& stale = stale_[old.touches ? 0 : 1];
  const auto [block, lane] = Place(stale.pairs.size());
  if (lane == 0) stale.axes.push_back({});
  set(stale.axes[block].normal, lane, old.pose->axis.normal);
  stale.pairs.add(rows_.a(index), rows_.b(index));
  stale.places.push_back(old.place);
}

void PairKeeper::recall_block(const Job& job, std::size_t block, Manifold<Pack>& manifolds) {
  const std::size_t first = block * block_size;
  const std::size_t count = std::min<std::size_t>(lanes_.size() - first, block_size);
  KeptTable& to = job.to;
  KeptBlock kept;
  std::uint32_t touching = 0;
  std::uint32_t firsts = 0;
  for (int i = 0; i < block_size; ++i) {
    // A spare lane writes a pose too, so it must be that of the pair which `PairList::pad` has put in it.
    const std::size_t index = first + (static_cast<std::size_t>(i) < count ? static_cast<std::size_t>(i) : 0);
    const Lane& lane = lanes_[index];
    kept.poses[i] = lane.pose;
    kept.manifolds[i] = lane.manifold;
    kept.next_poses[i] = &to.poses[lane.place];
    touching |= static_cast<std::uint32_t>(lane.touches) << i;
    firsts |= static_cast<std::uint32_t>(lane.is_first) << i;

    const Lane& later = lanes_[std::min(index + 2 * block_size, lanes_.size() - 1)];
    prefetch_each(*later.pose, *later.manifold, to.poses[later.place]);
  }
  const std::uint32_t stale = job.kernels.recall(job.input, rows_.blocks()[block], kept, manifolds);
  for_each_bit(stale & firsts & first_lanes(count), [&](int i) { add_stale(first + static_cast<std::size_t>(i)); });
  // What holds is kept as it was found.
  for_each_bit(~stale & touching & first_lanes(count), [&](int i) {
    const std::size_t index = first + static_cast<std::size_t>(i);
    add_manifold(to, to.pairs.entries[lanes_[index].place], *lanes_[index].manifold);
    if (!children_.empty()) to.set_children(*children_[index]);
  });
}

void PairKeeper::recall(const Job& job, const PairList& pairs, bool convex, ManifoldScratch& manifolds, Take take) {
  for (StalePairs& stale : stale_) {
    stale.pairs.clear();
    stale.axes.clear();
    stale.places.clear();
  }
  look_up(job, pairs, convex);
  for (std::size_t first = 0; first < lanes_.size(); first += pairs_per_call) {
    const std::size_t count = std::min(pairs_per_call, lanes_.size() - first);
    for (std::size_t i = 0; i < blocks_for(count); ++i)
      recall_block(job, first / block_size + i, manifolds[static_cast<int>(i)]);
    take(rows_.blocks() + first / block_size, count, convex ? nullptr : &children_[first]);
  }
  for (StalePairs& stale : stale_) stale.pairs.pad();
}

void PairKeeper::keep_axes(const Job& job, const StalePairs& stale) {
  for (std::size_t i = 0; i < stale.places.size(); ++i) {
    const auto [block, lane] = Place(i);
    job.to.poses[stale.places[i]].axis = {get(stale.axes[block].normal, lane), stale.axes[block].gap[lane]};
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
      const std::uint32_t place = stale.places[first + block * block_size + i];
      add_manifold(job.to, job.to.pairs.entries[place], rows[i]);
      // Four points may stand for more, and must follow the least tilt. So the pair never counts as still.
      if (rows[i].count == max_points) job.to.poses[place].travel = never;
    });
  }
}

void PairKeeper::keep_patches(const Job& job, const StalePairs& stale, std::span<const PairPatch> patches) {
  std::size_t index = 0;
  for (const PairPatch& patch : patches) {
    while (stale.pairs.a(index) != patch.a || stale.pairs.b(index) != patch.b) ++index;
    add_manifold(job.to, job.to.pairs.entries[stale.places[index]], manifold_of(patch));
    job.to.set_children(patch.children());
    float& gap = job.to.poses[stale.places[index]].axis.gap;
    if (patch.nearest_gap() > 0) gap = std::max(gap, -patch.nearest_gap());
  }
}

}  // namespace throng::detail
