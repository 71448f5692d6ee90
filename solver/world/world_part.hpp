// One rank's part of a world, for those who read many bodies. `World` would ask all ranks about each. A process on its
// own has the whole world as its part.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <throng/world.hpp>

#include "solver/reports/visitors.hpp"
#include "solver/support/function_ref.hpp"
#include "solver/support/team.hpp"

namespace throng::detail {

THRONG_BEGIN_PRIVATE_EXPORT

class WorldPart {
 public:
  /// Throws `Error` if the world is lost.
  explicit WorldPart(const World& world);

  [[nodiscard]] const World& world() const { return *world_; }
  [[nodiscard]] const Team& team() const;

  /// How many rows of the whole world come before those of `World::bodies`.
  [[nodiscard]] std::size_t first_row() const;
  /// In `World::bodies`, if the body is there.
  [[nodiscard]] std::optional<std::size_t> row(BodyId id) const;

  // Of this rank's bodies, and of visitors.
  [[nodiscard]] BodyDefinition definition(BodyId id) const;
  [[nodiscard]] Motion motion(BodyId id) const;
  [[nodiscard]] Vec3d position(BodyId id) const;
  /// The body must be a point set.
  [[nodiscard]] std::vector<Vec3d> points(BodyId id) const;

  // All ranks make the calls below together, each with arguments of its own.

  [[nodiscard]] Visitors invite(std::span<const BodyId> ids) const;
  /// Both sides of each.
  [[nodiscard]] Visitors invite(std::span<const Contact> contacts) const;
  /// The rank that has each body in its `World::bodies`. Not for a process on its own.
  [[nodiscard]] std::vector<std::size_t> owners_of(std::span<const BodyId> ids) const;
  /// Calls `visit(contact)` for all contacts of this rank's bodies, in the order that one process has. Some may name
  /// none of them.
  void for_each_contact(FunctionRef<const Contact&> visit) const;

 private:
  /// Those that name this rank's bodies, and are in the `World::contacts` of others.
  [[nodiscard]] std::vector<Contact> contacts_from_others(std::span<const Contact> own) const;

  const World* world_;
  const Simulation* simulation_;
};

THRONG_END_EXPORT

}  // namespace throng::detail
