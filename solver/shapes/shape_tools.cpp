#include "solver/shapes/shape_tools.hpp"

#include <cmath>
#include <set>
#include <tuple>
#include <utility>
#include <variant>

#include <throng/error.hpp>

#include "core/algebra.hpp"
#include "solver/shapes/compound.hpp"
#include "solver/shapes/shape_summary.hpp"

namespace throng::geometry {
namespace {

using namespace detail;

ShapeSummary summary_of(const Shape& shape) { return std::visit(Summarize{Subject("shape")}, shape); }

/// The support function: how far a shape reaches from its centre along a unit direction.
struct Support {
  Vec3d direction;

  double operator()(const Sphere& sphere) const { return sphere.radius; }
  double operator()(const Particle& particle) const { return particle.radius; }
  double operator()(const Box& box) const { return dot(abs(direction), box.half_extents); }
  double operator()(const Capsule& capsule) const {
    return std::abs(direction.y) * capsule.half_length + capsule.radius;
  }
  double operator()(const Compound& compound) const { return of_parts(as_compound(geometry_of(compound))); }
  double operator()(const PointSet& points) const { return of_parts(as_compound(geometry_of(points))); }
  double operator()(const SharedShape& /*scenery*/) const { return boundless; }

  double operator()(const Hull& hull) const {
    double most = 0;
    for (const Vec3d& vertex : hull.surface().vertices) most = std::max(most, dot(vertex, direction));
    return most;
  }

  [[nodiscard]] double of_parts(const CompoundData& compound) const {
    double most = 0;
    for (const Part& part : compound.parts) {
      const Support in_part{rotate(conjugate(part.orientation), direction)};
      most = std::max(most, dot(part.position - compound.mass.centre, direction) + std::visit(in_part, part.shape));
    }
    return most;
  }
};

struct Scaled {
  Vec3d scale;

  [[nodiscard]] double factor() const {
    if (scale.x != scale.y || scale.x != scale.z || scale.x <= 0) {
      throw InputError("shape", "scale must be one positive number for this shape");
    }
    return scale.x;
  }

  Sphere operator()(const Sphere& sphere) const { return {sphere.radius * factor()}; }
  Particle operator()(const Particle& particle) const { return {particle.radius * factor()}; }
  Box operator()(const Box& box) const { return {times(box.half_extents, scale)}; }
  Capsule operator()(const Capsule& capsule) const {
    return {capsule.radius * factor(), capsule.half_length * factor()};
  }
  Field operator()(const Field& field) const { return field.scaled(factor()); }

  Hull operator()(const Hull& hull) const {
    Triangles surface = hull.surface();
    for (Vec3d& vertex : surface.vertices) vertex += hull.mass_properties().centre;
    apply_scale("hull", scale, surface);
    return Hull(surface);
  }

  Mesh operator()(const Mesh& mesh) const {
    Triangles surface = mesh.triangles();
    apply_scale("mesh", scale, surface);
    return {surface, mesh.materials()};
  }

  Compound operator()(const Compound& compound) const {
    std::vector<Part> parts(compound.parts().begin(), compound.parts().end());
    for (Part& part : parts) {
      part.position = part.position * factor();
      std::visit([&](auto& shape) { shape = (*this)(shape); }, part.shape);
    }
    return Compound(parts);
  }

  PointSet operator()(const PointSet& set) const {
    std::vector<Vec3d> points = set.points();
    for (Vec3d& point : points) point = point * factor();
    return {points, set.radius() * factor(), set.stiffness()};
  }
};

}  // namespace

bool is_scenery(const Shape& shape) {
  return std::holds_alternative<Mesh>(shape) || std::holds_alternative<Field>(shape);
}

void check(const Shape& shape) { summary_of(shape); }

Vec3d centre_of(const Shape& shape) {
  if (is_scenery(shape)) return {};
  return std::visit(
      [](const auto& solid) {
        if constexpr (requires { solid.mass_properties(); }) return solid.mass_properties().centre;
        return Vec3d{};
      },
      shape);
}

double width_of(const Shape& shape) {
  const auto along = [&](const Vec3d& axis) {
    return std::visit(Support{axis}, shape) + std::visit(Support{-axis}, shape);
  };
  return std::max({along({1, 0, 0}), along({0, 1, 0}), along({0, 0, 1})});
}

double reach_of(const Shape& shape) {
  const ShapeSummary summary = summary_of(shape);
  return summary.geometry == nullptr ? length(summary.half) + summary.radius : summary.geometry->reach;
}

Shape scaled(const Shape& shape, const Vec3d& scale) {
  if (scale == Vec3d{1, 1, 1}) return shape;
  return std::visit([&](const auto& kind) -> Shape { return Scaled{scale}(kind); }, shape);
}

void apply_scale(const std::string& subject, const Vec3d& scale, Triangles& mesh) {
  if (!std::isnormal(scale.x) || !std::isnormal(scale.y) || !std::isnormal(scale.z)) {
    throw InputError(subject, "scale must be finite and not zero");
  }
  for (Vec3d& vertex : mesh.vertices) {
    vertex = times(vertex, scale);
    if (!std::isfinite(vertex.x + vertex.y + vertex.z)) throw InputError(subject, "scale makes a vertex overflow");
  }
  if (!std::signbit(scale.x * scale.y * scale.z)) return;
  for (auto& triangle : mesh.indices) std::swap(triangle[1], triangle[2]);
}

std::vector<Vec3d> without_repeats(std::span<const Vec3d> points) {
  std::set<std::tuple<double, double, double>> seen;
  std::vector<Vec3d> kept;
  for (const Vec3d& point : points) {
    if (seen.emplace(point.x, point.y, point.z).second) kept.push_back(point);
  }
  return kept;
}

}  // namespace throng::geometry
