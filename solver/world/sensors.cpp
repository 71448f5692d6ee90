// World: what is in a sensor.
#include <vector>

#include <throng/world.hpp>

#include "solver/step/simulation.hpp"

namespace throng {

std::vector<BodyId> World::bodies_in(BodyId sensor) const {
  simulation_->require_alone(detail::Subject("world"), "a sensor");
  detail::checked_row(simulation_->bodies, sensor);
  if (!simulation_->records[sensor.index].sensor) detail::Subject("body", sensor.index).fail("it is not a sensor");
  std::vector<BodyId> found = simulation_->sensors.occupancy().bodies_in(sensor);
  std::erase_if(found, [&](BodyId id) { return !contains(id); });
  return found;
}

}  // namespace throng
