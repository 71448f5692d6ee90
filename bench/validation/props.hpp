// Bodies and scenery for the everyday experiments, at their real sizes.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "bench/validation/lab.hpp"

namespace throng::validation {

inline constexpr Vec3d x_axis{1, 0, 0};
inline constexpr Vec3d y_axis{0, 1, 0};
inline constexpr Vec3d z_axis{0, 0, 1};

constexpr double degrees_in(double angle) { return angle * 180 / std::numbers::pi; }
constexpr double squared(double value) { return value * value; }

/// The same, with sleep on as it is by default.
Lab with_sleep(Lab lab);
/// Gravity and sleep, but no floor.
Lab open_air(const Surface& surface = {});

inline BodyDefinition box_at(const Vec3d& half, const Vec3d& position, MaterialId material = {}) {
  return {.shape = Box{half}, .position = position, .material = material};
}

inline BodyDefinition fixed(BodyDefinition body) {
  body.motion = Motion::fixed;
  return body;
}

/// Its axis is y.
Hull regular_prism(int sides, double radius, double half_length);

/// Ground over a square about the origin.
Mesh landscape(unsigned cells, double pitch, const std::function<double(double x, double z)>& height);
Mesh level_ground(double half);

/// Six static slabs around a cube that is centred on the origin.
std::vector<BodyDefinition> boxed_room(double half, double wall);
Mesh meshed_room(double half);

/// Scatters balls of this diameter through a box, none touching.
std::vector<BodyId> scatter_balls(World& world, const Vec3d& low, const Vec3d& high, double diameter,
                                  std::size_t count);

double mean_height(const Lab& lab, std::span<const BodyId> bodies);
/// The number that are outside a cube that is centred on the origin.
double count_outside(const Lab& lab, std::span<const BodyId> bodies, double half);

}  // namespace throng::validation
