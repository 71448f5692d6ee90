// Brings a small world into the cache before its step.
#pragma once

namespace throng::detail {

struct Simulation;

/// Thousands of worlds do not fit in the cache, and a step would wait for each of a few hundred lines in turn. This
/// asks for them all at once. It is only a hint, and does next to nothing for a large world.
void fetch_for_step(Simulation& world);

}  // namespace throng::detail
