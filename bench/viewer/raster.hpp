// A depth buffer behind a lens, and which of its samples each shape covers. Shapes are met by the ray through each
// sample, so none has to be clipped.
#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

#include "bench/viewer/picture.hpp"
#include "bench/viewer/screen.hpp"

namespace throng::viewer {

/// It looks along its -z.
struct Lens {
  Quatd orientation{};
  Vec3d place{};
  double slope = 1;  ///< The tangent of half the vertical field of view.
  double near = 0;   ///< m. Nothing at a lesser depth is seen.
};

/// An instance in the axes of a lens.
struct Posed {
  Vec3d centre;
  detail::Frame<double> axes;
  Vec3d half;
  double radius = 0;
};

/// Where the ray of a sample meets a surface, in the axes of the lens.
struct Fragment {
  std::size_t sample = 0;
  Vec3d point;
  Vec3d normal;  ///< Of any length
};

/// Tracing a shape calls `visit` for those of its fragments that are nearer than what has been kept.
class Raster {
 public:
  static constexpr float nothing = std::numeric_limits<float>::infinity();

  Raster(Size size, const Lens& lens)
      : size_(size),
        lens_(lens),
        pitch_(2 * lens.slope / size.height),
        depths_(static_cast<std::size_t>(size.width) * static_cast<std::size_t>(size.height), nothing) {}

  [[nodiscard]] Size size() const { return size_; }
  /// The distance between samples, at a depth of 1.
  [[nodiscard]] double pitch() const { return pitch_; }
  [[nodiscard]] std::size_t samples() const { return depths_.size(); }
  [[nodiscard]] std::size_t sample(int column, int row) const {
    return static_cast<std::size_t>(row) * static_cast<std::size_t>(size_.width) + static_cast<std::size_t>(column);
  }
  [[nodiscard]] double depth(std::size_t sample) const { return depths_[sample]; }
  void keep(const Fragment& fragment) { depths_[fragment.sample] = static_cast<float>(-fragment.point.z); }

  /// Scaled to a depth of 1. Rows count from the top.
  [[nodiscard]] Vec3d ray(int column, int row) const {
    return {(column - middle(size_.width)) * pitch_, (middle(size_.height) - row) * pitch_, -1};
  }
  /// The column and the row of a point, and 1 over its depth. All three are linear along a line in the picture.
  [[nodiscard]] Vec3d project(const Vec3d& point) const {
    const double scale = -1 / (point.z * pitch_);
    return {middle(size_.width) + point.x * scale, middle(size_.height) - point.y * scale, scale * pitch_};
  }

  [[nodiscard]] Vec3d to_lens(const Vec3f& point) const {
    return rotate(conjugate(lens_.orientation), cast<double>(point) - lens_.place);
  }
  [[nodiscard]] detail::Frame<double> to_lens(const Quatf& orientation) const {
    return detail::frame_of(conjugate(lens_.orientation) * cast<double>(orientation));
  }
  [[nodiscard]] Posed pose(const Instance& instance) const {
    return {to_lens(instance.position), to_lens(instance.orientation), cast<double>(instance.half), instance.radius};
  }

  /// A capsule, or a ball if it has no length.
  template <class Visit>
  void trace_round(const Posed& shape, Visit visit) const {
    const Vec3d& axis = shape.axes.y;
    const auto across = [&](const Vec3d& v) { return v - axis * dot(v, axis); };
    const Vec3d half = detail::abs(axis) * shape.half.y + all(shape.radius);
    const Rectangle area = rectangle_around({shape.centre - half, shape.centre + half});
    for (int row = area.top; row < area.bottom; ++row) {
      for (int column = area.left; column < area.right; ++column) {
        if (depth(sample(column, row)) < -shape.centre.z - half.z) continue;
        const Vec3d way = ray(column, row);
        Vec3d centre = shape.centre;
        if (shape.half.y > 0) {
          // A ray enters a capsule by the ball that is nearest to where it enters the endless cylinder.
          const double entry = depth_of_ball(across(way), across(centre), shape.radius);
          if (entry == unlimited) continue;
          centre += axis * std::clamp(dot(way * entry - centre, axis), -shape.half.y, shape.half.y);
        }
        const double entry = depth_of_ball(way, centre, shape.radius);
        if (shows(column, row, entry)) visit(Fragment{sample(column, row), way * entry, way * entry - centre});
      }
    }
  }

  /// With `cull`, triangles that face away are left out, which opens a container to view.
  template <class Visit>
  void trace_model(const Model& model, const Posed& shape, bool cull, Visit visit) {
    corners_.clear();
    for (const Vertex& vertex : model.vertices) {
      const Vec3d normal = cast<double>(vertex.normal);
      const Vec3d local = detail::times(cast<double>(vertex.position), shape.half) + normal * shape.radius;
      corners_.push_back({shape.centre + shape.axes.to_world(local), shape.axes.to_world(normal)});
    }
    for (const auto& [a, b, c] : model.triangles) {
      const Vec3d normal = cross(corners_[b].point - corners_[a].point, corners_[c].point - corners_[a].point);
      const double offset = dot(normal, corners_[a].point);
      if (offset < 0) trace_triangle({corners_[a], corners_[b], corners_[c]}, normal, visit);
      if (offset > 0 && !cull) trace_triangle({corners_[a], corners_[c], corners_[b]}, -normal, visit);
    }
  }

