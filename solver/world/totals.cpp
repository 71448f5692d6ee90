// World: sums over all bodies.
#include <bit>

#include <throng/world.hpp>

#include "core/float_mode.hpp"
#include "solver/step/simulation.hpp"

namespace throng {

using detail::BodyTable;
using detail::cast;

namespace {

/// The finaliser of SplitMix64 (Steele, Lea and Flood 2014).
std::uint64_t mix(std::uint64_t x) {
  x = (x ^ x >> 30U) * 0xBF58476D1CE4E5B9U;
  x = (x ^ x >> 27U) * 0x94D049BB133111EBU;
  return x ^ x >> 31U;
}

void add_own_rows(const detail::Simulation& simulation, Totals& totals) {
  const BodyTable& bodies = simulation.bodies;
  for (const std::uint32_t row : bodies.own_rows().items()) {
    if (!bodies.tag[row].dynamic()) continue;
    const double mass = simulation.records[bodies.id[row].index].mass;
    const BodyState state = read_state(bodies, row);
    const Vec3d momentum = state.velocity * mass;
    const Vec3d own_angular_momentum = cast<double>(get(bodies.angular_momentum, row));
    totals.mass += mass;
    totals.kinetic_energy += (dot(momentum, state.velocity) + dot(own_angular_momentum, state.spin)) / 2;
    const double gravity_scale = bodies.has_loads() ? bodies.loads.gravity_scale[row] : 1;
    totals.potential_energy -= mass * gravity_scale * dot(simulation.settings.gravity, state.position);
    totals.momentum += momentum;
    totals.angular_momentum += cross(state.position, momentum) + own_angular_momentum;
  }
}

}  // namespace

Totals World::totals() const {
  const detail::StandardFloatMode mode;
  simulation_->check_whole();
  Totals totals;
  simulation_->machine.team.relay(totals, [&](Totals& so_far) { add_own_rows(*simulation_, so_far); });
  return totals;
}

std::uint64_t World::hash() const {
  const detail::StandardFloatMode mode;
  simulation_->check_whole();
  const BodyTable& bodies = simulation_->bodies;
  // A sum, so that the order of the rows plays no part.
  std::uint64_t sum = 0;
  for (const std::uint32_t row : bodies.own_rows().items()) {
    const auto [p, q, v, w] = read_state(bodies, row);
    std::uint64_t digest = mix(std::uint64_t{bodies.id[row].generation} << 32U | bodies.id[row].index);
    for (const double value : {p.x, p.y, p.z, q.w, q.x, q.y, q.z, v.x, v.y, v.z, w.x, w.y, w.z}) {
      digest = mix(digest + std::bit_cast<std::uint64_t>(value) + 1);
    }
    sum += digest;
  }
  return mix(bodies.size() + simulation_->machine.team.sum(sum));
}

}  // namespace throng
