// Where joints are drawn.
#pragma once

#include <cstddef>
#include <vector>

#include <throng/world.hpp>

#include "bench/viewer/catalogue.hpp"

namespace throng::viewer {

struct JointMark {
  Vec3d anchor_a{}, anchor_b{};
  Vec3d centre_a{}, centre_b{};  ///< Of the bodies. For the world or scenery, whose centre may be far off, the anchor.
  Vec3d half_axis{};             ///< Zero but for a hinge or a slider.
  double size = 0;               ///< m. Its longest line, or the width of its smaller body if that is more.
};

/// Those of the `most` joints whose body a is nearest to `focus`.
std::vector<JointMark> joint_marks(const World& world, const Catalogue& catalogue, const Vec3d& focus,
                                   std::size_t most);

/// `extent`, with the anchors that the bodies in it hang from, such as a pendulum's pivot.
Aabb reaching_anchors(const World& world, const Aabb& extent);

}  // namespace throng::viewer
