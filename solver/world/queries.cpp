// World: rays, sweeps and overlaps. Each call checks all its queries before it answers any.
#include <algorithm>

#include <throng/world.hpp>

#include "core/float_mode.hpp"
#include "kernels/bodies/integration.hpp"
#include "solver/casts/shape_queries.hpp"
#include "solver/shapes/shape_summary.hpp"
#include "solver/step/simulation.hpp"

namespace throng {
namespace detail {
namespace {

/// From any origin, this passes everything that a step can handle.
constexpr double longest_cast = 1e17;

/// A body as queries see it.
struct Target {
  const BodyTable& bodies;
  std::uint32_t row;

  [[nodiscard]] BodyId id() const { return bodies.id[row]; }
  [[nodiscard]] bool is_ball() const { return bodies.tag[row].kind() == ShapeKind::sphere; }
  [[nodiscard]] const Geometry* geometry() const { return bodies.has_forms() ? bodies.geometry[row] : nullptr; }
  [[nodiscard]] Vec3d position() const { return get(bodies.position, row); }
  [[nodiscard]] Placement place() const {
    return Placement::of(position(), cast<double>(get(bodies.orientation, row)));
  }
  [[nodiscard]] Convex simple_shape() const { return {cast<double>(get(bodies.half, row)), bodies.radius[row]}; }

  [[nodiscard]] std::optional<ShapeHit> hit_by(const Cast& path, const KernelTable& kernels) const {
    if (is_ball()) return cast_at_ball(position(), bodies.radius[row], path);
    const Placement frame = place();
    const Cast local = path.seen_from(frame);
    std::optional<ShapeHit> hit =
        geometry() == nullptr ? cast_at_convex(simple_shape(), local) : cast_at_geometry(*geometry(), local, kernels);
    if (hit) hit->normal = frame.axes.to_world(hit->normal);
    return hit;
  }

