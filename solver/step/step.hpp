#pragma once

#include "solver/step/simulation.hpp"

namespace throng::detail {

/// Advances the world by a positive `dt`. If it throws a `StepError`, the bodies are as they were.
void step(Simulation& world, double dt, const Agenda& agenda);

}  // namespace throng::detail
