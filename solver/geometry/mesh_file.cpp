// Loads a mesh file and hands it to the reader of its format.
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <throng/geometry.hpp>

#include "solver/geometry/mesh_formats.hpp"
#include "solver/geometry/text_file.hpp"
#include "solver/shapes/shape_tools.hpp"

namespace throng {
namespace {

using namespace geometry;

constexpr input::SizeLimit mesh_limit{max_mesh_file_size, "a mesh file"};

MeshFile parse(const std::filesystem::path& file) {
  const std::string name = file.string();
  const bool is_obj = input::same_letters(file.extension().string(), ".obj");
  const bool is_stl = input::same_letters(file.extension().string(), ".stl");
  std::error_code ignored;
  if (!is_obj && !is_stl && std::filesystem::is_regular_file(file, ignored)) {
    throw InputError(name, "is not named .obj or .stl, the two formats of mesh that can be read");
  }
  if (std::filesystem::file_size(file, ignored) == 0) throw InputError(name, "is empty");
  if (is_obj) return parse_obj(name, input::read_text(file, mesh_limit));
  if (const std::string bytes = input::read_bytes(file, mesh_limit); is_binary_stl(bytes)) {
    return {parse_binary_stl(name, bytes)};
  }
  return {parse_text_stl(name, input::read_text(file, mesh_limit))};
}

void drop_unused_vertices(Triangles& mesh) {
  std::vector<std::uint32_t> new_index(mesh.vertices.size(), 0);
  for (const auto& triangle : mesh.indices) {
    for (const std::uint32_t corner : triangle) new_index[corner] = 1;
  }
  std::uint32_t kept = 0;
  for (std::size_t i = 0; i < new_index.size(); ++i) {
    if (std::exchange(new_index[i], kept) != 0) mesh.vertices[kept++] = mesh.vertices[i];
  }
  mesh.vertices.resize(kept);
  for (auto& triangle : mesh.indices) {
    for (std::uint32_t& corner : triangle) corner = new_index[corner];
  }
}

MeshFile read_scaled(const std::filesystem::path& file, const Vec3d& scale) {
  MeshFile mesh = parse(file);
  if (!mesh.surface.indices.empty()) drop_unused_vertices(mesh.surface);
  apply_scale(file.string(), scale, mesh.surface);
  return mesh;
}

}  // namespace

MeshFile read_mesh_file(const std::filesystem::path& file, const Vec3d& scale) {
  MeshFile mesh = read_scaled(file, scale);
  if (mesh.surface.indices.empty()) throw InputError(file.string(), "has vertices but no faces; it may be cut off");
  return mesh;
}

Triangles read_triangles(const std::filesystem::path& file, const Vec3d& scale) {
  return read_mesh_file(file, scale).surface;
}

std::vector<Vec3d> read_points(const std::filesystem::path& file, const Vec3d& scale) {
  return read_scaled(file, scale).surface.vertices;
}

}  // namespace throng