  [[nodiscard]] bool touched_by(const PlacedConvex& probe, const KernelTable& kernels) const {
    if (is_ball()) {
      return overlaps_convex({{}, bodies.radius[row]},
                             {probe.shape, {probe.place.position - position(), probe.place.axes}});
    }
    const PlacedConvex local = probe.seen_from(place());
    return geometry() == nullptr ? overlaps_convex(simple_shape(), local)
                                 : overlaps_geometry(*geometry(), local, kernels);
  }
};

bool sees(const QueryFilter& filter, const Plane& plane) { return (plane.definition.filter.layers & filter.mask) != 0; }

// Casts

SphereSweep as_sweep(const Ray& ray) { return {ray.origin, ray.direction, 0, ray.max_distance, ray.filter}; }
SphereSweep as_sweep(const SphereSweep& sweep) { return sweep; }

void check(const Subject& subject, const SphereSweep& sweep) {
  subject.in_range("origin", sweep.origin, -state_limit, state_limit);
  subject.finite("direction", sweep.direction);
  if (sweep.direction == Vec3d{}) subject.fail("direction must not be zero");
  subject.in_range("radius", sweep.radius, 0, greatest_size);
  subject.in_range("max_distance", min(longest_cast, sweep.max_distance), 0, longest_cast);
}

std::optional<CastHit> first_hit(const Simulation& world, const SphereSweep& sweep, QuerySearch& search) {
  const Vec3d way = sweep.direction / largest(abs(sweep.direction));
  Cast path{sweep.origin, way * (1 / length(way)), sweep.radius, min(longest_cast, sweep.max_distance)};
  std::optional<CastHit> first;
  const auto offer = [&](const std::optional<ShapeHit>& hit, BodyId body, std::optional<PlaneId> plane) {
    if (!hit || hit->distance > path.reach) return;
    // No body's id sorts after the one that names none, so a body wins a tie with a plane.
    if (first && hit->distance == first->distance && body >= first->body) return;
    first = {body, plane, hit->distance, {}, hit->normal, hit->part};
    path.reach = hit->distance;
  };
  for (const Plane& plane : world.planes) {
    if (!sees(sweep.filter, plane)) continue;
    offer(cast_at_half_space(plane.definition.normal, plane.definition.offset, path), {}, plane.id);
  }
  search.along(path, sweep.filter.mask, [&](std::uint32_t row) {
    const Target body{world.bodies, row};
    if (body.id() != sweep.filter.ignore) offer(body.hit_by(path, *world.machine.kernels), body.id(), {});
  });
  if (!first) return first;
  if (first->distance > 0) {
    first->point = path.at(first->distance) - first->normal * path.radius;
  } else {
    *first = {first->body, first->plane, 0, path.origin, -path.direction, first->part};
  }
  return first;
}

template <class Query>
void cast_all(const Simulation& world, std::string_view noun, std::span<const Query> queries,
              std::span<std::optional<CastHit>> hits) {
  const StandardFloatMode mode;
  for (std::size_t i = 0; i < queries.size(); ++i) check(Subject(noun, i, i), as_sweep(queries[i]));
  const auto answer = [&](std::size_t i, QuerySearch& search) {
    hits[i] = first_hit(world, as_sweep(queries[i]), search);
  };
  world.query_index.run(
      {world, world.broad_phase.resting(), world.settings, *world.machine.kernels, queries.size(), answer});
}

// Overlaps

void check(const Subject& subject, const OverlapQuery& query) {
  if (is_scenery(std::visit(Summarize{subject}, query.shape).kind)) {
    subject.fail("shape must be convex or a compound, not a mesh or field");
  }
  subject.in_range("position", query.position, -state_limit, state_limit);
  if (query.orientation != Quatd{}) static_cast<void>(subject.rotation("orientation", query.orientation));
}

/// Calls `visit(probe)` for the shape of a checked query, or for each of its parts.
template <class Visit>
void for_each_probe(const OverlapQuery& query, const Visit& visit) {
  const Subject checked("query");
  const ShapeSummary summary = std::visit(Summarize{checked}, query.shape);
  const Placement place = summary.kind == ShapeKind::sphere
                              ? Placement{query.position}
                              : Placement::of(query.position, checked.rotation("orientation", query.orientation));
  if (summary.kind != ShapeKind::compound) {
    visit(PlacedConvex{Convex::of(summary.half, summary.radius, summary.geometry), place});
    return;
  }
  for (const PlacedPart& part : as_compound(*summary.geometry).placed) {
    visit(PlacedConvex{Convex::of(part), place.to_world(placement_of(part))});
  }
}

void list_overlaps(const Simulation& world, const OverlapQuery& query, std::size_t index, QuerySearch& search,
                   std::vector<Overlap>& found) {
  const auto before = static_cast<std::ptrdiff_t>(found.size());
  for_each_probe(query, [&](const PlacedConvex& probe) {
    search.within(probe.region(), query.filter.mask, [&](std::uint32_t row) {
      const Target body{world.bodies, row};
      if (body.id() != query.filter.ignore && body.touched_by(probe, *world.machine.kernels)) {
        found.push_back({index, body.id()});
      }
    });
    for (const Plane& plane : world.planes) {
      const Vec3d& up = plane.definition.normal;
      if (sees(query.filter, plane) && dot(up, probe.support(-up)) - probe.shape.radius <= plane.definition.offset) {
        found.push_back({index, {}, plane.id});
      }
    }
  });
  const std::ranges::subrange own(found.begin() + before, found.end());
  std::ranges::sort(own, {}, [](const Overlap& overlap) {
    return std::uint64_t{overlap.body.index} << 32U | overlap.plane.value_or(PlaneId{}).index;
  });
  found.erase(std::ranges::unique(own).begin(), found.end());
}

std::vector<Overlap> overlap_all(const Simulation& world, std::span<const OverlapQuery> queries) {
  const StandardFloatMode mode;
  for (std::size_t i = 0; i < queries.size(); ++i) check(Subject("query", i, i), queries[i]);
  std::vector<std::vector<Overlap>> lists(QueryIndex::tasks_for(queries.size()));
  const auto answer = [&](std::size_t i, QuerySearch& search) {
    list_overlaps(world, queries[i], i, search, lists[i / tuning::queries_per_task]);
  };
  world.query_index.run(
      {world, world.broad_phase.resting(), world.settings, *world.machine.kernels, queries.size(), answer});
  if (lists.size() == 1) return std::move(lists[0]);
  std::size_t count = 0;
  for (const std::vector<Overlap>& list : lists) count += list.size();
  std::vector<Overlap> found;
  found.reserve(count);
  for (const std::vector<Overlap>& list : lists) found.insert(found.end(), list.begin(), list.end());
  return found;
}

}  // namespace
}  // namespace detail

std::optional<CastHit> World::cast_ray(const Ray& ray) const {
  std::optional<CastHit> hit;
  detail::cast_all<Ray>(*simulation_, "ray", {&ray, 1}, {&hit, 1});
  return hit;
}

std::vector<std::optional<CastHit>> World::cast_rays(std::span<const Ray> rays) const {
  std::vector<std::optional<CastHit>> hits(rays.size());
  detail::cast_all(*simulation_, "ray", rays, hits);
  return hits;
}

std::optional<CastHit> World::sweep_sphere(const SphereSweep& sweep) const {
  std::optional<CastHit> hit;
  detail::cast_all<SphereSweep>(*simulation_, "sweep", {&sweep, 1}, {&hit, 1});
  return hit;
}

std::vector<std::optional<CastHit>> World::sweep_spheres(std::span<const SphereSweep> sweeps) const {
  std::vector<std::optional<CastHit>> hits(sweeps.size());
  detail::cast_all(*simulation_, "sweep", sweeps, hits);
  return hits;
}

std::vector<Overlap> World::overlaps(const OverlapQuery& query) const { return overlaps(std::span(&query, 1)); }

std::vector<Overlap> World::overlaps(std::span<const OverlapQuery> queries) const {
  return detail::overlap_all(*simulation_, queries);
}

}  // namespace throng
