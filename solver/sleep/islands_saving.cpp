// Sleep in a checkpoint: the sleeping islands, and those that have woken since the last step.
#include "solver/contacts/contact_cache.hpp"
#include "solver/contacts/touch_records.hpp"
#include "solver/sleep/islands.hpp"

namespace throng::detail {
namespace {

void write_touch_list(ByteWriter& out, std::span<const Touch> touches) {
  out.count(touches.size());
  for (const Touch& touch : touches) write_touch(out, touch);
}

void read_slot_list(ByteReader& in, const BodyTable& bodies, std::vector<std::uint32_t>& slots) {
  slots.resize(in.count(4));
  for (std::uint32_t& slot : slots) slot = in.index_below(bodies.slot_count());
}

std::size_t count_sleepers(const BodyTable& bodies) {
  return static_cast<std::size_t>(std::ranges::count_if(bodies.tag.first(bodies.first_awake()), &Tag::dynamic));
}

}  // namespace

void Islands::save(ByteWriter& out) const {
  out.count(islands_.size());
  for (std::size_t index = 0; index < islands_.size(); ++index) {
    const auto& island = islands_[index];
    if (!island) {
      out.count(0);
      continue;
    }
    out.list(island->slots);
    out(island->epoch == epoch_);
    out.list(island->supports);
    write_touch_list(out, island->touches);
  }
  out.list(free_islands_);
  write_touch_list(out, woken_touches_);
  out.count(slept_through_.size());
  for (const auto& [first, last] : slept_through_) out(std::uint64_t{first}, std::uint64_t{last});
}

void Islands::load(ByteReader& in, const BodyTable& bodies) {
  epoch_ = 1;  // Only whether an island's is the present one counts.
  islands_.grow(in.count(8, bodies.slot_count()));
  std::vector<std::uint32_t> vacant;
  std::size_t housed = 0;
  for (std::uint32_t index = 0; index < islands_.size(); ++index) {
    Island island;
    read_slot_list(in, bodies, island.slots);
    if (island.slots.empty()) {
      vacant.push_back(index);
      continue;
    }
    island_of_slot_.resize(bodies.slot_count(), no_island);
    for (const std::uint32_t slot : island.slots) {
      const std::uint32_t row = bodies.row_of_slot(slot);
      ByteReader::require(bodies.sleeping(row) && bodies.cache_tile[row] == ContactCache::no_tile &&
                              std::exchange(island_of_slot_[slot], index) == no_island,
                          "an island has a body that is awake, or is another's");
    }
    housed += island.slots.size();
    if (in.next<bool>()) island.epoch = epoch_;
    read_slot_list(in, bodies, island.supports);
    for (const std::uint32_t slot : island.supports) islands_by_support_.emplace(slot, index);
    read_touch_list(in, bodies, island.touches);
    islands_.edit(index) = std::make_shared<Island>(std::move(island));
  }
  ByteReader::require(housed == count_sleepers(bodies), "a sleeping body has no island");

  in.list(free_islands_);
  std::vector<std::uint32_t> listed = free_islands_;
  std::ranges::sort(listed);
  ByteReader::require(listed == vacant, "the free places for islands are not the empty ones");

  read_touch_list(in, bodies, woken_touches_);
  slept_through_.resize(in.count(16));
  for (std::size_t end = 0; auto& [first, last] : slept_through_) {
    first = in.next<std::uint64_t>();
    last = in.next<std::uint64_t>();
    ByteReader::require(end <= first && first <= last && last <= woken_touches_.size(), "a range is wrong");
    end = last;
  }
}

Islands::Memento Islands::memento() {
  islands_.freeze();
  return {islands_.copy(), free_islands_, woken_touches_, slept_through_, epoch_};
}

void Islands::roll_back(const Memento& memento, const BodyTable& bodies) {
  Memento next{memento.islands.copy(), memento.free_islands, memento.woken_touches, memento.slept_through,
               memento.epoch};
  std::vector<std::uint32_t> changed;
  islands_.for_each_difference(next.islands,
                               [&](std::size_t index) { changed.push_back(static_cast<std::uint32_t>(index)); });
  decltype(islands_by_support_) supports;
  for (const std::uint32_t index : changed) {
    if (!next.islands[index]) continue;
    island_of_slot_.resize(std::max(island_of_slot_.size(), bodies.slot_count()), no_island);
    for (const std::uint32_t slot : next.islands[index]->supports) supports.emplace(slot, index);
  }

  // Nothing throws from here on.
  for (const std::uint32_t index : changed) {
    if (const auto& gone = islands_[index]) {
      for (const std::uint32_t slot : gone->supports) islands_by_support_.erase({slot, index});
    }
    if (const auto& back = next.islands[index]) {
      for (const std::uint32_t slot : back->slots) island_of_slot_[slot] = index;
    }
  }
  islands_by_support_.merge(supports);
  islands_ = std::move(next.islands);
  free_islands_ = std::move(next.free_islands);
  woken_touches_ = std::move(next.woken_touches);
  slept_through_ = std::move(next.slept_through);
  epoch_ = next.epoch;
}

}  // namespace throng::detail
