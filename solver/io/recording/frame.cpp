#include "solver/io/recording/frame.hpp"

#include <algorithm>
#include <optional>
#include <variant>

#include "core/algebra.hpp"
#include "soa/geometry.hpp"

namespace throng::io::recording {
namespace {

struct Extent {
  ShapeCode shape{};
  Vec3d half{};
};

struct ExtentOf {
  static Vec3d cube(double half) { return {half, half, half}; }
  static Vec3d half_of(const detail::SharedShape& shape) { return detail::cast<double>(geometry_of(shape).half); }

  Extent operator()(const Sphere& sphere) const { return {ShapeCode::sphere, cube(sphere.radius)}; }
  Extent operator()(const Box& box) const { return {ShapeCode::box, box.half_extents}; }
  Extent operator()(const Capsule& capsule) const {
    return {ShapeCode::capsule, cube(capsule.radius) + Vec3d{0, capsule.half_length, 0}};
  }
  Extent operator()(const Particle& particle) const { return {ShapeCode::particle, cube(particle.radius)}; }
  Extent operator()(const Hull& hull) const { return {ShapeCode::hull, half_of(hull)}; }
  Extent operator()(const Compound& compound) const { return {ShapeCode::compound, half_of(compound)}; }
  Extent operator()(const PointSet& points) const { return {ShapeCode::points, half_of(points)}; }
  Extent operator()(const Mesh& /*mesh*/) const { return {ShapeCode::mesh}; }
  Extent operator()(const Field& /*field*/) const { return {ShapeCode::sdf}; }
};

FrameBody frame_body(const World& world, BodyId id, std::uint32_t row) {
  const BodyDefinition body = world.definition(id);
  const auto [shape, half] = std::visit(ExtentOf{}, body.shape);
  const bool has_surface = shape >= ShapeCode::hull || (shape == ShapeCode::box && body.motion != Motion::dynamic);
  return {.id = id,
          .row = row,
          .shape = shape,
          .has_surface = has_surface,
          .radius = has_surface ? 0 : static_cast<float>(detail::smallest(half)),
          .size = detail::cast<float>(2 * half)};
}

AxisBox bounds_of(const std::vector<FrameBody>& bodies, const BodyColumns& columns) {
  std::optional<AxisBox> bounds;
  for (const FrameBody& body : bodies) {
    if (body.is_mesh_or_field()) continue;
    const Vec3d position = columns.positions[body.row];
    const bool is_round = body.shape == ShapeCode::sphere || body.shape == ShapeCode::particle;
    if (!bounds) bounds = AxisBox{position, position};
    bounds->include(position, is_round ? body.radius : detail::length(detail::cast<double>(body.size)) / 2);
  }
  AxisBox region = bounds.value_or(AxisBox{});
  const double widest = detail::largest(region.half());
  region.include(region.centre(), widest > 0 ? widest / 100 : 1);
  return region;
}

}  // namespace

Frame::Frame(const World& source, Moment moment) : world(source), when(moment), columns(source.bodies()) {
  bodies.reserve(columns.size());
  for (std::uint32_t row = 0; row < columns.size(); ++row) bodies.push_back(frame_body(world, columns.ids[row], row));
  std::ranges::sort(bodies, {}, [](const FrameBody& body) { return body.id.index; });
  bounds = bounds_of(bodies, columns);
}

}  // namespace throng::io::recording
