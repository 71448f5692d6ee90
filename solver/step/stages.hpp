// The stages of a step, in the order in which step.cpp calls them. Each books its time to a phase of the clock.
#pragma once

#include "solver/step/simulation.hpp"

namespace throng::detail {

/// Starts the clock.
void begin_step(Simulation& world);

/// Takes in what has been changed since the last span. `begin_step` does so for the first.
void begin_span(Simulation& world);

/// Turns steering orders into thrusts, and thrusts into loads.
void fire_thrusters(Simulation& world, double dt);

// These are taken for each piece of a step. Most steps are one piece.

/// Chooses the frame of reference for `dt` seconds of a step of `step_dt`, which are solved in `state`.
[[nodiscard]] Piece plan_piece(Simulation& world, SolverState& state, int substeps, double dt, double step_dt);

/// The broad phase. Bounds each awake body's path, restores spatial order if that pays, and lists the pairs that may
/// come within `reach` metres. Throws `StepError` if a body would overflow, or the pairs could need too much memory.
void find_pairs(Simulation& world, const Piece& piece, float reach = 0);

/// Wakes the islands that an awake body may touch. Returns whether there were any, and if so ends the focus.
[[nodiscard]] bool wake_touched_sleepers(Simulation& world, const Piece& piece);

/// The narrow phase. Fills the piece's state with warm-started contacts, and with the motions that forces give.
void make_contacts(Simulation& world, Piece& piece, ContactMethod& method);

/// The part of `make_contacts` that fills one tile's motions.
void make_motions(const Piece& piece, const Tile& tile);

/// Works out where the bodies end, unless the method has. Throws `StepError` if any would overflow.
void check_solution(Simulation& world, const Piece& piece);

/// Continuous collision. Stops the bodies that the solve has sent through something that they had no contact with.
void prevent_tunnelling(Simulation& world, const Piece& piece);

struct Integration {
  bool cache_impulses;  ///< To warm start the next piece.
  bool spend_forces;    ///< Whether the piece ends the step, for which alone some forces were given.
  bool advance_timers;  ///< Those that decide sleep. If a step leaves out either of these two, call `end_pieces`.
  bool advance_pace = false;
};
/// Moves and turns the bodies.
void integrate(Simulation& world, Piece& piece, ContactMethod& method, Integration integration);

/// Adds what a piece's contacts did to named walls. Call it once the bodies have moved.
void read_gauges(Simulation& world, const SolverState& state, const StepRecord& record);

/// Finds what has entered and left sensors, when all bodies have ended a span.
void sense(Simulation& world);

/// Lets walls, outlets and feeds do what is due, when all bodies have got to the time `now`.
void operate(Simulation& world, const Agenda& agenda, double now);

// These end a step. None of them throws a `StepError`.

/// Spends the forces of a step of several pieces, and advances the sleep timers by all of it.
void end_pieces(Simulation& world, const Piece& whole);

/// Counts the step, keeps its thrusts, reactions and what its gauges read, and makes its contacts the ones that are
/// reported.
void commit_step(Simulation& world, double dt);

/// Compares what touches with the step before, if events are on, and lists the events of sensors.
void record_events(Simulation& world);

/// Moves still scenery to the resting rows, which steps do not visit, and if asked still islands.
void retire_bodies(Simulation& world, bool sleepers_too);

/// Now and then, retires what is still.
void put_to_sleep(Simulation& world);

/// Adds the times to the step's statistics.
void end_step(Simulation& world, const StepStatistics& counts);

}  // namespace throng::detail
