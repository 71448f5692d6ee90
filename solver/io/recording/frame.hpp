// A world at one moment, in the terms that viewers draw.
#pragma once

#include <cstdint>
#include <vector>

#include <throng/recorder.hpp>
#include <throng/stress.hpp>
#include <throng/world.hpp>

#include "core/aabb.hpp"
#include "solver/world/world_part.hpp"

namespace throng::io::recording {

struct Moment {
  std::uint64_t step = 0;
  double time = 0;  ///< s
};

using Aabb = detail::Aabb<double>;

/// Recordings hold these numbers, so their order must not change.
enum class ShapeCode : std::uint8_t { sphere, box, capsule, particle, hull, compound, points, mesh, sdf };

inline std::int32_t recorded_id(BodyId id) { return static_cast<std::int32_t>(id.index); }
inline std::int32_t recorded_id(PlaneId id) { return -1 - static_cast<std::int32_t>(id.index); }

struct FrameBody {
  BodyId id;
  std::uint32_t row = 0;  ///< In `Frame::columns`.
  ShapeCode shape{};
  bool is_dynamic = false;
  bool has_surface = false;  ///< Drawn as triangles: a shape with no glyph, or a box that is scenery.
  float radius = 0;          ///< Of the largest ball in it, or 0 if it has a surface.
  Vec3f size;                ///< Of the box about its position, in its own axes, that holds it. 0 for a mesh or field.

  [[nodiscard]] bool is_mesh_or_field() const { return shape == ShapeCode::mesh || shape == ShapeCode::sdf; }
};

/// Ranks make one together, and each has its own bodies in it.
struct Frame {
  Frame(const World& source, Moment moment, const RecorderOptions& wanted);

  const World& world;
  detail::WorldPart own;
  Moment when;
  RecorderOptions options;
  BodyColumns columns;
  std::vector<FrameBody> bodies;     ///< All but sensors, in the order of their ids.
  std::vector<BodyStress> stresses;  ///< By row, with `options.contacts`.
  /// Holds the feeds, and all ranks' bodies but meshes and fields. It is never flat, and has the ends of periodic axes.
  Aabb bounds;
};

}  // namespace throng::io::recording
