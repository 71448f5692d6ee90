// Adds many bodies without a list of their definitions, which would be half as large as the world.
#pragma once

#include <cstddef>
#include <vector>

#include <throng/world.hpp>

#include "solver/support/function_ref.hpp"

namespace throng::detail {

/// As `World::add`. `describe(i, body)` turns `common`, or the definition of another of them, into that of the i-th.
/// It is called more than once for each, and must neither throw nor change its answer.
std::vector<BodyId> add_described(World& world, std::size_t count, BodyDefinition common,
                                  FunctionRef<std::size_t, BodyDefinition&> describe);

}  // namespace throng::detail
