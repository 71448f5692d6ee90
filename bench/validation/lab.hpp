// A world with the shorthands that keep an experiment to a few lines.
#pragma once

#include <cmath>
#include <numbers>

#include <throng/world.hpp>

namespace throng::validation {

inline constexpr double g = 9.81;

constexpr Surface frictionless(double restitution = 0) { return {0, 0, 0, restitution}; }
constexpr Surface rough(double friction, double restitution = 0) { return {friction, friction, 0, restitution}; }

/// Has the default settings, except that it uses one thread and nothing sleeps. `surface` is the default material's.
class Lab : public World {
 public:
  /// No gravity and no planes.
  static Lab space(const Surface& surface = {});
  /// Gravity, and a floor at y = 0.
  static Lab floor(const Surface& surface = {});
  /// The same floor, with gravity tilted so that +x is downhill.
  static Lab slope(double degrees, const Surface& surface = {});

  /// Changes one setting, as in `lab.set(&WorldSettings::sleep, true)`.
  template <class T>
  void set(T WorldSettings::* setting, const std::type_identity_t<T>& value) {
    WorldSettings changed = settings();
    changed.*setting = value;
    set_settings(changed);
  }

  /// Four upright planes around a square that is centred on the origin.
  void add_walls(double width, std::optional<MaterialId> material = {});
  /// Six planes around a cube that is centred on the origin.
  void add_room(double width);

  void run(int steps, double step_length = dt);
  void run_for(double seconds) { run(static_cast<int>(std::lround(seconds / dt))); }

  [[nodiscard]] Vec3d position(BodyId id) const { return state(id).position; }
  [[nodiscard]] Vec3d velocity(BodyId id) const { return state(id).velocity; }
  [[nodiscard]] Vec3d spin(BodyId id) const { return state(id).spin; }
  [[nodiscard]] double speed(BodyId id) const;
  [[nodiscard]] double top_speed() const;
  /// Kinetic and potential.
  [[nodiscard]] double energy() const;

  static constexpr double dt = 1.0 / 60;

 private:
  Lab(const Vec3d& gravity, const Surface& surface);
};

inline double length(const Vec3d& v) { return std::sqrt(dot(v, v)); }
constexpr double radians(double degrees) { return degrees * std::numbers::pi / 180; }

/// A turn about a unit axis.
inline Quatd turn(const Vec3d& axis, double degrees) {
  const Vec3d v = axis * std::sin(radians(degrees) / 2);
  return {std::cos(radians(degrees) / 2), v.x, v.y, v.z};
}

// Three bodies of 1 kg that are 1 m across.
BodyDefinition ball(const Vec3d& position = {}, const Vec3d& velocity = {});
BodyDefinition cube(const Vec3d& position = {}, const Vec3d& velocity = {});
/// It is 0.2 m thick, and lies on the floor at y = 0.1.
BodyDefinition slab(const Vec3d& position = {0, 0.1, 0}, const Vec3d& velocity = {});

}  // namespace throng::validation
