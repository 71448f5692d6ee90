// A point, a segment and a cube, which a body's half extents stretch into the core of a sphere, a capsule or a box.
#pragma once

#include <cstdint>

#include "soa/hull_rows.hpp"

namespace throng::detail {

inline constexpr Array<HullVertex<float>, 4> segment_vertices{
    {{{0, -1, 0}, 0}, {{0, 1, 0}, 0}, {{0, 1, 0}, 0}, {{0, 1, 0}, 0}}};
inline constexpr HullPlane<float> no_plane{};
inline constexpr HullEdge segment_edge{0, 1, 0, 0};

// Bits 0, 1 and 2 of a vertex's index are its signs along x, y and z.
inline constexpr Array<HullVertex<float>, 8> cube_vertices = [] {
  const auto sign = [](int bit) { return bit == 0 ? -1.0F : 1.0F; };
  Array<HullVertex<float>, 8> vertices{};
  for (int i = 0; i < 8; ++i) vertices[i].at = {sign(i & 1), sign(i & 2), sign(i & 4)};
  return vertices;
}();
inline constexpr Array<HullPlane<float>, 8> cube_planes{{{{-1, 0, 0}, 1},
                                                         {{1, 0, 0}, 1},
                                                         {{0, -1, 0}, 1},
                                                         {{0, 1, 0}, 1},
                                                         {{0, 0, -1}, 1},
                                                         {{0, 0, 1}, 1},
                                                         {{0, 0, 1}, 1},
                                                         {{0, 0, 1}, 1}}};
inline constexpr Array<std::uint16_t, 7> cube_face_starts{{0, 4, 8, 12, 16, 20, 24}};
inline constexpr Array<std::uint16_t, 24> cube_corners{
    {0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4, 2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6}};

/// Each edge once, in the order in which the faces first run along it.
inline constexpr Array<HullEdge, 12> cube_edges = [] {
  const auto next = [](int side) { return cube_corners[side / 4 * 4 + (side + 1) % 4]; };
  const auto face = [](int side) { return static_cast<std::uint16_t>(side / 4); };
  Array<HullEdge, 12> edges{};
  for (int count = 0, side = 0; side < 24; ++side) {
    for (int twin = side + 1; twin < 24; ++twin) {
      if (cube_corners[twin] != next(side) || next(twin) != cube_corners[side]) continue;
      edges[count++] = {cube_corners[side], next(side), face(side), face(twin)};
    }
  }
  return edges;
}();

inline constexpr HullRows unit_point{{}, 1, 0, 0, 0, segment_vertices.begin(), &no_plane};
inline constexpr HullRows unit_segment{{},           2, 0, 1, 0, segment_vertices.begin(), &no_plane, nullptr, nullptr,
                                       &segment_edge};
inline constexpr HullRows unit_cube{{},
                                    8,
                                    6,
                                    12,
                                    6,
                                    cube_vertices.begin(),
                                    cube_planes.begin(),
                                    cube_face_starts.begin(),
                                    cube_corners.begin(),
                                    cube_edges.begin()};

/// By the kind of shape.
inline constexpr Array<const HullRows*, 3> unit_cores{{&unit_point, &unit_segment, &unit_cube}};

}  // namespace throng::detail
