// Tuning of throng::geometry and throng::io.
#pragma once

#include <cstddef>
#include <cstdint>

namespace throng::detail::tuning {

// How scenes, tables and meshes are read. The limits that the manual states lie beside their readers.

/// Bytes of a text file that are read and decoded at once. It bounds the memory that a table's text takes.
inline constexpr std::size_t text_chunk_size = 65'536;
/// Bodies that a reader adds to the world at once. Adding in bulk is quicker, but a whole file's would take memory.
inline constexpr std::size_t body_queue_size = 16'384;

/// Vertices. An OBJ file that ends abruptly and leaves more than these unused counts as cut off. Whole files may have
/// a few that no face uses.
inline constexpr int max_unused_vertices = 3;
/// Of a polygon's area. A smaller triangle is three corners in a row, which a file's rounding has bent.
inline constexpr double min_ear_area = 1e-9;

/// Letters of a file's text that a message quotes, so that it fits on a line or two.
inline constexpr std::size_t longest_quote = 60;
/// A word that differs from a known one in at most one of so many letters is taken for a typing error.
inline constexpr std::size_t letters_per_typo = 3;
/// Known names that a message lists, if none is near the unknown one. More would bury the cause.
inline constexpr std::size_t most_listed_names = 12;
/// Edits that an abbreviation counts as, so that "pos" is nearer to "position" than to any word two edits away.
inline constexpr double abbreviation_distance = 1.5;
/// Letters. Fewer are the start of too many words to be an abbreviation.
inline constexpr std::size_t shortest_abbreviation = 3;

// How `convex_hull` chooses a hull's vertices.

/// Over the points' extent. Heights that differ by less are equal: mesh files keep about six digits.
inline constexpr double hull_point_rounding = 1e-6;
/// Over the points' extent. Points that are thinner are flat, since rounding alone could have made their volume.
inline constexpr double hull_least_thickness = 1e-5;
/// Vertices with which a hull has the volume of any shape to within about 1%.
inline constexpr std::size_t hull_vertices_for_volume = 1000;

// How `fill` packs a region with bodies. Changing any of these changes the bodies that a seed gives.

/// A body's bounding ball over its reach. The excess keeps rounding from making bodies touch.
inline constexpr double fill_clearance = 1.001;
/// Sizes in which a hull or compound comes. Each is one shared shape, so more would cost memory and time.
inline constexpr std::size_t fill_shared_sizes = 16;
/// Rows in a table of sizes. A hull or compound has shared shapes for each.
inline constexpr std::size_t most_size_classes = 1000;
/// The packing fraction that random placement can be trusted to reach with varied sizes, before its throws run out.
inline constexpr double fill_random_packing = 0.34;
/// Balls that are tested, or bodies that are added, in one call: it spreads the call's cost and bounds the memory.
inline constexpr std::size_t fill_batch = 8192;
/// Over the region's half width: what floats may misplace its ends by, when a fill asks if it lies inside a mesh.
inline constexpr double fill_probe_rounding = 1e-4;
/// Places that are tried to estimate how many bodies fit. They tell a share of a half to within 1%.
inline constexpr std::size_t fill_sample = 32'768;
/// Bodies from which a fill is slow enough that an estimate should refuse it first.
inline constexpr std::size_t fill_slow_count = 200'000;

/// Boxes at which the cover of a region is fine enough: a finer one wastes fewer throws, but takes longer to make.
inline constexpr std::size_t cover_boxes = 4096;
/// Halvings after which the cover is done anyway, since that of a tiny region may never have enough boxes.
inline constexpr int cover_halvings = 48;

/// Classes of size that are placed in turn, so that large balls go first, while there is room for them.
inline constexpr std::size_t scatter_size_classes = 8;
/// Throws allowed for each ball. Near jamming almost all miss, and a lattice is then the quicker way.
inline constexpr double scatter_throws_per_ball = 30;
/// Throws allowed on top of those, so that a few balls still find a small gap.
inline constexpr double scatter_spare_throws = 500'000;
/// Balls added to those that landed when their rate is estimated, so that one unlucky round does not end the search.
inline constexpr double scatter_spare_landings = 5;
/// The narrowest cell of the neighbour grid, over the region's half width. It keeps cell numbers within 64 bits.
inline constexpr double scatter_least_cell = 1e-6;

/// The share of the space that a dense packing aims at. Equal balls jam at 0.64, and part ever more slowly towards it.
inline constexpr double dense_packing = 0.61;
/// Of the radius: the layer along a wall that counts as lost to a dense packing, which is looser there.
inline constexpr double dense_wall_layer = 0.3;
/// Throws in which each ball of a dense packing must find a place that is clear of the world.
inline constexpr int strewing_rounds = 200;
/// Balls that share a box when ranks find each other's neighbours. Fewer would mean more boxes, and more would mean
/// more ghosts.
inline constexpr std::size_t border_run = 512;
/// Turns after which balls that push each other apart are checked for progress.
inline constexpr int relaxing_turns = 50;
/// They have jammed if those turns leave more than this share of their squared overlaps.
inline constexpr double relaxing_progress = 0.9;
/// The factor by which they are too large meanwhile. More would clear them sooner, but jam them at a lower density.
inline constexpr double relaxing_swell = 1.01;
/// Of the radius: how much further a ball looks for neighbours, so that its list lasts for some turns.
inline constexpr double relaxing_skin = 0.5;
/// Of the radius: the furthest that it moves in a turn. It must be less than the skin.
inline constexpr double relaxing_stride = 0.25;
/// The share of an overlap that a turn adds to the speed at which two balls part. With more, a crowd would ring.
inline constexpr double relaxing_rate = 0.4;
/// The share of its speed that a ball keeps from turn to turn. It carries a push through a crowd.
inline constexpr double relaxing_momentum = 0.9;
/// The factor on the speed that a ball loses towards an obstacle. It is just above 1, so that the ball slides clear.
inline constexpr double sliding_lift = 1.01;
/// Of the balls that overlap in a jam, the least share that is dropped. More would leave the packing looser.
inline constexpr double thinning_share = 0.02;

/// The factor by which a lattice's radius shrinks in each try. Near 1, so that balls stay as far apart as they can.
inline constexpr double lattice_shrink = 0.995;
/// The factor on the sites that a lattice's shortfall asks for, so that the next try is likely the last.
inline constexpr double lattice_surplus = 1.02;
/// The greatest shortfall, as a factor, that one try makes up for: a lattice with few free sites estimates it badly.
inline constexpr double lattice_greatest_growth = 8.0;
/// Sites that a lattice may try for each ball. It bounds the time spent on a region that is mostly taken.
inline constexpr double lattice_sites_per_ball = 100;
/// Sites that it may try on top of those, so that a few balls still find a small gap.
inline constexpr double lattice_spare_sites = 1e6;

// How shapes become triangles for a picture. None of these changes a simulation.

/// Cells along each side of the grid that looks for a field's surface. It is coarse, since it is applied repeatedly.
inline constexpr std::size_t contour_search_cells = 16;
/// The most rounds of that search. It ends much sooner unless the surface is a single point.
inline constexpr int contour_search_rounds = 64;
/// The share of its diagonal that the searched box may keep in a round, above which another round is not worth it.
inline constexpr double contour_search_stall = 0.95;
/// m. A surface that reaches further has no end, and is cut off.
inline constexpr double contour_endless = 1e8;
/// Cells, or their diagonals. Just over a half, so that every point of a surface has a grid node within reach.
inline constexpr double contour_reach = 0.51;
/// Steps of gradient descent that place a vertex. So few cannot run away where tangent planes are nearly parallel.
inline constexpr int contour_descent_steps = 12;
/// The length of such a step, over the mean gradient. The descent is stable below 2.
inline constexpr double contour_descent_rate = 1.5;
/// Projections of a vertex onto the surface. Near a seam of two primitives, one reaches only one of them.
inline constexpr int contour_projections = 4;
/// Over the contoured level. A vertex this near to the surface looks as if it were on it.
inline constexpr double contour_tolerance = 0.01;
/// Over the contoured level: the depth at which a surface must have solid behind it. Thinner walls are not drawn.
inline constexpr double contour_least_wall = 1.0 / 64;

/// Cells along a static field in a recording. It is written once, so it can be fine.
inline constexpr int recorded_fixed_field_cells = 128;
/// Cells along a moving field in a recording. It is written in every frame, so it is coarse.
inline constexpr int recorded_moving_field_cells = 56;
/// Sides of a round part in a recording, a multiple of 4. Every frame holds all parts, so they are coarse.
inline constexpr std::uint32_t recorded_round_sides = 12;
/// The sine of the angle under which planes do not clip each other: rounding would let a plane cut itself.
inline constexpr double drawn_planes_parallel = 1e-9;

}  // namespace throng::detail::tuning
