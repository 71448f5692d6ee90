// Finds the impacts of one tile. Few of its pairs can hit in any substep, so only *suspects* are tested: those that the
// last contact pass saw coming, and those of the bodies that an impact has since disturbed.
#pragma once

#include <cstdint>

#include "solver/averaged/impact.hpp"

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
  /// A pair as one of its bodies sees it. Most round ones can be ruled out by this, without a look at their blocks.
  struct Neighbour {
    std::uint32_t body;
    Vec3f normal;  ///< Away from the neighbour. For a patch it is 0, and the gap is negative.
    float gap;
    std::uint32_t place;  ///< The pair's index times the number of layouts, plus its layout.
  };

  template <class Block>
  void test(const ContactList<Block>& list, std::size_t index, const Substep& substep);
  template <class Block>
  void test_watched(ContactList<Block>& list, const Substep& substep);
  void scan_for_disturbed(const Substep& substep);
  void list_neighbours(const ContactTable& contacts);
  void test_neighbours_of_disturbed(const Substep& substep);

  std::uint32_t first_body_ = 0, body_count_ = 0;
  bool watched_ = false;
  std::size_t disturbances_ = 0;  ///< In this round.
  Column<std::uint32_t> disturbed_, watched_blocks_;
  Column<Neighbour> neighbours_;  ///< Those of each body next to each other.
  Column<std::uint32_t> starts_;  ///< Of each body's `neighbours_`. Empty until there have been many disturbances.
  Column<Impact> found_;
};

}  // namespace throng::detail
