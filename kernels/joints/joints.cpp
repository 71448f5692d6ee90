// The sweep: from a block's links to the relative motion that joint_laws.hpp solves, and back.
#include "kernels/joints/joints.hpp"

#include "core/target.hpp"
#include "core/tuning/pace.hpp"
#include "kernels/joints/joint_ends.hpp"

namespace throng::detail::THRONG_TARGET {
namespace {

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
  if (terms.is_last) store(extras.broken, lane, select(share < 1.0F, Floats(1), Floats(0)));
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

void offer_strains(const IndexPack& bodies, int lane, Bools chosen, const JointStrain<Floats>& strain,
                   JointStrain<float>* strains) {
  JointStrain<Pack> found;
  store(found, lane, strain);
  for_each_bit(bits(chosen) << lane, [&](int i) {
    JointStrain<float>& worst = strains[JointBlock::body_at(bodies[i])];
    if (found.strain[i] > worst.strain) worst = {found.strain[i], found.impulse[i], worst.effort};
    worst.effort = max(found.effort[i], worst.effort);
  });
}

/// Each strain goes with the square of the substep, as overlap does. core/tuning/joints.hpp has the bounds.
template <JointVariant Variant>
void report_strains(const JointBlock& block, int lane, const JointEnds<Variant>& ends, const Reaction& reaction,
                    Floats give, Floats frequency, const SweepTerms& terms) {
  const Floats span = ends.span();
  const Floats impulse = length(reaction.impulse);
  const auto straightening = [&](const auto& end) {
    return divide_or_zero(trace(end.leverage()), length(end.arm)) * impulse * terms.substep;
  };
  const Floats per_stretch = 1.0F / (span * (tuning::joint_stretch * terms.overlap_tolerance));
  Floats strain = max(held_error(reaction.linear, give) * per_stretch,
                      max(straightening(ends.a), straightening(ends.b)) *
                          (1 / (tuning::straightening_phase * tuning::straightening_phase)));
  Floats load = impulse;
  Floats effort = 0.0F;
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
    effort = moves ? reaction.effort : reaction.effort / span;
  }
  const Bools strained = strain > tuning::least_counted_strain;
  const Bools counts = strained || effort > 0.0F;
  if (!any(counts)) return;
  const JointStrain<Floats> found{select(strained, strain, Floats(0)), load, effort};
  offer_strains(block.a, lane, counts && ends.a.movable(), found, terms.strains);
  offer_strains(block.b, lane, counts && ends.b.movable(), found, terms.strains);
}

/// To close an error under load is to do work, so a loaded joint closes it slowly. core/tuning/joints.hpp has the
/// rates. `own` is the velocity that its last impulse gave, and `torque` its last angular impulse.
template <JointVariant Variant>
Floats share_of_recovery(const JointEnds<Variant>& ends, const Vec3<Floats>& own, const Vec3<Floats>& torque,
                         float substep) {
  const float per_load = 1 / (tuning::slowing_load * substep);
  const Floats pulled = 1.0F + dot(own, own) * (per_load * per_load);
  if constexpr (is_point(Variant) || Variant == JointVariant::distance) {
    return max(1.0F / pulled, Floats(tuning::least_joint_recovery));
  } else {
    const Vec3<Floats> turning = torque * ((ends.link_a.inverse_inertia + ends.link_b.inverse_inertia) * per_load);
    const Floats bent = dot(turning, turning) * ends.squared_span() * 0.25F;
    constexpr float per_leverage = 1 / (tuning::slowing_leverage * tuning::slowing_leverage);
    return max(1.0F / (pulled + bent), tuning::least_joint_recovery * pulled / (pulled + bent * per_leverage));
  }
}

template <JointVariant Variant>
void sweep_batch(const JointRun& joints, std::size_t i, int lane, const LinkRows& links, const SweepTerms& terms) {
  JointBlock& block = joints.blocks[i];
  JointEnds<Variant> ends(block, lane, links);
  ends.meet(load(block.towards_b, lane));
  const Screw<Floats> by_all = ends.by_joints();
  const Screw<Floats> by_the_rest = ends.by_the_rest(by_all, terms.substep);
  ends.take_back(block, lane);
  Vec3<Floats> torque{};
  if constexpr (!is_point(Variant)) {
    torque = load(joints.extras[i].torque, lane);
    ends.twist(-torque);
  }
  const Screw<Floats> by_others = ends.by_joints();
  const Screw<Floats> free = by_the_rest + by_others;
  const Screw<Floats> own = by_all - by_others;

  const LockLaw lock{{terms.softness.rigidity, load(block.softening, lane) * terms.softness.spring},
                     terms.softness.compliance,
                     load(block.recovery, lane) * share_of_recovery(ends, own.linear, torque, terms.substep)};
  Reaction reaction{};
  Floats frequency = 0.0F;
  Floats intact = 1.0F;
  if constexpr (is_point(Variant)) {
    reaction.linear = {ends.gap, lock.drive(free.linear, ends.gap, own.linear)};
    const Factors factors = factorized(padded(ends.point_response()));
    reaction.impulse = -factors.solve(reaction.linear.drive);
    if (!terms.is_last) {
      store(joints.points[i], lane,
            {factors, by_others.linear - reaction.linear.drive, ends.link_a.inverse_mass, ends.link_b.inverse_mass,
             ends.link_a.inverse_inertia, ends.link_b.inverse_inertia});
    }
  } else {
    JointExtras& extras = joints.extras[i];
    const Laws laws{terms.substep,
                    lock,
                    {load(extras.spring_rigidity, lane), load(extras.spring_gain, lane)},
                    lock.compliance / lock.gain,
                    load(extras.settings, lane)};
    const Screw<Floats> last{load(block.impulse, lane), torque};
    reaction = react<Variant>(ends.mobility(free, own, last, load(extras.frames, lane)), laws, extras, lane);
    break_if_overloaded(block, extras, lane, terms, reaction);
    ends.twist(reaction.torque);
    store(extras.torque, lane, reaction.torque);
    if (terms.is_last) store(extras.total_torque, lane, load(extras.total_torque, lane) + reaction.torque);
    frequency = laws.settings.frequency;
    intact -= load(extras.broken, lane);
  }
  if (terms.is_last) store(block.total, lane, load(block.total, lane) + reaction.impulse);
  ends.give(block, lane, reaction.impulse, links);

  if (terms.strains == nullptr) return;
  reaction.overrun *= intact;
  report_strains(block, lane, ends, reaction, intact * lock.compliance / lock.gain, frequency, terms);
}

/// On the way back only the other joints' impulses have changed, and a point answers to those linearly.
template <JointVariant Variant>
void correct_points(const JointRun& joints, std::size_t i, int lane, const LinkRows& links, const SweepTerms& terms) {
  JointBlock& block = joints.blocks[i];
  const SolvedPoint<Floats> last = load(joints.points[i], lane);
  LeverOf<Variant> a(links, block.a, lane, last.inverse_mass_a, last.inverse_inertia_a, load(block.arm_a, lane));
  LeverOf<Variant> b(links, block.b, lane, last.inverse_mass_b, last.inverse_inertia_b, load(block.arm_b, lane));
  const Vec3<Floats> change =
      last.factors.solve((last.velocity - (a.velocity() - b.velocity())) * terms.softness.rigidity);
  const Vec3<Floats> impulse = load(block.impulse, lane) + change;
  store(block.impulse, lane, impulse);
  store(block.total, lane, load(block.total, lane) + impulse);
  a.push(change, a.arm);
  b.push(-change, b.arm);
  a.write(links, block.a, lane);
  b.write(links, block.b, lane);
}

template <auto Solve>
[[gnu::flatten, gnu::noinline]] void for_all_joints(const JointRun& run, const LinkRows& rows,
                                                    const SweepTerms& given) {
  // Copies, which the compiler can see that no store changes.
  const JointRun joints = run;
  const LinkRows links = rows;
  const SweepTerms terms = given;
  for (std::size_t i = 0; i < joints.count; ++i) {
    if (i + 1 < joints.count) prefetch(&joints.blocks[i + 1]);
#pragma GCC unroll 1
    for (int lane = 0; lane < block_size; lane += width) Solve(joints, i, lane, links, terms);
  }
}

template <JointVariant Variant>
void sweep_over(const JointRun& joints, const LinkRows& links, const SweepTerms& terms) {
  if constexpr (is_point(Variant)) {
    if (!terms.is_first && terms.strains == nullptr) {
      for_all_joints<correct_points<Variant>>(joints, links, terms);
      return;
    }
  }
  for_all_joints<sweep_batch<Variant>>(joints, links, terms);
}

void sweep_joints(const JointRun& joints, const LinkRows& links, const SweepTerms& terms) {
  using enum JointVariant;
  static constexpr Array<decltype(&sweep_joints), joint_variants> by_variant{
      {sweep_over<ball>, sweep_over<hinge>, sweep_over<slider>, sweep_over<weld>, sweep_over<distance>,
       sweep_over<point>, sweep_over<point_between_spheres>}};
  by_variant[static_cast<int>(joints.variant)](joints, links, terms);
}

/// It reads no inertia, so the variant of spheres serves all but a distance joint, whose arms differ.
template <JointVariant Variant>
[[gnu::flatten]] void warm_start_over(const JointRun& joints, const LinkRows& links) {
  for (std::size_t i = 0; i < joints.count; ++i) {
    JointBlock& block = joints.blocks[i];
    for_each_batch([&](int lane) {
      JointEnds<Variant> ends(block, lane, links);
      store(block.recovery, lane, tuning::joint_recovery / sqrt(ends.span()));
      store(block.towards_b, lane, joints.variant == JointVariant::slider ? Floats(0) : ends.meeting_point());
      ends.meet(load(block.towards_b, lane));
      if (joints.extras != nullptr) ends.twist(load(joints.extras[i].torque, lane));
      ends.give(block, lane, load(block.impulse, lane), links);
    });
  }
}

void warm_start_joints(const JointRun& joints, const LinkRows& links) {
  using enum JointVariant;
  joints.variant == distance ? warm_start_over<distance>(joints, links)
                             : warm_start_over<point_between_spheres>(joints, links);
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
