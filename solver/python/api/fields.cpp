// Distance fields.
#include <throng/geometry.hpp>

#include "solver/python/api/floats.hpp"
#include "solver/python/api/shared_shapes.hpp"

namespace throng::python {
namespace {

Field field_of_grid(const Object<"ArrayLike">& distances, double spacing, const Vec3d& origin) {
  // x runs fastest in a grid, as the first axis does in the order of columns.
  const Array array(numeric_array(distances.object, distances.source), "float32", Order::columns);
  const Extents counts = array.extents();
  if (counts.size() != 3) distances.source.fail("must have three axes, not the shape " + shape_text(counts));
  const std::span<const float> samples = array.items<float>();
  return without_gil([&] {
    return Field::grid({{counts[0], counts[1], counts[2]}, origin, spacing, {samples.begin(), samples.end()}});
  });
}

void bind_field_makers(nb::handle type) {
  def(type, "sphere", {"radius"}, "A ball about the origin, in m.",
      [](double radius) { return Field::sphere(radius); });
  def(type, "box", {"half_extents"}, "A cuboid about the origin, in m.",
      [](const Vec3d& half) { return Field::box(half); });
  def(type, "between", {"min", "max"}, "The cuboid with these corners, in m.",
      [](const Vec3d& low, const Vec3d& high) { return Field::between(low, high); });
  def(type, "capsule", {"radius", "half_length"}, "About the y axis, in m.",
      [](double radius, double half_length) { return Field::capsule(radius, half_length); });
  def(type, "cylinder", {"radius", "half_length"}, "About the y axis, in m.",
      [](double radius, double half_length) { return Field::cylinder(radius, half_length); });
  def(type, "cone", {"bottom_radius", "top_radius", "half_length"}, "About the y axis, in m. One radius may be 0.",
      [](double bottom, double top, double half_length) { return Field::cone(bottom, top, half_length); });
  def(type, "torus", {"major_radius", "minor_radius"}, "About the y axis, in m.",
      [](double major, double minor) { return Field::torus(major, minor); });
  def(type, "half_space", {"normal=(0, 1, 0)", "offset=0.0"}, "Solid where dot(unit normal, x) < offset, in m.",
      [](const Vec3d& normal, double offset) { return Field::half_space(normal, offset); });
  def(type, "grid", {"distances", "spacing", "origin=(0, 0, 0)"},
      "Interpolates distances[x, y, z], whose first lies at the origin. All are in m.", field_of_grid);
  def(type, "baked", {"mesh", "spacing", "threads=0"}, "A grid of the distances from a closed mesh, spacing m apart.",
      [](const Mesh& mesh, double spacing, int threads) {
        return without_gil([&] { return Field::baked(mesh, spacing, threads); });
      });
  def(type, "union_of", {"fields"}, "Solid where any is.",
      [](const std::vector<Field>& fields) { return Field::union_of(fields); });
  def(type, "intersection_of", {"fields"}, "Solid where all are.",
      [](const std::vector<Field>& fields) { return Field::intersection_of(fields); });
  def(type, "difference", {"solid", "cut"}, "Solid where the first is and the second is not.",
      [](const Field& solid, const Field& cut) { return Field::difference(solid, cut); });
}

}  // namespace

void bind_fields(nb::handle module) {
  const Class type = shared_shape_class<Field>(
      module, "Field",
      "A solid, given by the distance to its surface, which is negative inside. It serves as scenery or as a region.");
  bind_field_makers(type.type());
  type.def("inverted", {}, "Solid wherever this one is not: a container.",
           [](const Field& field) { return field.inverted(); });
  type.def("moved", {"offset"}, "By so many m.",
           [](const Field& field, const Vec3d& offset) { return field.moved(offset); });
  type.def("turned", {"rotation"}, "About the origin, by w, x, y, z.",
           [](const Field& field, const Quatd& by) { return field.turned(by); });
  type.def("scaled", {"factor"}, "About the origin.",
           [](const Field& field, double factor) { return field.scaled(factor); });

  type.def("distance", {"points"}, "In m, at one point or at (N, 3).",
           [](const Field& field, const Each<Vec3d>& points) {
             return read_for_each(points, [&](const Vec3d& point) { return field.distance(point); });
           });
  type.def("gradient", {"points"}, "Of unit length, at one point or at (N, 3).",
           [](const Field& field, const Each<Vec3d>& points) {
             return read_for_each(points, [&](const Vec3d& point) { return field.gradient(point); });
           });
  type.def("sample", {"points", "*, isa='auto'"},
           "The distances in m and the gradients at (N, 3) points, by the SIMD kernel.",
           [](const Field& field, Floats<3>& points, Isa isa) {
             const FloatOutput<1> distances(points.rows());
             const FloatOutput<3> gradients(points.rows());
             without_gil([&, at = points.columns(1)] { field.sample(at, distances.columns, gradients.columns, isa); });
             return std::tuple(distances, gradients);
           });

  Struct<Triangulation> request;
  request.member("cells", request.it.cells, "Along the longest side of the surface.");
  request.member("low", request.it.low, "m. A corner of the box that cuts off a surface with no end.");
  request.member("high", request.it.high, "m. The opposite corner.");
  type.def("triangulate", {members}, "The vertices and triangles that stand for it in a picture.",
           [](const Field& field, const Members<Triangulation>& how) {
             return without_gil([&] { return triangulate(field, how); });
           });
}

}  // namespace throng::python
