// A body or a plane that has a `Behaviour`, and how far it has got in that.
#pragma once

#include <cstddef>
#include <variant>

#include <throng/processes.hpp>

#include "solver/bodies/drives.hpp"
#include "solver/support/checks.hpp"

namespace throng::detail {

struct Actor {
  std::variant<BodyId, PlaneId> id;
  Behaviour behaviour;  ///< With the surface velocity and the force that its schedule has last given.
  std::size_t changes_made = 0;
  bool is_shaking = false;  ///< A shake that is over is dropped from the behaviour.
  /// What it will be when it appears, unless it has.
  std::variant<std::monostate, BodyDefinition, PlaneDefinition> to_come{};

  [[nodiscard]] WallKey key() const {
    return std::visit([](auto own) { return key_of(own); }, id);
  }
  [[nodiscard]] bool is_present() const { return to_come.index() == 0; }

  /// Calls `visit(time)` for each time before `end` at which it has yet to do something.
  template <class Visit>
  void for_each_time(double end, Visit visit) const {
    const auto offer = [&](double time) {
      if (time < end) visit(std::max(time, behaviour.during.from));
    };
    if (behaviour.during.from >= end) return;
    if (!is_present()) offer(behaviour.during.from);
    offer(behaviour.during.until);
    if (behaviour.shake && !is_shaking) offer(behaviour.shake->during.from);
    if (behaviour.shake) offer(behaviour.shake->during.until);
    for (std::size_t i = changes_made; i < behaviour.schedule.size() && behaviour.schedule[i].time < end; ++i) {
      offer(behaviour.schedule[i].time);
    }
  }

  /// Enters what it is doing now.
  void drive(Drives& drives) const;
};

void check_during(const Subject& subject, const During& during, std::string_view prefix = "");
/// `motion` is that of a body, and none for a plane.
void check_behaviour(const Subject& subject, const Behaviour& behaviour, std::optional<Motion> motion);

}  // namespace throng::detail
