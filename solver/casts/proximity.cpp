#include "solver/casts/proximity.hpp"

#include <algorithm>
#include <cstddef>

#include "solver/casts/expanding_polytope.hpp"

namespace throng::detail {
namespace {

Vec3d cone_support(const ConeSize<double>& size, const Vec3d& direction) {
  const auto [across, outward] = clearance_of({direction.x, 0, direction.z});
  const double end = copysign(1.0, size.flare * across + size.half_length * direction.y);
  return outward * (size.mid_radius + size.flare * end) + Vec3d{0, size.half_length * end, 0};
}

/// What rounding may add to a point of the Minkowski difference.
double difference_noise(const PlacedConvex& shape, const Obstacle& obstacle) {
  const auto extent = [](const PlacedConvex& own) { return largest(abs(own.place.position) + abs(own.shape.half)); };
  return tuning::overlap_rounding * max(extent(shape), extent(obstacle.solid));
}

/// The shares of a simplex's corners in its nearest point.
std::array<double, 3> barycentric(const Simplex& simplex) {
  const auto& [a, b, c] = simplex.corners;
  const Vec3d& point = simplex.nearest;
  if (simplex.count == 2) {
    const double share = dot(point - a, b - a) / dot(b - a, b - a);
    return {1 - share, share, 0};
  }
  if (simplex.count != 3) return {1, 0, 0};
  const Vec3d area = cross(b - a, c - a);
  const double of_b = dot(area, cross(point - a, c - a)) / dot(area, area);
  const double of_c = dot(area, cross(b - a, point - a)) / dot(area, area);
  return {1 - of_b - of_c, of_b, of_c};
}

/// The point of the obstacle's core that is nearest to the shape's. The two must be apart.
Vec3d witness_on(const Obstacle& obstacle, const PlacedConvex& shape) {
  struct Corner {
    Vec3d difference, on_obstacle;
  };
  std::array<Corner, tuning::most_query_gjk_rounds + 1> seen;
  std::size_t count = 0;
  const auto support = [&](const Vec3d& way) {
    const Vec3d own = obstacle.support(-way);
    seen[count] = {shape.support(way) - own, own};
    return seen[count++].difference;
  };
  const Simplex simplex = gjk_simplex(support, shape.place.position - obstacle.solid.place.position);
  if (simplex.count == 4) return seen[0].on_obstacle;
  const std::array<double, 3> shares = barycentric(simplex);
  Vec3d point;
  for (std::size_t i = 0; i < static_cast<std::size_t>(simplex.count); ++i)
    point += std::ranges::find(seen, simplex.corners[i], &Corner::difference)->on_obstacle * shares[i];
  return point;
}

}  // namespace

Vec3d Obstacle::support(const Vec3d& direction) const {
  if (kind == Kind::solid) return solid.support(direction);
  if (kind == Kind::cone) {
    const Placement& place = solid.place;
    return place.to_world(cone_support(size_as<ConeSize>(solid.shape.half), place.axes.to_local(direction)));
  }
  const auto& [a, b, c] = corners;
  const Vec3d& further = dot(a - b, direction) > 0 ? a : b;
  return dot(further - c, direction) > 0 ? further : c;
}

Clearance core_clearance(const PlacedConvex& shape, const Obstacle& obstacle) {
  const Clearance apart =
      clearance_of(gjk_nearest([&](const Vec3d& way) { return shape.support(way) - obstacle.support(-way); },
                               shape.place.position - obstacle.solid.place.position));
  return apart.distance > difference_noise(shape, obstacle) ? apart : Clearance{};
}

Proximity proximity_of(const PlacedConvex& shape, const Obstacle& obstacle) {
  Clearance cores = core_clearance(shape, obstacle);
  PlacedConvex outside = shape;
  if (cores.distance == 0) {
    const double noise = difference_noise(shape, obstacle);
    const Clearance exit = nearest_exit(
        [&](const Vec3d& way, Vec3d& corner) { corner = shape.support(way) - obstacle.support(-way); }, noise);
    cores = {-exit.distance, -exit.normal};
    // Just outside, the nearest point is the one that it touched last.
    outside.place.position += cores.normal * (exit.distance + 1e6 * noise);
  }
  const double radius = obstacle.solid.shape.radius;
  return {cores.distance - shape.shape.radius - radius, cores.normal,
          witness_on(obstacle, outside) + cores.normal * radius};
}

}  // namespace throng::detail
