#include "bench/viewer/lighting.hpp"

namespace throng::viewer {
namespace {

Vec3d to_srgb(const Vec3d& linear) {
  const auto [red, green, blue] = cast<float>(linear);
  constexpr float power = 1 / 2.2F;
  return {std::pow(red, power), std::pow(green, power), std::pow(blue, power)};
}

}  // namespace

Lens lens_of(const Sun& sun) {
  constexpr double radii = 100;
  const Quatd orientation = cast<double>(sun.orientation);
  return {orientation, cast<double>(sun.centre) + rotate(orientation, z_axis * (radii * sun.radius)), 1 / radii,
          sun.radius};
}

Lighting::Lighting(const Picture& picture, const Raster& view, const Raster& shadows)
    : picture_(picture),
      view_(view),
      shadows_(shadows),
      sun_axes_(view.to_lens(picture.sun.orientation)),
      eye_from_sun_(shadows.to_lens(Vec3f{})),
      up_(view.to_lens(picture.up)) {
  constexpr double golden_angle = 2.39996;
  for (double count = 1; Spot & tap : taps_) {
    const double radius = count / static_cast<double>(taps_.size());
    tap = {radius * std::cos(golden_angle * count), radius * std::sin(golden_angle * count)};
    ++count;
  }
}

Light Lighting::at(int column, int row, const Vec3d& normal) const {
  const Vec3d ray = view_.ray(column, row);
  const Vec3d to_eye = ray * (-1 / length(ray));
  const double height = -dot(to_eye, up_);
  const Vec3d sky = picture_.night ? mix({0.05, 0.06, 0.1}, {0.09, 0.12, 0.2}, 0.5 + 0.5 * height)
                                   : mix({0.92, 0.93, 0.945}, {0.66, 0.77, 0.9}, std::max(height, 0.0));
  const double depth = view_.depth(view_.sample(column, row));
  if (depth == Raster::nothing) return {{}, sky};

  const double open = sky_seen(column, row, ray * depth, normal);
  const double sun = dot(normal, to_sun()) > 0 ? dot(normal, to_sun()) * sun_seen(ray * depth, normal) : 0;
  const Vec3d ambient = mix({0.3, 0.28, 0.26}, {0.46, 0.5, 0.58}, 0.5 + 0.5 * dot(normal, up_)) +
                        all(0.14 * std::abs(dot(normal, to_eye)));
  const Vec3d light = ambient * (0.1 + 0.9 * open) + Vec3d{0.8, 0.74, 0.64} * (sun * (0.6 + 0.4 * open));
  const double mirrored = dot(normal, to_sun() + to_eye) / length(to_sun() + to_eye);
  const double gleam = mirrored > 0.9 ? 0.18 * sun * std::pow(mirrored, 60) : 0;
  const double haze = picture_.night ? 0 : smoothstep(1, 12, depth / picture_.haze_range);
  return {to_srgb(light) * (1 - haze), mix(all(gleam), sky, haze)};
}

/// Ambient occlusion, from the depths of the samples around.
double Lighting::sky_seen(int column, int row, const Vec3d& point, const Vec3d& normal) const {
  const auto [width, height] = view_.size();
  const double sample_width = -point.z * view_.pitch();
  const double samples = std::clamp(5 * picture_.grain / sample_width, 0.025 * height, 0.1 * height);
  const double per_reach = 1 / (samples * sample_width);
  double hidden = 0;
  for (const Spot& tap : taps_) {
    const int x = std::clamp(column + static_cast<int>(tap.x * samples), 0, width - 1);
    const int y = std::clamp(row + static_cast<int>(tap.y * samples), 0, height - 1);
    const double depth = view_.depth(view_.sample(x, y));
    if (depth == Raster::nothing) continue;
    const Vec3d other = (view_.ray(x, y) * depth - point) * per_reach;
    if (dot(normal, other) < 0.001) continue;
    const double range = length(other);
    hidden += std::max(dot(normal, other) / (range + 0.01) - 0.08, 0.0) * (1 - smoothstep(0.8, 2.5, range));
  }
  return std::max(1 - 2 * hidden / static_cast<double>(taps_.size()), 0.0);
}

double Lighting::sun_seen(const Vec3d& point, const Vec3d& normal) const {
  constexpr double blur = 3.5;  // Texels
  const double texel = 2.0 * picture_.sun.radius / Sun::map_size;
  const Vec3d lifted = eye_from_sun_ + sun_axes_.to_local(point + normal * (4 * texel));  // Or it would shade itself.
  if (lifted.z >= 0) return 1;
  const Vec3d place = shadows_.project(lifted) + all(0.5);
  if (std::min(place.x, place.y) <= blur || std::max(place.x, place.y) >= Sun::map_size - blur) return 1;
  const auto seen = std::ranges::count_if(taps_, [&](const Spot& tap) {
    const std::size_t sample =
        shadows_.sample(static_cast<int>(place.x + blur * tap.x), static_cast<int>(place.y + blur * tap.y));
    return shadows_.depth(sample) > -lifted.z - texel;
  });
  return static_cast<double>(seen) / static_cast<double>(taps_.size());
}

}  // namespace throng::viewer
