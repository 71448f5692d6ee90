// Runs pairs of shapes through the narrow phase's table on every instruction set, which must agree to the bit.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "core/random_stream.hpp"
#include "tests/kernels/collision/reference.hpp"

namespace throng::test {

inline constexpr double step = 1.0 / 64;
inline constexpr double fall = 9.81 * step * step / 2;  ///< How far gravity takes a body from rest in a step.

inline Shape sphere(double radius, const Vec3d& position = {}) { return {ShapeKind::sphere, {}, radius, position}; }

inline Shape capsule(double radius, double half_length, const Vec3d& position = {}, const Quatd& orientation = {}) {
  return {ShapeKind::capsule, {0, half_length, 0}, radius, position, orientation};
}

inline Shape box(const Vec3d& half, const Vec3d& position = {}, const Quatd& orientation = {}) {
  return {ShapeKind::box, half, 0, position, orientation};
}

inline Shape cube(const Vec3d& position = {}, const Quatd& orientation = {}) {
  return box({0.5, 0.5, 0.5}, position, orientation);
}

/// Three points make a triangle.
inline Shape hull(const std::vector<Vec3d>& points, const Vec3d& position = {}, const Quatd& orientation = {}) {
  const auto solid = std::make_shared<const Polyhedron>(points);
  return {
      .kind = ShapeKind::hull, .half = solid->half, .position = position, .orientation = orientation, .solid = solid};
}

/// The same box, as a hull.
Shape as_hull(const Shape& box);

inline Shape plane(const Vec3d& position = {}, const Quatd& orientation = {}) {
  return {ShapeKind::plane, {}, 0, position, orientation};
}

inline Shape moving(Shape shape, const Vec3d& velocity, const Vec3d& spin = {}) {
  shape.velocity = velocity;
  shape.spin = spin;
  return shape;
}

inline Shape with_margin(Shape shape, double margin) {
  shape.margin = margin;
  return shape;
}

/// The same pair, scaled, then turned about the origin, then shifted.
ShapePair transformed(ShapePair pair, double scale, const Quatd& rotation = {}, const Vec3d& shift = {});

struct Point {
  Vec3d arm;  ///< From a's centre. Only the first point's is exact along the normal.
  double gap;
};

/// A manifold, unpacked.
struct Contact {
  std::vector<Point> points;
  Vec3d normal, arm_b;
  double least_gap = 0;
  std::vector<std::uint32_t> bits;  ///< Of every field that has a meaning.

  [[nodiscard]] double deepest() const;
  [[nodiscard]] std::vector<Vec3d> arms() const;
};

/// All pairs have the same two kinds. Pair i has the rows 2i and 2i + 1, and goes to the place of i in `order`.
/// Hulls start their search from the `last_normals`, if there are any.
std::vector<Contact> collide(const std::vector<ShapePair>& pairs, std::vector<std::size_t> order = {},
                             const std::vector<Vec3d>& last_normals = {});
Contact collide(const Shape& a, const Shape& b);

/// A point on a mesh, which has a normal of its own.
struct MeshContact {
  Vec3d arm, normal;
  double gap;

  friend bool operator==(const MeshContact&, const MeshContact&) = default;
};

/// Each b is a triangle, and is made a mesh.
std::vector<std::vector<MeshContact>> collide_with_triangles(const std::vector<ShapePair>& pairs);

std::vector<double> sweep(const std::vector<ShapePair>& pairs);

/// How fast the solver will take the gap at a point to open.
double opening_speed(const ShapePair& pair, const Contact& contact, const Point& point);

struct Kinds {
  ShapeKind a, b;
  bool flat = false;  ///< Whether b is a triangle.

  /// The reference is slow for hulls.
  [[nodiscard]] std::size_t share_of(std::size_t samples) const { return b == ShapeKind::hull ? samples / 3 : samples; }
};

inline constexpr std::array<Kinds, 14> all_pairings{{{ShapeKind::sphere, ShapeKind::sphere},
                                                     {ShapeKind::sphere, ShapeKind::capsule},
                                                     {ShapeKind::sphere, ShapeKind::box},
                                                     {ShapeKind::sphere, ShapeKind::plane},
                                                     {ShapeKind::capsule, ShapeKind::capsule},
                                                     {ShapeKind::capsule, ShapeKind::box},
                                                     {ShapeKind::capsule, ShapeKind::plane},
                                                     {ShapeKind::box, ShapeKind::box},
                                                     {ShapeKind::box, ShapeKind::plane},
                                                     {ShapeKind::sphere, ShapeKind::hull},
                                                     {ShapeKind::capsule, ShapeKind::hull},
                                                     {ShapeKind::box, ShapeKind::hull},
                                                     {ShapeKind::hull, ShapeKind::hull},
                                                     {ShapeKind::hull, ShapeKind::plane}}};

std::string pairing_name(const testing::TestParamInfo<Kinds>& info);

/// For tests of boxes that hulls of the same shape must pass too.
class BoxesOrHulls : public testing::TestWithParam<bool> {
 protected:
  static Shape in_form(const Shape& shape) {
    return GetParam() && shape.kind == ShapeKind::box ? as_hull(shape) : shape;
  }

  static std::vector<Contact> collide(std::vector<ShapePair> pairs) {
    for (ShapePair& pair : pairs) pair = {in_form(pair.a), in_form(pair.b)};
    return test::collide(pairs);
  }

  static Contact collide(const Shape& a, const Shape& b) { return test::collide(in_form(a), in_form(b)); }
};

inline std::string form_name(const testing::TestParamInfo<bool>& info) { return info.param ? "Hulls" : "Boxes"; }

/// Random shapes, and pairs of them.
class Random : public detail::RandomStream {
 public:
  using RandomStream::RandomStream;

  Vec3d direction();
  Quatd orientation();

  /// Half of the shapes have their axes along the world's, or very nearly, since ties are where the bugs are.
  Shape shape(ShapeKind kind, double scale = 1);

  /// Two shapes at rest, at about this signed distance. No overlap is deeper than that of coincident centres.
  ShapePair pair_at(const Kinds& kinds, double distance_in_sizes, double scale_a = 1, double scale_b = 1);

 private:
  std::vector<Vec3d> hull_points();
  Shape some_hull(double scale);
  double some_length(double scale);
  Shape triangle(double scale);

  std::map<double, std::vector<Shape>> hulls_;  ///< By scale. They are slow to make, so each is used many times.
};

}  // namespace throng::test
