// World: settings, materials, planes, the step, its reports, and checkpoints.
#include <algorithm>
#include <utility>

#include <throng/throng.hpp>

#include "core/float_mode.hpp"
#include "core/tuning/processes.hpp"
#include "solver/checkpoint/checkpoint.hpp"
#include "solver/checkpoint/rollback.hpp"
#include "solver/methods/registry.hpp"
#include "solver/step/step.hpp"
#include "solver/world/access.hpp"
#include "solver/world/operator.hpp"
#include "solver/world/periodic_sides.hpp"

namespace throng {

using detail::Plane;
using detail::StandardFloatMode;
using detail::state_limit;
using detail::Subject;

namespace {

WorldSettings checked(const WorldSettings& settings) {
  const Subject subject("settings");
  detail::check_step_settings(settings);
  detail::check_method_settings(settings);
  if (settings.condition > Condition::slippery) subject.fail("condition is not normal, sticky or slippery");
  return settings;
}

template <class Planes>
auto find_plane(Planes& planes, PlaneId id) {
  const auto found = std::ranges::find(planes, id, &Plane::id);
  if (found == planes.end()) Subject("plane", id.index).fail("id is stale, or not of this world");
  return found;
}

/// A `StepError` comes to all ranks at the same point, from which a step without cuts finds its way back.
void step_together(detail::Simulation& simulation, double dt, const detail::Agenda& agenda) {
  simulation.check_whole();
  try {
    simulation.machine.team.together([&] { detail::step(simulation, dt, agenda); });
  } catch (const StepError&) {
    simulation.is_torn = !agenda.cuts.empty();
    throw;
  } catch (...) {
    simulation.is_torn = true;
    throw;
  }
}

}  // namespace

const detail::Executor& detail::WorldAccess::executor(const World& world) {
  return world.simulation_->machine.executor;
}

std::string_view version() { return THRONG_VERSION; }

World::World(const WorldSettings& settings) : simulation_(std::make_unique<detail::Simulation>(checked(settings))) {
  simulation_->check_method_suits(settings);
}
World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

const WorldSettings& World::settings() const { return simulation_->settings; }
std::uint64_t World::steps_taken() const { return simulation_->steps_taken; }
double World::time() const { return simulation_->time.seconds; }
double World::last_dt() const { return simulation_->contacts.record.dt; }

Isa World::isa() const { return detail::resolve(settings().isa); }
int World::threads() const { return simulation_->machine.executor.threads(); }

void World::set_settings(const WorldSettings& settings) {
  const StandardFloatMode mode;
  checked(settings);
  simulation_->check_method_suits(settings);
  const WorldSettings& old = simulation_->settings;
  detail::PeriodicCell cell(settings.periodic);
  if (settings.periodic != old.periodic) {
    if (body_count() > 0)
      simulation_->require_alone(Subject("settings"), "a change of periodic after bodies are added");
    check_cell_suits(*simulation_, cell);
  }
  if (settings.isa != old.isa || settings.threads != old.threads || settings.jobs != old.jobs) {
    simulation_->machine = detail::Machine(settings.isa, settings.threads, settings.jobs, settings.ranks);
  }
  if (settings.events && !old.events) simulation_->events.start(contacts());
  if (!settings.events) simulation_->events.stop();
  if (settings.gravity != old.gravity || settings.condition != old.condition || settings.sleep != old.sleep ||
      settings.method != old.method) {
    simulation_->disturb_all();
  }
  if (settings.periodic != old.periodic) move_into_cell(*simulation_, std::move(cell));
  simulation_->settings = settings;
}

void World::step(double dt) {
  if (dt == 0) return;
  detail::check_dt(dt);
  const StandardFloatMode mode;
  detail::Simulation& simulation = *simulation_;
  // The other methods take a step whole, and what falls within it happens at its nearer end.
  const bool may_cut = detail::is_paced(settings());
  const double leeway = dt * (may_cut ? detail::tuning::least_span : 0.5);
  const auto operate = [&](double now) { detail::Operator(*this, simulation, now, leeway).do_all_that_is_due(); };
  std::vector<double> cuts;
  if (may_cut) simulation.processes.list_cuts(time(), dt, leeway, materials(), cuts);

  if (simulation.spread != nullptr) {
    step_together(simulation, dt, {cuts, operate});
    return;
  }
  // What happens at a cut changes more than the step itself can put back.
  const RollbackPoint before = cuts.empty() ? RollbackPoint() : rollback_point();
  try {
    detail::step(simulation, dt, {cuts, operate});
  } catch (...) {
    if (!cuts.empty()) roll_back(before);
    throw;
  }
}

MaterialId World::add_material(const Material& material) {
  require_method_for(Subject("material"), settings(), material.surface);
  const MaterialId id = simulation_->materials.add(material);
  simulation_->surfaces.invalidate();
  return id;
}

void World::set_material(MaterialId id, const Material& material) {
  require_method_for(Subject("material", id.index), settings(), material.surface);
  simulation_->materials.set(id, material);
  simulation_->disturb_all();
}

std::span<const Material> World::materials() const { return simulation_->materials.all(); }

std::optional<MaterialId> World::find_material(std::string_view name) const {
  return simulation_->materials.find(name);
}

void World::set_surface(MaterialId a, MaterialId b, const Surface& surface, Condition condition) {
  require_method_for(Subject("surface"), settings(), surface);
  simulation_->materials.set_surface(a, b, surface, condition);
  simulation_->disturb_all();
}

Surface World::surface(MaterialId a, MaterialId b, std::optional<Condition> condition) const {
  return simulation_->materials.surface(a, b, condition.value_or(settings().condition));
}

PlaneId World::add_plane(const PlaneDefinition& plane) {
  const StandardFloatMode mode;
  const PlaneId id{simulation_->planes_added};
  const Subject subject("plane", id.index);
  PlaneDefinition unit = plane;
  unit.normal = subject.direction("normal", plane.normal);
  subject.finite("offset", plane.offset);
  unit.offset = plane.offset * (dot(unit.normal, unit.normal) / dot(unit.normal, plane.normal));
  subject.in_range("offset", unit.offset, -state_limit, state_limit);
  if (plane.material && plane.material->index >= materials().size()) {
    subject.fail(fmt::format("material {} is unknown", plane.material->index));
  }
  simulation_->cell.check_fits(subject, unit);
  if (id.index == detail::Tag::max_index) subject.fail("id is one more than a world can give out");
  simulation_->planes.push_back({id, unit});
  ++simulation_->planes_added;
  simulation_->disturb_all();
  return id;
}

void World::remove_plane(PlaneId id) {
  simulation_->planes.erase(find_plane(simulation_->planes, id));
  simulation_->report.forget();
  simulation_->processes.forget(detail::key_of(id), simulation_->drives);
  simulation_->disturb_all();
}

std::vector<PlaneId> World::planes() const {
  std::vector<PlaneId> ids(simulation_->planes.size());
  std::ranges::transform(simulation_->planes, ids.begin(), &Plane::id);
  return ids;
}

PlaneDefinition World::plane(PlaneId id) const { return find_plane(simulation_->planes, id)->definition; }

std::span<const Contact> World::contacts() const {
  const StandardFloatMode mode;
  return simulation_->report.contacts(simulation_->report_sources());
}

std::size_t World::touching_pairs() const {
  const StandardFloatMode mode;
  return simulation_->report.touching_pairs(simulation_->report_sources());
}

OverlapStatistics World::overlap_statistics() const {
  const StandardFloatMode mode;
  return simulation_->report.overlap(simulation_->report_sources());
}

Events World::events() const {
  Events events = simulation_->events.events();
  events.broken = simulation_->reactions.broken();
  events.entered = simulation_->sensors.occupancy().entered();
  events.left = simulation_->sensors.occupancy().left();
  return events;
}

StepStatistics World::statistics() const { return simulation_->statistics; }

std::vector<std::byte> World::save() const {
  std::vector<std::byte> bytes;
  save(bytes);
  return bytes;
}

void World::save(std::vector<std::byte>& bytes) const {
  simulation_->require_alone(Subject("world"), "save, unlike io::save_checkpoint,");
  const StandardFloatMode mode;
  detail::save_world(*simulation_, bytes);
}

void World::restore(std::span<const std::byte> bytes) {
  simulation_->require_alone(Subject("world"), "restore, unlike io::load_checkpoint,");
  const StandardFloatMode mode;
  simulation_ = detail::load_world(bytes, *simulation_);
}

RollbackPoint World::rollback_point() {
  simulation_->require_alone(Subject("world"), "rollback_point");
  const StandardFloatMode mode;
  RollbackPoint point;
  point.copy_ = detail::copy_world(*simulation_);
  return point;
}

void World::roll_back(const RollbackPoint& point) {
  simulation_->require_alone(Subject("world"), "roll_back");
  if (!point.copy_) throw InputError("rollback point", "is empty: take one with rollback_point()");
  const StandardFloatMode mode;
  simulation_ = detail::roll_world_back(*point.copy_, *simulation_);
}

}  // namespace throng
