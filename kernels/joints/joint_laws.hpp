// What each kind of joint does to the relative motion of its bodies in a substep.
//
// A joint has six axes at a's anchor, three linear and three angular. Each is locked, or has the laws of a coordinate,
// or is free. With u the relative velocities that the other impulses would give, C the errors and K the 6x6 response,
// the locked axes are solved as one soft block, with the numbers of kernels/averaged/soft_contact.hpp:
//
//   K λ = −((1 − γ) u + (1 − γ) β C / h)
//
// They are eliminated first, so a motor, spring or limit meets the true inertia of its coordinate: that of a door about
// its hinge, and not about its centre.
#pragma once

#include "core/target.hpp"
#include "core/tuning/solver.hpp"
#include "kernels/common/contact_laws.hpp"
#include "kernels/joints/joint_math.hpp"
#include "kernels/joints/joints.hpp"

namespace throng::detail::THRONG_TARGET {

struct SoftLaw {
  Floats rigidity, gain;

  /// The velocity that it takes away.
  template <class Value>
  [[nodiscard]] Value drive(const Value& velocity, const Value& error) const {
    return velocity * rigidity + error * gain;
  }
};

/// The law of locked axes and of limits. Their springs pull with what their load holds, and beyond that close an error
/// only slowly. Otherwise a joint that has been stretched, or made stiffer, would fling its bodies.
struct LockLaw : SoftLaw {
  float compliance;
  Floats recovery;  ///< The share of its error that it may close in a second.

  /// `own` is the velocity that the joint's last impulse gave.
  template <class Value>
  [[nodiscard]] Value drive(const Value& velocity, const Value& error, const Value& own) const {
    const Value excess = error * gain + own * Floats(compliance);
    const Floats closing = inner(excess, error);
    const Floats allowed = inner(error, error) * recovery;
    const Floats refused = select(closing > allowed, 1.0F - allowed / closing, Floats(0));
    return SoftLaw::drive(velocity, error) - excess * refused;
  }

 private:
  static Floats inner(Floats a, Floats b) { return a * b; }
  static Floats inner(const Vec3<Floats>& a, const Vec3<Floats>& b) { return dot(a, b); }
};

/// The relative motion of a and b, and how it answers to an impulse and a torque on a.
struct Mobility {
  Vec3<Floats> gap;         ///< From b's anchor to a's.
  Screw<Floats> free, own;  ///< What the other impulses give, and what its own last one added.
  Screw<Floats> last;       ///< That impulse and its torque.
  Sym3<Floats> linear, angular;
  Frame<Floats> coupling;  ///< The velocity that a torque about each of the world's axes gives.
  Quat<Floats> frame_a, frame_b;
  Floats turning_of_a;  ///< Its part of the trace of `angular`.
};

/// Three locked axes: their error, and the velocity that was taken away along them.
struct Misfit {
  Vec3<Floats> error, drive;
};

struct Reaction {
  Vec3<Floats> impulse, torque;
  Misfit linear, angular;
  Floats overrun;  ///< How far its load holds it past a limit.
  Floats effort;   ///< The impulse of its spring and its motor, unless that is unlimited.
};

/// The laws of a register's worth of joints.
struct Laws {
  float substep;
  LockLaw lock;
  SoftLaw spring;
  Floats give;  ///< The error that a steady drive holds, γ over the lock's gain.
  JointSettings<Floats> settings;

  /// The velocity that a stop adds, at this distance before it. Like a contact, it is speculative until it is reached.
  [[nodiscard]] Floats stop(Floats gap, Floats velocity, Floats own) const {
    return max(-select(gap > 0.0F, velocity + gap * (1 / substep), lock.drive(velocity, gap, own)), Floats(0));
  }

  /// The same for both limits, or where they are equal, for a lock.
  [[nodiscard]] Floats limit(Floats coordinate, Floats velocity, Floats own, Floats& overrun) const {
    const Floats above = coordinate - settings.low;
    const Floats below = settings.high - coordinate;
    const Floats change = select(settings.low == settings.high, -lock.drive(velocity, above, own),
                                 stop(above, velocity, own) - stop(below, -velocity, -own));
    overrun = clamp(-min(above, below), 0.0F, abs(change) * give);
    return change;
  }

