// Which part of a compound, or which triangle of a mesh, a contact point lies on. Both are called children.
#pragma once

#include <cstdint>

#include "soa/colliders.hpp"

namespace throng::detail {

[[gnu::always_inline]] constexpr bool has_children(ShapeKind kind) {
  return kind == ShapeKind::compound || kind == ShapeKind::mesh;
}

/// The child of each side. It is 0 for a shape that has none.
struct Children {
  std::uint32_t a = 0, b = 0;
};

/// Those of each point of a manifold. The children of one side all have the same material.
using PointChildren = Array<Children, max_points>;

}  // namespace throng::detail
