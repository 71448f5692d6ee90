#include "solver/casts/shape_cast.hpp"

#include "core/tuning/sweeps.hpp"
#include "solver/casts/bvh_traversal.hpp"

namespace throng::detail {
namespace {

void sweep_at_compound(const CompoundData& compound, ShapeCast& sweep, const QueryKernels& kernels) {
  Cast ball = sweep.ball();
  for_each_item_along(compound.tree, ball, kernels, [&](std::uint32_t index) {
    const PlacedPart& part = compound.placed[index];
    sweep.offer({{Convex::of(part), placement_of(part)}}, index);
    ball.reach = sweep.reach;
  });
}

}  // namespace

bool ShapeCast::moves_into(const Vec3d& normal) const { return dot(normal, direction) < -tuning::least_closing; }

void ShapeCast::keep(const ShapeTouch& touch) {
  if (touch.distance > reach || (touch.distance <= 0 && may_leave && !moves_into(touch.normal))) return;
  if (first && (touch.distance == first->distance ? touch.part >= first->part : touch.distance > first->distance))
    return;
  first = touch;
  reach = max(touch.distance, 0.0);
}

void ShapeCast::offer(const Obstacle& obstacle, std::uint32_t part) {
  const Cast path{shape.place.position, direction, shape.shape.radius + obstacle.solid.shape.radius, reach};
  const auto at = [&](const Vec3d& position) { return PlacedConvex{shape.shape, {position, shape.place.axes}}; };
  const std::optional<ShapeHit> hit =
      advance_to_hit([&](const Vec3d& position) { return core_clearance(at(position), obstacle); }, path);
  if (!hit) return;
  const Proximity there = proximity_of(at(path.at(hit->distance)), obstacle);
  keep({hit->distance > 0 ? hit->distance : min(there.gap, 0.0), there.normal, there.point, part});
}

void ShapeCast::offer_half_space(const Vec3d& normal, double offset) {
  const Vec3d lowest = shape.support(-normal) - normal * shape.shape.radius;
  const double height = dot(normal, lowest) - offset;
  const double closing = -dot(normal, direction);
  if (height <= 0) {
    keep({height, normal, lowest - normal * height});
  } else if (closing > 0) {
    keep({height / closing, normal, lowest + direction * (height / closing)});
  }
}

std::optional<ShapeTouch> PlacedShape::swept_by(const ShapeCast& sweep, const KernelTable& kernels) const {
  ShapeCast local{sweep.shape.seen_from(place), place.axes.to_local(sweep.direction), sweep.reach, sweep.may_leave};
  switch (geometry == nullptr ? ShapeKind::box : geometry->kind) {
    case ShapeKind::compound:
      sweep_at_compound(as_compound(*geometry), local, kernels.queries);
      break;
    case ShapeKind::mesh:
      sweep_at_mesh(static_cast<const MeshData&>(*geometry), local, kernels.queries);
      break;
    case ShapeKind::field:
      sweep_at_field(static_cast<const FieldRows&>(*geometry), local, kernels.fields);
      break;
    default:
      local.offer({{Convex::of(half, radius, geometry), {}}});
  }
  if (!local.first) return std::nullopt;
  const auto& [distance, normal, point, part] = *local.first;
  return ShapeTouch{distance, place.axes.to_world(normal), place.to_world(point), part};
}

}  // namespace throng::detail
