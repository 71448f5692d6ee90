#include "kernels/bodies/integration.hpp"

#include "core/target.hpp"
#include "kernels/bodies/body_rows.hpp"
#include "kernels/bodies/free_rotation.hpp"
#include "kernels/bodies/sleep_timers.hpp"
#include "kernels/bodies/strains.hpp"
#include "kernels/common/tolerances.hpp"

namespace throng::detail::THRONG_TARGET {
namespace {

/// Lowers `first` to the first row in which `fine` is false.
void note_failures(Bools fine, std::uint32_t row, std::uint32_t& first) {
  if (all(fine)) return;
  const std::uint32_t failed = row + static_cast<std::uint32_t>(__builtin_ctz(bits(!fine)));
  if (failed < first) first = failed;
}

/// NaN if any component is.
Floats magnitude(const Vec3<Floats>& v) { return abs(v.x) + abs(v.y) + abs(v.z); }

/// What rounding `values` to `coarse` lost.
[[gnu::always_inline]] inline Floats remainder(const double* values, Floats coarse) {
  Array<float, width> lanes;
  store(lanes.begin(), coarse);
  asm("" : "+m"(lanes));  // GCC 12's vectoriser takes a double rounded to a float and widened again for the double.
  return narrow(values, [&](int i) { return double{lanes[i]}; });
}

/// All forces but gravity, in world axes. Those fixed to the body are taken half way through the step.
Wrench<Floats> applied_loads(const BodyRun& run, std::uint32_t row, float dt) {
  const Quat<Floats> halfway =
      rotation_by(read(run.bodies.spin, row) * (0.5F * dt)) * read(run.bodies.orientation, row);
  const Wrench<Floats> next = read(run.loads.next_step, row);
  const Wrench<Floats> steady = read(run.loads.steady, row);
  const Wrench<Floats> in_body = read(run.loads.steady_in_body, row);
  const Wrench<Floats> thrust = read(run.loads.thrust, row);
  return {next.linear + steady.linear + rotate(halfway, in_body.linear + thrust.linear),
          next.angular + steady.angular + rotate(halfway, in_body.angular + thrust.angular)};
}

/// Close to 1 − exp(−x), and never above 1.
Floats decay_over(Floats x) {
  const Floats bounded = min(x, Floats(1e6F));
  const Floats growth = bounded * (1.0F + bounded * 0.5F);
  return growth / (1.0F + growth);
}

Sym3<Floats> inverse_inertia(const BodyRun& run, std::uint32_t row) {
  return to_world(frame_of(principal_orientation(run, row)), read(run.bodies.inverse_inertia, row));
}

/// The linear and angular acceleration that gravity and forces give.
[[gnu::always_inline]] inline Wrench<Floats> acceleration(const BodyRun& run, std::uint32_t row,
                                                          const StepTerms& terms) {
  const Floats inverse_mass = read(run.bodies.inverse_mass, row);
  const Vec3<Floats> gravity = select(inverse_mass > 0.0F, broadcast(terms.gravity), {});
  if (!run.has_loads) return {gravity, {}};
  const Wrench<Floats> loads = applied_loads(run, row, static_cast<float>(terms.dt));
  return {gravity * read(run.loads.gravity_scale, row) + loads.linear * inverse_mass,
          inverse_inertia(run, row) * loads.angular};
}

/// A rod's spin about its length, which can be enormous, moves neither its ends nor the space that it fills. Turning
/// the rod by it would send them down a path that they do not take.
Vec3<Floats> sweeping_spin(const Vec3<Floats>& spin, const Quat<Floats>& orientation, const Vec3<Floats>& half,
                           const Collider<Floats>& collider) {
  const Bools slender = is_slender(half, collider.radius) && collider.size < size_of_scenery;
  if (!any(slender)) return spin;
  const auto longest = [&](Floats extent) { return select(extent == largest(half), Floats(1), Floats(0)); };
  const Vec3<Floats> axis = rotate(orientation, {longest(half.x), longest(half.y), longest(half.z)});
  return select(slender, spin - axis * dot(axis, spin), spin);
}

/// The speculative margin, for a contact that cancels the acceleration or deflects the body.
Floats margin_of(const BodyRun& run, std::uint32_t row, const StepTerms& terms, Floats size,
                 const Vec3<Floats>& acceleration) {
  const auto dt = static_cast<float>(terms.dt);
  Array<float, width> restitutions{};
  for (std::uint32_t i = 0; i < width && terms.restitutions != nullptr; ++i) {
    restitutions[static_cast<int>(i)] = terms.restitutions[run.materials[row + i].index];
  }
  const Floats share = tuning::dead_travel_margin +
                       (tuning::elastic_travel_margin - tuning::dead_travel_margin) * load(restitutions.begin());
  const Floats speed =
      min(length(read(run.bodies.velocity, row)), length(read(run.bodies.velocity, row, terms.frame_velocity)));
  const Floats margin = rest_margin_of(size) + length(acceleration) * (0.5F * dt * dt) + share * min(speed * dt, size);
  return select(read(run.bodies.inverse_mass, row) > 0.0F, margin, Floats(0));
}

[[gnu::flatten]] std::uint32_t make_colliders(const BodyRun& run, const StepTerms& terms, Collider<float>* colliders,
                                              ColliderFrame<float>* frames) {
  const auto dt = static_cast<float>(terms.dt);
  const BodyFields<Pointer>& bodies = run.bodies;
  std::uint32_t first_overflow = run.count;
  for_each_row(run.count, [&](std::uint32_t /*block*/, int /*lane*/, std::uint32_t row) {
    const auto [linear, angular] = acceleration(run, row, terms);
    const Vec3<Floats> half = read(bodies.half, row);
    Collider<Floats> collider;
    collider.coarse = read(bodies.position, row);
    collider.fine = {remainder(bodies.position.x + row, collider.coarse.x),
                     remainder(bodies.position.y + row, collider.coarse.y),
                     remainder(bodies.position.z + row, collider.coarse.z)};
    collider.radius = read(bodies.radius, row);
    collider.size = size_at(run, row);
    collider.velocity = read(bodies.velocity, row) + linear * (0.5F * dt);

    collider.margin = margin_of(run, row, terms, collider.size, linear);
    store_rows(colliders + row, collider);
    read_ahead(colliders, row);

    const Vec3<Floats> spin = read(bodies.spin, row) + angular * (0.5F * dt);
    if (frames != nullptr) {
      Quat<Floats> orientation = read(bodies.orientation, row);
      Vec3<Floats> spin_left = spin;  // From its lead on, so that its path ends where the body will.
      if (terms.leads) {
        const Vec3<Floats> lead = lead_of(run, row, terms);
        orientation = rotation_by(lead) * orientation;
        spin_left -= lead * (1 / dt);
      }
      const Floats reach = reach_at(run, row);
      read_ahead(frames, row);
      store_rows(frames + row, ColliderFrame<Floats>{orientation, half, reach,
                                                     sweeping_spin(spin_left, orientation, half, collider), 0.0F});
    }
    const Floats speed = magnitude(collider.velocity) + magnitude(spin);
    note_failures(magnitude(collider.coarse) + speed * (1 + dt) < state_limit, row, first_overflow);
  });
  return first_overflow;
}

[[gnu::flatten]] void make_motions(const BodyRun& run, const StepTerms& terms, BodyMotion<Pack>* motions,
                                   Decay<Pack>* decays) {
  const BodyFields<Pointer>& bodies = run.bodies;
  for_each_row(run.count, [&](std::uint32_t block, int lane, std::uint32_t row) {
    const auto [linear, angular] = acceleration(run, row, terms);
    BodyMotion<Floats> motion{};
    motion.start_velocity = read(bodies.velocity, row, terms.frame_velocity);
    motion.spin = motion.start_spin = read(bodies.spin, row);
    motion.kick = linear * terms.substep;
    motion.spin_kick = angular * terms.substep;
    motion.inverse_mass = read(bodies.inverse_mass, row);
    motion.inverse_inertia = inverse_inertia(run, row);
    store(motions[block], lane, motion);
    if (lane == 0) prefetch(motions + block + 2);
    if (run.has_loads) {
      const Floats time = select(motion.inverse_mass > 0.0F, Floats(terms.substep), Floats(0));
      store(decays[block], lane,
            {decay_over(read(run.loads.linear_damping, row) * time),
             decay_over(read(run.loads.angular_damping, row) * time)});
    }
  });
}

std::uint32_t first_overflow(const BodyMotion<Pack>* motions, std::uint32_t count) {
  std::uint32_t first = count;
  for_each_row(count, [&](std::uint32_t block, int lane, std::uint32_t row) {
    const BodyMotion<Pack>& motion = motions[block];
    const Floats sum = magnitude(load(motion.velocity_change, lane)) + magnitude(load(motion.extra_travel, lane)) +
                       magnitude(load(motion.spin, lane)) + magnitude(load(motion.turn, lane));
    note_failures(sum < 1e3F * state_limit, row, first);
  });
  return first;
}

bool find_deflected(const BodyRun& run, const StepTerms& terms, const BodyMotion<Pack>* motions,
                    std::uint16_t* deflected) {
  const auto dt = static_cast<float>(terms.dt);
  bool found = false;
  for_each_row(run.count, [&](std::uint32_t block, int lane, std::uint32_t row) {
    const Floats fall = length(load(motions[block].kick, lane)) * (dt * dt / terms.substep);
    const Floats allowed = size_at(run, row) + fall;
    const std::uint32_t lanes = bits(length(load(motions[block].extra_travel, lane)) > allowed &&
                                     lane_numbers(lane) < static_cast<float>(run.count - block * block_size));
    deflected[block] = static_cast<std::uint16_t>((lane == 0 ? 0U : deflected[block]) | lanes << lane);
    found = found || lanes != 0;
  });
  return found;
}

void move_along_axis(double* __restrict position, double* __restrict velocity, const Pack& extra_travel,
                     const Pack& velocity_change, double dt) {
  for (int i = 0; i < block_size; ++i) {
    position[i] += velocity[i] * dt + double{extra_travel[i]};
    velocity[i] += double{velocity_change[i]};
  }
}

void turn_bodies(const BodyRun& run, std::uint32_t row, const Vec3<Floats>& end_spin, const Vec3<Floats>& turn,
                 float dt) {
  const BodyFields<Pointer>& bodies = run.bodies;
  const Vec3<Floats> start_spin = read(bodies.spin, row);
  const Bools spins = magnitude(start_spin) + magnitude(end_spin) + magnitude(turn) > 0.0F;
  if (!any(spins)) return;
  const Quat<Floats> start = principal_orientation(run, row);
  const Vec3<Floats> start_momentum = read(bodies.angular_momentum, row);
  const Vec3<Floats> inverse_inertia = read(bodies.inverse_inertia, row);
  const Bools turnable = inverse_inertia.x > 0.0F;
  const Vec3<Floats> inertia =
      select(turnable, Vec3<Floats>{1.0F / inverse_inertia.x, 1.0F / inverse_inertia.y, 1.0F / inverse_inertia.z}, {});

  // The solver kept the inertia fixed, so its changes of spin tell the changes of angular momentum.
  const Frame<Floats> axes = frame_of(start);
  const auto momentum_at = [&](const Vec3<Floats>& spin) {
    return start_momentum + axes.to_world(times(inertia, axes.to_local(spin - start_spin)));
  };
  Vec3<Floats> momentum = momentum_at(end_spin);
  Quat<Floats> orientation = turn_freely(start, inverse_inertia, momentum_at(turn * (1 / dt)), dt);
  if (!all(turnable)) orientation = select(turnable, orientation, rotation_by(start_spin * dt) * start);
  // Normalising is not quite idempotent, and a body that does not turn must keep its bits.
  const Bools turned = magnitude(turn) > 0.0F;
  orientation = select(turned, normalized(orientation), start);

  const Frame<Floats> end_axes = frame_of(orientation);
  const Bools isotropic = largest(inverse_inertia) == smallest(inverse_inertia);
  const auto spin_of = [&](const Frame<Floats>& frame) {
    return select(isotropic, momentum * inverse_inertia.x,
                  frame.to_world(times(inverse_inertia, frame.to_local(momentum))));
  };
  Vec3<Floats> spin = spin_of(end_axes);

  // The impulses were fitted to the orientation at the start. In a thin body that has since turned, a sliver of them
  // would land on the axis of least inertia, with many times the energy that the solver allowed.
  const Floats exchange = abs(dot(momentum - start_momentum, start_spin + end_spin));
  const Floats limit = dot(momentum, spin_of(axes)) * (1 + 1e-5F) + tuning::energy_leeway * exchange;
  const Bools gained = magnitude(end_spin - start_spin) > 0.0F && dot(momentum, spin) > limit && limit > 0.0F;
  if (any(gained)) {
    momentum =
        select(gained, end_axes.to_world(within_energy(end_axes.to_local(momentum), inverse_inertia, limit)), momentum);
    spin = spin_of(end_axes);
  }
  if (run.has_forms) {
    orientation =
        select(turned, orientation * conjugate(read(run.forms.principal_axes, row)), read(bodies.orientation, row));
  }
  write(bodies.orientation, row, orientation);
  write(bodies.angular_momentum, row, select(spins, momentum, start_momentum));
  write(bodies.spin, row, select(turnable && spins, spin, start_spin));
}

[[gnu::flatten]] void move_bodies(const BodyRun& run, const StepTerms& terms, const BodyMotion<Pack>* motions) {
  const BodyFields<Pointer>& bodies = run.bodies;
  for (std::uint32_t row = 0; row < run.count; row += block_size) {
    const Vec3<Pack>& travel = motions[row / block_size].extra_travel;
    const Vec3<Pack>& change = motions[row / block_size].velocity_change;
    const auto move = [&](double* positions, double* velocities, const Pack& extra, const Pack& gain) {
      read_ahead(positions, row);
      move_along_axis(positions + row, velocities + row, extra, gain, terms.dt);
    };
    move(bodies.position.x, bodies.velocity.x, travel.x, change.x);
    move(bodies.position.y, bodies.velocity.y, travel.y, change.y);
    move(bodies.position.z, bodies.velocity.z, travel.z, change.z);
  }
  for_each_row(run.count, [&](std::uint32_t block, int lane, std::uint32_t row) {
    turn_bodies(run, row, load(motions[block].spin, lane), load(motions[block].turn, lane),
                static_cast<float>(terms.dt));
    if (run.has_loads) {
      write(run.loads.next_step.linear, row, {});
      write(run.loads.next_step.angular, row, {});
    }
  });
}

}  // namespace

extern constinit const IntegrationKernels integration_kernels{make_colliders, make_motions,   first_overflow,
                                                              find_deflected, make_attitudes, measure_strains,
                                                              advance_pace,   move_bodies,    advance_sleep_timers};

}  // namespace throng::detail::THRONG_TARGET
