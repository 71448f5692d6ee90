// Casts follow the field's formula instead of marching through its distances, which would never finish a line that
// runs beside a floor. Each primitive says where it is next touched. A union is touched with the first of its children,
// and an intersection where all agree.
#include "kernels/collision/fields/fields.hpp"
#include "kernels/collision/fields/primitives.hpp"
#include "soa/lane_access.hpp"
#include "solver/casts/shape_queries.hpp"

namespace throng::detail {
namespace {

/// The distance from a capsule, box or cone, as if it were not inverted.
Clearance convex_clearance(const FieldNode& node, const Vec3d& point) {
  if (node.kind == FieldKind::capsule) return sample_capsule(point, size_as<CapsuleSize>(node.size));
  const Vec3d size = cast<double>(node.size);
  return node.kind == FieldKind::box ? sample_box(point, size) : sample_cone(point, size_as<ConeSize>(size));
}

/// Where a ball inside a convex primitive reaches its wall. Newton's method is safe from beyond that place.
ShapeHit leave_convex(const FieldNode& node, const Cast& path, double from) {
  const Clearance start = convex_clearance(node, path.at(from));
  if (start.distance + path.radius >= -path.rounding_at(from)) return {from, -start.normal};
  const Vec3d size = abs(cast<double>(node.size));
  double distance = from + 4 * (size.x + size.y + size.z);
  for (int round = 0;; ++round) {
    const Clearance here = convex_clearance(node, path.at(distance));
    const double excess = here.distance + path.radius;
    const double opening = dot(here.normal, path.direction);
    if (excess <= path.rounding_at(distance) || opening <= 0 || round == tuning::most_newton_rounds) {
      return {max(distance, from), -here.normal};
    }
    distance -= excess / opening;
  }
}

/// Marches towards a torus or a grid, 16 samples at a time, by sphere tracing: Hart, "Sphere Tracing: A Geometric
/// Method for the Antialiased Ray Tracing of Implicit Surfaces" (1996).
class SphereTracer {
 public:
  SphereTracer(const FieldNode& node, const Cast& path, const FieldKernels& kernels)
      : path_(path), kernels_(kernels), node_(node) {
    // The primitive alone, in its own axes.
    node_.coarse = node_.fine = {};
    node_.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    if (node.kind == FieldKind::grid) {
      const double spacing = size_as<GridSize>(node.size).spacing;
      half_ = centre_ = (cast<double>(node.grid.counts) - Vec3d{1, 1, 1}) * (spacing / 2);
      tolerance_ = tuning::grid_cast_tolerance * spacing;
      longest_stride_ = spacing + path.radius;  // In case the samples are not true distances.
      steepest_ = tuning::steepest_grid;
    } else {
      const auto [ring, tube, unused] = size_as<TorusSize>(cast<double>(node.size));
      half_ = {ring + tube, tube, ring + tube};
      tolerance_ = tuning::torus_cast_tolerance * tube;
      longest_stride_ = ring + path.radius;
    }
    tolerance_ = max(tolerance_, tuning::least_cast_tolerance * (largest(half_) + path.radius));
  }

  [[nodiscard]] double tolerance() const { return tolerance_; }

  /// At the origin of the cast.
  [[nodiscard]] Clearance clearance() const {
    const Samples samples = sample(0, 0);
    return {samples.distance[0], cast<double>(get(samples.normal, 0))};
  }

  [[nodiscard]] std::optional<ShapeHit> first_hit(double from) const {
    Cast centred = path_;
    centred.origin -= centre_;
    RayInterval interval{0, path_.reach};
    if (node_.sign > 0)
      interval = RayInterval::through_box(half_ + Vec3d{1, 1, 1} * (path_.radius + tolerance_), centred);
    double stride = min(longest_stride_, largest(half_) / 8);
    for (double distance = max(from, interval.entry); distance <= interval.exit;) {
      const double finest = (tolerance_ + 4 * path_.rounding_at(distance)) / steepest_;
      stride = max(stride, finest);
      const Samples samples = sample(distance, stride);
      const int clear = clear_strides(samples, stride);
      distance += clear * stride;
      if (clear == block_size - 1) {
        stride = min(gap(samples, clear) / steepest_, longest_stride_);
      } else if (stride == finest || gap(samples, clear) <= 0) {
        return ShapeHit{distance, cast<double>(get(samples.normal, clear))};
      } else {
        stride /= tuning::cast_refinement;
      }
    }
    return std::nullopt;
  }

 private:
  using Samples = FieldSample<Pack>;

  [[nodiscard]] Samples sample(double distance, double stride) const {
    Vec3<Pack> points;
    for (int i = 0; i < block_size; ++i) set(points, i, cast<float>(path_.at(distance + i * stride)));
    FieldRows alone;
    alone.nodes = &node_;
    Samples samples;
    kernels_.distances(alone, {}, block_size, {points.x.lanes, points.y.lanes, points.z.lanes}, samples.distance.lanes,
                       {samples.normal.x.lanes, samples.normal.y.lanes, samples.normal.z.lanes});
    return samples;
  }

  [[nodiscard]] double gap(const Samples& samples, int i) const { return double{samples.distance[i]} - path_.radius; }

  /// The number of leading strides that are certainly clear: nothing lies between two samples whose gaps overlap.
  [[nodiscard]] int clear_strides(const Samples& samples, double stride) const {
    for (int i = 0; i < block_size - 1; ++i) {
      const double before = gap(samples, i);
      const double after = gap(samples, i + 1);
      if (min(before, after) <= 0 || before + after <= steepest_ * stride) return i;
    }
    return block_size - 1;
  }

