// The sweep: from a block's links to the relative motion that joint_laws.hpp solves, and back.
#include "kernels/joints/joints.hpp"

#include <type_traits>

#include "core/target.hpp"
#include "core/tuning/pace.hpp"
#include "kernels/bodies/integration.hpp"
#include "kernels/joints/joint_laws.hpp"

namespace throng::detail::THRONG_TARGET {
namespace {

constexpr bool is_point(JointVariant variant) { return variant >= JointVariant::point; }

/// One of a joint's two bodies.
template <bool Isotropic>
struct JointEnd {
  LinkRow<Floats> link;
  std::conditional_t<Isotropic, Floats, Sym3<Floats>> inverse_inertia;
  ImpulseSum<Floats> sum;
  Vec3<Floats> arm;  ///< To where the impulse acts.

  JointEnd(const LinkRows& links, const IndexPack& bodies, int lane, const Vec3<Pack>& anchor)
      : link(gather(links.rows, bodies, lane)),
        sum(gather(links.sums, bodies, lane)),
        arm(rotate(link.orientation, load(anchor, lane))) {
    if constexpr (Isotropic) {
      inverse_inertia = link.inverse_inertia;
    } else {
      inverse_inertia = gather(links.inertias, bodies, lane).inverse;
    }
  }

  [[nodiscard]] Bools movable() const { return link.inverse_mass > 0.0F; }
  [[nodiscard]] Vec3<Floats> spin() const { return link.spin + inverse_inertia * sum.angular; }
  [[nodiscard]] Vec3<Floats> velocity() const {
    return link.velocity + sum.linear * link.inverse_mass + cross(spin(), arm);
  }
  [[nodiscard]] Vec3<Floats> centripetal() const { return cross(spin(), cross(spin(), arm)); }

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

  void add(const Vec3<Floats>& impulse, const Vec3<Floats>& moment) {
    sum.linear += impulse;
    sum.angular += moment;
  }

  /// A body that cannot move may be in other lanes and tasks too, so its row is not written.
  void write(const LinkRows& links, const IndexPack& bodies, int lane) const {
    const std::uint32_t written = bits(movable());
    if (written == first_lanes(width)) {
      scatter_at<ImpulseSum>([&](int i) { return links.sums + bodies[lane + i]; }, sum);
      return;
    }
    Blank<Array<ImpulseSum<float>, width>> rows;
    store_rows(rows.item.begin(), sum);
    for_each_bit(written, [&](int i) { links.sums[bodies[lane + i]] = rows.item[i]; });
  }
};

/// Both bodies of a register's worth of joints.
template <JointVariant Variant>
struct JointEnds {
  using End = JointEnd<Variant == JointVariant::point_between_spheres>;
  End a, b;
  Vec3<Floats> gap;

  /// The impulse acts on both bodies at one point, which keeps angular momentum even if the joint has come apart. Along
  /// a distance joint, their own anchors do as well.
  JointEnds(const JointBlock& block, int lane, const LinkRows& links)
      : a(links, block.a, lane, block.anchor_a),
        b(links, block.b, lane, block.anchor_b),
        gap(load(block.offset, lane) + (a.link.travel - b.link.travel) + (a.arm - b.arm)) {}

  void meet(Floats towards_b) {
    if constexpr (Variant == JointVariant::distance) return;
    const Vec3<Floats> shift = gap * towards_b;
    a.arm -= shift;
    b.arm += gap - shift;
  }

  /// Where between the anchors they should meet. A joint damps changes of its gap as seen from the body whose arm
  /// reaches across it. The gap turns with a body that swings about the anchor, such as a bob, and not with one that
  /// spins on it, such as a wheel. Seen from the wrong one, a steady turn would be braked.
  [[nodiscard]] Floats meeting_point(Floats span) const {
    const auto swinging = [&](const End& end) {
      const Vec3<Floats> velocity = cross(end.link.spin, end.arm);
      return dot(velocity, velocity) / (dot(end.arm, end.arm) + span * span * tuning::least_swinging_arm);
    };
    const Floats of_b = dot(b.link.spin, b.link.spin);
    const Floats calm = tuning::calm_spin / span;
    return (swinging(a) + (of_b - swinging(b)) + calm) / (dot(a.link.spin, a.link.spin) + of_b + calm + calm);
  }

