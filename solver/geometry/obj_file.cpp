// Reads OBJ with tinyobjloader, and refuses indices that name no vertex and files that seem cut off.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <istream>
#include <span>
#include <vector>

#include "core/assert.hpp"
#include "core/tuning/geometry.hpp"
#include "solver/geometry/mesh_formats.hpp"
#include "solver/geometry/obj_statements.hpp"

// Under a name of our own, since a program that links throng may have its own copy.
#define tinyobj throng_tinyobj  // NOLINT(readability-identifier-naming)
#define TINYOBJLOADER_IMPLEMENTATION
#define TINYOBJLOADER_USE_DOUBLE
#include <tiny_obj_loader.h>

namespace throng::geometry {
namespace {

class ObjReader {
 public:
  ObjReader(std::string file, std::string_view text) : file_(std::move(file)), text_(text), statements_(text) {}

  MeshFile read() {
    read_statements();
    if (mesh_.vertices.empty()) throw InputError(file_, "has no vertices; it is cut off, or not OBJ");
    for (const Face& face : faces_) add_triangles(face);
    if (!faces_.empty() && seems_cut_off()) {
      throw InputError(file_,
                       "seems cut off: it stops before its faces have used all its vertices. If it is whole, "
                       "end it with the line \"# end\"");
    }
    return {std::move(mesh_), std::move(by_material_)};
  }

 private:
  struct Face {
    std::size_t first_corner;
    std::size_t corner_count;
    std::size_t offset;                       ///< In the text.
    std::vector<std::uint32_t>* of_material;  ///< The list that its triangles go in, if any.
  };

  void read_statements() {
    tinyobj::callback_t callbacks;
    callbacks.vertex_cb = [](void* self, double x, double y, double z, double /*weight*/) {
      static_cast<ObjReader*>(self)->take_vertex({x, y, z});
    };
    callbacks.index_cb = [](void* self, tinyobj::index_t* corners, int count) {
      static_cast<ObjReader*>(self)->take_face({corners, static_cast<std::size_t>(count)});
    };
    std::istream stream(&statements_);
    stream.exceptions(std::ios::badbit);
    try {
      tinyobj::LoadObjWithCallback(stream, callbacks, this);
    } catch (const InputError& error) {
      const std::string guess = statements_.is_unfinished() && !mesh_.vertices.empty() ? "seems cut off: " : "";
      throw InputError(input::place_in(file_, text_, statements_.offset()), guess + error.problem());
    }
  }

  void take_vertex(const Vec3d& vertex) {
    if (!std::isfinite(vertex.x + vertex.y + vertex.z)) input::refuse("a vertex must be within the range of a double");
    mesh_.vertices.push_back(vertex);
  }

  void take_face(std::span<const tinyobj::index_t> corners) {
    THRONG_ASSERT(corners.size() >= 3);
    const std::string& material = statements_.material();
    faces_.push_back(
        {corners_.size(), corners.size(), statements_.offset(), material.empty() ? nullptr : &by_material_[material]});
    for (const tinyobj::index_t& corner : corners) corners_.push_back(index_from(corner.vertex_index));
  }

  /// The file counts from 1, or back from the latest vertex.
  [[nodiscard]] std::uint32_t index_from(int number) const {
    const std::ptrdiff_t index = number < 0 ? std::ssize(mesh_.vertices) + number : number - 1;
    if (number == 0) input::refuse("there is no vertex 0; they count from 1");
    if (index < 0) input::refuse("there is no vertex {}; only {} come before", number, mesh_.vertices.size());
    return static_cast<std::uint32_t>(index);
  }

  /// Call it at the end of the file, since a face may come before its vertices.
  void add_triangles(const Face& face) {
    const auto corners = std::span(corners_).subspan(face.first_corner, face.corner_count);
    try {
      if (const std::uint32_t last = std::ranges::max(corners); last >= mesh_.vertices.size()) {
        input::refuse("there is no vertex {}; the file has {}", last + 1, mesh_.vertices.size());
      }
      auto triangle = static_cast<std::uint32_t>(mesh_.indices.size());
      add_polygon(corners, mesh_);
      while (face.of_material != nullptr && triangle < mesh_.indices.size()) face.of_material->push_back(triangle++);
    } catch (const InputError& error) {
      throw InputError(input::place_in(file_, text_, face.offset), error.problem());
    }
  }

  /// The format has no count and no closing word. But no program ends a file in mid-line or on vertex data, and few
  /// leave vertices unused, so the two together give a cut away.
  [[nodiscard]] bool seems_cut_off() const {
    if (!statements_.is_unfinished() && !statements_.keyword().starts_with('v')) return false;
    std::vector<bool> used(mesh_.vertices.size());
    for (const std::uint32_t corner : corners_) used[corner] = true;
    return std::count(used.begin(), used.end(), false) > detail::tuning::max_unused_vertices;
  }

  std::string file_;
  std::string_view text_;
  ObjStatements statements_;
  std::vector<std::uint32_t> corners_;
  std::vector<Face> faces_;
  Triangles mesh_;
  decltype(MeshFile::triangles_by_material) by_material_;
};

}  // namespace

MeshFile parse_obj(const std::string& file, std::string_view text) { return ObjReader(file, text).read(); }

}  // namespace throng::geometry
