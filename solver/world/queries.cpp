// World: rays, sweeps and overlaps. Each call checks all its queries before it answers any.
// Where ranks share the world, each searches its own bodies, and then all merge what they have found.
#include <algorithm>
#include <functional>
#include <memory>
#include <utility>

#include <throng/world.hpp>

#include "core/float_mode.hpp"
#include "kernels/bodies/integration.hpp"
#include "solver/queries/periodic_cast.hpp"
#include "solver/queries/shape_sweep.hpp"
#include "solver/reports/touched_materials.hpp"
#include "solver/shapes/shape_summary.hpp"
#include "solver/step/simulation.hpp"

namespace throng {
namespace detail {
namespace {

/// From any origin, this passes everything that a step can handle.
constexpr double longest_cast = 1e17;

using Answer = FunctionRef<std::size_t, std::size_t, QuerySearch&>;

/// See `QueryIndex::Call`.
void search_own(const Simulation& world, std::size_t count, Answer answer) {
  QueryIndex::Call call{world, world.broad_phase.resting(), world.settings, *world.machine.kernels, count, answer};
  if (world.spread == nullptr) {
    world.query_index.run(call);
    return;
  }
  world.check_whole();
  const Team& team = world.machine.team;
  team.together([&] {
    if (world.cell.exists())
      call.elsewhere = team.reduce(world.query_index.awake_bounds(call), std::mem_fn(&Aabb<double>::joined));
    world.query_index.run(call);
  });
}

/// Gives each rank the overlaps or penetrations of all, in no order.
template <class Found>
void pool_found(const Team& team, std::vector<Found>& found) {
  if (!team.leads()) std::erase_if(found, [](const Found& one) { return one.plane.has_value(); });
  team.pool(found);
}

/// Gives each rank the first hits of all. `touches` are the distances that decide, if those of the hits do not.
void keep_first_hits(const Team& team, std::span<std::optional<CastHit>> hits, std::span<double> touches = {}) {
  struct Offer {
    std::size_t query;
    double touch;
    CastHit hit;
  };
  const auto touch_of = [&](std::size_t query) { return touches.empty() ? hits[query]->distance : touches[query]; };
  std::vector<Offer> offers;
  for (std::size_t i = 0; i < hits.size(); ++i) {
    // Every rank has tried the planes.
    if (hits[i] && !hits[i]->plane) offers.push_back({i, touch_of(i), *hits[i]});
  }
  team.pool(offers);
  for (const auto& [query, touch, hit] : offers) {
    if (hits[query] && std::pair(touch_of(query), hits[query]->body) <= std::pair(touch, hit.body)) continue;
    hits[query] = hit;
    if (!touches.empty()) touches[query] = touch;
  }
}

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

Cast path_of(const SphereSweep& sweep) {
  const Vec3d way = sweep.direction / largest(abs(sweep.direction));
  return {sweep.origin, way * (1 / length(way)), sweep.radius, min(longest_cast, sweep.max_distance)};
}

template <std::size_t Size, class Query>
void cast_in_groups(CastGroup<Size>& group, std::span<const Query> queries, std::optional<CastHit>* hits) {
  for (std::size_t first = 0; first < queries.size(); first += Size) {
    for (const Query& query : queries.subspan(first, std::min(Size, queries.size() - first))) {
      group.add(path_of(as_sweep(query)), query.filter);
    }
    group.answer(hits + first);
  }
}

template <class Query>
void cast_all(const Simulation& world, std::string_view noun, std::span<const Query> queries,
              std::span<std::optional<CastHit>> hits) {
  const StandardFloatMode mode;
  for (std::size_t i = 0; i < queries.size(); ++i) check(Subject(noun, i, i), as_sweep(queries[i]));
  const auto find = [&](std::size_t first, std::size_t count, QuerySearch& search) {
    const KernelTable& kernels = *world.machine.kernels;
    if (world.cell.exists()) {
      for (std::size_t i = first; i < first + count; ++i)
        hits[i] = cast_through_cells(world, kernels, search, path_of(as_sweep(queries[i])), queries[i].filter);
      return;
    }
    if (count == 1) {
      CastGroup<1> lone(world, kernels, search);
      cast_in_groups(lone, queries.subspan(first, 1), &hits[first]);
      return;
    }
    // It is too large for the stack of a fibre.
    const auto group = std::make_unique<CastGroup<tuning::casts_per_group>>(world, kernels, search);
    cast_in_groups(*group, queries.subspan(first, count), &hits[first]);
  };
  const auto answer = [&](std::size_t first, std::size_t count, QuerySearch& search) {
    find(first, count, search);
    name_materials(world, hits.subspan(first, count));
  };
  search_own(world, queries.size(), answer);
  if (world.spread != nullptr) keep_first_hits(world.machine.team, hits);
}

// Overlaps

/// For an `OverlapQuery` or a `ShapeSweep`.
void check_placed_shape(const Subject& subject, const auto& query) {
  if (is_scenery(std::visit(Summarize{subject}, query.shape).kind)) {
    subject.fail("shape must be convex or a compound, not a mesh or field");
  }
  subject.in_range("position", query.position, -state_limit, state_limit);
  if (query.orientation != Quatd{}) static_cast<void>(subject.rotation("orientation", query.orientation));
}

PlacedShape placed_shape_of(const auto& query) {
  const Subject checked("query");
  const ShapeSummary summary = std::visit(Summarize{checked}, query.shape);
  const Placement place = summary.kind == ShapeKind::sphere
                              ? Placement{query.position}
                              : Placement::of(query.position, checked.rotation("orientation", query.orientation));
  return {summary.half, summary.radius, summary.geometry, place};
}

/// Calls `visit(body, image)` for each body that a probe, or a periodic image of it, may touch.
template <class Visit>
void for_each_body_near(const Simulation& world, PlacedConvex probe, const QueryFilter& filter, QuerySearch& search,
                        const Visit& visit) {
  const auto search_at = [&](const Vec3d& shift) {
    search.within(probe.region(), filter.mask, [&](std::uint32_t row) {
      QueryTarget body{};
      body.read(world.bodies, row);
      if (body.id != filter.ignore && world.cell.repeats(world.bodies, row, shift)) visit(body, probe);
    });
  };
  if (!world.cell.exists()) return search_at({});
  const Aabb<double> crowd = search.bounds();
  const Vec3d centre = world.cell.wrapped(probe.place.position);
  const Vec3d half = probe.region().half;
  for (const Vec3d& shift : world.cell.shifts_within(half)) {
    probe.place.position = centre + shift;
    if (crowd.overlaps(Aabb<double>::around(probe.place.position, half))) search_at(shift);
  }
}

/// Bodies before planes, and then by index.
constexpr auto body_then_plane = [](const auto& found) {
  return std::uint64_t{found.body.index} << 32U | found.plane.value_or(PlaneId{}).index;
};

void list_overlaps(const Simulation& world, const OverlapQuery& query, std::size_t index, QuerySearch& search,
                   std::vector<Overlap>& found) {
  const auto before = static_cast<std::ptrdiff_t>(found.size());
  placed_shape_of(query).for_each_convex([&](const PlacedConvex& probe) {
    for_each_body_near(world, probe, query.filter, search, [&](const QueryTarget& body, const PlacedConvex& image) {
      if (body.touched_by(image, *world.machine.kernels)) found.push_back({index, body.id});
    });
    for (const Plane& plane : world.planes) {
      const Vec3d& up = plane.definition.normal;
      if (sees(query.filter, plane) && dot(up, probe.support(-up)) - probe.shape.radius <= plane.definition.offset) {
        found.push_back({index, {}, plane.id});
      }
    }
  });
  const std::ranges::subrange own(found.begin() + before, found.end());
  std::ranges::sort(own, {}, body_then_plane);
  found.erase(std::ranges::unique(own).begin(), found.end());
}

std::vector<Overlap> overlap_own(const Simulation& world, std::span<const OverlapQuery> queries) {
  const StandardFloatMode mode;
  for (std::size_t i = 0; i < queries.size(); ++i) check_placed_shape(Subject("query", i, i), queries[i]);
  std::vector<std::vector<Overlap>> lists(QueryIndex::tasks_for(queries.size()));
  const auto answer = [&](std::size_t first, std::size_t count, QuerySearch& search) {
    for (std::size_t i = first; i < first + count; ++i)
      list_overlaps(world, queries[i], i, search, lists[first / tuning::queries_per_task]);
  };
  search_own(world, queries.size(), answer);
  if (lists.size() == 1) return std::move(lists[0]);
  std::size_t count = 0;
  for (const std::vector<Overlap>& list : lists) count += list.size();
  std::vector<Overlap> found;
  found.reserve(count);
  for (const std::vector<Overlap>& list : lists) found.insert(found.end(), list.begin(), list.end());
  return found;
}

std::vector<Overlap> overlap_all(const Simulation& world, std::span<const OverlapQuery> queries) {
  std::vector<Overlap> found = overlap_own(world, queries);
  if (world.spread == nullptr) return found;
  pool_found(world.machine.team, found);
  std::ranges::sort(found, {}, [](const Overlap& one) { return std::pair(one.query, body_then_plane(one)); });
  return found;
}

/// One entry for each part of the query's shape and each thing that it reaches into.
void list_penetrations(const Simulation& world, const OverlapQuery& query, QuerySearch& search,
                       std::vector<Penetration>& found) {
  const auto add = [&](const std::optional<ShapeTouch>& touch, BodyId body, std::optional<PlaneId> plane) {
    if (!touch || touch->distance >= 0) return;
    found.push_back({body, plane, -touch->distance, world.cell.wrapped(touch->point), touch->normal, touch->part});
  };
  placed_shape_of(query).for_each_convex([&](const PlacedConvex& probe) {
    for_each_body_near(world, probe, query.filter, search, [&](const QueryTarget& body, const PlacedConvex& image) {
      add(body.shape().swept_by({image}, *world.machine.kernels), body.id, {});
    });
    for (const Plane& plane : world.planes) {
      ShapeCast still{probe};
      if (sees(query.filter, plane)) still.offer_half_space(plane.definition.normal, plane.definition.offset);
      add(still.first, {}, plane.id);
    }
  });
}

std::vector<Penetration> deepest_penetrations(const Simulation& world, const OverlapQuery& query) {
  const StandardFloatMode mode;
  check_placed_shape(Subject("query", 0, 0), query);
  std::vector<Penetration> found;
  const auto answer = [&](std::size_t /*first*/, std::size_t /*count*/, QuerySearch& search) {
    list_penetrations(world, query, search, found);
  };
  search_own(world, 1, answer);
  if (world.spread != nullptr) pool_found(world.machine.team, found);
  std::ranges::stable_sort(found, {},
                           [](const Penetration& one) { return std::pair(body_then_plane(one), -one.depth); });
  found.erase(std::ranges::unique(found, {}, body_then_plane).begin(), found.end());
  std::ranges::stable_sort(found, std::greater(), &Penetration::depth);
  return found;
}

// Shape sweeps

SphereSweep line_of(const ShapeSweep& sweep) { return {sweep.position, sweep.direction, 0, sweep.max_distance}; }

void sweep_all(const Simulation& world, std::span<const ShapeSweep> sweeps, std::span<std::optional<CastHit>> hits) {
  const StandardFloatMode mode;
  for (std::size_t i = 0; i < sweeps.size(); ++i) {
    const Subject subject("sweep", i, i);
    check_placed_shape(subject, sweeps[i]);
    check(subject, line_of(sweeps[i]));
    subject.in_range("skin", sweeps[i].skin, 0, greatest_size);
  }
  std::vector<double> touches(world.spread == nullptr ? 0 : sweeps.size());
  const auto answer = [&](std::size_t first, std::size_t count, QuerySearch& search) {
    for (std::size_t i = first; i < first + count; ++i) {
      const Cast line = path_of(line_of(sweeps[i]));
      const SweptHit swept = sweep_through_world(
          world, *world.machine.kernels, search,
          {placed_shape_of(sweeps[i]), line.direction, line.reach, sweeps[i].skin, sweeps[i].filter});
      hits[i] = swept.hit;
      if (!touches.empty()) touches[i] = swept.touch;
    }
    name_materials(world, hits.subspan(first, count));
  };
  search_own(world, sweeps.size(), answer);
  if (world.spread != nullptr) keep_first_hits(world.machine.team, hits, touches);
  for (std::size_t i = 0; i < sweeps.size(); ++i) {
    if (hits[i] && hits[i]->distance > sweeps[i].max_distance) hits[i].reset();
  }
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

std::optional<CastHit> World::sweep_shape(const ShapeSweep& sweep) const {
  std::optional<CastHit> hit;
  detail::sweep_all(*simulation_, {&sweep, 1}, {&hit, 1});
  return hit;
}

std::vector<std::optional<CastHit>> World::sweep_shapes(std::span<const ShapeSweep> sweeps) const {
  std::vector<std::optional<CastHit>> hits(sweeps.size());
  detail::sweep_all(*simulation_, sweeps, hits);
  return hits;
}

std::vector<Penetration> World::penetrations(const OverlapQuery& query) const {
  return detail::deepest_penetrations(*simulation_, query);
}

std::vector<Overlap> World::overlaps(const OverlapQuery& query) const { return overlaps(std::span(&query, 1)); }

std::vector<Overlap> World::overlaps(std::span<const OverlapQuery> queries) const {
  return detail::overlap_all(*simulation_, queries);
}

}  // namespace throng
