// Finds the dynamic bodies that have left the scene.
#pragma once

#include <cstddef>

#include <throng/world.hpp>

#include "bench/command/wall_watch.hpp"

namespace throng::bench {

/// A body counts once, under the first of these that holds.
struct LostBodies {
  std::size_t behind_planes = 0;
  std::size_t through_walls = 0;  ///< Or inside one.
  std::size_t falling = 0;        ///< With nothing left to land on, and no outlet below.

  [[nodiscard]] std::size_t total() const { return behind_planes + through_walls + falling; }
};

/// `walls` has followed the world's steps. All ranks call it, and each gets the whole world's count.
LostBodies count_lost(const World& world, WallWatch& walls);

}  // namespace throng::bench
