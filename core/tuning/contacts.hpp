// Tuning of how contacts are made and warm started. A body's *size* is the radius of the largest ball inside it.
#pragma once

#include <cstddef>

namespace throng::detail::tuning {

// Margins.

/// Of the size. Contacts are made this far ahead of a body at rest, so that a tremor neither makes nor breaks any.
inline constexpr float rest_margin = 0.01F;
/// Of a body's travel in a step, up to its size: how far an impact without restitution may deflect it.
inline constexpr float dead_travel_margin = 0.25F;
/// The same for a perfectly elastic body, which an impact may reverse.
inline constexpr float elastic_travel_margin = 0.75F;

/// In radians. A ball that would go further round another in a step is flying past it, and not riding on it.
inline constexpr float riding_turn = 0.5F;

/// A shape is slender if its half diagonal is so many times its girth. Its spin about its length can then be enormous.
inline constexpr float slender_aspect = 8;

/// Of the size: the gap within which adhesion pulls. It is more than rounding, and well within the margin.
inline constexpr float adhesion_range = 0.002F;

// The frame of reference.

/// Bodies whose median stands for the crowd's size and velocity. Odd, and few enough to cost nothing.
inline constexpr std::size_t crowd_sample = 15;
/// In typical sizes. A crowd that flies further in a step is solved in a frame that moves with it, which keeps its
/// swept bounds small and its velocities within the precision of floats.
inline constexpr double moving_frame_travel = 4;

// Mass splitting.

/// The weight of a pair that stays apart. It is not 0, since the pair must still stop a body that is deflected into it.
inline constexpr float least_pair_weight = 1.0F / 32;

// Warm starting pairs that have several patches. An impulse is dropped unless one of these two holds.

/// Of the old point's squared distance from its body's centre. A new point this near, squared, is the same point.
inline constexpr float same_point_squared = 0.01F;
/// The cosine of 46 degrees. An impulse this near to the new normal is still carried by the same surface.
inline constexpr float same_surface_cosine = 0.7F;

/// A body whose mass falls by more than this factor loses its warm start, which would now throw it.
inline constexpr double mass_loss_that_voids_warm_start = 2;

// Reports.

/// Of the speed scale. A point that slips more slowly is not reported as sliding, since friction leaves a little creep.
inline constexpr float reported_slip_speed = 1e-3F;
/// Of the friction cone. Rounding keeps a sliding point's impulse from lying exactly on it.
inline constexpr float reported_cone_share = 0.99F;
/// Of its arm. A pair's points in two pieces of a step are reported as one if they are nearer than this.
inline constexpr float merged_point_distance = 0.25F;
/// Of its size. A body has left a point behind if that lies further outside it than an overlap would explain.
inline constexpr double left_behind = 0.1;

}  // namespace throng::detail::tuning
