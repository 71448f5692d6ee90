// The direction along which a convex core and a hull are furthest apart, or overlap least.
//
// GJK is quick in lanes, but needs shapes that are apart, and resting ones overlap a little. So it is run on copies
// that are shrunk about their centres, which have the same faces and edges. Most often it ends on a face of the
// Minkowski difference that the true shapes touch well inside, and that proves the normal. The few pairs that are left
// go to the separating-axis test, which takes the place of EPA.
//
// A pair whose last normal is known is lifted along that instead, until it is just apart. GJK then never finds a worse
// normal, and finds the best of those nearby unless that has turned far. So it needs no proof.
#include "kernels/collision/hulls/gjk_simplex.hpp"
#include "kernels/collision/hulls/hulls.hpp"

namespace throng::detail::THRONG_TARGET {
namespace {

struct GjkResult {
  Estimate estimate;
  GjkSimplex<Floats> simplex;
  Bools converged;
  Floats unit;            ///< The pair's length.
  Floats kept_a, kept_b;  ///< The scales of the shrunk copies.
  Floats lift;
};

Vec3<Floats> support_arm(const Solid<Floats>& solid, const Vec3<Floats>& direction) {
  return solid.axes.to_world(solid.hull->support(solid.axes.to_local(direction)));
}

/// Runs GJK with a at `offset` from b. `inset` is how far the surfaces are drawn in, unless a is `lifted`.
[[gnu::noinline, gnu::flatten]] GjkResult gjk(const Pair<Floats>& pair, const Vec3<Floats>& offset, Floats inset,
                                              Bools lifted = {}) {
  inset = select(lifted, Floats(0), inset);
  const Floats unit = pair.a.reach + pair.b.reach + pair.size;
  const Floats per_unit = 1.0F / unit;
  const Floats kept_a = 1.0F - inset / pair.a.hull->size;
  const Floats kept_b = 1.0F - inset / pair.b.hull->size;

  GjkSimplex<Floats> simplex{};
  simplex.direction = select(lifted, pair.last_normal, offset * (1.0F / max(length(offset), Floats(tiny))));
  Floats lift = 0.0F;
  simplex.distance = never;
  Estimate best{-never, simplex.direction, 0.0F};
  Bools converged{};
  Bools active = !converged;
  for (int round = 0; round < tuning::most_gjk_rounds && any(active); ++round) {
    const Vec3<Floats> normal = simplex.direction;
    const Vec3<Floats> arm_a = support_arm(pair.a, -normal);
    const Vec3<Floats> arm_b = support_arm(pair.b, normal);
    const Floats gap = dot((offset - arm_b) + arm_a, normal);
    if (round == 0) lift = select(lifted, max(pair.size * tuning::gjk_lift + pair.noise() * tuning::core_meeting_noise - gap, Floats(0)), lift);
    const MinkowskiVertex<Floats> vertex{((offset - arm_b * kept_b) + arm_a * kept_a + pair.last_normal * lift) * per_unit, arm_a};

    const Bools arrives = active && simplex.distance - dot(vertex.at, normal) <= tuning::float_rounding;
    const Bools improves = arrives || (active && gap > best.gap);
    best.gap = select(improves, gap, best.gap);
    best.normal = select(improves, normal, best.normal);
    converged = converged || arrives;
    active = active && !arrives;
    if (!any(active)) break;

    if (round == 0) {
      const Floats distance = length(vertex.at);
      simplex = {{{vertex, vertex, vertex}}, 0.0F, 0.0F, distance, vertex.at * (1.0F / max(distance, Floats(tiny)))};
    } else {
      const GjkSimplex<Floats> next = extended(simplex.corners, vertex);
      active = active && next.distance < simplex.distance + tuning::float_rounding;
      simplex = select(active, next, simplex);
    }
    active = active && simplex.distance > tuning::float_rounding;
  }
  best.most_distance = simplex.distance * unit + lift;
  return {best, simplex, converged, unit, kept_a, kept_b, lift};
}

/// Whether no other direction can have a wider gap, or nearly tie with GJK's.
///
/// GJK's triangle is part of the Minkowski difference's surface, and holds a disc about the point of touch. The
/// difference also holds a ball of the pair's size. If the two together enclose the overlap, no way out is shorter.
Bools is_proven(const Pair<Floats>& pair, const GjkResult& found) {
  const Vec3<Floats>& normal = found.estimate.normal;
  Array<Vec3<Floats>, 3> corners;
  for (int i = 0; i < 3; ++i) {
    const MinkowskiVertex<Floats>& shrunk = found.simplex.corners[i];
    const Vec3<Floats> arm_b =
        (pair.offset + shrunk.arm_a * found.kept_a - shrunk.at * found.unit) * (1.0F / found.kept_b);
    corners[i] = (pair.offset - arm_b) + shrunk.arm_a;
  }
  const Floats turn = copysign(Floats(1), dot(cross(corners[1] - corners[0], corners[2] - corners[0]), normal));
  Floats disc = never;
  for (int i = 0; i < 3; ++i) {
    const Vec3<Floats> side = corners[(i + 1) % 3] - corners[i];
    disc = min(disc, dot(cross(corners[i], side), normal) * turn / max(length(side), Floats(tiny)));
  }
  const Floats depth = max(-found.estimate.gap, Floats(0)) + pair.tolerance();
  const Floats reach = select(pair.a.hull->size <= pair.b.hull->size, pair.a.reach, pair.b.reach);
  return found.converged && disc > depth && disc * (pair.size - depth) > depth * reach;
}

/// A broad face of b that ties with the estimate takes its place, so that a floor's normal is never a rounded copy.
void prefer_floor(const Pair<Floats>& pair, Floats bias, Estimate& estimate) {
  Floats to_beat = estimate.gap - bias;
  for_each_broad_face(pair.b, pair.a, pair.offset, [&](const Vec3<Floats>& normal, Floats gap) {
    const Floats core_gap = gap + pair.a.radius;
    const Bools wins = gap < never && core_gap > to_beat;
    estimate.gap = select(wins, core_gap, estimate.gap);
    estimate.normal = select(wins, normal, estimate.normal);
    to_beat = select(wins, core_gap + bias, to_beat);
  });
}

/// Takes the line between the nearest points as the normal. With a face's normal, a huge ball would magnify the least
/// error, and touch beside the hull.
void aim_at_nearest(const Pair<Floats>& pair, const GjkSimplex<Floats>& simplex, Bools chosen, Estimate& estimate) {
  const auto& [first, second, third] = simplex.corners.items;
  const Vec3<Floats> apart =
      first.at + (second.at - first.at) * simplex.second_share + (third.at - first.at) * simplex.third_share;
  const Vec3<Floats> normal = apart * (1.0F / max(length(apart), Floats(tiny)));
  const Floats gap = dot((pair.offset - support_arm(pair.b, normal)) + support_arm(pair.a, -normal), normal);
  estimate.gap = select(chosen, gap, estimate.gap);
  estimate.normal = select(chosen, normal, estimate.normal);
}

}  // namespace

[[gnu::flatten]] Separation<Floats> separate_hulls(const Pair<Floats>& pair) {
  const Bools lifted = dot(pair.last_normal, pair.last_normal) > 0.0F;
  const GjkResult found = gjk(pair, pair.offset, pair.size * tuning::gjk_shrinkage, lifted);
  Estimate estimate = found.estimate;
  const Bools rough = !found.converged && estimate.gap < estimate.most_distance * tuning::gjk_rough_share;
  // The lift has moved the point of touch aside by no more than shrinking would.
  Bools trusted = lifted && found.converged && found.lift < pair.size * tuning::greatest_gjk_lift &&
                  length(estimate.normal - pair.last_normal) * found.lift < pair.size * tuning::gjk_shrinkage;
  if (!all(lifted)) trusted = trusted || (!lifted && is_proven(pair, found));
  const Bools doubtful = rough || (estimate.gap < pair.size * tuning::gjk_well_apart && !trusted);
  prefer_floor(pair, pair.tolerance(), estimate);
  if (any(doubtful)) refine_by_sat(pair, doubtful, pair.tolerance(), estimate);
  return {estimate.gap, estimate.normal};
}

[[gnu::flatten]] Separation<Floats> separate_round_from_hull(const Pair<Floats>& pair) {
  const GjkResult found = gjk(pair, pair.offset, 0.0F);
  Estimate estimate = found.estimate;
  Vec3<Floats> nearest = found.simplex.nearest_on_a();
  const Bools sunk = estimate.gap <= pair.tolerance();
  const Bools distant = found.simplex.distance > tuning::gjk_far_off;
  const Bools doubtful = !distant && (sunk || !found.converged);
  prefer_floor(pair, pair.noise(), estimate);
  if (any(doubtful)) refine_by_sat(pair, doubtful, select(sunk, pair.tolerance(), pair.noise()), estimate);
  if (any(distant)) aim_at_nearest(pair, found.simplex, distant, estimate);

  // A sunk capsule's deepest point is the one that is nearest once it has been lifted clear.
  if (any(sunk && pair.a.reach > 0.0F)) {
    const Vec3<Floats> lifted =
        pair.offset + estimate.normal * (pair.size * tuning::gjk_shrinkage + pair.noise() * tuning::core_meeting_noise -
                                         estimate.gap);
    nearest = select(sunk && pair.a.reach > 0.0F, gjk(pair, lifted, 0.0F).simplex.nearest_on_a(), nearest);
  }
  return {estimate.gap - pair.a.radius, estimate.normal,
          clamp(dot(nearest, pair.a.axes.y), -pair.a.half.y, pair.a.half.y)};
}

}  // namespace throng::detail::THRONG_TARGET