  /// The velocity that the motor adds. `ease` is what an effort of 1 adds, and `drag` the most that friction takes.
  /// It stops at the limits, or a strong one would push into them.
  [[nodiscard]] Floats motor(Floats coordinate, Floats velocity, Floats ease, Floats drag) const {
    const Floats speed = clamp(settings.motor_speed, min((settings.low - coordinate) * (1 / substep), Floats(0)),
                               max((settings.high - coordinate) * (1 / substep), Floats(0)));
    const Floats most = settings.motor_effort * ease;
    return clamp(speed - velocity + select(speed == 0.0F, Floats(0), copysign(drag, speed)), -most, most);
  }

  /// A motor that nothing can stop is like a kinematic body, and no stiffness would hold what it crushes.
  [[nodiscard]] Floats bounded(Floats by_motor) const {
    return select(settings.motor_effort < no_limit, abs(by_motor), Floats(0));
  }

  /// The impulse of spring, motor, friction and limits on a coordinate that has this `mass`.
  [[nodiscard]] Floats along(Floats coordinate, Floats velocity, Floats own, Floats mass, Reaction& reaction) const {
    // The spring's damper resists whatever follows it.
    const Floats ease = divide_or_zero((1.0F - spring.rigidity) * substep, mass);
    const Floats drag = min(settings.friction * ease, Floats(no_limit));
    const Floats by_spring = -spring.drive(velocity, coordinate - settings.target);
    const Floats by_motor = motor(coordinate, velocity + by_spring, ease, drag);
    reaction.effort = (abs(by_spring) + bounded(by_motor)) * mass;
    Floats change = by_spring + by_motor;
    change -= clamp(velocity + change, -drag, drag);
    return (change + limit(coordinate, velocity + change, own, reaction.overrun)) * mass;
  }
};

/// Three axes that are locked, and what is then left of the other three.
struct Elimination {
  Vec3<Floats> impulse;   ///< If the others get none.
  Frame<Floats> answer;   ///< What it loses for an impulse on each of the others.
  Vec3<Floats> change;    ///< Of the others' velocity, by `impulse`.
  Sym3<Floats> response;  ///< Of the others: the Schur complement.

  Elimination(const Sym3<Floats>& locked, const Frame<Floats>& coupling, const Sym3<Floats>& others,
              const Vec3<Floats>& drive) {
    const Factors factors = factorized(padded(locked));
    impulse = -factors.solve(drive);
    answer = {factors.solve(coupling.x), factors.solve(coupling.y), factors.solve(coupling.z)};
    change = coupling.to_local(impulse);
    response =
        padded(others) + Sym3<Floats>{dot(coupling.x, answer.x), dot(coupling.y, answer.y), dot(coupling.z, answer.z),
                                      dot(coupling.x, answer.y), dot(coupling.x, answer.z), dot(coupling.y, answer.z)} *
                             -1.0F;
  }

