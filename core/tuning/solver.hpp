// Tuning of the averaged solver, its impacts, and what moves the bodies afterwards. Speeds are shares of the pair's
// `speed_scale`, which is 1 m/s for a body 1 m across.
#pragma once

namespace throng::detail::tuning {

// Soft contacts. kernels/averaged/soft_contact.hpp has the formulas.

/// x: the radians through which a contact's spring swings in a substep. Stability needs the compliance to exceed the
/// spring's gain, which it does up to 0.85; pyramids shake there and fall at 1.
inline constexpr float contact_phase = 0.75F;
/// ζ: heavy damping keeps the corrections of an averaged pass from ringing.
inline constexpr float contact_damping_ratio = 10;
/// The bound on how far a patch's points, pushing at once, may overshoot together. A lower one softens the
/// patch, and at 2 its pass would diverge.
inline constexpr float patch_relaxation = 1.45F;
/// A contact that closes faster is being struck, and not loaded.
inline constexpr float loading_speed = 0.1F;
/// The share of a transient impulse that is dropped in each substep. It is near critical damping for equal masses. From
/// 0.5 on, a lone contact would ring.
inline constexpr float transient_leak = 0.4F;

// Removing overlap. kernels/averaged/overlap.hpp has the rules.

/// Overlapping bodies part no faster, or a deep overlap would explode.
inline constexpr float push_speed = 0.25F;
/// The share of its overlap that a loaded contact may undo in 1 s, if it is 1 m thick. The speeds of a stack's contacts
/// add up, and at this rate gravity still stops the top of one that is crushed by a whole body's height.
inline constexpr float recovery_rate = 2;
/// It may always part this fast, so that the last of an overlap is soon gone, and a small swing meets a plain spring.
inline constexpr float least_recovery = 0.004F;
/// In substeps. A contact's load must be able to take back within this time any speed that the contact gives.
inline constexpr float stopping_substeps = 50;
/// Shifts are capped before they are averaged over a body's contacts, so their cap is the greater.
inline constexpr float shift_speed = 0.5F;
/// The cap grows by so many overlaps a second, at 1 m, or a heap at one point would take minutes to part.
inline constexpr float shift_rate = 30;

/// Overlap is shifted away only beyond so many times what the load holds, which a load that swings stays within.
inline constexpr float held_overlaps = 2;
/// Of the size. An overlap without load is left if it is less, so that a pile at rest is not shuffled about.
inline constexpr float overlap_slop = 1.0F / 256;

// The pose in which contacts are made. kernels/bodies/attitude.hpp has the rules.

/// Of the size: the furthest that turning a body to the middle of its round may move a point of it.
inline constexpr float greatest_lead = 0.5F;
/// In radians. What a body turns beyond this counts as real. Sound stacks of 40 lean by a third of it.
inline constexpr float greatest_lean = 0.01F;
/// A body whose rim turns faster has really moved, and has no lean.
inline constexpr float leaning_speed = 0.05F;

// Friction.

/// Under this speed the static coefficient holds, so that a tremor starts no slide.
inline constexpr float slip_speed = 0.02F;
/// The share of the true inertia by which rolling friction is stepped. Sliding friction corrects the same spin in the
/// same pass, and together they must not overshoot.
inline constexpr float rolling_relaxation = 0.25F;

// Which impacts are solved as rigid ones.

/// The default restitution threshold. A body that bounced more slowly would rise by under 0.3% of its thickness.
inline constexpr float bounce_speed = 0.25F;

/// Of the restitution threshold. A pair that is expected to close this fast is tested before the first substep, which
/// allows for its speed to double.
inline constexpr float watched_speed = 0.5F;
/// The impacts of one body in one substep. A squeezed body could go on without end, so soft contacts hold it for
/// the rest of the round.
inline constexpr unsigned most_bounces = 32;
/// A cluster of more bodies is a crowd. Solving a blow through all of it would cost too much, and friction damps it.
inline constexpr unsigned greatest_cluster = 128;
/// No clusters are sought among more bodies that may touch. An avalanche has ever new ones, of no importance.
inline constexpr unsigned greatest_struck_group = 512;
/// A slower blow in a cluster is left to its soft contacts, which may give that much back.
inline constexpr float blow_speed = 0.03F;
/// Of the size. Two bodies with a smaller gap are of one cluster, if they move together.
inline constexpr float cluster_gap = 0.02F;
/// Their masses differ by less than this factor, or a blow through them would not converge.
inline constexpr float cluster_mass_ratio = 100;
/// They move together if their velocities differ by less.
inline constexpr float cluster_speed = 0.02F;
/// Of the size. Outside a cluster, an inelastic impact is rigid only if it would sink deeper into its soft contact.
inline constexpr float sinking_depth = 0.25F;

// Solving simultaneous impacts.

/// Of the substep. Balls that bounce further apart in time do so in turn. It is more than rounding, so that a ball
/// which meets two others squarely parts them alike.
inline constexpr float simultaneous_bounces = 1e-3F;
/// A larger group is solved as one. It is a wave through a packed bed, and its times mean little.
inline constexpr unsigned most_bounces_in_turn = 32;
/// They have converged once no velocity changes by more than this share of the speed of impact.
inline constexpr float bounce_tolerance = 2e-5F;
/// A bounce may be off by this share of what it loses anyway, which makes a dense bouncy bed a third as costly.
inline constexpr float lossy_tolerance = 0.015F;
/// Such a bed has only slow bounces, so no greater speed counts for that.
inline constexpr float lossy_speed = 0.5F;
/// The share for a blow through a cluster. Along a row of n bodies, what is left is about n times as much.
inline constexpr float blow_tolerance = 3e-5F;
/// The share for any other inelastic impact, where soft contacts were going to take nearly as much anyway.
inline constexpr float crowded_tolerance = 0.2F;
/// Most converge within so many plain passes. Later ones are accelerated.
inline constexpr int plain_impact_passes = 8;
/// Bounds the cost of a group that converges slowly, such as a light body between heavy ones.
inline constexpr int most_impact_passes = 48;
/// The same for a blow through a cluster. A row of n bodies takes about 8n.
inline constexpr int most_blow_passes = 400;

// Continuous collision.

/// Of its size: the radius of the ball that is swept for a deflected body. It is smaller than the body so that a mere
/// touch or graze stops nothing.
inline constexpr float swept_core = 0.5F;
/// Of its size: the gap at which a body is held back, so that rounding does not leave it overlapping.
inline constexpr float clamping_gap = 1e-3F;
/// Holding one body back may put it in the way of another, so sweeps are repeated up to so many times.
inline constexpr int most_clamping_rounds = 4;
/// Of its size: how far a body may sink into a mesh. At 1 its centre would pass, and it would come out on the far side.
inline constexpr float deepest_in_mesh = 0.75F;
/// Of the size. A body that has sunk less, and moves less in a round, can get neither that deep nor through.
inline constexpr float calm_on_mesh = 0.25F;
/// Of that depth. A smaller lift starts no further round.
inline constexpr float negligible_lift = 1.0F / 256;
/// In a crease, lifting a body off one side may push it into the other, so lifts are repeated up to so many times.
inline constexpr int most_lifting_rounds = 32;

// Rotation.

/// In radians. Free rotation is split into parts in which the axes exchange no more, which keeps the splitting
/// accurate.
inline constexpr float free_rotation_angle = 0.1F;
/// Bounds the cost of a body that tumbles very fast.
inline constexpr int most_free_rotation_parts = 32;
/// Of the energy that passes into or out of a body's spin in a step. The energy may come out high by this much, and up
/// to there angular momentum is kept exactly instead.
inline constexpr float energy_leeway = 0.01F;

// Steps of several pieces.

/// Of the step. Less time than this is what rounding leaves over, and is not stepped.
inline constexpr double negligible_time = 1e-12;
/// Of the step: the length of a piece that is detected only to see the present poses. Nothing moves noticeably in it.
inline constexpr double instant_piece = 1e-6;

// The steppings that search for impacts.

/// Of the size. A slow point with a smaller gap passes an impact on, as touching balls do.
inline constexpr double touching_gap = 1e-3;
/// Of the size: how deep a trial of bisection may sink a point in. Any deeper, and a glancing one could be out again.
inline constexpr double trial_depth = 0.02;
/// A forecast for turning bodies is only near, so reaching one impact may take up to so many advances.
inline constexpr int advances_per_impact = 8;
/// Of the step. A shorter piece leaves no warm start, since scaling its impulses up would turn rounding into impacts.
inline constexpr double least_warm_starting_piece = 0.25;

}  // namespace throng::detail::tuning
