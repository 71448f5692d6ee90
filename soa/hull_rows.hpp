// A convex hull as kernels read it: in body axes, about its centre of mass.
#pragma once

#include <cstdint>

#include "soa/geometry.hpp"

namespace throng::detail {

inline constexpr int most_hull_vertices = 256;
inline constexpr int most_hull_faces = 2 * most_hull_vertices - 4;
inline constexpr int most_hull_edges = 3 * most_hull_vertices - 6;

/// Vertices and planes are padded to a multiple of this with copies of the last, so that kernels read whole groups.
inline constexpr int hull_row_group = 4;

template <class T>
struct HullVertex {
  Vec3<T> at;
  T unused;
};

/// The hull lies where dot(normal, x) <= offset.
template <class T>
struct HullPlane {
  Vec3<T> normal;  ///< Of unit length.
  T offset;
};

struct HullEdge {
  std::uint16_t from, to;     ///< Vertices.
  std::uint16_t left, right;  ///< Faces, as seen from outside.
};

template <class T>
struct EdgeLine {
  Vec3<T> start, direction;
  Vec3<T> left, right;  ///< The normals of its faces.

  /// A direction between the two normals.
  [[nodiscard]] Vec3<T> outward() const { return cross(direction, left - right); }

  /// The Gauss-map test: whether the turn from one face to the other passes a normal that is square to `other`.
  [[nodiscard]] auto turns_past(const Vec3<T>& other) const { return dot(other, left) * dot(other, right) <= T(0); }
};

struct HullRows : Geometry {
  int vertex_count = 0;
  int face_count = 0;
  int edge_count = 0;
  int broad_faces = 0;  ///< Faces come by falling area. So many have a tenth of the surface each, and can be floors.
  const HullVertex<float>* vertices = nullptr;
  const HullPlane<float>* planes = nullptr;    ///< One for each face.
  const std::uint16_t* face_starts = nullptr;  ///< Face f has `corners` from `face_starts[f]` to `face_starts[f + 1]`.
  const std::uint16_t* corners = nullptr;      ///< Vertices, anticlockwise as seen from outside.
  const HullEdge* edges = nullptr;             ///< Each once.
};

}  // namespace throng::detail
