// All shapes but distance fields, and mesh files.
#include <throng/geometry.hpp>

#include "solver/python/api/shared_shapes.hpp"

namespace throng::python {

Bytes pickled_shape(const Shape& shape) {
  World world({.threads = 1});
  const auto make_room_for = [&](std::optional<MaterialId> material) {
    while (material && material->index >= world.materials().size()) {
      world.add_material({.name = std::to_string(world.materials().size())});
    }
  };
  if (const auto* mesh = std::get_if<Mesh>(&shape)) std::ranges::for_each(mesh->materials(), make_room_for);
  if (const auto* compound = std::get_if<Compound>(&shape))
    std::ranges::for_each(compound->parts(), make_room_for, &Part::material);
  world.add({.shape = shape, .mass = 1, .motion = Motion::fixed});
  return PickledWorld::of(world).checkpoint;
}

Shape unpickled_shape(const Bytes& checkpoint) {
  return PickledWorld{checkpoint, 1}.restored().definition({.index = 0}).shape;
}

namespace {

using Points = std::vector<Vec3d>;
using Corners = decltype(Triangles::indices);

/// One factor, or one for each axis.
struct Scale : Vec3d {};

}  // namespace

template <>
struct Value<Scale> {
  static std::string takes() { return "ArrayLike"; }
  static Scale read(nb::handle given, const Source& source) {
    return {holds_several(given) ? Value<Vec3d>::read(given, source)
                                 : Vec3d{1, 1, 1} * Value<double>::read(given, source)};
  }
};

namespace {

void bind_primitives(nb::handle module) {
  Struct<Sphere> sphere;
  sphere.member("radius", sphere.it.radius, "m.");
  sphere.publish(module, "Sphere", "A ball.");

  Struct<Box> box;
  box.member("half_extents", box.it.half_extents, "m from the centre to the faces, along x, y and z.");
  box.publish(module, "Box", "A cuboid.");

  Struct<Capsule> capsule;
  capsule.member("radius", capsule.it.radius, "m.");
  capsule.member("half_length", capsule.it.half_length, "m, of the segment.");
  capsule.publish(module, "Capsule", "A segment along the body's y axis, grown by a radius.");

  Struct<Particle> particle;
  particle.member("radius", particle.it.radius, "m. With 0 it is a point, whose body needs a mass.");
  particle.publish(module, "Particle", "A mass that does not turn.");

  Struct<MassProperties> mass;
  mass.member("volume", mass.it.volume, "m^3.");
  mass.member("centre", mass.it.centre, "m.");
  mass.member("inertia", mass.it.inertia, "kg m^2 about the centre, as xx, yy, zz, xy, xz, yz.");
  mass.publish(module, "MassProperties", "In a shape's own coordinates, at a density of 1 kg/m^3.");
}

template <class Kind>
Class solid_class(nb::handle module, const char* name, const char* doc) {
  const Class type = shared_shape_class<Kind>(module, name, doc);
  type.def("mass_properties", {}, "At a density of 1 kg/m^3.",
           [](const Kind& shape) { return shape.mass_properties(); });
  return type;
}

void bind_hulls_and_compounds(nb::handle module) {
  const Class hull = solid_class<Hull>(module, "Hull", "A convex polyhedron. A body's position is its centre of mass.");
  hull.init({"vertices", "triangles"}, "From a closed convex surface, in m. convex_hull() takes any points.",
            [](Points& vertices, Corners& triangles) { return Hull({std::move(vertices), std::move(triangles)}); });
  hull.def("surface", {}, "The vertices in m, about the centre of mass, and the triangles.",
           [](const Hull& shape) { return shape.surface(); });
  def(module, "convex_hull", {"points", "max_vertices=256"},
      "The smallest convex shape around (N, 3) points in m. One with too many vertices is simplified, and keeps its "
      "volume.",
      [](const Points& points, std::size_t most) { return without_gil([&] { return convex_hull(points, most); }); });

  Struct<Part> part;
  part.member("shape", part.it.shape, "A convex one.");
  part.member("position", part.it.position, "m, of its centre of mass, in the compound's coordinates.");
  part.member("orientation", part.it.orientation, "w, x, y, z.");
  part.keywords();
  part.member("relative_density", part.it.relative_density, "Times the density of the body's material.");
  part.member("material", part.it.material, "Of its surface, in place of the body's: a number, or a built-in name.");
  part.publish(module, "Part", "One piece of a Compound.");

  const Class compound =
      solid_class<Compound>(module, "Compound", "Convex parts that move as one, about their centre of mass.");
  compound.init({"parts"}, "From up to 4,096 parts.", [](const std::vector<Part>& parts) { return Compound(parts); });
  compound.def("parts", {}, "With unit orientations.",
               [](const Compound& shape) { return std::vector(shape.parts().begin(), shape.parts().end()); });
}

void bind_point_sets(nb::handle module) {
  const Class set =
      solid_class<PointSet>(module, "PointSet", "Little balls of equal mass. A body's position is their mean.");
  set.init({"points", "radius", "stiffness=1.0"},
           "Lengths are in m. A stiffness under 1 is soft under 'shape_matching'.",
           [](const Points& points, double radius, double stiffness) { return PointSet(points, radius, stiffness); });
  set.def("points", {}, "As they were given, in m.", [](const PointSet& shape) { return shape.points(); });
  set.property("radius", "m, of each ball.", [](const PointSet& shape) { return shape.radius(); });
  set.property("stiffness", "From 0 to 1.", [](const PointSet& shape) { return shape.stiffness(); });

  Struct<ShapeFit::Affine> affine;
  affine.member("row_x", affine.it.rows[0], "The first row of its matrix.");
  affine.member("row_y", affine.it.rows[1], "The second.");
  affine.member("row_z", affine.it.rows[2], "The third.");
  affine.member("rotation", affine.it.rotation, "The nearest to it.");
  affine.publish(module, "AffineFit",
                 "The best linear map from a shape to its moved points, each taken from its mean.");

  Struct<ShapeFit> fit;
  fit.member("centre", fit.it.centre, "The mean of the moved points, in m.");
  fit.member("rotation", fit.it.rotation, "About the shape's mean.");
  fit.member("affine", fit.it.affine, "None for a flat or straight shape.");
  fit.publish(module, "ShapeFit", "The rigid pose of a shape that lies nearest to its moved points.");
  def(module, "fit_shape", {"rest", "moved"}, "Fits (N, 3) points of equal mass, as shape matching does.",
      [](const Points& rest, const Points& moved) { return fit_shape(rest, moved); });
}

void bind_meshes(nb::handle module) {
  using Materials = std::vector<std::optional<MaterialId>>;
  const Class mesh =
      solid_class<Mesh>(module, "Mesh", "Triangles that stop bodies from both sides, for static or kinematic scenery.");
  mesh.init({"vertices", "triangles", "materials=()"},
            "From (N, 3) vertices in m and (M, 3) indices, perhaps with a material or None for each triangle.",
            [](Points& vertices, Corners& triangles, const Materials& materials) {
              return without_gil([&] { return Mesh({std::move(vertices), std::move(triangles)}, materials); });
            });
  mesh.def("triangles", {}, "The vertices in m and the triangles, without repeats.",
           [](const Mesh& shape) { return shape.triangles(); });
  mesh.def("materials", {}, "One for each triangle, or none at all.",
           [](const Mesh& shape) { return Materials(shape.materials().begin(), shape.materials().end()); });
  mesh.property("closed", "Whether it encloses a volume.", [](const Mesh& shape) { return shape.closed(); });

  using Path = std::filesystem::path;
  def(module, "read_triangles", {"file", "scale=1.0"},
      "The vertices and triangles of an OBJ or STL file. A scale of 0.001 reads mm.",
      [](const Path& file, const Scale& scale) { return without_gil([&] { return read_triangles(file, scale); }); });
  def(module, "read_mesh_file", {"file", "scale=1.0"},
      "read_triangles(), and the triangles of each material that an OBJ file names.",
      [](const Path& file, const Scale& scale) {
        MeshFile read = without_gil([&] { return read_mesh_file(file, scale); });
        return std::tuple(std::move(read.surface), std::move(read.triangles_by_material));
      });
  def(module, "read_points", {"file", "scale=1.0"},
      "The vertices that the faces of an OBJ or STL file use, or all if it has none.",
      [](const Path& file, const Scale& scale) { return without_gil([&] { return read_points(file, scale); }); });
}

}  // namespace

void bind_shapes(nb::handle module) {
  bind_primitives(module);
  bind_hulls_and_compounds(module);
  bind_point_sets(module);
  bind_meshes(module);
}

}  // namespace throng::python
