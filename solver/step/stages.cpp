#include "solver/step/stages.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "core/tuning/contacts.hpp"
#include "core/tuning/ranks.hpp"
#include "core/tuning/sleep.hpp"
#include "core/tuning/solver.hpp"
#include "solver/continuous/mesh_backstop.hpp"
#include "solver/narrow_phase/contact_maker.hpp"
#include "solver/support/first_of.hpp"
#include "solver/support/memory.hpp"

namespace throng::detail {
namespace {

struct Sampled {
  Vec3d velocity;
  float size;
};
using Sample = std::array<Sampled, tuning::crowd_sample>;

/// A few awake bodies, evenly spread.
std::span<const Sampled> take_sample(const BodyTable& bodies, const Team& team, Sample& sample) {
  constexpr std::size_t most = tuning::crowd_sample;
  const Share own = bodies.own_awake();
  Share taken(static_cast<std::uint32_t>(std::min<std::size_t>(most, own.count)), 0, 0);
  for (std::uint32_t i = 0; i < taken.count; ++i) {
    const auto body =
        static_cast<std::uint32_t>(own.count < most ? i : (2 * i + 1) * std::size_t{own.count} / (2 * most));
    if (body >= own.end) break;
    taken.end = i + 1;
    if (body < own.first) taken.first = i + 1;
    const std::uint32_t row = bodies.first_awake() + body;
    if (own.has(body)) sample[i] = {get(bodies.velocity, row), bodies.size_of(row)};
  }
  team.complete(sample.data(), taken);
  return std::span(sample).first(taken.count);
}

template <class Value>
double median_of(std::span<const Sampled> sample, Value value) {
  std::array<double, tuning::crowd_sample> values{};
  std::ranges::transform(sample, values.begin(), value);
  std::ranges::sort(std::span(values).first(sample.size()));
  return values[sample.size() / 2];
}

/// The crowd's typical velocity if it flies far in a step, and otherwise zero.
Vec3d frame_velocity_for(const BodyTable& bodies, const Team& team, double dt) {
  Sample room;
  const std::span<const Sampled> sample = take_sample(bodies, team, room);
  // As a rule not even the fastest flies far for the smallest, and no median is needed.
  double fastest = 0;
  for (const Sampled& body : sample) fastest = max(largest(abs(body.velocity)), fastest);
  if (fastest * dt <= tuning::moving_frame_travel * bodies.least_size()) return {};

  Vec3d velocity;
  for (const auto axis : each_axis)
    velocity.*axis = median_of(sample, [&](const Sampled& body) { return body.velocity.*axis; });
  const double speed = largest(abs(velocity));
  return speed * dt > tuning::moving_frame_travel * median_of(sample, &Sampled::size) && speed < state_limit ? velocity
                                                                                                             : Vec3d{};
}

[[noreturn]] void fail_overflow(BodyId id) {
  throw StepError(fmt::format("body {}: its position, velocity or spin would overflow the limit of 1e15", id.index),
                  id);
}

void bound_bodies(Simulation& world, const StepTerms& terms) {
  if (const auto id = world.broad_phase.bound_awake(world, terms, world.machine)) fail_overflow(*id);
  world.clock.book(Phase::bounds);
}

BodyRun rows_of(const Tile& tile, BodyTable& bodies) {
  return bodies.run(bodies.first_awake() + tile.first, tile.count);
}

void predict_ends(const Piece& piece) {
  SolverState& state = piece.state;
  const auto dt = static_cast<float>(piece.terms.dt);
  const auto predict = [&](std::uint32_t body) {
    const auto [index, lane] = Place(body);
    const BodyMotion<Pack>& motion = state.motions[index];
    const Vec3f velocity = get(motion.start_velocity, lane);
    state.predictions[body] = {velocity + get(motion.velocity_change, lane), get(motion.spin, lane),
                               velocity * dt + get(motion.extra_travel, lane), get(motion.turn, lane)};
  };
  piece.machine.for_each_tile(state.body_count, [&](const Tile& tile, std::size_t /*worker*/) {
    for (std::uint32_t body = tile.first; body < tile.first + tile.count; ++body) predict(body);
  });
  predict(state.ground());
}

PairSources pair_sources(const Simulation& world, const Piece& piece) {
  const double dt = piece.terms.dt;
  return {.tags = world.bodies.tag.data(),
          .materials = world.bodies.material.data(),
          .planes = world.plane_names.data(),
          .coefficients = world.surfaces.entries(),
          .material_count = world.surfaces.material_count(),
          .first_awake = world.bodies.first_awake(),
          .first_plane_row = world.first_plane_row(),
          .ground = piece.state.ground(),
          .closing = {.restitution_threshold = static_cast<float>(piece.restitution_threshold),
                      .dt = static_cast<float>(dt),
                      .fall = static_cast<float>(0.5 * length(world.settings.gravity) * dt * dt)}};
}

/// Names the dynamic body that has the most pairs, since the usual cause is many bodies in one place.
[[noreturn]] void fail_crowded(const Simulation& world) {
  const BodyTable& bodies = world.bodies;
  struct Crowded {
    std::uint32_t neighbours = 0, slot = 0;
    Vec3d position;
  };
  const auto worse = [](const Crowded& a, const Crowded& b) { return b.neighbours > a.neighbours ? b : a; };
  Crowded worst;
  for (const std::uint32_t index : tiles_of(bodies.own_awake()).items()) {
    const Tile tile(index, bodies.awake_count());
    const std::uint32_t first = bodies.first_awake() + tile.first;
    std::vector<std::uint32_t> neighbours(tile.count);
    world.broad_phase.pairs(index).table.for_each([&](ShapeKind /*a*/, ShapeKind /*b*/, const PairList& pairs) {
      pairs.for_each([&](std::uint32_t a, std::uint32_t b) {
        for (const std::uint32_t row : {a, b}) {
          if (row - first < tile.count && bodies.tag[row].dynamic()) ++neighbours[row - first];
        }
      });
    });
    for (std::uint32_t i = 0; i < tile.count; ++i)
      worst = worse(worst, {neighbours[i], bodies.id[first + i].index, get(bodies.position, first + i)});
  }
  worst = world.machine.team.reduce(worst, worse);
  const auto [x, y, z] = worst.position;
  throw ContactLimitError(fmt::format(
      "the contacts could need more than contact_memory_limit, {}: body {}, at ({:g}, {:g}, {:g}), overlaps or nears "
      "at least {} others; give the bodies positions further apart, or raise the limit",
      in_binary_units(static_cast<double>(world.settings.contact_memory_limit)), worst.slot, x, y, z,
      worst.neighbours));
}

void shed_now_and_then(Simulation& world) {
  world.machine.halo.sheds = world.steps_taken % tuning::steps_between_sheddings == 0;
  if (!world.machine.halo.sheds) return;
  world.spread->shed();
  world.machine.scratch_memory.release_all_but(0, 0, 0);
}

}  // namespace

void begin_step(Simulation& world) {
  world.clock.start(world.machine.executor);
  world.catcher.clear();
  world.sensors.begin_step();
  world.processes.gauges.begin_step(world.time.seconds);
  if (world.spread != nullptr) shed_now_and_then(world);
  begin_span(world);
}

void begin_span(Simulation& world) {
  ++world.revision;
  if (world.settings.sleep) world.bodies.enable_sleep_timers();
  world.surfaces.refresh(world.materials, world.settings.condition);
  world.contact_cache.begin_step();
  world.write_plane_colliders();
}

void fire_thrusters(Simulation& world, double dt) {
  world.ships.fire(world.bodies, world.machine.executor, world.machine.kernels->thrusters, dt);
  world.clock.book(Phase::thrusters);
}

Piece plan_piece(Simulation& world, SolverState& state, int substeps, double dt, double step_dt) {
  THRONG_ASSERT(dt >= 0);  // A force method tries 0 if its stiffness overflows, and then refuses the step.
  return {.settings = world.settings,
          .population = world,
          .records = world.records,
          .surfaces = world.surfaces,
          .broad_phase = world.broad_phase,
          .state = state,
          .machine = world.machine,
          .clock = world.clock,
          .terms = {.dt = dt,
                    .substep = static_cast<float>(dt / substeps),
                    .gravity = cast<float>(world.settings.gravity),
                    .frame_velocity = frame_velocity_for(world.bodies, world.machine.team, dt),
                    .restitutions = world.surfaces.restitutions(),
                    .leads = false},
          .step_dt = step_dt,
          .substeps = substeps,
          .spring_substep = world.usual_substep.after(step_dt / world.settings.substeps).length,
          .restitution_threshold = world.settings.method == Method::averaged
                                       ? world.settings.restitution_threshold
                                       : fixed_restitution_threshold(world.settings)};
}

void find_pairs(Simulation& world, const Piece& piece, float reach) {
  BroadPhase& broad_phase = world.broad_phase;
  if (world.spread != nullptr) world.spread->dismiss();
  bound_bodies(world, piece.terms);
  if (broad_phase.disordered(world.steps_taken)) {
    broad_phase.sort_awake(world, world.machine);
    world.clock.book(Phase::sort);
    bound_bodies(world, piece.terms);
  }
  if (!broad_phase.find_pairs(world, piece.terms, world.settings.contact_memory_limit, world.machine))
    fail_crowded(world);
  if (reach > 0) broad_phase.search_further(reach, world, piece.terms, world.machine);
  world.clock.book(Phase::pairs);
}

bool wake_touched_sleepers(Simulation& world, const Piece& piece) {
  const BodyTable& bodies = world.bodies;
  world.workspace->narrow_phases.prepare(world.machine.workers());
  world.waking.clear();
  const NarrowPhaseInput input = world.narrow_phase_input(piece.terms);
  const auto wake = [&](std::uint32_t a, std::uint32_t b) {
    world.waking.push_back(bodies.id[bodies.sleeping(a) ? a : b]);
  };
  for (const std::uint32_t tile : tiles_of(bodies.own_awake()).items()) {
    const TilePairs& pairs = world.broad_phase.pairs(tile);
    world.workspace->narrow_phases[0].for_each_touching(pairs.with_sleepers, input, *world.machine.kernels, wake);
    world.workspace->narrow_phases[0].for_each_touching(pairs.crossings_with_sleepers, world, input,
                                                        *world.machine.kernels, wake);
  }
  if (!world.waking.empty()) {
    world.processes.gauges.measure_sleepers(world.islands, world, piece.terms.time);
    world.bodies.unfocus();
  }
  world.islands.wake_touched(world.bodies, world.waking);
  world.clock.book(Phase::sleep);
  return !world.waking.empty();
}

void make_motions(const Piece& piece, const Tile& tile) {
  piece.machine.kernels->integration.make_motions(rows_of(tile, piece.population.bodies), piece.terms,
                                                  piece.state.motions_of(tile), piece.state.decays_of(tile));
}

void make_contacts(Simulation& world, Piece& piece, ContactMethod& method) {
  const StepTerms& terms = piece.terms;
  world.contact_cache.take_woken(world.islands.woken_touches());
  if (!piece.keeps_manifolds) world.contact_cache.forget_kept();
  world.report.forget();
  world.contacts.listed.clear();
  if (world.spread != nullptr) world.contact_cache.fetch_foreign(world.bodies, world.machine);
  piece.state.reset(world.bodies.own_awake(), world.bodies.has_loads(), cast<float>(terms.frame_velocity),
                    world.machine.halo);
  piece.state.keeps_corners = world.sensors.at_work();
  method.begin_piece(piece);

  NarrowPhaseInput input = world.narrow_phase_input(terms);
  input.midway_normals = world.settings.method == Method::averaged;
  const ContactSources sources{.population = world,
                               .surfaces = world.surfaces,
                               .cache = world.contact_cache,
                               .kernels = *world.machine.kernels,
                               .input = input,
                               .pairs = pair_sources(world, piece),
                               .substep = terms.substep,
                               .keeps = piece.keeps_manifolds};
  world.machine.for_each_tile(piece.state.own, [&](const Tile& tile, std::size_t worker) {
    make_tile_contacts(tile, sources, world.broad_phase.pairs(tile.index), world.workspace->narrow_phases[worker],
                       piece.state.tiles[tile.index], piece.state.kept[tile.index]);
    make_motions(piece, tile);
    method.take_tile(piece, tile);
  });
  world.clock.book(Phase::contacts);
}

void check_solution(Simulation& world, const Piece& piece) {
  if (!piece.predicted) predict_ends(piece);
  world.clock.book(Phase::passes);
  FirstOf overflow;
  world.machine.for_each_tile(piece.state.own, [&](const Tile& tile, std::size_t /*worker*/) {
    const std::uint32_t fine =
        world.machine.kernels->integration.first_overflow(piece.state.motions_of(tile), tile.count);
    if (fine < tile.count) overflow.offer(tile.first + fine);
  });
  const std::optional<std::uint32_t> body = overflow.first();
  if (const auto id = world.machine.team.first(body ? std::optional(piece.id_of(*body)) : std::nullopt)) {
    world.contacts.clear();  // They are not fit to report.
    fail_overflow(*id);
  }
}

void prevent_tunnelling(Simulation& world, const Piece& piece) {
  if (world.has_fields) {
    world.workspace->field_particles.keep_out(world, world.broad_phase, world.surfaces, piece.state, piece.terms,
                                              world.machine);
  }
  world.workspace->motion_clamping.clamp_deflected(world, world.broad_phase, piece.state, piece.terms, world.machine);
  stop_at_meshes(world, world.broad_phase, piece.state, world.machine);
  piece.state.refresh_ghosts(world.machine.halo);  // Touches are read from where both bodies end.
  world.clock.book(Phase::impacts);
}

void integrate(Simulation& world, Piece& piece, ContactMethod& method, Integration integration) {
  THRONG_ASSERT(piece.state.body_count == world.bodies.awake_count());
  const KernelTable& kernels = *world.machine.kernels;
  world.catcher.watch(world.processes.drains, world, piece.state, piece.terms, world.machine);
  if (world.sensors.at_work())
    world.sensors.paths().note(
        {world, world.records, piece.state, piece.terms, world.machine, is_paced(world.settings)});
  if (integration.cache_impulses)
    world.contact_cache.begin_storing(world.bodies, {piece.state.deferred.begin(), piece.state.deferred.end()},
                                      world.machine.team);
  world.machine.for_each_tile(piece.state.own, [&](const Tile& tile, std::size_t /*worker*/) {
    if (integration.cache_impulses) {
      world.contact_cache.store(tile, piece.state.tiles[tile.index], piece.state.kept[tile.index], piece.terms.substep,
                                world.bodies, kernels.warm_start);
    }
    const BodyMotion<Pack>* motions = piece.state.motions_of(tile);
    const BodyRun rows = rows_of(tile, world.bodies);
    if (integration.advance_pace) kernels.integration.advance_pace(rows, piece.terms, motions);
    BodyRun moved = rows;
    moved.has_loads &= integration.spend_forces;
    kernels.integration.move_bodies(moved, piece.terms, motions);
    world.cell.wrap(world.bodies, world.bodies.first_awake() + tile.first, tile.count);
    if (integration.advance_timers && world.settings.sleep) {
      kernels.integration.advance_sleep_timers(rows, piece.terms, motions);
    }
  });
  if (integration.spend_forces && &piece.state == &world.contacts.state) {
    world.contacts.record = piece.record_over(piece.step_dt);
  }
  method.after_move(piece);
  world.clock.book(Phase::poses);
}

void read_gauges(Simulation& world, const SolverState& state, const StepRecord& record) {
  if (!world.processes.gauges.any_at_work()) return;
  world.processes.gauges.measure(state, record, world, world.workspace->gauged_touches, world.machine.team);
  world.clock.book(Phase::processes);
}

void sense(Simulation& world) {
  if (!world.sensors.at_work()) return;
  ++world.revision;
  world.sensors.sense(
      {world, world.records, world.broad_phase.resting(), world.query_index, world.settings, world.machine});
  ++world.revision;
  world.clock.book(Phase::events);
}

void operate(Simulation& world, const Agenda& agenda, double now) {
  if (world.processes.empty()) return;
  ++world.revision;
  world.processes.gauges.measure_sleepers(world.islands, world, now);
  agenda.do_what_is_due(now);
  world.clock.book(Phase::processes);
}

void end_pieces(Simulation& world, const Piece& whole) {
  world.machine.for_each_tile(whole.state.body_count, [&](const Tile& tile, std::size_t /*worker*/) {
    const BodyRun rows = rows_of(tile, world.bodies);
    if (world.settings.sleep) {
      world.machine.kernels->integration.advance_sleep_timers(rows, whole.terms, whole.state.motions_of(tile));
    }
    if (!rows.has_loads) return;
    const auto& [force, torque] = rows.loads.next_step;
    for (float* column : {force.x, force.y, force.z, torque.x, torque.y, torque.z}) std::fill_n(column, tile.count, 0);
  });
  world.contacts.record = whole.record_over(whole.step_dt);
}

void commit_step(Simulation& world, double dt) {
  world.ships.commit(world.bodies, world.machine.executor, dt);
  world.reactions.commit(world.joints, world.bodies, dt);
  world.report.reset();
  world.moved.record(world.bodies, world.machine);
  world.contact_cache.any_voided = false;
  world.usual_substep = world.usual_substep.after(dt / world.settings.substeps);
  world.bodies.recycle_slots();
  ++world.steps_taken;
  world.time.advance(dt);
  world.processes.gauges.measure_sleepers(world.islands, world, world.time.seconds);
  world.processes.gauges.commit();
  world.clock.book(Phase::poses);
}

void record_events(Simulation& world) {
  if (world.settings.events) world.events.record(world.report_sources());
  world.sensors.end_step();
  world.clock.book(Phase::events);
}

void retire_bodies(Simulation& world, bool sleepers_too) {
  BodyTable& bodies = world.bodies;
  const Share own = bodies.own_awake_rows();
  for (std::uint32_t row = own.first; world.has_wakeful && row < own.end; ++row) {
    if (world.records[bodies.id[row].index].keep_awake) bodies.restart_sleep_timers(row);
  }
  const std::uint32_t count = world.islands.retire(world, world.contacts, world.contact_cache, sleepers_too);
  world.broad_phase.bound_resting(count, world.bodies, world.machine);
}

void put_to_sleep(Simulation& world) {
  world.islands.begin_epoch();
  if (world.steps_taken % tuning::steps_between_sleep_checks == 1) retire_bodies(world, world.settings.sleep);
  world.clock.book(Phase::sleep);
}

void end_step(Simulation& world, const StepStatistics& counts) {
  world.statistics = counts;
  world.statistics.phases = world.clock.phases();
  world.statistics.parallel_seconds = world.clock.parallel_seconds(world.machine.executor);
}

}  // namespace throng::detail