  /// Calls `visit(sample, depth, distance)` for all samples within `radius` of a line, hidden or not. Both the radius
  /// and the distance are in samples.
  template <class Visit>
  void trace_line(Vec3d from, Vec3d to, double radius, Visit visit) const {
    if (from.z > to.z) std::swap(from, to);
    if (-from.z <= lens_.near) return;
    if (-to.z < lens_.near) to = from + (to - from) * ((-lens_.near - from.z) / (to.z - from.z));
    const Vec3d start = project(from);
    const Vec3d line = project(to) - start;
    const auto along = [&](double share) { return start + line * std::clamp(share, 0.0, 1.0); };
    const int bottom = first_from(start.y + std::max(line.y, 0.0) + radius, size_.height);
    for (int row = first_from(start.y + std::min(line.y, 0.0) - radius, size_.height); row < bottom; ++row) {
      const double first = along(line.y == 0 ? 0 : (row - radius - start.y) / line.y).x;
      const double last = along(line.y == 0 ? 1 : (row + radius - start.y) / line.y).x;
      const int right = first_from(std::max(first, last) + radius, size_.width);
      for (int column = first_from(std::min(first, last) - radius, size_.width); column < right; ++column) {
        const Vec3d nearest = along(((column - start.x) * line.x + (row - start.y) * line.y) /
                                    (line.x * line.x + line.y * line.y + 1e-6));
        const double distance = length(Vec3d{column - nearest.x, row - nearest.y, 0});
        if (distance < radius) visit(sample(column, row), 1 / nearest.z, distance);
      }
    }
  }

 private:
  struct Corner {
    Vec3d point, normal;
  };
  /// `right` and `bottom` are just outside it.
  struct Rectangle {
    int left = 0, right = 0, top = 0, bottom = 0;
  };

  static double middle(int count) { return 0.5 * (count - 1); }

  /// The first of `count` columns or rows that is not before `place`, or else `count`.
  static int first_from(double place, int count) {
    if (place >= count) return count;
    return place > 0 ? count - static_cast<int>(count - place) : 0;
  }

  /// `unlimited` for a miss.
  static double depth_of_ball(const Vec3d& way, const Vec3d& centre, double radius) {
    const Vec3d miss = cross(way, centre);
    const double inside = radius * radius * dot(way, way) - dot(miss, miss);
    return inside > 0 ? (dot(way, centre) - std::sqrt(inside)) / dot(way, way) : unlimited;
  }

  [[nodiscard]] bool shows(int column, int row, double entry) const {
    return entry > lens_.near && entry < depth(sample(column, row));
  }

  [[nodiscard]] Rectangle rectangle_around(const Aabb& box) const {
    if (-box.low.z <= lens_.near) return {};
    const double front = 1 / (std::max(-box.high.z, lens_.near) * pitch_);
    const double back = 1 / (-box.low.z * pitch_);
    const Vec3d low = detail::min(box.low * front, box.low * back);
    const Vec3d high = detail::max(box.high * front, box.high * back);
    const auto [width, height] = size_;
    return {first_from(middle(width) + low.x, width), first_from(middle(width) + high.x, width),
            first_from(middle(height) - high.y, height), first_from(middle(height) - low.y, height)};
  }

  /// The corners are anticlockwise as the lens sees them.
  template <class Visit>
  void trace_triangle(const std::array<Corner, 3>& corners, const Vec3d& flat, Visit visit) const {
    const auto& [a, b, c] = corners;
    Aabb box;
    for (const Corner& corner : corners) box.include(corner.point);
    const Rectangle area = rectangle_around(box);
    if (area.left == area.right) return;

    // A ray is inside if its product with each of these is positive, and the products weigh the opposite corners. Two
    // triangles get opposite bits for the edge that they share, so each sample belongs to just one.
    const std::array sides{cross(c.point, b.point), cross(a.point, c.point), cross(b.point, a.point)};
    for (int row = area.top; row < area.bottom; ++row) {
      int left = area.left;
      int right = area.right;
      for (const Vec3d& side : sides) {
        const double at_left = dot(side, ray(0, row));
        if (side.x > 0) left = std::max(left, first_from(-at_left / (side.x * pitch_), size_.width));
        if (side.x < 0) right = std::min(right, first_from(-at_left / (side.x * pitch_), size_.width));
        if (side.x == 0 && at_left < 0) right = 0;
      }
      for (int column = left; column < right; ++column) {
        const Vec3d way = ray(column, row);
        const double entry = dot(flat, a.point) / dot(flat, way);
        if (!shows(column, row, entry)) continue;
        const Vec3d smooth =
            a.normal * dot(sides[0], way) + b.normal * dot(sides[1], way) + c.normal * dot(sides[2], way);
        visit(Fragment{sample(column, row), way * entry, smooth == Vec3d{} ? flat : smooth});
      }
    }
  }

  Size size_;
  Lens lens_;
  double pitch_;
  std::vector<float> depths_;
  std::vector<Corner> corners_;
};

}  // namespace throng::viewer
