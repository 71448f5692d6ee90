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
  void begin(const Population& population, const SolverState& state, const StepTerms& terms, int substeps);

  /// Call it before the first substep, and after each.
  void steer(SolverState& state, int substeps_done) {
    for (const Shaker& wall : shakers_) shake(wall, state, substeps_done);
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
    float start_speed, speed;                    ///< Along the axis.
    std::size_t first_contact, end_of_contacts;  ///< In `contacts_`.
    std::size_t impacts_seen;
    Tag tag;
    float resisted = 0;  ///< What its contacts have given it along the axis in this round.
  };

  void shake(const Shaker& wall, SolverState& state, int substeps_done) const;
  void press(Ram& wall, SolverState& state, int substeps_done) const;

  Column<Shaker> shakers_;
  Column<Ram> rams_;
  Column<PointPlace> contacts_;
  double time_ = 0, dt_ = 0;
  int substeps_ = 0;
};

}  // namespace throng::detail
