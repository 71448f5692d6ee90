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
inline constexpr Array<HullVertex<float>, 8> cube_vertices{{{{-1, -1, -1}, 0},
                                                            {{1, -1, -1}, 0},
                                                            {{-1, 1, -1}, 0},
                                                            {{1, 1, -1}, 0},
                                                            {{-1, -1, 1}, 0},
                                                            {{1, -1, 1}, 0},
                                                            {{-1, 1, 1}, 0},
                                                            {{1, 1, 1}, 0}}};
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
inline constexpr Array<HullEdge, 12> cube_edges{{{0, 4, 0, 2},
                                                 {4, 6, 0, 5},
                                                 {6, 2, 0, 3},
                                                 {2, 0, 0, 4},
                                                 {1, 3, 1, 4},
                                                 {3, 7, 1, 3},
                                                 {7, 5, 1, 5},
                                                 {5, 1, 1, 2},
                                                 {0, 1, 2, 4},
                                                 {5, 4, 2, 5},
                                                 {6, 7, 3, 5},
                                                 {3, 2, 3, 4}}};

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

}  // namespace throng::detail
