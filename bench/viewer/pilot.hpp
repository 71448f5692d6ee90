// Flies a ship by its own thrusters.
#pragma once

#include <optional>

#include <throng/world.hpp>

#include "bench/viewer/catalogue.hpp"

namespace throng::viewer {

/// From -1 to 1, in the ship's axes: x is its nose, y its top, and z its right.
struct Stick {
  Vec3d push{};
  Vec3d turn{};
  bool brake = false;

  friend bool operator==(const Stick&, const Stick&) = default;
};

class Pilot {
 public:
  static constexpr double turn_rate = 1;  ///< rad/s at full stick

  Stick stick;

  /// Takes the ship that lies at the least angle from `ray`, if there is one.
  void board(const World& world, const Catalogue& catalogue, const Ray& ray);
  /// Shuts off the thrusters.
  void leave(World& world);
  /// Call before each step, after anything else that gives orders. With the stick centred, the ship stops turning.
  void fly(World& world, double dt);

  [[nodiscard]] std::optional<BodyId> ship() const { return ship_; }

 private:
  std::optional<BodyId> ship_;
};

}  // namespace throng::viewer
