#include "solver/narrow_phase/meshes/mesh_contacts.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "kernels/collision/pair.hpp"
#include "kernels/common/contact_laws.hpp"
#include "soa/unit_hulls.hpp"

namespace throng::detail {
namespace {

Relief relief_on_mesh(const MeshPoint& point, const MeshPoint& support, const MovingSolid& solid, float low_edge) {
  const float highest = solid.size * tuning::internal_edge_height;
  const bool steep = dot(point.normal, support.normal) < tuning::floor_cosine;
  // A face that slopes gently up is a way on, and no bump.
  const float allowed = steep           ? highest + max(-support.gap, 0.0F)
                        : point.on_face ? highest / tuning::edge_travel_ratio
                                        : low_edge;
  const auto slack = [&](const Vec3f& offset) { return allowed + largest(abs(offset)) * tuning::coplanar_sine; };
  float rise = -never;
  for (const Vec3f& corner : point.outline) {
    const Vec3f offset = corner - support.point;
    rise = max(dot(offset, support.normal) - slack(offset), rise);
  }
  if (rise > 0) return Relief::rises;
  if (steep || largest(abs(point.core - support.core)) < solid.size * tuning::point_resolution) return Relief::hidden;
  const Vec3f offset = point.point - support.point;
  return dot(offset, support.normal) > -slack(offset) ? Relief::flush : Relief::lower;
}

void lay_on_floor(MeshPoint& point, const MeshPoint& support, const MovingSolid& solid) {
  point.normal = support.normal;
  point.gap = support.gap + dot(support.normal, point.core - support.core);
  point.closing = support.closing - dot(support.normal, cross(solid.turn, point.core - support.core));
}

/// A patch keeps its normal for the step, so a body that a turning wall carries round would go straight on, into the
/// wall. This moves the wall's arm ahead, to where its speed along the normal is the mean of the step.
void follow_turning(PairPatch& patch, const NarrowPhaseInput& input) {
  const Vec3f ahead = cross(patch.normal, input.frames[patch.b].spin);
  if (dot(ahead, ahead) < tiny * tiny) return;
  const Vec3f velocity = input.colliders[patch.a].velocity - input.colliders[patch.b].velocity;
  // Only as far as the body moves with the wall.
  const float wall = dot(ahead, cross(input.frames[patch.b].spin, patch.points[0].arm_a + patch.arms_apart));
  const float gain = clamp(dot(ahead, velocity), min(wall, 0.0F), max(wall, 0.0F)) * (0.5F * input.dt);
  patch.arms_apart += ahead * (gain / dot(ahead, ahead));
  patch.least_gap -= max(gain, 0.0F) * input.dt;
}

}  // namespace

struct MeshContacts::Pairing {
  const NarrowPhaseInput& input;
  const MeshKernels& kernels;
  const ShapeProxy& mesh;
  const LocalSpace& axes;
  std::uint32_t a, b;
  ShapeProxy body;
  LocalSpace::RelativePath path;
};

void MeshContacts::find(ShapeKind kind, const NarrowPhaseInput& input, const PairList& pairs,
                        const KernelTable& kernels, Column<PairPatch>& patches) {
  const std::size_t first = patches.size();
  core_.forget();
  for (std::size_t i = 0; i < pairs.size();) {
    const std::uint32_t mesh_row = pairs.b(i);
    const ShapeProxy mesh = ShapeProxy::in_row(input, mesh_row, ShapeKind::mesh);
    const LocalSpace axes(mesh);
    for (; i < pairs.size() && pairs.b(i) == mesh_row; ++i) {
      const Collider<float>& body = input.colliders[pairs.a(i)];
      Pairing pair{input,
                   kernels.meshes,
                   mesh,
                   axes,
                   pairs.a(i),
                   mesh_row,
                   ShapeProxy::in_row(input, pairs.a(i), kind),
                   axes.relative_path(body, input.dt)};
      // A body may leave its path by its size and three times its fall before solver/continuous/ sweeps it again. That
      // could take a grain through a wall that it has no contact with, so a grain looks further ahead.
      const float fall = body.margin - margin_for_travel(length(pair.path.travel), body.size);
      pair.path.margin += 2 * max(fall - body.size * tuning::grain_fall, 0.0F);
      if (kind == ShapeKind::sphere) pair.body.collider.radius = radius_on_mesh(body);
      collide(pair, patches);
    }
  }
  for (std::size_t i = first; i < patches.size(); ++i) follow_turning(patches[i], input);
}

void MeshContacts::collide(const Pairing& pair, Column<PairPatch>& patches) {
  const std::size_t triangles = gather_triangles(pair);
  if (triangles == 0) return;
  MovingSolid solid = solid_of(pair);
  find_points(solid, triangles, pair.kernels);
  choose_points(solid, pair.axes.to_local(pair.input.fall));
  make_patches(pair, patches);
}

std::size_t MeshContacts::gather_triangles(const Pairing& pair) {
  const auto& mesh = static_cast<const MeshData&>(*pair.mesh.geometry);
  const SweptBox bounds = pair.axes.bounds(pair.body, pair.path, pair.input.dt);
  leaves_.resize(mesh.tree.item_count);
  const std::size_t leaves = pair.kernels.items_along(mesh.tree, bounds, leaves_.data());
  for (const std::uint32_t leaf : leaves_.first(leaves)) prefetch(&mesh.leaves[leaf]);
  triangles_.resize(leaves + 1);
  std::size_t count = 0;
  for (const std::uint32_t leaf : leaves_.first(leaves)) {
    pair.kernels.gather_triangles(mesh.leaves[leaf], bounds, pair.path.start, triangles_.data(), count);
  }
  return count;
}

MovingSolid MeshContacts::solid_of(const Pairing& pair) {
  const auto& [kind, collider, frame, geometry] = pair.body;
  const bool is_hull = kind == ShapeKind::hull;
  const Frame<float> own = frame_of(frame.orientation);
  Vec3f turn = pair.axes.to_local(frame.spin - pair.mesh.frame.spin) * pair.input.dt;
  const float swing = min(length(turn), 2.0F) * frame.reach;
  turn = turn * shortening(dot(turn, turn), tuning::greatest_followed_turn);
  return {.core = core_.of(is_hull ? static_cast<const HullRows&>(*geometry) : *unit_cores[static_cast<int>(kind)]),
          .scale = is_hull ? Vec3f{1, 1, 1} : frame.half,
          .half = frame.half,
          .axes = {pair.axes.to_local(own.x), pair.axes.to_local(own.y), pair.axes.to_local(own.z)},
          .travel = pair.path.travel,
          .turn = turn,
          .radius = collider.radius,
          .size = collider.size,
          .margin = pair.path.margin,
          .swing = swing,
          .sink = length(pair.input.fall) + collider.size * tuning::flush_height,
          .stretched = !is_hull};
}

void MeshContacts::find_points(MovingSolid& solid, std::size_t triangles, const MeshKernels& kernels) {
  const auto vertices = static_cast<std::size_t>(solid.core.rows->vertex_count);
  vertices_.resize(blocks_for(vertices));
  kernels.place_vertices(solid, vertices_.data());
  points_.clear();
  ridges_.clear();
  for (std::size_t first = 0; first < triangles; first += block_size) {
    const TriangleBlock& block = triangles_[first / block_size];
    const auto count = static_cast<int>(std::min<std::size_t>(triangles - first, block_size));
    points_.reserve(points_.size() + (vertices + most_round_points) * block_size);
    const auto [points, ridges] = kernels.touch_triangles(solid, vertices_.data(), block, count, points_.end());
    points_.resize(points_.size() + points);
    if (ridges != 0) solid.core = core_.add_faces();
    for_each_bit(ridges, [&](int bit) {
      const int lane = bit % block_size;
      const auto corner = [&](int i) { return get(block.corners[(bit / block_size + i) % 3], lane); };
      // A body that lies flat on the triangle gets its normal, or it would creep down the tilt of its own soft
      // contacts.
      const Vec3f normal = get(block.normal, lane) * copysign(1.0F, block.height[lane]);
      for (MeshPoint& point : points_on({corner(0), corner(1), corner(2), block.triangles[lane]}, solid, kernels)) {
        if (dot(point.normal, normal) > tuning::same_normal_cosine) point.normal = normal;
      }
    });
  }
}

/// Most ridges come twice, once with each of their triangles. Only the first call adds to `points_`.
std::span<MeshPoint> MeshContacts::points_on(const Ridge& ridge, const MovingSolid& solid, const MeshKernels& kernels) {
  const Vec3f middle = (ridge.from + ridge.to) * 0.5F;
  const float rounding = largest(abs(ridge.to - ridge.from)) * tuning::same_ridge_distance;
  for (const TestedRidge& old :
       std::span(ridges_.end() - std::min(ridges_.size(), tuning::most_ridges_compared), ridges_.end())) {
    if (largest(abs(old.middle - middle)) < rounding) return {points_.data() + old.first, points_.data() + old.end};
  }
  const HullRows& rows = *solid.core.rows;
  const std::size_t first = points_.size();
  points_.reserve(first + static_cast<std::size_t>(rows.edge_count + 2 * rows.face_count));
  points_.resize(first + kernels.touch_ridge(solid, ridge, points_.end()));
  ridges_.push_back({middle, first, points_.size()});
  return {points_.data() + first, points_.end()};
}

/// Fills `order_` with the points that the step may bring into touch, and that are no seams.
void MeshContacts::choose_points(const MovingSolid& solid, const Vec3f& fall) {
  const auto least_gap = [](const MeshPoint& point) { return point.gap - max(point.closing, 0.0F); };
  // Stopping one point throws the others forward: a box that lands on a corner slaps down on the rest.
  float range = -never;
  for (const MeshPoint& point : points_) {
    if (least_gap(point) < solid.margin)
      range = max(solid.margin + (solid.half == Vec3f{} ? 0 : max(point.closing, 0.0F)), range);
  }
  order_.clear();
  for (MeshPoint& point : points_) {
    if (least_gap(point) >= range) continue;
    // At a flush seam, the floor and the edge each hide the other. The body slides along the floor, and into the edge.
    const float intrusion =
        max(point.closing + dot(point.normal, fall), 0.0F) + max(-point.gap, 0.0F) * tuning::sunk_doubt;
    order_.push_back({&point, point.supports, point.on_face ? 0 : 1, intrusion});
  }
  if (order_.size() < 2) return;

  // Only speed makes a bump of a low edge. A body at rest must feel them all, or it would rock among them.
  const float highest = solid.size * tuning::internal_edge_height;
  const float low_edge =
      clamp(length(solid.travel), highest, highest * tuning::edge_travel_ratio) / tuning::edge_travel_ratio;
  smooth_seams(
      order_,
      [&](const MeshPoint& point, const MeshPoint& support) { return relief_on_mesh(point, support, solid, low_edge); },
      [&](MeshPoint& point, const MeshPoint& support) { lay_on_floor(point, support, solid); });
}

void MeshContacts::make_patches(const Pairing& pair, Column<PairPatch>& patches) {
  const Collider<float>& body = pair.input.colliders[pair.a];
  // The nearest point gives its plane a normal.
  std::ranges::sort(order_, {},
                    [](const auto& ranked) { return std::tuple(ranked.rank, ranked.point->gap, ranked.point); });
  // A point that takes another normal closes at another speed. The further the body travels, the more that matters.
  const float sine = body.size * tuning::merged_gap_error / max(length(pair.path.travel), tiny);
  const float least_cosine = min(1 - 0.5F * square(min(sine, 1.0F)), tuning::rounded_normal_cosine);
  for (const auto& ranked : order_) {
    const MeshPoint& point = *ranked.point;
    const Vec3f normal = pair.axes.to_world(point.normal);
    const Vec3f arm = pair.axes.to_world(point.core) - normal * body.radius;
    const PairPatch patch{.a = pair.a,
                          .b = pair.b,
                          .normal = normal,
                          .arms_apart = pair.path.offset + (pair.axes.to_world(point.point) - arm),
                          .size = body.size,
                          .least_gap = point.gap - max(point.closing, 0.0F),
                          .count = 1,
                          .points = {{{arm, point.gap, {0, point.triangle}}}},
                          .material_b = own_material(pair.mesh.geometry, point.triangle)};
    if (pair.body.kind == ShapeKind::sphere) {
      patches.push_back(patch);
    } else if (!merger_.join(patch,
                             max(point.on_face ? tuning::parallel_cosine : tuning::rocking_cosine, least_cosine))) {
      merger_.begin_plane(patch);
    }
  }
  merger_.finish(pair.path.margin, patches);
}

}  // namespace throng::detail
