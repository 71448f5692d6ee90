#include "bench/viewer/backdrop.hpp"

#include <iterator>

#include "solver/geometry/tessellation.hpp"

namespace throng::viewer {
namespace {

using geometry::clipped;

std::vector<Vec3d> square_on(const PlaneDefinition& plane, const Vec3d& near, double half) {
  const Vec3d centre = near - plane.normal * (dot(plane.normal, near) - plane.offset);
  const Vec3d u = rotate(y_onto(plane.normal), z_axis * half);
  const Vec3d v = cross(plane.normal, u);
  return {centre - u - v, centre + u - v, centre + u + v, centre - u + v};
}

/// The walls of a box in the axes of `frame`, facing inwards.
std::vector<PlaneDefinition> walls_of(const Aabb& box, const Quatd& frame) {
  std::vector<PlaneDefinition> walls;
  for (const Vec3d& axis : {x_axis, y_axis, z_axis}) {
    walls.push_back({rotate(frame, axis), dot(axis, box.low)});
    walls.push_back({rotate(frame, -axis), -dot(axis, box.high)});
  }
  return walls;
}

/// `box` is in the axes of `frame`.
std::vector<std::array<Vec3d, 2>> grid_under(const Aabb& box, const Quatd& frame) {
  const double spacing = grid_spacing(width_of(box));
  const int lines = static_cast<int>(width_of(box) / spacing) + 1;
  const double half = lines * spacing;
  const Vec3d centre{std::round(box.centre().x / spacing) * spacing, box.low.y - width_of(box) / 20,
                     std::round(box.centre().z / spacing) * spacing};
  std::vector<std::array<Vec3d, 2>> grid;
  for (int line = -lines; line <= lines; ++line) {
    for (const auto& [along, across] : {std::pair{x_axis, z_axis}, std::pair{z_axis, x_axis}}) {
      const Vec3d middle = centre + across * (line * spacing);
      grid.push_back({rotate(frame, middle - along * half), rotate(frame, middle + along * half)});
    }
  }
  return grid;
}

}  // namespace

std::vector<PlaneDefinition> periodic_sides(const World& world) {
  const auto& [x, y, z] = world.settings().periodic;
  std::vector<PlaneDefinition> sides;
  for (const auto& [ends, axis] : {std::pair{x, x_axis}, {y, y_axis}, {z, z_axis}}) {
    if (!ends) continue;
    sides.push_back({axis, ends->low});
    sides.push_back({-axis, -ends->high});
  }
  return sides;
}

Quatd upright(const World& world) {
  const Vec3d gravity = world.settings().gravity;
  return length(gravity) > 0 ? y_onto(-gravity) : Quatd{};
}

double grid_spacing(double width) { return std::pow(10, std::floor(std::log10(width / 4))); }

Backdrop Backdrop::of(const World& world, const Aabb& extent) {
  const Quatd frame = upright(world);
  const Vec3d up = rotate(frame, y_axis);
  std::vector<PlaneDefinition> planes;
  for (const PlaneId id : world.planes()) planes.push_back(world.plane(id));

  // The floor is the flattest plane that is no steeper than 60 degrees, and of several such the highest.
  Backdrop backdrop;
  const auto floor = std::ranges::max_element(
      planes, {}, [&](const PlaneDefinition& plane) { return std::pair(dot(plane.normal, up), plane.offset); });
  if (floor != planes.end() && dot(floor->normal, up) > 0.5) backdrop.floor = *floor;

  // Walls are looked for well to the sides and below, but they end just above the scene.
  const Aabb scene = placed(extent, conjugate(frame));
  Aabb room = scene.grown(2 * width_of(scene));
  room.high.y = scene.high.y + width_of(scene) / 20;
  std::vector<PlaneDefinition> limits = walls_of(room, frame);
  std::ranges::copy(periodic_sides(world), std::back_inserter(limits));
  for (const PlaneDefinition& plane : planes) {
    if (backdrop.floor && &plane == &*floor) continue;
    std::vector<Vec3d> pane = square_on(plane, extent.centre(), 2 * radius_of(room));
    for (const PlaneDefinition& limit : limits) pane = clipped(pane, limit);
    const bool endless_wall = !backdrop.floor && std::abs(dot(plane.normal, up)) < 0.01;
    if (endless_wall) pane = clipped(pane, {up, scene.low.y - width_of(scene) / 20});
    for (const PlaneDefinition& other : planes) {
      if (other.normal != plane.normal || other.offset != plane.offset) pane = clipped(pane, other);
    }
    if (pane.size() >= 3) backdrop.panes.push_back(pane);
  }
  if (!backdrop.floor) backdrop.grid = grid_under(scene, frame);
  return backdrop;
}

Model Backdrop::pane_model() const {
  Triangles surface;
  for (const std::vector<Vec3d>& pane : panes) geometry::append_fan(surface, pane);
  return panes.empty() ? Model{} : model_of(surface);
}

}  // namespace throng::viewer
