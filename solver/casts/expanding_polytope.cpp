#include "solver/casts/expanding_polytope.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>

#include "core/tuning/sweeps.hpp"

namespace throng::detail {
namespace {

class ExpandingPolytope {
 public:
  ExpandingPolytope(FunctionRef<const Vec3d&, Vec3d&> support, double noise) : support_(support), noise_(noise) {}

  Clearance find_exit() {
    if (const std::optional<Vec3d> flat = begin()) return {0, *flat};
    Clearance best{unlimited, {0, 1, 0}};
    for (bool grown = true; grown;) {
      const Face nearest = *std::ranges::min_element(faces(), {}, &Face::offset);
      const Vec3d corner = furthest(nearest.normal);
      const double level = dot(nearest.normal, corner);
      if (level < best.distance) best = {level, nearest.normal};
      grown = best.distance > nearest.offset + noise_ && corner_count_ < corners_.size() && grow(corner);
    }
    return best;
  }

 private:
  using Edge = std::array<std::uint8_t, 2>;
  struct Face {
    Vec3d normal;
    double offset;
    std::array<std::uint8_t, 3> corners;  ///< Anticlockwise as seen from outside.
  };
  static constexpr std::size_t most_faces = 2 * std::size_t{tuning::most_polytope_corners};

  [[nodiscard]] std::span<Face> faces() { return std::span(faces_).first(face_count_); }

  [[nodiscard]] Vec3d furthest(const Vec3d& direction) const {
    Vec3d point;
    support_(direction, point);
    return point;
  }

  /// Adds the support point that lies furthest from the first corner along any of these axes, unless none is apart.
  bool add_widest(std::initializer_list<Vec3d> axes) {
    double widest = noise_;
    for (const Vec3d& axis : axes) {
      for (const Vec3d& way : {axis, -axis}) {
        const Vec3d point = furthest(way);
        if (const double width = dot(point - corners_[0], way); width > widest) {
          widest = width;
          corners_[corner_count_] = point;
        }
      }
    }
    corner_count_ += widest > noise_ ? 1 : 0;
    return widest > noise_;
  }

  /// Makes a tetrahedron, or returns a direction in which the set has no width.
  std::optional<Vec3d> begin() {
    corners_[corner_count_++] = furthest({0, 1, 0});
    if (!add_widest({{1, 0, 0}, {0, 1, 0}, {0, 0, 1}})) return Vec3d{0, -1, 0};
    const Vec3d line = clearance_of(corners_[1] - corners_[0]).normal;
    const Vec3d side = clearance_of(cross(line, abs(line.x) < 0.5 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0})).normal;
    if (!add_widest({side, cross(line, side)})) return side;
    const Vec3d normal = clearance_of(cross(line, corners_[2] - corners_[0])).normal;
    if (!add_widest({normal})) return normal;
    if (dot(normal, corners_[3] - corners_[0]) > 0) std::swap(corners_[1], corners_[2]);
    if (add_face(0, 1, 2) && add_face(1, 0, 3) && add_face(2, 1, 3) && add_face(0, 2, 3)) return std::nullopt;
    return normal;
  }

  bool add_face(std::uint8_t a, std::uint8_t b, std::uint8_t c) {
    const auto [area, normal] = clearance_of(cross(corners_[b] - corners_[a], corners_[c] - corners_[a]));
    if (area == 0 || face_count_ == most_faces) return false;
    faces_[face_count_++] = {normal, dot(normal, corners_[a]), {a, b, c}};
    return true;
  }

  /// Replaces the faces that see a new corner with a fan from their rim. Returns false if rounding has spoilt it.
  bool grow(const Vec3d& corner) {
    std::array<Edge, 3 * most_faces> rim;
    Edge* end = rim.data();
    for (std::size_t i = face_count_; i-- > 0;) {
      if (dot(faces_[i].normal, corner) <= faces_[i].offset + noise_) continue;
      const auto [a, b, c] = faces_[i].corners;
      for (const Edge& edge : {Edge{a, b}, Edge{b, c}, Edge{c, a}}) {
        if (Edge* twin = std::find(rim.data(), end, Edge{edge[1], edge[0]}); twin != end) {
          *twin = *--end;
        } else {
          *end++ = edge;
        }
      }
      faces_[i] = faces_[--face_count_];
    }
    const auto apex = static_cast<std::uint8_t>(corner_count_++);
    corners_[apex] = corner;
    return end != rim.data() &&
           std::all_of(rim.data(), end, [&](const Edge& edge) { return add_face(edge[0], edge[1], apex); });
  }

  FunctionRef<const Vec3d&, Vec3d&> support_;
  double noise_;
  std::size_t corner_count_ = 0, face_count_ = 0;
  std::array<Vec3d, tuning::most_polytope_corners> corners_;
  std::array<Face, most_faces> faces_;
};

}  // namespace

Clearance nearest_exit(FunctionRef<const Vec3d&, Vec3d&> support, double noise) {
  return ExpandingPolytope(support, noise).find_exit();
}

}  // namespace throng::detail
