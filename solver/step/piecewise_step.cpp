#include "solver/step/piecewise_step.hpp"

#include "core/tuning/solver.hpp"
#include "solver/step/stages.hpp"
#include "solver/step/stepping.hpp"

namespace throng::detail {

const WorldSettings& PiecewiseStep::settings() const { return world_.settings; }

void PiecewiseStep::take(double dt, ContactMethod& method) {
  method_ = &method;
  dt_ = left_ = dt;
  in_pieces_ = false;
  left_at_mark_.reset();
  try {
    if (settings().stepping == Stepping::fixed) {
      method.advance(*this);
    } else {
      search_for_impacts(*this, method, arrivals_);
    }
    THRONG_ASSERT(left_ == 0);
    if (in_pieces_) sum_up();
  } catch (...) {
    if (in_pieces_) at_start_.restore(world_.bodies);
    throw;
  }
}

Piece& PiecewiseStep::detect(double dt, float reach) {
  Piece& piece = piece_.emplace(plan_piece(world_, world_.contacts.state, method_->substeps(settings()), dt, dt_));
  const BodyTable& bodies = world_.bodies;
  for (bool woke = true; woke;) {
    const std::uint32_t first_awake = bodies.first_awake();
    find_pairs(world_, piece, reach);
    woke = wake_touched_sleepers(world_, piece);
    if (in_pieces_) at_start_.add(bodies, bodies.first_awake(), first_awake);
    if (left_at_mark_) at_mark_.add(bodies, bodies.first_awake(), first_awake);
  }
  make_contacts(world_, piece, *method_);
  return piece;
}

void PiecewiseStep::move(Effect effect) {
  Piece& piece = *piece_;
  if (effect == Effect::instant) {
    piece.terms.dt = 0;
    piece.predicted = false;
    for (BodyMotion<Pack>& motion : piece.state.motions) motion.extra_travel = motion.turn = {};
  }
  check_solution(world_, piece);
  if (effect != Effect::instant) prevent_tunnelling(world_, piece);

  if (!in_pieces_ && piece.terms.dt >= dt_) {
    integrate(world_, piece, *method_, {.cache_impulses = true, .spend_forces = true, .advance_timers = true});
    left_ = 0;
    return;
  }
  begin_pieces();
  integrate(world_, piece, *method_,
            {.cache_impulses = effect == Effect::all, .spend_forces = false, .advance_timers = false});
  ledger_.read(piece);
  if (!left_at_mark_) ledger_.keep();
  left_ -= piece.terms.dt;
  if (left_ < dt_ * tuning::negligible_time) left_ = 0;
  world_.clock.book(Phase::events);
}

void PiecewiseStep::begin_pieces() {
  if (in_pieces_) return;
  at_start_.take(world_.bodies);
  ledger_.clear();
  in_pieces_ = true;
}

void PiecewiseStep::mark() {
  begin_pieces();
  ledger_.keep();
  at_mark_.take(world_.bodies);
  world_.sensors.paths().mark();
  left_at_mark_ = left_;
}

void PiecewiseStep::rewind() {
  THRONG_ASSERT(left_at_mark_.has_value());
  at_mark_.restore(world_.bodies);
  ledger_.drop();
  world_.sensors.paths().rewind();
  left_ = *left_at_mark_;
}

/// Makes the solver's state look as if one piece had led to the present poses, which reports and sleep then read.
void PiecewiseStep::sum_up() {
  ledger_.keep();
  Piece& whole = detect(dt_ * tuning::instant_piece, 0);
  whole.terms.dt = dt_;
  whole.terms.substep = static_cast<float>(dt_);
  world_.machine.for_each_tile(whole.state.body_count,
                               [&](const Tile& tile, std::size_t /*worker*/) { make_motions(whole, tile); });
  at_start_.write_changes(world_.bodies, whole.terms.frame_velocity, whole.state);
  ledger_.write(whole);
  end_pieces(world_, whole);
}

}  // namespace throng::detail
