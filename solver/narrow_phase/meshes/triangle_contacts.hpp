// Where capsules, boxes and hulls touch meshes, with no bump at an internal edge.
//
// A convex body meets flat and hollow ground only with its corners. So the triangles near it are gathered into coplanar
// groups, and it is collided with their planes. If all of a plane's points lie over its group, that contact is exact
// and supports the whole body, so nothing on or behind the plane can be hit. Only the triangles that are left are met
// one by one, as flat hulls. Such a contact counts if the mesh around it bears out its normal.
#pragma once

#include <span>
#include <tuple>

#include "core/assert.hpp"
#include "soa/hull_rows.hpp"
#include "solver/narrow_phase/manifolds.hpp"
#include "solver/narrow_phase/meshes/mesh_search.hpp"
#include "solver/narrow_phase/patch_merger.hpp"
#include "solver/narrow_phase/shape_proxy.hpp"

namespace throng::detail {

struct MeshPair {
  const NarrowPhaseInput& input;
  std::uint32_t a, b;
  const ShapeProxy& owner;
  const LocalSpace& axes;

  [[nodiscard]] const MeshData& mesh() const { return static_cast<const MeshData&>(*owner.geometry); }

  /// A body may leave its path by its size and three times its fall before solver/continuous/ sweeps it again. That
  /// could take a grain through a wall that it has no contact with, so a grain looks further ahead.
  [[nodiscard]] LocalSpace::RelativePath relative_path() const {
    const Collider<float>& body = input.colliders[a];
    LocalSpace::RelativePath path = axes.relative_path(body, input.dt);
    const float fall = body.margin - margin_for_travel(length(path.travel), body.size);
    path.margin += 2 * max(fall - body.size * tuning::grain_fall, 0.0F);
    return path;
  }
};

/// Places are from the body's centre at the start of the step, in world axes, and the mesh is taken to stand still.
class TriangleContacts {
 public:
  struct Job {
    ShapeKind kind;
    float dt;
    const NarrowPhaseKernels& kernels;
    const MeshSearch& search;
    Column<PairPatch>& patches;
  };

  void clear();
  /// Pairs wait until there are enough to fill the kernels' lanes.
  void add(const MeshPair& pair, const Job& job);
  void flush(const Job& job);

  auto columns() {
    return std::tie(bodies_, triangles_, groups_, supports_, rows_, pairs_, candidates_, order_, merger_);
  }

 private:
  static constexpr std::uint32_t none = UINT32_MAX;
  static constexpr int batch_size = 4 * block_size;

  struct Range {
    std::uint32_t first, end;

    template <class T>
    [[nodiscard]] std::span<T> of(Column<T>& items) const {
      THRONG_ASSERT(first <= end && end <= items.size());
      return {items.data() + first, end - first};
    }
  };

  struct Body {
    ShapeProxy proxy;
    std::uint32_t a, b;
    const MeshData* mesh;
    Frame<float> mesh_axes;
    Vec3d start;   ///< In the mesh's axes.
    Vec3f offset;  ///< From the mesh's origin.
    Range triangles, groups;
  };

  /// A triangle near a body.
  struct Triangle {
    Array<Vec3f, 3> corners;  ///< Anticlockwise about the normal.
    Vec3f normal;             ///< Towards the body.
    std::uint32_t next;       ///< In its group.

    [[nodiscard]] bool lies_under(const Vec3f& point) const;
    /// Moves a point onto the edge or corner that reaches furthest along a direction.
    [[nodiscard]] Vec3f onto_boundary(const Vec3f& point, const Vec3f& direction) const;
  };

  /// A body's triangles in one plane.
  struct CoplanarGroup {
    Vec3f normal;
    float height;  ///< Of the body's centre.
    std::uint32_t body, first_triangle;
    bool near;           ///< Whether the body may reach the plane.
    bool supports_body;  ///< Whether the body meets it as it would meet the whole plane.
  };

  struct Candidate {
    PairPatch patch;
    std::uint32_t body;
    std::uint32_t triangle;  ///< `none` if it comes from a group's plane.
    bool on_face;
  };

  /// A lone triangle that is queued for the hull kernels.
  struct Waiting {
    FlatHull hull;
    Vec3f centre;
    std::uint32_t body, triangle;
  };

  void add_triangle(Triangle triangle, float height, const Body& body);
  template <class Visit>
  void collide_queued(ShapeKind kind_b, const Job& job, Visit visit);
  void collide_planes(const Job& job);
  void keep_supported_points(PairPatch patch, CoplanarGroup& group, float dt);
  [[nodiscard]] bool lies_under(const CoplanarGroup& group, const Vec3f& point) const;
  [[nodiscard]] bool floor_goes_on(const CoplanarGroup& group, const Vec3f& point, float above, float below);

  void list_supports(const Body& body);
  [[nodiscard]] bool is_behind_support(std::span<const Vec3f> points, float size) const;
  void queue_triangles(const Body& body, const Job& job);
  void collide_triangles(const Job& job);
  [[nodiscard]] bool is_exposed(const Candidate& candidate, const Job& job) const;
  void merge_patches(std::span<const std::uint32_t> order, const Job& job);

  Column<Body> bodies_;
  Column<Triangle> triangles_;
  Column<CoplanarGroup> groups_;
  Column<CoplanarGroup> supports_;  ///< The groups that support one body.
  Array<Waiting, batch_size> waiting_;
  ProxyRows rows_;
  PairList pairs_;
  ManifoldScratch manifolds_;
  Column<Candidate> candidates_;
  Column<std::uint32_t> order_;
  PatchMerger merger_;
};

}  // namespace throng::detail