  const Cast& path_;
  const FieldKernels& kernels_;
  FieldNode node_;
  Vec3d centre_, half_;
  double tolerance_, longest_stride_;
  double steepest_ = 1;
};

bool is_traced(const FieldNode& node) { return node.kind == FieldKind::torus || node.kind == FieldKind::grid; }

Clearance primitive_clearance(const FieldNode& node, const Vec3d& point, const FieldKernels& kernels) {
  if (is_traced(node)) return SphereTracer(node, {point, {}, 0, 0}, kernels).clearance();
  const Clearance plain =
      node.kind == FieldKind::half_space ? Clearance{point.y, {0, 1, 0}} : convex_clearance(node, point);
  return {plain.distance * node.sign, plain.normal * node.sign};
}

struct FieldCast {
  const FieldNode* nodes;
  const FieldKernels& kernels;

  /// Where a node is first touched, at or after the distance `from`.
  [[nodiscard]] std::optional<ShapeHit> first_hit(int index, const Cast& path, double from) const {
    const FieldNode& node = nodes[index];
    if (node.kind == FieldKind::any_of) return hit_union(index, path, from);
    if (node.kind == FieldKind::all_of) return hit_intersection(index, path, from);
    const Placement place = placement_of(node);
    const std::optional<ShapeHit> hit = hit_primitive(node, path.seen_from(place), from);
    if (!hit || hit->distance > path.reach) return std::nullopt;
    return ShapeHit{hit->distance, clearance_of(place.axes.to_world(hit->normal)).normal};
  }

  [[nodiscard]] std::optional<ShapeHit> hit_union(int index, Cast path, double from) const {
    std::optional<ShapeHit> first;
    for (int child = index + 1; child < nodes[index].end; child = nodes[child].end) {
      if (const std::optional<ShapeHit> hit = first_hit(child, path, from)) {
        first = hit;
        path.reach = hit->distance;
        if (hit->distance == from) break;
      }
    }
    return first;
  }

  [[nodiscard]] std::optional<ShapeHit> hit_intersection(int index, const Cast& path, double from) const {
    // Round and round the children, until none has moved on since the last one that did.
    ShapeHit agreed{from};
    int last_to_advance = index + 1;
    int child = last_to_advance;
    do {
      const std::optional<ShapeHit> hit = first_hit(child, path, agreed.distance);
      if (!hit) return std::nullopt;
      if (hit->distance > agreed.distance) {
        agreed = *hit;
        last_to_advance = child;
      }
      child = nodes[child].end < nodes[index].end ? nodes[child].end : index + 1;
    } while (child != last_to_advance);
    return agreed;
  }

  [[nodiscard]] std::optional<ShapeHit> hit_primitive(const FieldNode& node, const Cast& path, double from) const {
    if (is_traced(node)) return SphereTracer(node, path, kernels).first_hit(from);
    if (node.kind == FieldKind::half_space) {
      const double up = node.sign;
      return advance_to_hit([&](const Vec3d& point) { return Clearance{point.y * up, {0, up, 0}}; }, path, from);
    }
    if (node.sign < 0) return leave_convex(node, path, from);
    return advance_to_hit([&](const Vec3d& point) { return convex_clearance(node, point); }, path, from);
  }
};

}  // namespace

std::optional<ShapeHit> cast_at_field(const FieldRows& field, const Cast& cast, const FieldKernels& kernels, int node) {
  // A field ends with its body's bounds, even one that is `boundless`.
  Cast path = cast;
  const Vec3d half = detail::cast<double>(field.half) + Vec3d{1, 1, 1} * cast.radius;
  const RayInterval bounds = RayInterval::through_box(half, cast);
  if (!bounds.exists()) return std::nullopt;
  path.reach = bounds.exit;
  std::optional<ShapeHit> hit = FieldCast{field.nodes, kernels}.first_hit(node, path, bounds.entry);
  if (hit && hit->normal == Vec3d{}) hit->normal = bounds.normal;
  return hit;
}

double field_cast_tolerance(const FieldRows& field, const Cast& cast, const FieldKernels& kernels, int node) {
  double tolerance = 0;
  for (int i = node; i < field.nodes[node].end; ++i) {
    if (is_traced(field.nodes[i])) tolerance = max(tolerance, SphereTracer(field.nodes[i], cast, kernels).tolerance());
  }
  return tolerance;
}

Clearance field_clearance(const FieldRows& field, const Vec3d& point, const FieldKernels& kernels, int node) {
  const FieldNode& own = field.nodes[node];
  if (own.kind != FieldKind::any_of && own.kind != FieldKind::all_of) {
    const Placement place = placement_of(own);
    const auto [distance, normal] = primitive_clearance(own, place.to_local(point), kernels);
    return {distance, clearance_of(place.axes.to_world(normal)).normal};
  }
  Clearance best = field_clearance(field, point, kernels, node + 1);
  for (int child = field.nodes[node + 1].end; child < own.end; child = field.nodes[child].end) {
    const Clearance next = field_clearance(field, point, kernels, child);
    if (own.kind == FieldKind::any_of ? next.distance < best.distance : next.distance > best.distance) best = next;
  }
  return best;
}

}  // namespace throng::detail
