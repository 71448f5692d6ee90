// Whether a round was short enough for what each body did in it.
#pragma once

#include "core/target.hpp"
#include "core/tuning/pace.hpp"
#include "kernels/bodies/attitude.hpp"

namespace throng::detail::THRONG_TARGET {

/// A body's round as a whole.
struct Passage {
  BodyMotion<Floats> motion;
  Vec3<Floats> start_velocity;  ///< In the world's frame.
  Vec3<Floats> from_forces;     ///< The change of velocity that gravity and forces gave.
  Floats size;
  float dt;

  Passage(const BodyRun& run, std::uint32_t row, const StepTerms& terms, const BodyMotion<Floats>& solved)
      : motion(solved),
        start_velocity(read(run.bodies.velocity, row)),
        from_forces(motion.kick * (static_cast<float>(terms.dt) / terms.substep)),
        size(size_at(run, row)),
        dt(static_cast<float>(terms.dt)) {}

  [[nodiscard]] Floats from_contacts() const { return length(motion.velocity_change - from_forces); }

  [[nodiscard]] Bools supported() const { return from_contacts() > 0.01F * length(from_forces); }

  [[nodiscard]] Bools fast() const {
    return dot(start_velocity, start_velocity) > (size + size) * (tuning::gliding_speed * tuning::gliding_speed);
  }

  /// The angle by which its path turned, if it was gliding, and otherwise 0.
  [[nodiscard]] Floats gliding_turn() const {
    const Floats speed_squared = dot(start_velocity, start_velocity);
    const Floats angle = length(cross(start_velocity, motion.velocity_change)) / max(speed_squared, Floats(tiny));
    const Bools smooth = angle * size * tuning::least_gliding_radius < sqrt(speed_squared) * dt;
    return select(supported() && fast() && smooth, angle, Floats(0));
  }

  /// The share of its kinetic energy that contacts took or gave.
  [[nodiscard]] Floats exchange() const {
    const Vec3<Floats> mean_velocity = start_velocity + motion.velocity_change * 0.5F;
    const Sym3<Floats> inertia_per_mass = inverse(motion.inverse_inertia) * motion.inverse_mass;
    const Floats work =
        dot(mean_velocity, motion.velocity_change - from_forces) +
        0.5F * dot(motion.spin + motion.start_spin, inertia_per_mass * (motion.spin - motion.start_spin));
    return abs(work + work) / max(dot(mean_velocity, mean_velocity), Floats(tiny));
  }
};

/// A ball or a capsule that turns about its axis fills the same space, so this leaves such a turn out.
inline Floats sweeping_turn(const BodyRun& run, std::uint32_t row, const Vec3<Floats>& turn, Floats reach) {
  const Vec3<Floats> end = rotate(read(run.bodies.orientation, row), read(run.bodies.half, row));
  return select(read(run.bodies.radius, row) > 0.0F, length(cross(turn, end)) / max(reach, Floats(tiny)), length(turn));
}

[[gnu::flatten]] inline void measure_strains(const BodyRun& run, const StepTerms& terms,
                                             const BodyMotion<Pack>* motions, const float* pair_counts,
                                             BodyStrain<float>* strains) {
  const auto dt = static_cast<float>(terms.dt);
  for_each_row(run.count, [&](std::uint32_t block, int lane, std::uint32_t row) {
    const Bools paired = load(pair_counts + row) > 0.0F;
    const Floats size = size_at(run, row);
    const Floats reach = reach_at(run, row);
    BodyStrain<Floats> strain{};
    // A body that turns far may miss its contacts altogether, so this does not depend on having any.
    if (const Bools turns = reach > 0.0F && size < size_of_scenery; any(turns)) {
      const Floats turn = max(sweeping_turn(run, row, load(motions[block].start_spin, lane) * dt, reach),
                              sweeping_turn(run, row, load(motions[block].turn, lane), reach));
      strain.turn = select(turns, turn, Floats(0));
      // A turn by θ takes a point reach·θ²/2 from its tangent.
      strain.round = select(turns, turn * sqrt(reach / (size * (2 * tuning::curving_per_round))), Floats(0));
    }
    if (any(paired)) {
      const Passage passage(run, row, terms, load(motions[block], lane));
      const Floats deflection = length(passage.motion.extra_travel) - length(passage.from_forces) * dt;
      // A point has no size to pass by, and continuous collision keeps it out of things.
      const Bools has_size = reach + read(run.bodies.radius, row) > 0.0F;
      strain.round =
          max(strain.round, select(paired && has_size, deflection / (size * tuning::deflection_per_round), 0.0F));
      if (const Bools glides = paired && read(run.pace.glided_angle, row) > tuning::glided_angle; any(glides)) {
        // The path of a prism that rolls turns back at each edge, which hides how far it turns between them.
        const Floats rolling = select(passage.supported() && passage.fast(), strain.turn, Floats(0));
        strain.gliding = select(glides, max(passage.gliding_turn(), rolling) * (1 / tuning::gliding_turn), Floats(0));
      }
      strain.impulse = select(paired, divide_or_zero(passage.from_contacts(), passage.motion.inverse_mass), 0.0F);
    }
    store_rows(strains + row, strain);
  });
}

[[gnu::flatten]] inline void advance_pace(const BodyRun& run, const StepTerms& terms, const BodyMotion<Pack>* motions) {
  for_each_row(run.count, [&](std::uint32_t block, int lane, std::uint32_t row) {
    if (lane == 0) prefetch(motions + block + 2);
    const Passage passage(run, row, terms, load(motions[block], lane));
    if (terms.leads) advance_lean(run, row, passage.motion);

    const Floats angle = read(run.pace.glided_angle, row) + passage.gliding_turn();
    if (!any(angle > 0.0F)) return;
    // Beside a real blow the loss is nothing, and beside a gentle one it is much.
    const Floats exchange = select(passage.fast(), min(passage.exchange(), Floats(1)), Floats(0));
    const Floats flown = length(passage.start_velocity) * passage.dt / passage.size;
    const Floats left = select(passage.supported(), angle - exchange * exchange * tuning::struck_leeway,
                               angle * (1.0F - flown * tuning::flying_leeway));
    store(run.pace.glided_angle + row, select(left > 1e-9F, min(left, Floats(2 * tuning::glided_angle)), Floats(0)));
  });
}

}  // namespace throng::detail::THRONG_TARGET
