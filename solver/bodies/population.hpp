// What collision detection works on: the bodies, and the planes whose colliders follow theirs.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <throng/body.hpp>

#include "kernels/averaged/filing.hpp"
#include "kernels/bodies/integration.hpp"
#include "kernels/collision/narrow_phase.hpp"
#include "soa/body_table.hpp"
#include "soa/excluded_pairs.hpp"
#include "soa/joint_table.hpp"
#include "soa/plane_rows.hpp"
#include "solver/bodies/drives.hpp"
#include "solver/bodies/periodic_cell.hpp"
#include "solver/shapes/shape_store.hpp"

namespace throng::detail {

class Spread;

struct Plane {
  PlaneId id;
  PlaneDefinition definition;  ///< With a unit normal.

  [[nodiscard]] Tag tag() const { return {ShapeKind::plane, id.index, false}; }
};

/// Until some body needs them, steps skip the work that these stand for.
struct Traits {
  bool has_frames = false;   ///< Some body is not a sphere.
  bool has_fields = false;   ///< Some body is a distance field.
  bool has_filters = false;  ///< Some body or plane has layers or a mask of its own, or some pair must not collide.
  bool has_locks = false;
  bool has_wakeful = false;  ///< Some body is kept awake.
  bool has_drowsy = false;   ///< See `BodyRecord::drowsy`.
};

struct Population : Traits {
  BodyTable bodies;
  JointTable joints;
  ExcludedPairs excluded_pairs;
  std::vector<Plane> planes;
  Column<PlaneName> plane_names;  ///< Rewritten with their colliders.
  ShapeStore shapes;
  PeriodicCell cell;
  Drives drives;
  Spread* spread = nullptr;    ///< Null unless ranks share the bodies.
  std::uint64_t revision = 0;  ///< Changes whenever a body is added, or its pose, shape or layers may have changed.

  /// Whether a joint or the user keeps the bodies in two slots from colliding.
  [[nodiscard]] bool keeps_apart(std::uint32_t a, std::uint32_t b) const {
    return joints.excludes(a, b) || excluded_pairs.contains(a, b);
  }

  /// The collider row of the first plane, beyond the spare block that kernels may write.
  [[nodiscard]] std::uint32_t first_plane_row() const { return bodies.size() + block_size; }

  /// Makes room for all colliders, and writes those of the planes.
  void write_plane_colliders() {
    bodies.resize_colliders(first_plane_row() + planes.size());
    plane_names.resize(planes.size());
    for (std::size_t i = 0; i < planes.size(); ++i) {
      const std::optional<MaterialId>& material = planes[i].definition.material;
      plane_names[i] = {planes[i].tag(), material.has_value(), material.value_or(MaterialId{})};
      const PlaneRows rows = plane_rows(planes[i].definition.normal, planes[i].definition.offset);
      bodies.colliders[first_plane_row() + i] = rows.collider;
      bodies.frames[first_plane_row() + i] = rows.frame;
    }
  }

  [[nodiscard]] NarrowPhaseInput narrow_phase_input(const StepTerms& terms) const {
    const auto dt = static_cast<float>(terms.dt);
    return {bodies.colliders.data(), bodies.frames.data(), dt, bodies.geometry.data(),
            terms.gravity * (0.5F * dt * dt)};
  }
};

}  // namespace throng::detail
