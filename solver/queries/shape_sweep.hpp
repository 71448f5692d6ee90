// The sweep of a shape through a world.
//
// The shape itself is swept, and then set back from its touch until the skin fits. A shape that was grown by its skin
// would catch on every seam of a floor that it is nearer to than that.
#pragma once

#include <optional>

#include <throng/queries.hpp>

#include "solver/casts/shape_cast.hpp"
#include "solver/queries/query_index.hpp"

namespace throng::detail {

/// A `ShapeSweep` that has been checked.
struct PlacedSweep {
  PlacedShape shape;
  Vec3d direction;  ///< Of unit length.
  double reach, skin;
  QueryFilter filter;
};

/// What a sweep touches first.
struct SweptHit {
  std::optional<CastHit> hit;  ///< It may lie past the sweep's reach, and is then no hit after all.
  double touch = 0;            ///< The distance before the shape was set back, which decides what is first.
};

SweptHit sweep_through_world(const Population& population, const KernelTable& kernels, QuerySearch& search,
                             const PlacedSweep& sweep);

}  // namespace throng::detail
