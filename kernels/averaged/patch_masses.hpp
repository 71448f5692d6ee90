// The effective masses of a patch, computed once in a step. With the split masses, the arm r and [r] its cross-product
// matrix, an impulse at a point changes the relative velocity there by K = Σ (1/m + [r] I⁻¹ [r]ᵀ), over both bodies.
#pragma once

#include "core/target.hpp"
#include "kernels/averaged/patch_motion.hpp"
#include "kernels/averaged/round_contact.hpp"
#include "kernels/common/contact_math.hpp"

namespace throng::detail::THRONG_TARGET {

/// One body of a pair, in the pair's basis.
struct PatchSide {
  Floats inverse_mass;
  Sym3<Floats> inverse_inertia;
  Vec3<Floats> arm;  ///< To the first point.

  PatchSide(const Frame<Floats>& basis, const SplitMass<Floats>& mass, const Vec3<Floats>& world_arm)
      : inverse_mass(mass.inverse_mass),
        inverse_inertia(to_local(basis, mass.inverse_inertia)),
        arm(basis.to_local(world_arm)) {}

  [[nodiscard]] Vec3<Floats> arm_to(const Offset& point) const { return {arm.x, arm.y + point.y, arm.z + point.z}; }

  /// What a unit push at a point does to the body's motion at the first point.
  [[nodiscard]] Twist push_response(const Offset& point) const {
    const Vec3<Floats> r = arm_to(point);
    const auto& [xx, yy, zz, xy, xz, yz] = inverse_inertia;
    const Vec3<Floats> spin{xy * r.z - xz * r.y, yy * r.z - yz * r.y, yz * r.z - zz * r.y};
    const Vec3<Floats> swing = cross(spin, arm);
    return {{swing.x + inverse_mass, swing.y, swing.z}, spin};
  }

