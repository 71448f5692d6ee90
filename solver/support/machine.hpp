// What a stage runs on: the kernels of one instruction set, the threads, the other ranks, and scratch memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "core/tuning/scheduling.hpp"
#include "kernels/dispatch/kernel_table.hpp"
#include "soa/bounds.hpp"
#include "soa/column.hpp"
#include "soa/share.hpp"
#include "solver/support/by_tile.hpp"
#include "solver/support/executor.hpp"
#include "solver/support/halo.hpp"
#include "solver/support/team.hpp"

namespace throng::detail {

enum class Direction : std::uint8_t { forwards, backwards };

/// Bodies `first` to `first + count`, counted from the first awake one.
struct Tile {
  std::size_t index;
  std::uint32_t first, count;

  Tile(std::size_t tile, std::uint32_t bodies)
      : index(tile), first(static_cast<std::uint32_t>(tile) * tile_size), count(std::min(tile_size, bodies - first)) {
    THRONG_ASSERT(first < bodies);
  }

  /// The tile that the same thread will most likely take next.
  [[nodiscard]] std::optional<Tile> next(Direction direction, Share bodies) const {
    if (direction == Direction::forwards ? first + count == bodies.end : first == bodies.first) return std::nullopt;
    return Tile(direction == Direction::forwards ? index + 1 : index - 1, bodies.count);
  }

  [[nodiscard]] std::size_t first_block() const { return first / block_size; }
};

inline std::size_t tiles_for(std::size_t bodies) { return (bodies + tile_size - 1) / tile_size; }
inline Share tiles_of(Share bodies) { return bodies.in_units_of(tile_size); }

struct Machine {
  Machine(Isa isa, int threads, JobSystem* jobs = nullptr, Ranks* ranks = nullptr)
      : kernels(&kernels_for(isa)),
        executor(jobs == nullptr ? Executor(threads) : Executor(*jobs, threads)),
        team(ranks),
        halo(team) {}

  [[nodiscard]] std::size_t workers() const { return executor.workers(); }

  /// Calls `task(tile, worker)` for each tile of a share of the bodies, in parallel.
  template <class Task>
  void for_each_tile(Share bodies, const Task& task) const {
    THRONG_ASSERT(bodies.size() == 0 || bodies.first % tile_size == 0);
    const Share tiles = tiles_of(bodies);
    executor.for_each(tiles.size(),
                      [&](std::size_t i, std::size_t worker) { task(Tile(tiles.first + i, bodies.count), worker); });
  }

  /// The same in either direction. Backwards, each thread's share of the tiles comes in reverse: after a loop that went
  /// forwards, it starts with what is still in the cache.
  template <class Task>
  void for_each_tile(Share bodies, Direction direction, const Task& task) const {
    if (direction == Direction::forwards) return for_each_tile(bodies, task);
    const std::size_t tiles = tiles_of(bodies).size();
    const std::size_t share = (tiles + workers() - 1) / workers();
    executor.for_each(tiles, [&](std::size_t i, std::size_t worker) {
      const std::size_t first = i / share * share;
      task(Tile(tiles_of(bodies).first + std::min(first + share, tiles) - 1 - (i - first), bodies.count), worker);
    });
  }

  /// Room for `count` items, in memory that the stages take turns with. The next call may move or overwrite it.
  template <class T>
  [[nodiscard]] T* scratch(std::size_t count) const {
    halo.fit(scratch_memory, count * sizeof(T));
    return reinterpret_cast<T*>(scratch_memory.data());
  }

  const KernelTable* kernels;
  Executor executor;
  Team team;
  mutable Halo halo;  ///< Of the round that is under way.
  mutable Column<std::byte> scratch_memory;
};

}  // namespace throng::detail
