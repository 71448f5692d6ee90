#include "bench/viewer/joint_marks.hpp"

#include <algorithm>

#include "bench/viewer/nearest.hpp"
#include "solver/bodies/periodic_cell.hpp"

namespace throng::viewer {

std::vector<JointMark> joint_marks(const World& world, const Catalogue& catalogue, const Vec3d& focus,
                                   std::size_t most) {
  const JointColumns joints = world.joints();
  const detail::PeriodicCell cell(world.settings().periodic);
  const auto place_of = [&](std::size_t row) { return world.state(joints.a[row]).position; };
  std::vector<JointMark> marks;
  for (const std::size_t row : nearest_to(focus, most, joints.size(), place_of)) {
    const JointState state = world.joint_state(joints.ids[row]);
    // A joint across a periodic side is drawn whole, beside a.
    const auto beside_a = [&](const Vec3d& point) { return state.anchor_a + cell.nearest(point - state.anchor_a); };
    double reach = unlimited;
    const auto centre_of = [&](BodyId id, const Vec3d& anchor) {
      if (id == BodyId{}) return anchor;
      reach = std::min(reach, catalogue[id].reach);
      return catalogue[id].dynamic ? beside_a(world.state(id).position) : anchor;
    };
    JointMark& mark = marks.emplace_back(JointMark{state.anchor_a, beside_a(state.anchor_b)});
    mark.centre_a = centre_of(joints.a[row], mark.anchor_a);
    mark.centre_b = centre_of(joints.b[row], mark.anchor_b);
    mark.size = std::max({2 * reach, length(mark.centre_a - mark.anchor_a), length(mark.centre_b - mark.anchor_b),
                          length(mark.anchor_a - mark.anchor_b)});
    if (joints.kinds[row] == JointKind::hinge || joints.kinds[row] == JointKind::slider) {
      mark.half_axis = state.axis * std::max(reach, mark.size / 10);
    }
  }
  return marks;
}

Aabb reaching_anchors(const World& world, const Aabb& extent) {
  const JointColumns joints = world.joints();
  Aabb reaching = extent;
  for (std::size_t row = 0; row < joints.size(); ++row) {
    if (extent.contains(world.state(joints.a[row]).position))
      reaching.include(world.joint_state(joints.ids[row]).anchor_b);
  }
  return reaching;
}

}  // namespace throng::viewer
