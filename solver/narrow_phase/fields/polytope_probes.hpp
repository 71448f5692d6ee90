// Finds the points at which a capsule, box or hull, in one pose, is nearest to one component of a field.
//
// Vertices are always probed. Edges and faces are searched unless the component is flat or hollow, for their lowest
// points and for the ends of their level stretches, so that what lies flat is held across its whole support.
#pragma once

#include <cstdint>
#include <span>
#include <tuple>

#include "kernels/collision/fields/fields.hpp"
#include "soa/column.hpp"
#include "soa/hull_rows.hpp"

namespace throng::detail {

/// How far a contact point's normal can be trusted.
enum class PointRank : std::uint8_t {
  lowest,    ///< The distance is least there.
  level,     ///< The distance is nearly least there.
  follower,  ///< Some of the body reaches further along its normal, so it can only join another's patch.
  core,      ///< Not of the body's surface, but of a ball inside it.
};

struct NearPoint {
  Vec3f arm;  ///< From the body's centre to its surface.
  FieldSample<float> apart;
  PointRank rank;
};

/// A polytope grown by a radius.
struct Polytope {
  const HullRows* hull;
  float radius, size;
  float reach;  ///< Of the vertices.
};

class PolytopeProbes {
 public:
  /// All vectors are in the field's axes. Points that are further than `range` may be left out.
  std::span<const NearPoint> find(const FieldKernels& kernels, const FieldRows& field, const FieldComponent& component,
                                  const Polytope& body, const SplitPoint<float>& centre, const Quatf& orientation,
                                  float range);

  /// The least distance that the last call found, or a bound on it.
  [[nodiscard]] float clearance() const { return clearance_; }

  /// One of the last call's points, or if `travel` takes it to an edge that lies flush with a face of the body, a point
  /// of the floor beyond. A body rests a little sunk, so the field that it slides onto looks like a wall.
  /// The last call's pose has `fallen` since the start of the step, which the floor under the body will prevent.
  [[nodiscard]] NearPoint past_flush_edge(const NearPoint& point, const Vec3f& travel, const Vec3f& fallen) const;

  auto columns() { return std::tie(vertices_, points_, searches_, near_); }

 private:
  /// Probes in blocks, at arms from the body's centre, each with the edge or face that it belongs to.
  class List {
   public:
    void clear(const Vec3f& centre);
    void add(int owner, const Vec3f& arm, const Vec3f& direction = {}, float slope = 0);
    void run(FieldKernels::Probe kernel, const ProbeTarget& target) { kernel(target, blocks_.data(), size()); }

    [[nodiscard]] std::size_t size() const { return owners_.size(); }
    [[nodiscard]] int owner(std::size_t i) const { return owners_[i]; }
    [[nodiscard]] FieldProbe<float> operator[](std::size_t i) const;

    auto columns() { return std::tie(blocks_, owners_); }

   private:
    Column<FieldProbe<Pack>> blocks_;
    Column<int> owners_;
    Vec3f centre_;
  };

  void probe_vertices();
  /// Returns whether an edge has pierced a wall.
  bool probe_edges();
  void search_stretch(int edge, const FieldProbe<float>& from, const FieldProbe<float>& to);
  /// Returns whether any face is touched.
  bool probe_faces();
  void seed_face(int face);
  /// Gives all vertices the normal at the centre, for a body that is too deep for its surface to show the way out.
  void depenetrate();

  [[nodiscard]] std::span<const std::uint16_t> corners_of(int face) const;
  [[nodiscard]] bool may_touch(int face, const Vec3f& normal) const;
  [[nodiscard]] bool holds(int face, const Vec3f& normal, const Vec3f& point) const;
  [[nodiscard]] int divisions(float span, int most) const;
  void add(const Vec3f& core_point, const FieldSample<float>& found, PointRank rank);

  // The arguments of the present call.
  const FieldKernels* kernels_ = nullptr;
  ProbeTarget target_{};
  Polytope body_{};
  Vec3f centre_;
  Frame<float> axes_;
  float range_ = 0;

  FieldSample<float> at_centre_{};
  Column<FieldProbe<float>> vertices_;
  List points_, searches_;
  Column<NearPoint> near_;
  float clearance_ = 0;
};

}  // namespace throng::detail
