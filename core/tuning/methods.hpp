// The tuning of the contact methods other than the default. A pair's size and speed scale are those of
// kernels/common/tolerances.hpp: 0.5 m and 1 m/s for bodies 1 m across.
#pragma once

#include <cstddef>

namespace throng::detail::tuning {

// `classic`, `sequential` and `micro_impulse`.

/// Of the speed scale for a closing speed, and of the size for an overlap. Less is rounding, and needs no iteration.
inline constexpr float negligible_motion = 1e-5F;
/// Of `negligible_motion`. Gauss-Seidel sweeps end when no visit changes a velocity by more.
inline constexpr double sequential_tolerance = 0.01;
/// 1 + e of a micro-collision. Under 2 it loses energy, and well over 1 a weighted share of it still stops the point.
inline constexpr float micro_impulse_bounce = 1.8F;
/// Of a point's depth: the most that the spring of `partial` may move it in one step, so that it does not overshoot.
inline constexpr float partial_spring_travel = 0.25F;

// The forces of `penalty` and `barrier`.

/// Of the speed scale. Unless they are elastic, bodies leave a spring no faster, so that an overlap throws nothing.
inline constexpr float spring_release_speed = 0.05F;
/// rad/s, of the default spring of a body 1 m across. Arriving at 4 m/s, the body sinks by a hundredth of its width.
inline constexpr float penalty_frequency = 400;

/// Of the size: the default reach, which is a hundredth of the thinner body's width.
inline constexpr float barrier_reach = 0.02F;
/// (m/s)², the default strength per unit mass of a body 1 m across. It stops 6 m/s within the default reach.
inline constexpr float barrier_strength = 14;
/// (m/s)², the default strength per unit mass if the reach is unlimited. A ball then hovers at the default reach.
inline constexpr float barrier_unlimited_strength = 0.1F;
/// The default strength is 1 + this × e² times as great. What reaches a barrier's floor does not bounce, so an elastic
/// pair needs a barrier that stops four times the speed.
inline constexpr float barrier_elastic_boost = 15;
/// Of the reach: the outer part, over which the force fades in. Were it to jump, nothing could rest there.
inline constexpr float barrier_fade = 1.0F / 8;
/// Of the reach: the gap at which ρ/φ is about as stiff as the fade.
inline constexpr float barrier_fade_gap = 0.3F;
/// Of the size: the gap of the floor, which stops whatever the barrier has not. A barrier's energy grows only with the
/// logarithm of the gap, so a fast body would come nearer than floats can tell. The floor also exceeds what a
/// four-point manifold may miss its deepest corner by.
inline constexpr float barrier_floor = 1.0F / 200;
/// Of the reach: the highest floor, so that a short reach is mostly barrier still.
inline constexpr float barrier_highest_floor = 0.25F;
/// Of the closing speed, that the floor cancels in a substep. It is soft, as the averaged method's contacts are.
inline constexpr float barrier_floor_rigidity = 0.9F;
/// Of the depth under the floor, that is recovered in a substep: Baumgarte's factor.
inline constexpr float barrier_floor_bias = 0.03F;
/// Of the last impulse, that the floor gives up in a substep. It exceeds the bias, which keeps the floor stable.
inline constexpr float barrier_floor_compliance = 0.05F;
/// Bodies in a world whose reach is unlimited. Every pair of them has a contact.
inline constexpr std::size_t barrier_most_unlimited_bodies = 512;

// The adaptive step of `penalty` and `barrier`.

/// Radians of a crowd's fastest vibration in a substep. Past 2, leapfrog is unstable.
inline constexpr float spring_crowd_phase = 1.2F;
/// Radians of one point's own vibration in a substep, if it does not bounce and so need not keep its energy.
inline constexpr float spring_plastic_phase = 0.4F;
/// Radians of one point's own vibration in a substep, if it is elastic and must give all of its energy back.
inline constexpr float spring_elastic_phase = 0.125F;
/// Of the size: how far a pair may move in a piece, which follows each gap to first order only.
inline constexpr float spring_piece_travel = 1.0F / 8;
/// Times e: the share of its sideways travel and its turning that a pair forgoes. Each new normal or point shifts the
/// gap a little, and with it the energy, which shows when that comes back.
inline constexpr float spring_elastic_drift_cut = 0.75F;
/// Of the size: how far turning may take a point off its straight line in a piece.
inline constexpr float spring_piece_bend = 1.0F / 1024;
/// Of the mean size: how much further ahead contacts are made, for bodies that a collision sends off their paths.
inline constexpr float spring_margin = 0.125F;
/// Substeps that the contacts may ask for in one piece. A stiffer step takes more pieces, which `max_pieces` bounds.
inline constexpr double spring_most_substeps = 256;
/// Of a substep. A piece that is only this much longer than a whole number of them is rounding, and takes no more.
inline constexpr double spring_substep_rounding = 1e-6;
/// s: the length of a piece that only shows the present poses. It is the shortest step that a world takes.
inline constexpr double spring_instant = 1e-12;
/// Of the longest piece that was last allowed: the next try. It stays under 1 so that few detections are wasted.
inline constexpr double spring_piece_safety = 0.8;
/// The most that a piece may be longer than the last, whose contacts were made for no further ahead.
inline constexpr double spring_piece_growth = 4;
/// The factor on pieces and substeps after a piece is rejected.
inline constexpr double spring_backoff = 0.5;
/// The factor by which that backoff recovers after each good piece. It is gentler, so that rejections stay rare.
inline constexpr double spring_recovery = 1.25;
/// Under this backoff contacts are made with no reach, since a wide one lets a manifold leave out its deepest corner.
inline constexpr double spring_backoff_without_reach = 1.0 / 32;

/// Of the floor's gap: how far a point that may reach the floor moves in a substep, so that it cannot jump through.
inline constexpr float barrier_floor_travel = 0.5F;
/// Of the speed scale: the least speed assumed of such a point, since it may be struck during the piece.
inline constexpr float barrier_floor_speed = 2;
/// Of the floor's gap. A piece that leaves less is rejected, because the next would have no room.
inline constexpr double barrier_least_clearance = 1.0 / 32;
/// Of the least gap before it, that a piece must keep if `barrier_least_clearance` asks too much. A pair can slide
/// into view at any gap.
inline constexpr double barrier_clearance_kept = 0.5;
/// Tries at one piece. With `spring_backoff`, the last is some millionths of the first.
inline constexpr int barrier_most_tries = 20;

// `shape_matching`.

/// Squarings of Horn's matrix, in floats and in doubles. More would only part eigenvalues that differ by rounding.
inline constexpr int rotation_squarings = 20, rotation_squarings_in_doubles = 40;
/// How far the trace of a square may fall short of 1, in floats and in doubles. The error left is about its square.
inline constexpr float rotation_impurity = 5e-4F, rotation_impurity_in_doubles = 1e-8F;
/// The least w² for which a fitted rotation is read from the first column. Under it that column is too short to trust.
inline constexpr float rotation_first_column = 0.02F;
/// Of a rigid body's least moment of inertia: the most that contacts may strain its fit. One heavy particle could
/// press a thin body inside out, which the many that it stands for would not.
inline constexpr float greatest_fit_strain = 0.02F;
/// The ratio of least to greatest moment under which a soft body is a line, whose roll its points do not tell.
inline constexpr double soft_straightness = 1e-3;
/// The weight of the last rotation in a straight body's fit. It decides the roll, and is too small to do much else.
inline constexpr float soft_roll_memory = 1e-4F;

// The events of `lcp`.

/// Of the size. A point this near touches, and one this deep is not moved out, so that rounding breaks no contact.
inline constexpr double lcp_touching_gap = 2e-4;
/// Of the size. A point this near has landed, since a time of impact brings it to zero only to within rounding.
inline constexpr double lcp_landed_gap = 1e-6;
/// Of the speed scale. A touching point that moves more slowly rests, and gets a force instead of an impact.
inline constexpr double lcp_resting_speed = 2e-3;
/// Of the speed scale: the slowest bounce where no force sets one, so that rounding does not bounce.
inline constexpr double lcp_least_bounce_speed = 1e-6;
/// Of the speed scale. A point that slips faster under static friction has broken loose; less is the solver's error.
inline constexpr double lcp_breakaway_speed = 1e-4;
/// Of the speed scale. A point that still closes faster after the solve is being crushed, and the step is refused.
inline constexpr double lcp_crushing_speed = 0.02;
/// Solves of one problem, each with dynamic friction at the points that broke loose in the last. It bounds the cost.
inline constexpr int lcp_friction_rounds = 4;
/// Of the deepest overlap: the furthest that removing it moves a point. Between surfaces that are nearly parallel,
/// the way out is further than the contacts can tell.
inline constexpr double lcp_longest_correction = 8;
/// Radians through which a resting contact should turn in one interval, which follows it to first order.
inline constexpr double lcp_interval_angle = 0.05;
/// Radians in one interval. Past it first order fails, so a contact's turning or a gyroscopic term is left out.
inline constexpr double lcp_greatest_angle = 0.3;
/// Of the longest interval. A rest of the step that is no longer is taken whole, which saves a cut.
inline constexpr double lcp_interval_stretch = 1.25;
/// Points in a group that may cut the step `substeps` times. A cut costs a larger group far more, so it gets fewer.
inline constexpr double lcp_small_group = 32;
/// The cosine with the normal under which an edge lies in the contact's plane, and so is part of the touching feature.
inline constexpr double lcp_level_cosine = 0.01;
/// The sine over which two edges cross. The turning of their normal is divided by it.
inline constexpr double lcp_crossing_sine = 0.1;

// The complementarity problems of `lcp`.

/// The square of the tangential share of a velocity, under which its direction is rounding.
inline constexpr double lcp_least_slip_squared = 1e-10;
/// The square of the ratio of spin to slip, under which the spin's axis is rounding.
inline constexpr double lcp_least_spin_squared = 1e-12;
/// A normal impulse's entry in the covering vector, against friction's. So friction joins the path late, and only
/// where it is needed.
inline constexpr double lcp_normal_cover = 0.01;
/// Pivots in a first attempt, and more for each point. A sound path takes about five for each point.
inline constexpr int lcp_base_pivots = 100, lcp_pivots_per_point = 20;

struct LcpAttempt {
  double regularization;  ///< Added to a diagonal near 1.
  double tolerance;       ///< Of the greatest closing speed.
};
/// Rounding can lead the pivots astray among redundant points. Each later attempt takes another path, and is softer.
inline constexpr LcpAttempt lcp_attempts[]{{1e-10, 1e-9}, {3e-10, 1e-9}, {1e-9, 1e-9}, {1e-8, 1e-7},
                                           {1e-7, 1e-6},  {1e-6, 1e-5},  {1e-5, 1e-4}};
/// The attempts up to this index are skipped once one runs out of pivots. Such a path is wandering among the forces
/// that a jammed pile can hold within itself, which only more regularization curbs.
inline constexpr std::size_t lcp_last_stiff_attempt = 3;

/// Of the greatest −q. Variables that reach zero within this of each other tie, since rounding cannot order them.
inline constexpr double lemke_tie = 1e-13;
/// Of the greatest rate. A smaller rate, or a smaller residual in the rates, is rounding.
inline constexpr double lemke_rate_rounding = 1e-14;
/// Of the strongest pivot that it ties with. A weaker pivot would spoil the inverse, and is passed over.
inline constexpr double lemke_weak_pivot = 1e-6;
/// Rounds of iterative refinement for the rates, and for the solution. They undo the drift of the updated inverse.
inline constexpr int lemke_rate_refinements = 4, lemke_solution_refinements = 3;

}  // namespace throng::detail::tuning
