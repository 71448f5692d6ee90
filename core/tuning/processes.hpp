// Tuning of periodic sides, walls that move, and feeds.
#pragma once

#include <cstddef>

namespace throng::detail::tuning {

// Periodic sides.

/// Of the period: the widest scenery that has images. It is just above 1, for a floor that was drawn to fit the cell.
inline constexpr double widest_repeated = 1.001;
/// Of the period: how far a body may travel in a round. It can then meet only the images in the cells next to its own.
inline constexpr double periodic_travel = 0.25;
/// An overlap query sees the images within so many periods of its centre.
inline constexpr int most_query_periods = 8;
/// A cast sees the bodies of so many cells. One that runs along a lane between them would never end.
inline constexpr int most_cast_cells = 1024;

// Steps.

/// Of the step. What is due this near to either end of a step happens at that end, and cuts off no sliver.
inline constexpr double least_span = 1e-3;
/// Rounds in each period of a shake, at least. With 12 substeps in each, the wall's speed changes by 7% of its greatest
/// from one to the next.
inline constexpr double rounds_per_shake = 8;
/// A press yields as a body of so many times the effective masses of its contacts. A warm-started pass is stable
/// while it corrects less than 4/3 of a speed. A free grain takes 1 of that, so the press must take less than 1/3.
inline constexpr float press_inertia = 4;

// Feeds.

/// Of the region: the most that a feed should add at once. A longer step is cut, so that bodies can leave in between.
inline constexpr double fed_share = 0.15;
/// But into no more spans than this, or a feed that asks for too much would stall the run.
inline constexpr double most_feed_spans = 16;
/// Of the region. Bodies beyond this share cannot land in one try, so they are not drawn yet.
inline constexpr double waiting_share = 0.35;
/// Boxes that cover a feed's region. The cover is made anew for each try, so it is coarse.
inline constexpr std::size_t feed_cover_boxes = 64;
/// Throws that a feed may take beyond those for each body. A choked feed spends them in every step.
inline constexpr double feed_spare_throws = 300;

}  // namespace throng::detail::tuning
