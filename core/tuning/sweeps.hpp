// Tuning of shape sweeps, penetration depths and sensors.
#pragma once

namespace throng::detail::tuning {

// Sweeps

/// A swept shape is thinned by this share of its size. That covers the rounding of sizes to floats, so it slides over
/// a floor that it lies on and over the seams in it.
inline constexpr double sweep_thinning = 1e-5;
/// In metres. A point is swept as a ball, so that it has a normal where it stops.
inline constexpr double least_swept_radius = 1e-9;
/// The sine of the angle under which a shape moves along what it touches, and not into it. Axes are floats.
inline constexpr double least_closing = 1e-6;
/// A sweep stops at most so many skins before its touch. That keeps the whole skin at any angle over 3.6°.
inline constexpr double most_skins_short = 16;
/// The expanding polytope stops growing here, with the shortest way out that it has seen.
inline constexpr int most_polytope_corners = 64;

// Sweeps at a torus, a grid or an intersection

/// The shape's core is first sampled in so many cells along each side.
inline constexpr int coarsest_core_cells = 16;
inline constexpr int finest_core_cells = 1024;
/// The cells are halved again while no more than this may hold the first touch. A flat contact has more, and gains
/// nothing.
inline constexpr int most_doubtful_cells = 128;
/// A shape that starts nearer than so many of the field's cast tolerances counts as touching it.
inline constexpr double touching_tolerances = 3;

// Sensors

/// Of a body's size. Its path goes on as one leg while it stays so near to a steady motion.
inline constexpr double straight_path = 1.0 / 64;
/// Of a body's size. A leg is cut into slices until freezing the orientations in each moves no point further.
inline constexpr double slice_error = 1.0 / 32;
inline constexpr int most_slices = 256;
/// Thinning a shape by more would leave little of it.
inline constexpr double most_thinning = 0.25;
/// Of a leg's travel and its body's reach. Its bounds grow by this, since turns and impacts are floats.
inline constexpr double leg_rounding = 1e-5;
/// A bounce at one corner is believed if what it leaves of the travel unexplained is under this share of the detour.
inline constexpr double corner_misfit = 0.25;

}  // namespace throng::detail::tuning
