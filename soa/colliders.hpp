// What the narrow phase reads and writes: packed rows of shapes, blocks of pairs, and blocks of manifolds.
#pragma once

#include <cstdint>

#include <throng/math.hpp>

#include "core/algebra.hpp"
#include "core/pack.hpp"
#include "core/tuning/collision.hpp"
#include "core/tuning/contacts.hpp"

namespace throng::detail {

/// In a pair, `a` never has a later kind than `b`. A particle collides as a sphere.
enum class ShapeKind : std::uint8_t { sphere, capsule, box, hull, compound, mesh, field, plane };
inline constexpr int shape_kinds = 8;

[[gnu::always_inline]] constexpr bool is_scenery(ShapeKind kind) { return kind >= ShapeKind::mesh; }

/// A pair of convex shapes has one manifold at most.
[[gnu::always_inline]] constexpr bool is_convex(ShapeKind kind) {
  return kind <= ShapeKind::hull || kind == ShapeKind::plane;
}

/// So large that a pair's tolerances follow the other shape.
inline constexpr float size_of_scenery = 1e30F;

/// The length that a simple shape's tolerances follow: the radius of the largest ball inside it.
template <Lanes F>
F size_of(const Vec3<F>& half, const F& radius) {
  const F size = smallest(half) + radius;
  return select(size > F(0), size, F(tuning::size_of_a_point));
}

/// What every shape has, and all that a sphere has.
template <class T>
struct Collider {
  Vec3<T> coarse;    ///< The position, rounded to floats. For a plane, a point on it.
  T radius;          ///< Of a sphere or capsule; otherwise 0.
  Vec3<T> fine;      ///< What `coarse` lost, so that a difference of positions is accurate far from the origin.
  T size;            ///< The length that tolerances follow: the inscribed radius. Never 0; huge for scenery.
  Vec3<T> velocity;  ///< The mean velocity expected over the step.
  T margin;          ///< How far the body may end up from where that velocity takes it.
};

/// The second row of a shape that is neither a sphere nor a plane. A capsule's axis is the local y axis.
template <class T>
struct ColliderFrame {
  Quat<T> orientation;
  Vec3<T> half;  ///< Of its box, or a capsule's (0, half length, 0).
  T reach;       ///< No point that turning moves is further from the centre.
  Vec3<T> spin;
  T unused;
};

/// The second row of a plane. It lies among the `ColliderFrame`s, and `reach` is where theirs is.
template <class T>
struct PlaneFrame {
  Quat<T> unused_orientation;
  Vec3<T> normal;
  T reach;                   ///< Always 0.
  Vec3<T> normal_remainder;  ///< What rounding the unit normal to floats lost.
  T unused;
};

/// A collider's margin is rest + fall + share·min(travel, size), where the fall is ½·|a|·dt². This is the least that
/// its last term can be, less what that would be for a shape of `other_size`.
template <Lanes F>
[[gnu::always_inline]] inline F margin_for_travel(const F& travel, const F& size, const F& other_size = F(0)) {
  return F(tuning::dead_travel_margin) * (min(travel, size) - min(travel, other_size));
}

/// Sixteen pairs, as rows of colliders.
struct PairBlock {
  IndexPack a, b;
};

inline constexpr int max_points = 4;

/// A point of a manifold, placed along the two tangents of `contact_basis(normal)` from the manifold's first point.
template <class T>
struct ManifoldPoint {
  T along_first, along_second;
  T gap;  ///< Negative in overlap. It is the gap at the start of the step that the pair's motion then closes.
};

/// Where a pair touches, or may touch during the step.
template <class T>
struct Manifold {
  T count;               ///< Of points: 0 to `max_points`. The other fields mean nothing where it is 0.
  T size;                ///< The smaller of the two colliders' sizes.
  T least_gap;           ///< The least gap of any point over the step, if the velocities hold.
  Vec3<T> normal;        ///< From b to a.
  Vec3<T> arm_a, arm_b;  ///< From each centre to the first point, on that body's own surface. Zero for a plane.
  Array<ManifoldPoint<T>, max_points> points;  ///< The first has no offset.
};

}  // namespace throng::detail
