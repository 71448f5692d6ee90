#include "solver/shapes/child_materials.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "solver/support/checks.hpp"

namespace throng::detail {

void ParentGeometry::set_materials(std::vector<OwnMaterial> by_child) {
  const OwnMaterial highest = by_child.empty() ? std::nullopt : std::ranges::max(by_child);
  if (!highest) return;
  materials = std::move(by_child);
  highest_material = *highest;
}

void check_child_materials(const Subject& subject, const Geometry* geometry, std::size_t material_count) {
  const std::span<const OwnMaterial> materials = child_materials(geometry);
  if (materials.empty()) return;
  const MaterialId highest = static_cast<const ParentGeometry*>(geometry)->highest_material;
  if (highest.index < material_count) return;
  subject.fail(fmt::format("material {} of {} {} is unknown", highest.index,
                           geometry->kind == ShapeKind::mesh ? "triangle" : "part",
                           std::ranges::find(materials, OwnMaterial(highest)) - materials.begin()));
}

}  // namespace throng::detail
