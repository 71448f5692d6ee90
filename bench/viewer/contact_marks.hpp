// Contact points, with the velocity at which their bodies meet.
#pragma once

#include <cstddef>
#include <vector>

#include <throng/world.hpp>

namespace throng::viewer {

/// The velocities are those of body a's surface against the other's, and add up to the whole.
struct ContactMark {
  Vec3d point{};
  Vec3d normal{};
  Vec3d normal_velocity{};
  Vec3d tangential_velocity{};
};

/// Those of the `most` contact points that are nearest to `focus`.
std::vector<ContactMark> contact_marks(const World& world, const Vec3d& focus, std::size_t most);

}  // namespace throng::viewer
