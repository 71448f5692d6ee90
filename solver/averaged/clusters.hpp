// A *cluster* is a set of movable bodies that lie still against each other, such as a row of crates. An inelastic blow
// is solved through the whole of a small one at once. Passed on from pair to pair, it would take ever more impacts, and
// soft contacts would bounce.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "solver/contacts/point_access.hpp"
#include "solver/contacts/solver_state.hpp"
#include "solver/support/body_sets.hpp"

namespace throng::detail {

class Clusters {
 public:
  /// Looks only in the `groups` that are small and expect a blow. If none are given, all bodies are one such group.
  /// Returns false if there was none to look in, and otherwise sets each movable body's `company` to the size of its
  /// cluster.
  bool find(const SolverState& state, const BodySets* groups, const Machine& machine, SplitMass<float>* masses);

  /// Returns nothing if the body is on its own, or in a crowd.
  [[nodiscard]] std::optional<std::uint32_t> of(std::uint32_t body) const;

  /// See `BodySets::pool`.
  template <class Part>
  void pool(Column<Part>& parts) const {
    if (body_count_ > 0) sets_.pool(parts);
  }

  /// The inelastic contacts of a cluster in this rank's tiles, among its bodies and with what cannot move. The first
  /// call in a round lists those of all.
  std::span<const PointPlace> contacts(const SolverState& state, std::uint32_t cluster);

 private:
  struct Member {
    std::uint32_t cluster;
    PointPlace place;
  };

  bool choose_bodies(const SolverState& state, const BodySets* groups, const Machine& machine);
  [[nodiscard]] bool has_chosen(const Tile& tile) const;
  template <class Visit>
  void for_each_contact_in(const SolverState& state, std::uint32_t tile, Visit visit) const;
  void list_contacts(const SolverState& state);

  Column<bool> chosen_, struck_groups_;
  BodySets sets_;
  std::uint32_t body_count_ = 0;  ///< 0 if none were looked for.
  Column<std::uint32_t> sizes_;
  bool listed_ = false;
  Column<Member> members_;
  Column<PointPlace> places_;
  Column<std::uint32_t> starts_;  ///< Of each cluster's `places_`.
};

}  // namespace throng::detail
