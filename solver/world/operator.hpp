// Carries out a world's processes when all bodies have got to one time. It changes the world as a user would.
#pragma once

#include <throng/world.hpp>

#include "solver/step/simulation.hpp"

namespace throng::detail {

class Operator {
 public:
  /// What is due within `leeway` after `now` is done too.
  Operator(World& world, Simulation& simulation, double now, double leeway = 0)
      : world_(world), simulation_(simulation), processes_(simulation.processes), now_(now), due_(now + leeway) {}

  void do_all_that_is_due();

  /// Replaces the behaviour of a body or plane with one that has been checked.
  void set_behaviour(std::variant<BodyId, PlaneId> id, const Behaviour& behaviour);
  /// Opens or shuts an outlet, if that is due.
  void open_or_shut(Drain& drain);

 private:
  void remove_caught();
  /// Does all that is due for one body or plane.
  void act(WallKey wall);
  /// Takes it out of the world until its time comes, and `bring_in` puts it back.
  void withdraw(Actor& actor);
  void bring_in(Actor& actor);
  void make_change(Actor& actor, const Change& change);
  void start_or_stop_shaking(Actor& actor);
  /// Adds `sign` times a shake's present velocity to a body's, and `shifts` times its shift to the position.
  void add_shake(const Actor& actor, double sign, double shifts);
  void wake(const Actor& actor);

  World& world_;
  Simulation& simulation_;
  Processes& processes_;
  double now_, due_;
};

}  // namespace throng::detail
