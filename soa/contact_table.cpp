#include "soa/contact_table.hpp"

namespace throng::detail {

void ContactTable::reset(std::uint32_t first_body, std::uint32_t body_count) {
  first_body_ = first_body;
  body_count_ = body_count;
  has_friction_ = false;
  has_parts_ = false;
  has_dynamic_outsiders_ = false;
  outsiders_.clear();
  struck_.clear();
  weights_.assign(body_count + block_size, 0);
  pair_counts_.assign(body_count + block_size, 0);
  for_each_layout(
      [](int /*layout*/, auto& list) {
        list.size = 0;
        list.first_part = SIZE_MAX;
        list.blocks.clear();
        list.notes.clear();
        list.watched.clear();
        list.rolling.clear();
        list.extras.clear();
        list.uses = {};
        list.parts.clear();
        list.children.clear();
      },
      *this);
}

void ContactTable::note_members(std::uint32_t first_row, std::span<const Tag> tags) {
  first_row_ = first_row;
  members_.resize(tags.size());
  std::ranges::copy(tags, members_.begin());
}

ByLayout<ListEnd> ContactTable::make_room(std::size_t count, int most_points) {
  ByLayout<ListEnd> ends{};
  for_each_layout(
      [&](int layout, auto& list, auto& end) {
        if (layout <= most_points && (layout > 0 || most_points == 0))
          list.blocks.reserve(blocks_for(list.size + count) + 1);
        end = {list.blocks.data(), list.size};
      },
      *this, ends);
  return ends;
}

void ContactTable::extend_to(const ByLayout<ListEnd>& ends) {
  for_each_layout(
      [](int /*layout*/, auto& list, const auto& end) {
        list.size = end.size;
        list.blocks.resize(blocks_for(end.size));
        list.notes.resize(blocks_for(end.size));
        list.watched.resize(blocks_for(end.size));
      },
      *this, ends);
}

void ContactTable::begin_parts() {
  for_each_layout([](int /*layout*/, auto& list) { list.first_part = list.size; }, *this);
}

void ContactTable::pad(std::uint32_t ground) {
  for_each_layout(
      [&](int /*layout*/, auto& list) {
        const std::size_t size = list.size;
        end_block(list, ground);
        list.size = size;
        if (!list.rolling.empty()) list.rolling.resize(list.blocks.size(), {});
        if (!list.extras.empty()) list.extras.resize(list.blocks.size(), {});
      },
      *this);
}

ContactRuns ContactTable::runs() {
  const auto run_of = []<class Block>(ContactList<Block>& list) -> BlockRun<Block> {
    return {list.blocks.data(),
            list.notes.data(),
            list.watched.data(),
            list.rolling.empty() ? nullptr : list.rolling.data(),
            list.blocks.size(),
            list.extras.empty() ? nullptr : list.extras.data(),
            list.uses};
  };
  return {{run_of(round), run_of(corner), run_of(edge), run_of(triangle), run_of(face)},
          first_body_,
          body_count_,
          has_friction_};
}

void ContactTable::add_blocks_to(ReadAhead& ahead, std::size_t most_bytes) const {
  for_each_layout(
      [&]<class Block>(int /*layout*/, const ContactList<Block>& list) {
        const std::size_t count = std::min(list.blocks.size(), most_bytes / sizeof(Block));
        ahead.add(list.blocks.data(), count);
        ahead.add(list.rolling.data(), std::min(count, list.rolling.size()));
        most_bytes -= count * sizeof(Block);
      },
      *this);
}

}  // namespace throng::detail
