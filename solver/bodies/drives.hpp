// What walls are doing now: running as a belt, shaking or pressing. solver/processes/ says when they do it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include <throng/processes.hpp>

#include "soa/body_table.hpp"

namespace throng::detail {

/// Names a body or a plane in one number, whatever its shape.
using WallKey = std::uint32_t;

inline WallKey key_of(BodyId body) { return body.index << 1U; }
inline WallKey key_of(PlaneId plane) { return plane.index << 1U | 1U; }
inline WallKey key_of(Tag tag) { return tag.index() << 1U | (tag.kind() == ShapeKind::plane ? 1U : 0U); }
/// The index of the body's or the plane's id.
inline std::uint32_t index_of(WallKey wall) { return wall >> 1U; }

/// A shake's part of a body's position, and of its velocity, at a time.
Vec3d shift_of(const Shake& shake, double time);
Vec3d velocity_of(const Shake& shake, double time);

/// A kinematic body whose velocity changes within a round.
struct Mover {
  std::optional<Shake> shake;
  std::optional<Press> press;

  /// The longest round that follows it, or 0 if any will do.
  [[nodiscard]] float longest_round() const;
  /// Makes a collider, which expects the present velocity to hold, hold the body's path in the round.
  void widen(Collider<float>& collider, double time, double dt) const;
};

struct Drives {
  std::map<WallKey, Vec3d> belts;         ///< The velocity of each one's surface, in its own axes.
  std::map<std::uint32_t, Mover> movers;  ///< By slot.

  /// Whether what lies on it must stay awake, even if it stands still.
  [[nodiscard]] bool stirs(Tag tag) const {
    return belts.contains(key_of(tag)) || (tag.kind() != ShapeKind::plane && movers.contains(tag.index()));
  }

  /// See `Mover::longest_round`.
  [[nodiscard]] float longest_round(BodyId body) const {
    const auto mover = movers.find(body.index);
    return mover == movers.end() ? 0 : mover->second.longest_round();
  }

  /// The velocity of a belt's surface in world axes. The row is not read for a plane.
  [[nodiscard]] Vec3f belt_of(Tag tag, const BodyTable& bodies, std::uint32_t row) const {
    const auto belt = tag.dynamic() ? belts.end() : belts.find(key_of(tag));
    if (belt == belts.end()) return {};
    const Vec3f velocity = cast<float>(belt->second);
    return tag.kind() == ShapeKind::plane ? velocity : rotate(get(bodies.orientation, row), velocity);
  }

  /// Calls `visit(row, mover)` for those among `count` rows from `first` on.
  template <class Visit>
  void for_each_mover(const BodyTable& bodies, std::uint32_t first, std::uint32_t count, Visit visit) const {
    for (const auto& [slot, mover] : movers) {
      if (const std::uint32_t row = bodies.row_of_slot(slot); row - first < count) visit(row, mover);
    }
  }
  /// The same for this rank's rows in focus.
  template <class Visit>
  void for_each_mover(const BodyTable& bodies, Visit visit) const {
    for_each_mover(bodies, bodies.first_awake() + bodies.own_awake().first, bodies.own_awake().size(), visit);
  }
};

}  // namespace throng::detail
