// Tuning of joints. They are as soft as contacts are: see core/tuning/solver.hpp.
#pragma once

#include <cstddef>

namespace throng::detail::tuning {

// How far a joint may give under its load before its group takes shorter substeps. Each is times `overlap_tolerance`.

/// Of the joint's span, which in a chain is the length of a link.
inline constexpr float joint_stretch = 0.4F;
/// In radians, for a weld or a slider. These angles add up along a beam, and its tip shows them.
inline constexpr float weld_bend = 0.1F;
/// In radians, across a hinge's axis.
inline constexpr float hinge_bend = 0.5F;
/// In radians, past a limit.
inline constexpr float joint_overrun = 2;
/// In place of `small_group`. Each joint of a chain is about as bad as its worst, and their errors add up.
inline constexpr float small_assembly = 250;
/// In place of `crowded_sinking`. A rigid impact stops only the limb, and what is behind it drives it on.
inline constexpr float jointed_sinking = 0.25F;
/// In place of `retaken_strain`. What a heavy load has stretched closes only slowly.
inline constexpr float retaken_stretch = 1.25F;
/// Of their extent: the size that a jointed group counts as, for how soon its substep may grow again. A load on a chain
/// bobs slowly, and a chain that stiffened at the bottom of each bob and softened at the top would pump it up.
inline constexpr float bobbing_size = 0.125F;

// What else a substep must be short enough for, in radians of the swing in a substep.

/// That of a joint's spring. Its frequency is then right within 1%.
inline constexpr float spring_phase = 0.3F;
/// That of a light link which a heavy load pulls straight. It is unstable from 2 on.
inline constexpr float straightening_phase = 0.7F;

/// The share of an error beyond its load's that a joint closes in 1 s, at a span of 1 m.
inline constexpr float joint_recovery = 24;
/// In m/s². A load that would accelerate the joint's bodies by so much halves that rate, and a greater one all but ends
/// it: there is much inertia behind it, which would take much energy to move. A torque counts by the acceleration that
/// it would give at half the span.
inline constexpr float slowing_load = 2000;
/// The share of that rate which is left under any force.
inline constexpr float least_joint_recovery = 0.04F;
/// A torque that counts so many times as much as the force halves that share, as at the root of a beam of 8 cubes. The
/// longer a beam is, the more slowly it swings. One that straightened as fast as it swings would throw its load up.
inline constexpr float slowing_leverage = 10;

// Which body a joint's gap turns with.

/// Of the span, squared. A body with a shorter arm spins on its anchor.
inline constexpr float least_swinging_arm = 0.003F;
/// In rad²/s², at a span of 1 m. Bodies that turn more slowly count alike, so that tremors decide nothing.
inline constexpr float calm_spin = 0.5F;

// Rounding.

/// Of its trace: what is added to the diagonal of a joint's response. For a small body on a long arm, rounding could
/// otherwise leave it indefinite.
inline constexpr float response_padding = 3e-7F;
/// A ball joint's twist has no meaning where its axis has swung right round. This bounds the lever near there.
inline constexpr float least_twist_divisor = 1e-3F;

// Scheduling.

inline constexpr std::size_t joint_blocks_per_task = 32;
/// A round scans all joints unless there are more than so many for each of its bodies, and then follows its bodies'.
inline constexpr std::size_t scanned_joints_per_body = 4;

// Impacts on jointed bodies.

/// The bodies nearest to an impact that take it as one rigid mechanism. The rest feel it through the next sweeps.
inline constexpr std::size_t greatest_struck_assembly = 24;
/// Bounds the rows that their joints and locks add, for a mesh with many loops.
inline constexpr std::size_t most_assembly_rows = 192;
/// More impacts on one assembly are solved in turn, so many at a time.
inline constexpr std::size_t impacts_at_once = 8;
inline constexpr int most_assembly_passes = 200;
/// A row whose response has shrunk to less than this share is held by the other rows already.
inline constexpr double redundant_response = 1e-7;

}  // namespace throng::detail::tuning
