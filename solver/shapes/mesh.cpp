#include "solver/shapes/mesh.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/assert.hpp"
#include "core/float_mode.hpp"
#include "soa/lane_access.hpp"
#include "solver/shapes/bvh_builder.hpp"
#include "solver/shapes/mass.hpp"
#include "solver/shapes/mesh_repair.hpp"
#include "solver/shapes/shape_summary.hpp"

namespace throng {
namespace detail {
namespace {

void check(const Triangles& surface) {
  if (surface.indices.size() > Mesh::max_triangles || surface.vertices.size() > 3 * Mesh::max_triangles) {
    Subject("mesh").fail(fmt::format("it is past the limit of {} triangles", Mesh::max_triangles));
  }
  for (std::size_t i = 0; i < surface.vertices.size(); ++i) {
    Subject("mesh vertex", i).in_range("position", surface.vertices[i], -greatest_size, greatest_size);
  }
  for (std::size_t i = 0; i < surface.indices.size(); ++i) {
    const std::uint32_t highest = std::ranges::max(surface.indices[i]);
    if (highest < surface.vertices.size()) continue;
    Subject("mesh triangle", i).fail(fmt::format("index {} is past the {} vertices", highest, surface.vertices.size()));
  }
}

/// A triangle that floats would round to a line has no normal to trust. Its neighbours' edges stand in for it.
std::vector<BvhItem> solid_triangles(const Triangles& surface) {
  std::vector<BvhItem> boxes;
  for (std::uint32_t triangle = 0; triangle < surface.indices.size(); ++triangle) {
    const auto [a, b, c] = corners_of(surface, triangle);
    const Aabb<double> box{min(a, min(b, c)), max(a, max(b, c))};
    const double extent = largest(box.size());
    if (extent > tuning::least_triangle_extent &&
        length(cross(b - a, c - a)) > tuning::least_triangle_aspect * extent * extent) {
      boxes.push_back({box, triangle});
    }
  }
  return boxes;
}

MeshLeaf make_leaf(const Triangles& surface, std::span<const BvhItem> triangles) {
  THRONG_ASSERT(!triangles.empty() && triangles.size() <= block_size);
  MeshLeaf leaf{};
  // Rounding costs least where the detail is finest.
  const auto extent = [](const BvhItem& item) { return largest(item.box.size()); };
  leaf.origin = std::ranges::min_element(triangles, {}, extent)->box.centre();
  leaf.count = static_cast<int>(triangles.size());
  for (int lane = 0; lane < block_size; ++lane) {
    leaf.triangles[lane] = triangles[static_cast<std::size_t>(std::min(lane, leaf.count - 1))].number;
    const std::array<Vec3d, 3> corners = corners_of(surface, leaf.triangles[lane]);
    for (int i = 0; const Vec3d& corner : corners) set(leaf.corners[i++], lane, cast<float>(corner - leaf.origin));
    const Vec3d area = cross(corners[1] - corners[0], corners[2] - corners[0]);
    set(leaf.normal, lane, cast<float>(area / length(area)));
  }
  return leaf;
}

void build_tree(MeshData& mesh) {
  std::vector<BvhItem> triangles = solid_triangles(mesh.surface);
  if (triangles.empty()) Subject("mesh").fail("it has no triangle with an area");
  group_neighbours(triangles, block_size);
  std::vector<BvhItem> leaves;
  mesh.leaves.reserve(blocks_for(triangles.size()));
  for (std::size_t first = 0; first < triangles.size(); first += block_size) {
    const auto own = std::span(triangles).subspan(first, std::min<std::size_t>(block_size, triangles.size() - first));
    leaves.push_back({enclosing(own), static_cast<std::uint32_t>(mesh.leaves.size())});
    mesh.leaves.push_back(make_leaf(mesh.surface, own));
  }
  mesh.tree = build_bvh(leaves, mesh.node_memory);
  const Aabb<double> all = enclosing(leaves);
  mesh.half = cast<float>(max(abs(all.low), abs(all.high)) * (1 + tuning::bvh_rounding));
  mesh.reach = length(mesh.half);
}

std::shared_ptr<const Geometry> make_mesh(const Triangles& surface) {
  const StandardFloatMode mode;
  check(surface);
  auto [mended, closed] = mend(surface);
  return remake_mesh(std::move(mended), closed);
}

}  // namespace

std::shared_ptr<const Geometry> remake_mesh(Triangles surface, bool closed) {
  check(surface);
  auto mesh = std::make_shared<MeshData>();
  mesh->kind = ShapeKind::mesh;
  mesh->surface = std::move(surface);
  build_tree(*mesh);
  if (closed) mesh->mass = enclosed_mass(mesh->surface);
  mesh->closed = mesh->mass.volume > 0;
  return mesh;
}

}  // namespace detail

Mesh::Mesh(const Triangles& surface) : SharedShape(detail::make_mesh(surface)) {}

const Triangles& Mesh::triangles() const { return detail::data_of(*this).surface; }
bool Mesh::closed() const { return detail::data_of(*this).closed; }

const MassProperties& Mesh::mass_properties() const {
  if (!closed()) detail::Subject("mesh").fail("it is open, so it has no mass: " + detail::why_open(triangles()));
  return geometry_of(*this).mass;
}

}  // namespace throng
