// Contacts are soft, and a mesh has no thickness. A body that is crushed against one would sink until its centre had
// passed, and then be pushed out on the far side. This stage stops it short of that.
#pragma once

#include "soa/body_table.hpp"
#include "solver/broad_phase/broad_phase.hpp"
#include "solver/contacts/solver_state.hpp"
#include "solver/support/machine.hpp"

namespace throng::detail {

/// Changes the travel in `state`, and no velocity.
void stop_at_meshes(const Population& population, const BroadPhase& broad_phase, SolverState& state,
                    const Machine& machine);

}  // namespace throng::detail
