// Advances a group of traversals, each to its next item, roughly the nearest first.
#pragma once

#include "core/target.hpp"
#include "kernels/queries/traversal.hpp"

namespace throng::detail::THRONG_TARGET {

/// Adds the chosen lanes to the stack. `entries` are counted as in `way.local`.
[[gnu::always_inline]] inline void push_children(Traversal& way, std::uint32_t lanes, Pack& entries,
                                                 const IndexPack& children) {
  const Floats start = way.local.start;
  for_each_batch([&](int lane) {
    const Floats entry = load(entries, lane);
    store(entries, lane, entry - start - (abs(entry) + abs(start)) * tuning::query_rounding);
  });
  const int top = block_size + way.waiting;
  compress(__builtin_bit_cast(IndexPack, entries), lanes, &way.entries[top]);
  way.waiting += static_cast<int>(compress(children, lanes, &way.children[top]));
}

/// Takes the nearest of the stack's top 16 for `current`. Returns false if nothing is left within reach.
[[gnu::always_inline]] inline bool pop_nearest(Traversal& way) {
  for (; way.waiting > 0; way.waiting -= block_size) {
    Pack top;
    __builtin_memcpy(&top, &way.entries[way.waiting], sizeof top);
    Floats lows = load(top, 0);
    for_each_batch([&](int lane) { lows = min(lows, load(top, lane)); });
    const float least = least_lane(lows);
    if (least > static_cast<float>(way.reach)) continue;

    const int last = way.waiting + block_size - 1;
    const std::uint32_t nearest = lanes_where([&](int lane) { return load(top, lane) <= least; });
    const int place = way.waiting > Traversal::roomy ? last : way.waiting + 31 - __builtin_clz(nearest);
    way.current = way.children[place];
    way.children[place] = way.children[last];
    way.entries[place] = way.entries[last];
    --way.waiting;
    return true;
  }
  return false;
}

/// `node_of(way)` finds a traversal's current node, `locate(way, node)` brings its `local` up to date, and
/// `open(way, node)` pushes the children. Those that come to no item leave the list.
/// Each stage has a loop of its own, since the processor overlaps only turns that are short.
template <class NodeOf, class Locate, class Open>
[[gnu::always_inline]] inline void advance_all(Traversal* ways, TraversalList& list, NodeOf node_of, Locate locate,
                                               Open open) {
  TraversalList going = list;
  list.count = 0;
  while (going.count > 0) {
    const int count = going.count;
    going.count = 0;
    for (int i = 0; i < count; ++i) {
      const std::uint32_t number = going.numbers[i];
      if (!pop_nearest(ways[number])) continue;
      const bool at_item = ways[number].current >= BvhNode::item;
      list.add_if(at_item, number);
      going.add_if(!at_item, number);
    }
    for_each_reading_ahead(
        going, [&](std::uint32_t i) -> const auto& { return node_of(ways[i]); },
        [&](std::uint32_t i, const auto& node) { locate(ways[i], node); });
    for (const std::uint32_t i : going) open(ways[i], node_of(ways[i]));
  }
}

}  // namespace throng::detail::THRONG_TARGET
