// A whole world in memory, at a cost that follows what has moved.
//
// It has all that a checkpoint has. What lies at rest never changes, and is shared: pages of rows, shapes, sleeping
// islands and the trees of resting bodies. The other parts save themselves as bytes, as they do for a checkpoint.
#pragma once

#include <memory>

#include "solver/step/simulation.hpp"

namespace throng::detail {

struct WorldCopy;

std::shared_ptr<const WorldCopy> copy_world(Simulation& world);

/// If it throws, `old` is as it was. Otherwise the new world has taken the bodies, threads and scratch memory of `old`,
/// which must then go.
std::unique_ptr<Simulation> roll_world_back(const WorldCopy& copy, Simulation& old);

}  // namespace throng::detail
