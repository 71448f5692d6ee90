// Internal edges between convex shapes. A body that slides from one box or hull onto the next rests a little
// sunk, and would trip on the next one's edge: a ghost collision.
//
// The edge is ignored if the body is flush with a broad face, stays so, and closes only by sliding along that face. The
// face's plane then bounds the overlap.
#pragma once

#include "kernels/collision/pair.hpp"
#include "kernels/common/tolerances.hpp"

namespace throng::detail {

template <Lanes F>
struct InternalEdge {
  Vec3<F> normal;       ///< From b to a: the face's where `on_face`, and otherwise the pair's own.
  Mask<F> on_face;      ///< The body has nearly reached the face, and rests on it.
  Mask<F> beside_face;  ///< The body is still beside the face, and needs no contact.
};

/// How far a shape reaches from its centre along each of three axes.
template <ShapeKind Kind, Lanes F>
Vec3<F> extents_along(const Frame<F>& axes, const Solid<F>& solid) {
  const auto projection = [&](const Vec3<F>& axis, const F& half) { return abs(axes.to_local(axis)) * half; };
  const auto& [x, y, z] = solid.axes;
  if constexpr (Kind == ShapeKind::box) {
    return projection(x, solid.half.x) + projection(y, solid.half.y) + projection(z, solid.half.z);
  }
  const Vec3<F> radii{solid.radius, solid.radius, solid.radius};
  if constexpr (Kind == ShapeKind::capsule) return projection(y, solid.half.y) + radii;
  return radii;
}

/// The greatest speed that spin gives a point of the core along `direction`.
template <ShapeKind Kind, Lanes F>
F rim_speed_along(const Solid<F>& solid, const Vec3<F>& direction) {
  if constexpr (!has_corners_or_ends(Kind)) return F(0);
  return min(length(cross(solid.spin, direction)) * solid.reach, rim_speed<Kind>(solid));
}

/// Looks for a face that each `candidate` slides onto, flush with it. `swing` is the sum of the two rim speeds, and
/// `fall` is how far gravity takes a body from rest in `dt`.
template <class Pairing, Lanes F>
InternalEdge<F> find_internal_edge(const Pair<F>& pair, const Vec3<F>& normal, const F& swing, const F& dt, float fall,
                                   Mask<F> candidate) {
  // The cosine at which a ball touches an edge that stands `tuning::flush_height` above its path.
  constexpr float nearly = 1 - tuning::flush_height;
  const F depth = pair.size * F(tuning::flush_height);
  // The velocity holds a fall that the body's support will cancel. The rest margin allows for other loads.
  const F cancelled = min(F(fall) + rest_margin_of(pair.size), pair.margin);
  InternalEdge<F> internal_edge{normal, {}, {}};

  const auto try_face = [&](const Vec3<F>& axis, const F& centre, const F& gap, const F& alignment) {
    const Mask<F> level = candidate && abs(gap) < depth && abs(alignment) < F(tuning::rounded_normal_cosine);
    if (!any(level)) return;
    const Vec3<F> outward = axis * copysign(F(1), centre);
    const F cosine = dot(normal, outward);
    const F rising = dot(pair.velocity, outward);
    const Vec3<F> sliding = pair.velocity - outward * rising;

    const F closing = swing * (F(1) - square(cosine)) - dot(sliding, normal);
    const Mask<F> slides = closing * dt > pair.size * F(tuning::least_slide);

    const F sinking =
        rim_speed_along<Pairing::a>(pair.a, outward) + rim_speed_along<Pairing::b>(pair.b, outward) - rising;
    const Mask<F> stays_flush = level && slides && sinking * dt - gap < depth + cancelled;

    const Mask<F> on_face = stays_flush && cosine > F(nearly);
    internal_edge = {select(on_face, outward, internal_edge.normal), internal_edge.on_face || on_face,
                     internal_edge.beside_face || (stays_flush && !on_face)};
  };
  if constexpr (Pairing::b == ShapeKind::hull) {
    Pairing::for_each_floor(pair, [&](const Vec3<F>& up, const F& gap) { try_face(up, F(1), gap, dot(normal, up)); });
  } else {
    const auto try_faces = [&](const Solid<F>& box, const Vec3<F>& extents) {
      const Vec3<F> centre = box.axes.to_local(pair.offset);
      const Vec3<F> gaps = abs(centre) - box.half - extents;
      const Vec3<F> alignments = box.axes.to_local(normal);
      try_face(box.axes.x, centre.x, gaps.x, alignments.x);
      try_face(box.axes.y, centre.y, gaps.y, alignments.y);
      try_face(box.axes.z, centre.z, gaps.z, alignments.z);
    };
    if constexpr (Pairing::a == ShapeKind::box) try_faces(pair.a, extents_along<Pairing::b>(pair.a.axes, pair.b));
    try_faces(pair.b, extents_along<Pairing::a>(pair.b.axes, pair.a));
  }
  return internal_edge;
}

}  // namespace throng::detail
