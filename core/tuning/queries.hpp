// Tuning of ray casts, sphere casts and overlap tests.
#pragma once

#include <cstddef>

namespace throng::detail::tuning {

// Culling in floats

/// Bounds grow by this share of their size and of their distance from their origin, to cover rounding.
inline constexpr float query_rounding = 4e-6F;
/// A cast that nears a plane more slowly than this is taken to near it at this rate, so that nothing divides by zero.
inline constexpr float least_climb = 1e-12F;
/// In metres. A body further out is bounded as if it were here, where no query reaches and squares still fit in floats.
inline constexpr double edge_of_the_world = 4e18;
/// The relative error of moving a cast's origin along it in doubles. The cast's radius grows by it.
inline constexpr double cast_shift_rounding = 4e-15;

// Exact tests in doubles

/// The relative error of a length after a few operations in doubles.
inline constexpr double double_rounding = 1e-15;
/// Of a shape's size. A ball with a smaller radius is lost in the shape's rounding, and is cast as a ray.
inline constexpr double ray_radius = 1e-12;
/// Of a triangle's extent. A ray that misses by less still hits, which closes T-junctions and the places of slivers.
inline constexpr double ray_crack_width = 1e-6;
/// A graze halves its distance to the touch in each round, and anything else needs only a few.
inline constexpr int most_newton_rounds = 100;
/// Of a probe's distance from the origin. A smaller gap is GJK's own error, and counts as touching.
inline constexpr double overlap_rounding = 1e-13;
/// A triangle or tetrahedron that is thinner than this, for its size, is treated as its own boundary.
inline constexpr double flat_simplex = 1e-11;
/// Of the squared distance. GJK has converged once a support point promises to gain less, which is rounding.
inline constexpr double gjk_least_progress = 1e-14;
/// Each round comes strictly nearer, so GJK ends by itself. This only bounds the time.
inline constexpr int most_query_gjk_rounds = 128;

// Fields

/// Of a cell. A cast may stop so far short of a grid, which is well below the error of its interpolation.
inline constexpr double grid_cast_tolerance = 1e-3;
/// Of the tube's radius. A cast may stop so far short of a torus. It bounds the strides of a graze.
inline constexpr double torus_cast_tolerance = 1e-4;
/// Of a primitive's size. No tolerance is finer, since the distances are floats.
inline constexpr double least_cast_tolerance = 1e-6;
/// The Lipschitz bound of a grid. Each of its three slopes may be 1, so it is just over √3.
inline constexpr double steepest_grid = 1.75;
/// A doubtful stride is divided by this, so that the next batch of 15 strides covers it with some to spare.
inline constexpr double cast_refinement = 12;
/// A probe that clears a field by its core's reach over this may count as touching, which ends the subdivision.
inline constexpr double overlap_resolution = 250;

// Traversal

/// So many casts advance together. More would hide more waiting, but their stacks would leave the first-level cache.
inline constexpr int casts_per_group = 32;
/// A node is asked for so many tests before its own, which is about the time that it takes to come from the last cache.
inline constexpr int nodes_read_ahead = 4;

// The index of bodies

/// A query seldom tests more nodes than this in a sorted tree. The rest count as lost to the lack of order.
inline constexpr std::size_t fair_tests_per_query = 32;
/// Sorting a body takes about as long as testing this many nodes.
inline constexpr double tests_per_sorted_body = 4;
/// Each round of a span takes so many times the tasks done before it, so that few rounds wait for the choice to sort.
inline constexpr std::size_t query_round_growth = 15;
/// Queries are shared among threads in runs of so many, so that a task outweighs the cost of handing it out.
inline constexpr std::size_t queries_per_task = 64;

}  // namespace throng::detail::tuning
