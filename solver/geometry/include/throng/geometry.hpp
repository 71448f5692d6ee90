// Shapes from points and from mesh files, and triangles from fields. Link throng::geometry.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include <throng/body.hpp>
#include <throng/error.hpp>

THRONG_BEGIN_EXPORT
namespace throng {

/// The smallest convex shape around the points, whatever their order. If that has more than `max_vertices`, it keeps
/// those that stand out most, and is then grown about its centre to make up for the volume that it lost.
/// Throws `InputError` if the points are fewer than four, flat or not finite.
[[nodiscard]] Hull convex_hull(std::span<const Vec3d> points, std::size_t max_vertices = Hull::max_vertices);

struct Triangulation {
  int cells = 128;  ///< Along the longest side of the surface. From 4 to 512.
  /// m. A surface that has no end is cut off at this box. Any other is taken whole.
  Vec3d low{-10, -10, -10}, high{10, 10, 10};
};

/// Triangles that stand for a field in a picture, anticlockwise as seen from outside. Edges stay sharp. Walls that are
/// thinner than a cell are kept, and gaps that are narrower are closed.
[[nodiscard]] Triangles triangulate(const Field& field, const Triangulation& request = {});

inline constexpr std::uintmax_t max_mesh_file_size = std::uintmax_t{1} << 30U;  ///< bytes

/// Reads all the faces of an .obj or .stl file, text or binary, and multiplies x, y and z by `scale`.
/// Throws `InputError`, which names the file and the cause, if any of it is missing or cannot be read.
[[nodiscard]] Triangles read_triangles(const std::filesystem::path& file, const Vec3d& scale = {1, 1, 1});

struct MeshFile {
  Triangles surface;
  /// For each name that an OBJ file gives with `usemtl`, the triangles that have it.
  std::map<std::string, std::vector<std::uint32_t>> triangles_by_material{};
};

/// `read_triangles`, with the names of their materials.
[[nodiscard]] MeshFile read_mesh_file(const std::filesystem::path& file, const Vec3d& scale = {1, 1, 1});

/// The vertices of `read_triangles`, or those of an .obj file that has no faces.
[[nodiscard]] std::vector<Vec3d> read_points(const std::filesystem::path& file, const Vec3d& scale = {1, 1, 1});

[[nodiscard]] inline Triangles read_triangles(const std::filesystem::path& file, double scale) {
  return read_triangles(file, {scale, scale, scale});
}

[[nodiscard]] inline std::vector<Vec3d> read_points(const std::filesystem::path& file, double scale) {
  return read_points(file, {scale, scale, scale});
}

}  // namespace throng
THRONG_END_EXPORT
