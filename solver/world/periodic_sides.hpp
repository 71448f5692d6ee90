// Gives other periodic sides to a world that may have bodies, planes and processes already.
#pragma once

#include "solver/step/simulation.hpp"

namespace throng::detail {

/// Throws `InputError` unless all that the world has, or is yet to get, fits the cell.
void check_cell_suits(const Simulation& simulation, const PeriodicCell& cell);

/// Makes the cell the world's, wakes all bodies, and wraps those that lie outside it.
void move_into_cell(Simulation& simulation, PeriodicCell cell);

}  // namespace throng::detail
