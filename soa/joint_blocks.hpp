// Joints as kernels see them: rows in the joint table, and blocks of 16 during a round. Then their bodies, the links.
// A joint's *frames* are axes fixed in each of its bodies, with x along its axis. They coincide when it is made.
#pragma once

#include <cstdint>

#include <throng/math.hpp>

#include "core/algebra.hpp"
#include "core/factors.hpp"
#include "core/pack.hpp"

namespace throng::detail {

/// Stands for `unlimited`, which a checkpoint cannot hold.
inline constexpr float no_limit = 1e30F;

/// In each body's own axes.
template <class T>
struct JointAnchors {
  Vec3<T> a;
  T unused;
  Vec3<T> b;
  T also_unused;
};

template <class T>
struct JointFrames {
  Quat<T> a, b;
};

/// What is not asked for has the value that does nothing. A rod has its length for both limits.
template <class T>
struct JointSettings {
  T low, high, cone, friction;
  T motor_speed, motor_effort, break_force, break_torque;
  T frequency, damping_ratio, target;
  T first_coordinate;  ///< That which it was made with.
};

/// What a joint carries from round to round. All of it acts on a, and torques are about a's anchor.
template <class T>
struct JointMemory {
  Vec3<T> force;  ///< In the last substep, for the warm start.
  T angle;        ///< Of a hinge, with its whole turns.
  Vec3<T> torque;
  T broken;         ///< 1 from the substep in which it breaks, until the end of that step.
  Vec3<T> impulse;  ///< So far in this step.
  T twist_torque;   ///< The last that a ball joint's motor and twist limits gave.
  Vec3<T> angular_impulse;
  T cone_torque;
};

/// Which instance of the kernel solves a joint. A *point* is a ball joint with no limit, motor, spring, friction or
/// breaking load.
enum class JointVariant : std::uint8_t { ball, hinge, slider, weld, distance, point, point_between_spheres };
inline constexpr int joint_variants = 7;

/// Sixteen joints of one variant, no two of which share a body that can move. It is all that a point needs.
struct JointBlock {
  /// The solver's bodies, times 8. An address can scale that to any of their rows, with no shift for each lane.
  IndexPack a, b;
  Vec3<Pack> offset;              ///< From b's centre to a's, at the start of the round.
  Vec3<Pack> anchor_a, anchor_b;  ///< The ground's centre is put at the anchor.
  Vec3<Pack> impulse;             ///< On a, in the last substep.
  Vec3<Pack> arm_a, arm_b;        ///< At which that acted.
  Vec3<Pack> total;               ///< The impulse so far in the step.
  Pack softening;                 ///< Times the stiffness. See `felt_substep`.
  Pack recovery;                  ///< See `LockLaw`.
  Pack towards_b;                 ///< The share of the gap by which the impulse acts away from a's anchor.

  [[gnu::always_inline]] static constexpr std::uint32_t offset_of(std::uint32_t body) { return body * 8; }
  [[gnu::always_inline]] static constexpr std::uint32_t body_at(std::uint32_t offset) { return offset / 8; }
};

/// What a point keeps between its two solves of a substep.
template <class T>
struct SolvedPoint {
  Factors<T> factors;
  Vec3<T> velocity;  ///< What all joints' impulses gave at its anchor, once it was solved.
  T inverse_mass_a, inverse_mass_b, inverse_inertia_a, inverse_inertia_b;
};

/// What the other variants need besides.
struct JointExtras {
  JointFrames<Pack> frames;
  JointSettings<Pack> settings;
  Pack spring_rigidity, spring_gain;  ///< As in `Softness`.
  Vec3<Pack> torque, total_torque;    ///< Angular impulses, like the block's.
  Pack angle, twist_torque, cone_torque, broken;
};

/// What a joint went through in a round, over what is allowed. solver/step/needs.hpp chooses the pace by it.
template <class T>
struct JointStrain {
  T strain;
  T impulse;  ///< Its load in the last substep.
  T effort;   ///< The greatest impulse of a spring or a motor, which loads a group as weight does.
};

/// What a joint reads of a link in a substep.
template <class T>
struct LinkRow {
  Vec3<T> velocity;  ///< At the end of the substep, if no joint acted.
  T inverse_mass;
  Vec3<T> spin;
  T inverse_inertia;  ///< If it is the same about every axis.
  Vec3<T> travel;
  T size;
  Quat<T> orientation;
};

template <class T>
struct LinkInertia {
  Sym3<T> inverse;  ///< In world axes, as the link is turned now.
  T unused, also_unused;
};

/// What a link keeps during a round.
template <class T>
struct LinkState {
  Quat<T> start;
  Quat<T> rotation;   ///< Since the start. Kept apart from it, or a short substep's turn would be lost in rounding.
  Vec3<T> turn_seen;  ///< The part of its motion's `turn` that `rotation` has.
  T size;
  Sym3<T> start_inertia;
  Sym3<T> inverse_inertia;  ///< Now.
  T middle;                 ///< The middle one of its principal values.
};

/// Of a block of bodies.
struct LinkFlags {
  bool linked = false;    ///< Whether any has a joint or a lock.
  bool locked = false;    ///< Whether any has a lock.
  bool lopsided = false;  ///< Whether any of those has a lock, or an inertia that differs between its axes.
};

}  // namespace throng::detail
