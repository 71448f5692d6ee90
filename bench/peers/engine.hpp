// What is asked of each engine.
#pragma once

#include <algorithm>
#include <cstddef>
#include <deque>
#include <memory>
#include <numbers>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <throng/body.hpp>
#include <throng/error.hpp>

#include "bench/peers/trial.hpp"

namespace throng::bench {

/// What shows that engines agree on their rays.
struct RayTally {
  std::size_t hits = 0;
  double distances = 0;  ///< m, summed over the hits

  void add(double distance) {
    ++hits;
    distances += distance;
  }
};

class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine(Engine&&) = delete;
  Engine& operator=(const Engine&) = delete;
  Engine& operator=(Engine&&) = delete;
  virtual ~Engine() = default;

  virtual void step() = 0;
  /// Finds the bodies in reach with the engine's own broad phase, and gives each its kick as an impulse.
  virtual void set_off(const Explosion& explosion) = 0;
  /// Finds the nearest hit of each ray. Their directions have unit length.
  [[nodiscard]] virtual RayTally cast(std::span<const Ray> rays) const = 0;
  [[nodiscard]] virtual std::size_t awake_bodies() const = 0;
  /// Of `Trial::bodies[body]`.
  [[nodiscard]] virtual BodyState state(std::size_t body) const = 0;
  /// If not, it has a drum of boxes.
  [[nodiscard]] virtual bool has_fields() const { return false; }
  /// The version and the solver's settings, in words.
  [[nodiscard]] virtual std::string settings() const = 0;
};

std::unique_ptr<Engine> make_throng(const Trial& trial);
std::unique_ptr<Engine> make_box3d(const Trial& trial);
std::unique_ptr<Engine> make_bullet(const Trial& trial);
std::unique_ptr<Engine> make_jolt(const Trial& trial);

/// In body axes. A hull's principal axes are not those.
inline Sym3<double> inertia_of(const BodyDefinition& body) {
  if (const auto* hull = std::get_if<Hull>(&body.shape)) {
    const auto [xx, yy, zz, xy, xz, yz] = hull->mass_properties().inertia;
    const double density = body.mass.value_or(0) / hull->mass_properties().volume;
    return {xx * density, yy * density, zz * density, xy * density, xz * density, yz * density};
  }
  const Vec3d moments = body.inertia.value_or(Vec3d{});
  return {moments.x, moments.y, moments.z};
}

/// A peer's copies of hulls, so that its bodies share them as throng's do.
template <class Copy>
class HullCopies {
 public:
  template <class Make>
  Copy& of(const Hull& hull, Make make) {
    const auto known = std::ranges::find(copies_, hull, &std::pair<Hull, Copy>::first);
    return (known == copies_.end() ? copies_.emplace_back(hull, make(hull.surface().vertices)) : *known).second;
  }

 private:
  std::deque<std::pair<Hull, Copy>> copies_;
};

/// As a peer's vector of floats.
template <class Vector>
Vector to(const Vec3d& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

/// The two corners of the box around an explosion.
template <class Vector>
std::pair<Vector, Vector> bounds_of(const Explosion& explosion) {
  const Vec3d half = Vec3d{1, 1, 1} * Explosion::radius;
  return {to<Vector>(explosion.centre - half), to<Vector>(explosion.centre + half)};
}

/// Half a turn each way for a joint that has none.
inline std::pair<float, float> limits_of(const JointDefinition& joint) {
  const JointLimits limits = joint.limits.value_or(JointLimits{-std::numbers::pi, std::numbers::pi});
  return {static_cast<float>(limits.low), static_cast<float>(limits.high)};
}

inline Quatf to_floats(const Quatd& q) {
  return {static_cast<float>(q.w), static_cast<float>(q.x), static_cast<float>(q.y), static_cast<float>(q.z)};
}

}  // namespace throng::bench
