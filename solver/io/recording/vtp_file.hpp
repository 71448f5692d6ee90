// One frame's worth of points, lines or triangles as a VTK PolyData file, with its arrays in binary, as base64.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <throng/world.hpp>

namespace throng::io::recording {

/// A symmetric tensor in VTK's order: xx, yy, zz, xy, yz, xz.
using VtkTensor = std::array<float, 6>;

/// A view of one value for each point.
struct VtkArray {
  VtkArray(const char* label, const std::vector<std::int32_t>& values) : VtkArray(label, "Int32", 1, values) {}
  VtkArray(const char* label, const std::vector<float>& values) : VtkArray(label, "Float32", 1, values) {}
  VtkArray(const char* label, const std::vector<Vec3f>& values) : VtkArray(label, "Float32", 3, values) {}
  VtkArray(const char* label, const std::vector<Quatf>& values) : VtkArray(label, "Float32", 4, values) {}
  VtkArray(const char* label, const std::vector<Vec3d>& values) : VtkArray(label, "Float64", 3, values) {}
  VtkArray(const char* label, const std::vector<VtkTensor>& values) : VtkArray(label, "Float32", 6, values) {}

  template <class T>
  VtkArray(const char* label, const char* vtk_type, int width, const std::vector<T>& values)
      : name(label),
        type(vtk_type),
        components(width),
        bytes(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)) {}

  const char* name;
  const char* type;
  int components;
  std::string_view bytes;
};

/// A kind of cell.
struct VtkCell {
  const char* tag;
  std::size_t points;
};

inline constexpr VtkCell vertex_cell{"Verts", 1}, line_cell{"Lines", 2}, triangle_cell{"Polys", 3};

/// Without triangles, the points make cells of the kind `loose_cell`, in their order. `state` is the world's hash.
void write_vtp(const std::filesystem::path& file, std::uint64_t state, std::span<const Material> materials,
               const Triangles& geometry, std::span<const VtkArray> point_arrays, VtkCell loose_cell);
/// Lists such files of the same folder, which all have arrays like these, as the pieces of one dataset.
void write_pvtp(const std::filesystem::path& file, std::uint64_t state, std::span<const VtkArray> point_arrays,
                std::span<const std::string> pieces);

/// Whether one of those two wrote the file.
[[nodiscard]] bool is_our_vtp(const std::filesystem::path& file);
/// The same, from a world whose hash was `state`.
[[nodiscard]] bool is_vtp_of(const std::filesystem::path& file, std::uint64_t state);

}  // namespace throng::io::recording
