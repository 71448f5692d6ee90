// World: the reports that cost what they return, whatever else is in the world.
#include <throng/world.hpp>

#include "core/float_mode.hpp"
#include "solver/step/simulation.hpp"

namespace throng {

std::vector<Contact> World::contacts(BodyId id) const {
  simulation_->require_alone(detail::Subject("world"), "contacts(id)");
  const detail::StandardFloatMode mode;
  return simulation_->report.contacts_of(detail::checked_row(simulation_->bodies, id), simulation_->report_sources());
}

std::span<const BodyId> World::moved_bodies() const { return simulation_->moved.ids(simulation_->bodies); }

}  // namespace throng
