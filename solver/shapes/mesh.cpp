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

void check(const Triangles& surface, std::size_t material_count) {
  if (material_count != 0 && material_count != surface.indices.size()) {
    Subject("mesh").fail(fmt::format("it has {} materials for {} triangles", material_count, surface.indices.size()));
  }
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

Aabb<double> box_around(const std::array<Vec3d, 3>& corners) {
  const auto& [a, b, c] = corners;
  return {min(a, min(b, c)), max(a, max(b, c))};
}

/// A triangle that floats would round to a line has no normal to trust. Its neighbours' edges stand in for it.
bool is_solid(const std::array<Vec3d, 3>& corners) {
  const auto& [a, b, c] = corners;
  const double extent = largest(box_around(corners).size());
  return extent > tuning::least_triangle_extent &&
         length(cross(b - a, c - a)) > tuning::least_triangle_aspect * extent * extent;
}

std::vector<BvhItem> solid_triangles(const Triangles& surface) {
  std::vector<BvhItem> boxes;
  for (std::uint32_t triangle = 0; triangle < surface.indices.size(); ++triangle) {
    const std::array<Vec3d, 3> corners = corners_of(surface, triangle);
    if (is_solid(corners)) boxes.push_back({box_around(corners), triangle});
  }
  return boxes;
}

/// See `MeshLeaf::folds`. `inward` lies in the side's own triangle.
float fold_of(const Triangles& surface, std::uint32_t twin, const Vec3d& normal, const Vec3d& inward) {
  if (twin == no_twin) return MeshLeaf::open_side;
  const std::array<Vec3d, 3> corners = corners_of(surface, twin / 3);
  if (!is_solid(corners)) return MeshLeaf::open_side;
  const Vec3d wing = corners[(twin + 2) % 3] - corners[twin % 3];
  const double rise = dot(wing, normal);
  const double run = -dot(wing, inward);
  // A neighbour that is folded right back leaves the side bare.
  if (abs(rise) <= tuning::least_fold * abs(run)) return run > 0 ? 0 : MeshLeaf::open_side;
  return rise < 0 ? 1 : -1;
}

MeshLeaf make_leaf(const Triangles& surface, std::span<const std::uint32_t> twins, std::span<const BvhItem> triangles) {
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
    const Vec3d normal = area / length(area);
    set(leaf.normal, lane, cast<float>(normal));
    for (std::size_t side = 0; side < 3; ++side) {
      const Vec3d way = corners[(side + 1) % 3] - corners[side];
      leaf.folds[static_cast<int>(side)][lane] = fold_of(surface, twins[3 * std::size_t{leaf.triangles[lane]} + side],
                                                         normal, cross(normal, way) / length(way));
    }
  }
  return leaf;
}

void build_tree(MeshData& mesh) {
  const std::vector<std::uint32_t> twins = twin_sides(mesh.surface);
  std::vector<BvhItem> triangles = solid_triangles(mesh.surface);
  if (triangles.empty()) Subject("mesh").fail("it has no triangle with an area");
  group_neighbours(triangles, block_size);
  std::vector<BvhItem> leaves;
  mesh.leaves.reserve(blocks_for(triangles.size()));
  for (std::size_t first = 0; first < triangles.size(); first += block_size) {
    const auto own = std::span(triangles).subspan(first, std::min<std::size_t>(block_size, triangles.size() - first));
    leaves.push_back({enclosing(own), static_cast<std::uint32_t>(mesh.leaves.size())});
    mesh.leaves.push_back(make_leaf(mesh.surface, twins, own));
  }
  mesh.tree = build_bvh(leaves, mesh.node_memory);
  const Aabb<double> all = enclosing(leaves);
  mesh.half = cast<float>(max(abs(all.low), abs(all.high)) * (1 + tuning::bvh_rounding));
  mesh.reach = length(mesh.half);
  mesh.middle = all.centre();
  mesh.half_about_middle = all.half();
}

/// `Given` is a `MaterialId`, or an optional one.
template <class Given>
std::shared_ptr<const Geometry> make_mesh(const Triangles& surface, std::span<const Given> materials) {
  const StandardFloatMode mode;
  check(surface, materials.size());
  Mended mended = mend(surface);
  std::vector<OwnMaterial> kept(materials.empty() ? 0 : mended.sources.size());
  for (std::size_t i = 0; i < kept.size(); ++i) kept[i] = materials[mended.sources[i]];
  return remake_mesh(std::move(mended.surface), mended.closed, std::move(kept));
}

}  // namespace

std::shared_ptr<const Geometry> remake_mesh(Triangles surface, bool closed, std::vector<OwnMaterial> materials) {
  check(surface, materials.size());
  auto mesh = std::make_shared<MeshData>();
  mesh->kind = ShapeKind::mesh;
  mesh->surface = std::move(surface);
  mesh->set_materials(std::move(materials));
  build_tree(*mesh);
  if (closed) mesh->mass = enclosed_mass(mesh->surface);
  mesh->closed = mesh->mass.volume > 0;
  return mesh;
}

}  // namespace detail

Mesh::Mesh(const Triangles& surface) : Mesh(surface, std::span<const MaterialId>()) {}
Mesh::Mesh(const Triangles& surface, std::span<const std::optional<MaterialId>> materials)
    : SharedShape(detail::make_mesh(surface, materials)) {}
Mesh::Mesh(const Triangles& surface, std::span<const MaterialId> materials)
    : SharedShape(detail::make_mesh(surface, materials)) {}

const Triangles& Mesh::triangles() const { return detail::data_of(*this).surface; }
std::span<const std::optional<MaterialId>> Mesh::materials() const { return detail::data_of(*this).materials; }
bool Mesh::closed() const { return detail::data_of(*this).closed; }

const MassProperties& Mesh::mass_properties() const {
  if (!closed()) detail::Subject("mesh").fail("it is open, so it has no mass: " + detail::why_open(triangles()));
  return geometry_of(*this).mass;
}

}  // namespace throng
