// The two links of a register's worth of joints: how they move at the anchor, and what the joints give them.
#pragma once

#include <type_traits>

#include "core/target.hpp"
#include "kernels/bodies/integration.hpp"
#include "kernels/joints/joint_laws.hpp"

namespace throng::detail::THRONG_TARGET {

constexpr bool is_point(JointVariant variant) { return variant >= JointVariant::point; }

/// Returns the address of each lane's row. See `JointBlock::a`.
template <template <class> class Row>
[[gnu::always_inline]] inline auto rows_at(Row<float>* rows, const IndexPack& offsets, int lane) {
  constexpr std::size_t scale = sizeof(Row<float>) / JointBlock::offset_of(1);
  return [rows, &offsets, lane](int i) {
    return reinterpret_cast<Row<float>*>(reinterpret_cast<char*>(rows) + std::size_t{offsets[lane + i]} * scale);
  };
}

/// What the impulses of all its joints do to a link, at one joint's arm.
template <bool Isotropic>
struct Lever {
  ImpulseSum<Floats> sum;
  Floats inverse_mass;
  std::conditional_t<Isotropic, Floats, Sym3<Floats>> inverse_inertia;
  Vec3<Floats> arm;  ///< To where the impulse acts.

  Lever(const LinkRows& links, const IndexPack& offsets, int lane, Floats its_mass, Floats its_inertia,
        const Vec3<Floats>& its_arm)
      : sum(gather_at<ImpulseSum>(rows_at(links.sums, offsets, lane))), inverse_mass(its_mass), arm(its_arm) {
    if constexpr (Isotropic) {
      inverse_inertia = its_inertia;
    } else {
      inverse_inertia = gather_at<LinkInertia>(rows_at(links.inertias, offsets, lane)).inverse;
    }
  }

  [[nodiscard]] Bools movable() const { return inverse_mass > 0.0F; }
  [[nodiscard]] Vec3<Floats> spin() const { return inverse_inertia * sum.angular; }
  [[nodiscard]] Vec3<Floats> velocity() const { return sum.linear * inverse_mass + cross(spin(), arm); }

  /// What turning adds to the response at its arm.
  [[nodiscard]] Sym3<Floats> leverage() const {
    if constexpr (Isotropic) {
      const Vec3<Floats> scaled = arm * inverse_inertia;
      const Vec3<Floats> square = times(scaled, arm);
      return {square.y + square.z, square.x + square.z, square.x + square.y,
              -scaled.x * arm.y,   -scaled.x * arm.z,   -scaled.y * arm.z};
    } else {
      return sandwich(arm, inverse_inertia);
    }
  }

  void push(const Vec3<Floats>& impulse, const Vec3<Floats>& at) {
    sum.linear += impulse;
    sum.angular += cross(at, impulse);
  }

  /// A body that cannot move may be in other lanes and tasks too, so its row is not written.
  void write(const LinkRows& links, const IndexPack& offsets, int lane) const {
    const auto row = rows_at(links.sums, offsets, lane);
    const std::uint32_t written = bits(movable());
    if (written == first_lanes(width)) {
      scatter_at<ImpulseSum>(row, sum);
      return;
    }
    Blank<Array<ImpulseSum<float>, width>> rows;
    store_rows(rows.item.begin(), sum);
    for_each_bit(written, [&](int i) { *row(i) = rows.item[i]; });
  }
};

template <JointVariant Variant>
using LeverOf = Lever<Variant == JointVariant::point_between_spheres>;

template <JointVariant Variant>
struct JointEnds {
  LinkRow<Floats> link_a, link_b;
  LeverOf<Variant> a, b;
  Vec3<Floats> gap;

  JointEnds(const JointBlock& block, int lane, const LinkRows& links)
      : link_a(gather_at<LinkRow>(rows_at(links.rows, block.a, lane))),
        link_b(gather_at<LinkRow>(rows_at(links.rows, block.b, lane))),
        a(links, block.a, lane, link_a.inverse_mass, link_a.inverse_inertia,
          rotate(link_a.orientation, load(block.anchor_a, lane))),
        b(links, block.b, lane, link_b.inverse_mass, link_b.inverse_inertia,
          rotate(link_b.orientation, load(block.anchor_b, lane))),
        gap(load(block.offset, lane) + (link_a.travel - link_b.travel) + (a.arm - b.arm)) {}

  /// Twice the shorter arm of its movable bodies, or their size if that is more.
  [[nodiscard]] Floats span() const { return sqrt(squared_span()); }
  [[nodiscard]] Floats squared_span() const {
    const auto own = [](const LeverOf<Variant>& end, Floats size) {
      return select(end.movable(), max(dot(end.arm, end.arm), size * size), Floats(state_limit * state_limit));
    };
    const Floats squared = 4.0F * min(own(a, link_a.size), own(b, link_b.size));
    return Variant == JointVariant::distance ? max(squared, dot(gap, gap)) : squared;
  }

