// Grows a hull one vertex at a time, always by the point that lies farthest outside. So it can stop at a number of
// vertices, and it passes over points that stand out of a face only by the rounding in a file. Qhull joins the chosen
// vertices up. It does not choose them, since its choice among equals depends on how it was compiled.
#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <vector>

#include <fmt/format.h>

#include <throng/geometry.hpp>

#include "core/algebra.hpp"
#include "core/tuning/geometry.hpp"
#include "solver/geometry/cube_root.hpp"
#include "solver/geometry/qhull.hpp"
#include "solver/shapes/hull_surface.hpp"
#include "solver/shapes/mass.hpp"

namespace throng {
namespace {

using detail::length;
using detail::refuse_hull;
using geometry::Corners;
namespace tuning = detail::tuning;

Vec3d unit(const Vec3d& v) { return v / length(v); }

/// The points without repeats. They are sorted, so that the order in which they came does not matter.
std::vector<Vec3d> distinct(std::span<const Vec3d> points) {
  std::vector<Vec3d> sorted;
  for (const Vec3d& point : points) {
    if (!std::isfinite(point.x + point.y + point.z)) refuse_hull(fmt::format("point {} must be finite", sorted.size()));
    sorted.push_back(point);
  }
  std::ranges::sort(sorted, {}, [](const Vec3d& p) { return std::tie(p.x, p.y, p.z); });
  sorted.erase(std::ranges::unique(sorted).begin(), sorted.end());
  if (sorted.size() < 4) refuse_hull(fmt::format("a hull needs at least 4 different points, not {}", sorted.size()));
  return sorted;
}

/// The points moved to the origin, and scaled to be 1 across.
std::vector<Vec3d> normalised(std::vector<Vec3d> points) {
  const Vec3d origin = points.front();
  double extent = 0;
  for (Vec3d& point : points) {
    point -= origin;
    extent = std::max({extent, std::abs(point.x), std::abs(point.y), std::abs(point.z)});
  }
  if (!std::isfinite(extent)) refuse_hull("the points lie too far apart");
  for (Vec3d& point : points) point = point / extent;
  return points;
}

/// The point that lies farthest above a face.
struct Peak {
  std::uint32_t point = 0;
  double height = 0;

  [[nodiscard]] bool stands_out() const { return height > 2 * tuning::hull_point_rounding; }
};

class IncrementalHull {
 public:
  explicit IncrementalHull(std::vector<Vec3d> points) : points_(std::move(points)) {
    choose_tetrahedron();
    rebuild();
  }

  [[nodiscard]] std::size_t size() const { return chosen_.size(); }
  [[nodiscard]] bool is_complete() const { return !next_.stands_out(); }

  /// `points` are those that the hull was made from, in the coordinates that the surface is to have.
  [[nodiscard]] Triangles surface(std::span<const Vec3d> points) const { return {vertices(points), surface_}; }

  void grow() {
    chosen_.push_back(next_.point);
    rebuild();
  }

  void grow_on_all_faces() {
    for (const Corners& corners : surface_) {
      const Peak& peak = peaks_.at(corners);
      if (peak.stands_out() && std::ranges::count(chosen_, peak.point) == 0) chosen_.push_back(peak.point);
    }
    rebuild();
  }

 private:
  [[nodiscard]] std::vector<Vec3d> vertices(std::span<const Vec3d> points) const {
    std::vector<Vec3d> vertices;
    vertices.reserve(size());
    for (const std::uint32_t point : chosen_) vertices.push_back(points[point]);
    return vertices;
  }

  /// The highest point. Of several that are level, it takes the farthest from `base`, which is a corner of the hull.
  template <class Height>
  [[nodiscard]] Peak highest(const Vec3d& base, Height height_of) const {
    Peak peak;
    for (const Vec3d& point : points_) peak.height = std::max(peak.height, height_of(point - base));
    double farthest = -1;
    for (std::uint32_t i = 0; i < points_.size(); ++i) {
      const Vec3d offset = points_[i] - base;
      if (height_of(offset) < peak.height - tuning::hull_point_rounding || dot(offset, offset) <= farthest) continue;
      farthest = dot(offset, offset);
      peak.point = i;
    }
    return peak;
  }

  void choose_tetrahedron() {
    const Peak first = highest(points_.front(), length<double>);
    const Vec3d base = points_[first.point];
    const Peak second = highest(base, length<double>);
    const Vec3d axis = unit(points_[second.point] - base);
    const Peak third = highest(base, [&](const Vec3d& offset) { return length(cross(offset, axis)); });
    if (third.height < tuning::hull_least_thickness) refuse_hull("the points lie on a line, so they enclose no volume");
    const Vec3d normal = unit(cross(axis, points_[third.point] - base));
    const Peak fourth = highest(base, [&](const Vec3d& offset) { return std::abs(dot(offset, normal)); });
    if (fourth.height < tuning::hull_least_thickness)
      refuse_hull("the points are flat: they lie in a plane, so they enclose no volume");
    chosen_ = {first.point, second.point, third.point, fourth.point};
  }

  /// Makes the surface of the chosen points, and finds the next one.
  void rebuild() {
    surface_ = geometry::hull_surface(vertices(points_));
    next_ = {};
    for (const Corners& corners : surface_) {
      const auto [entry, is_new] = peaks_.try_emplace(corners);
      if (is_new) {
        const Vec3d& base = points_[chosen_[corners[0]]];
        const Vec3d normal = unit(cross(points_[chosen_[corners[1]]] - base, points_[chosen_[corners[2]]] - base));
        entry->second = highest(base, [&](const Vec3d& offset) { return dot(offset, normal); });
      }
      if (entry->second.height > next_.height) next_ = entry->second;
    }
  }

  std::vector<Vec3d> points_;
  std::vector<std::uint32_t> chosen_;
  std::vector<Corners> surface_;
  std::map<Corners, Peak> peaks_;  ///< Over each triangle that has been part of the surface.
  Peak next_;
};

void match_volume_and_centre(const Triangles& whole, Triangles& simple) {
  const MassProperties wanted = detail::enclosed_mass(whole);
  const MassProperties found = detail::enclosed_mass(simple);
  const double scale = geometry::cube_root(wanted.volume / found.volume);
  for (Vec3d& vertex : simple.vertices) vertex = wanted.centre + (vertex - found.centre) * scale;
}

}  // namespace

Hull convex_hull(std::span<const Vec3d> points, std::size_t max_vertices) {
  if (max_vertices < 4 || max_vertices > Hull::max_vertices) {
    refuse_hull(fmt::format("max_vertices must be from 4 to {}, not {}", Hull::max_vertices, max_vertices));
  }
  const std::vector<Vec3d> sorted = distinct(points);
  IncrementalHull hull(normalised(sorted));
  while (!hull.is_complete() && hull.size() < max_vertices) hull.grow();
  Triangles surface = hull.surface(sorted);
  if (!hull.is_complete()) {
    while (!hull.is_complete() && hull.size() < tuning::hull_vertices_for_volume) hull.grow_on_all_faces();
    match_volume_and_centre(hull.surface(sorted), surface);
  }
  return Hull(surface);
}

}  // namespace throng
