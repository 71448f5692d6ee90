// What contacts do to each body, as a stress.
#pragma once

#include <cstdint>
#include <vector>

#include <throng/export.hpp>
#include <throng/math.hpp>
#include <throng/world.hpp>

namespace throng {

THRONG_BEGIN_EXPORT

struct BodyStress {
  /// Pa, in world axes. Tension is positive, so the pressure is -(xx + yy + zz) / 3.
  /// It is zero for a body that is not dynamic, or has no volume.
  Sym3<double> stress{};
  std::uint32_t contacts = 0;  ///< The bodies and planes that it touches. Each counts once, at however many points.
};

/// The mean stress in each body over the last step, sleeping ones too, by the rows of `World::bodies`.
/// It is the Love-Weber sum over the body's contacts: the symmetric part of force times arm, over the body's volume.
/// Where a body has flown on since it touched, the arm is taken along the normal.
[[nodiscard]] std::vector<BodyStress> body_stresses(const World& world);

THRONG_END_EXPORT

}  // namespace throng
