// Tuning of triangle meshes and their contacts. A share "of the size" is of the other body's `Collider::size`.
#pragma once

#include <cstddef>
#include <cstdint>

namespace throng::detail::tuning {

// Bounding volume hierarchy

/// A stored box grows by this share of its distance from the origin, to cover its rounding to floats.
inline constexpr double bvh_rounding = 1e-6;
/// The relative error that a test in floats against a box or a triangle allows for.
inline constexpr float mesh_test_rounding = 1e-6F;
/// A triangle whose height is a smaller share of its extent would round to a line in floats, and is left out.
inline constexpr double least_triangle_aspect = 1e-6;
/// In metres. A smaller triangle is left out: it is a thousandth of the smallest shape.
inline constexpr double least_triangle_extent = 1e-9;

// Repair

/// Of the mesh's extent. Open edges so near to each other are joined, since text files often have only six digits.
inline constexpr double widest_crack = 1e-5;
/// So many vertices of a shell must lie inside another for it to be a hollow, and not a solid that cuts into it.
inline constexpr std::size_t enclosure_samples = 16;
/// Only so many of the largest shells are tried as containers, or a bed of pebbles would take quadratic time.
inline constexpr std::ptrdiff_t most_enclosing_shells = 256;

// Internal edges

/// Of the size. An edge that stands less high above a contact's plane is internal, and must cause no bump.
inline constexpr float internal_edge_height = 1.0F / 512;
/// A body ignores an edge only if it travels so many times the edge's height in a step. A slow one must feel it.
inline constexpr float edge_travel_ratio = 64;
/// Triangles whose normals differ by less are coplanar. It is what a file's rounding may tilt a triangle by.
inline constexpr float coplanar_sine = 2e-4F;
/// How much a point's depth counts against trusting it, beside how far it closes. A body rests sunk by a
/// thousandth of its size, so it still passes a seam at a millimetre a second.
inline constexpr float sunk_doubt = 1.0F / 64;

// Ridges

/// In radians. Two triangles that bend by less make no ridge. A plank would sink into it by this share of its length.
inline constexpr double least_fold = 1e-5;
/// A face that slopes by less along a ridge lies flat on it, as far as soft contacts can tell.
inline constexpr float level_sine = 1.0F / 256;
/// A face that slopes by less may slap down on the ridge within the step, so both its edges get a point.
inline constexpr float slapping_sine = 0.25F;
/// An edge and a ridge that are more nearly parallel have no normal in floats. Their ends stand for them.
inline constexpr float least_crossing_sine = 1e-3F;
/// Of their length. Two ridges whose middles are nearer are one, but for rounding.
inline constexpr float same_ridge_distance = 1e-5F;
/// A ridge is compared with so many before it, or a large body on rough ground would take quadratic time.
inline constexpr std::size_t most_ridges_compared = 24;
/// In radians. Points are followed in straight lines, which for a greater turn would lead far from the body.
inline constexpr float greatest_followed_turn = 0.5F;

// Balls

/// Of the size. A point keeps so far from a mesh, since it would slip through a surface with no thickness.
inline constexpr float point_radius_on_mesh = 1.0F / 8;
/// It bounds Newton's method on a ball or capsule and a ridge, which is slow only for a graze.
inline constexpr int most_ball_advancement_rounds = 24;
/// Of a ball's travel and radius. A smaller gap is rounding, and ends that search.
inline constexpr float ball_touching_gap = 1.0F / (1 << 19);
/// Of the size. A body that falls further in a step is a grain, and gets a wider margin against a mesh.
inline constexpr float grain_fall = 1.0F / 16;

}  // namespace throng::detail::tuning
