// The materials of a compound's parts and of a mesh's triangles.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <throng/ids.hpp>

#include "soa/body_table.hpp"
#include "soa/contact_children.hpp"
#include "soa/geometry.hpp"

namespace throng::detail {

class Subject;

/// Empty for a child that has its body's.
using OwnMaterial = std::optional<MaterialId>;

/// The geometry of every shape that `has_children`.
struct ParentGeometry : Geometry {
  std::vector<OwnMaterial> materials;  ///< By child. Empty unless some child has one.
  MaterialId highest_material;

  void set_materials(std::vector<OwnMaterial> by_child);
};

/// `geometry` may be null.
inline std::span<const OwnMaterial> child_materials(const Geometry* geometry) {
  if (geometry == nullptr || !has_children(geometry->kind)) return {};
  return static_cast<const ParentGeometry*>(geometry)->materials;
}

/// The child need not exist: a contact may be older than its body's shape.
inline OwnMaterial own_material(const Geometry* geometry, std::uint32_t child) {
  const std::span<const OwnMaterial> materials = child_materials(geometry);
  return child < materials.size() ? materials[child] : std::nullopt;
}

/// What the body in a row is made of at one of its children.
inline MaterialId material_of(const BodyTable& bodies, std::uint32_t row, std::uint32_t child) {
  return own_material(bodies.has_forms() ? bodies.geometry[row] : nullptr, child).value_or(bodies.material[row]);
}

/// Throws `InputError` if a child has a material that a world with so many lacks. `geometry` may be null.
void check_child_materials(const Subject& subject, const Geometry* geometry, std::size_t material_count);

}  // namespace throng::detail
