// Reads a state table onto the bodies that a world already has.
#include <array>
#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include <throng/io.hpp>

#include "solver/bodies/body_record.hpp"
#include "solver/io/names.hpp"
#include "solver/io/tables/table_reader.hpp"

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

/// Gathers and checks every state before the world changes.
class NewStates {
 public:
  explicit NewStates(World& world) : world_(&world) {
    for (const BodyId id : world.bodies().ids) {
      if (id.index >= slots_.size()) slots_.resize(id.index + 1);
      slots_[id.index].id = id;
    }
  }

  /// The caller adds the place to an error.
  void add(const StateRow& row, std::size_t line) {
    const BodyId id = claim(row.id, line);
    const BodyDefinition body = world_->definition(id);
    const BodyState state{given_or(row.position, body.position), given_or(row.orientation, body.orientation),
                          given_or(row.velocity, body.velocity), given_or(row.spin, body.spin)};
    // The check looks only at the body's motion and at whether it is a particle, so a stand-in record will do.
    detail::BodyRecord record{.shape = Sphere{}, .motion = body.motion, .mass = 0, .inertia = {}};
    if (std::holds_alternative<Particle>(body.shape)) record.shape = Particle{};
    detail::check_state(detail::Subject("body"), record, state);
    ids_.push_back(id);
    positions_.push_back(state.position);
    orientations_.push_back(state.orientation);
    velocities_.push_back(state.velocity);
    spins_.push_back(state.spin);
  }

  void apply() {
    world_->set_positions(ids_, positions_);
    world_->set_orientations(ids_, orientations_);
    world_->set_velocities(ids_, velocities_);
    world_->set_spins(ids_, spins_);
  }

 private:
  struct Slot {
    BodyId id;
    std::size_t line = 0;  ///< Of the row that has named it.
  };

  BodyId claim(std::optional<std::uint32_t> index, std::size_t line) {
    if (!index) refuse("id must be given, to say whose state this is");
    if (*index >= slots_.size() || slots_[*index].id == BodyId{}) {
      refuse("id is {}, which is none of the scene's {} bodies; ids count from 0", *index, world_->bodies().size());
    }
    Slot& slot = slots_[*index];
    if (slot.line != 0) refuse("id is {}, as on line {}", *index, slot.line);
    slot.line = line;
    return slot.id;
  }

  World* world_;
  std::vector<Slot> slots_;  ///< By `BodyId::index`.
  std::vector<BodyId> ids_;
  std::vector<Vec3d> positions_;
  std::vector<Quatd> orientations_;
  std::vector<Vec3d> velocities_;
  std::vector<Vec3d> spins_;
};

}  // namespace

void read_state(const std::filesystem::path& file, World& world) {
  TableReader table(file, names_of(state_columns));
  NewStates states(world);
  while (table.next_row()) {
    try {
      StateRow row;
      table.read_row(state_columns, row);
      states.add(row, table.line());
    } catch (const InputError& error) {
      throw InputError(table.place(table.line(), error.problem()), error.problem());
    }
  }
  states.apply();
}

}  // namespace throng::io
