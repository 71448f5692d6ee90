// The averaged pass for pairs of one to four points, in each pair's own basis, where x is the normal.
// A pair's points are solved in turn, each seeing the result of the last. Part of kernels/averaged.cpp.
#pragma once

#include "core/target.hpp"
#include "kernels/contact_laws.hpp"
#include "kernels/contact_math.hpp"
#include "kernels/round_contact.hpp"

namespace throng::detail::THRONG_TARGET {

/// A pair's relative motion at its first point, or the impulse and moment there.
struct Twist {
  Vec3<Floats> linear, angular;
};

/// A point's place along the two tangents.
struct Offset {
  Floats y, z;

  [[nodiscard]] Vec3<Floats> velocity_of(const Twist& twist) const {
    const auto& [v, w] = twist;
    return {v.x + (w.y * z - w.z * y), v.y - w.x * z, v.z + w.x * y};
  }
  [[nodiscard]] Vec3<Floats> moment_of(const Vec3<Floats>& j) const { return {y * j.z - z * j.y, z * j.x, -y * j.x}; }
};

inline Offset offset_of(const PatchPoint<Pack>& point, int lane) {
  return {load(point.along_first, lane), load(point.along_second, lane)};
}

template <int Points>
Frame<Floats> basis_of(const PatchBlock<Points>& block, int lane) {
  const Vec3<Floats> normal = load(block.normal, lane);
  const Vec3<Floats> tangent = load(block.tangent, lane);
  return {normal, tangent, cross(normal, tangent)};
}

inline PointMass<Floats> point_mass(const Sym3<Floats>& k) {
  // Scaled before squaring, which could overflow for a very light body.
  const Floats mean = (k.yy + k.zz) * 0.5F;
  const Floats scale = reciprocal_or_zero(mean);
  const Floats skew = (k.yy - mean) * scale;
  const Floats shear = k.yz * scale;
  return {{k.xx, k.xy, k.xz}, reciprocal_or_zero(k.xx), scale / (1.0F + sqrt(skew * skew + shear * shear))};
}

template <int Points>
void prepare_pairs(PatchBlock<Points>& block, int lane, const SplitMass<Floats>& a, const SplitMass<Floats>& b) {
  store(block.tangent, lane, contact_basis(load(block.normal, lane)).y);
  const Frame<Floats> basis = basis_of(block, lane);
  const Sym3<Floats> inertia_a = to_local(basis, a.inverse_inertia);
  const Sym3<Floats> inertia_b = to_local(basis, b.inverse_inertia);
  const Vec3<Floats> arm_a = basis.to_local(load(block.arm_a, lane));
  const Vec3<Floats> arm_b = basis.to_local(load(block.arm_b, lane));

  for (int i = 0; i < Points; ++i) {
    PatchPoint<Pack>& point = block.points[i];
    const Vec3<Floats> offset{0.0F, load(point.along_first, lane), load(point.along_second, lane)};
    const Sym3<Floats> k = point_response(a.inverse_mass, inertia_a, arm_a + offset) +
                           point_response(b.inverse_mass, inertia_b, arm_b + offset);
    store(point.mass, lane, point_mass(k));
    store(point.impulse, lane, basis.to_local(load(point.impulse, lane)));
    store(point.total, lane, {});
    store(point.jolt, lane, 0.0F);
    if constexpr (Points > 1) {
      if (i == 0) store(block.response.linear, lane, k);
    } else {
      store(block.response, lane, inverse(k));
    }
  }
  if constexpr (Points > 1) {
    const auto spin_per = [&](const Vec3<Floats>& impulse) {
      return inertia_a * cross(arm_a, impulse) + inertia_b * cross(arm_b, impulse);
    };
    store(block.response.angular, lane, inertia_a + inertia_b);
    store(block.response.spin_per_impulse[0], lane, spin_per({1.0F, 0.0F, 0.0F}));
    store(block.response.spin_per_impulse[1], lane, spin_per({0.0F, 1.0F, 0.0F}));
    store(block.response.spin_per_impulse[2], lane, spin_per({0.0F, 0.0F, 1.0F}));
  }
}

template <int Points>
PassResult<Floats> present_impulses(const PatchBlock<Points>& block, int lane) {
  const Frame<Floats> basis = basis_of(block, lane);
  Twist sum{load(block.points[0].impulse, lane), {}};
  for (int i = 1; i < Points; ++i) {
    const Vec3<Floats> impulse = load(block.points[i].impulse, lane);
    sum.linear += impulse;
    sum.angular += offset_of(block.points[i], lane).moment_of(impulse);
  }
  const Vec3<Floats> impulse = basis.to_world(sum.linear);
  PassResult<Floats> result{impulse, cross(load(block.arm_a, lane), impulse), cross(impulse, load(block.arm_b, lane)),
                            sum.linear.x};
  if constexpr (Points > 1) {
    const Vec3<Floats> moment = basis.to_world(sum.angular);
    result.moment_a += moment;
    result.moment_b -= moment;
  }
  return result;
}

/// The pair's relative velocity, and how far its first point has opened and its faces have tilted in the step.
struct PatchMotion {
  Twist velocity;
  Floats opening, tilt_y, tilt_z;
  Vec3<Floats> last_change;  ///< Of the impulse of the point before, which `velocity` does not show until `catch_up`.
};

template <int Points>
PatchMotion relative_motion(const PatchBlock<Points>& block, int lane, const Prediction<Floats>& a,
                            const Prediction<Floats>& b) {
  const Frame<Floats> basis = basis_of(block, lane);
  const Vec3<Floats> arm_a = load(block.arm_a, lane);
  const Vec3<Floats> arm_b = load(block.arm_b, lane);
  return {{basis.to_local((a.velocity - b.velocity) + (cross(a.spin, arm_a) - cross(b.spin, arm_b))),
           basis.to_local(a.spin - b.spin)},
          dot(basis.x, (a.travel - b.travel) + (cross(a.turn, arm_a) - cross(b.turn, arm_b))),
          dot(basis.y, a.turn - b.turn),
          dot(basis.z, a.turn - b.turn),
          {}};
}

template <int Points>
Vec3<Floats> at_point(const PatchBlock<Points>& block, int point, int lane, const Twist& twist) {
  return Points == 1 ? twist.linear : offset_of(block.points[point], lane).velocity_of(twist);
}

template <int Points>
Approach<Floats> approach_at(const PatchBlock<Points>& block, int point, int lane, const PatchMotion& motion) {
  const Twist travel{{motion.opening, 0.0F, 0.0F}, {0.0F, motion.tilt_y, motion.tilt_z}};
  return {load(block.points[point].gap, lane) + at_point(block, point, lane, travel).x,
          at_point(block, point, lane, motion.velocity).x};
}

template <int Points>
void prefetch_approach(const PatchBlock<Points>& block) {
  prefetch_each(block.a, block.b, block.normal, block.tangent, block.arm_a, block.arm_b, block.slack);
  for (const PatchPoint<Pack>& point : block.points) prefetch_each(point.along_first, point.along_second, point.gap);
}

/// Solves the normal alone, and then steps against the slip, inside the cone of friction.
inline Vec3<Floats> push_and_rub(const PointMass<Floats>& mass, const Grip<Floats>& grip, const Vec3<Floats>& old,
                                 const Vec3<Floats>& error) {
  const Floats new_load = max(old.x - error.x * mass.normal_mass, Floats(0));
  const Vec3<Floats> slip = error + mass.normal_column * (new_load - old.x);
  const Vec3<Floats> hold = old - slip * mass.tangent_mass;
  const Floats share =
      friction_share(grip, hold.y * hold.y + hold.z * hold.z, error.y * error.y + error.z * error.z, new_load);
  return {new_load, hold.y * share, hold.z * share};
}

/// The impulse that removes the whole error at once if static friction can give it, and `otherwise` if not.
inline Vec3<Floats> try_to_stick(const Sym3<Floats>& inverse, const Grip<Floats>& grip, const Vec3<Floats>& old,
                                 const Vec3<Floats>& error, const Vec3<Floats>& otherwise) {
  const Vec3<Floats> stuck = old - inverse * error;
  const Bools holds = stuck.x > 0.0F && can_hold(grip, stuck.y * stuck.y + stuck.z * stuck.z, stuck.x);
  return select(holds && inverse.xx > 0.0F, stuck, otherwise);
}

inline void respond(const TwistResponse<Pack>& response, int lane, const Twist& impulse, Twist& velocity) {
  const Frame<Floats> coupling{load(response.spin_per_impulse[0], lane), load(response.spin_per_impulse[1], lane),
                               load(response.spin_per_impulse[2], lane)};
  velocity.linear += load(response.linear, lane) * impulse.linear + coupling.to_local(impulse.angular);
  velocity.angular += coupling.to_world(impulse.linear) + load(response.angular, lane) * impulse.angular;
}

/// Lets a point see what the one before did. Done straight after that one, it would clog the processor's queues while
/// it waits for friction's root and division.
template <int Points>
void catch_up(const PatchBlock<Points>& block, int index, int lane, PatchMotion& motion) {
  if constexpr (Points > 1) {
    if (index == 0) return;
    const Vec3<Floats>& change = motion.last_change;
    respond(block.response, lane, {change, offset_of(block.points[index - 1], lane).moment_of(change)},
            motion.velocity);
  }
}

template <bool Friction, int Points>
void solve_point(PatchBlock<Points>& block, int index, int lane, const PassTerms& terms, PatchMotion& motion) {
  PatchPoint<Pack>& point = block.points[index];
  const Grip<Floats> grip = load(block.grip, lane);
  const PointMass<Floats> mass = load(point.mass, lane);
  const Vec3<Floats> old = load(point.impulse, lane);
  Floats jolt = load(point.jolt, lane);
  Vec3<Floats> error = at_point(block, index, lane, motion.velocity);
  error.x = normal_error(terms, approach_at(block, index, lane, motion), mass.normal_column.x * old.x, grip.speed_scale,
                         jolt);

  Vec3<Floats> impulse = Friction ? push_and_rub(mass, grip, old, error)
                                  : Vec3<Floats>{max(old.x - error.x * mass.normal_mass, Floats(0)), 0.0F, 0.0F};
  // Among several points, the exact answer for one is undone by the next, and is not worth its memory.
  if constexpr (Points == 1) {
    if (Friction) impulse = try_to_stick(load(block.response, lane), grip, old, error, impulse);
  } else {
    motion.last_change = impulse - old;
  }
  store(point.jolt, lane, jolt);
  store(point.impulse, lane, impulse);
  store(point.total, lane, load(point.total, lane) + impulse);
}

template <int Points>
void finish_pairs(PatchBlock<Points>& block, int lane) {
  const Frame<Floats> basis = basis_of(block, lane);
  for (PatchPoint<Pack>& point : block.points) {
    const Vec3<Floats> impulse = load(point.impulse, lane);
    const Floats jolt = load(point.jolt, lane) * load(point.mass.normal_mass, lane);
    store(point.impulse, lane, basis.to_world(impulse * lasting_share(impulse.x, jolt)));
    store(point.total, lane, basis.to_world(load(point.total, lane)));
  }
}

}  // namespace throng::detail::THRONG_TARGET
