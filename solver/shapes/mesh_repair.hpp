// Mends surfaces as programs export them.
#pragma once

#include <string>

#include <throng/shared_shape.hpp>

#include "core/aabb.hpp"

namespace throng::detail {

inline std::array<Vec3d, 3> corners_of(const Triangles& surface, std::uint32_t triangle, const Vec3d& origin = {}) {
  const auto& [a, b, c] = surface.indices[triangle];
  return {surface.vertices[a] - origin, surface.vertices[b] - origin, surface.vertices[c] - origin};
}

/// No model is likely to have an edge or a face along it.
inline constexpr Vec3d unlikely_direction{0.5377, 0.8317, 0.1393};

/// 1 if the ray from the origin in that direction leaves through the triangle's front, -1 if it enters, and else 0.
inline int crossing(const std::array<Vec3d, 3>& corners) {
  const auto& [a, b, c] = corners;
  const Vec3d& ray = unlikely_direction;
  const double side = dot(a, cross(b, c));
  const bool hits = smallest(Vec3d{dot(ray, cross(a, b)), dot(ray, cross(b, c)), dot(ray, cross(c, a))} * side) > 0;
  return hits ? (side > 0 ? 1 : -1) : 0;
}

Aabb<double> bounds_of(const Triangles& surface);

inline constexpr std::uint32_t no_twin = UINT32_MAX;

/// Side k of triangle t has the number 3t + k. For each, the other side along its edge, unless there is not just one.
std::vector<std::uint32_t> twin_sides(const Triangles& surface);

struct Mended {
  Triangles surface;
  std::vector<std::uint32_t> sources;  ///< By triangle: the first of those that were given that it stands for.
  bool closed;
};

/// Welds a surface, and winds it outward if it is closed. A closed one may have cracks that only rounding keeps open,
/// as along the seam of a turned part. It may also be solids that share faces. Each triangle of such a face is then
/// there twice in a row, back to back, so that it is still a wall and adds no volume.
Mended mend(const Triangles& surface);

/// Whether this triangle of a mended surface lies between two of its solids.
bool is_inner_face(const Triangles& surface, std::size_t triangle);

/// Says where a mended surface that is not closed fails to be.
std::string why_open(const Triangles& surface);

}  // namespace throng::detail
