// The kinematic bodies whose velocity changes from substep to substep.
//
// One that shakes gets, for each substep, the velocity that takes it to its place at the end of that substep.
//
// A press yields to the sum of its contacts' impulses as a dynamic body would, but only along its force. Its contacts
// may lie in many tiles, and each takes it for immovable. That is stable because it is given several times the inertia
// that all of them have together. It has no other mass, so it follows a bed as closely as it can, and with no
// contacts it goes at its top speed. What its speed gains is missing from the force, so a free body gets only a fifth.
#pragma once

#include <cstddef>
#include <cstdint>

#include "solver/bodies/population.hpp"
#include "solver/contacts/point_access.hpp"

namespace throng::detail {

class MovingWalls {
 public:
  /// Takes those in focus. Call it once the state has its contacts.
  void begin(const Population& population, const SolverState& state, const StepTerms& terms, int substeps,
             const Team& team);

  /// Call it before the first substep, and after each.
  void steer(SolverState& state, int substeps_done) {
    for (const Shaker& wall : shakers_) shake(wall, state, substeps_done);
    if (!has_presses_) return;
    list_pushes(state, substeps_done);
    for (Ram& wall : rams_) press(wall, state, substeps_done);
  }

  /// Call it once the bodies have moved. Floats have brought the shakers there, and doubles know better.
  void arrive(Population& population, const SolverState& state) const;

 private:
  struct Shaker {
    std::uint32_t body;
    Shake shake;
  };

  struct Ram {
    std::uint32_t body;
    Vec3f axis;
    float force, top_speed;
    float start_speed, speed;  ///< Along the axis.
    float resisted = 0;        ///< What its contacts have given it along the axis in this round.
  };

  struct Pressed {
    std::uint32_t wall;
    PointPlace place;
  };

  /// What one point does to a press.
  struct Push {
    std::uint32_t wall;
    Vec3f impulse;
    float mass;
  };

  void list_pushes(const SolverState& state, int substeps_done);
  void shake(const Shaker& wall, SolverState& state, int substeps_done) const;
  void press(Ram& wall, SolverState& state, int substeps_done) const;

  Column<Shaker> shakers_;
  Column<Ram> rams_;

  // A press is its owner's to steer, but its contacts may be on any rank.
  struct Known {
    std::uint32_t wall;
    Tag tag;
  };
  Team team_;
  bool has_presses_ = false;  ///< Anywhere in the world.
  Column<Known> presses_;     ///< The own ones, and the ghosts.
  Column<Pressed> contacts_;
  Column<Push> pushes_, blows_;
  std::size_t impacts_seen_ = 0;

  double time_ = 0, dt_ = 0;
  int substeps_ = 0;
};

}  // namespace throng::detail
