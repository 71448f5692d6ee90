// Reads the points that touched in the last step out of the solver, for reports, events and sleep.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <throng/report.hpp>

#include "solver/contacts/contact_view.hpp"
#include "solver/contacts/solver_state.hpp"
#include "solver/contacts/touch.hpp"

namespace throng::detail {

/// What a step's touches are measured against.
struct StepRecord {
  double dt = 0;  ///< 0 before the first step.
  float substep = 1;
  float restitution_threshold = 0;  ///< See `bounce_speed`.
};

/// The tile that has the one copy of a pair that counts: that of a, or of b if a is not dynamic.
inline std::uint32_t owner_of(Tag tag_a, std::uint32_t a, std::uint32_t b) {
  return (tag_a.dynamic() ? a : b) / tile_size;
}

inline bool owns(std::size_t tile, const PairTerms& pair) { return owner_of(Tag(pair.name_a), pair.a, pair.b) == tile; }

/// Finds the impacts of a pair among a state's, by a hash of its names.
class ImpactIndex {
 public:
  void build(const Column<ImpactImpulse>& impacts);

  /// Calls `visit(impact)` for each, in the order in which they came.
  template <class Visit>
  [[gnu::always_inline]] void for_each_of(const PairTerms& pair, const Column<ImpactImpulse>& impacts,
                                          Visit visit) const {
    for (std::uint32_t i = firsts_[bucket_of(pair.name_a, pair.name_b)]; i != none; i = nexts_[i]) {
      if (impacts[i].name_a == pair.name_a && impacts[i].name_b == pair.name_b && impacts[i].part == pair.part)
        visit(impacts[i]);
    }
  }

  /// The pairs of a block that have any, and a few others. It prefetches their first.
  [[nodiscard]] std::uint32_t likely_lanes(const PairNotes& pairs, const Column<ImpactImpulse>& impacts) const;

 private:
  static constexpr std::uint32_t none = UINT32_MAX;

  [[nodiscard]] std::size_t bucket_of(std::uint32_t name_a, std::uint32_t name_b) const {
    return hash_of_pair(Tag(name_a), Tag(name_b)) & (firsts_.size() - 1);
  }

  Column<std::uint32_t> firsts_, nexts_;
};

class TouchReader {
 public:
  /// `scratch` must outlive the reader.
  TouchReader(const SolverState& state, const StepRecord& step, ImpactIndex& scratch);

  /// Appends the touching points of the pairs that this tile owns. A pair's points lie next to each other.
  void read_tile(std::size_t tile, Column<Touch>& touches) const;
  /// Whether the tile owns the pair, and its round is kept.
  [[gnu::always_inline, nodiscard]] bool counts(std::size_t tile, const PairTerms& pair) const {
    return owns(tile, pair) && !state_.is_deferred(pair.a) && !state_.is_deferred(pair.b);
  }
  /// Appends the touching points of one pair.
  void read(const ContactView& contact, Column<Touch>& touches) const;
  /// Spares the cost of what a later piece will tell anyway. A pair that touched from the start counts only for its
  /// impulses, with the depth and the place that it began with.
  void read_briefly(const ContactView& contact, Column<Touch>& touches) const;
  /// Adds the force of a pair of one point to an earlier touch of it, and its speed if it collided harder.
  void add_to(const ContactView& contact, Touch& touch) const;

  /// Calls `visit(view)` for the pairs that count in this tile, but for most of those that had no impulse. A block
  /// earlier, `foresee(a, b)` may prefetch what that will need.
  template <class Foresee, class Visit>
  void for_each_pushed(std::size_t tile, Foresee foresee, Visit visit) const {
    const auto visit_list = [&](int /*layout*/, const auto& list) {
      std::uint32_t lanes = 0;
      for (std::size_t next = 0; next <= blocks_for(list.size); ++next) {
        const std::uint32_t next_lanes = next < blocks_for(list.size) ? likely_pushed(list, next) : 0;
        for_each_bit(next_lanes, [&](int lane) {
          foresee(Tag(list.notes[next].name_a[lane]), Tag(list.notes[next].name_b[lane]));
        });
        for_each_bit(std::exchange(lanes, next_lanes), [&](int lane) {
          const ContactView contact(list, (next - 1) * block_size + static_cast<std::size_t>(lane));
          if (counts(tile, contact.pair)) visit(contact);
        });
      }
    };
    for_each_layout(visit_list, state_.tiles[tile]);
  }