  /// The gap's second derivative, by the bodies' turning alone. Half a substep of it belongs to the velocity, or a
  /// joint that whirls would stand open.
  [[nodiscard]] Vec3<Floats> curvature(float substep) const {
    Vec3<Floats> sum = a.centripetal() - b.centripetal();
    if constexpr (Variant == JointVariant::slider) sum -= cross(b.spin(), a.velocity() - b.velocity()) * 2.0F;
    if constexpr (Variant == JointVariant::distance) {
      const Floats squared = dot(gap, gap);
      const Vec3<Floats> sweep = cross(gap, a.velocity() - b.velocity());
      // The line turns by less than a radian in a substep, however short it is.
      sum += gap *
             min(divide_or_zero(divide_or_zero(dot(sweep, sweep), squared), squared), Floats(1 / (substep * substep)));
    }
    return sum;
  }

  [[nodiscard]] Screw<Floats> relative_motion() const { return {a.velocity() - b.velocity(), a.spin() - b.spin()}; }

  void take_back(const JointBlock& block, int lane) {
    a.add(-load(block.impulse, lane), -load(block.moment_on_a, lane));
    b.add(load(block.impulse, lane), load(block.moment_off_b, lane));
  }

  void give(JointBlock& block, int lane, const Reaction& reaction, const LinkRows& links) {
    Vec3<Floats> on_a = cross(a.arm, reaction.impulse);
    Vec3<Floats> off_b = cross(b.arm, reaction.impulse);
    if constexpr (!is_point(Variant)) {
      on_a += reaction.torque;
      off_b += reaction.torque;
    }
    store(block.impulse, lane, reaction.impulse);
    store(block.moment_on_a, lane, on_a);
    store(block.moment_off_b, lane, off_b);
    a.add(reaction.impulse, on_a);
    b.add(-reaction.impulse, -off_b);
    a.write(links, block.a, lane);
    b.write(links, block.b, lane);
  }

  [[nodiscard]] Sym3<Floats> point_response() const {
    const Floats inverse_mass = a.link.inverse_mass + b.link.inverse_mass;
    const Sym3<Floats> sum = a.leverage() + b.leverage();
    return {sum.xx + inverse_mass, sum.yy + inverse_mass, sum.zz + inverse_mass, sum.xy, sum.xz, sum.yz};
  }

