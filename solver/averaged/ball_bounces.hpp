// Bounces of balls that come one after another. Each has a closed form, and they are most of a quick granular flow.
#pragma once

#include <span>

#include "solver/averaged/impact.hpp"

namespace throng::detail {

/// Takes the groups whose impacts are all of balls, at different times, in the order of those times. One whose body
/// has just bounced gets no impulse, and is left for the next wave to find again. Returns the other groups, which it
/// moves to the front.
std::span<Impact*> bounce_balls(std::span<Impact*> impacts, SolverState& state, float substep);

}  // namespace throng::detail
