#include "bench/viewer/outlines.hpp"

#include <throng/geometry.hpp>

#include "solver/bodies/periodic_cell.hpp"
#include "solver/io/recording/regions.hpp"

namespace throng::viewer {
namespace {

using io::recording::box_around;
using Segments = std::vector<std::array<Vec3d, 2>>;

Segments edges_of(const Aabb& box) {
  Segments edges;
  for (unsigned corner = 0; corner < 8; ++corner) {
    for (const unsigned axis_bit : {1U, 2U, 4U}) {
      if ((corner & axis_bit) == 0) edges.push_back({box.corner(corner), box.corner(corner | axis_bit)});
    }
  }
  return edges;
}

/// Adds the curves in which `surface` crosses a level along one axis.
void add_section(Segments& lines, const Triangles& surface, double Vec3d::* axis, double level) {
  for (const auto& triangle : surface.indices) {
    std::vector<Vec3d> crossings;
    for (std::size_t i = 0; i < 3; ++i) {
      const Vec3d& from = surface.vertices[triangle[i]];
      const Vec3d& to = surface.vertices[triangle[(i + 1) % 3]];
      if ((from.*axis < level) == (to.*axis < level)) continue;
      crossings.push_back(from + (to - from) * ((level - from.*axis) / (to.*axis - from.*axis)));
    }
    if (crossings.size() == 2) lines.push_back({crossings[0], crossings[1]});
  }
}

/// Through the middle and just inside both ends, along each axis.
Segments sections_of(const Triangles& surface) {
  Aabb box;
  for (const Vec3d& vertex : surface.vertices) box.include(vertex);
  Segments lines;
  for (const auto axis : detail::each_axis) {
    if (box.size().*axis < width_of(box) / 1000) continue;
    for (const double share : {0.01, 0.5, 0.99})
      add_section(lines, surface, axis, box.low.*axis + share * box.size().*axis);
  }
  return lines;
}

bool fills(const Field& region, const Aabb& box) {
  const double rounding = width_of(box) / 1000;
  for (unsigned corner = 0; corner < 8; ++corner) {
    if (region.distance(box.corner(corner)) > rounding) return false;
  }
  return region.distance(box.centre()) < rounding;
}

Segments outline_of(const Field& region, const Aabb& window) {
  const Aabb box = box_around(region).intersection(window);
  if (box.empty()) return {};
  if (fills(region, box)) return edges_of(box);
  return sections_of(triangulate(region, {.cells = 32, .low = window.low, .high = window.high}));
}

}  // namespace

std::vector<Outline> outlines_of(const World& world, const Aabb& extent) {
  std::vector<Outline> outlines;
  if (const Periodic& sides = world.settings().periodic; sides != Periodic{}) {
    outlines.push_back({edges_of(io::recording::with_periodic_ends(extent, sides)), cell_colour});
  }
  const Aabb window = extent.grown(width_of(extent) / 10);
  for (const Feed& feed : world.feeds()) {
    outlines.push_back({outline_of(feed.bodies.region, window), feed_colour, feed.during});
  }
  for (const Outlet& outlet : world.outlets()) {
    outlines.push_back({outline_of(outlet.region, window), outlet_colour, outlet.during});
  }
  return outlines;
}

Aabb reaching_outlets(const World& world, const Aabb& extent) {
  Aabb reaching = extent;
  for (const Outlet& outlet : world.outlets()) {
    const Vec3d centre = extent.centre();
    const double distance = outlet.region.distance(centre);
    if (distance > 0 && distance < 10 * width_of(extent)) {
      reaching.include(centre - outlet.region.gradient(centre) * distance);
    }
  }
  return reaching;
}

}  // namespace throng::viewer
