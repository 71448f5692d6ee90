// What the kernels that collide with a mesh read and write. Unless a comment says otherwise, vectors are in the mesh's
// axes, and places are from the body's centre at the start of the step.
#pragma once

#include <cstdint>

#include "soa/hull_rows.hpp"

namespace throng::detail {

/// The triangles near one body. The fields are those of a `MeshLeaf`.
struct TriangleBlock {
  Array<Vec3<Pack>, 3> corners;
  Vec3<Pack> normal;
  Array<Pack, 3> folds;
  IndexPack triangles;
  Pack height;  ///< Of the body's centre, along the normal.
};

/// The parts of a point, segment, cube or hull in blocks, in its own axes. Spare lanes repeat the last.
struct CoreBlocks {
  const HullRows* rows;
  const Vec3<Pack>* vertices;
  const HullPlane<Pack>* planes;
  const EdgeLine<Pack>* edges;
};

/// A core that is grown by a radius, and how it moves over the mesh in a step.
struct MovingSolid {
  CoreBlocks core;
  Vec3f scale;  ///< Of the core. It is 1 for a hull.
  Vec3f half;   ///< Of a box that holds the core.
  Frame<float> axes;
  Vec3f travel, turn;
  float radius, size;
  float margin;    ///< A point counts if it comes this near.
  float swing;     ///< The most that turning moves a point.
  float sink;      ///< How far it is expected to sink into what holds it up, since its path ignores that.
  bool stretched;  ///< Whether the core is a unit cube, whose planes `scale` moves.
};

/// A vertex of the core.
template <class T>
struct MovingVertex {
  Vec3<T> at, travel;
};

/// A place where the body touches the mesh, or may during the step.
struct MeshPoint {
  Vec3f core;               ///< On the body's core.
  Vec3f point;              ///< On the mesh.
  Vec3f normal;             ///< Towards the body.
  float gap;                ///< At the start of the step.
  float closing;            ///< Over the step.
  Array<Vec3f, 3> outline;  ///< The corners of the mesh's triangle, or the ends of its ridge.
  std::uint32_t triangle;   ///< Its place in `Mesh::triangles()`. Of a ridge's two, either.
  bool on_face;
  bool supports;  ///< Whether its plane has all of the body in front, and its triangle behind.
};

/// A side of a triangle.
struct Ridge {
  Vec3f from, to;
  Vec3f wing;  ///< The triangle's other corner.
  std::uint32_t triangle;
};

}  // namespace throng::detail
