#include "solver/broad_phase/broad_phase.hpp"

#include <atomic>
#include <numeric>
#include <utility>

#include "core/tuning/ranks.hpp"
#include "solver/broad_phase/ghosts.hpp"
#include "solver/ranks/spread.hpp"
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

AlignedBox<float> dynamic_box_of(const TileBounds& tile, std::span<const Tag> tags) {
  Aabb<double> box;
  for (std::size_t body = 0; body < tags.size(); ++body) {
    if (!tags[body].dynamic()) continue;
    const auto [index, lane] = Place(body);
    const Leaf& leaf = tile.leaves[static_cast<int>(index)];
    const Vec3d in_leaf = cast<double>(get(leaf.boxes.centre, lane));
    const Vec3d centre = leaf.origin - tile.origin + in_leaf;
    const Vec3d rounding = (abs(in_leaf) + abs(centre)) * 1e-5;
    box = box.joined(Aabb<double>::around(centre, cast<double>(get(leaf.boxes.half, lane)) + rounding));
  }
  if (box.low.x > box.high.x) return {};
  return {cast<float>((box.low + box.high) / 2), cast<float>((box.high - box.low) / 2)};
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
  const std::span tags(&bodies.tag[bodies.first_awake() + tile.first], tile.count);
  for (const Tag tag : tags) {
    in_any |= tag.word();
    in_all &= tag.word();
  }
  bounds.dynamic_box = Tag(in_all).dynamic() ? bounds.box : dynamic_box_of(bounds, tags);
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

std::optional<BodyId> BroadPhase::bound_awake(Population& population, const StepTerms& terms, const Machine& machine) {
  BodyTable& bodies = population.bodies;
  const std::uint32_t first = bodies.first_awake();
  scratch_->awake.resize(bodies.own_awake(), machine.halo);
  leaf_count_ = blocks_for(bodies.awake_count());

  scratch_->growths.resize(tiles_for(bodies.awake_count()));

  FirstOf overflow;
  machine.for_each_tile(bodies.own_awake(), [&](const Tile& tile, std::size_t /*worker*/) {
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
  const std::optional<std::uint32_t> row = overflow.first();
  if (const auto id = machine.team.first(row ? std::optional(bodies.id[*row]) : std::nullopt)) return id;
  just_sorted_ = false;
  machine.team.complete(scratch_->growths.data(), tiles_of(bodies.own_awake()));
  scratch_->awake.join_tiles(machine.team);
  return std::nullopt;
}

bool BroadPhase::disordered(std::uint64_t step) const {
  const float limit =
      step % tuning::steps_between_tidyings == 0 ? tuning::tidy_leaf_growth : tuning::tolerated_leaf_growth;
  return leaf_count_ > 1 && std::accumulate(scratch_->growths.begin(), scratch_->growths.end(), 0.0) >
                                limit * static_cast<double>(leaf_count_);
}

void BroadPhase::sort_awake(Population& population, const Machine& machine) {
  sort_.sort_awake(population, machine);
  just_sorted_ = true;
}

bool BroadPhase::find_pairs(Population& population, const StepTerms& terms, std::uint64_t memory_limit,
                            const Machine& machine) {
  const Share own = population.bodies.own_awake();
  scratch_->pairs.fit(tiles_of(own));
  std::vector<std::size_t> on_border;
  if (population.spread != nullptr) on_border = fetch_near_tiles(scratch_->awake, population, machine.team);
  scratch_->names.prepare(machine.workers());
  std::atomic<std::size_t> pairs = 0;
  std::atomic<std::uint64_t> bytes = 0;
  machine.for_each_tile(own, [&](const Tile& tile, std::size_t worker) {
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
  if (machine.team.any(bytes > memory_limit)) return false;
  pair_count_ = machine.team.sum(pairs.load());
  if (population.spread != nullptr) add_ghosts({}, on_border, population, machine);
  return true;
}

void BroadPhase::add_ghosts(std::span<const std::uint32_t> known, std::span<const std::size_t> tiles,
                            Population& population, const Machine& machine) const {
  std::vector<std::uint32_t> ghosts(known.begin(), known.end());
  for (const std::size_t tile : tiles) list_ghosts(pairs(tile), population.bodies, ghosts);
  fetch_ghosts(std::move(ghosts), population, machine);
}

std::vector<float> BroadPhase::tile_costs(Share bodies) const {
  std::vector<float> costs;
  for (const std::uint32_t tile : tiles_of(bodies).items()) {
    float cost = tuning::pairs_per_body_cost * static_cast<float>(Tile(tile, bodies.count).count);
    pairs(tile).table.for_each([&](ShapeKind a, ShapeKind b, const PairList& list) {
      cost += static_cast<float>(list.size()) * (is_round(a, b) ? 1 : tuning::patch_pair_cost);
    });
    costs.push_back(cost);
  }
  return costs;
}

std::span<std::uint32_t> BroadPhase::find_waiting(Population& population, const StepTerms& terms,
                                                  const Machine& machine) {
  BodyTable& bodies = population.bodies;
  const std::uint32_t first = bodies.first_awake() + bodies.awake_count();
  const Vec3f frame = cast<float>(terms.frame_velocity);
  const auto dt = static_cast<float>(terms.dt);
  const BoundsInput input{bodies.colliders.data(), population.has_frames ? bodies.frames.data() : nullptr, frame, dt};
  const Share waiting = bodies.own_among(first, bodies.size());
  scratch_->waiting.resize(waiting, machine.halo);
  machine.for_each_tile(waiting, [&](const Tile& tile, std::size_t /*worker*/) {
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
  scratch_->waiting.join_tiles(machine.team);
  if (population.spread != nullptr) fetch_waiting_tiles(scratch_->waiting, scratch_->awake, population, machine.team);

  const Share own = bodies.own_awake();
  machine.halo.fit(scratch_->waiting_neighbours, own.count, own);
  machine.for_each_tile(own, [&](const Tile& tile, std::size_t worker) {
    search_of(tile, population, machine, worker)
        .against_waiting(scratch_->waiting, &scratch_->waiting_neighbours[tile.first]);
  });
  return {scratch_->waiting_neighbours.data(), own.count};
}

void BroadPhase::search_again(std::span<const std::size_t> tiles, Population& population, const StepTerms& terms,
                              const Machine& machine) {
  const std::uint32_t count = population.bodies.awake_count();
  machine.executor.for_each(tiles.size(), [&](std::size_t i, std::size_t /*worker*/) {
    bound_tile(Tile(tiles[i], count), population, terms, machine);
  });
  scratch_->awake.join_tiles(machine.team);
  if (population.spread != nullptr) fetch_near_tiles(scratch_->awake, population, machine.team);
  machine.executor.for_each(tiles.size(), [&](std::size_t i, std::size_t worker) {
    search_of(Tile(tiles[i], count), population, machine, worker).everything(scratch_->awake, resting_, terms, [] {
      return true;
    });
  });
  if (population.spread != nullptr) add_ghosts(machine.halo.ghosts(), tiles, population, machine);
}

void BroadPhase::search_further(float reach, Population& population, const StepTerms& terms, const Machine& machine) {
  BodyTable& bodies = population.bodies;
  for (std::uint32_t row = bodies.first_awake(); row < bodies.size(); ++row) bodies.colliders[row].margin += reach;
  scratch_->all_tiles.resize(tiles_for(bodies.awake_count()));
  std::iota(scratch_->all_tiles.begin(), scratch_->all_tiles.end(), std::size_t{0});
  search_again(scratch_->all_tiles, population, terms, machine);
}

}  // namespace throng::detail
