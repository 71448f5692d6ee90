// A whole world as bytes. docs/checkpoints.md has the format.
//
// A checkpoint has whatever a step reads that an earlier step or call has left behind, in the world's own terms and
// not as it lies in memory. That includes some orders which are arbitrary, of rows for one, since the order of sums
// follows from them. All else is worked out again, or is scratch that a step fills before it reads.
// A new part must also be listed in rollback.cpp.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "solver/step/simulation.hpp"

namespace throng::detail {

void save_world(const Simulation& world, std::vector<std::byte>& bytes);

/// Throws `InputError` for damage. Otherwise the new world has taken the threads and the scratch memory of `old`, which
/// must then go.
std::unique_ptr<Simulation> load_world(std::span<const std::byte> bytes, Simulation& old);

/// With the old world's scratch, the step after a restore touches little new memory.
void take_threads_and_scratch(Simulation& world, Simulation& old) noexcept;

}  // namespace throng::detail
