#include "solver/io/recording/surfaces.hpp"

#include <algorithm>
#include <cmath>
#include <type_traits>
#include <utility>

#include <throng/geometry.hpp>

#include "core/tuning/geometry.hpp"
#include "solver/io/recording/regions.hpp"

namespace throng::io::recording {
namespace {

using geometry::surface_of;
namespace tuning = detail::tuning;

/// The geometry that all copies of a shared shape point to. Null for a primitive.
const detail::Geometry* identity_of(const Shape& shape) {
  return std::visit(
      []<class Kind>(const Kind& kind) -> const detail::Geometry* {
        if constexpr (std::is_base_of_v<detail::SharedShape, Kind>) {
          return &geometry_of(kind);
        } else {
          return nullptr;
        }
      },
      shape);
}

/// A cube in the field's own axes that holds `bodies`, and reaches the surface.
Aabb window_on(const Field& field, const BodyDefinition& body, const Aabb& bodies) {
  const Vec3d centre = rotate(conjugate(body.orientation), bodies.centre() - body.position);
  return Aabb::cube(centre, detail::length(bodies.half()) + std::abs(field.distance(centre)));
}

}  // namespace

PlacedSurfaces Surfaces::of(const Frame& frame) {
  if (frame.own.team().leads()) update_planes(frame.world);
  PlacedSurfaces placed{.moving = {}, .fixed = planes_};
  KnownShapes last_frames = std::exchange(known_, {});
  std::vector<BodyId> fixed;
  for (const FrameBody& body : frame.bodies) {
    if (!body.has_surface) continue;
    if (frame.own.motion(body.id) == Motion::fixed) {
      fixed.push_back(body.id);
    } else {
      place_body(frame.own, body.id, last_frames, placed);
    }
  }
  frame.own.team().collect(fixed);
  std::ranges::sort(fixed);
  const detail::Visitors visitors = frame.own.invite(fixed);
  for (const BodyId id : fixed) place_body(frame.own, id, last_frames, placed);
  return placed;
}

void Surfaces::place_body(const detail::WorldPart& own, BodyId id, KnownShapes& last_frames, PlacedSurfaces& placed) {
  const BodyDefinition body = own.definition(id);
  Placed one{.surface = cube_,
             .id = recorded_id(id),
             .material = body.material.index,
             .position = body.position,
             .orientation = body.orientation,
             .velocity = body.velocity,
             .spin = body.spin};
  if (const Box* box = std::get_if<Box>(&body.shape)) {
    one.scale = box->half_extents;
  } else {
    const detail::Geometry* identity = identity_of(body.shape);
    known_.insert(last_frames.extract(identity));
    if (!known_.contains(identity)) known_[identity] = {body.shape, make_surface(body)};
    one.surface = known_[identity].surface;
  }

  std::vector<Placed>& list = body.motion == Motion::fixed ? placed.fixed : placed.moving;
  if (!std::holds_alternative<PointSet>(body.shape)) {
    list.push_back(one);
    return;
  }
  // The points of a soft body leave their places, so each is a ball of its own.
  for (const Vec3d& point : own.points(id)) {
    one.position = point;
    one.velocity = body.velocity + cross(body.spin, point - body.position);
    list.push_back(one);
  }
}

std::shared_ptr<const Triangles> Surfaces::make_surface(const BodyDefinition& body) const {
  if (const Mesh* mesh = std::get_if<Mesh>(&body.shape)) return {std::make_shared<Mesh>(*mesh), &mesh->triangles()};
  if (const Hull* hull = std::get_if<Hull>(&body.shape)) return std::make_shared<Triangles>(surface_of(*hull));
  if (const auto* parts = std::get_if<Compound>(&body.shape)) return std::make_shared<Triangles>(surface_of(*parts));
  if (const auto* points = std::get_if<PointSet>(&body.shape)) {
    return std::make_shared<Triangles>(surface_of(Sphere{points->radius()}));
  }
  const auto& field = std::get<Field>(body.shape);
  const int cells =
      body.motion == Motion::fixed ? tuning::recorded_fixed_field_cells : tuning::recorded_moving_field_cells;
  const Aabb window = window_on(field, body, first_bounds_);
  return std::make_shared<Triangles>(triangulate(field, {cells, window.low, window.high}));
}

void Surfaces::update_planes(const World& world) {
  if (world.planes() == plane_ids_) return;
  plane_ids_ = world.planes();
  std::vector<PlaneDefinition> planes;
  planes.reserve(plane_ids_.size());
  for (const PlaneId id : plane_ids_) planes.push_back(world.plane(id));

  // Reaching every plane lets walls meet the floor, and the margin gives bodies room to spread.
  Aabb region = first_bounds_;
  for (const PlaneDefinition& plane : planes) {
    region.include(first_bounds_.centre() - plane.normal * (dot(plane.normal, first_bounds_.centre()) - plane.offset));
  }
  region = with_periodic_ends(region.grown(detail::largest(region.half()) / 2), world.settings().periodic);

  planes_.clear();
  for (std::size_t i = 0; i < planes.size(); ++i) {
    planes_.push_back({.surface = std::make_shared<Triangles>(surface_of(planes[i], planes, region)),
                       .id = recorded_id(plane_ids_[i]),
                       .material = planes[i].material ? planes[i].material->index : -1});
  }
}

}  // namespace throng::io::recording
