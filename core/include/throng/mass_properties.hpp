// What a solid shape weighs, and how it resists turning.
#pragma once

#include <throng/export.hpp>
#include <throng/math.hpp>

namespace throng {

THRONG_BEGIN_EXPORT

/// In the shape's own coordinates, at a density of 1 kg/m^3.
struct MassProperties {
  double volume = 0;       ///< m^3
  Vec3d centre{};          ///< m
  Sym3<double> inertia{};  ///< kg m^2, about the centre
};

THRONG_END_EXPORT

}  // namespace throng
