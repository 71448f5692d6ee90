// Questions about what lies where in a world, and their answers. Units are SI, and axes are the world's.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <throng/body.hpp>
#include <throng/export.hpp>

namespace throng {

THRONG_BEGIN_EXPORT

/// What a query sees: the bodies and planes whose `layers` share a bit with `mask`, but for one body.
struct QueryFilter {
  std::uint32_t mask = UINT32_MAX;
  BodyId ignore{};
};

struct Ray {
  Vec3d origin{};                   ///< m
  Vec3d direction{};                ///< Any length but zero.
  double max_distance = unlimited;  ///< m
  QueryFilter filter{};
};

/// A ball whose centre moves along a ray.
struct SphereSweep {
  Vec3d origin{};                   ///< m
  Vec3d direction{};                ///< Any length but zero.
  double radius = 0;                ///< m
  double max_distance = unlimited;  ///< m
  QueryFilter filter{};
};

/// A shape that moves along a line without turning. Any but a mesh or a distance field will do.
/// What it touches or overlaps at the start stops it only if it moves further in.
struct ShapeSweep {
  Shape shape{};
  Vec3d position{};                 ///< m, where it starts
  Quatd orientation{};              ///< Any length but zero.
  Vec3d direction{};                ///< Any length but zero.
  double max_distance = unlimited;  ///< m
  double skin = 0;                  ///< m. It stops with this gap, along the normal, to what it would touch.
  QueryFilter filter{};
};

/// The first thing that a ray or a sweep touches. A ray or a `SphereSweep` that touches it from the start has the
/// distance 0, its own origin as the point, and a normal against its direction.
struct CastHit {
  BodyId body{};                   ///< Names no body if `plane` is set.
  std::optional<PlaneId> plane{};  ///< Set if a plane was hit.
  double distance = 0;             ///< m that the ray, or the shape's centre, travelled
  Vec3d point{};                   ///< m, on the surface that was hit
  Vec3d normal{};                  ///< Out of that surface, with unit length.
  std::uint32_t part = 0;          ///< Which triangle of a mesh, or part of a compound. Otherwise 0.
  MaterialId material{};  ///< That part's, or else the body's or the plane's. `default` for a plane without one.

  friend bool operator==(const CastHit&, const CastHit&) = default;
};

/// A shape at a pose, as a body would have it. Any but a mesh or a distance field will do.
struct OverlapQuery {
  Shape shape{};
  Vec3d position{};     ///< m
  Quatd orientation{};  ///< Any length but zero.
  QueryFilter filter{};
};

/// A body or plane that an `OverlapQuery` touches.
struct Overlap {
  std::size_t query = 0;           ///< Its place in the span of queries.
  BodyId body{};                   ///< Names no body if `plane` is set.
  std::optional<PlaneId> plane{};  ///< Set if it touches a plane.

  friend bool operator==(const Overlap&, const Overlap&) = default;
};

/// A body or plane that an `OverlapQuery` reaches into. Moving by `depth` along `normal` takes the shape out of it, or
/// out of its deepest triangle or part.
struct Penetration {
  BodyId body{};                   ///< Names no body if `plane` is set.
  std::optional<PlaneId> plane{};  ///< Set if it reaches into a plane.
  double depth = 0;                ///< m
  Vec3d point{};                   ///< m, on the surface of the body or plane
  Vec3d normal{};                  ///< Out of that surface, with unit length.
  std::uint32_t part = 0;          ///< As in `CastHit`.

  friend bool operator==(const Penetration&, const Penetration&) = default;
};

THRONG_END_EXPORT

}  // namespace throng
