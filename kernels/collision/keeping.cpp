#include "kernels/collision/keeping.hpp"

#include "core/target.hpp"
#include "kernels/collision/planes.hpp"
#include "kernels/common/contact_math.hpp"

namespace throng::detail::THRONG_TARGET {
namespace {

struct PresentPair {
  Collider<Floats> a, b;
  ColliderFrame<Floats> frame_a, frame_b;

  PresentPair(const NarrowPhaseInput& input, const PairBlock& pairs, int lane)
      : a(gather(input.colliders, pairs.a, lane)),
        b(gather(input.colliders, pairs.b, lane)),
        frame_a(gather(input.frames, pairs.a, lane)),
        frame_b(gather(input.frames, pairs.b, lane)) {}

  /// A body may be a million times its size from the origin of a mesh.
  [[nodiscard]] KeptPose<Floats> pose(Floats dt) const {
    const Exact<Floats> x = exact_sum(a.coarse.x, -b.coarse.x);
    const Exact<Floats> y = exact_sum(a.coarse.y, -b.coarse.y);
    const Exact<Floats> z = exact_sum(a.coarse.z, -b.coarse.z);
    return {frame_a.orientation,
            frame_b.orientation,
            {x.rounded, y.rounded, z.rounded},
            Vec3<Floats>{x.lost, y.lost, z.lost} + (a.fine - b.fine),
            (a.velocity - b.velocity) * dt,
            {},
            {}};
  }
};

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
  const Floats first = dot(basis.x, move.shift + (cross(move.turn_a, manifold.arm_a) - cross(move.turn_b, manifold.arm_b)));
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
    manifold.least_gap = select(manifold.count > static_cast<float>(i), min(least, manifold.least_gap), manifold.least_gap);
  }
  // The arms of faces turn with their bodies, since kernels/averaged/patch_attitude.hpp will turn them back.
  const Floats is_face = select(manifold.count >= 3.0F, Floats(1), Floats(0));
  manifold.arm_a += cross(past.turn_a, basis.x) * (dot(manifold.arm_a, basis.x) * is_face);
  manifold.arm_b += cross(past.turn_b, basis.x) * (dot(manifold.arm_b, basis.x) * is_face);
}

[[gnu::flatten]] std::uint32_t recall(const NarrowPhaseInput& input, const PairBlock& pairs, const KeptBlock& kept,
                                      Manifold<Pack>& manifolds) {
  return lanes_where([&](int lane) {
    const PresentPair pair(input, pairs, lane);
    const KeptPose<Floats> now = pair.pose(input.dt);
    const auto then = gather_at<KeptPose>([&](int i) { return kept.poses[lane + i]; });
    const PairMove past{(now.offset - then.offset) + (now.offset_remainder - then.offset_remainder),
                        turn_between(then.orientation_a, now.orientation_a),
                        turn_between(then.orientation_b, now.orientation_b)};
    const PairMove coming{now.travel, pair.frame_a.spin * input.dt, pair.frame_b.spin * input.dt};
    const Floats swing = (length(past.turn_a) + length(coming.turn_a)) * pair.frame_a.reach +
                         (length(past.turn_b) + length(coming.turn_b)) * pair.frame_b.reach;

    const Floats size = min(pair.a.size, pair.b.size);
    const Bools still = length(past.shift) + swing < size * tuning::kept_motion &&
                        largest(abs(now.travel - then.travel)) < size * tuning::kept_travel_change;
    const auto& [normal, gap] = then.axis;
    const Bools apart = gap + dot(normal, past.shift) + min(dot(normal, coming.shift), Floats(0)) - swing >
                        pair.a.margin + pair.b.margin;

    store(manifolds.count, lane, 0.0F);
    if (any(still && !apart)) {
      Manifold<Floats> manifold = gather_at<Manifold>([&](int i) { return kept.manifolds[lane + i]; });
      bring_up_to_date(manifold, past, coming);
      manifold.count = select(still && !apart, manifold.count, Floats(0));
      store(manifolds, lane, manifold);
    }
    return !(still || apart);
  });
}

[[gnu::flatten]] void keep_poses(const NarrowPhaseInput& input, const PairBlock& pairs, const SeparatingAxis<Pack>& axes,
                                 KeptPose<float>* poses) {
  for_each_batch([&](int lane) {
    KeptPose<Floats> pose = PresentPair(input, pairs, lane).pose(input.dt);
    pose.axis = load(axes, lane);
    store_rows(poses + lane, pose);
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

extern constinit const KeepingKernels keeping_kernels{recall, keep_poses, keep_manifolds};

}  // namespace throng::detail::THRONG_TARGET
