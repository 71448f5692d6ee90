// A compound as the step reads it.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include <throng/compound.hpp>

#include "soa/bvh.hpp"
#include "soa/column.hpp"
#include "solver/shapes/child_materials.hpp"

namespace throng::detail {

/// One part, placed from the compound's centre of mass.
struct PlacedPart {
  ShapeKind kind;
  Vec3f position;
  Quatf orientation;
  Vec3f half;
  float radius;
  float size;                ///< See `Collider::size`.
  float reach;               ///< See `ColliderFrame::reach`.
  const Geometry* geometry;  ///< Of a hull.
};

struct CompoundData : ParentGeometry {
  std::vector<Part> parts;  ///< They keep the hulls alive.
  std::vector<PlacedPart> placed;
  Bvh tree;  ///< Over `placed`.
  Column<BvhNode> node_memory;
  float stiffness = 1;       ///< Of a point set.
  float rolling_radius = 0;  ///< The least of its spheres and capsules, or 0 if it has none.
};

/// For the geometry of a compound or a point set.
inline const CompoundData& as_compound(const Geometry& geometry) { return static_cast<const CompoundData&>(geometry); }

/// Checks the parts, and works out everything else.
std::shared_ptr<CompoundData> assemble(std::span<const Part> parts);

}  // namespace throng::detail
