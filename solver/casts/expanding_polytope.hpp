// The shortest way from the origin out of a convex set, by the expanding polytope algorithm (EPA). A polytope of the
// set's support points grows at its face nearest to the origin, until that face lies on the set's boundary.
#pragma once

#include "solver/casts/conservative_advancement.hpp"
#include "solver/support/function_ref.hpp"

namespace throng::detail {

/// `support(direction, point)` writes the set's furthest point in a direction, which may be wrong by `noise`. The set
/// holds the origin, and may be flat. The answer is always a way out, even if the set is too round to find the
/// shortest.
Clearance nearest_exit(FunctionRef<const Vec3d&, Vec3d&> support, double noise);

}  // namespace throng::detail
