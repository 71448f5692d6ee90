// A cast in a world that has periodic sides. It is followed from cell to cell, and in each it is cast at the bodies and
// at their images next door.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/tuning/processes.hpp"
#include "solver/queries/cast_group.hpp"

namespace throng::detail {

/// The distances between which a cast is in a box, along the axes that `counts(axis)`.
template <class Counts>
RayInterval interval_in(const Aabb<double>& box, const Cast& path, Counts counts) {
  RayInterval inside{0, path.reach};
  for (const auto axis : each_axis) {
    if (!counts(axis)) continue;
    inside.clip(path.origin.*axis - box.high.*axis, path.direction.*axis, {});
    inside.clip(box.low.*axis - path.origin.*axis, -(path.direction.*axis), {});
  }
  return inside;
}

/// The distances at which a cast leaves the cell, along each axis.
inline Vec3d exits_from(const PeriodicCell& cell, const Cast& path) {
  Vec3d exits{unlimited, unlimited, unlimited};
  for (const auto axis : each_axis) {
    const double way = path.direction.*axis;
    const double period = cell.periods().*axis;
    if (period == 0 || way == 0) continue;
    exits.*axis = (cell.low().*axis + (way > 0 ? period : 0) - path.origin.*axis) / way;
  }
  return exits;
}

/// A distance, rounded down to whole crossings of the cell.
inline double in_whole_crossings(const PeriodicCell& cell, const Cast& path, double distance) {
  double crossings_per_metre = 0;
  for (const auto axis : each_axis) {
    const double period = cell.periods().*axis;
    if (period > 0) crossings_per_metre = max(crossings_per_metre, abs(path.direction.*axis) / period);
  }
  const double crossings = std::floor(distance * crossings_per_metre);
  return crossings > 0 ? crossings / crossings_per_metre : 0;
}

/// Calls `visit(leg, from, shift)` for each stretch of a cast within a cell, and each image of it that may meet a body.
/// The leg begins at the distance `from`. `visit` may shorten `reach`.
template <class Visit>
void for_each_leg(const PeriodicCell& cell, const QuerySearch& search, Cast path, const double& reach, Visit visit) {
  const Vec3d& periods = cell.periods();
  const Aabb<double> crowd = search.bounds().grown(path.radius + path.rounding_at(0));
  const RayInterval among_bodies = interval_in(crowd, path, [&](auto axis) { return periods.*axis == 0; });

  // The last bits of a hit follow from where its leg began, so that must not follow the last bits of the bounds.
  double from = in_whole_crossings(cell, path, among_bodies.entry);
  path.origin += cell.wrapped(path.at(from)) - path.at(from);
  for (int cells = 0; cells < tuning::most_cast_cells && !crowd.empty(); ++cells) {
    if (from > min(among_bodies.exit, reach)) break;
    const Vec3d exits = exits_from(cell, path);
    const double to = max(smallest(exits), from);
    for (const Vec3d& shift : cell.shifts()) {
      const Cast leg{path.at(from) + shift, path.direction, path.radius, min(to, reach) - from};
      if (interval_in(crowd, leg, [](auto /*axis*/) { return true; }).exists()) visit(leg, from, shift);
    }
    for (const auto axis : each_axis) {
      if (exits.*axis <= to) path.origin.*axis -= copysign(periods.*axis, path.direction.*axis);
    }
    from = to;
  }
}

inline std::optional<CastHit> cast_through_cells(const Population& population, const KernelTable& kernels,
                                                 QuerySearch& search, const Cast& path, const QueryFilter& filter) {
  const PeriodicCell& cell = population.cell;
  NearestHit nearest{path, filter};
  nearest.offer_planes(population);
  CastGroup<1> lone(population, kernels, search);
  for_each_leg(cell, search, path, nearest.path.reach, [&](const Cast& leg, double from, const Vec3d& shift) {
    std::optional<CastHit> hit;
    lone.add(leg, filter, shift);
    lone.answer(&hit);
    if (hit && !hit->plane) nearest.offer(ShapeHit{from + hit->distance, hit->normal, hit->part}, hit->body);
  });
  std::optional<CastHit> hit = nearest.answer();
  if (hit) hit->point = cell.wrapped(hit->point);
  return hit;
}

}  // namespace throng::detail
