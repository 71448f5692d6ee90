#include "solver/world/periodic_sides.hpp"

#include <utility>
#include <variant>

namespace throng::detail {

void check_cell_suits(const Simulation& simulation, const PeriodicCell& cell) {
  const BodyTable& bodies = simulation.bodies;
  const auto check_body = [&](BodyId id, const BodyDefinition& body) {
    if (body.motion == Motion::dynamic) cell.check_fits(Subject("body", id.index), body.shape);
  };
  for (std::uint32_t row = 0; row < bodies.size(); ++row) {
    check_body(bodies.id[row], read_body(simulation, row, simulation.records[bodies.id[row].index]));
  }
  for (const Plane& plane : simulation.planes) cell.check_fits(Subject("plane", plane.id.index), plane.definition);
  for (const auto& [wall, actor] : simulation.processes.actors) {
    if (const auto* body = std::get_if<BodyDefinition>(&actor.to_come)) check_body(std::get<BodyId>(actor.id), *body);
    if (const auto* plane = std::get_if<PlaneDefinition>(&actor.to_come))
      cell.check_fits(Subject("plane", index_of(wall)), *plane);
  }
  for (std::size_t index = 0; const Feeder& feeder : simulation.processes.feeders) {
    static_cast<void>(
        Feeder(Subject("feed", index++), feeder.feed(), feeder.start(), simulation.materials.all(), cell));
  }
}

void move_into_cell(Simulation& simulation, PeriodicCell cell) {
  BodyTable& bodies = simulation.bodies;
  simulation.wake(bodies.id.first(bodies.size()));
  simulation.cell = std::move(cell);
  for (std::uint32_t row = 0; row < bodies.size(); ++row) {
    if (simulation.cell.home_of(bodies, row) == get(bodies.position, row)) continue;
    simulation.report.note_position(bodies, row);
    simulation.cell.wrap(bodies, row);
  }
  simulation.report.forget();
  ++simulation.revision;
}

}  // namespace throng::detail
