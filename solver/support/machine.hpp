// What a stage runs on: the kernels of one instruction set, the threads, and scratch memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "core/tuning/scheduling.hpp"
#include "kernels/dispatch/kernel_table.hpp"
#include "soa/bounds.hpp"
#include "soa/column.hpp"
#include "solver/support/executor.hpp"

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
  [[nodiscard]] std::optional<Tile> next(Direction direction, std::uint32_t bodies) const {
    if (direction == Direction::forwards ? first + count == bodies : index == 0) return std::nullopt;
    return Tile(direction == Direction::forwards ? index + 1 : index - 1, bodies);
  }

  [[nodiscard]] std::size_t first_block() const { return first / block_size; }
};

inline std::size_t tiles_for(std::size_t bodies) { return (bodies + tile_size - 1) / tile_size; }

struct Machine {
  Machine(Isa isa, int threads, JobSystem* jobs = nullptr)
      : kernels(&kernels_for(isa)), executor(jobs == nullptr ? Executor(threads) : Executor(*jobs, threads)) {}

  [[nodiscard]] std::size_t workers() const { return executor.workers(); }

  /// Calls `task(tile, worker)` for each tile of `bodies` bodies, in parallel.
  template <class Task>
  void for_each_tile(std::uint32_t bodies, const Task& task) const {
    executor.for_each(tiles_for(bodies), [&](std::size_t i, std::size_t worker) { task(Tile(i, bodies), worker); });
  }

  /// The same in either direction. Backwards, each thread's share of the tiles comes in reverse: after a loop that went
  /// forwards, it starts with what is still in the cache.
  template <class Task>
  void for_each_tile(std::uint32_t bodies, Direction direction, const Task& task) const {
    if (direction == Direction::forwards) return for_each_tile(bodies, task);
    const std::size_t tiles = tiles_for(bodies);
    const std::size_t share = (tiles + workers() - 1) / workers();
    executor.for_each(tiles, [&](std::size_t i, std::size_t worker) {
      const std::size_t first = i / share * share;
      task(Tile(std::min(first + share, tiles) - 1 - (i - first), bodies), worker);
    });
  }

  /// Room for `count` items, in memory that the stages take turns with. The next call may move or overwrite it.
  template <class T>
  [[nodiscard]] T* scratch(std::size_t count) const {
    scratch_memory.clear();
    scratch_memory.resize(count * sizeof(T));
    return reinterpret_cast<T*>(scratch_memory.data());
  }

  const KernelTable* kernels;
  Executor executor;
  mutable Column<std::byte> scratch_memory;
};

}  // namespace throng::detail
