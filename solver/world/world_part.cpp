#include "solver/world/world_part.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "core/float_mode.hpp"
#include "solver/shapes/compound.hpp"
#include "solver/step/simulation.hpp"
#include "solver/world/access.hpp"

namespace throng::detail {
namespace {

/// The first rank owns the resting rows, whatever the partition says.
std::size_t rank_with_row(const Simulation& simulation, std::uint32_t row) {
  return row < simulation.bodies.resting_count() ? 0 : simulation.spread->partition().owner_of(row);
}

}  // namespace

WorldPart::WorldPart(const World& world) : world_(&world), simulation_(&WorldAccess::inside(world)) {
  simulation_->check_whole();
}

const Team& WorldPart::team() const { return simulation_->machine.team; }

std::size_t WorldPart::first_row() const { return simulation_->bodies.own_rows().first; }

std::optional<std::size_t> WorldPart::row(BodyId id) const {
  const Share own = simulation_->bodies.own_rows();
  const std::uint32_t row = simulation_->bodies.find(id);
  if (!own.has(row)) return std::nullopt;
  return row - own.first;
}

BodyDefinition WorldPart::definition(BodyId id) const {
  return read_body(*simulation_, simulation_->bodies.row_of_slot(id.index), simulation_->records[id.index]);
}

Motion WorldPart::motion(BodyId id) const { return simulation_->records[id.index].motion; }

Vec3d WorldPart::position(BodyId id) const {
  return get(simulation_->bodies.position, simulation_->bodies.row_of_slot(id.index));
}

std::vector<Vec3d> WorldPart::points(BodyId id) const {
  const StandardFloatMode mode;
  const std::uint32_t row = simulation_->bodies.row_of_slot(id.index);
  const BodyState state = read_state(simulation_->bodies, row);
  // The table's geometry is the deformed one.
  const auto& balls = as_compound(*simulation_->bodies.geometry[row]);
  std::vector<Vec3d> points;
  points.reserve(balls.placed.size());
  for (const PlacedPart& ball : balls.placed)
    points.push_back(state.position + rotate(state.orientation, cast<double>(ball.position)));
  return points;
}

Visitors WorldPart::invite(std::span<const BodyId> ids) const {
  const auto list = [&](Visitors::Invite invite_slot) {
    for (const BodyId id : ids) invite_slot(id.index);
  };
  return {simulation_->spread, simulation_->bodies, list};
}

Visitors WorldPart::invite(std::span<const Contact> contacts) const {
  const auto list = [&](Visitors::Invite invite_slot) {
    for (const Contact& contact : contacts) {
      invite_slot(contact.a.index);
      if (!contact.plane) invite_slot(contact.b.index);
    }
  };
  return {simulation_->spread, simulation_->bodies, list};
}

std::vector<std::size_t> WorldPart::owners_of(std::span<const BodyId> ids) const {
  std::vector<std::uint32_t> slots(ids.size());
  std::ranges::transform(ids, slots.begin(), &BodyId::index);
  std::vector<std::size_t> owners(ids.size());
  std::ranges::transform(simulation_->spread->rows_of(slots), owners.begin(),
                         [&](std::uint32_t row) { return rank_with_row(*simulation_, row); });
  return owners;
}

std::vector<Contact> WorldPart::contacts_from_others(std::span<const Contact> own) const {
  if (team().is_alone()) return {};
  const Visitors visitors = invite(own);
  const auto owner_of = [&](BodyId id) { return rank_with_row(*simulation_, simulation_->bodies.find(id)); };
  std::vector<std::vector<Contact>> lists(team().size());
  for (const Contact& contact : own) {
    const std::size_t a = owner_of(contact.a);
    const std::size_t b = contact.plane ? a : owner_of(contact.b);
    if (a != team().rank()) lists[a].push_back(contact);
    if (b != team().rank() && b != a) lists[b].push_back(contact);
  }
  std::vector<Contact> received;
  for (const std::vector<Contact>& list : team().deal(std::move(lists)))
    received.insert(received.end(), list.begin(), list.end());
  std::ranges::stable_sort(received, {}, [](const Contact& contact) -> const ContactPair& { return contact; });
  return received;
}

void WorldPart::for_each_contact(FunctionRef<const Contact&> visit) const {
  const std::span<const Contact> own = world_->contacts();
  const std::vector<Contact> received = contacts_from_others(own);
  auto next = received.begin();
  for (const Contact& contact : own) {
    for (; next != received.end() && *next < contact; ++next) visit(*next);
    visit(contact);
  }
  std::for_each(next, received.end(), visit);
}

}  // namespace throng::detail
