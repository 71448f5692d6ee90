// Bodies and planes: how to describe them, and how to read them back. Units are SI.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <variant>

#include <throng/columns.hpp>
#include <throng/compound.hpp>
#include <throng/export.hpp>
#include <throng/field.hpp>
#include <throng/hull.hpp>
#include <throng/ids.hpp>
#include <throng/math.hpp>
#include <throng/mesh.hpp>
#include <throng/point_set.hpp>
#include <throng/primitives.hpp>

namespace throng {

THRONG_BEGIN_EXPORT

/// Later versions add shapes, so give a visitor a catch-all.
using Shape = std::variant<Sphere, Box, Capsule, Particle, Hull, Compound, PointSet, Mesh, Field>;

enum class Motion : std::uint8_t {
  dynamic,    ///< Moved by forces and contacts.
  kinematic,  ///< Keeps its velocity and spin whatever it hits.
  fixed,      ///< Static: never moves.
};

/// Two things collide if each one's `layers` share a bit with the other's `mask`.
struct CollisionFilter {
  std::uint32_t layers = 1;
  std::uint32_t mask = UINT32_MAX;

  friend bool operator==(const CollisionFilter&, const CollisionFilter&) = default;
};

/// The rates, in 1/s, at which velocity and spin decay.
struct Damping {
  double linear = 0;
  double angular = 0;
};

/// The world's axes along and about which a dynamic body cannot move. Only the averaged method has them.
struct Locks {
  bool x = false, y = false, z = false;
  bool spin_x = false, spin_y = false, spin_z = false;

  friend bool operator==(const Locks&, const Locks&) = default;
};

struct BodyDefinition {
  Shape shape{};
  Vec3d position{};                ///< m, of the centre of mass, or of the origin of a mesh or field
  Quatd orientation{};             ///< Any length but zero.
  Vec3d velocity{};                ///< m/s
  Vec3d spin{};                    ///< rad/s, in world axes
  std::optional<double> mass{};    ///< kg. Without it, the material's density times the volume.
  std::optional<Vec3d> inertia{};  ///< kg m^2, about the principal axes. Without it, that of the solid shape.
  MaterialId material{};
  Motion motion = Motion::dynamic;  ///< A mesh or field must be fixed or kinematic.
  Vec3d force{};                    ///< N, steady, in world axes
  Vec3d torque{};                   ///< N m, steady, in world axes
  Damping damping{};
  CollisionFilter filter{};
  double gravity_scale = 1;
  Locks locks{};
  /// Whether it starts asleep, as after `World::put_to_sleep`. It must be dynamic and have no velocity or spin.
  bool asleep = false;
  bool keep_awake = false;  ///< Whether it never sleeps, nor does what it touches or is jointed to.
  /// A sensor collides with nothing, and queries pass through it. It reports the bodies that enter and leave it.
  bool sensor = false;
  std::uint64_t user_data = 0;
};

/// A half-space. Bodies stay where dot(normal, x) >= offset.
struct PlaneDefinition {
  Vec3d normal{0, 1, 0};  ///< Any length but zero.
  double offset = 0;
  std::optional<MaterialId> material{};  ///< Without it, the plane acts as the material that touches it.
  CollisionFilter filter{};
};

struct Pose {
  Vec3d position{};
  Quatd orientation{};  ///< Any length but zero.
};

/// Where a body is and how it moves.
struct BodyState {
  Vec3d position{};
  Quatd orientation{};
  Vec3d velocity{};
  Vec3d spin{};
};

/// All bodies, as spans over the world's own columns. They are valid until the world next changes.
/// The world keeps neighbours in neighbouring rows, so the order changes over time: `ids` says which row is which.
struct BodyColumns {
  std::span<const BodyId> ids;
  Vec3Span<const double> positions;
  QuatSpan<const float> orientations;
  Vec3Span<const double> velocities;
  Vec3Span<const float> spins;
  std::span<const MaterialId> materials;

  [[nodiscard]] std::size_t size() const { return ids.size(); }
};

enum class Axes : std::uint8_t { world, body };

struct Force {
  Vec3d force{};   ///< N
  Vec3d torque{};  ///< N m
  /// Where `force` acts: a place in the world, or with `Axes::body` an offset from the centre. Without it, the centre.
  std::optional<Vec3d> point{};
  Axes axes = Axes::world;
};

struct Impulse {
  Vec3d linear{};                ///< N s
  Vec3d angular{};               ///< N m s
  std::optional<Vec3d> point{};  ///< As in `Force`.
  Axes axes = Axes::world;
};

THRONG_END_EXPORT

}  // namespace throng
