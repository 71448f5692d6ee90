// What the tests of all pairs of features share: when two features count as near, and when they lie over each other.
#pragma once

#include "core/target.hpp"
#include "core/tuning/meshes.hpp"
#include "kernels/collision/pair.hpp"
#include "soa/bvh.hpp"
#include "soa/mesh_contact_rows.hpp"

namespace throng::detail::THRONG_TARGET {

[[gnu::always_inline]] inline Vec3f lane_of(const Vec3<Pack>& v, int lane) { return {v.x[lane], v.y[lane], v.z[lane]}; }

/// The greatest gap that a point may have. `closing` is what the body's travel takes from it. That counts twice, since
/// stopping one point throws the others forward: a box that lands on a corner slaps down on the rest.
inline Floats greatest_gap(const MovingSolid& solid, Floats closing) {
  return solid.margin + 2.0F * (max(closing, Floats(0)) + solid.swing);
}

/// The times, as shares of the step, at which two features are flush. They count if they lie over each other at any of
/// those. So a body that slides has the faces that it will reach, though it is expected to sink a little on the way.
inline Interval<Floats> flush_times(const MovingSolid& solid, Floats gap, Floats closing) {
  const Floats per_closing = 1.0F / max(closing, Floats(tiny));
  return {clamp((gap - solid.size * tuning::internal_edge_height) * per_closing, 0.0F, 1.0F),
          clamp((gap + solid.sink) * per_closing, 0.0F, 1.0F)};
}

/// Whether a triangle's corner, at `offset` from a point, is on or behind the plane through that point.
inline Bools is_behind(const MovingSolid& solid, const Vec3<Floats>& offset, const Vec3<Floats>& normal) {
  return dot(offset, normal) < solid.size * tuning::internal_edge_height + largest(abs(offset)) * tuning::level_sine;
}

/// A register's worth of `MeshPoint`s, but for what the triangle or ridge gives.
template <class T>
struct PointLanes {
  Vec3<T> core, point, normal;
  T gap, closing;
};

/// Writes the `chosen` lanes, and moves `to` past them. `outline(i)` and `triangle(i)` give lane i those.
template <class Outline, class Triangle>
[[gnu::always_inline]] inline void write_points(const PointLanes<Floats>& lanes, Bools chosen, Bools supports,
                                                bool on_face, Outline outline, Triangle triangle, MeshPoint*& to) {
  Blank<PointLanes<Pack>> blank;
  const PointLanes<Pack>& found = blank.item;
  store(blank.item, 0, lanes);
  const std::uint32_t supporting = bits(supports);
  for_each_bit(bits(chosen), [&](int i) {
    *to++ = {lane_of(found.core, i),
             lane_of(found.point, i),
             lane_of(found.normal, i),
             found.gap[i],
             found.closing[i],
             outline(i),
             triangle(i),
             on_face,
             (supporting >> i & 1U) != 0};
  });
}

}  // namespace throng::detail::THRONG_TARGET
