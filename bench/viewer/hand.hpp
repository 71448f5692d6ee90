// Picks a body under the pointer, drags it, and throws things.
#pragma once

#include <optional>

#include <throng/world.hpp>

#include "bench/viewer/camera.hpp"
#include "bench/viewer/catalogue.hpp"

namespace throng::viewer {

/// The dynamic body that is seen along `ray`, or else one that the ray just misses, as it must miss a point. It looks
/// through what the picture leaves out: planes and fields from behind, and with `see_through` all scenery.
std::optional<CastHit> pick(const World& world, const Catalogue& catalogue, Ray ray, bool see_through);

/// Whether solid scenery would hide most of the moving bodies from `eye`, by a sample of them.
bool scenery_hides_crowd(const World& world, const Catalogue& catalogue, const Vec3d& eye);

/// Adds a heavy ball, which flies to where `ray` meets something, or else to the depth of the camera's target.
BodyId throw_ball(World& world, const Catalogue& catalogue, const Camera& camera, const Ray& ray);

/// Pulls a body by a spring, so that it pushes others and is stopped by scenery. Let go, it keeps its velocity.
class Hand {
 public:
  /// The pointer will move the body in the plane through `hit` that is square to `forward`.
  void grab(const World& world, const CastHit& hit, const Vec3d& forward);
  void move(const Ray& pointer);
  void release() { body_.reset(); }

  /// Call before each step.
  void pull(World& world, double dt);
  /// For a world that is paused: puts the body where it is wanted, at rest, with all that is jointed to it. One that
  /// joints hold to the scenery stays.
  void place(World& world);

  [[nodiscard]] std::optional<BodyId> body() const { return body_; }
  /// Where the body's centre is wanted.
  [[nodiscard]] Vec3d goal() const { return grip_ + to_centre_; }

 private:
  [[nodiscard]] bool holds(const World& world);

  std::optional<BodyId> body_;
  Vec3d grip_;
  Vec3d to_centre_;
  Vec3d forward_;
  bool moved_ = false;
};

}  // namespace throng::viewer
