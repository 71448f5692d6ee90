#include "bench/viewer/camera.hpp"

namespace throng::viewer {

Quatd Camera::orientation() const { return frame * about(y_axis, yaw) * about(x_axis, -pitch); }

Ray Camera::ray_through(Spot spot) const {
  return {eye(), unit(rotate(orientation(), {spot.x * slope, spot.y * slope, -1}))};
}

void Camera::orbit(Spot drag) {
  constexpr double turn_rate = 100 * degree;
  yaw -= drag.x * turn_rate;
  pitch = std::clamp(pitch - drag.y * turn_rate, -90 * degree, 90 * degree);
}

void Camera::pan(Spot drag) { target -= rotate(orientation(), Vec3d{drag.x, drag.y, 0} * (slope * distance)); }

void Camera::zoom(double factor) { distance = std::clamp(distance / factor, nearest, farthest); }

void Camera::fit(const Aabb& extent, double aspect) {
  constexpr double margin = 1.05;
  target = extent.centre();
  distance = 0;
  for (unsigned i = 0; i < 8; ++i) {
    const Vec3d seen = rotate(conjugate(orientation()), extent.corner(i) - target);
    distance = std::max(distance, seen.z + margin * std::max(std::abs(seen.x) / aspect, std::abs(seen.y)) / slope);
  }
}

}  // namespace throng::viewer
