#include "solver/reports/touch_search.hpp"

#include <algorithm>

namespace throng::detail {
namespace {

/// Indexing the members of all tiles costs about as much as looking through them so many times.
constexpr int strays_worth_an_index = 16;

/// It has no early exit, so that it is vectorised.
bool has_member(const ContactTable& tile, std::uint32_t slot) {
  std::uint32_t count = 0;
  for (const Tag member : tile.members()) count += member.index() == slot ? 1U : 0U;
  return count > 0;
}

std::span<const ContactTable> used_tiles(const SolverState& state) {
  return std::span(state.tiles.all()).first(tiles_for(state.body_count));
}

}  // namespace

void TileSearch::begin(const StepContacts& contacts) {
  is_read_.assign(tiles_for(contacts.state.body_count), false);
  touches_.clear();
  index_.clear();
  owners_.clear();
  homes_.clear();
  strays_ = 0;
  outsiders_listed_ = false;
  has_dynamic_outsiders_ = std::ranges::any_of(used_tiles(contacts.state), &ContactTable::has_dynamic_outsiders);
  reader_.emplace(contacts.state, contacts.record, impacts_);
}

void TileSearch::list_outsiders(const SolverState& state) {
  if (std::exchange(outsiders_listed_, true)) return;
  for (std::uint32_t tile = 0; tile < is_read_.size(); ++tile) {
    for (const Tag outsider : state.tiles[tile].outsiders()) owners_.add(outsider.index(), tile);
  }
}

void TileSearch::read(std::size_t tile, const SolverState& state) {
  if (std::exchange(is_read_[tile], true)) return;
  reader_->read_tile(tile, touches_);
  index_.extend(touches_.first(touches_.size()));
  for_each_pair_lane(state.tiles[tile], [&](int /*layout*/, const auto& list, std::size_t i) {
    const auto [block, lane] = Place(i);
    const Tag a(list.notes[block].name_a[lane]);
    const Tag b(list.notes[block].name_b[lane]);
    const std::uint32_t owner = owner_of(a, list.blocks[block].a[lane], list.blocks[block].b[lane]);
    if (owner != tile && a.dynamic() && b.dynamic()) owners_.add(b.index(), owner);
  });
}

void TileSearch::read_own_tile(std::uint32_t row, std::uint32_t slot, const SolverState& state) {
  const std::span<const ContactTable> tiles = used_tiles(state);
  const std::uint32_t body = row - tiles[0].first_row();
  if (body < state.body_count && tiles[body / tile_size].members()[body % tile_size].index() == slot) {
    read(body / tile_size, state);
    return;
  }
  // Waking, removal and groups of another pace have moved some rows since.
  if (strays_ < strays_worth_an_index) {
    const auto home = std::ranges::find_if(tiles, [&](const ContactTable& tile) { return has_member(tile, slot); });
    if (home != tiles.end()) read(static_cast<std::size_t>(home - tiles.begin()), state);
    if (++strays_ < strays_worth_an_index) return;
    homes_.make_room(state.body_count);
    for (std::uint32_t tile = 0; tile < tiles.size(); ++tile) {
      for (const Tag member : tiles[tile].members()) homes_.add(member.index(), tile);
    }
  }
  homes_.for_each(slot, [&](std::uint32_t tile) { read(tile, state); });
}

void TileSearch::find(std::uint32_t row, std::uint32_t slot, bool dynamic, bool driven, const StepContacts& contacts,
                      std::vector<Touch>& found) {
  const SolverState& state = contacts.state;
  if (state.body_count == 0) return;
  try {
    if (!reader_) begin(contacts);
    if (dynamic) read_own_tile(row, slot, state);
    if (driven || has_dynamic_outsiders_) list_outsiders(state);
    owners_.for_each(slot, [&](std::uint32_t tile) { read(tile, state); });
  } catch (...) {
    reset();  // Memory has run out, and some tile is half read.
    throw;
  }
  index_.find(slot, touches_.first(touches_.size()), found);
}

void TouchSearch::reset() {
  tiles_.reset();
  woken_.clear();
  woken_ranges_ = 0;
}

std::vector<Touch> TouchSearch::find(std::uint32_t row, bool changed, const BodyTable& bodies,
                                     const StepContacts& contacts, const Islands& islands) {
  const std::uint32_t slot = bodies.id[row].index;
  const bool dynamic = bodies.tag[row].dynamic();
  const Island* own = islands.lasting_island_of(bodies, row);
  std::vector<Touch> found;
  const auto search = [&](const Island& island) { island.index.find(slot, island.touches, found); };

  const std::scoped_lock lock(mutex_);
  if (own != nullptr) {
    search(*own);
  } else {
    tiles_.find(row, slot, dynamic || changed, !dynamic || changed, contacts, found);
    contacts.listed.find(slot, found);
  }
  islands.for_each_lasting_island_on(slot, [&](const Island& island) {
    if (&island != own) search(island);
  });
  for (; woken_ranges_ < islands.slept_through().size(); ++woken_ranges_) {
    const auto [first, last] = islands.slept_through()[woken_ranges_];
    woken_.extend(islands.woken_touches().first(last), first);
  }
  woken_.find(slot, islands.woken_touches(), found);
  return found;
}

}  // namespace throng::detail
