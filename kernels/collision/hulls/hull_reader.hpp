// Reads the rows of a different hull for each lane.
#pragma once

#include "core/target.hpp"
#include "kernels/collision/hulls/hull_lanes.hpp"
#include "kernels/collision/pair.hpp"

namespace throng::detail::THRONG_TARGET {

/// Where the group of rows from `first` on begins. A hull that has no such group repeats its last.
[[gnu::always_inline]] inline int group_start(int first, int count) {
  return first < count ? first : (count - 1) / hull_row_group * hull_row_group;
}

/// Calls `visit(index, plane)` for about the first `count` faces, in body axes. A lane with fewer repeats some.
template <class Visit>
[[gnu::always_inline]] inline void for_each_plane(const HullLanes<Floats>& hull, int count, Visit visit) {
  for (int first = 0; first < count; first += hull_row_group) {
    Blank<Array<HullPlane<Floats>, hull_row_group>> group;
    rows_to_lanes<hull_row_group>(
        [&](int lane) { return &hull.rows[lane]->planes[group_start(first, hull.rows[lane]->face_count)].normal.x; },
        reinterpret_cast<Floats*>(&group.item));
    for (int i = 0; i < hull_row_group; ++i) {
      HullPlane<Floats>& plane = group.item[i];
      if (hull.stretched) plane.offset = dot(abs(plane.normal), hull.scale);
      visit(first + i, plane);
    }
  }
}

/// Calls `visit(normal, gap)` for the broad faces of `floor` that the centre of `other`, at `offset`, is in front of.
/// The gap is `never` in lanes that have no such face.
template <class Visit>
[[gnu::always_inline]] inline void for_each_broad_face(const Solid<Floats>& floor, const Solid<Floats>& other,
                                                       const Vec3<Floats>& offset, Visit visit) {
  for_each_plane(*floor.hull, floor.hull->most_broad_faces, [&](int face, const HullPlane<Floats>& plane) {
    const Vec3<Floats> normal = floor.axes.to_world(plane.normal);
    const Floats height = dot(offset, normal) - plane.offset;
    const Bools faces_it = Floats(static_cast<float>(face)) < floor.hull->broad_faces && height >= 0.0F;
    if (!any(faces_it)) return;
    const Floats gap = height - other.hull->extent(other.axes.to_local(-normal)) - other.radius;
    visit(normal, select(faces_it, gap, Floats(never)));
  });
}

}  // namespace throng::detail::THRONG_TARGET
