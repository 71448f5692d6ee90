#include "solver/broad_phase/broad_phase.hpp"

#include <atomic>
#include <numeric>
#include <utility>

#include "solver/support/first_of.hpp"

namespace throng::detail {
namespace {

/// The sum over a tile's leaves of their volume over the least that they have had, which each of their
/// bodies remembers.
float measure_growth(const TileBounds& tile, std::uint32_t count, float* least_volumes, bool just_sorted) {
  float growth = 0;
  for (int leaf = 0; leaf < tile.leaf_count; ++leaf) {
    const Vec3f half = tile.leaves[leaf].box.half;
    const Vec3f sides = half / std::max(tile.leaves[leaf].radii[0], 1e-9F);
    const float volume = std::clamp(half.x * half.y * half.z, 1e-30F, 1e30F);
    float* const of_bodies = least_volumes + std::ptrdiff_t{leaf} * block_size;
    float least = *of_bodies;
    if (just_sorted) least = volume;
    // A leaf of new bodies is judged against 16 bodies packed together.
    if (least == 0) least = volume / std::clamp(sides.x * sides.y * sides.z / 32, 1.0F, 1e6F);
    least = std::min(least, volume);
    std::fill_n(of_bodies, std::min<std::int64_t>(block_size, std::int64_t{count} - std::int64_t{leaf} * block_size),
                least);
    growth += std::min(volume / least, 1e12F);
  }
  return growth;
}

/// Whether any of a tile's bodies is not a sphere. A crowd of spheres need not pay for the drum that it is in.
bool needs_frames(const Tile& tile, const Population& population) {
  if (!population.has_frames) return false;
  const Tag* tags = &population.bodies.tag[population.bodies.first_awake() + tile.first];
  std::uint32_t words = 0;
  for (const Tag tag : std::span(tags, tile.count)) words |= tag.word();
  return Tag(words).kind() != ShapeKind::sphere;
}

void widen_movers(Population& population, std::uint32_t first_row, std::uint32_t count, const StepTerms& terms) {
  population.drives.for_each_mover(population.bodies, first_row, count, [&](std::uint32_t row, const Mover& mover) {
    mover.widen(population.bodies.colliders[row], terms.time, terms.dt);
  });
}

}  // namespace

const TileBounds& BroadPhase::bound_tile(const Tile& tile, const Population& population, const StepTerms& terms,
                                         const Machine& machine) {
  const BodyTable& bodies = population.bodies;
  const BoundsInput input{bodies.colliders.data(), needs_frames(tile, population) ? bodies.frames.data() : nullptr,
                          cast<float>(terms.frame_velocity), static_cast<float>(terms.dt)};
  TileBounds& bounds = scratch_->awake.bound(
      tile, [&](std::uint32_t i) { return bodies.first_awake() + i; }, input, machine.kernels->broad_phase);
  std::uint32_t in_any = 0;
  std::uint32_t in_all = UINT32_MAX;
  for (const Tag tag : std::span(&bodies.tag[bodies.first_awake() + tile.first], tile.count)) {
    in_any |= tag.word();
    in_all &= tag.word();
  }
  bounds.kind = Tag(in_all).kind();
  bounds.is_alike = Tag(in_all).dynamic() && bounds.kind == Tag(in_any).kind();
  return bounds;
}

PairSearch BroadPhase::search_of(const Tile& tile, const Population& population, const Machine& machine,
                                 std::size_t worker) {
  return {tile,
          scratch_->awake.tile(tile.index),
          population,
          machine.kernels->broad_phase,
          scratch_->names[worker],
          scratch_->pairs[tile.index]};
}

std::optional<std::uint32_t> BroadPhase::bound_awake(Population& population, const StepTerms& terms,
                                                     const Machine& machine) {
  BodyTable& bodies = population.bodies;
  const std::uint32_t first = bodies.first_awake();
  scratch_->awake.resize(bodies.awake_count());
  leaf_count_ = blocks_for(bodies.awake_count());

  scratch_->growths.resize(tiles_for(bodies.awake_count()));

  FirstOf overflow;
  machine.for_each_tile(bodies.awake_count(), [&](const Tile& tile, std::size_t /*worker*/) {
    const std::uint32_t row = first + tile.first;
    const std::uint32_t fine = machine.kernels->integration.make_colliders(
        bodies.run(row, tile.count), terms, bodies.colliders.data() + row,
        needs_frames(tile, population) ? bodies.frames.data() + row : nullptr);
    if (fine < tile.count) {
      overflow.offer(row + fine);
      return;
    }
    widen_movers(population, row, tile.count, terms);
    const TileBounds& bounds = bound_tile(tile, population, terms, machine);
    scratch_->growths[tile.index] = measure_growth(bounds, tile.count, &bodies.least_volume[row], just_sorted_);
  });
  if (overflow.first()) return overflow.first();
  just_sorted_ = false;
  scratch_->awake.join_tiles();
  return std::nullopt;
}

bool BroadPhase::disordered(std::uint64_t step) const {
  const float limit =
      step % tuning::steps_between_tidyings == 0 ? tuning::tidy_leaf_growth : tuning::tolerated_leaf_growth;
  return leaf_count_ > 1 && std::accumulate(scratch_->growths.begin(), scratch_->growths.end(), 0.0) >
                                limit * static_cast<double>(leaf_count_);
}

void BroadPhase::sort_awake(BodyTable& bodies, const Machine& machine) {
  sort_.sort_awake(bodies, machine);
  just_sorted_ = true;
}

bool BroadPhase::find_pairs(const Population& population, const StepTerms& terms, std::uint64_t memory_limit,
                            const Machine& machine) {
  const std::uint32_t count = population.bodies.awake_count();
  if (scratch_->pairs.size() < tiles_for(count)) scratch_->pairs.resize(tiles_for(count));
  scratch_->names.prepare(machine.workers());
  std::atomic<std::size_t> pairs = 0;
  std::atomic<std::uint64_t> bytes = 0;
  machine.for_each_tile(count, [&](const Tile& tile, std::size_t worker) {
    const TilePairs& found = scratch_->pairs[tile.index];
    PairSearch search = search_of(tile, population, machine, worker);

    std::size_t booked_pairs = 0;
    std::uint64_t booked_bytes = 0;
    const auto within_limit = [&] {
      std::size_t tile_pairs = found.crossings.size();
      std::uint64_t tile_bytes = tile_pairs * tuning::patch_pair_bytes;
      found.table.for_each([&](ShapeKind a, ShapeKind b, const PairList& list) {
        tile_pairs += list.size();
        tile_bytes += list.size() * (is_round(a, b) ? tuning::round_pair_bytes : tuning::patch_pair_bytes);
      });
      pairs += tile_pairs - std::exchange(booked_pairs, tile_pairs);
      return (bytes += tile_bytes - std::exchange(booked_bytes, tile_bytes)) <= memory_limit;
    };
    // A tile against a tile gives at most a million pairs, so the limit cannot be passed by much.
    const auto go_on = [&] { return search.found() < booked_pairs + 65536 ? bytes <= memory_limit : within_limit(); };
    search.everything(scratch_->awake, resting_, terms, go_on);
    within_limit();
  });
  pair_count_ = pairs;
  return bytes <= memory_limit;
}

std::span<std::uint32_t> BroadPhase::find_waiting(Population& population, const StepTerms& terms,
                                                  const Machine& machine) {
  BodyTable& bodies = population.bodies;
  const std::uint32_t first = bodies.first_awake() + bodies.awake_count();
  const Vec3f frame = cast<float>(terms.frame_velocity);
  const auto dt = static_cast<float>(terms.dt);
  const BoundsInput input{bodies.colliders.data(), population.has_frames ? bodies.frames.data() : nullptr, frame, dt};
  scratch_->waiting.resize(bodies.size() - first);
  machine.for_each_tile(bodies.size() - first, [&](const Tile& tile, std::size_t /*worker*/) {
    // In whole blocks, which end before the next tile's.
    const std::uint32_t start = first + tile.first;
    machine.kernels->integration.make_colliders(bodies.run(start, tile.count), terms, &bodies.colliders[start],
                                                population.has_frames ? &bodies.frames[start] : nullptr);
    for (std::uint32_t row = start; row < start + tile.count; ++row) {
      if (!bodies.tag[row].dynamic()) continue;
      Collider<float>& collider = bodies.colliders[row];
      const Vec3f drift = length(collider.velocity - frame) < length(collider.velocity) ? frame : Vec3f{};
      collider.margin += length(collider.velocity - drift) * dt;
      collider.velocity = drift;
    }
    widen_movers(population, start, tile.count, terms);
    scratch_->waiting.bound(tile, [&](std::uint32_t i) { return first + i; }, input, machine.kernels->broad_phase);
  });
  scratch_->waiting.join_tiles();

  scratch_->waiting_neighbours.resize(bodies.awake_count());
  machine.for_each_tile(bodies.awake_count(), [&](const Tile& tile, std::size_t worker) {
    search_of(tile, population, machine, worker)
        .against_waiting(scratch_->waiting, &scratch_->waiting_neighbours[tile.first]);
  });
  return {scratch_->waiting_neighbours.data(), bodies.awake_count()};
}

void BroadPhase::search_again(std::span<const std::size_t> tiles, const Population& population, const StepTerms& terms,
                              const Machine& machine) {
  const std::uint32_t count = population.bodies.awake_count();
  machine.executor.for_each(tiles.size(), [&](std::size_t i, std::size_t /*worker*/) {
    bound_tile(Tile(tiles[i], count), population, terms, machine);
  });
  scratch_->awake.join_tiles();
  machine.executor.for_each(tiles.size(), [&](std::size_t i, std::size_t worker) {
    search_of(Tile(tiles[i], count), population, machine, worker).everything(scratch_->awake, resting_, terms, [] {
      return true;
    });
  });
}

void BroadPhase::search_further(float reach, Population& population, const StepTerms& terms, const Machine& machine) {
  BodyTable& bodies = population.bodies;
  for (std::uint32_t row = bodies.first_awake(); row < bodies.size(); ++row) bodies.colliders[row].margin += reach;
  scratch_->all_tiles.resize(tiles_for(bodies.awake_count()));
  std::iota(scratch_->all_tiles.begin(), scratch_->all_tiles.end(), std::size_t{0});
  search_again(scratch_->all_tiles, population, terms, machine);
}

}  // namespace throng::detail