  /// How the body answers friction on a ring: x is along the ring, and y and z are the tangents at its centre.
  [[nodiscard]] Sym3<Floats> friction_response(const Offset& centre, Floats radius) const {
    const Vec3<Floats> r = arm_to(centre);
    const Sym3<Floats> k = point_response(inverse_mass, inverse_inertia, r);
    const Vec3<Floats> swing = cross({inverse_inertia.xx, inverse_inertia.xy, inverse_inertia.xz}, r) * radius;
    return {inverse_inertia.xx * radius * radius, k.yy, k.zz, swing.y, swing.z, k.yz};
  }
};

/// One over the greatest eigenvalue along the two tangents.
inline Floats least_tangent_mass(const Sym3<Floats>& k) {
  // Scaled before squaring, which could overflow for a very light body.
  const Floats mean = (k.yy + k.zz) * 0.5F;
  const Floats scale = reciprocal_or_zero(mean);
  const Floats skew = (k.yy - mean) * scale;
  const Floats shear = k.yz * scale;
  return scale / (1.0F + sqrt(skew * skew + shear * shear));
}

/// The same along all three axes, from the bound of Wolkowicz and Styan (1980). It is exact if the two lesser
/// eigenvalues are equal, and otherwise too small.
inline Floats least_mass(const Sym3<Floats>& response) {
  const Floats scale = reciprocal_or_zero((response.xx + response.yy + response.zz) * (1.0F / 3));
  const Sym3<Floats> k = response * scale;
  const Vec3<Floats> skew{k.xx - 1.0F, k.yy - 1.0F, k.zz - 1.0F};
  const Vec3<Floats> shear{k.xy, k.xz, k.yz};
  return scale / (1.0F + sqrt(dot(skew, skew) * (2.0F / 3) + dot(shear, shear) * (4.0F / 3)));
}

/// Points that all step against their slip at once act as a ring about their centre, at their RMS distance from it.
template <int Points>
Floats shared_tangent_mass(const PatchBlock<Points>& block, int lane, const PatchSide& a, const PatchSide& b) {
  Floats count = 1.0F;
  Offset sum{0.0F, 0.0F};
  Floats squares = 0.0F;
  for (int i = 1; i < Points; ++i) {
    const Offset offset = offset_of(block.points[i], lane);
    count += select(load(block.points[i].gap, lane) < far_gap, Floats(1), Floats(0));
    sum = {sum.y + offset.y, sum.z + offset.z};
    squares += offset.y * offset.y + offset.z * offset.z;
  }
  const Floats share = 1.0F / count;
  const Offset centre{sum.y * share, sum.z * share};
  const Floats radius = sqrt(max(squares * share - (centre.y * centre.y + centre.z * centre.z), Floats(0)));
  return share * least_mass(a.friction_response(centre, radius) + b.friction_response(centre, radius));
}

inline void prepare_masses(PatchBlock<1>& block, int lane, const PatchSide& a, const PatchSide& b) {
  const Sym3<Floats> k = point_response(a.inverse_mass, a.inverse_inertia, a.arm) +
                         point_response(b.inverse_mass, b.inverse_inertia, b.arm);
  store(block.points[0].normal_mass, lane, reciprocal_or_zero(k.xx));
  store(block.tangent_mass, lane, least_tangent_mass(k));
  store(block.response.normal_column, lane, {k.xx, k.xy, k.xz});
  store(block.response.inverse, lane, inverse(k));
}

template <int Points>
void prepare_masses(PatchBlock<Points>& block, int lane, const PatchSide& a, const PatchSide& b) {
#pragma GCC unroll 4
  for (int i = 0; i < Points; ++i) {
    const Offset offset = offset_of(block.points[i], lane);
    const Twist on_a = a.push_response(offset);
    const Twist on_b = b.push_response(offset);
    const Twist twist{on_a.linear + on_b.linear, on_a.angular + on_b.angular};
    store(block.points[i].normal_mass, lane, reciprocal_or_zero(at_point(block, i, lane, twist).x));
#pragma GCC unroll 4
    for (int j = 0; j <= i; ++j) store(block.response.opening(i, j), lane, at_point(block, j, lane, twist).x);
    store(block.response.slidings[i], lane, {twist.linear.y, twist.linear.z, twist.angular.x});
  }
  store(block.tangent_mass, lane, shared_tangent_mass(block, lane, a, b));
}

/// Shares out the mass of points that push at once, so that they do not overshoot together. They would by the greatest
/// eigenvalue of Kij/√(Kii·Kjj). A patch can only close and tilt, so that has a rank of at most 3, and the bound of
/// Wolkowicz and Styan is tight.
template <int Points>
  requires(Points > 1)
void share_normal_masses(PatchBlock<Points>& block, int lane) {
  Array<Floats, Points> masses;
  Floats count = 0.0F;
  for (int i = 0; i < Points; ++i) {
    const Bools real = load(block.points[i].gap, lane) < far_gap;
    masses[i] = select(real, load(block.points[i].normal_mass, lane), Floats(0));
    count += select(real, Floats(1), Floats(0));
  }
  Floats squares = count;
#pragma GCC unroll 4
  for (int i = 1; i < Points; ++i) {
    for (int j = 0; j < i; ++j) {
      const Floats coupling = load(block.response.opening(i, j), lane);
      squares += 2.0F * (coupling * masses[i]) * (coupling * masses[j]);
    }
  }
  const Floats rank = clamp(count, 1.0F, 3.0F);
  const Floats mean = count / rank;
  const Floats greatest = mean + sqrt(max(squares / rank - mean * mean, Floats(0)) * (rank - 1.0F));
  const Floats share = tuning::patch_relaxation / max(greatest, Floats(tuning::patch_relaxation));
  for (PatchPoint<Pack>& point : block.points) store(point.normal_mass, lane, load(point.normal_mass, lane) * share);
}

template <int Points>
void prepare_pairs(PatchBlock<Points>& block, int lane, const SplitMass<Floats>& a, const SplitMass<Floats>& b) {
  store(block.tangent, lane, contact_basis(load(block.normal, lane)).y);
  const Frame<Floats> basis = basis_of(block, lane);
  prepare_masses(block, lane, {basis, a, load(block.arm_a, lane)}, {basis, b, load(block.arm_b, lane)});
  for (PatchPoint<Pack>& point : block.points) {
    store(point.impulse, lane, basis.to_local(load(point.impulse, lane)));
    store(point.total, lane, {});
    store(point.transient, lane, 0.0F);
  }
}

}  // namespace throng::detail::THRONG_TARGET
