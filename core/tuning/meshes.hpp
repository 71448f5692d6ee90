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
/// A ball ignores an edge only if it travels so many times the edge's height in a step. A slow one must feel it.
inline constexpr float edge_travel_ratio = 64;
/// Of the size. The ball that feels whether an edge is a true one. It is small, so that it meets only what adjoins.
inline constexpr float edge_probe_radius = 1.0F / 32;
/// That ball grows by this share of the triangle's distance, so that rounding does not hide the triangle's neighbours.
inline constexpr float edge_probe_rounding = 1e-4F;
/// Triangles whose normals differ by less are coplanar. It is what a file's rounding may tilt a triangle by.
inline constexpr float coplanar_sine = 2e-4F;
/// A triangle is compared with so many recent planes, or a large body on rough ground would take quadratic time.
inline constexpr std::uint32_t most_coplanar_tries = 12;
/// An edge that falls away more gently is level, so a body may meet it anywhere, and not only at its end.
inline constexpr float level_edge_slope = 0.005F;
/// Of the size. Triangles so far above or below a plane still continue its floor.
inline constexpr float floor_unevenness = 1.0F / 16;
/// What that grows by for each unit of distance from the contact point.
inline constexpr float floor_unevenness_slope = 1.0F / 8;
/// Of a point's arm. The floor must go on so far toward the body's centre, or it is the wall under a rim.
inline constexpr float least_floor_inset = 1.0F / 16;

// Balls

/// Of the size. A point keeps so far from a mesh, since it would slip through a surface with no thickness.
inline constexpr float point_radius_on_mesh = 1.0F / 8;
/// Of the radius. A ball that rolls further in a step also gets the faces that it will have rolled onto.
inline constexpr float fast_roll_travel = 1.0F / 16;
/// Of the size. A deeper corner has gone through the mesh, and has not just sunk into its soft contact.
inline constexpr float piercing_depth = 1.0F / 32;
/// A ball that closes this share of its gap to an edge in a step checks whether the edge is internal.
inline constexpr float passed_edge_share = 0.125F;
/// It bounds Newton's method on a ball and a triangle, which is slow only for a graze.
inline constexpr int most_ball_advancement_rounds = 24;
/// Of a ball's travel and radius. A smaller gap is rounding, and ends that search.
inline constexpr float ball_touching_gap = 1.0F / (1 << 19);
/// Of the size. A body that falls further in a step is a grain, and gets a wider margin against a mesh.
inline constexpr float grain_fall = 1.0F / 16;

// Batching

/// Triangles are gathered until there are so many: enough to fill the lanes, and few enough for the cache.
inline constexpr std::size_t most_waiting_triangles = 1024;

}  // namespace throng::detail::tuning
