#include "solver/narrow_phase/meshes/triangle_contacts.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "core/assert.hpp"
#include "soa/lane_access.hpp"
#include "soa/plane_rows.hpp"

namespace throng::detail {
namespace {

template <class T>
std::uint32_t count_of(const Column<T>& items) {
  return static_cast<std::uint32_t>(items.size());
}

std::span<const PairPatch::Point> points_of(const PairPatch& patch) {
  return {patch.points.begin(), static_cast<std::size_t>(patch.count)};
}

}  // namespace

bool TriangleContacts::Triangle::lies_under(const Vec3f& point) const {
  for (int i = 0; i < 3; ++i) {
    const Vec3f side = corners[(i + 1) % 3] - corners[i];
    const Vec3f offset = point - corners[i];
    if (dot(cross(side, offset), normal) <
        -tuning::mesh_test_rounding * largest(abs(side)) * largest(abs(offset) + abs(point)))
      return false;
  }
  return true;
}

Vec3f TriangleContacts::Triangle::onto_boundary(const Vec3f& point, const Vec3f& direction) const {
  Array<Vec3f, 3> sorted = corners;
  for (const int i : {1, 0, 1}) {
    if (dot(sorted[i + 1] - sorted[i], direction) > 0) std::swap(sorted[i], sorted[i + 1]);
  }
  const Vec3f side = sorted[1] - sorted[0];
  if (dot(side, direction) < -tuning::level_edge_slope * length(side)) return sorted[0];
  return sorted[0] + side * clamp(dot(point - sorted[0], side) / max(dot(side, side), tiny * tiny), 0.0F, 1.0F);
}

void TriangleContacts::clear() {
  bodies_.clear();
  triangles_.clear();
  groups_.clear();
  candidates_.clear();
  rows_.clear();
  pairs_.clear();
}

void TriangleContacts::add(const MeshPair& pair, const Job& job) {
  ShapeProxy proxy = ShapeProxy::in_row(pair.input, pair.a, job.kind);
  const LocalSpace::RelativePath path = pair.relative_path();
  const SweptBox bounds = pair.axes.bounds(proxy, path, job.dt);
  proxy.collider.coarse = proxy.collider.fine = {};
  proxy.collider.velocity = pair.axes.to_world(path.travel) / job.dt;
  proxy.collider.margin = path.margin;
  proxy.frame.spin -= pair.owner.frame.spin;
  const Frame<float> axes{pair.axes.to_world({1, 0, 0}), pair.axes.to_world({0, 1, 0}), pair.axes.to_world({0, 0, 1})};
  const Range triangles{count_of(triangles_), 0};
  Body body{proxy, pair.a, pair.b, &pair.mesh(), axes, path.start, path.offset, triangles, {count_of(groups_), 0}};

  for (const std::uint32_t index : job.search.leaves_along(pair.mesh(), bounds)) {
    const MeshLeaf& leaf = pair.mesh().leaves[index];
    const Vec3d origin = leaf.origin - path.start;
    for_each_bit(job.search.kernels.triangles_along(leaf, bounds), [&](int lane) {
      const auto corner = [&](int i) { return origin + cast<double>(get(leaf.corners[i], lane)); };
      const auto placed = [&](int i) { return axes.to_world(cast<float>(corner(i))); };
      const Vec3f normal = get(leaf.normal, lane);
      // In doubles, or a grain would tremble on a triangle as large as a meadow.
      const auto height = static_cast<float>(-dot(cast<double>(normal), corner(0)));
      add_triangle({{{placed(0), placed(1), placed(2)}}, axes.to_world(normal), none}, height, body);
    });
  }
  body.triangles.end = count_of(triangles_);
  body.groups.end = count_of(groups_);
  if (body.triangles.end > body.triangles.first) bodies_.push_back(body);
  if (triangles_.size() >= tuning::most_waiting_triangles) flush(job);
}

void TriangleContacts::add_triangle(Triangle triangle, float height, const Body& body) {
  if (height < 0) {
    std::swap(triangle.corners[1], triangle.corners[2]);
    triangle.normal = -triangle.normal;
  }
  const std::uint32_t tries = std::min(count_of(groups_) - body.groups.first, tuning::most_coplanar_tries);
  const std::span<CoplanarGroup> recent(groups_.end() - tries, tries);
  const auto group = std::ranges::find_if(recent, [&](const CoplanarGroup& other) {
    return largest(abs(other.normal - triangle.normal)) < tuning::coplanar_sine &&
           abs(other.height - abs(height)) < body.proxy.collider.size * tuning::internal_edge_height;
  });
  if (group == recent.end()) {
    groups_.push_back({triangle.normal, abs(height), count_of(bodies_), count_of(triangles_), false, false});
  } else {
    triangle.next = std::exchange(group->first_triangle, count_of(triangles_));
  }
  triangles_.push_back(triangle);
}

void TriangleContacts::flush(const Job& job) {
  collide_planes(job);
  for (const Body& body : bodies_) queue_triangles(body, job);
  collide_triangles(job);

  order_.resize(candidates_.size());
  std::iota(order_.begin(), order_.end(), 0U);
  std::ranges::sort(order_, {}, [&](std::uint32_t i) {
    const Candidate& candidate = candidates_[i];
    return std::tuple(candidate.body, candidate.triangle != none, !candidate.on_face, candidate.patch.nearest_gap(), i);
  });
  for (std::uint32_t *first = order_.begin(), *last = first; first != order_.end(); first = last) {
    const std::uint32_t body = candidates_[*first].body;
    last = std::find_if(first, order_.end(), [&](std::uint32_t i) { return candidates_[i].body != body; });
    merge_patches({first, last}, job);
  }
  clear();
}

/// Collides the pairs of `rows_` that are in `pairs_`, as `for_each_manifold` does, and empties both.
template <class Visit>
void TriangleContacts::collide_queued(ShapeKind kind_b, const Job& job, Visit visit) {
  pairs_.pad();
  const NarrowPhaseInput input = rows_.input(job.dt);
  for_each_manifold(job.kernels.collide_for(job.kind, kind_b), input, pairs_, manifolds_, visit);
  pairs_.clear();
  rows_.clear();
}

void TriangleContacts::collide_planes(const Job& job) {
  for (const Body& body : bodies_) rows_.add(body.proxy);
  for (const CoplanarGroup& group : groups_) {
    const Collider<float> plane = scenery_at({group.normal * -group.height, {}});
    pairs_.add(group.body, rows_.add({ShapeKind::plane, plane, plane_frame({group.normal, {}}), nullptr}));
  }
  collide_queued(ShapeKind::plane, job, [&](std::uint32_t a, std::uint32_t b, const Manifold<Pack>& found, int lane) {
    keep_supported_points(patch_of(bodies_[a].a, bodies_[a].b, found, lane), groups_[b - bodies_.size()], job.dt);
  });
}

/// Makes a candidate of those points of a contact with a group's plane that lie over the group itself.
void TriangleContacts::keep_supported_points(PairPatch patch, CoplanarGroup& group, float dt) {
  const ShapeProxy& body = bodies_[group.body].proxy;
  const Vec3f travel = body.collider.velocity * dt;
  const auto swing = [&](const Vec3f& arm) { return cross(body.frame.spin, arm) * dt; };
  const auto time_of = [&](const PairPatch::Point& point) {
    return max(point.gap, 0.0F) / max(-dot(group.normal, travel + swing(point.arm_a)), tiny);
  };
  float first_time = 1;
  for (const PairPatch::Point& point : points_of(patch)) first_time = min(first_time, time_of(point));

  const auto is_supported = [&](const PairPatch::Point& point) {
    const auto& [arm, gap] = point;
    // Below a crease, a corner that has gone through lies under no triangle. The way to it from the centre still tells.
    if (gap < -patch.size * tuning::piercing_depth && lies_under(group, arm * (group.height / (group.height - gap))))
      return true;
    const bool lands = time_of(point) < 1;
    const float time = lands ? time_of(point) : first_time;
    const Vec3f place = arm + travel * time;
    const Vec3f swung = place + swing(arm) * time;
    const auto on_floor = [&](const Vec3f& near) {
      const float unevenness =
          patch.size * tuning::floor_unevenness + length(near - place) * tuning::floor_unevenness_slope;
      return lies_under(group, near) || floor_goes_on(group, near, unevenness, unevenness);
    };
    if (!lies_under(group, place) && !lies_under(group, swung)) {
      // A corner that slides into a gentle crease is expected to sink a little, and so to pass under it.
      return lands && gap > 0 && lies_under(group, arm + travel) &&
             floor_goes_on(group, place, patch.size, patch.size * tuning::internal_edge_height);
    }
    // A sunk corner also meets the wall under a table's rim, from inside. But the rest of the body is beside that wall.
    const float inward = max(2 * body.collider.margin / patch.size, tuning::least_floor_inset) +
                         max(-gap, 0.0F) / max(group.height, tiny);

    return on_floor(place) && on_floor(swung) && on_floor(place - arm * min(inward, 1.0F));
  };
  const auto dropped = std::ranges::remove_if(patch.points.begin(), patch.points.begin() + patch.count,
                                              [&](const PairPatch::Point& point) { return !is_supported(point); });
  group.near = true;
  group.supports_body = dropped.empty();
  patch.count -= static_cast<int>(dropped.size());
  if (patch.count == 0) return;
  const Vec3f moved = travel * (first_time < 1 ? first_time : 0);
  patch.arms_apart = moved - group.normal * (group.height + dot(group.normal, patch.points[0].arm_a + moved));
  candidates_.push_back({patch, group.body, none, true});
}

bool TriangleContacts::lies_under(const CoplanarGroup& group, const Vec3f& point) const {
  std::uint32_t triangle = group.first_triangle;
  while (triangle != none && !triangles_[triangle].lies_under(point)) triangle = triangles_[triangle].next;
  return triangle != none;
}

/// Whether another part of the same floor passes a point's foot on a group's plane, at most so far above or below it.
bool TriangleContacts::floor_goes_on(const CoplanarGroup& group, const Vec3f& point, float above, float below) {
  const Body& body = bodies_[group.body];
  const Vec3f foot = point - group.normal * (group.height + dot(group.normal, point));
  return std::ranges::any_of(body.triangles.of(triangles_), [&](const Triangle& triangle) {
    const float height = dot(triangle.normal, foot - triangle.corners[0]);
    return height < below && height > -above && dot(triangle.normal, group.normal) > tuning::floor_cosine &&
           triangle.lies_under(foot);
  });
}

void TriangleContacts::list_supports(const Body& body) {
  supports_.clear();
  for (const CoplanarGroup& group : body.groups.of(groups_)) {
    if (group.supports_body) supports_.push_back(group);
  }
}

/// Whether the points all lie on or behind one of the listed supports.
bool TriangleContacts::is_behind_support(std::span<const Vec3f> points, float size) const {
  return std::ranges::any_of(supports_, [&](const CoplanarGroup& group) {
    return std::ranges::all_of(points, [&](const Vec3f& point) {
      return group.height + dot(group.normal, point) < size * tuning::internal_edge_height;
    });
  });
}

void TriangleContacts::queue_triangles(const Body& body, const Job& job) {
  list_supports(body);
  for (const CoplanarGroup& group : body.groups.of(groups_)) {
    if (!group.near || group.supports_body) continue;
    for (std::uint32_t triangle = group.first_triangle; triangle != none; triangle = triangles_[triangle].next) {
      const Array<Vec3f, 3>& corners = triangles_[triangle].corners;
      if (is_behind_support({corners.begin(), 3}, body.proxy.collider.size)) continue;
      THRONG_ASSERT(pairs_.size() < batch_size);
      Waiting& waiting = waiting_[static_cast<int>(pairs_.size())];
      const Vec3f centre = (corners[0] + corners[1] + corners[2]) / 3;
      make_flat_hull({{corners[0] - centre, corners[1] - centre, corners[2] - centre}}, waiting.hull);
      waiting.centre = centre;
      waiting.body = group.body;
      waiting.triangle = triangle;
      const std::uint32_t row = rows_.add(body.proxy);
      const ColliderFrame<float> frame{{}, waiting.hull.half, waiting.hull.reach, {}, 0};
      pairs_.add(row, rows_.add({ShapeKind::hull, scenery_at({centre, {}}), frame, &waiting.hull}));
      if (pairs_.size() == batch_size) collide_triangles(job);
    }
  }
}

void TriangleContacts::collide_triangles(const Job& job) {
  collide_queued(ShapeKind::hull, job,
                 [&](std::uint32_t a, std::uint32_t /*b*/, const Manifold<Pack>& found, int lane) {
                   const Waiting& met = waiting_[static_cast<int>(a / 2)];  // Each pair has two rows.
                   PairPatch patch = patch_of(bodies_[met.body].a, bodies_[met.body].b, found, lane);
                   patch.arms_apart += met.centre;
                   const bool on_face = dot(patch.normal, triangles_[met.triangle].normal) > tuning::same_normal_cosine;
                   candidates_.push_back({patch, met.body, met.triangle, on_face});
                 });
}

/// Whether the place where the body met a lone triangle is on the mesh's outside, and not an internal edge.
bool TriangleContacts::is_exposed(const Candidate& candidate, const Job& job) const {
  const PairPatch& patch = candidate.patch;
  const Body& body = bodies_[candidate.body];
  const Triangle& triangle = triangles_[candidate.triangle];
  Vec3f place = std::ranges::min(points_of(patch), {}, &PairPatch::Point::gap).arm_a + patch.arms_apart;
  place = candidate.on_face ? place - triangle.normal * dot(triangle.normal, place - triangle.corners[0])
                            : triangle.onto_boundary(place, patch.normal);
  const bool from_behind = dot(patch.normal, triangle.normal) < 0 && dot(patch.normal, place) > 0;
  if (from_behind || (!candidate.on_face && is_behind_support({&place, 1}, patch.size))) return false;

  const float noise = largest(abs(triangle.corners[0]) + abs(triangle.corners[1]) + abs(triangle.corners[2])) *
                      tuning::edge_probe_rounding;
  return job.search.normal_agreement(*body.mesh, body.start + cast<double>(body.mesh_axes.to_local(place)),
                                     body.mesh_axes.to_local(patch.normal),
                                     patch.size * tuning::edge_probe_radius + noise) >
         (candidate.on_face ? tuning::floor_cosine : tuning::true_edge_cosine);
}

/// Turns one body's candidates into its patches.
void TriangleContacts::merge_patches(std::span<const std::uint32_t> order, const Job& job) {
  const Body& body = bodies_[candidates_[order[0]].body];
  list_supports(body);
  for (const std::uint32_t index : order) {
    const Candidate& candidate = candidates_[index];
    if (merger_.join(candidate.patch, candidate.on_face ? tuning::parallel_cosine : tuning::rocking_cosine)) continue;
    if (candidate.triangle == none || is_exposed(candidate, job)) merger_.begin_plane(candidate.patch);
  }
  // A doubtful normal is better than none for a body that does hit.
  const PairPatch& nearest = candidates_[order[0]].patch;
  if (merger_.empty() && nearest.least_gap < 0) merger_.begin_plane(nearest);
  const std::size_t first = job.patches.size();
  merger_.finish(body.proxy.collider.margin, job.patches);
  for (std::size_t i = first; i < job.patches.size(); ++i) job.patches[i].arms_apart += body.offset;
}

}  // namespace throng::detail
