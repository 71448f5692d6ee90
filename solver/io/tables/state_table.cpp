// Reads a state table onto the bodies that a world already has.
#include <array>
#include <cstdint>
#include <exception>
#include <optional>
#include <variant>
#include <vector>

#include <throng/io.hpp>

#include "solver/bodies/body_record.hpp"
#include "solver/io/names.hpp"
#include "solver/io/scene/body_directory.hpp"
#include "solver/io/scene/rank_copies.hpp"
#include "solver/io/tables/table_reader.hpp"
#include "solver/ranks/rank_alone.hpp"
#include "solver/step/simulation.hpp"
#include "solver/world/access.hpp"

namespace throng::io {
namespace {

using Given = std::optional<double>;

struct StateRow {
  std::optional<std::uint32_t> id;
  Vec3<Given> position;
  std::array<Given, 4> orientation;
  Vec3<Given> velocity;
  Vec3<Given> spin;
};

constexpr auto state_columns = std::to_array<TableColumn<StateRow>>({
    {"id", [](const Cell& cell, StateRow& row) { row.id = cell.whole_number(); }},
    {"x", [](const Cell& cell, StateRow& row) { row.position.x = cell.number(); }},
    {"y", [](const Cell& cell, StateRow& row) { row.position.y = cell.number(); }},
    {"z", [](const Cell& cell, StateRow& row) { row.position.z = cell.number(); }},
    {"qw", [](const Cell& cell, StateRow& row) { row.orientation[0] = cell.number(); }},
    {"qx", [](const Cell& cell, StateRow& row) { row.orientation[1] = cell.number(); }},
    {"qy", [](const Cell& cell, StateRow& row) { row.orientation[2] = cell.number(); }},
    {"qz", [](const Cell& cell, StateRow& row) { row.orientation[3] = cell.number(); }},
    {"vx", [](const Cell& cell, StateRow& row) { row.velocity.x = cell.number(); }},
    {"vy", [](const Cell& cell, StateRow& row) { row.velocity.y = cell.number(); }},
    {"vz", [](const Cell& cell, StateRow& row) { row.velocity.z = cell.number(); }},
    {"wx", [](const Cell& cell, StateRow& row) { row.spin.x = cell.number(); }},
    {"wy", [](const Cell& cell, StateRow& row) { row.spin.y = cell.number(); }},
    {"wz", [](const Cell& cell, StateRow& row) { row.spin.z = cell.number(); }},
});

Vec3d given_or(const Vec3<Given>& given, const Vec3d& kept) {
  return {given.x.value_or(kept.x), given.y.value_or(kept.y), given.z.value_or(kept.z)};
}

Quatd given_or(const std::array<Given, 4>& given, const Quatd& kept) {
  const auto& [w, x, y, z] = given;
  if (w && x && y && z) return {*w, *x, *y, *z};
  if (w || x || y || z) refuse("qw, qx, qy and qz must be given together");
  return kept;
}

struct StateList {
  std::vector<BodyId> ids;
  std::vector<Vec3d> positions, velocities, spins;
  std::vector<Quatd> orientations;

  void add(BodyId id, const BodyState& state) {
    ids.push_back(id);
    positions.push_back(state.position);
    orientations.push_back(state.orientation);
    velocities.push_back(state.velocity);
    spins.push_back(state.spin);
  }

  void apply(World& world) const {
    world.set_positions(ids, positions);
    world.set_orientations(ids, orientations);
    world.set_velocities(ids, velocities);
    world.set_spins(ids, spins);
  }
};

/// Gathers and checks every state before the world changes. Each rank takes those of the bodies that it holds.
class NewStates {
 public:
  explicit NewStates(World& world)
      : world_(&world),
        bodies_(&detail::WorldAccess::inside(world).bodies),
        lines_(bodies_->resting_count() + bodies_->own_awake_rows().size()) {}

  /// The caller adds the place to an error.
  void add(const StateRow& row, std::size_t line) {
    const BodyId id = body_named(row.id);
    const std::uint32_t place = bodies_->find(id);
    if (!bodies_->holds(place)) return;
    const bool rests = place < bodies_->resting_count();
    std::size_t& first_line =
        lines_[rests ? place : bodies_->resting_count() + place - bodies_->own_awake_rows().first];
    if (first_line != 0) refuse("id is {}, as on line {}", id.index, first_line);
    first_line = line;

    const BodyDefinition body = world_->definition(id);
    const BodyState state{given_or(row.position, body.position), given_or(row.orientation, body.orientation),
                          given_or(row.velocity, body.velocity), given_or(row.spin, body.spin)};
    // The check looks only at the body's motion and at whether it is a particle, so a stand-in record will do.
    detail::BodyRecord record{.shape = Sphere{}, .motion = body.motion, .mass = 0, .inertia = {}};
    if (std::holds_alternative<Particle>(body.shape)) record.shape = Particle{};
    detail::check_state(detail::Subject("body"), record, state);
    (rests || world_->settings().ranks == nullptr ? on_all_ranks_ : own_).add(id, state);
  }

  void apply() {
    on_all_ranks_.apply(*world_);
    const detail::RankAlone own(*world_);
    own_.apply(*world_);
  }

 private:
  [[nodiscard]] BodyId body_named(std::optional<std::uint32_t> index) const {
    if (!index) refuse("id must be given, to say whose state this is");
    const BodyId id = body_with_index(*world_, *index);
    if (id == BodyId{})
      refuse("id is {}, which is none of the scene's {} bodies; ids count from 0", *index, world_->body_count());
    return id;
  }

  World* world_;
  const detail::BodyTable* bodies_;
  std::vector<std::size_t> lines_;  ///< For each row that it holds, the line that has named its body, or 0.
  StateList on_all_ranks_;          ///< Resting bodies must wake on all together.
  StateList own_;
};

/// After an error, `good_rows` is the number of rows before it.
void gather_states(const std::filesystem::path& file, NewStates& states, std::size_t& good_rows) {
  for (TableReader table(file, names_of(state_columns)); table.next_row(); ++good_rows) {
    try {
      StateRow row;
      table.read_row(state_columns, row);
      states.add(row, table.line());
    } catch (const InputError& error) {
      throw InputError(table.place(table.line(), error.problem()), error.problem());
    }
  }
}

}  // namespace

void read_state(const std::filesystem::path& file, World& world) {
  const detail::Team team(world.settings().ranks);
  team.together([&] {
    check_same_on_all_ranks(file, team);
    NewStates states(world);
    std::size_t good_rows = 0;
    std::exception_ptr error;
    try {
      const detail::RankAlone own(world);
      gather_states(file, states, good_rows);
    } catch (const InputError&) {
      error = std::current_exception();
    }
    // Only its holder finds fault with a body's state, and the first fault in the file is the one to tell of.
    const std::size_t first_fault = team.least(error ? good_rows : SIZE_MAX);
    team.together([&] {
      if (error && good_rows == first_fault) std::rethrow_exception(error);
    });
    states.apply();
  });
}

}  // namespace throng::io
