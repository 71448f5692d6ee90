// The light of the sky and the sun on what a raster shows. All vectors are in the camera's axes.
#pragma once

#include <array>

#include "bench/viewer/camera.hpp"
#include "bench/viewer/raster.hpp"

namespace throng::viewer {

/// Paint looks like paint * gain + glow, all in sRGB from 0 to 1.
struct Light {
  Vec3d gain, glow;
};

/// A lens so far away that its rays are all but parallel.
Lens lens_of(const Sun& sun);

class Lighting {
 public:
  /// `shadows` has the sun's lens. All three must outlast this.
  Lighting(const Picture& picture, const Raster& view, const Raster& shadows);

  [[nodiscard]] const Vec3d& to_sun() const { return sun_axes_.z; }
  /// On a sample of the view. One that shows nothing has the glow of the sky.
  [[nodiscard]] Light at(int column, int row, const Vec3d& normal) const;

 private:
  [[nodiscard]] double sky_seen(int column, int row, const Vec3d& point, const Vec3d& normal) const;
  [[nodiscard]] double sun_seen(const Vec3d& point, const Vec3d& normal) const;

  const Picture& picture_;
  const Raster& view_;
  const Raster& shadows_;
  detail::Frame<double> sun_axes_;
  Vec3d eye_from_sun_;  ///< In the axes of the sun's lens
  Vec3d up_;
  std::array<Spot, 12> taps_;  ///< A spiral in the unit disc
};

}  // namespace throng::viewer
