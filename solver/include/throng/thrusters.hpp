// Nozzles on a body, and orders that fire them. Units are SI.
#pragma once

#include <optional>
#include <vector>

#include <throng/body.hpp>
#include <throng/export.hpp>
#include <throng/math.hpp>

namespace throng {

THRONG_BEGIN_EXPORT

/// A nozzle on a hardpoint, in body axes.
struct Thruster {
  Vec3d point{};             ///< m from the centre of mass
  Vec3d direction{1, 0, 0};  ///< The way that it pushes the body. Any length but zero.
  double max_force = 1;      ///< N
  bool reversible = false;   ///< Whether its thrust may be negative too.

  friend bool operator==(const Thruster&, const Thruster&) = default;
};

/// Three couples of reversible nozzles, and perhaps a main engine. The ship's nose is along +x.
struct StandardShip {
  Vec3d arms{1, 1, 1};      ///< m from the centre to the two nozzles on each axis
  double couple_force = 1;  ///< N, the greatest of each of the six
  double engine_force = 0;  ///< N, the greatest of a one-way engine at the stern; 0 for none
};

/// Nozzles 0 and 1 turn the ship about x, 2 and 3 about y, and 4 and 5 about z; any engine comes last.
/// Equal thrusts f in each couple give no force, and the torque 2 (arms.y fx, arms.z fy, arms.x fz).
[[nodiscard]] std::vector<Thruster> thrusters_of(const StandardShip& ship);

/// What an autopilot is to do. The accelerations are the thrusters' own, on top of gravity's and any other force's.
struct Steering {
  Vec3d acceleration{};          ///< m/s^2
  Vec3d angular_acceleration{};  ///< rad/s^2. Must be zero if there is an `orientation`.
  /// An orientation to turn to by the shorter way, and to hold. Any length but zero.
  std::optional<Quatd> orientation{};
  Axes axes = Axes::world;  ///< Of the two accelerations.

  friend bool operator==(const Steering&, const Steering&) = default;
};

THRONG_END_EXPORT

}  // namespace throng
