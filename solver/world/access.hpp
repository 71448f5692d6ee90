// For the functions over worlds that are not members of `World`.
#pragma once

#include <throng/world.hpp>

namespace throng::detail {

class Executor;

struct WorldAccess {
  /// Null if the world has been moved from.
  static Simulation* simulation(World& world) { return world.simulation_.get(); }
  /// For the readers of a world that ranks share, which borrow rows.
  static Simulation& inside(const World& world) { return *world.simulation_; }
  /// Only for a caller that has the world to itself.
  static const Executor& executor(const World& world);
};

}  // namespace throng::detail
