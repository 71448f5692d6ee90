#include "solver/continuous/field_particles.hpp"

#include <algorithm>

#include "kernels/collision/fields/fields.hpp"

namespace throng::detail {
namespace {

/// Applies the particle rule to a block's worth of particles at one field.
struct ParticleBlock {
  const BodyTable& bodies;
  const SurfaceTable& surfaces;
  const FieldKernels& kernels;
  SolverState& state;
  float substep;

  void operator()(const FieldFrame& frame, std::span<const FieldPair> pairs) const {
    FieldParticle<Pack> particles{};
    for (int lane = 0; lane < block_size; ++lane) {
      fill(frame, pairs[std::min(static_cast<std::size_t>(lane), pairs.size() - 1)], particles, lane);
    }
    for_each_bit(kernels.keep_out(frame.step(), particles) & ((1U << pairs.size()) - 1), [&](int lane) {
      const std::uint32_t body = pairs[static_cast<std::size_t>(lane)].body - bodies.first_awake();
      state.add_travel(body, frame.to_world(get(particles.shift, lane)));
      state.add_velocity(body, frame.to_world(get(particles.velocity_change, lane)));
    });
  }

  void fill(const FieldFrame& frame, const FieldPair& pair, FieldParticle<Pack>& particles, int lane) const {
    const std::uint32_t body = pair.body - bodies.first_awake();
    const Vec3f start_velocity = cast<float>(get(bodies.velocity, pair.body) - get(bodies.velocity, pair.field));
    const Vec3f mean_velocity = start_velocity + state.of_body(body, &BodyMotion<Pack>::extra_travel) / frame.step().dt;
    set(particles.path, lane, {frame.position_of(bodies.colliders[pair.body]), frame.to_local(mean_velocity)});
    set(particles.velocity, lane,
        frame.to_local(start_velocity + state.of_body(body, &BodyMotion<Pack>::velocity_change)));
    set(particles.acceleration, lane, frame.to_local(state.of_body(body, &BodyMotion<Pack>::kick)) / substep);
    const SurfaceTable::Entry& surface = surfaces.at(bodies.material[pair.body], bodies.material[pair.field]);
    particles.radius[lane] = bodies.radius[pair.body];
    particles.friction[lane] = surface.dynamic_friction;
    particles.restitution[lane] = surface.restitution;
  }
};

}  // namespace

void FieldParticles::keep_out(const Population& population, const BroadPhase& broad_phase, const SurfaceTable& surfaces,
                              SolverState& state, const StepTerms& terms, const Machine& machine) {
  const BodyTable& bodies = population.bodies;
  const NarrowPhaseInput input = population.narrow_phase_input(terms);
  pairs_.prepare(machine.workers());
  machine.for_each_tile(state.own, [&](const Tile& tile, std::size_t worker) {
    Column<FieldPair>& pairs = pairs_[worker];
    pairs.clear();
    broad_phase.pairs(tile.index).table.for_each([&](ShapeKind a, ShapeKind b, const PairList& list) {
      if (a != ShapeKind::sphere || b != ShapeKind::field) return;
      list.for_each([&](std::uint32_t ball, std::uint32_t field) {
        const bool turns = bodies.inverse_inertia.x[ball] > 0;
        if (!turns && ball - (bodies.first_awake() + tile.first) < tile.count) pairs.push_back({field, ball, ball});
      });
    });
    for_each_field_block(input, pairs, ParticleBlock{bodies, surfaces, machine.kernels->fields, state, terms.substep});
  });
}

}  // namespace throng::detail
