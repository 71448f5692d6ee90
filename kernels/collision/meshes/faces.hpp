// A body's vertices against the faces of triangles, with one triangle in each lane.
#pragma once

#include "kernels/collision/meshes/near_points.hpp"
#include "kernels/common/contact_math.hpp"

namespace throng::detail::THRONG_TARGET {

/// A register's worth of triangles, as the body sees them.
struct Faces {
  Vec3<Floats> normal;  ///< Towards the body.
  Floats height;        ///< Of the body's centre.
  Floats lowest;        ///< The least gap of any vertex.
  Floats range;         ///< The greatest that counts.
  Bools near;
  Array<Bools, 3> ridges;
  Array<HullPlane<Floats>, 3> sides;  ///< They face inward, and lie a little outside.

  [[nodiscard]] Bools lie_under(const Vec3<Floats>& start, const Vec3<Floats>& end) const {
    const auto inside = [&](const HullPlane<Floats>& side) {
      return max(dot(side.normal, start), dot(side.normal, end)) >= side.offset;
    };
    return inside(sides[0]) && inside(sides[1]) && inside(sides[2]);
  }
};

inline MovingVertex<Floats> vertex_at(const MovingVertex<Pack>* vertices, int index) {
  const MovingVertex<Pack>& block = vertices[index / block_size];
  return {broadcast(lane_of(block.at, index % block_size)), broadcast(lane_of(block.travel, index % block_size))};
}

inline void look_at(const TriangleBlock& triangles, int lane, int count, const MovingSolid& solid,
                    const MovingVertex<Pack>* vertices, Faces& faces) {
  // The spare lanes may hold anything.
  const Bools used = lane_numbers(lane) < static_cast<float>(count);
  const Vec3<Floats> front = load(triangles.normal, lane);
  const Floats side = copysign(Floats(1), load(triangles.height, lane));
  faces.normal = front * side;
  faces.height = abs(load(triangles.height, lane));
  Floats lowest = never;
  for (int i = 0; i < solid.core.rows->vertex_count; ++i)
    lowest = min(dot(faces.normal, vertex_at(vertices, i).at), lowest);
  faces.lowest = lowest + (faces.height - solid.radius);
  faces.range = greatest_gap(solid, -dot(faces.normal, broadcast(solid.travel)));
  faces.near = used && faces.lowest < faces.range;

#pragma GCC unroll 3
  for (int k = 0; k < 3; ++k) {
    const Floats fold = load(triangles.folds[k], lane);
    faces.ridges[k] = faces.near && (fold == side || fold == MeshLeaf::open_side);
    const Vec3<Floats> from = load(triangles.corners[k], lane);
    const Vec3<Floats> across = cross(front, load(triangles.corners[(k + 1) % 3], lane) - from);
    const Vec3<Floats> inward = across * (1.0F / max(length(across), Floats(tiny)));
    const Floats allowance = solid.size * tuning::clipping_allowance + largest(abs(from)) * tuning::mesh_test_rounding;
    // A corner that has sunk into the floor passes under the foot of a wall, and must still meet it.
    const Floats foot =
        select(fold == -side || fold == MeshLeaf::open_side, Floats(solid.radius > 0 ? 0 : solid.sink), Floats(0));
    faces.sides[k] = {inward, dot(inward, from) - (allowance + foot)};
  }
}

/// A ball that slides a little sunk meets the edge of the next floor some way before its centre is over that, and
/// touches the edge of the last for some way after. This lengthens the path of its centre by both.
inline void allow_for_sinking(const MovingSolid& solid, const Vec3<Floats>& normal, Floats gap, Vec3<Floats>& start,
                              Vec3<Floats>& end) {
  const Vec3<Floats> slide = tangential(broadcast(solid.travel), normal);
  const Floats distance = length(slide);
  const Floats flush = solid.size * tuning::internal_edge_height;
  const Vec3<Floats> way = slide * select(abs(gap) < flush && distance > solid.size * tuning::least_slide,
                                          1.0F / max(distance, Floats(tiny)), Floats(0));
  start -= way * sqrt(2 * solid.radius * max(-gap, Floats(0)));
  end += way * sqrt(2 * solid.radius * flush);
}

inline void touch_faces(const Faces& faces, const TriangleBlock& triangles, int lane, const MovingSolid& solid,
                        const MovingVertex<Floats>& vertex, MeshPoint*& points) {
  const Floats height = dot(faces.normal, vertex.at) + faces.height;
  const Floats gap = dot(faces.normal, vertex.at) + (faces.height - solid.radius);
  const Bools near = faces.near && gap < faces.range;
  if (!any(near)) return;

  // A vertex that has gone through belongs to the triangle that the way to it from the centre pierces. Any other whose
  // plane it is behind, it has passed by.
  const Vec3<Floats> pierced =
      vertex.at * (faces.height + tiny) * (1.0F / (faces.height + tiny - min(height, Floats(0))));
  const Floats closing = -dot(faces.normal, vertex.travel);
  const auto [first, last] = flush_times(solid, gap, closing);
  Vec3<Floats> start = pierced + vertex.travel * first;
  Vec3<Floats> end = pierced + vertex.travel * last;
  if (solid.radius > 0) allow_for_sinking(solid, faces.normal, gap, start, end);
  const Bools over = near && faces.lie_under(start, end);
  if (!any(over)) return;

  const Vec3<Floats> foot = vertex.at + vertex.travel * first - faces.normal * (height - closing * first);
  const auto corners = [&](int i) {
    const auto& [a, b, c] = triangles.corners.items;
    return Array<Vec3f, 3>{{lane_of(a, lane + i), lane_of(b, lane + i), lane_of(c, lane + i)}};
  };
  const auto triangle = [&](int i) { return triangles.triangles[lane + i]; };
  write_points({vertex.at, foot, faces.normal, gap, closing}, over,
               gap < faces.lowest + solid.size * tuning::internal_edge_height, true, corners, triangle, points);
}

}  // namespace throng::detail::THRONG_TARGET
