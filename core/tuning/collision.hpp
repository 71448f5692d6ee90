// Tuning of bounds, of the narrow phase of convex pairs, and of making hulls.
// A share "of the size" is of `Collider::size`.
#pragma once

namespace throng::detail::tuning {

// Resolution

/// Of the size. Gaps that differ by less count as equal, so that rounding never chooses between two features.
inline constexpr float gap_resolution = 1.0F / 2048;
/// Of the size. Points that are nearer to each other count as one, since a second would add no support.
inline constexpr float point_resolution = 1.0F / 128;
/// The relative error of a length after a few float operations: four units in the last place.
inline constexpr float float_rounding = 1.0F / (1 << 21);
/// In metres. A particle without a radius still needs a size for its tolerances to follow.
inline constexpr float size_of_a_point = 0.01F;
/// Of the size. Centres that are nearer give no direction in floats.
inline constexpr float coincidence = 1.0F / (1 << 20);
/// Of the size. Coincident centres are set so far apart, which just outweighs the biases between equal axes.
inline constexpr float coincidence_nudge = 8 * gap_resolution;
/// Of the size. A side so near to a polygon counts as inside it, so that flush sides keep their corners.
inline constexpr float clipping_allowance = gap_resolution / 4;

// Parallel normals, from the strictest test to the loosest. Each is the cosine of the angle that its comment gives.

/// 0.08°. A face's normal and a rounded copy of it: only float error may part them.
inline constexpr float rounded_normal_cosine = 0.999999F;
/// 0.26°. A normal that a search found is that of a given triangle or patch. It allows for the search's error.
inline constexpr float same_normal_cosine = 0.99999F;
/// 0.81°. Two planes are treated as one: their patches merge, and they form no crease or edge.
inline constexpr float parallel_cosine = 0.9999F;
/// 2°. A box that rocks on a flat mesh meets some triangles with its own face. Such patches join the floor's.
inline constexpr float rocking_cosine = 0.9994F;
/// 2.6°. Two walls of a field face each other, so no way out for a particle runs along their crease.
inline constexpr float opposed_walls_cosine = 0.999F;
/// 3°. A point that is only nearly the lowest joins a field's patch. Its normal may lean by twice `level_slope`.
inline constexpr float level_point_cosine = 0.9986F;
/// 5.7°. Half a step on, a sliding ball is still on the same curved wall of a field.
inline constexpr float midway_wall_cosine = 0.995F;
/// 8.1°. Two tangent planes are of one curved face of a field, and not of two that meet at an edge.
inline constexpr float same_trim_cosine = 0.99F;
/// 11.5°. Two samples of a grid are of one wall. Trilinear gradients jump from cell to cell.
inline constexpr float grid_wall_cosine = 0.98F;
/// 46°. Two faces make one floor, on which a body slides from one to the other. A steeper one is a wall.
inline constexpr float floor_cosine = 0.7F;

// Bounds

/// A body's bounds grow by this share of their distance from their origin, to cover rounding.
inline constexpr float body_bounds_rounding = 1e-6F;
/// The share by which the bounds of a leaf or tile grow. It is the greater, so that they hold the bodies' bounds.
inline constexpr float group_bounds_rounding = 4e-6F;

// Queues, and the time of impact

/// Quarters of a register. Fewer slow pairs than this are queued, since a patch costs far more than copying a pair.
inline constexpr int dense_register_quarters = 3;
/// Of the size. A pair that moves further in a step may meet with another normal than it has now, so it is swept.
inline constexpr float fast_pair_travel = 1.0F / 32;
/// Enough for thin bodies that each turn about once in a step, and most pairs take under six. A search that runs out
/// reports a touch at the last time known to be clear, and a later touch in that step may then be missed.
inline constexpr int most_advancement_rounds = 64;
/// The share of its trace that regularises the fit of a separating axis' spin, which parallel edges leave singular.
inline constexpr float axis_spin_damping = 1e-3F;
/// In a pair's tolerances. A slender body that ends its advancement so near has hit, and its arms are turned back.
inline constexpr float slender_hit_gap = 4;
/// An arm is turned back only if its point keeps this share of its closing speed, so that the hit is not lost.
inline constexpr float least_kept_closing = 0.25F;

// Keeping manifolds

/// Of the size. No point of a pair may have moved further since its manifold was found. It is a fifth of the least
/// margin, so no point that was left out can be near, and it turns a normal by at most 0.1°.
inline constexpr float kept_motion = 1.0F / 512;
/// Of the size. Which points and seams count depends on the pair's travel in a step, so that may change only so much.
inline constexpr float kept_travel_change = 1.0F / 2048;

// Internal edges

/// Of the size. A body so near to a face's plane is flush with it. Bodies rest a little sunk, so it cannot be 0.
inline constexpr float flush_height = 1.0F / 128;
/// Of the size. A pair that closes by less in a step is at rest, and must keep its contact.
inline constexpr float least_slide = 1.0F / 4096;

// Faces and clipping

/// In a pair's rounding errors. Cores that are nearer to each other give no direction, and count as meeting.
inline constexpr float core_meeting_noise = 16;
/// A cosine by which a box's face must look the better way to be chosen. It settles the tie of a box on an edge.
inline constexpr float box_face_bias = 1.0F / 256;
/// The cosine that a hull's face forfeits for each size by which the support point lies behind it, which it must hold.
inline constexpr float hull_face_penalty = 256.0F;
/// A face must hold the support point itself so many times more urgently than the middle of the vertices near it.
inline constexpr float support_point_weight = 4;
/// Of the size. A vertex so near to the height of a hull's support point may soon bear load too.
inline constexpr float support_window = 1.0F / 64;
/// A face or edge that rises from the contact plane at a greater slope is seen end on, and gives no usable heights.
inline constexpr float steepest_face = 8;
/// Hulls that touch corner to corner are clipped so many times at most, with thrice the allowance each time.
inline constexpr int most_clipping_tries = 12;
/// Boxes that touch corner to corner find a common point by so many alternating projections onto their faces.
inline constexpr int graze_projections = 4;
/// The greatest sine between the normal at a capsule's end and that of its patch. Beyond it the end would glance off.
inline constexpr float capsule_end_sine = 0.3F;
/// The axes of two capsules need a greater squared sine for their cross product to be a direction in floats.
inline constexpr float crossed_capsules_sine_squared = 1e-7F;

// Reduction to four points

/// The factor by which a later point must win, so that rounding does not choose among those of a symmetric polygon.
inline constexpr float reduction_tie_break = 1.02F;
/// The root of a point's weight falls by this across the margin, so it is whole for the margin's first sixth.
inline constexpr float reduction_steepness = 1.2F;
/// The root of the weight of a point beyond the margin. It is not 0, so that such points fill the spare places.
inline constexpr float reduction_least_root = 1e-4F;
/// In extents of the polygon. The first point is the furthest from (x, y), a direction that no symmetry shares.
inline constexpr float reduction_start_x = 2.55F;
/// See `reduction_start_x`.
inline constexpr float reduction_start_y = 1.59F;
/// Of the size. A chosen point slides to the deepest corner as that sinks so far below it. A jump would rock a stack.
inline constexpr float reduction_lean_depth = 1.0F / 256;
/// The share by which one side is favoured. A pentagon has five equal sets of four corners, and would rock among them.
inline constexpr float hull_side_bias = 0.1F;

// GJK on hulls

/// Of the size. GJK needs shapes that are apart, and resting ones overlap a little, so each surface is drawn in so far.
inline constexpr float gjk_shrinkage = 1.0F / 64;
/// Of the size. A pair whose last normal is known is not shrunk, but lifted along that until it is so far apart.
inline constexpr float gjk_lift = 1.0F / 256;
/// Of the size. A pair that must be lifted further may have a shorter way out, which only a search of all axes finds.
inline constexpr float greatest_gjk_lift = 1.0F / 8;
/// Of GJK's upper bound on the distance. An unfinished search with a smaller lower bound is too rough to be used.
inline constexpr float gjk_rough_share = 0.5F;
/// Of the size. Beyond this gap a lower bound is good enough, and the separating-axis test is spared.
inline constexpr float gjk_well_apart = 1.0F / 64;
/// In lengths of the pair. Cores that are further apart take their normal from their nearest points, not from a face.
inline constexpr float gjk_far_off = 4;
/// A pair of 16 vertices each takes about 6. A search that runs out may fall back on the separating-axis test.
inline constexpr int most_gjk_rounds = 32;
/// A triangle with a smaller squared sine has no normal in floats, and its edges stand for it.
inline constexpr float gjk_least_sine_squared = 1e-11F;

// Merging the patches of a compound or a mesh

/// Of the size. Parallel patches that lie further apart than this are on different steps, and do not merge.
inline constexpr float merged_plane_thickness = 1.0F / 16;
/// Of a patch's closing travel. A body that lands on a corner slaps down on points so far off, so they count as near.
inline constexpr float slap_reach = 3;
/// Of the size. Ground is rough if a point is further than this from where a reduced patch implies.
inline constexpr float merged_peak_depth = 1.0F / 4096;
/// It bounds the cost of a body on rough ground, where every peak would ask for a patch.
inline constexpr int most_patches_per_plane = 6;
/// Of the size. Coincident parts are set about so far apart, so that no kernel has to draw a direction for them.
inline constexpr float coincident_part_nudge = 1.0F / 1024;

// Making hulls and mass properties

/// Of a hull's thickness. Triangles so near to one plane are one face. The narrow phase could not tell them apart.
inline constexpr double hull_flatness = 1.0 / 4096;
/// Of a hull's extent. It is added to the flatness, for vertices that were once floats.
inline constexpr double hull_vertex_rounding = 1.0 / (1 << 21);
/// Of a hull's thickness. A deeper dent makes it concave, however narrow the face that shows it.
inline constexpr double deepest_hull_dent = 1.0 / 64;
/// Of a hull's extent. In a thinner one, rounding would outweigh the thickness.
inline constexpr double least_hull_thickness = 1e-5;
/// Of a surface's length. If no vertex is further from one plane, it is refused as flat before it is closed.
inline constexpr double flat_surface_height = 1e-6;
/// Of a hull's surface. A face with so much can be a floor, so no more than ten are tried for internal edges.
inline constexpr double broad_face_area = 0.1;
/// Jacobi's method doubles its digits with each sweep, so these leave only rounding.
inline constexpr int jacobi_sweeps = 12;
/// Of two moments' sum. A smaller product of inertia is rounding, and must not turn a symmetric shape's axes.
inline constexpr double negligible_inertia_product = 1e-12;
/// A condition number. Points with a greater one, a millionth as thick as they are long, have no affine fit.
inline constexpr double flat_fit_condition = 1e12;

}  // namespace throng::detail::tuning
