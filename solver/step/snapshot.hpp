// The states of the awake bodies at one moment of a step. It goes by slots, since rows move between pieces.
#pragma once

#include <cstdint>

#include "soa/body_table.hpp"
#include "solver/contacts/solver_state.hpp"

namespace throng::detail {

class Snapshot {
 public:
  void take(const BodyTable& bodies);
  /// Adds the rows from `first` up to `last`, which have just woken.
  void add(const BodyTable& bodies, std::uint32_t first, std::uint32_t last);
  void restore(BodyTable& bodies, const Team& team = {}) const;

  /// Makes each motion, which starts from the present, start from the snapshot and end at the present instead.
  void write_changes(const BodyTable& bodies, const Vec3d& frame_velocity, SolverState& state) const;

 private:
  struct Saved {
    Vec3d position, velocity;
    Quatf orientation;
    Vec3f angular_momentum, spin;
    std::uint32_t slot;
  };

  Column<Saved> saved_;
};

}  // namespace throng::detail
