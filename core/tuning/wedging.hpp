// Tuning of contacts inside a loaded crowd. solver/averaged/wedging.hpp has the rules.
#pragma once

namespace throng::detail::tuning {

/// So many loaded pairs wedge a body. It is what a rough ball needs in a bed that stands; in a quick flow it has two.
inline constexpr int wedging_pairs = 4;
/// A body with so many pairs, loaded or not, is inside a crowd.
inline constexpr int caging_pairs = 5;
/// Of the speed scale, under a load of 1 m/s². A slower bounce would lift a body by an eighth of its thickness against
/// its load. With no such threshold, a chute runs 9% slow.
inline constexpr float wedged_bounce_speed = 0.5F;

/// Of the speed that loads add to a pair in a substep, times 1 - e. A bounce among loads need be solved no better.
inline constexpr float loaded_bounce_tolerance = 0.5F;

}  // namespace throng::detail::tuning