  [[nodiscard]] Vec3<Floats> impulse_with(const Vec3<Floats>& on_others) const {
    return impulse - answer.to_world(on_others);
  }
};

/// Holds the two anchors together.
inline Elimination hold_point(const Mobility& joint, const LockLaw& law, Misfit& misfit) {
  misfit = {joint.gap, law.drive(joint.free.linear, joint.gap, joint.own.linear)};
  return {joint.linear, joint.coupling, joint.angular, misfit.drive};
}

/// Locks the x and y of `rows`, and leaves their z to the coordinate. Returns the impulse in world axes, of which
/// `last` is the one before.
inline Vec3<Floats> hold_all_but_one(const Frame<Floats>& rows, const Elimination& rest, const Vec3<Floats>& velocity,
                                     const Vec3<Floats>& own, const Vec3<Floats>& last, const Vec3<Floats>& position,
                                     const Laws& laws, Misfit& misfit, Reaction& reaction) {
  const Factors factors = factorized(to_local(rows, rest.response));
  const Vec3<Floats> local = rows.to_local(velocity);
  misfit.error = {position.x, position.y, 0.0F};
  misfit.drive = laws.lock.drive(local, misfit.error, rows.to_local(own));
  const Vec3<Floats> left =
      factors.forward(Vec3<Floats>{misfit.drive.x, misfit.drive.y, local.z} + rows.to_local(rest.change));
  // The z of `own` would not do for a limit's load, since the locked axes add to it.
  const Floats borne = divide_or_zero(dot(rows.z, last), factors.masses.z);
  const Floats along = laws.along(position.z, left.z, borne, factors.masses.z, reaction);
  return rows.to_world(factors.backward({-left.x * factors.masses.x, -left.y * factors.masses.y, along}));
}

/// The small rotation from b's frame to a's, in world axes.
inline Vec3<Floats> misalignment(const Mobility& joint) {
  const Quat<Floats> q = joint.frame_a * conjugate(joint.frame_b);
  return Vec3<Floats>{q.x, q.y, q.z} * copysign(Floats(2), q.w);
}

inline Reaction solve_weld(const Mobility& joint, const Laws& laws) {
  const Bools springy = laws.settings.frequency > 0.0F;
  const LockLaw law{
      {select(springy, laws.spring.rigidity, laws.lock.rigidity), select(springy, laws.spring.gain, laws.lock.gain)},
      laws.lock.compliance,
      select(springy, Floats(no_limit), laws.lock.recovery)};
  Reaction reaction{};
  const Elimination point = hold_point(joint, law, reaction.linear);
  const Vec3<Floats> error = misalignment(joint);
  reaction.angular.drive = law.drive(joint.free.angular, error, joint.own.angular);
  reaction.torque = -factorized(point.response).solve(reaction.angular.drive + point.change);
  reaction.impulse = point.impulse_with(reaction.torque);
  // A spring is meant to give.
  reaction.linear.error = select(springy, {}, joint.gap);
  reaction.angular.error = select(springy, {}, error);
  return reaction;
}

inline Reaction solve_hinge(const Mobility& joint, const Laws& laws, Floats& angle) {
  Reaction reaction{};
  const Elimination point = hold_point(joint, laws.lock, reaction.linear);
  angle = unwound(twist_of(relative_rotation(joint.frame_a, joint.frame_b)), angle);
  // a's axis must stay square to the other two of b's, and these rows are the exact rates of that.
  const Vec3<Floats> axis = x_axis_of(joint.frame_a);
  const Frame<Floats> b = frame_of(joint.frame_b);
  reaction.torque =
      hold_all_but_one({cross(axis, b.y), cross(axis, b.z), axis}, point, joint.free.angular, joint.own.angular,
                       joint.last.angular, {dot(axis, b.y), dot(axis, b.z), angle}, laws, reaction.angular, reaction);
  reaction.impulse = point.impulse_with(reaction.torque);
  return reaction;
}

inline Reaction solve_slider(const Mobility& joint, const Laws& laws) {
  Reaction reaction{};
  const Vec3<Floats> error = misalignment(joint);
  reaction.angular = {error, laws.lock.drive(joint.free.angular, error, joint.own.angular)};
  const auto& [x, y, z] = joint.coupling;
  const Elimination turning(joint.angular, {{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}, joint.linear,
                            reaction.angular.drive);
  const Frame<Floats> b = frame_of(joint.frame_b);
  const Frame<Floats> rows{b.y, b.z, b.x};
  reaction.impulse = hold_all_but_one(rows, turning, joint.free.linear, joint.own.linear, joint.last.linear,
                                      rows.to_local(joint.gap), laws, reaction.linear, reaction);
  reaction.torque = turning.impulse_with(reaction.impulse);
  return reaction;
}

inline Reaction solve_distance(const Mobility& joint, const Laws& laws) {
  Reaction reaction{};
  const Floats distance = length(joint.gap);
  const Vec3<Floats> line = joint.gap * divide_or_zero(Floats(1), distance);
  const Floats mass = divide_or_zero(Floats(1), dot(line, padded(joint.linear) * line));
  reaction.impulse =
      line * laws.along(distance, dot(line, joint.free.linear), dot(line, joint.own.linear), mass, reaction);
  return reaction;
}

/// The torque of at most `most` that stops a spin, or else acts straight against it.
inline Vec3<Floats> ball_friction(const Vec3<Floats>& spin, const Sym3<Floats>& response,
                                  const Factors<Floats>& factors, Floats most) {
  const Vec3<Floats> holding = factors.solve(spin);
  const Floats speed = length(spin);
  const Vec3<Floats> way = spin * divide_or_zero(Floats(1), speed);
  const Floats braking = min(divide_or_zero(speed, dot(way, response * way)), most);
  return -select(length(holding) <= most, holding, way * braking);
}

/// What a ball joint's spring works against. With φ the rotation from its rest and I the inertia, its energy is
/// ω² φᵀ I φ / 2. That has the gradient I φ only for small angles, and a spring that followed I φ would gain energy.
inline Vec3<Floats> spring_error(const Mobility& joint, const Sym3<Floats>& response, const Factors<Floats>& factors,
                                 Floats target) {
  const auto [sine, cosine] = sine_cosine(target * 0.5F);
  const Quat<Floats> from_rest = joint.frame_a * Quat<Floats>{cosine, -sine, 0.0F, 0.0F} * conjugate(joint.frame_b);
  const Vec3<Floats> angle = rotation_vector(short_way(from_rest));
  const Vec3<Floats> across = cross(angle, factors.solve(angle));
  // The inertia turns with the body that gives way.
  const Floats side = 0.5F - divide_or_zero(joint.turning_of_a, trace(joint.angular));
  return angle + response * (across * side + cross(angle, across) * (1.0F / 12 + dot(angle, angle) * (1.0F / 720)));
}

/// Its spring, friction, twist and cone act in turn. The last two are warm started, so that friction is left only the
/// load which they do not bear.
inline Reaction solve_ball(const Mobility& joint, const Laws& laws, Floats& twist_torque, Floats& cone_torque) {
  Reaction reaction{};
  const Elimination point = hold_point(joint, laws.lock, reaction.linear);
  const Sym3<Floats>& response = point.response;
  const Factors factors = factorized(response);
  const Quat<Floats> rotation = relative_rotation(joint.frame_a, joint.frame_b);
  const Vec3<Floats> axis_a = x_axis_of(joint.frame_a);
  const Vec3<Floats> axis_b = x_axis_of(joint.frame_b);
  const Vec3<Floats> twisting = twist_row(axis_a, axis_b);
  const Vec3<Floats> outwards = cross(axis_b, axis_a);
  const Vec3<Floats> swinging = outwards * divide_or_zero(Floats(1), length(outwards));
  const Vec3<Floats> by_twist = response * twisting;
  const Vec3<Floats> by_cone = response * swinging;

  Vec3<Floats> spin = joint.free.angular + point.change;
  const Vec3<Floats> sprung = -laws.spring.drive(spin, spring_error(joint, response, factors, laws.settings.target));
  spin += sprung + by_cone * cone_torque;
  const Floats undamped = 1.0F - laws.spring.rigidity;
  const Vec3<Floats> friction = ball_friction(spin + by_twist * twist_torque, response, factors,
                                              laws.settings.friction * undamped * laws.substep);
  spin += response * friction;

  const Floats twist = twist_of(rotation);
  const Floats twist_response = dot(twisting, by_twist);
  const Floats twist_speed = dot(twisting, spin);
  const Floats twist_mass = divide_or_zero(Floats(1), twist_response);
  const Floats by_motor = laws.motor(twist, twist_speed, twist_response * undamped * laws.substep, 0.0F);
  twist_torque =
      (by_motor + laws.limit(twist, twist_speed + by_motor, twist_response * twist_torque, reaction.overrun)) *
      twist_mass;
  spin += by_twist * twist_torque - by_cone * cone_torque;

  const Floats leeway = laws.settings.cone - swing_of(rotation);
  const Floats stopped = laws.stop(leeway, -dot(swinging, spin), -dot(swinging, by_cone) * cone_torque);
  cone_torque = -divide_or_zero(stopped, dot(swinging, by_cone));
  reaction.overrun = max(reaction.overrun, min(-leeway, stopped * laws.give));

  const Vec3<Floats> spring_torque = factors.solve(sprung);
  reaction.effort = largest(abs(spring_torque)) + laws.bounded(by_motor) * twist_mass;
  reaction.torque = spring_torque + friction + twisting * twist_torque + swinging * cone_torque;
  reaction.impulse = point.impulse_with(reaction.torque);
  return reaction;
}

}  // namespace throng::detail::THRONG_TARGET
