// Fills in the materials of what a contact or a cast has touched.
#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include <throng/queries.hpp>
#include <throng/report.hpp>

#include "solver/bodies/population.hpp"
#include "solver/shapes/child_materials.hpp"

namespace throng::detail {

/// Empty if the plane has none, or has been removed. The planes are in the order of their ids.
inline OwnMaterial material_of(std::span<const Plane> planes, PlaneId id) {
  const auto plane = std::ranges::lower_bound(planes, id, {}, &Plane::id);
  return plane != planes.end() && plane->id == id ? plane->definition.material : std::nullopt;
}

/// Its bodies must exist.
inline void name_materials(const BodyTable& bodies, std::span<const Plane> planes, Contact& contact) {
  contact.material_a = material_of(bodies, bodies.row_of_slot(contact.a.index), contact.part_a);
  contact.material_b = contact.plane ? material_of(planes, *contact.plane).value_or(contact.material_a)
                                     : material_of(bodies, bodies.row_of_slot(contact.b.index), contact.part_b);
}

inline void name_materials(const Population& population, std::span<std::optional<CastHit>> hits) {
  const BodyTable& bodies = population.bodies;
  for (std::optional<CastHit>& hit : hits) {
    if (!hit) continue;
    hit->material = hit->plane ? material_of(population.planes, *hit->plane).value_or(default_material)
                               : material_of(bodies, bodies.row_of_slot(hit->body.index), hit->part);
  }
}

}  // namespace throng::detail
