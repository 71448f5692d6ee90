// Adds up what touched in the pieces of one step.
#pragma once

#include <cstdint>
#include <vector>

#include "solver/contacts/touch_index.hpp"
#include "solver/contacts/touches.hpp"
#include "solver/methods/method.hpp"

namespace throng::detail {

class Ledger {
 public:
  void clear();
  /// Notes the touches of a piece that has just been moved.
  void read(const Piece& piece);
  /// Enters what has been read since the last `keep` or `drop`.
  void keep();
  /// Forgets it instead.
  void drop() { pending_.clear(); }

  /// Enters the touches of a round at once. `last` says whether its bodies end the step with it.
  void add(const Piece& round, bool last);

  /// `end` was detected after the last piece. Gives each impulse to the nearest point of its pair there, and adds
  /// points for the pairs that have parted.
  void write(Piece& end);

  /// Lists the touches instead, as those of one step of `dt` that has led to the present poses.
  void list(Population& population, double dt, TouchList& touches) const;

 private:
  static constexpr std::uint32_t none = UINT32_MAX;

  struct alignas(64) Entry {
    /// One of its touches, with the greatest `speed` of all, and the `force` that gives all their impulse in 1 s.
    Touch touch;
    Vec3d centre, apart;  ///< Where a was then, and its place relative to b.
    std::uint32_t piece;
    bool last;
    std::uint32_t next = none;  ///< Of the same pair.
    float distance = 0;         ///< To the point at `place`.
    PointPlace place{none, 0, 0, 0};
  };

  /// The first entry of a pair, or `none` in the place where that belongs.
  std::uint32_t& head_of(Tag a, Tag b);
  void make_room(std::size_t more);
  /// A pair's entries belong with the rank that has its owner.
  void follow_owners(Population& population);
  void borrow_parted(Population& population) const;
  template <class Visit>
  void for_each_entry(const Piece& piece, TouchLists lists, bool last, Visit visit);
  /// Adds the impulses of the round pairs that have an entry, and returns the other touches.
  TouchLists add_known(const Piece& round);
  void enter(const Entry& entry);
  void merge(const Entry& entry, Entry& into);
  void find_nearest(const ContactView& contact, PointPlace place);
  static void add_parted(Entry& entry, Piece& end);

  std::uint32_t pieces_ = 0;
  std::uint64_t departures_seen_ = 0;
  std::size_t dead_heads_ = 0;  ///< Of pairs that have gone to other ranks.
  std::size_t expected_ = 0;    ///< The entry after the last one that was merged into.
  TouchBuffer touches_;
  Column<Entry> pending_, entries_;
  Column<std::uint32_t> heads_;  ///< A hash table of the pairs.
  Column<std::uint32_t> pairs_;  ///< Each pair's first entry.
};

}  // namespace throng::detail
