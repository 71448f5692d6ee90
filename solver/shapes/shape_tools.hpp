// Measures and scales any shape.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <throng/body.hpp>

THRONG_BEGIN_PRIVATE_EXPORT
namespace throng::geometry {

/// Whether it is a mesh or a field.
bool is_scenery(const Shape& shape);

/// Throws `InputError` if one of its sizes is out of range.
void check(const Shape& shape);

/// Where a body's position lies in the shape's own coordinates.
Vec3d centre_of(const Shape& shape);

/// The shape's greatest extent along one of its own axes. Not for scenery.
double width_of(const Shape& shape);
/// The radius of a bounding ball about the shape's centre. Not for scenery.
double reach_of(const Shape& shape);

/// Scales about the origin of the shape's own coordinates. A box can be stretched, and a hull or mesh mirrored too.
Shape scaled(const Shape& shape, const Vec3d& scale);

/// A scale that mirrors the mesh would turn it inside out, so this turns the triangles round too.
void apply_scale(const std::string& subject, const Vec3d& scale, Triangles& mesh);

/// Keeps the first of the points that are equal.
std::vector<Vec3d> without_repeats(std::span<const Vec3d> points);

}  // namespace throng::geometry
THRONG_END_EXPORT
