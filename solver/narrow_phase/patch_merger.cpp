#include "solver/narrow_phase/patch_merger.hpp"

#include <algorithm>

#include "core/assert.hpp"
#include "kernels/common/contact_math.hpp"
#include "kernels/common/tolerances.hpp"
#include "soa/lane_access.hpp"

namespace throng::detail {
namespace {

using Point = PairPatch::Point;

/// Manifold reduction of merged patches. It chooses points by their spread, and not by depth, which would change the
/// load that decided it. kernels/collision/reduction.hpp does the same in lanes for a convex pair.
void reduce_to_four(std::span<const Point> points, float span, PairPatch& patch) {
  const float top = max(std::ranges::min(points, {}, &Point::gap).gap, 0.0F) + span;
  const float steepness = tuning::reduction_steepness / span;
  // Adds the point that has the greatest product of `measure` and weight, if any has a positive one.
  const auto extend = [&](auto measure) {
    THRONG_ASSERT(patch.count < max_points);
    float to_beat = 0;
    for (const Point& point : points) {
      const float root = clamp((top - point.gap) * steepness, tuning::reduction_least_root, 1.0F);
      const float score = measure(point.arm_a) * root * root;
      if (score <= to_beat) continue;
      patch.points[patch.count] = point;
      to_beat = score * tuning::reduction_tie_break;
    }
    patch.count += to_beat > 0 ? 1 : 0;
    return to_beat > 0;
  };

  const float least = patch.size * tuning::point_resolution;
  const auto apart = [&](const Vec3f& p, const Vec3f& q) { return length(cross(patch.normal, p - q)); };
  const auto area = [&](const Vec3f& p, const Vec3f& q, const Vec3f& r) {
    return dot(patch.normal, cross(q - p, r - p));
  };
  const Vec3f& first = patch.points[0].arm_a;
  const Vec3f& second = patch.points[1].arm_a;
  const Vec3f& third = patch.points[2].arm_a;

  float extent = 0;
  for (const Point& point : points) extent = max(extent, length(point.arm_a - first));
  const Vec3f outside =
      first + contact_basis(patch.normal).to_world({0, tuning::reduction_start_x, tuning::reduction_start_y}) *
                  (extent + least);
  patch.count = 0;
  extend([&](const Vec3f& p) { return dot(p - outside, p - outside) / (least * least); });
  if (!extend([&](const Vec3f& p) { return apart(p, first) - least; })) return;
  const float base = apart(second, first);
  if (!extend([&](const Vec3f& p) { return abs(area(first, second, p)) - base * least; })) return;
  const float turn = copysign(1.0F, area(first, second, third));
  extend([&](const Vec3f& p) {
    return -smallest(Vec3f{area(first, second, p), area(second, third, p), area(third, first, p)} * turn) -
           base * least;
  });
}

/// How the gap changes from place to place, if the patch's first three points lie on flat ground.
Vec3f gap_slope(const PairPatch& patch) {
  if (patch.count < 2) return {};
  const auto rise = [&](int i) { return patch.points[i].gap - patch.points[0].gap; };
  const auto run = [&](int i) { return patch.points[i].arm_a - patch.points[0].arm_a; };
  if (patch.count == 2) return run(1) * (rise(1) / dot(run(1), run(1)));
  return cross(run(2) * rise(1) - run(1) * rise(2), patch.normal) / dot(patch.normal, cross(run(1), run(2)));
}

/// Whether a point lies within the outline of the others, or too little outside it to add any support.
bool is_surrounded(const Point& point, std::span<const Point> others, const PairPatch& patch) {
  const float least = patch.size * tuning::point_resolution;
  // It is outside if there is a line through two of them that has it on one side, and all of them on the other.
  for (const Point& from : others) {
    for (const Point& to : others) {
      const Vec3f outward = cross(to.arm_a - from.arm_a, patch.normal);
      const auto is_beyond = [&](const Point& other) {
        return dot(other.arm_a - from.arm_a, outward) > least * length(outward);
      };
      if (is_beyond(point) && std::ranges::none_of(others, is_beyond)) return false;
    }
  }
  return true;
}

/// A body may rest on any point that nearly touches, and would rock if that came and went. So those that were not
/// chosen make further patches, unless the chosen ones surround them on flat ground.
void reduce(PairPatch patch, std::span<Point> points, float margin, Column<PairPatch>& patches) {
  const float slap = tuning::slap_reach * (patch.nearest_gap() - patch.least_gap);
  const float span = max(max(margin, slap), patch.size * tuning::point_resolution);
  const float near_gap = max(std::ranges::min(points, {}, &Point::gap).gap, 0.0F) + 0.5F * rest_margin_of(patch.size);
  bool rough = false;
  for (int round = 0; round < tuning::most_patches_per_plane && !points.empty(); ++round) {
    reduce_to_four(points, span, patch);
    patches.push_back(patch);

    const Vec3f slope = gap_slope(patch);
    const float unevenness = patch.size * tuning::merged_peak_depth;
    const auto height_of = [&](const Point& point) {
      return point.gap - patch.points[0].gap - dot(slope, point.arm_a - patch.points[0].arm_a);
    };
    rough =
        rough || std::ranges::any_of(points, [&](const Point& point) { return abs(height_of(point)) > unevenness; });

    const auto chosen = std::span(patch.points.begin(), static_cast<std::size_t>(patch.count));
    const auto spent = std::ranges::remove_if(points, [&](const Point& point) {
      const auto repeats = [&](const Point& other) {
        return point.gap > other.gap - unevenness &&
               length(cross(patch.normal, point.arm_a - other.arm_a)) < patch.size * tuning::point_resolution;
      };
      return (point.gap > near_gap && height_of(point) > -unevenness) ||
             (!rough && is_surrounded(point, chosen, patch)) || std::ranges::any_of(chosen, repeats);
    });
    points = points.first(points.size() - spent.size());
  }
}

}  // namespace

PairPatch patch_of(std::uint32_t a, std::uint32_t b, const Manifold<Pack>& manifolds, int lane) {
  const Vec3f arm = get(manifolds.arm_a, lane);
  PairPatch patch{.a = a,
                  .b = b,
                  .normal = get(manifolds.normal, lane),
                  .arms_apart = get(manifolds.arm_b, lane) - arm,
                  .size = manifolds.size[lane],
                  .least_gap = manifolds.least_gap[lane],
                  .count = static_cast<int>(manifolds.count[lane]),
                  .points = {{{arm, manifolds.points[0].gap[lane]}}}};
  THRONG_ASSERT(patch.count >= 1 && patch.count <= max_points);
  const Frame<float> basis = contact_basis(patch.normal);
  for (int i = 1; i < patch.count; ++i) {
    const ManifoldPoint<Pack>& point = manifolds.points[i];
    patch.points[i] = {arm + basis.y * point.along_first[lane] + basis.z * point.along_second[lane], point.gap[lane]};
  }
  return patch;
}

bool PatchMerger::join(const PairPatch& patch, float cosine) {
  for (std::size_t index = 0; index < planes_.size(); ++index) {
    PairPatch& plane = planes_[index];
    const float height = dot(plane.normal, patch.points[0].arm_a - plane.points[0].arm_a);
    if (dot(plane.normal, patch.normal) < cosine || abs(height) > plane.size * tuning::merged_plane_thickness) continue;
    plane.least_gap = min(plane.least_gap, patch.least_gap);
    for (int i = 0; i < patch.count; ++i) members_.push_back({index, patch.points[i]});
    return true;
  }
  return false;
}

void PatchMerger::finish(float margin, Column<PairPatch>& patches) {
  for (std::size_t index = 0; index < planes_.size(); ++index) {
    const PairPatch& plane = planes_[index];
    points_.clear();
    for (const Member& member : members_) {
      if (member.plane == index) points_.push_back(member.point);
    }
    if (points_.empty()) {
      patches.push_back(plane);
      continue;
    }
    for (int i = 0; i < plane.count; ++i) points_.push_back(plane.points[i]);
    reduce(plane, {points_.begin(), points_.end()}, margin, patches);
  }
  planes_.clear();
  members_.clear();
}

}  // namespace throng::detail
