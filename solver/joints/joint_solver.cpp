#include "solver/joints/joint_solver.hpp"

#include <algorithm>

#include "kernels/joints/joint_math.hpp"

namespace throng::detail {

bool JointSolver::list(Population& population, const BodyRecords& records) {
  if (population.joints.empty() && !population.has_locks) return false;
  population_ = &population;
  records_ = &records;
  joints_.list(population, records);
  return population.has_locks || !joints_.joints().empty() || !joints_.tethers().empty();
}

Locks JointSolver::locks_of(std::uint32_t body) const {
  const BodyTable& bodies = population_->bodies;
  const std::uint32_t row = bodies.first_awake() + body;
  return population_->has_locks ? (*records_)[bodies.id[row].index].locks.unpacked() : Locks{};
}

void JointSolver::begin(SolverState& state, const Machine& machine, float step_dt) {
  state_ = &state;
  machine_ = &machine;
  step_dt_ = step_dt;
  const std::size_t blocks = blocks_for(state.body_count);
  const auto make_room = [](auto& column, std::size_t size) {
    column.clear();
    column.resize(size);
  };
  make_room(linked_tiles_, tiles_for(state.body_count));
  make_room(flags_, blocks);
  make_room(freedom_, blocks);
  make_room(states_, blocks);
  make_room(ties_, state.ground());
  make_room(contact_sums_, linked_tiles_.size() * sums_per_tile);
  make_room(rows_, state.ground() + 1);
  make_room(inertias_, state.ground() + 1);
  make_room(sums_, state.ground() + 1);
  strains_.assign(state.body_count, {});
  inertias_[state.ground()] = {};
  sums_[state.ground()] = {};
}

LinkFlags JointSolver::flag_block(std::uint32_t first, std::uint32_t count) {
  const BodyTable& bodies = population_->bodies;
  LinkFlags flags;
  Screw<Pack>& freedom = freedom_[first / block_size];
  const auto unless = [](bool locked) { return locked ? 0.0F : 1.0F; };
  for (std::uint32_t i = 0; population_->has_locks && i < block_size; ++i) {
    const Locks locks = i < count ? locks_of(first + i) : Locks{};
    set(freedom.linear, static_cast<int>(i), {unless(locks.x), unless(locks.y), unless(locks.z)});
    set(freedom.angular, static_cast<int>(i), {unless(locks.spin_x), unless(locks.spin_y), unless(locks.spin_z)});
    flags.locked |= locks != Locks{};
    ties_[first + i] += locks != Locks{} ? 1.0F : 0.0F;
  }
  flags.linked = flags.lopsided = flags.locked;
  for (std::uint32_t body = first; body < first + count; ++body) {
    if (!is_jointed(body)) continue;
    ++ties_[body];
    flags.linked = true;
    flags.lopsided |= !bodies.is_isotropic(bodies.first_awake() + body);
  }
  return flags;
}

/// Contacts must know that it cannot turn, or their friction would push it sideways to stop a turn that never comes.
void JointSolver::lock_inertia(std::uint32_t body, Sym3f& inverse_inertia) const {
  const Vec3f freedom = get(freedom_[Place(body).block].angular, Place(body).lane);
  const BodyTable& bodies = population_->bodies;
  // Round contacts have one inertia for all axes.
  const bool is_round = bodies.tag[bodies.first_awake() + body].kind() == ShapeKind::sphere;
  if ((is_round ? largest(freedom) : smallest(freedom)) > 0) return;
  const auto response_to = [&](const Vec3f& axis) {
    const Vec3f spin = inverse_inertia * times(axis, freedom);
    return times(spin + inverse_inertia * stopping_torque(inverse_inertia, Vec3f{1, 1, 1} - freedom, spin), freedom);
  };
  const Frame<float> columns{response_to({1, 0, 0}), response_to({0, 1, 0}), response_to({0, 0, 1})};
  inverse_inertia = {columns.x.x, columns.y.y, columns.z.z, columns.x.y, columns.x.z, columns.y.z};
}

void JointSolver::seal(const Tile& tile, SplitMass<float>* masses) {
  std::copy_n(state_->tiles[tile.index].pair_weights().counts, blocks_for(tile.count) * block_size, &ties_[tile.first]);
  bool linked = false;
  for (std::uint32_t done = 0; done < tile.count; done += block_size) {
    const std::uint32_t first = tile.first + done;
    flags_[first / block_size] = flag_block(first, std::min<std::uint32_t>(block_size, tile.count - done));
    linked |= flags_[first / block_size].linked;
  }
  linked_tiles_[tile.index] = linked;
  if (!linked) return;
  for (std::uint32_t body = tile.first; population_->has_locks && body < tile.first + tile.count; ++body)
    lock_inertia(body, masses[body].inverse_inertia);
  std::fill_n(contact_sums(tile), (blocks_for(tile.count) + 1) * block_size, ImpulseSum<float>{});
  machine_->kernels->links.begin(links_of(tile), run_of(tile));
}

BodyRun JointSolver::run_of(const Tile& tile) const {
  return population_->bodies.run(population_->bodies.first_awake() + tile.first, tile.count);
}

LinkTile JointSolver::links_of(const Tile& tile) {
  return {.flags = &flags_[tile.first_block()],
          .joint_counts = joints_.joint_counts() + tile.first,
          .freedom = &freedom_[tile.first_block()],
          .states = &states_[tile.first_block()],
          .links = rows_from(tile.first),
          .contact_sums = contact_sums(tile),
          .motions = state_->motions_of(tile),
          .decays = state_->decays_of(tile),
          .count = tile.count,
          .frame_velocity = state_->frame_velocity};
}

void JointSolver::show_ground(float time) {
  const Prediction<float> ground = state_->ground_at(time);
  rows_[state_->ground()] = {ground.velocity, 0, {}, 0, ground.travel, 0, {}};
}

void JointSolver::warm_start() {
  show_ground(0);
  const auto start = [&](const JointRun& run) { machine_->kernels->joints.warm_start(run, rows_from(0)); };
  for (std::size_t colour = 0; colour < joints_.colour_count(); ++colour)
    joints_.for_each_run(colour, *machine_, start);
}

/// Down through the colours and up again. The first has the most joints, and needs only one visit.
void JointSolver::sweep(int substep, bool measures, SweepTerms terms) {
  show_ground(terms.substep * static_cast<float>(substep - 1));
  const auto solve = [&](const JointRun& run) { machine_->kernels->joints.sweep(run, rows_from(0), terms); };
  terms.is_last = false;
  for (std::size_t colour = joints_.colour_count(); colour-- > 1;) joints_.for_each_run(colour, *machine_, solve);
  terms.is_last = true;
  terms.strains = measures ? strains_.data() : nullptr;
  for (std::size_t colour = 0; colour < joints_.colour_count(); ++colour) {
    terms.is_first = colour == 0;
    joints_.for_each_run(colour, *machine_, solve);
  }
}

void JointSolver::keep(float substep) {
  machine_->for_each_tile(state_->body_count, [&](const Tile& tile, std::size_t /*worker*/) {
    if (has_links(tile)) machine_->kernels->links.write_poses(links_of(tile), run_of(tile));
  });
  joints_.remember(*population_, *state_, *machine_, substep);
}

}  // namespace throng::detail
