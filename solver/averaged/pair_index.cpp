#include "solver/averaged/pair_index.hpp"

#include <algorithm>

namespace throng::detail {

/// A counting sort. Other tiles' bodies share one spare place, which saves a branch that is hard to guess.
void PairIndex::build(const ContactTable& contacts, std::uint32_t first_body, std::uint32_t body_count) {
  first_body_ = first_body;
  starts_.resize(body_count + 1);
  std::uint32_t end = 0;
  for (std::uint32_t body = 0; body < body_count; ++body)
    starts_[body] = end += static_cast<std::uint32_t>(contacts.pair_weights().counts[body]);
  starts_[body_count] = end;
  neighbours_.resize(end + 1);
  const auto add = [&](std::uint32_t body, const Neighbour& neighbour) {
    const std::uint32_t own = std::min(body - first_body, body_count);
    neighbours_[starts_[own] -= own < body_count ? 1 : 0] = neighbour;
  };

  round_pairs_.resize(contacts.round.size);
  for_each_pair_lane(contacts, [&]<class Block>(int layout, const ContactList<Block>& list, std::size_t index) {
    const auto [at, lane] = Place(index);
    Vec3f normal;
    float gap = -1;
    if constexpr (std::is_same_v<Block, RoundBlock>) {
      const RoundRow& row = round_pairs_[index] = RoundRow::of(list, index);
      normal = row.normal;
      gap = row.gap;
    }
    const std::uint32_t a = list.blocks[at].a[lane];
    const std::uint32_t b = list.blocks[at].b[lane];
    add(a, {b, normal, gap, {layout, index}});
    add(b, {a, -normal, gap, {layout, index}});
  });
}

}  // namespace throng::detail
