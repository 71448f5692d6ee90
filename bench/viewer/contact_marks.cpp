#include "bench/viewer/contact_marks.hpp"

#include "bench/viewer/nearest.hpp"
#include "solver/bodies/periodic_cell.hpp"

namespace throng::viewer {
namespace {

/// Of a body's surface, which may run as a belt.
Vec3d velocity_at(const World& world, const detail::PeriodicCell& cell, BodyId id, const Vec3d& point) {
  const BodyState body = world.state(id);
  const Vec3d belt = rotate(body.orientation, world.behaviour(id).surface_velocity);
  return body.velocity + belt + cross(body.spin, cell.nearest(point - body.position));
}

}  // namespace

std::vector<ContactMark> contact_marks(const World& world, const Vec3d& focus, std::size_t most) {
  const std::span<const Contact> contacts = world.contacts();
  const std::vector<std::size_t> nearest =
      nearest_to(focus, most, contacts.size(), [&](std::size_t i) { return contacts[i].point; });
  const detail::PeriodicCell cell(world.settings().periodic);
  std::vector<ContactMark> marks;
  marks.reserve(nearest.size());
  for (const std::size_t i : nearest) {
    const Contact& contact = contacts[i];
    Vec3d velocity = velocity_at(world, cell, contact.a, contact.point);
    velocity -= contact.plane ? world.behaviour(*contact.plane).surface_velocity
                              : velocity_at(world, cell, contact.b, contact.point);
    const Vec3d along_normal = contact.normal * dot(velocity, contact.normal);
    marks.push_back({contact.point, contact.normal, along_normal, velocity - along_normal});
  }
  return marks;
}

}  // namespace throng::viewer
