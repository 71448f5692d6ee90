// What the kernels that collide with a field read and write.
//
// A field may turn during a step. "Its axes" are those of the moment; "start axes" are its axes as the step begins.
#pragma once

#include "soa/field_rows.hpp"

namespace throng::detail {

/// The straight path of a body's centre, from the field's origin, in start axes.
template <class T>
struct FieldPath {
  SplitPoint<T> start;
  Vec3<T> velocity;
};

/// What all bodies at one field share.
struct FieldStep {
  const FieldRows* field;
  Vec3f spin;  ///< The field's, in start axes.
  float dt;

  [[gnu::always_inline, nodiscard]] bool turns() const { return spin.x != 0 || spin.y != 0 || spin.z != 0; }
};

template <class T>
struct FieldBall {
  FieldPath<T> path;
  T radius, size, margin;  ///< As in `Collider`.
};

/// A point at which a body touches a field, or may during the step.
template <class T>
struct FieldContactPoint {
  Vec3<T> point, normal;  ///< Of the field's surface, in its axes. The point is from the base of the body's path.
  Vec3<T> push;           ///< The normal, in start axes.
  Vec3<T> arm_a, arm_b;   ///< In start axes.
  T gap;                  ///< Traced back to the start of the step.
  T least_gap;            ///< Over the step, if the velocities hold.
  T time;                 ///< At which it was found.
  T lane;                 ///< Of its body, in the kernel's input.
  T unused;
};

/// The room that the contacts of one ball with one component need.
inline constexpr int most_ball_contacts = 12;

/// A search for a point of a polytope that is near a component. Points are offsets from one base, in the field's axes.
template <class T>
struct FieldProbe {
  Vec3<T> at;
  Vec3<T> direction;     ///< The span of an edge, or the normal of a face.
  T slope;               ///< Of the distance, at which the search ends.
  FieldSample<T> found;  ///< The normal is zero if the component has no surface to give.
};

template <class T>
struct FieldParticle {
  FieldPath<T> path;  ///< The path that the solver gave it.
  Vec3<T> velocity;   ///< At the end of the step.
  Vec3<T> acceleration;
  T radius, friction, restitution;
  Vec3<T> shift, velocity_change;  ///< The results, in start axes.
};

}  // namespace throng::detail
