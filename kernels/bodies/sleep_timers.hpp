// How long each body has been still, which solver/sleep decides by.
#pragma once

#include "core/target.hpp"
#include "core/tuning/sleep.hpp"
#include "kernels/bodies/body_rows.hpp"
#include "kernels/bodies/integration.hpp"
#include "kernels/common/tolerances.hpp"

namespace throng::detail::THRONG_TARGET {

/// Whether a noticeable share of a push went into speeding the body up.
inline Bools gives_way(const Vec3<Floats>& change, const Vec3<Floats>& push) {
  return dot(change, push) > tuning::yielding_share * dot(push, push);
}

[[gnu::flatten]] inline void advance_sleep_timers(const BodyRun& run, const StepTerms& terms,
                                                  const BodyMotion<Pack>* motions) {
  constexpr float noise = tuning::unbalanced_weight;
  const auto dt = static_cast<float>(terms.dt);
  const float substeps = dt / terms.substep;
  const BodyFields<Pointer>& bodies = run.bodies;
  for_each_row(run.count, [&](std::uint32_t block, int lane, std::uint32_t row) {
    const BodyMotion<Floats> motion = load(motions[block], lane);
    const Vec3<Floats>& change = motion.velocity_change;
    const Vec3<Floats> frame{static_cast<float>(terms.frame_velocity.x), static_cast<float>(terms.frame_velocity.y),
                             static_cast<float>(terms.frame_velocity.z)};
    const Vec3<Floats> half = read(bodies.half, row);
    const Floats radius = read(bodies.radius, row);
    const Floats size = size_at(run, row);
    const Floats scale = speed_scale(size);
    const Vec3<Floats> velocity = motion.start_velocity + frame + change;
    // A ball or capsule that spins about its axis fills the same space, so this leaves such a spin out.
    const Vec3<Floats> end = rotate(read(bodies.orientation, row), half);
    const auto sweeping_speed = [&](const Vec3<Floats>& linear, const Vec3<Floats>& spin) {
      return length(linear) + select(radius > 0.0F, length(cross(spin, end)), length(spin) * length(half));
    };
    const Floats speed = sweeping_speed(velocity, motion.spin);

    // From its travel, since a body that is shifted out of an overlap moves with no velocity.
    const float renewed = dt / (dt + tuning::drift_time);
    Wrench<Floats> drift = read(run.sleep_timers.drift, row);
    drift.linear += (motion.start_velocity + frame + motion.extra_travel * (1 / dt) - drift.linear) * renewed;
    drift.angular += (motion.turn * (1 / dt) - drift.angular) * renewed;
    const Floats drift_speed = sweeping_speed(drift.linear, drift.angular) + length(drift.angular) * radius;

    // A body may be slow only because the force on it is weak. Then its acceleration keeps its direction.
    const Floats least_change = dot(motion.kick, motion.kick) * (noise * noise * substeps * substeps);
    const Bools steady =
        dot(change, read(run.sleep_timers.last_change, row)) > 0.5F * dot(change, change) + least_change;
    const Floats steady_time = select(steady, read(run.sleep_timers.steady_time, row) + dt, Floats(0));

    // A swaying tower's acceleration keeps its direction too, but for less time than the tower has been slow.
    const Floats calm_time = read(run.sleep_timers.calm_time, row);
    constexpr float first_sway = 0.5F * tuning::time_to_sleep;
    const Bools unbalanced = steady_time > clamp(calm_time - first_sway, first_sway, tuning::longest_sway);

    const Vec3<Floats> travel = read(run.sleep_timers.calm_travel, row) + velocity * dt;
    Bools calm = speed < tuning::rattling_speed * scale;
    if (run.has_loads) {
      const Vec3<Floats> gravity = broadcast(terms.gravity) * read(run.loads.gravity_scale, row);
      const Vec3<Floats> push = (motion.kick - gravity * terms.substep) * substeps;
      calm =
          calm && !gives_way(change, push) && !gives_way(motion.spin - motion.start_spin, motion.spin_kick * substeps);
    }
    const Bools still =
        calm && !unbalanced && speed < tuning::trembling_speed * scale && drift_speed < tuning::still_speed * scale;
    calm = calm && length(travel) < tuning::rattling_range * size;  // A rattler stays in its hollow.
    const Bools remembered = speed < tuning::trembling_speed * scale && drift_speed > 1e-9F;
    write(run.sleep_timers.drift.linear, row, select(remembered, drift.linear, {}));
    write(run.sleep_timers.drift.angular, row, select(remembered, drift.angular, {}));
    write(run.sleep_timers.last_change, row, change);
    write(run.sleep_timers.calm_travel, row, select(calm, travel, {}));
    store(run.sleep_timers.steady_time + row, steady_time);
    store(run.sleep_timers.calm_time + row, select(calm, calm_time + dt, Floats(0)));
    store(run.sleep_timers.still_time + row, select(still, read(run.sleep_timers.still_time, row) + dt, Floats(0)));
  });
}

}  // namespace throng::detail::THRONG_TARGET
