// The keys of the shapes that are made of points, triangles or parts.
#include <concepts>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <fmt/format.h>

#include "solver/io/scene/scene_keys.hpp"
#include "solver/shapes/shape_tools.hpp"
#include "solver/support/checks.hpp"

namespace throng::io {
namespace {

/// Whether the data is in a file, or written out under `key`.
bool is_in_file(JsonObject& object, const std::string& key) {
  if (object.has("file") && object.has(key)) object.fail("file and " + key + " cannot both be given");
  if (!object.has("file") && !object.has(key)) {
    object.refuse_typos_for("file");
    object.refuse_typos_for(key);
    object.fail("file or " + key + " must be given");
  }
  return object.has("file");
}

template <class Data>
Data read_file(JsonObject& object, ShapeReader& shapes, Data (*reader)(const std::filesystem::path&, const Vec3d&)) {
  const auto name = object.required<std::string>("file");
  if (name.empty()) object.fail("file must name a file");
  const Vec3d scale = read_scale(object);
  try {
    return reader(shapes.file_named(name), scale);
  } catch (const InputError& error) {
    object.fail(error.what());
  }
}

Triangles scaled_by(JsonObject& object, Triangles mesh) {
  const Vec3d scale = read_scale(object);
  object.name_errors([&] { geometry::apply_scale("shape", scale, mesh); });
  return mesh;
}

std::vector<Vec3d> read_cloud(JsonObject& object, ShapeReader& shapes) {
  if (is_in_file(object, "points")) return read_file(object, shapes, read_points);
  return scaled_by(object, {object.required<std::vector<Vec3d>>("points"), {}}).vertices;
}

MeshFile read_surface(JsonObject& object, ShapeReader& shapes) {
  if (is_in_file(object, "vertices")) {
    if (object.has("triangles")) object.fail("file and triangles cannot both be given");
    return read_file(object, shapes, read_mesh_file);
  }
  return {scaled_by(object, {object.required<std::vector<Vec3d>>("vertices"),
                             object.required<decltype(Triangles::indices)>("triangles")})};
}

using TriangleMaterials = std::vector<std::optional<MaterialId>>;

/// From an object that gives the scene's material for some of the file's.
TriangleMaterials read_mapped_materials(JsonObject& object, const MeshFile& file, const World& world) {
  std::optional<JsonObject> map = object.object("materials");
  if (!map) return {};
  if (file.triangles_by_material.empty()) object.fail("materials needs an OBJ file that names some with usemtl");
  TriangleMaterials materials(file.surface.indices.size());
  for (const auto& [name, triangles] : file.triangles_by_material) {
    std::optional<MaterialId> material;
    map->read(name, material, material_in(world));
    for (const std::uint32_t triangle : triangles) materials[triangle] = material;
  }
  map->refuse_unknown_keys();
  return materials;
}

/// From a list of names, with one for each triangle.
TriangleMaterials read_listed_materials(JsonObject& object, std::size_t triangles, const World& world) {
  std::vector<std::string> names;
  if (!object.read("materials", names)) return {};
  if (names.size() != triangles) {
    object.fail(
        fmt::format("materials must have a name for each of the {} triangles, not {}", triangles, names.size()));
  }
  TriangleMaterials materials;
  object.name_errors([&] {
    for (const std::string& name : names) materials.emplace_back(material_named(name, world));
  });
  return materials;
}

/// Adds a shape to a compound's parts, where `placement` puts it.
struct PartAdder {
  const Part& placement;
  std::vector<Part>& parts;

  void operator()(const Compound& compound) const {
    for (const Part& part : compound.parts()) {
      const Vec3d arm = rotate(placement.orientation, part.position - compound.mass_properties().centre);
      parts.push_back({part.shape, placement.position + arm, placement.orientation * part.orientation,
                       placement.relative_density * part.relative_density,
                       part.material ? part.material : placement.material});
    }
  }

  template <class Kind>
  void operator()(const Kind& shape) const {
    if constexpr (std::constructible_from<decltype(Part::shape), Kind>) {
      parts.emplace_back(placement).shape = shape;
      static_cast<void>(Compound{parts.back()});  // Checks the part alone, so that an error names it.
    } else {
      throw InputError("part", "shape must be a sphere, box, capsule, hull or compound");
    }
  }
};

void read_part(JsonObject& object, ShapeReader& shapes, std::vector<Part>& parts) {
  const Shape shape = shapes.read(object);
  Part placement;
  object.read("orientation", placement.orientation);
  placement.position = read_position(object, shape, placement.orientation);
  object.read("relative_density", placement.relative_density);
  object.read("material", placement.material, material_in(shapes.world()));
  object.refuse_unknown_keys();
  object.name_errors([&] {
    placement.orientation = detail::Subject("part").rotation("orientation", placement.orientation);
    std::visit(PartAdder{placement, parts}, shape);
  });
}

}  // namespace

Vec3d read_scale(JsonObject& object) {
  Vec3d scale{1, 1, 1};
  object.read_one_or_three("scale", scale);
  return scale;
}

Hull read_hull(JsonObject& object, ShapeReader& shapes) {
  const std::vector<Vec3d> points = read_cloud(object, shapes);
  std::uint32_t max_vertices = Hull::max_vertices;
  object.read("max_vertices", max_vertices);
  return name_errors_with_file(object, [&] { return convex_hull(points, max_vertices); });
}

Mesh read_mesh(JsonObject& object, ShapeReader& shapes) {
  const MeshFile given = read_surface(object, shapes);
  const TriangleMaterials materials = object.has("file")
                                          ? read_mapped_materials(object, given, shapes.world())
                                          : read_listed_materials(object, given.surface.indices.size(), shapes.world());
  return name_errors_with_file(object, [&] { return Mesh(given.surface, materials); });
}

PointSet read_point_set(JsonObject& object, ShapeReader& shapes) {
  std::vector<Vec3d> points = read_cloud(object, shapes);
  if (object.has("file")) points = geometry::without_repeats(points);
  const auto radius = object.required<double>("radius");
  double stiffness = 1;
  object.read("stiffness", stiffness);
  if (stiffness < 1) shapes.source().settings.emplace(point_set_stiffness);
  return name_errors_with_file(object, [&] { return PointSet(points, radius, stiffness); });
}

Compound read_compound(JsonObject& object, ShapeReader& shapes) {
  if (!object.has("parts")) object.fail_for_lack_of("parts");
  std::vector<Part> parts;
  for (JsonObject& part : object.list("parts", "part")) {
    if (parts.size() > Compound::max_parts)
      object.fail(fmt::format("has more parts than the limit of {}", Compound::max_parts));
    read_part(part, shapes, parts);
  }
  return object.name_errors([&] { return Compound(parts); });
}

}  // namespace throng::io
