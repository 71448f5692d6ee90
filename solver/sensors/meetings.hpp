// Whether a body and a sensor touch: as they lie now, or at any time on two legs of their paths.
#pragma once

#include <cstdint>

#include "core/aabb.hpp"
#include "kernels/dispatch/kernel_table.hpp"
#include "solver/sensors/paths.hpp"

namespace throng::detail {

/// Holds the body in a row throughout a leg.
[[nodiscard]] Aabb<double> bounds_on(const Leg& leg, const BodyTable& bodies, std::uint32_t row);

/// A sensor and a body, by their rows. Two meshes or fields never meet.
struct Meeting {
  const Population& population;
  const KernelTable& kernels;
  std::uint32_t sensor, body;

  /// At any periodic image. A sensor that is a mesh is solid.
  [[nodiscard]] bool holds_now() const;
  /// With the body moved by `shift`. It errs only by missing a graze, so a near miss is never reported.
  [[nodiscard]] bool happens_on(const Leg& of_sensor, const Leg& of_body, const Vec3d& shift) const;
};

}  // namespace throng::detail
