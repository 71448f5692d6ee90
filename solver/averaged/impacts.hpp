// Impacts: points that close too fast for a soft contact. Before each substep they are solved apart from the rest, in
// waves, until no new ones appear. Their impulses do not warm start the next substep.
//
// With restitution, a point hits if it closes faster than the threshold. Without, it is a *blow*, which all of a small
// cluster takes at once. Other blows are left to the contact pass unless they would sink deep: an avalanche has
// millions.
//
// impact_search.hpp finds them. Those of balls mostly go to ball_bounces.hpp, those of jointed bodies to
// link_impacts.hpp, and the others to impact_solver.hpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/averaged/averaged.hpp"
#include "solver/averaged/border_impacts.hpp"
#include "solver/averaged/clusters.hpp"
#include "solver/averaged/impact_search.hpp"
#include "solver/averaged/impact_solver.hpp"
#include "solver/averaged/link_impacts.hpp"
#include "solver/support/machine.hpp"
#include "solver/support/per_worker.hpp"
#include "solver/support/phase_clock.hpp"
#include "solver/support/union_find.hpp"

namespace throng::detail {

class Impacts {
 public:
  void begin(Share bodies, const Machine& machine);

  /// Call it when a tile has new contacts.
  void reset(const Tile& tile) { tiles_[tile.index].reset(tile); }

  /// To be found once all tiles have their contacts and masses.
  [[nodiscard]] Clusters& clusters() { return clusters_; }

  /// Says whether any of a tile's pairs are marked as watched.
  void watch(const Tile& tile, bool watched) { tiles_[tile.index].watch(watched); }

  /// Changes the motions and predictions of the bodies that hit. `links` may be null.
  void resolve(SolverState& state, JointSolver* links, const PassTerms& terms, const Machine& machine,
               PhaseClock& clock);

 private:
  /// The waves of this substep in which a body has bounced: how many, and the last.
  struct Bounces {
    std::uint32_t count, wave;
  };

  struct Blow {
    std::uint32_t set;  ///< Its cluster.
    float when, speed;
  };

  template <class Visit>
  void for_each_found(Visit visit);
  bool list_watched_tiles();
  void find(SolverState& state, const PassTerms& terms, const Machine& machine);
  void spread_blows(const SolverState& state, const PassTerms& terms);
  void make_room(const SolverState& state, const Halo& halo);
  void pool_border(SolverState& state, const Machine& machine);
  void link(const SolverState& state);
  void group(const SolverState& state);
  void cut_into_tasks(std::size_t count);
  void follow_up(SolverState& state);
  void note_corners(SolverState& state, float substep) const;

  Share own_tiles_;
  bool has_room_ = false;
  int substeps_begun_ = 0;
  std::uint32_t wave_ = 0;
  ByTile<ImpactSearch> tiles_;
  Column<std::size_t> watched_tiles_;
  Column<const Impact*> seen_;           ///< A hash table of the `distinct_`.
  Column<Impact*> distinct_;             ///< Of this wave, as they were found.
  Column<Impact*> impacts_;              ///< The same, with those that share bodies next to each other.
  Column<std::size_t> batch_ends_;       ///< Cuts `impacts_` between groups, into tasks.
  Column<std::uint32_t> place_of_body_;  ///< `no_place` between waves.
  Column<Bounces> bounces_of_body_;      ///< Zero but for the `bounced_bodies_`.
  Column<std::uint32_t> bounced_bodies_;
  Clusters clusters_;
  Column<Blow> blows_;
  Column<Impact> companions_;  ///< The contacts of the clusters that take a blow.
  UnionFind groups_;
  Column<std::uint32_t> sizes_, places_;  ///< Of each group.
  Column<std::uint32_t> starts_;          ///< Of the groups of each size, in `impacts_`.
  PerWorker<ImpactSolver> solvers_;
  LinkImpacts link_impacts_;
  BorderImpacts border_;
};

}  // namespace throng::detail
