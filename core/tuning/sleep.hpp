// Tuning of sleep. Speeds are shares of a body's `speed_scale`, and times are in seconds.
#pragma once

#include <cstdint>

namespace throng::detail::tuning {

/// Under this speed a supported body is still: 2.5 cm/s if it is 1 m across.
inline constexpr float still_speed = 0.025F;
/// That speed is a mean over this time, so that a tremor keeps no body awake.
inline constexpr float drift_time = 0.05F;
/// The speed of the tremor itself.
inline constexpr float trembling_speed = 0.06F;
/// For so long all bodies of an island must be still, so that none is stopped at the top of a swing.
inline constexpr float time_to_sleep = 0.5F;
/// A slow body whose acceleration keeps its direction for longer is not swaying, but being pushed by a weak force.
inline constexpr float longest_sway = 1.5F;
/// The share of its weight that rounding may leave unbalanced on a body at rest.
inline constexpr float unbalanced_weight = 2e-5F;
/// A body stays awake while more than this share of an applied force goes into speeding it up.
inline constexpr float yielding_share = 0.01F;
/// A body that nothing supports would drift for ever, so it sleeps only if it is slower than this, which is rounding.
inline constexpr float drifting_speed = 1e-6F;
/// Finding islands and rebuilding the tree of resting bodies are too slow to do in every step.
inline constexpr std::uint64_t steps_between_sleep_checks = 16;

// Without rolling friction, a large pile always has a few loose bodies that roll or spin in its hollows for ever. These
// *rattlers* do not keep it awake.

/// A rattler is slower than this.
inline constexpr float rattling_speed = 0.5F;
/// Of the size. A rattler stays this near to where it began, as a body in a hollow does.
inline constexpr float rattling_range = 1.5F;
/// A body must have rattled for this long, which one that is slowly rolling away does not.
inline constexpr float rattling_time = 4;
/// An island may have one rattler for each so many of its bodies.
inline constexpr unsigned bodies_per_rattler = 20;
/// A smaller island may have none, since there a rolling body would be seen to stop.
inline constexpr unsigned least_pile = 100;
/// In its outer radii. A rattler that is between touches joins a pile that has a body this near.
inline constexpr float rattler_reach = 3;

}  // namespace throng::detail::tuning
