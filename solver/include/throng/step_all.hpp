// Steps many worlds at once.
#pragma once

#include <span>

#include <throng/export.hpp>
#include <throng/world.hpp>

namespace throng {

THRONG_BEGIN_EXPORT

/// Takes `steps` steps of `dt` in each world, and spreads the worlds over `threads` threads: 0 is one on each core,
/// within the CPU quota. Each world gets the bits that it gets alone. If all name the same `JobSystem`, it runs them.
///
/// A null pointer, a world that is listed twice or a bad number throws `InputError`, and changes nothing. A world whose
/// step fails stays at its last good step, and the others take all theirs. Then the error of the first such world is
/// thrown, with its place in `StepError::world()`.
void step_all(std::span<World* const> worlds, double dt, int steps = 1, int threads = 0);
void step_all(std::span<World> worlds, double dt, int steps = 1, int threads = 0);

THRONG_END_EXPORT

}  // namespace throng
