#include "bench/command/audit.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/algebra.hpp"

namespace throng::bench {
namespace {

/// The sum of the last step's impulses on all dynamic bodies. Those between two of them cancel.
Vec3d impulse_from_outside(const World& world, double dt) {
  std::vector<int> known;  // By index. A definition is slow to make, and a body has many contacts.
  const auto dynamic = [&](BodyId id) {
    if (!world.contains(id)) return 0;  // A joint's other end may be the world.
    if (known.size() <= id.index) known.resize(id.index + 1, -1);
    if (known[id.index] < 0) known[id.index] = world.definition(id).motion == Motion::dynamic ? 1 : 0;
    return known[id.index];
  };
  Vec3d sum{};
  for (const Contact& contact : world.contacts()) {
    sum += contact.impulse * static_cast<double>(dynamic(contact.a) - (contact.plane ? 0 : dynamic(contact.b)));
  }
  const auto add_reaction = [&](BodyId a, BodyId b, const Vec3d& force) {
    sum += force * (dt * (dynamic(a) - dynamic(b)));
  };
  const JointColumns joints = world.joints();
  for (std::size_t row = 0; row < joints.size(); ++row) {
    add_reaction(joints.a[row], joints.b[row], detail::cast<double>(joints.forces[row]));
  }
  for (const BrokenJoint& joint : world.events().broken) add_reaction(joint.a, joint.b, joint.force);
  return sum;
}

}  // namespace

void Audit::after_step(const World& world, double dt) {
  final_overlap_ = 0;
  for (const Contact& contact : world.contacts()) final_overlap_ = std::max(final_overlap_, contact.depth);
  worst_overlap_ = std::max(worst_overlap_, final_overlap_);

  const Totals after = world.totals();
  energy_ += (after.kinetic_energy - before_.kinetic_energy) + (after.potential_energy - before_.potential_energy);
  least_energy_ = std::min(least_energy_, energy_);
  energy_gain_ = std::max(energy_gain_, energy_ - least_energy_);
  momentum_ += after.momentum - before_.momentum - world.settings().gravity * (after.mass * dt) -
               impulse_from_outside(world, dt);
}

double Audit::momentum_drift() const { return std::hypot(momentum_.x, momentum_.y, momentum_.z); }

}  // namespace throng::bench
