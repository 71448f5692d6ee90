// Sweeps at a field follow its unions down to their members. A convex primitive is met exactly. Anything else is met by
// the balls that make up the shape, whose centres fill its core, and the first of those is found by branch and bound.
#include "core/tuning/sweeps.hpp"
#include "solver/casts/probe_cells.hpp"
#include "solver/casts/shape_cast.hpp"

namespace throng::detail {
namespace {

/// The least that a measure takes in a core, if that is within a limit.
struct CoreMinimum {
  Clearance least;
  std::optional<Vec3d> centre{};  ///< Where, in the field's axes.
};

/// `measure(centre, slack)` is at most the value at any point within `slack`, and has a normal along which it grows.
template <class Measure>
class CoreSearch {
 public:
  CoreSearch(const PlacedConvex& shape, double limit, const Measure& measure)
      : core_(shape.shape), place_(shape.place), measure_(measure), found_{{limit, {}}} {}

  CoreMinimum run(bool only_corners) {
    try_corners();
    if (only_corners || core_.is_ball()) return found_;
    for (int cells = tuning::coarsest_core_cells; cells <= tuning::finest_core_cells; cells *= 2) {
      finest_ = length(core_.half) / cells;
      doubtful_ = 0;
      search({}, core_.half);
      if (doubtful_ == 0 || doubtful_ > tuning::most_doubtful_cells) break;
    }
    return found_;
  }

 private:
  void try_point(const Vec3d& point) {
    const Vec3d centre = place_.to_world(point);
    if (const Clearance here = measure_(centre, 0.0); here.distance <= found_.least.distance) found_ = {here, centre};
  }

  void try_corners() {
    if (core_.hull != nullptr) {
      for (int i = 0; i < core_.hull->vertex_count; ++i)
        try_point(cast<double>(core_.hull->vertices[i].at) * core_.hull_scale);
      return;
    }
    const Vec3d& half = core_.half;
    const unsigned flat = (half.x == 0 ? 1U : 0U) | (half.y == 0 ? 2U : 0U) | (half.z == 0 ? 4U : 0U);
    for (unsigned corner = 0; corner < 8; ++corner) {
      if ((corner & flat) == 0) try_point(Aabb<double>::around({}, half).corner(corner));
    }
  }

  void search(const Vec3d& centre, const Vec3d& half) {
    const ProbeCells cells = divide_box(core_, centre, half);
    const double slack = length(cells.half);
    for (int i = 0; i < cells.count; ++i) {
      const Clearance bound = measure_(place_.to_world(cells.samples[i]), slack);
      if (bound.distance >= found_.least.distance) continue;
      if (slack > finest_) {
        search(cells.centres[i], cells.half);
        continue;
      }
      ++doubtful_;
      // The touch is on the core's surface, and the cell's middle is not.
      try_point(core_.nearest(cells.samples[i] - place_.axes.to_local(bound.normal) * slack));
    }
  }

  const Convex& core_;
  const Placement& place_;
  const Measure& measure_;
  CoreMinimum found_;
  double finest_ = 0;
  int doubtful_ = 0;
};

struct FieldSweep {
  const FieldRows& field;
  ShapeCast& sweep;
  const FieldKernels& kernels;

  void offer(int index) const {
    const FieldNode& node = field.nodes[index];
    const bool is_convex =
        node.kind == FieldKind::capsule || node.kind == FieldKind::box || node.kind == FieldKind::cone;
    if (node.kind == FieldKind::any_of) {
      for (int child = index + 1; child < node.end; child = field.nodes[child].end) offer(child);
    } else if (node.kind == FieldKind::half_space) {
      const Placement place = placement_of(node);
      const Vec3d up = clearance_of(place.axes.y * node.sign).normal;
      sweep.offer_half_space(up, dot(up, place.position));
    } else if (is_convex && node.sign > 0) {
      sweep.offer(obstacle_of(node));
    } else {
      // A convex shape meets the wall of a convex hollow with a corner first.
      offer_by_balls(index, is_convex);
    }
  }

  static Obstacle obstacle_of(const FieldNode& node) {
    const Vec3d size = cast<double>(node.size);
    if (node.kind != FieldKind::capsule) {
      return {{{size}, placement_of(node)},
              node.kind == FieldKind::cone ? Obstacle::Kind::cone : Obstacle::Kind::solid};
    }
    const CapsuleSize<double> capsule = size_as<CapsuleSize>(size);
    return {{{{0, capsule.half_length, 0}, capsule.radius}, placement_of(node)}};
  }

  void offer_by_balls(int index, bool only_corners) const {
    PlacedConvex shape = sweep.shape;
    const double radius = shape.shape.radius;
    const Cast ball = sweep.ball();
    const double touching = max(tuning::touching_tolerances * field_cast_tolerance(field, ball, kernels, index),
                                tuning::least_closing * shape.shape.inner_radius());
    const auto gap_of = [&](const Vec3d& centre, double slack) {
      const auto [distance, normal] = field_clearance(field, centre, kernels, index);
      return Clearance{distance - radius - slack, normal};
    };
    if (const auto [least, centre] = CoreSearch(shape, touching, gap_of).run(only_corners); centre) {
      const auto [gap, normal] = least;
      if (sweep.may_leave ? sweep.moves_into(normal) : gap <= 0) {
        sweep.keep({min(gap, 0.0), normal, *centre - normal * (gap + radius)});
        return;
      }
      // The branch may be a whole terrain, so the shape is lifted clear to look for what else lies ahead.
      shape.place.position += normal * (touching - gap);
    }
    if (sweep.reach > 0) cast_balls(shape, index, only_corners);
  }

  void cast_balls(const PlacedConvex& shape, int index, bool only_corners) const {
    const double radius = shape.shape.radius;
    const auto distance_of = [&](const Vec3d& centre, double slack) {
      const auto hit = cast_at_field(field, {centre, sweep.direction, radius + slack, sweep.reach}, kernels, index);
      if (!hit) return Clearance{unlimited, {}};
      return Clearance{hit->distance, hit->distance > 0 ? hit->normal : -sweep.direction};
    };
    if (const auto [least, centre] = CoreSearch(shape, sweep.reach, distance_of).run(only_corners); centre) {
      const auto [distance, normal] = least;
      sweep.keep({distance, normal, *centre + sweep.direction * distance - normal * radius});
    }
  }
};

}  // namespace

void sweep_at_field(const FieldRows& field, ShapeCast& sweep, const FieldKernels& kernels) {
  // A field ends with its body's bounds, even one that is `boundless`.
  const Cast ball = sweep.ball();
  const RayInterval bounds = RayInterval::through_box(cast<double>(field.half) + Vec3d{1, 1, 1} * ball.radius, ball);
  if (!bounds.exists()) return;
  sweep.reach = bounds.exit;
  FieldSweep{field, sweep, kernels}.offer(0);
}

}  // namespace throng::detail
