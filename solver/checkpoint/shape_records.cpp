// The records of hulls, compounds, point sets and meshes. Their constructors check what is read.
#include "solver/checkpoint/shape_records.hpp"

#include "solver/shapes/field_data.hpp"
#include "solver/shapes/hull_surface.hpp"
#include "solver/shapes/mesh.hpp"

namespace throng::detail {
namespace {

void write_triangles(ByteWriter& out, const Triangles& surface) {
  out.list(surface.vertices);
  out.count(surface.indices.size());
  for (const auto& [a, b, c] : surface.indices) out(a, b, c);
}

Triangles read_triangles(ByteReader& in) {
  Triangles surface;
  in.list(surface.vertices);
  surface.indices.resize(in.count(12));
  for (auto& [a, b, c] : surface.indices) in(a, b, c);
  return surface;
}

/// They end a record, and only that of a shape in which some part or triangle has one.
void write_child_materials(ByteWriter& out, const SharedShape& shape) {
  for (const OwnMaterial& material : child_materials(&geometry_of(shape))) out.maybe(material);
}

std::vector<OwnMaterial> read_child_materials(ByteReader& in, std::size_t children) {
  std::vector<OwnMaterial> materials(in.version() >= 2 && !in.at_end() ? children : 0);
  for (OwnMaterial& material : materials) in.maybe(material);
  return materials;
}

void write_record(ByteWriter& out, const Hull& hull) { write_triangles(out, source_of(hull)); }

void write_record(ByteWriter& out, const Mesh& mesh) {
  out(mesh.closed());
  write_triangles(out, mesh.triangles());
  write_child_materials(out, mesh);
}

Mesh read_mesh_record(ByteReader& in) {
  const bool closed = in.next<bool>();
  Triangles surface = read_triangles(in);
  std::vector<OwnMaterial> materials = read_child_materials(in, surface.indices.size());
  return shape_from<Mesh>(remake_mesh(std::move(surface), closed, std::move(materials)));
}

void write_record(ByteWriter& out, const Compound& compound) {
  out.count(compound.parts().size());
  for (const Part& part : compound.parts()) {
    std::visit([&](const auto& shape) { write_form(out, shape); }, part.shape);
    out(part.position, part.orientation, part.relative_density);
  }
  write_child_materials(out, compound);
}

Compound read_compound_record(ByteReader& in, std::span<const StoredShape>& used) {
  std::vector<Part> parts(in.count(1, Compound::max_parts));
  for (Part& part : parts) {
    if (!read_primitive(in, part.shape)) part.shape = take_used<Hull>(used);
    in(part.position, part.orientation, part.relative_density);
  }
  for (Part* part = parts.data(); const OwnMaterial& material : read_child_materials(in, parts.size()))
    part++->material = material;
  return Compound(parts);
}

void write_record(ByteWriter& out, const PointSet& set) {
  constexpr double least_stiffness = 1e-6;  // A point set keeps it as a float, which is a little less.
  out.list(set.points());
  out(set.radius(), std::max(set.stiffness(), least_stiffness));
}

PointSet read_point_set_record(ByteReader& in) {
  std::vector<Vec3d> points;
  in.list(points);
  const auto radius = in.next<double>();
  return {points, radius, in.next<double>()};
}

StoredShape read_record(ByteReader& in, StoredKind kind, std::span<const StoredShape>& used) {
  switch (kind) {
    case StoredKind::hull:
      return Hull(read_triangles(in));
    case StoredKind::compound:
      return read_compound_record(in, used);
    case StoredKind::point_set:
      return read_point_set_record(in);
    case StoredKind::mesh:
      return read_mesh_record(in);
    case StoredKind::field:
      return read_field_record(in, used);
    default:
      return read_grid_record(in);
  }
}

}  // namespace

const void* identity_of(const StoredShape& shape) {
  return std::visit(
      []<class Kind>(const Kind& shared) -> const void* {
        if constexpr (std::same_as<Kind, SharedGrid>) {
          return shared.get();
        } else {
          return &geometry_of(shared);
        }
      },
      shape);
}

std::vector<StoredShape> shapes_used_by(const StoredShape& shape) {
  std::vector<StoredShape> used;
  if (const auto* compound = std::get_if<Compound>(&shape)) {
    for (const Part& part : compound->parts()) {
      if (const auto* hull = std::get_if<Hull>(&part.shape)) used.emplace_back(*hull);
    }
  } else if (const auto* field = std::get_if<Field>(&shape)) {
    for (const FieldTerm& term : data_of(*field).formula) {
      if (term.grid) used.emplace_back(term.grid);
    }
  }
  return used;
}

void write_shape_record(ByteWriter& out, const StoredShape& shape) {
  std::visit([&](const auto& shared) { write_record(out, shared); }, shape);
}

StoredShape read_shape_record(ByteReader in, StoredKind kind, std::span<const StoredShape> used) {
  StoredShape shape = read_record(in, kind, used);
  in.finish();
  ByteReader::require(used.empty(), "a shape lists one that it does not use");
  return shape;
}

}  // namespace throng::detail
