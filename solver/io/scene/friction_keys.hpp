// The rule for a surface of which only one coefficient of friction is stated.
#pragma once

#include <algorithm>

#include <throng/material.hpp>

namespace throng::io {

/// A coefficient that is left out gives way to one that is stated, so that the dynamic one is never the greater.
inline void reconcile_friction(Surface& surface, bool has_static, bool has_dynamic) {
  if (!has_dynamic) surface.dynamic_friction = std::min(surface.dynamic_friction, surface.static_friction);
  if (!has_static) surface.static_friction = std::max(surface.static_friction, surface.dynamic_friction);
}

}  // namespace throng::io
