#include "kernels/collision/keeping.hpp"

#include "core/target.hpp"
#include "kernels/collision/planes.hpp"
#include "kernels/common/contact_math.hpp"

namespace throng::detail::THRONG_TARGET {
namespace {

/// A body may be a million times its size from the origin of a mesh.
KeptPose<Floats> pose_of(const Collider<Floats>& a, const Collider<Floats>& b, const Quat<Floats>& orientation_a,
                         const Quat<Floats>& orientation_b, Floats travel) {
  const Exact<Floats> x = exact_sum(a.coarse.x, -b.coarse.x);
  const Exact<Floats> y = exact_sum(a.coarse.y, -b.coarse.y);
  const Exact<Floats> z = exact_sum(a.coarse.z, -b.coarse.z);
  return {orientation_a,
          orientation_b,
          {x.rounded, y.rounded, z.rounded},
          Vec3<Floats>{x.lost, y.lost, z.lost} + (a.fine - b.fine),
          travel,
          0.0F,
          {{}, -never}};
}

KeptPose<Floats> either(Bools mask, const KeptPose<Floats>& a, const KeptPose<Floats>& b) {
  return {select(mask, a.orientation_a, b.orientation_a),
          select(mask, a.orientation_b, b.orientation_b),
          select(mask, a.offset, b.offset),
          select(mask, a.offset_remainder, b.offset_remainder),
          select(mask, a.travel, b.travel),
          0.0F,
          {select(mask, a.axis.normal, b.axis.normal), select(mask, a.axis.gap, b.axis.gap)}};
}

/// A small motion of a's centre relative to b's, and the turn of each body.
struct PairMove {
  Vec3<Floats> shift, turn_a, turn_b;
};

/// Its length is the chord of the angle, and it is exactly zero between equal orientations.
Vec3<Floats> turn_between(const Quat<Floats>& from, const Quat<Floats>& to) {
  const Vec3<Floats> before{from.x, from.y, from.z};
  const Vec3<Floats> after{to.x, to.y, to.z};
  const Floats twice = copysign(Floats(2), from.w * to.w + dot(before, after));
  return ((after * from.w - before * to.w) + cross(before, after)) * twice;
}

/// How far a move opens each point of a manifold.
Array<Floats, max_points> openings(const Manifold<Floats>& manifold, const Frame<Floats>& basis, const PairMove& move) {
  const Floats first =
      dot(basis.x, move.shift + (cross(move.turn_a, manifold.arm_a) - cross(move.turn_b, manifold.arm_b)));
  const Floats tilt_y = dot(basis.y, move.turn_a - move.turn_b);
  const Floats tilt_z = dot(basis.z, move.turn_a - move.turn_b);
  Array<Floats, max_points> found{{first}};
  for (int i = 1; i < max_points; ++i) {
    found[i] = first + (tilt_y * manifold.points[i].along_second - tilt_z * manifold.points[i].along_first);
  }
  return found;
}

void bring_up_to_date(Manifold<Floats>& manifold, const PairMove& past, const PairMove& coming) {
  const Frame<Floats> basis = contact_basis(manifold.normal);
  const Array<Floats, max_points> opened = openings(manifold, basis, past);
  const Array<Floats, max_points> will_open = openings(manifold, basis, coming);
  manifold.least_gap = never;
  for (int i = 0; i < max_points; ++i) {
    manifold.points[i].gap += opened[i];
    const Floats least = manifold.points[i].gap + min(will_open[i], Floats(0));
    manifold.least_gap =
        select(manifold.count > static_cast<float>(i), min(least, manifold.least_gap), manifold.least_gap);
  }
  // The arms of faces turn with their bodies, since kernels/averaged/patch_attitude.hpp will turn them back.
  const Floats is_face = select(manifold.count >= 3.0F, Floats(1), Floats(0));
  manifold.arm_a += cross(past.turn_a, basis.x) * (dot(manifold.arm_a, basis.x) * is_face);
  manifold.arm_b += cross(past.turn_b, basis.x) * (dot(manifold.arm_b, basis.x) * is_face);
}

[[gnu::flatten]] std::uint32_t recall(const NarrowPhaseInput& input, const PairBlock& pairs, const KeptBlock& kept,
                                      Manifold<Pack>& manifolds) {
  return lanes_where([&](int lane) {
    const Collider<Floats> a = gather(input.colliders, pairs.a, lane);
    const Collider<Floats> b = gather(input.colliders, pairs.b, lane);
    const ColliderFrame<Floats> frame_a = gather(input.frames, pairs.a, lane);
    const ColliderFrame<Floats> frame_b = gather(input.frames, pairs.b, lane);
    const PairMove coming{(a.velocity - b.velocity) * input.dt, frame_a.spin * input.dt, frame_b.spin * input.dt};
    const KeptPose<Floats> now = pose_of(a, b, frame_a.orientation, frame_b.orientation, length(coming.shift));
    const auto then = gather_at<KeptPose>([&](int i) { return kept.poses[lane + i]; });
    const PairMove past{(now.offset - then.offset) + (now.offset_remainder - then.offset_remainder),
                        turn_between(then.orientation_a, now.orientation_a),
                        turn_between(then.orientation_b, now.orientation_b)};
    const Floats swing = (length(past.turn_a) + length(coming.turn_a)) * frame_a.reach +
                         (length(past.turn_b) + length(coming.turn_b)) * frame_b.reach;

    const Floats size = min(a.size, b.size);
    const auto& [normal, gap] = then.axis;
    const Floats motion = length(past.shift) + swing;
    const Floats gap_left = gap + dot(normal, past.shift) + min(dot(normal, coming.shift), Floats(0)) - swing;
    const Bools apart = gap_left > a.margin + b.margin;
    // A seam is told from a wall only in the round in which the body gets there, so what closes is found anew.
    const Bools has_axis = dot(normal, normal) > 0.0F;
    const Bools closes = (gap > 0.0F && gap_left <= 0.0F) || (!has_axis && motion + now.travel >= -gap);
    const Bools still = !closes && motion < size * tuning::kept_motion &&
                        abs(now.travel - then.travel) < size * tuning::kept_travel_change;

    store(manifolds.count, lane, 0.0F);
    if (any(still && !apart)) {
      Manifold<Floats> manifold = gather_at<Manifold>([&](int i) { return kept.manifolds[lane + i]; });
      bring_up_to_date(manifold, past, coming);
      manifold.count = select(still && !apart, manifold.count, Floats(0));
      store(manifolds, lane, manifold);
    }
    const KeptPose<Floats> next = either(still || apart, then, now);
    scatter_at([&](int i) { return kept.next_poses[lane + i]; }, next);
    return !(still || apart);
  });
}

[[gnu::flatten]] void keep_manifolds(const Manifold<Pack>& manifolds, Manifold<float>* rows) {
  for_each_batch([&](int lane) {
    Manifold<Floats> kept = load(manifolds, lane);
    // What lies past a manifold's points depends on the width, and must not get into a checkpoint.
    for (int i = 1; i < max_points; ++i) {
      ManifoldPoint<Floats>& point = kept.points[i];
      const Bools exists = kept.count > static_cast<float>(i);
      point = {select(exists, point.along_first, Floats(0)), select(exists, point.along_second, Floats(0)),
               select(exists, point.gap, Floats(0))};
    }
    store_rows(rows + lane, kept);
  });
}

}  // namespace

extern constinit const KeepingKernels keeping_kernels{recall, keep_manifolds};

}  // namespace throng::detail::THRONG_TARGET
