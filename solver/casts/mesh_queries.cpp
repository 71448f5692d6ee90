// Casts at, and overlaps with, the triangles of one mesh, in its own axes.
#include <array>

#include "solver/casts/bvh_traversal.hpp"
#include "solver/casts/shape_cast.hpp"
#include "solver/shapes/mesh_repair.hpp"

namespace throng::detail {
namespace {

/// A triangle in the mesh's own doubles, which neighbours share exactly.
struct Triangle {
  Vec3d a, b, c;

  static Triangle of(const MeshData& mesh, std::uint32_t index) {
    const std::vector<Vec3d>& vertices = mesh.surface.vertices;
    const auto& [a, b, c] = mesh.surface.indices[index];
    return {vertices[a], vertices[b], vertices[c]};
  }

  [[nodiscard]] double extent() const { return largest(max(max(a, b), c) - min(min(a, b), c)); }
  /// The vector from the triangle's nearest point to `point`.
  [[nodiscard]] Vec3d way_to(const Vec3d& point) const { return -nearest_on_triangle(a - point, b - point, c - point); }
  [[nodiscard]] Vec3d support(const Vec3d& direction) const {
    const Vec3d& further = dot(a - b, direction) > 0 ? a : b;
    return dot(further - c, direction) > 0 ? further : c;
  }
};

std::optional<ShapeHit> intersect_triangle(const Triangle& triangle, const Cast& ray) {
  const Vec3d area = cross(triangle.b - triangle.a, triangle.c - triangle.a);
  const double depth = dot(area, triangle.a - ray.origin);
  const double climb = dot(area, ray.direction);
  const double distance = depth == 0 ? 0 : depth / climb;
  if (distance < 0 || distance > ray.reach) return std::nullopt;
  const Vec3d miss = triangle.way_to(ray.at(distance));
  const double allowed = tuning::ray_crack_width * triangle.extent() + ray.rounding_at(distance);
  if (dot(miss, miss) > allowed * allowed) return std::nullopt;
  return ShapeHit{distance, area * (1 / copysign(length(area), -climb))};
}

std::optional<ShapeHit> cast_at_triangle(const Triangle& triangle, const Cast& cast) {
  if (cast.is_ray_for(triangle.extent())) return intersect_triangle(triangle, cast);
  return advance_to_hit([&](const Vec3d& point) { return clearance_of(triangle.way_to(point)); }, cast);
}

bool overlaps_triangle(const Triangle& triangle, const PlacedConvex& probe) {
  if (probe.shape.is_ball()) return length(triangle.way_to(probe.place.position)) <= probe.shape.radius;
  return comes_within(probe, 0, [&](const Vec3d& way) { return triangle.support(way); }, triangle.a);
}

/// Whether the shape stays on one side of the triangle's plane, as it does for most of a floor that it moves over.
bool stays_off_plane(const Triangle& triangle, const ShapeCast& sweep) {
  Vec3d up = clearance_of(cross(triangle.b - triangle.a, triangle.c - triangle.a)).normal;
  if (dot(up, sweep.shape.place.position - triangle.a) < 0) up = -up;
  const double height = dot(up, sweep.shape.support(-up) - triangle.a) - sweep.shape.shape.radius;
  return height + min(dot(up, sweep.direction), 0.0) * sweep.reach > tuning::ray_crack_width * triangle.extent();
}

/// The triangles of a leaf that a cast may touch.
struct Shortlist {
  Pack entries;
  LocalCast cast;
  double shift;
  std::uint32_t lanes;
  Triangle first;  ///< That of the lowest lane, which is mostly the only one.
};

void cast_at_shortlist(MeshCast& job, const MeshLeaf& leaf, const Shortlist& kept) {
  for_each_in_reach(kept.lanes, kept.entries, kept.shift, job.path, [&](int lane) {
    const std::uint32_t index = leaf.triangles[lane];
    const Triangle triangle = lane == __builtin_ctz(kept.lanes) ? kept.first : Triangle::of(*job.mesh, index);
    if (const std::optional<ShapeHit> hit = cast_at_triangle(triangle, job.path)) {
      keep_first({hit->distance, hit->normal, index}, job.first, job.path);
    }
  });
}

/// In stages, each a short loop over all the casts, so that their waits for memory overlap.
void cast_at_leaves(MeshCast* jobs, Traversal* ways, const TraversalList& list, const QueryKernels& kernels) {
  const auto leaf_of = [&](std::uint32_t i) -> const MeshLeaf& { return jobs[i].mesh->leaves[ways[i].item()]; };
  std::array<Shortlist, tuning::casts_per_group> kept;
  TraversalList hopeful;
  const auto origin_of = [&](std::uint32_t i) -> const Vec3d& { return leaf_of(i).origin; };
  for_each_reading_ahead(list, origin_of, [&](std::uint32_t i, const Vec3d& origin) {
    prefetch_each(leaf_of(i).corners, leaf_of(i).normal, leaf_of(i).triangles);
    kept[i].cast.direction = ways[i].local.direction;
    kept[i].shift = ways[i].locate(origin, kept[i].cast);
  });
  for (const std::uint32_t i : list) {
    kept[i].lanes = kernels.cast_at_triangles(leaf_of(i), kept[i].cast, kept[i].entries);
    hopeful.add_if(kept[i].lanes != 0, i);
  }
  for (const std::uint32_t i : hopeful)
    kept[i].first = Triangle::of(*jobs[i].mesh, leaf_of(i).triangles[__builtin_ctz(kept[i].lanes)]);
  for (const std::uint32_t i : hopeful) {
    cast_at_shortlist(jobs[i], leaf_of(i), kept[i]);
    ways[i].reach = jobs[i].path.reach;
  }
}

}  // namespace

void cast_at_meshes(MeshCast* jobs, Traversal* ways, TraversalList list, const QueryKernels& kernels) {
  for (const std::uint32_t i : list) begin_traversal(ways[i], jobs[i].path, jobs[i].mesh->tree);
  for (kernels.advance_to_items(ways, list); list.count > 0; kernels.advance_to_items(ways, list)) {
    cast_at_leaves(jobs, ways, list, kernels);
  }
}

std::optional<ShapeHit> cast_at_mesh(const MeshData& mesh, const Cast& cast, const QueryKernels& kernels) {
  MeshCast job{&mesh, cast};
  Traversal way;
  TraversalList list;
  list.add_if(true, 0);
  cast_at_meshes(&job, &way, list, kernels);
  return job.first;
}

void sweep_at_mesh(const MeshData& mesh, ShapeCast& sweep, const QueryKernels& kernels) {
  Cast ball = sweep.ball();
  Traversal way;
  begin_traversal(way, ball, mesh.tree);
  TraversalList list;
  list.add_if(true, 0);
  for (kernels.advance_to_items(&way, list); list.count > 0; kernels.advance_to_items(&way, list)) {
    const MeshLeaf& leaf = mesh.leaves[way.item()];
    LocalCast local = way.local;
    const double shift = way.locate(leaf.origin, local);
    Pack entries;
    for_each_in_reach(kernels.cast_at_triangles(leaf, local, entries), entries, shift, ball, [&](int lane) {
      const Triangle triangle = Triangle::of(mesh, leaf.triangles[lane]);
      if (stays_off_plane(triangle, sweep)) return;
      sweep.offer(Obstacle::triangle(triangle.a, triangle.b, triangle.c), leaf.triangles[lane]);
      way.reach = ball.reach = sweep.reach;
    });
  }
}

// By the winding number along a ray, which is right for solids that cut into each other too.
bool mesh_encloses(const MeshData& mesh, const Vec3d& point, const QueryKernels& kernels) {
  const Cast ray{point, unlikely_direction / length(unlikely_direction), 0, length(point) + mesh.reach};
  int winding = 0;
  for_each_item_along(mesh.tree, ray, kernels, [&](std::uint32_t item) {
    const MeshLeaf& leaf = mesh.leaves[item];
    for (int lane = 0; lane < leaf.count; ++lane)
      winding += crossing(corners_of(mesh.surface, leaf.triangles[lane], point));
  });
  return winding != 0;
}

bool overlaps_mesh(const MeshData& mesh, const PlacedConvex& probe, const QueryKernels& kernels) {
  const Region region = probe.region();
  return any_item_in(mesh.tree, region, kernels, [&](std::uint32_t item) {
    const MeshLeaf& leaf = mesh.leaves[item];
    return any_lane(kernels.triangles_in(leaf, region.near(leaf.origin)),
                    [&](int lane) { return overlaps_triangle(Triangle::of(mesh, leaf.triangles[lane]), probe); });
  });
}

}  // namespace throng::detail
