#include "solver/narrow_phase/fields/polytope_sweep.hpp"

#include <algorithm>

#include "core/assert.hpp"
#include "soa/unit_hulls.hpp"

namespace throng::detail {

void PolytopeSweep::take_shape(ShapeKind kind, const Vec3f& half, const Geometry* geometry) {
  THRONG_ASSERT(has_corners_or_ends(kind));
  body_.hull = kind == ShapeKind::hull ? static_cast<const HullRows*>(geometry) : &simple_hull_;
  if (kind == ShapeKind::hull) return;
  const HullRows& unit = kind == ShapeKind::box ? unit_cube : unit_segment;
  for (int i = 0; i < 8; ++i)
    simple_vertices_[i].at = times(unit.vertices[std::min(i, unit.vertex_count - 1)].at, half);
  for (int i = 0; i < unit.face_count; ++i) {
    simple_planes_[i] = {unit.planes[i].normal, dot(abs(unit.planes[i].normal), half)};
  }
  simple_hull_ = unit;
  simple_hull_.vertices = simple_vertices_.begin();
  simple_hull_.planes = simple_planes_.begin();
}

void PolytopeSweep::run(ShapeKind kind, const NarrowPhaseInput& input, const FieldFrame& frame, const FieldPair& pair,
                        const FieldKernels& kernels, Column<RankedPoint>& contacts) {
  const Collider<float>& collider = input.colliders[pair.body];
  const ColliderFrame<float>& shape = input.frames[pair.body];
  kernels_ = &kernels;
  contacts_ = &contacts;
  place_ = pair.place;
  step_ = frame.step();
  body_ = {nullptr, collider.radius, collider.size, shape.reach};
  take_shape(kind, shape.half, kind == ShapeKind::hull ? input.geometry[pair.body] : nullptr);
  motion_ = {frame.path_of(collider), frame.to_local(shape.spin)};
  orientation_ = frame.to_local(shape.orientation);
  fall_ = frame.to_local(input.fall);
  margin_ = collider.margin;
  speed_ = top_speed(step_, motion_.path);
  const Vec3f spin = motion_.spin - step_.spin;
  swing_ =
      kind == ShapeKind::capsule ? length(cross(spin, rotate(orientation_, shape.half))) : length(spin) * shape.reach;

  const Aabb<float> region =
      region_around(motion_.path.start.base, shape.reach + collider.radius + margin_ + speed_ * step_.dt);
  for (const FieldComponent& component : frame.field().components) {
    if (component.role != FieldComponent::Role::ring_proxy && region.overlaps(component.bounds)) sweep(component);
  }
}

void PolytopeSweep::probe_at(const FieldComponent& component, const Motion& motion, float time) {
  now_ = follow(step_, motion.path, time, motion.path.velocity * time);
  const Quatf orientation =
      time > 0 ? conjugate(now_.to_start) * rotation_by(motion.spin * time) * orientation_ : orientation_;
  // Twice the travel, since stopping one point throws the others forward.
  const float range = margin_ + 2 * (speed_ + swing_) * (step_.dt - time);
  near_ = probes_.find(*kernels_, *step_.field, component, body_, now_.position, orientation, range);
}

void PolytopeSweep::keep(const Motion& motion, float gap, bool ahead) {
  for (const NearPoint& found : near_) {
    if (found.apart.distance >= gap) continue;
    const NearPoint point =
        probes_.past_flush_edge(found, now_.velocity * step_.dt - fall_, fall_ * (now_.time / step_.dt));
    contacts_->push_back({contact_at(step_, now_, point.arm, point.apart, motion_.path.velocity, motion.spin, ahead),
                          place_, point.rank});
  }
}

void PolytopeSweep::sweep(const FieldComponent& component) {
  probe_at(component, motion_, 0);
  if (probes_.clearance() > margin_ + (speed_ + swing_) * step_.dt) return;
  // No motion in a straight line changes a plane's normal or the points that reach it first.
  const float speed = component.curve == FieldComponent::Curve::flat && !step_.turns() ? swing_ : speed_ + swing_;
  const bool fast =
      component.role == FieldComponent::Role::wall && speed * step_.dt > body_.size * tuning::fast_pair_travel;
  const auto touches = [&] { return probes_.clearance() < body_.size * tuning::gap_resolution + component.noise; };
  const bool slides_far = fast && component.curve > FieldComponent::Curve::convex &&
                          speed_ * step_.dt > body_.size * tuning::polytope_stride_depth;
  if (fast && !touches()) {
    advance_to_impact(component);
    keep(motion_, never, true);
    if (!slides_far || !touches()) return;
    const Motion sliding{stopped().path, step_.spin};
    const float aside = length(sliding.path.velocity - motion_.path.velocity) * step_.dt;
    if (aside < body_.size * tuning::graze_depth) slide(component, sliding, 0);
    return;
  }
  const float sunk = min(probes_.clearance(), 0.0F);
  if (needs_midway_normal(step_, component) && probes_.clearance() < margin_) probe_midway(component);
  keep(motion_, never, false);
  if (slides_far) slide(component, {stopped().path, step_.spin}, sunk);
}

PolytopeSweep::Motion PolytopeSweep::stopped() const {
  Motion motion = motion_;
  const Vec3f carried = cross(step_.spin, now_.position.base);
  for (const NearPoint& point : near_) {
    if (point.rank == PointRank::follower || point.apart.distance > margin_) continue;
    const Vec3f normal = rotate(now_.to_start, point.apart.normal);
    motion.path.velocity -= normal * min(dot(motion.path.velocity - carried, normal), 0.0F);
  }
  return motion;
}

void PolytopeSweep::probe_midway(const FieldComponent& component) {
  const Motion sliding = stopped();
  const float travel = (top_speed(step_, sliding.path) + swing_) * step_.dt;
  if (travel < body_.size * tuning::least_slide || swing_ * step_.dt > 2 * body_.size * tuning::midway_depth) return;
  const float floor = probes_.clearance() - body_.size * tuning::midway_depth;
  probe_at(component, sliding, step_.dt / 2);
  if (probes_.clearance() < floor || near_.empty()) probe_at(component, motion_, 0);
}

void PolytopeSweep::advance_to_impact(const FieldComponent& component) {
  const float tolerance = body_.size * tuning::gap_resolution + component.noise;
  // A plane that parts the body from a convex component goes on doing so, unless one of them turns.
  const float unforeseen =
      component.curve <= FieldComponent::Curve::convex && !step_.turns() ? swing_ : speed_ + swing_;
  const Vec3f spin = motion_.spin - step_.spin;
  for (int stride = 0; stride < tuning::most_polytope_strides && probes_.clearance() >= tolerance; ++stride) {
    const float rate = near_.empty() ? speed_ + swing_ : unforeseen;
    float wait = (probes_.clearance() + body_.size * tuning::polytope_stride_depth) / max(rate, tiny);
    const Vec3f spin_now = rotate(conjugate(now_.to_start), spin);
    for (const NearPoint& point : near_) {
      const float closing = -dot(point.apart.normal, now_.velocity + cross(spin_now, point.arm));
      wait = min(wait, point.apart.distance / max(closing, tiny));
    }
    if (now_.time + wait >= step_.dt) return;
    probe_at(component, motion_, now_.time + wait);
  }
}

void PolytopeSweep::slide(const FieldComponent& component, const Motion& sliding, float sunk) {
  for (int stride = 0; stride < tuning::most_polytope_strides && now_.time < step_.dt; ++stride) {
    probe_at(component, sliding, min(now_.time + body_.size / speed_, step_.dt));
    const float limit =
        sunk - body_.size * (now_.time < step_.dt ? tuning::polytope_stride_depth : tuning::point_resolution);
    if (probes_.clearance() < limit) {
      keep(sliding, limit, true);
      return;
    }
  }
}

}  // namespace throng::detail
