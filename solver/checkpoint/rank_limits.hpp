// What a checkpoint may hold that ranks cannot go on with. Each check throws an `InputError` that names the feature,
// and does nothing in a process on its own.
#pragma once

#include "solver/checkpoint/sections.hpp"
#include "solver/step/simulation.hpp"

namespace throng::detail {

/// Call it once the settings are read. It looks ahead at the sections that could not be read without all rows.
void check_ranks_allow_sections(const SectionReader& reader, const Simulation& world);
/// Call it once the bodies are read.
void check_ranks_allow_bodies(const Simulation& world);
/// Call it at the end, for what the next steps would do.
void check_ranks_allow_plans(const Simulation& world);

}  // namespace throng::detail
