#include "solver/io/recording/frame.hpp"

#include <algorithm>
#include <variant>

#include "core/algebra.hpp"
#include "soa/geometry.hpp"
#include "solver/io/recording/regions.hpp"

namespace throng::io::recording {
namespace {

/// A kind of shape, and the half extents of the box that holds it.
struct Glyph {
  ShapeCode shape{};
  Vec3d half{};
};

struct GlyphOf {
  static Vec3d cube(double half) { return {half, half, half}; }
  static Vec3d half_of(const detail::SharedShape& shape) { return detail::cast<double>(geometry_of(shape).half); }

  Glyph operator()(const Sphere& sphere) const { return {ShapeCode::sphere, cube(sphere.radius)}; }
  Glyph operator()(const Box& box) const { return {ShapeCode::box, box.half_extents}; }
  Glyph operator()(const Capsule& capsule) const {
    return {ShapeCode::capsule, cube(capsule.radius) + Vec3d{0, capsule.half_length, 0}};
  }
  Glyph operator()(const Particle& particle) const { return {ShapeCode::particle, cube(particle.radius)}; }
  Glyph operator()(const Hull& hull) const { return {ShapeCode::hull, half_of(hull)}; }
  Glyph operator()(const Compound& compound) const { return {ShapeCode::compound, half_of(compound)}; }
  Glyph operator()(const PointSet& points) const { return {ShapeCode::points, half_of(points)}; }
  Glyph operator()(const Mesh& /*mesh*/) const { return {ShapeCode::mesh}; }
  Glyph operator()(const Field& /*field*/) const { return {ShapeCode::sdf}; }
};

FrameBody frame_body(const BodyDefinition& body, BodyId id, std::uint32_t row) {
  const auto [shape, half] = std::visit(GlyphOf{}, body.shape);
  const bool has_surface = shape >= ShapeCode::hull || (shape == ShapeCode::box && body.motion != Motion::dynamic);
  return {.id = id,
          .row = row,
          .shape = shape,
          .is_dynamic = body.motion == Motion::dynamic,
          .has_surface = has_surface,
          .radius = has_surface ? 0 : static_cast<float>(detail::smallest(half)),
          .size = detail::cast<float>(2 * half)};
}

Aabb bounds_of(const std::vector<FrameBody>& bodies, const detail::WorldPart& own) {
  const BodyColumns columns = own.world().bodies();
  Aabb bounds = box_around_feeds(own.world());
  for (const FrameBody& body : bodies) {
    if (body.is_mesh_or_field()) continue;
    const bool is_round = body.shape == ShapeCode::sphere || body.shape == ShapeCode::particle;
    const double reach = is_round ? body.radius : detail::length(detail::cast<double>(body.size)) / 2;
    bounds.include(Aabb::cube(columns.positions[body.row], reach));
  }
  bounds = own.team().reduce(bounds, [](const Aabb& a, const Aabb& b) { return a.joined(b); });
  if (bounds.empty()) bounds.include(Vec3d{});
  const double widest = detail::largest(bounds.half());
  return bounds.joined(Aabb::cube(bounds.centre(), widest > 0 ? widest / 100 : 1));
}

}  // namespace

Frame::Frame(const World& source, Moment moment, const RecorderOptions& wanted)
    : world(source), own(source), when(moment), options(wanted), columns(source.bodies()) {
  bodies.reserve(columns.size());
  for (std::uint32_t row = 0; row < columns.size(); ++row) {
    const BodyDefinition body = own.definition(columns.ids[row]);
    if (!body.sensor) bodies.push_back(frame_body(body, columns.ids[row], row));  // It would look like a wall.
  }
  std::ranges::sort(bodies, {}, [](const FrameBody& body) { return body.id.index; });
  if (options.contacts) stresses = body_stresses(world);
  bounds = with_periodic_ends(bounds_of(bodies, own), world.settings().periodic);
}

}  // namespace throng::io::recording
