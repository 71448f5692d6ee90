#include "solver/methods/classic/jacobi_solver.hpp"

#include <atomic>
#include <utility>

#include "core/assert.hpp"

namespace throng::detail {

void JacobiSolver::make_room() {
  SolverState& state = piece_->state;
  const std::size_t tiles = tiles_for(state.body_count);
  if (tiles_.size() < tiles) tiles_.resize(tiles);
  for (std::size_t i = 0; i < tiles; ++i) {
    tiles_[i].clear();
    tiles_[i].resize(point_blocks_for(state.tiles[i].runs()));
  }
  sums_.resize(piece_->machine.workers());
  for (Column<BodyRow<float>>& sums : sums_) sums.resize(tile_size + block_size, {});
  masses_.resize(state.ground() + 1);
  counts_.resize(state.ground() + 1);
  rows_.resize(state.ground() + 1);
  next_rows_.resize(state.ground() + 1);
  masses_[state.ground()] = {};
  counts_[state.ground()] = 0;
}

PointTile JacobiSolver::tile_of(const Tile& tile, std::size_t worker) {
  SolverState& state = piece_->state;
  return {.blocks = tiles_[tile.index].data(),
          .block_count = tiles_[tile.index].size(),
          .first = tile.first,
          .count = tile.count,
          .motions = state.motions_of(tile),
          .decays = state.decays_of(tile),
          .sums = sums_[worker].data(),
          .masses = masses_.data(),
          .counts = counts_.data(),
          .rows = rows_.data(),
          .next_rows = next_rows_.data()};
}

template <class Work>
bool JacobiSolver::any_tile(Work work) {
  std::atomic<bool> found = false;
  piece_->machine.for_each_tile(piece_->state.body_count, [&](const Tile& tile, std::size_t worker) {
    if (work(tile_of(tile, worker))) found.store(true, std::memory_order_relaxed);
  });
  return found;
}

template <class Work>
void JacobiSolver::publish(const Vec3f& ground, Work work) {
  piece_->machine.for_each_tile(piece_->state.body_count,
                                [&](const Tile& tile, std::size_t worker) { work(tile_of(tile, worker)); });
  next_rows_[piece_->state.ground()] = {ground, 0, {}, 0};
  std::swap(rows_, next_rows_);
}

void JacobiSolver::solve_velocities(Piece& piece, PointLaw law, int substeps, int iterations, double friction_force) {
  THRONG_ASSERT(substeps >= 1 && iterations >= 1);
  piece_ = &piece;
  make_room();
  const PointTerms terms{law, piece.terms.substep, static_cast<float>(piece.restitution_threshold),
                         static_cast<float>(friction_force), -ground_velocity()};
  publish({}, kernels().read_bodies);

  for (int substep = 1; substep <= substeps; ++substep) {
    publish(ground_velocity(), [&](const PointTile& tile) {
      if (substep == 1) {
        kernels().prepare(tile, piece.state.tiles[tile.first / tile_size].runs());
      } else {
        kernels().update_gaps(tile);
      }
      kernels().apply_forces(tile, terms);
    });
    if (substep == 1) piece.clock.book(Phase::masses);

    for (int iteration = 0; iteration < iterations; ++iteration) {
      if (!any_tile([&](const PointTile& tile) { return kernels().mark_closing(tile, terms); })) break;
      publish(ground_velocity(), [&](const PointTile& tile) {
        kernels().sum_impulses(tile, terms);
        kernels().apply_impulses(tile);
      });
    }
    const float time = terms.substep * static_cast<float>(substep);
    publish(ground_velocity() * time, [&](const PointTile& tile) { kernels().advance(tile, terms.substep, time); });
  }
}

void JacobiSolver::remove_overlap(const OverlapTerms& terms, int iterations) {
  const auto dt = static_cast<float>(piece_->terms.dt);
  for (int iteration = 0; iteration < iterations && any_tile(kernels().update_gaps); ++iteration) {
    publish(ground_velocity() * dt, [&](const PointTile& tile) {
      kernels().sum_shifts(tile, terms);
      kernels().apply_shifts(tile, dt);
    });
  }
}

void JacobiSolver::remove_part_of_overlap(float fraction, float stiffness) {
  if (!any_tile(kernels().update_gaps)) return;
  // The settings are for a whole step, so a piece takes its share of them.
  const auto dt = static_cast<float>(piece_->terms.dt);
  const auto share = static_cast<float>(piece_->terms.dt / piece_->step_dt);
  publish({}, [&](const PointTile& tile) {
    kernels().sum_shifts(tile, {.turns = false, .angular_limit = 0, .fraction = fraction * share});
    kernels().apply_shifts(tile, dt);
    kernels().sum_springs(tile, stiffness * share, static_cast<float>(piece_->step_dt));
    kernels().apply_impulses(tile);
  });
}

void JacobiSolver::finish() {
  const auto lasting = static_cast<float>(piece_->terms.substep / piece_->terms.dt);
  piece_->machine.for_each_tile(piece_->state.body_count, [&](const Tile& tile, std::size_t worker) {
    kernels().finish(tile_of(tile, worker), piece_->state.tiles[tile.index].runs(), lasting);
  });
}

}  // namespace throng::detail
