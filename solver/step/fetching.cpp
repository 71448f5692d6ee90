#include "solver/step/fetching.hpp"

#include <algorithm>
#include <span>
#include <tuple>

#include "solver/step/simulation.hpp"

namespace throng::detail {
namespace {

/// The first line too if there are no items, since a step may write one.
template <class Item>
[[gnu::always_inline]] inline void fetch_items(const Item* items, std::size_t count) {
  if (items == nullptr) return;
  const auto* line = reinterpret_cast<const char*>(items);
  const auto* end = reinterpret_cast<const char*>(items + count);
  do {
    prefetch(line);
    asm volatile("");  // Or GCC finds that code with only prefetches has no effect, and drops it.
    line += 64;
  } while (line < end);
}

/// Each part is an array, or lists its arrays as `share_room` wants them.
template <class... Parts>
[[gnu::always_inline]] inline void fetch_columns(Parts&... parts);

template <class Part>
[[gnu::always_inline]] inline void fetch_part(Part& part) {
  if constexpr (requires { part.data(); }) {
    fetch_items(part.data(), part.size());
  } else {
    const auto columns = part.columns();
    [&]<std::size_t... Member>(std::index_sequence<Member...>) __attribute__((always_inline)) {
      fetch_columns(std::get<Member>(columns)...);
    }(std::make_index_sequence<std::tuple_size_v<decltype(columns)>>());
  }
}

template <class... Parts>
inline void fetch_columns(Parts&... parts) {
  (fetch_part(parts), ...);
}

}  // namespace

// In the order in which one address leads to the next.
void fetch_for_step(Simulation& world) {
  BodyTable& bodies = world.bodies;
  SolverState& state = world.contacts.state;
  fetch_items(&world, 1);
  if (!world.is_small()) return;
  fetch_columns(world.planes, world.plane_names, state.tiles.all(), state.kept.all(), world.contact_cache,
                bodies.raw_columns());
  if (bodies.awake_count() == 0) return;

  fetch_columns(world.surfaces, world.moved, state.motions, state.predictions, state.squeezes, state.slight_overlaps);
  for (const auto [data, item_size] : bodies.raw_columns())
    fetch_items(data + item_size * bodies.first_awake(), item_size * bodies.awake_count());
  fetch_columns(bodies.colliders);
  if (world.has_frames) fetch_columns(bodies.frames);

  for (TileCache& cache : world.contact_cache.tiles) fetch_columns(cache);
  for (ContactTable& contacts : state.tiles.all()) fetch_columns(contacts);
}

}  // namespace throng::detail
