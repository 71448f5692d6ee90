#include "solver/casts/convex.hpp"

#include <span>

#include "core/tuning/sweeps.hpp"

namespace throng::detail {
namespace {

RayInterval through_hull(const HullRows& hull, const Cast& ray, RayInterval interval) {
  for (const HullPlane<float>& face : std::span(hull.planes, static_cast<std::size_t>(hull.face_count))) {
    const Vec3d normal = cast<double>(face.normal);
    interval.clip(dot(normal, ray.origin) - double{face.offset}, dot(normal, ray.direction), normal);
    if (!interval.exists()) return interval;
  }
  interval.normal = clearance_of(interval.normal).normal;
  return interval;
}

}  // namespace

Vec3d Convex::support(const Vec3d& direction) const {
  if (hull == nullptr) {
    return {copysign(half.x, direction.x), copysign(half.y, direction.y), copysign(half.z, direction.z)};
  }
  int best = 0;
  double furthest = dot(cast<double>(hull->vertices[0].at), direction);
  for (int i = 1; i < hull->vertex_count; ++i) {
    const double along = dot(cast<double>(hull->vertices[i].at), direction);
    best = along > furthest ? i : best;
    furthest = max(along, furthest);
  }
  return cast<double>(hull->vertices[best].at) * hull_scale;
}

Vec3d Convex::nearest(const Vec3d& point) const {
  if (hull == nullptr) return min(max(point, -half), half);
  return point + gjk_nearest([&](const Vec3d& way) { return support(way) - point; }, -point);
}

double Convex::inner_radius() const {
  if (hull == nullptr) return smallest(half) + radius;
  float least = hull->planes[0].offset;
  for (int i = 1; i < hull->face_count; ++i) least = min(least, hull->planes[i].offset);
  return double{least} * hull_scale + radius;
}

Convex Convex::thinned(double share) const {
  const double depth = share * inner_radius();
  const double scale = 1 - 2 * share;
  if (hull != nullptr) return {half * scale, depth, hull, hull_scale * scale};
  if (smallest(half) > 0) return {half - Vec3d{2, 2, 2} * depth, radius + depth};
  return {half, max(radius - depth, tuning::least_swept_radius)};
}

Region PlacedConvex::region() const {
  const Vec3d core = abs(place.axes).to_world(shape.half);
  return {place.position, core + Vec3d{1, 1, 1} * shape.radius, length(shape.half) + shape.radius};
}

std::optional<ShapeHit> cast_at_ball(const Vec3d& centre, double radius, const Cast& cast) {
  const double reach = radius + cast.radius;
  const Vec3d offset = cast.origin - centre;
  if (dot(offset, offset) <= reach * reach) return ShapeHit{};
  // By way of the line's nearest point, since the textbook's discriminant loses a small ball at a distance.
  const double ahead = -dot(offset, cast.direction);
  const Vec3d aside = offset + cast.direction * ahead;
  const double square = reach * reach - dot(aside, aside);
  if (ahead < 0 || square < 0) return std::nullopt;
  const double half_chord = sqrt(square);
  const Vec3d normal = reach > 0 ? clearance_of(aside - cast.direction * half_chord).normal : -cast.direction;
  return ShapeHit{max(ahead - half_chord, 0.0), normal};
}

std::optional<ShapeHit> cast_at_convex(const Convex& shape, const Cast& cast) {
  if (shape.is_ball()) return cast_at_ball({}, shape.radius, cast);
  Cast grown = cast;
  grown.radius += shape.radius;
  const RayInterval bounds = RayInterval::through_box(shape.half + Vec3d{1, 1, 1} * grown.radius, cast);
  if (!bounds.exists()) return std::nullopt;
  if (shape.radius == 0 && cast.is_ray_for(largest(shape.half))) {
    return (shape.hull == nullptr ? bounds : through_hull(*shape.hull, cast, bounds)).hit();
  }
  return advance_to_hit([&](const Vec3d& point) { return clearance_of(point - shape.nearest(point)); }, grown,
                        bounds.entry);
}

std::optional<ShapeHit> cast_at_half_space(const Vec3d& normal, double offset, const Cast& cast) {
  RayInterval interval{0, cast.reach};
  interval.clip(dot(normal, cast.origin) - offset - cast.radius, dot(normal, cast.direction), normal);
  return interval.hit();
}

bool overlaps_convex(const Convex& shape, const PlacedConvex& probe) {
  const auto within_radii = [reach = shape.radius + probe.shape.radius](const Convex& convex, const Vec3d& centre) {
    const Vec3d gap = centre - convex.nearest(centre);
    return dot(gap, gap) <= reach * reach;
  };
  if (probe.shape.is_ball() && shape.hull == nullptr) return within_radii(shape, probe.place.position);
  if (shape.is_ball() && probe.shape.hull == nullptr) return within_radii(probe.shape, probe.place.to_local(Vec3d{}));
  return comes_within(probe, shape.radius, [&](const Vec3d& way) { return shape.support(way); }, {});
}

}  // namespace throng::detail