  /// The impulse acts on both bodies at one point, which keeps angular momentum even if the joint has come apart. Along
  /// a distance joint, their own anchors do as well.
  void meet(Floats towards_b) {
    if constexpr (Variant == JointVariant::distance) return;
    const Vec3<Floats> shift = gap * towards_b;
    a.arm -= shift;
    b.arm += gap - shift;
  }

  /// Where between the anchors they should meet. A joint damps changes of its gap as seen from the body whose arm
  /// reaches across it. The gap turns with a body that swings about the anchor, such as a bob, and not with one that
  /// spins on it, such as a wheel. Seen from the wrong one, a steady turn would be braked.
  [[nodiscard]] Floats meeting_point() const {
    const Floats reach = span();
    const auto swinging = [&](const Vec3<Floats>& spin, const Vec3<Floats>& arm) {
      const Vec3<Floats> velocity = cross(spin, arm);
      return dot(velocity, velocity) / (dot(arm, arm) + reach * reach * tuning::least_swinging_arm);
    };
    const Floats of_b = dot(link_b.spin, link_b.spin);
    const Floats calm = tuning::calm_spin / reach;
    return (swinging(link_a.spin, a.arm) + (of_b - swinging(link_b.spin, b.arm)) + calm) /
           (dot(link_a.spin, link_a.spin) + of_b + calm + calm);
  }

  /// The part of the relative motion that comes of the sums.
  [[nodiscard]] Screw<Floats> by_joints() const { return {a.velocity() - b.velocity(), a.spin() - b.spin()}; }

  /// The rest of it, with half a substep of the gap's second derivative. Without that, a joint that whirls would stand
  /// open. `joints` is from `by_joints`.
  [[nodiscard]] Screw<Floats> by_the_rest(const Screw<Floats>& joints, float substep) const {
    const Vec3<Floats> velocity =
        (link_a.velocity - link_b.velocity) + (cross(link_a.spin, a.arm) - cross(link_b.spin, b.arm));
    const Vec3<Floats> spin_a = link_a.spin + a.spin();
    const Vec3<Floats> spin_b = link_b.spin + b.spin();
    Vec3<Floats> curvature = cross(spin_a, cross(spin_a, a.arm)) - cross(spin_b, cross(spin_b, b.arm));
    if constexpr (Variant == JointVariant::slider) curvature -= cross(spin_b, velocity + joints.linear) * 2.0F;
    if constexpr (Variant == JointVariant::distance) {
      const Floats squared = dot(gap, gap);
      const Vec3<Floats> sweep = cross(gap, velocity + joints.linear);
      // The line turns by less than a radian in a substep, however short it is.
      curvature += gap * min(divide_or_zero(divide_or_zero(dot(sweep, sweep), squared), squared),
                             Floats(1 / (substep * substep)));
    }
    return {velocity + curvature * (0.5F * substep), link_a.spin - link_b.spin};
  }

  void twist(const Vec3<Floats>& torque) {
    a.sum.angular += torque;
    b.sum.angular -= torque;
  }

  /// Takes the joints' last impulses out of the sums, at the arms that they had.
  void take_back(const JointBlock& block, int lane) {
    a.push(-load(block.impulse, lane), load(block.arm_a, lane));
    b.push(load(block.impulse, lane), load(block.arm_b, lane));
  }

  void give(JointBlock& block, int lane, const Vec3<Floats>& impulse, const LinkRows& links) {
    store(block.impulse, lane, impulse);
    store(block.arm_a, lane, a.arm);
    store(block.arm_b, lane, b.arm);
    a.push(impulse, a.arm);
    b.push(-impulse, b.arm);
    a.write(links, block.a, lane);
    b.write(links, block.b, lane);
  }

  [[nodiscard]] Sym3<Floats> point_response() const {
    const Floats inverse_mass = a.inverse_mass + b.inverse_mass;
    const Sym3<Floats> sum = a.leverage() + b.leverage();
    return {sum.xx + inverse_mass, sum.yy + inverse_mass, sum.zz + inverse_mass, sum.xy, sum.xz, sum.yz};
  }

  [[nodiscard]] Mobility mobility(const Screw<Floats>& free, const Screw<Floats>& own, const Screw<Floats>& last,
                                  const JointFrames<Floats>& frames) const {
    const Sym3<Floats>& of_a = a.inverse_inertia;
    const Sym3<Floats>& of_b = b.inverse_inertia;
    using Element = Floats Sym3<Floats>::*;
    const auto by_torque = [&](Element x, Element y, Element z) {
      return cross({of_a.*x, of_a.*y, of_a.*z}, a.arm) + cross({of_b.*x, of_b.*y, of_b.*z}, b.arm);
    };
    using M = Sym3<Floats>;
    return {.gap = gap,
            .free = free,
            .own = own,
            .last = last,
            .linear = point_response(),
            .angular = of_a + of_b,
            .coupling = {by_torque(&M::xx, &M::xy, &M::xz), by_torque(&M::xy, &M::yy, &M::yz),
                         by_torque(&M::xz, &M::yz, &M::zz)},
            .frame_a = link_a.orientation * frames.a,
            .frame_b = link_b.orientation * frames.b,
            .turning_of_a = trace(of_a)};
  }
};

}  // namespace throng::detail::THRONG_TARGET
