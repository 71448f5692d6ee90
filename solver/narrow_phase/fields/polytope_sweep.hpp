// Follows a capsule, box or hull through a step, and lists where it touches a field.
#pragma once

#include <cstdint>
#include <tuple>

#include "kernels/collision/fields/paths.hpp"
#include "solver/narrow_phase/fields/field_frame.hpp"
#include "solver/narrow_phase/fields/polytope_probes.hpp"

namespace throng::detail {

struct RankedPoint : FieldContactPoint<float> {
  std::uint32_t place;  ///< Of its pair.
  PointRank rank;
};

class PolytopeSweep {
 public:
  void run(ShapeKind kind, const NarrowPhaseInput& input, const FieldFrame& frame, const FieldPair& pair,
           const FieldKernels& kernels, Column<RankedPoint>& contacts);

  auto columns() { return std::tie(probes_); }

 private:
  /// How the body moves over the field, in start axes.
  struct Motion {
    FieldPath<float> path;
    Vec3f spin;
  };

  void take_shape(ShapeKind kind, const Vec3f& half, const Geometry* geometry);
  void sweep(const FieldComponent& component);
  /// Conservative advancement: moves on until the body touches, or cannot in this step.
  void advance_to_impact(const FieldComponent& component);
  /// The body's motion, less what the points of `near_` that touch will stop.
  [[nodiscard]] Motion stopped() const;
  /// For a body that touches already: looks half way along its slide, if that gives the better normals.
  void probe_midway(const FieldComponent& component);
  /// For a body that touches already: looks for what it will slide into.
  void slide(const FieldComponent& component, const Motion& sliding, float sunk);
  /// Probes the component with the body where it is at `time`, and sets `now_` and `near_`.
  void probe_at(const FieldComponent& component, const Motion& motion, float time);
  /// Keeps the points of `near_` that are nearer than `gap`. `ahead` is as in `contact_at`.
  void keep(const Motion& motion, float gap, bool ahead);

  // The state of the pair that is being swept.
  const FieldKernels* kernels_ = nullptr;
  Column<RankedPoint>* contacts_ = nullptr;
  std::uint32_t place_ = 0;
  FieldStep step_{};
  Polytope body_{};
  Motion motion_{};
  Quatf orientation_;
  Vec3f fall_;
  float margin_ = 0;
  float speed_ = 0;  ///< The greatest speed of the centre.
  float swing_ = 0;  ///< What spin may add to the speed of a vertex.

  PathPoint<float> now_{};
  std::span<const NearPoint> near_;
  PolytopeProbes probes_;
  HullRows simple_hull_;
  Array<HullVertex<float>, 8> simple_vertices_{};
  Array<HullPlane<float>, 6> simple_planes_{};
};

}  // namespace throng::detail
