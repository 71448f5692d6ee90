#include "bench/validation/props.hpp"

#include <algorithm>

#include <throng/fill.hpp>

namespace throng::validation {

Lab with_sleep(Lab lab) {
  lab.set(&WorldSettings::sleep, true);
  return lab;
}

Lab open_air(const Surface& surface) {
  Lab lab = with_sleep(Lab::space(surface));
  lab.set(&WorldSettings::gravity, {0, -g, 0});
  return lab;
}

Hull regular_prism(int sides, double radius, double half_length) {
  Triangles surface;
  const auto count = static_cast<std::uint32_t>(sides);
  for (std::uint32_t side = 0; side < count; ++side) {
    const double angle = 2 * std::numbers::pi * side / sides;
    for (const double y : {-half_length, half_length}) {
      surface.vertices.push_back({radius * std::cos(angle), y, radius * std::sin(angle)});
    }
    const std::uint32_t here = 2 * side;
    const std::uint32_t next = 2 * ((side + 1) % count);
    surface.indices.push_back({here, here + 1, next});
    surface.indices.push_back({next, here + 1, next + 1});
    if (here == 0 || next == 0) continue;
    surface.indices.push_back({0, here, next});
    surface.indices.push_back({1, next + 1, here + 1});
  }
  return Hull(surface);
}

Mesh landscape(unsigned cells, double pitch, const std::function<double(double x, double z)>& height) {
  Triangles ground;
  for (std::uint32_t row = 0; row <= cells; ++row) {
    for (std::uint32_t column = 0; column <= cells; ++column) {
      const double x = (row - cells / 2.0) * pitch;
      const double z = (column - cells / 2.0) * pitch;
      ground.vertices.push_back({x, height(x, z), z});
      if (row == cells || column == cells) continue;
      const std::uint32_t here = row * (cells + 1) + column;
      const std::uint32_t across = here + cells + 2;
      ground.indices.push_back({here, here + 1, across});
      ground.indices.push_back({here, across, across - 1});
    }
  }
  return Mesh(ground);
}

Mesh level_ground(double half) {
  return landscape(1, 2 * half, [](double /*x*/, double /*z*/) { return 0.0; });
}

std::vector<BodyDefinition> boxed_room(double half, double wall) {
  std::vector<BodyDefinition> walls;
  for (const Vec3d& axis : {x_axis, y_axis, z_axis}) {
    const Vec3d extents = (Vec3d{1, 1, 1} - axis) * (half + wall) + axis * (wall / 2);
    for (const double side : {-1, 1}) walls.push_back(fixed(box_at(extents, axis * (side * (half + wall / 2)))));
  }
  return walls;
}

Mesh meshed_room(double half) {
  Triangles room;
  for (const Vec3d& normal : {x_axis, y_axis, z_axis, -x_axis, -y_axis, -z_axis}) {
    const Vec3d u{normal.y, normal.z, normal.x};
    const Vec3d v = cross(normal, u);
    const auto first = static_cast<std::uint32_t>(room.vertices.size());
    for (const Vec3d& corner : {u + v, v - u, -u - v, u - v}) room.vertices.push_back((normal + corner) * half);
    room.indices.push_back({first, first + 1, first + 2});
    room.indices.push_back({first, first + 2, first + 3});
  }
  return Mesh(room);
}

std::vector<BodyId> scatter_balls(World& world, const Vec3d& low, const Vec3d& high, double diameter,
                                  std::size_t count) {
  return fill(world, {.region = Field::box((high - low) / 2).moved((high + low) / 2),
                      .body = {.shape = Sphere{diameter / 2}},
                      .count = count});
}

double mean_height(const Lab& lab, std::span<const BodyId> bodies) {
  double sum = 0;
  for (const BodyId body : bodies) sum += lab.position(body).y;
  return sum / static_cast<double>(bodies.size());
}

double count_outside(const Lab& lab, std::span<const BodyId> bodies, double half) {
  return static_cast<double>(std::ranges::count_if(bodies, [&](BodyId body) {
    const auto [x, y, z] = lab.position(body);
    return std::max({std::abs(x), std::abs(y), std::abs(z)}) > half;
  }));
}

}  // namespace throng::validation
