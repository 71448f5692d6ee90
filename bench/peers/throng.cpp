#include <fmt/format.h>

#include <throng/throng.hpp>

#include "bench/peers/engine.hpp"

namespace throng::bench {
namespace {

class Throng final : public Engine {
 public:
  explicit Throng(const Trial& trial)
      : dt_(trial.dt),
        world_({.gravity = trial.gravity,
                .substeps = trial.substeps.value_or(WorldSettings{}.substeps),
                .sleep = trial.sleep,
                .threads = trial.threads,
                .max_substeps = trial.substeps.value_or(WorldSettings{}.max_substeps)}) {
    Material material = world_.materials()[default_material.index];
    material.surface = trial.surface;
    world_.set_material(default_material, material);
    for (const PlaneDefinition& plane : trial.planes) world_.add_plane(plane);
    bodies_ = world_.add(trial.bodies);
    const std::vector<BodyId> statics = world_.add(trial.statics);
    bodies_.insert(bodies_.end(), statics.begin(), statics.end());
    bodies_.emplace_back();
    if (!trial.links.empty()) add_joints(trial);
    if (trial.drum) world_.add({.shape = trial.drum->field(), .spin = trial.drum->spin(), .motion = Motion::kinematic});
  }

  void step() override { world_.step(dt_); }

  void set_off(const Explosion& explosion) override { explosion.set_off(world_); }

  [[nodiscard]] RayTally cast(std::span<const Ray> rays) const override {
    RayTally tally;
    for (const std::optional<CastHit>& hit : world_.cast_rays(rays)) {
      if (hit) tally.add(hit->distance);
    }
    return tally;
  }

  [[nodiscard]] std::size_t awake_bodies() const override { return world_.statistics().awake_bodies; }

  [[nodiscard]] BodyState state(std::size_t body) const override { return world_.state(bodies_[body]); }

  [[nodiscard]] bool has_fields() const override { return true; }

  [[nodiscard]] std::string settings() const override {
    return fmt::format("throng {}: {} to {} substeps, {}", version(), world_.settings().substeps,
                       world_.settings().max_substeps, to_string(world_.isa()));
  }

 private:
  void add_joints(const Trial& trial) {
    std::vector<JointDefinition> joints;
    for (const Link& link : trial.links) {
      JointDefinition& joint = joints.emplace_back(link.joint);
      joint.a = bodies_[link.a];
      joint.b = bodies_[link.b];
    }
    world_.add_joints(joints);
    for (const auto& [a, b] : trial.apart) world_.set_collision(bodies_[a], bodies_[b], false);
  }

  double dt_;
  World world_;
  std::vector<BodyId> bodies_;  ///< By their numbers.
};

}  // namespace

std::unique_ptr<Engine> make_throng(const Trial& trial) { return std::make_unique<Throng>(trial); }

}  // namespace throng::bench
