// A camera that orbits a target.
#pragma once

#include <throng/queries.hpp>

#include "bench/viewer/space.hpp"

namespace throng::viewer {

/// A place in the view, from its centre, with y up. The unit is half of the view's height.
struct Spot {
  double x = 0;
  double y = 0;
};

/// Its own axes are x to the right, y up, and z backwards.
struct Camera {
  static constexpr double slope = 0.3;     ///< The tangent of half the vertical field of view.
  static constexpr double nearest = 1e-7;  ///< m from the target
  static constexpr double farthest = 1e12;

  Vec3d target{};
  Quatd frame{};               ///< Turns the y axis to what counts as up.
  double yaw = 30 * degree;    ///< About the frame's y axis. At 0 the camera looks along its -z.
  double pitch = 24 * degree;  ///< Above the horizon.
  double distance = 10;        ///< m from the target

  [[nodiscard]] Quatd orientation() const;
  [[nodiscard]] Vec3d forward() const { return rotate(orientation(), -z_axis); }
  [[nodiscard]] Vec3d eye() const { return target - forward() * distance; }
  /// Its direction has unit length.
  [[nodiscard]] Ray ray_through(Spot spot) const;

  /// The scene turns, or slides, with a pointer that has moved by `drag`.
  void orbit(Spot drag);
  void pan(Spot drag);
  /// Comes `factor` times as near to the target.
  void zoom(double factor);
  /// Keeps the angles, and comes as near as shows all of `extent`. `aspect` is the view's width over its height.
  void fit(const Aabb& extent, double aspect);
};

}  // namespace throng::viewer
