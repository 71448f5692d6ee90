// Overlaps with a field, by subdivision of the probe's core.
#include "kernels/collision/fields/fields.hpp"
#include "soa/lane_access.hpp"
#include "solver/casts/bvh_traversal.hpp"
#include "solver/casts/probe_cells.hpp"
#include "solver/casts/shape_queries.hpp"
#include "solver/shapes/field_data.hpp"

namespace throng::detail {
namespace {

/// Whether the part of the probe whose core lies in these cells touches the field.
bool cells_touch(const FieldRows& field, const PlacedConvex& probe, const FieldKernels& kernels,
                 const ProbeCells& cells) {
  const auto [base, offset] = split_point(probe.place.position);
  Vec3<Pack> points{};
  for (int i = 0; i < cells.count; ++i)
    set(points, i, offset + cast<float>(probe.place.axes.to_world(cells.samples[i])));
  Pack distances;
  kernels.distances(field, base, block_size, {points.x.lanes, points.y.lanes, points.z.lanes}, distances.lanes, {});

  // Moving a centre onto a convex core brings it no further from any of the core's points.
  const double reach = length(cells.half);
  const double tolerance = length(probe.shape.half) / tuning::overlap_resolution;
  std::uint32_t doubtful = 0;
  for (int i = 0; i < cells.count; ++i) {
    const double gap = double{distances[i]} - probe.shape.radius;
    if (gap > reach) continue;
    if (gap <= tolerance) return true;
    doubtful |= 1U << i;
  }
  return any_lane(doubtful, [&](int i) {
    return cells_touch(field, probe, kernels, divide_box(probe.shape, cells.centres[i], cells.half));
  });
}

}  // namespace

bool overlaps_field(const FieldRows& field, const PlacedConvex& probe, const FieldKernels& kernels) {
  const Region region = probe.region();
  if (largest(abs(region.centre) - region.half - cast<double>(field.half)) > 0) return false;
  return cells_touch(field, probe, kernels, divide_box(probe.shape, {}, probe.shape.half));
}

}  // namespace throng::detail
