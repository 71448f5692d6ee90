// All that a mesh owns.
#pragma once

#include <throng/mesh.hpp>

#include "soa/bvh.hpp"
#include "soa/column.hpp"
#include "solver/shapes/child_materials.hpp"

namespace throng::detail {

struct MeshData : ParentGeometry {
  Triangles surface;
  bool closed = false;
  Column<MeshLeaf> leaves;
  Bvh tree;  ///< Over the leaves.
  Column<BvhNode> node_memory;
};

/// Makes a mesh from a surface that has been mended already. Mending it again could change it.
std::shared_ptr<const Geometry> remake_mesh(Triangles surface, bool closed, std::vector<OwnMaterial> materials);

inline const MeshData& data_of(const Mesh& mesh) { return static_cast<const MeshData&>(geometry_of(mesh)); }

}  // namespace throng::detail