  [[nodiscard]] Mobility mobility(const Screw<Floats>& free, const Screw<Floats>& own,
                                  const JointFrames<Floats>& frames) const {
    const Sym3<Floats>& of_a = a.inverse_inertia;
    const Sym3<Floats>& of_b = b.inverse_inertia;
    using Entry = Floats Sym3<Floats>::*;
    const auto by_torque = [&](Entry x, Entry y, Entry z) {
      return cross({of_a.*x, of_a.*y, of_a.*z}, a.arm) + cross({of_b.*x, of_b.*y, of_b.*z}, b.arm);
    };
    using M = Sym3<Floats>;
    return {.gap = gap,
            .free = free,
            .own = own,
            .linear = point_response(),
            .angular = of_a + of_b,
            .coupling = {by_torque(&M::xx, &M::xy, &M::xz), by_torque(&M::xy, &M::yy, &M::yz),
                         by_torque(&M::xz, &M::yz, &M::zz)},
            .frame_a = a.link.orientation * frames.a,
            .frame_b = b.link.orientation * frames.b,
            .turning_of_a = trace(of_a)};
  }
};

/// The share of an impulse that fits into what a step may add up to.
Floats share_within(const Vec3<Floats>& total, const Vec3<Floats>& impulse, Floats most) {
  const Vec3<Floats> sum = total + impulse;
  const Bools over = dot(sum, sum) > most * most;
  if (!any(over)) return 1.0F;
  return select(over, clamp(divide_or_zero(most - length(total), length(impulse)), 0.0F, 0.999F), Floats(1));
}

/// A joint breaks within the substep, so that a blow loses no more to it than it could bear.
void break_if_overloaded(const JointBlock& block, JointExtras& extras, int lane, const SweepTerms& terms,
                         Reaction& reaction) {
  const float step_dt = terms.step_dt;
  const Floats share = min(
      min(share_within(load(block.total, lane), reaction.impulse, load(extras.settings.break_force, lane) * step_dt),
          share_within(load(extras.total_torque, lane), reaction.torque,
                       load(extras.settings.break_torque, lane) * step_dt)),
      1.0F - load(extras.broken, lane));
  if (all(share == 1.0F)) return;
  if (terms.last) store(extras.broken, lane, select(share < 1.0F, Floats(1), Floats(0)));
  reaction.impulse = reaction.impulse * share;
  reaction.torque = reaction.torque * share;
}

template <JointVariant Variant>
Reaction react(const Mobility& joint, const Laws& laws, JointExtras& extras, int lane) {
  if constexpr (Variant == JointVariant::ball) {
    Floats twist_torque = load(extras.twist_torque, lane);
    Floats cone_torque = load(extras.cone_torque, lane);
    const Reaction reaction = solve_ball(joint, laws, twist_torque, cone_torque);
    store(extras.twist_torque, lane, twist_torque);
    store(extras.cone_torque, lane, cone_torque);
    return reaction;
  } else if constexpr (Variant == JointVariant::hinge) {
    Floats angle = load(extras.angle, lane);
    const Reaction reaction = solve_hinge(joint, laws, angle);
    store(extras.angle, lane, angle);
    return reaction;
  } else if constexpr (Variant == JointVariant::slider) {
    return solve_slider(joint, laws);
  } else if constexpr (Variant == JointVariant::weld) {
    return solve_weld(joint, laws);
  } else {
    return solve_distance(joint, laws);
  }
}

/// The part of an error that the load holds. No stiffness would have prevented the rest.
Floats held_error(const Misfit& misfit, Floats give) {
  const Floats error = length(misfit.error);
  return clamp(divide_or_zero(dot(misfit.error, misfit.drive) * give, error), 0.0F, error);
}

/// Twice the shorter arm of its movable bodies, or their size if that is more.
template <JointVariant Variant>
Floats span_of(const JointEnds<Variant>& ends) {
  const auto own = [](const auto& end) {
    return select(end.movable(), max(length(end.arm), end.link.size), Floats(state_limit));
  };
  const Floats span = 2.0F * min(own(ends.a), own(ends.b));
  return Variant == JointVariant::distance ? max(span, length(ends.gap)) : span;
}

void offer_strains(const IndexPack& bodies, int lane, Bools chosen, const JointStrain<Floats>& strain,
                   JointStrain<float>* strains) {
  JointStrain<Pack> found;
  store(found, lane, strain);
  for_each_bit(bits(chosen) << lane, [&](int i) {
    if (found.strain[i] > strains[bodies[i]].strain) strains[bodies[i]] = {found.strain[i], found.impulse[i]};
  });
}

/// Each strain goes with the square of the substep, as overlap does. core/tuning/joints.hpp has the bounds.
template <JointVariant Variant>
void report_strains(const JointBlock& block, int lane, const JointEnds<Variant>& ends, const Reaction& reaction,
                    Floats give, Floats frequency, const SweepTerms& terms) {
  const Floats span = span_of(ends);
  const Floats impulse = length(reaction.impulse);
  const auto straightening = [&](const auto& end) {
    return divide_or_zero(trace(end.leverage()), length(end.arm)) * impulse * terms.substep;
  };
  const Floats per_stretch = 1.0F / (span * (tuning::joint_stretch * terms.overlap_tolerance));
  Floats strain = max(held_error(reaction.linear, give) * per_stretch,
                      max(straightening(ends.a), straightening(ends.b)) *
                          (1 / (tuning::straightening_phase * tuning::straightening_phase)));
  Floats load = impulse;
  if constexpr (!is_point(Variant)) {
    constexpr bool moves = Variant == JointVariant::slider || Variant == JointVariant::distance;
    const float per_radian = 1 / terms.overlap_tolerance;
    const float bend = Variant == JointVariant::hinge ? tuning::hinge_bend : tuning::weld_bend;
    strain = max(max(strain, held_error(reaction.angular, give) * (per_radian / bend)),
                 reaction.overrun * (moves ? per_stretch : Floats(per_radian / tuning::joint_overrun)));
    const Floats phase = frequency * (full_turn * terms.substep / tuning::spring_phase);
    // A spring's need has no load that could be put down to a jam.
    load = select(phase * phase > strain, Floats(0), impulse + length(reaction.torque) / span);
    strain = max(strain, phase * phase);
  }
  const Bools counts = strain > tuning::least_counted_strain;
  if (!any(counts)) return;
  offer_strains(block.a, lane, counts && ends.a.movable(), {strain, load}, terms.strains);
  offer_strains(block.b, lane, counts && ends.b.movable(), {strain, load}, terms.strains);
}

template <JointVariant Variant>
void sweep_batch(JointBlock& block, JointExtras* extras, int lane, const LinkRows& links, const SweepTerms& terms) {
  JointEnds<Variant> ends(block, lane, links);
  ends.meet(load(block.towards_b, lane));
  const Vec3<Floats> bend = ends.curvature(terms.substep) * (0.5F * terms.substep);
  const Screw<Floats> motion = ends.relative_motion();
  ends.take_back(block, lane);
  Screw<Floats> free = ends.relative_motion();
  const Screw<Floats> own = motion - free;
  free.linear += bend;
  const LockLaw lock{{terms.softness.rigidity, load(block.softening, lane) * terms.softness.spring},
                     terms.softness.compliance,
                     load(block.recovery, lane)};

  Reaction reaction{};
  Floats frequency = 0.0F;
  if constexpr (is_point(Variant)) {
    reaction.linear = {ends.gap, lock.drive(free.linear, ends.gap, own.linear)};
    reaction.impulse = -Factors(padded(ends.point_response())).solve(reaction.linear.drive);
  } else {
    const Laws laws{terms.substep,
                    lock,
                    {load(extras->spring_rigidity, lane), load(extras->spring_gain, lane)},
                    terms.softness.compliance / lock.gain,
                    load(extras->settings, lane)};
    reaction = react<Variant>(ends.mobility(free, own, load(extras->frames, lane)), laws, *extras, lane);
    break_if_overloaded(block, *extras, lane, terms, reaction);
    store(extras->torque, lane, reaction.torque);
    if (terms.last) store(extras->total_torque, lane, load(extras->total_torque, lane) + reaction.torque);
    frequency = laws.settings.frequency;
  }
  if (terms.last) store(block.total, lane, load(block.total, lane) + reaction.impulse);
  ends.give(block, lane, reaction, links);

  if (terms.strains == nullptr) return;
  Floats give = terms.softness.compliance / lock.gain;
  if constexpr (!is_point(Variant)) {
    give *= 1.0F - load(extras->broken, lane);
    reaction.overrun *= 1.0F - load(extras->broken, lane);
  }
  report_strains(block, lane, ends, reaction, give, frequency, terms);
}

template <JointVariant Variant>
[[gnu::flatten, gnu::noinline]] void sweep_over(const JointRun& run, const LinkRows& rows, const SweepTerms& given) {
  // Copies, which the compiler can see that no store changes.
  const JointRun joints = run;
  const LinkRows links = rows;
  const SweepTerms terms = given;
  for (std::size_t i = 0; i < joints.count; ++i) {
    if (i + 1 < joints.count) prefetch(&joints.blocks[i + 1]);
    JointExtras* extras = is_point(Variant) ? nullptr : &joints.extras[i];
#pragma GCC unroll 1
    for (int lane = 0; lane < block_size; lane += width)
      sweep_batch<Variant>(joints.blocks[i], extras, lane, links, terms);
  }
}

void sweep_joints(const JointRun& joints, const LinkRows& links, const SweepTerms& terms) {
  using enum JointVariant;
  switch (joints.variant) {
    case ball:
      return sweep_over<ball>(joints, links, terms);
    case hinge:
      return sweep_over<hinge>(joints, links, terms);
    case slider:
      return sweep_over<slider>(joints, links, terms);
    case weld:
      return sweep_over<weld>(joints, links, terms);
    case distance:
      return sweep_over<distance>(joints, links, terms);
    case point:
      return sweep_over<point>(joints, links, terms);
    case point_between_spheres:
      return sweep_over<point_between_spheres>(joints, links, terms);
  }
}

/// Every variant but a distance joint has its arms as a ball joint does.
template <JointVariant Variant>
[[gnu::flatten]] void warm_start_over(const JointRun& joints, const LinkRows& links, float recovery) {
  for (std::size_t i = 0; i < joints.count; ++i) {
    for_each_batch([&](int lane) {
      Reaction last{};
      last.impulse = load(joints.blocks[i].impulse, lane);
      if constexpr (!is_point(Variant)) last.torque = load(joints.extras[i].torque, lane);
      JointEnds<Variant> ends(joints.blocks[i], lane, links);
      const Floats span = span_of(ends);
      store(joints.blocks[i].recovery, lane, tuning::joint_recovery * recovery / sqrt(span));
      store(joints.blocks[i].towards_b, lane,
            joints.variant == JointVariant::slider ? Floats(0) : ends.meeting_point(span));
      ends.meet(load(joints.blocks[i].towards_b, lane));
      ends.give(joints.blocks[i], lane, last, links);
    });
  }
}

void warm_start_joints(const JointRun& joints, const LinkRows& links, float recovery) {
  using enum JointVariant;
  if (is_point(joints.variant)) return warm_start_over<point>(joints, links, recovery);
  joints.variant == distance ? warm_start_over<distance>(joints, links, recovery)
                             : warm_start_over<ball>(joints, links, recovery);
}

/// With x = ωh, a spring gives λ = −m (r v + x² C / h), where v is the velocity after it and r = x (2ζ + x²). An
/// implicit one would have x for x² there, which damps a slow swing. No spring is stiffer than a contact.
void load_extras(JointExtras& extras, const IndexPack& rows, int lane, const JointRows& table,
                 const JointMemory<Floats>& memory, float substep) {
  const JointSettings<Floats> settings = gather(table.settings, rows, lane);
  store(extras.frames, lane, gather(table.frames, rows, lane));
  store(extras.settings, lane, settings);
  const Floats phase = min(settings.frequency * (full_turn * substep), Floats(tuning::contact_phase));
  const Floats resistance = phase * (2.0F * settings.damping_ratio + phase * phase);
  const Floats compliance = 1.0F / (1.0F + resistance);
  store(extras.spring_rigidity, lane, resistance * compliance);
  store(extras.spring_gain, lane, phase * phase * compliance * (1 / substep));
  store(extras.torque, lane, memory.torque * substep);
  store(extras.total_torque, lane, memory.angular_impulse);
  store(extras.angle, lane, memory.angle);
  store(extras.twist_torque, lane, memory.twist_torque * substep);
  store(extras.cone_torque, lane, memory.cone_torque * substep);
  store(extras.broken, lane, memory.broken);
}

[[gnu::flatten]] void load_joints(const JointRun& joints, const IndexPack* rows, const JointRows& table,
                                  float substep) {
  for (std::size_t i = 0; i < joints.count; ++i) {
    JointBlock& block = joints.blocks[i];
    for_each_batch([&](int lane) {
      const JointAnchors<Floats> anchors = gather(table.anchors, rows[i], lane);
      const JointMemory<Floats> memory = gather<JointMemory>(table.memory, rows[i], lane);
      store(block.anchor_a, lane, anchors.a);
      store(block.anchor_b, lane, anchors.b);
      store(block.impulse, lane, memory.force * substep);
      store(block.total, lane, memory.impulse);
      if (joints.extras != nullptr) load_extras(joints.extras[i], rows[i], lane, table, memory, substep);
    });
  }
}

[[gnu::flatten]] void store_joints(const JointRun& joints, const IndexPack* rows, const std::uint16_t* kept,
                                   const JointRows& table, float substep) {
  for (std::size_t i = 0; i < joints.count; ++i) {
    for_each_batch([&](int lane) {
      JointMemory<Floats> memory{};
      memory.force = load(joints.blocks[i].impulse, lane) * (1 / substep);
      memory.impulse = load(joints.blocks[i].total, lane);
      if (joints.extras != nullptr) {
        const JointExtras& extras = joints.extras[i];
        memory.torque = load(extras.torque, lane) * (1 / substep);
        memory.angular_impulse = load(extras.total_torque, lane);
        memory.angle = load(extras.angle, lane);
        memory.twist_torque = load(extras.twist_torque, lane) * (1 / substep);
        memory.cone_torque = load(extras.cone_torque, lane) * (1 / substep);
        memory.broken = load(extras.broken, lane);
      }
      Blank<Array<JointMemory<float>, width>> written;
      store_rows(written.item.begin(), memory);
      for_each_bit(kept[i] >> lane & first_lanes(width),
                   [&](int k) { table.memory[rows[i][lane + k]] = written.item[k]; });
    });
  }
}

}  // namespace

extern constinit const JointKernels joint_kernels{load_joints, warm_start_joints, sweep_joints, store_joints};

}  // namespace throng::detail::THRONG_TARGET
