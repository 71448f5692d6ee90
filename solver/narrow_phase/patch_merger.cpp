#include "solver/narrow_phase/patch_merger.hpp"

#include <algorithm>

#include "core/assert.hpp"
#include "kernels/common/contact_math.hpp"
#include "kernels/common/tolerances.hpp"
#include "soa/lane_access.hpp"

namespace throng::detail {
namespace {

using Point = PairPatch::Point;

bool repeats(const Point& point, const Point& other, const PairPatch& patch) {
  const Vec3f aside = cross(patch.normal, point.arm_a - other.arm_a);
  return point.gap > other.gap - patch.size * tuning::merged_peak_depth &&
         dot(aside, aside) < square(patch.size * tuning::point_resolution);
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
  const float least = max(patch.size * tuning::point_resolution,
                          length(cross(point.arm_a, patch.normal)) * tuning::merged_support_gain);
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
  if (patch.count == 1) return patch;
  const Frame<float> basis = contact_basis(patch.normal);
  for (int i = 1; i < patch.count; ++i) {
    const ManifoldPoint<Pack>& point = manifolds.points[i];
    patch.points[i] = {arm + basis.y * point.along_first[lane] + basis.z * point.along_second[lane], point.gap[lane]};
  }
  return patch;
}

Manifold<float> manifold_of(const PairPatch& patch) {
  const Point& first = patch.points[0];
  Manifold<float> manifold{.count = static_cast<float>(patch.count),
                           .size = patch.size,
                           .least_gap = patch.least_gap,
                           .normal = patch.normal,
                           .arm_a = first.arm_a,
                           .arm_b = first.arm_a + patch.arms_apart,
                           .points = {{{0, 0, first.gap}}}};
  if (patch.count == 1) return manifold;
  const Frame<float> basis = contact_basis(patch.normal);
  for (int i = 1; i < patch.count; ++i) {
    const Vec3f offset = patch.points[i].arm_a - first.arm_a;
    manifold.points[i] = {dot(offset, basis.y), dot(offset, basis.z), patch.points[i].gap};
  }
  return manifold;
}

bool PatchMerger::join(const PairPatch& patch, float cosine) {
  for (std::size_t index = 0; index < planes_.size(); ++index) {
    const PairPatch& plane = planes_[index];
    if (dot(plane.normal, patch.normal) < cosine) continue;
    if (plane.material_a != patch.material_a || plane.material_b != patch.material_b) continue;
    const float height = dot(plane.normal, patch.points[0].arm_a - plane.points[0].arm_a);
    if (abs(height) > plane.size * tuning::merged_plane_thickness) continue;
    join_plane(index, patch);
    return true;
  }
  return false;
}

void PatchMerger::join_plane(std::size_t index, const PairPatch& patch) {
  PairPatch& plane = planes_[index];
  plane.least_gap = min(plane.least_gap, patch.least_gap);
  for (const Point& point : patch.used_points()) {
    const auto is_repeat_of = [&](const Point& other) { return repeats(point, other, plane); };
    if (std::ranges::any_of(plane.used_points(), is_repeat_of)) continue;
    if (plane.count < max_points) {
      plane.points[plane.count++] = point;
    } else {
      surplus_.push_back({index, point});
    }
  }
}

void PatchMerger::finish(float margin, Column<PairPatch>& patches) {
  for (std::size_t index = 0; index < planes_.size(); ++index) {
    const PairPatch& plane = planes_[index];
    points_.clear();
    for (const Surplus& surplus : surplus_) {
      if (surplus.plane == index) points_.push_back(surplus.point);
    }
    if (points_.empty()) {
      patches.push_back(plane);
      continue;
    }
    for (const Point& point : plane.used_points()) points_.push_back(point);
    reduce(plane, {points_.begin(), points_.end()}, margin, patches);
  }
  planes_.clear();
  surplus_.clear();
}

void PatchMerger::reduce_to_four(std::span<const Point> points, float span, PairPatch& patch) {
  const Frame<float> basis = contact_basis(patch.normal);
  corners_.clear();
  gaps_.clear();
  float extent = patch.size;
  for (const Point& point : points) {
    const Vec3f at = basis.to_local(point.arm_a);
    corners_.push_back({{at.y, at.z}, true});
    gaps_.push_back(point.gap);
    extent = max(extent, largest(abs(at)));
  }
  const auto deepest = static_cast<std::size_t>(std::ranges::min_element(gaps_) - gaps_.begin());
  patch.count = 0;
  for (const Corner<float>& chosen :
       spanning_corners(corners_.data(), gaps_.data(), static_cast<int>(points.size()), corners_[deepest].at,
                        points[deepest].gap, patch.size, span, extent, 0)) {
    const auto is_chosen = [&](const Corner<float>& corner) {
      return corner.at.x == chosen.at.x && corner.at.y == chosen.at.y;
    };
    if (!chosen.exists) continue;
    patch.points[patch.count++] =
        points[static_cast<std::size_t>(std::ranges::find_if(corners_, is_chosen) - corners_.begin())];
  }
}

/// A body may rest on any point that nearly touches, and would rock if that came and went. So those that were not
/// chosen make further patches, unless the chosen ones surround them on flat ground.
void PatchMerger::reduce(PairPatch patch, std::span<Point> points, float margin, Column<PairPatch>& patches) {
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
      const auto is_repeat_of = [&](const Point& other) { return repeats(point, other, patch); };
      return (point.gap > near_gap && height_of(point) > -unevenness) ||
             (!rough && is_surrounded(point, chosen, patch)) || std::ranges::any_of(chosen, is_repeat_of);
    });
    points = points.first(points.size() - spent.size());
  }
}

}  // namespace throng::detail
