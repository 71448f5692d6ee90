// For bodies that appear later: they leave the table, and keep their ids for when they come back.
#pragma once

#include "solver/step/simulation.hpp"

namespace throng::detail {

void withdraw_body(Simulation& simulation, BodyId id);
void readmit_body(Simulation& simulation, BodyId id, const BodyDefinition& body);

}  // namespace throng::detail
