// What the user has ordered for the next step: bodies to sleep, and kinematic bodies to a pose.
#pragma once

#include <cstdint>
#include <vector>

#include <throng/body.hpp>

#include "core/bytes.hpp"

namespace throng::detail {

struct Simulation;

/// Makes islands of the bodies that are `drowsy`. They have no contacts to go by, so their bounds link them instead.
void retire_drowsy(Simulation& world);

class PoseTargets {
 public:
  /// A later one for the same body takes its place. One whose body has gone, or is no longer kinematic, is dropped.
  void add(BodyId body, const Pose& pose) { targets_.push_back({body, pose}); }
  void reserve_more(std::size_t count);
  [[nodiscard]] bool empty() const { return targets_.empty(); }

  /// Gives the bodies the velocities that take them there in `dt`.
  void set_out(Simulation& world, double dt);
  /// Puts back the velocities that they had, after a step that failed.
  void turn_back(Simulation& world) noexcept;
  /// Stops them, at their exact poses.
  void arrive(Simulation& world);

  void save(ByteWriter& out) const;
  void load(ByteReader& in);

 private:
  struct Target {
    BodyId body;
    Pose pose;
    Vec3d old_velocity{};
    Vec3f old_spin{};
  };

  std::vector<Target> targets_;
};

}  // namespace throng::detail
