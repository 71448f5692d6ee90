// Finds the impacts of one tile. Few of its pairs can hit in any substep, so only *suspects* are tested: those that the
// last contact pass saw coming, and those of the bodies that an impact has since disturbed.
#pragma once

#include <cstdint>

#include "solver/averaged/impact.hpp"
#include "solver/averaged/pair_index.hpp"

namespace throng::detail {

class alignas(64) ImpactSearch {
 public:
  struct Substep {
    ContactTable& contacts;
    const SolverState& state;
    const PassTerms& terms;
  };

  /// Call it when the tile has new contacts.
  void reset(const Tile& tile);
  /// Says whether any of the tile's pairs are marked as watched.
  void watch(bool watched) { watched_ = watched; }
  void disturb(std::uint32_t body) { disturbed_.push_back(body); }
  [[nodiscard]] bool has_suspects() const { return watched_ || !disturbed_.empty(); }

  /// Tests the suspects, and forgets them. A pair may be found twice.
  void search(const Substep& substep);
  [[nodiscard]] Column<Impact>& found() { return found_; }

 private:
  void add_watched(ContactTable& contacts);
  void scan_for_disturbed(const ContactTable& contacts);
  void add_neighbours_of_disturbed(const Substep& substep);
  void find_suspects(const Substep& substep);
  void drop_misses(const Substep& substep);
  template <class Visit>
  void for_each_suspect(const ContactTable& contacts, Visit visit);

  std::uint32_t first_body_ = 0, body_count_ = 0;
  bool watched_ = false;
  std::size_t disturbances_ = 0;  ///< In this round.
  Column<std::uint32_t> disturbed_;
  Column<PairPlace> suspects_;
  PairIndex index_;  ///< Empty until there have been many disturbances.
  Column<Impact> found_;
};

}  // namespace throng::detail
