// For the functions over worlds that are not members of `World`.
#pragma once

#include <throng/world.hpp>

namespace throng::detail {

struct WorldAccess {
  /// Null if the world has been moved from.
  static Simulation* simulation(World& world) { return world.simulation_.get(); }
};

}  // namespace throng::detail