 private:
  template <class Block>
  [[nodiscard]] std::uint32_t likely_pushed(const ContactList<Block>& list, std::size_t at) const {
    if (at + 2 < list.blocks.size()) prefetch_each(list.blocks[at + 2], list.notes[at + 2]);
    std::uint32_t lanes = impacts_.likely_lanes(list.notes[at], state_.impact_impulses);
    for (int i = 0; i < Block::point_count; ++i) lanes |= nonzero_lanes(point_of(list.blocks[at], i).total);
    return lanes & first_lanes(list.size - at * block_size);
  }

  [[nodiscard]] bool has_hit(const PairTerms& pair) const;
  [[nodiscard]] float approach_speed(const ContactView& contact, int point) const;

  const SolverState& state_;
  StepRecord step_;
  const ImpactIndex& impacts_;
};

/// Lists that each keep a pair's points together.
using TouchLists = std::span<const std::span<const Touch>>;

/// Memory for reading all touches of a state.
class TouchBuffer {
 public:
  /// Reads the tiles in parallel, and adds `more`. The result is valid until the next call.
  TouchLists read(const SolverState& state, const StepRecord& step, const Machine& machine,
                  std::span<const Touch> more = {});

  /// The same, where `read_tile(reader, tile, touches)` chooses what to append.
  template <class ReadTile>
  TouchLists read_with(const SolverState& state, const StepRecord& step, const Machine& machine, ReadTile read_tile) {
    const Share tiles = state.own_tiles();
    tiles_.fit(tiles);
    const TouchReader reader(state, step, impacts_);
    machine.executor.for_each(tiles.size(), [&](std::size_t i, std::size_t /*worker*/) {
      const std::size_t tile = tiles.first + i;
      tiles_[tile].clear();
      read_tile(reader, tile, tiles_[tile]);
    });
    lists_.clear();
    for (const std::uint32_t tile : tiles.items()) lists_.push_back(tiles_[tile].first(tiles_[tile].size()));
    return lists_.first(lists_.size());
  }

  /// Calls `visit(touch)` for each, one tile at a time, which needs next to no memory.
  template <class Visit>
  void stream(const SolverState& state, const StepRecord& step, Visit visit) {
    const TouchReader reader(state, step, impacts_);
    for (const std::uint32_t tile : state.own_tiles().items()) {
      one_tile_.clear();
      reader.read_tile(tile, one_tile_);
      for (const Touch& touch : one_tile_) visit(touch);
    }
  }

  /// Calls `visit(pair, its touches)` for the pairs of which either side `is_wanted(tag)`. The others cost next to
  /// nothing.
  template <class IsWanted, class Visit>
  void stream_where(const SolverState& state, const StepRecord& step, IsWanted is_wanted, Visit visit) {
    const TouchReader reader(state, step, impacts_);
    for (const std::uint32_t tile : state.own_tiles().items()) {
      for_each_pair_lane(state.tiles[tile], [&](int /*layout*/, const auto& list, std::size_t i) {
        const auto [block, lane] = Place(i);
        const PairNotes& notes = list.notes[block];
        if (!is_wanted(Tag(notes.name_a[lane])) && !is_wanted(Tag(notes.name_b[lane]))) return;
        const ContactView contact(list, i);
        if (!reader.counts(tile, contact.pair)) return;
        one_tile_.clear();
        reader.read(contact, one_tile_);
        visit(contact.pair, one_tile_);
      });
    }
  }

 private:
  ByTile<Column<Touch>> tiles_;
  Column<std::span<const Touch>> lists_;
  Column<Touch> one_tile_;
  ImpactIndex impacts_;
};

/// Brings the points of each pair together, where its contacts have different layouts.
void gather_pairs(std::span<Touch> touches);

/// Whether neither body has been removed.
bool still_exists(const Touch& touch, const BodyTable& bodies);
/// The touch's public name, with the lower index first.
ContactPair pair_of(const Touch& touch, const BodyTable& bodies);
/// `centre` is where the touch's a was at the end of the step. It leaves out the materials.
Contact contact_of(const Touch& touch, const BodyTable& bodies, const Vec3d& centre, double dt);

}  // namespace throng::detail
