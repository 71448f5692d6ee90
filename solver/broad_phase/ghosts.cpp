#include "solver/broad_phase/ghosts.hpp"

#include <algorithm>
#include <cstring>

#include "solver/ranks/spread.hpp"

namespace throng::detail {
namespace {

/// The tree has `count` rows from `first_row` on. Their tags and layers come along, since they decide what is a pair.
void fetch_tiles(std::vector<std::size_t> tiles, BoundsTree& tree, std::uint32_t first_row, std::uint32_t count,
                 Population& population, const Team& team) {
  BodyTable& bodies = population.bodies;
  sort_and_thin(tiles);
  Route route(team);
  for (const std::size_t tile : tiles) {
    const auto index = static_cast<std::uint32_t>(tile);
    route.ask(population.spread->partition().owner_of(first_row + index * tile_size), index, index);
  }
  route.agree();
  const auto for_each_part = [&](Route::Items indices, auto visit) {
    for (const std::uint32_t index : indices) {
      const Tile tile(index, count);
      visit(std::as_writable_bytes(std::span(&tree.tile(index), 1)));
      visit(std::as_writable_bytes(std::span(&bodies.tag[first_row + tile.first], tile.count)));
      if (population.has_filters)
        visit(std::as_writable_bytes(std::span(&bodies.layers[first_row + tile.first], tile.count)));
    }
  };
  const auto pack = [&](Route::Items indices, Bytes& bytes) {
    bytes.reserve(indices.size() * (sizeof(TileBounds) + tile_size * (sizeof(Tag) + sizeof(Layers))));
    for_each_part(indices, [&](Parcel part) { bytes.insert(bytes.end(), part.begin(), part.end()); });
  };
  route.unpack(route.pass(pack), [&](Route::Items indices, Parcel bytes) {
    for_each_part(indices, [&](std::span<std::byte> part) {
      std::memcpy(part.data(), bytes.data(), part.size());
      bytes = bytes.subspan(part.size());
    });
  });

  if (!population.cell.exists()) return;
  // Whether a wall has images depends on its shape and its pose.
  std::vector<std::uint32_t> walls;
  for (const std::size_t index : tiles) {
    const Tile tile(index, count);
    for (std::uint32_t row = first_row + tile.first; row < first_row + tile.first + tile.count; ++row) {
      if (!bodies.tag[row].dynamic()) walls.push_back(row);
    }
  }
  population.spread->borrow_rows(walls);
}

}  // namespace

std::vector<std::size_t> fetch_near_tiles(BoundsTree& awake, Population& population, const Team& team) {
  const BodyTable& bodies = population.bodies;
  const Share own = tiles_of(bodies.own_awake());
  std::vector<std::size_t> wanted;
  std::vector<std::size_t> on_border;
  for (const std::uint32_t tile : own.items()) {
    const std::size_t before = wanted.size();
    for (const Vec3d& shift : population.cell.shifts()) {
      for_each_partner(awake, awake.tile(tile), shift, [&](const TileBounds& other) {
        if (!own.has(awake.index_of(other))) wanted.push_back(awake.index_of(other));
      });
    }
    if (wanted.size() > before) on_border.push_back(tile);
  }
  fetch_tiles(std::move(wanted), awake, bodies.first_awake(), bodies.awake_count(), population, team);
  return on_border;
}

void fetch_waiting_tiles(BoundsTree& waiting, const BoundsTree& awake, Population& population, const Team& team) {
  const BodyTable& bodies = population.bodies;
  const std::uint32_t first = bodies.first_awake() + bodies.awake_count();
  const Share own = tiles_of(bodies.own_among(first, bodies.size()));
  std::vector<std::size_t> wanted;
  for (const std::uint32_t tile : tiles_of(bodies.own_awake()).items()) {
    for (const Vec3d& shift : population.cell.shifts()) {
      waiting.for_each_tile_in(world_box(awake.tile(tile), shift), [&](const TileBounds& other) {
        if (!own.has(waiting.index_of(other))) wanted.push_back(waiting.index_of(other));
      });
    }
  }
  fetch_tiles(std::move(wanted), waiting, first, bodies.size() - first, population, team);
}

void list_ghosts(const TilePairs& pairs, const BodyTable& bodies, std::vector<std::uint32_t>& ghosts) {
  const Share own = bodies.own_awake();
  const auto note = [&, first = bodies.first_awake()](std::uint32_t a, std::uint32_t b) {
    for (const std::uint32_t body : {a - first, b - first}) {
      if (!own.has(body) && body < own.count) ghosts.push_back(body);
    }
  };
  pairs.table.for_each([&](ShapeKind /*a*/, ShapeKind /*b*/, const PairList& list) { list.for_each(note); });
  for (const Crossing& pair : pairs.crossings) note(pair.a, pair.b);
}

void fetch_ghosts(std::vector<std::uint32_t> ghosts, Population& population, const Machine& machine) {
  BodyTable& bodies = population.bodies;
  sort_and_thin(ghosts);
  Route route(machine.team);
  for (const std::uint32_t body : ghosts) route.ask(population.spread->owner_of_body(body), body, body);
  route.agree();
  population.spread->borrow_along(route, bodies.first_awake());
  route.fetch(bodies.colliders.data() + bodies.first_awake());
  if (population.has_frames) route.fetch(bodies.frames.data() + bodies.first_awake());
  machine.halo.assign(bodies.own_awake(), std::move(ghosts), std::move(route));
}

}  // namespace throng::detail
