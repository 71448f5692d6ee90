// What the other members of World need of its joints.
#pragma once

#include <cstdint>
#include <vector>

#include "solver/step/simulation.hpp"

namespace throng::detail {

/// Sorted by id.
std::vector<JointId> joints_of_slot(const JointTable& joints, std::uint32_t slot);

/// Also forgets the pairs that the body must not collide in.
void remove_joints_of(Simulation& simulation, BodyId body);

}  // namespace throng::detail
