#include "solver/io/recording/tessellation.hpp"

#include <cmath>
#include <numbers>
#include <utility>

#include "core/algebra.hpp"

namespace throng::io::recording {
namespace {

/// The part of a convex polygon where dot(normal, x) >= offset.
std::vector<Vec3d> clipped(const std::vector<Vec3d>& polygon, const Vec3d& normal, double offset) {
  std::vector<Vec3d> kept;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Vec3d& from = polygon[i];
    const Vec3d& to = polygon[(i + 1) % polygon.size()];
    const double from_height = dot(normal, from) - offset;
    const double to_height = dot(normal, to) - offset;
    if (from_height >= 0) kept.push_back(from);
    if (from_height * to_height < 0) kept.push_back(from + (to - from) * (from_height / (from_height - to_height)));
  }
  return kept;
}

}  // namespace

void append_placed(Triangles& all, const Triangles& surface, const Vec3d& scale, const Vec3d& position,
                   const Quatd& orientation) {
  const auto first = static_cast<std::uint32_t>(all.vertices.size());
  for (const Vec3d& vertex : surface.vertices) {
    all.vertices.push_back(position + rotate(orientation, detail::times(vertex, scale)));
  }
  for (const auto& [a, b, c] : surface.indices) all.indices.push_back({first + a, first + b, first + c});
}

Triangles surface_of(const Box& box) {
  const auto [x, y, z] = box.half_extents;
  return {{{-x, -y, -z}, {x, -y, -z}, {-x, y, -z}, {x, y, -z}, {-x, -y, z}, {x, -y, z}, {-x, y, z}, {x, y, z}},
          {{0, 2, 3},
           {0, 3, 1},
           {4, 5, 7},
           {4, 7, 6},
           {0, 1, 5},
           {0, 5, 4},
           {2, 6, 7},
           {2, 7, 3},
           {0, 4, 6},
           {0, 6, 2},
           {1, 3, 7},
           {1, 7, 5}}};
}

Triangles surface_of(const Capsule& capsule) {
  constexpr std::uint32_t around = 12;
  constexpr int rings_in_cap = 3;
  constexpr double angle = 2 * std::numbers::pi / around;
  Triangles surface;
  const auto add_ring = [&](int latitude, double centre) {
    const double radius = capsule.radius * std::cos(latitude * angle);
    const double y = centre + capsule.radius * std::sin(latitude * angle);
    for (std::uint32_t i = 0; i < around; ++i) {
      surface.vertices.push_back({radius * std::sin(i * angle), y, radius * std::cos(i * angle)});
    }
  };
  for (int ring = 1 - rings_in_cap; ring <= 0; ++ring) add_ring(ring, -capsule.half_length);
  for (int ring = capsule.half_length > 0 ? 0 : 1; ring < rings_in_cap; ++ring) add_ring(ring, capsule.half_length);

  const auto bottom = static_cast<std::uint32_t>(surface.vertices.size());
  const std::uint32_t top = bottom + 1;
  surface.vertices.push_back({0, -capsule.half_length - capsule.radius, 0});
  surface.vertices.push_back({0, capsule.half_length + capsule.radius, 0});
  for (std::uint32_t here = 0; here < bottom; ++here) {
    const std::uint32_t next = here - here % around + (here + 1) % around;
    if (here < around) surface.indices.push_back({bottom, next, here});
    if (here + around < bottom) {
      surface.indices.push_back({here, next, next + around});
      surface.indices.push_back({here, next + around, here + around});
    } else {
      surface.indices.push_back({here, next, top});
    }
  }
  return surface;
}

Triangles surface_of(const Sphere& sphere) { return surface_of(Capsule{sphere.radius, 0}); }

Triangles surface_of(const Compound& compound) {
  Triangles all;
  for (const Part& part : compound.parts()) {
    append_placed(all, std::visit([](const auto& shape) { return surface_of(shape); }, part.shape), {1, 1, 1},
                  part.position - compound.mass_properties().centre, part.orientation);
  }
  return all;
}

Triangles surface_of(const PlaneDefinition& plane, std::span<const PlaneDefinition> planes, const AxisBox& region) {
  const Vec3d& normal = plane.normal;
  const Vec3d across = cross(std::abs(normal.y) < 0.9 ? Vec3d{0, 1, 0} : Vec3d{0, 0, 1}, normal);
  const auto to_edge = [&](const Vec3d& way) { return way * (dot(detail::abs(way), region.half()) / dot(way, way)); };
  const Vec3d u = to_edge(across);
  const Vec3d v = to_edge(cross(normal, across));
  const Vec3d centre = region.centre() - normal * (dot(normal, region.centre()) - plane.offset);

  Triangles surface{{centre - u - v, centre + u - v, centre + u + v, centre - u + v}, {}};
  for (const PlaneDefinition& other : planes) {
    // Rounding would let a plane cut itself, or its twin.
    if (detail::length(cross(normal, other.normal)) < 1e-9) continue;
    surface.vertices = clipped(surface.vertices, other.normal, other.offset);
  }
  if (surface.vertices.size() < 3) return {};
  for (std::uint32_t i = 2; i < surface.vertices.size(); ++i) surface.indices.push_back({0, i - 1, i});
  return surface;
}

}  // namespace throng::io::recording
