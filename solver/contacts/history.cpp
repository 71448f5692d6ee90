#include "solver/contacts/history.hpp"

#include <bit>
#include <utility>

#include "solver/methods/contact_view.hpp"

namespace throng::detail {

void TileHistory::clear() {
  pairs_.clear();
  points_.clear();
  rolling_moments_.clear();
}

void TileHistory::remember(const ContactTable& contacts) {
  clear();
  for_each_layout(
      [&](int layout, const auto& list) {
        const std::size_t first = pairs_.size();
        pairs_.resize(first + list.size);
        if (!list.rolling.empty()) rolling_moments_.resize(first + list.size, {});
        points_.reserve(points_.size() + list.size * static_cast<std::size_t>(layout));
        for (std::size_t i = 0; i < list.size; ++i) {
          if (i % block_size == 0) prefetch(list.blocks.data() + i / block_size + 1);
          const ContactView contact(list, i);
          const bool patch = contact.pair.part != 0;
          const int kept = patch ? contact.count : layout;
          RememberedPair pair{pair_key(Tag(contact.pair.name_a), Tag(contact.pair.name_b)), contact.points[0].impulse,
                              static_cast<std::uint32_t>(points_.size()) & Tag::max_index,
                              static_cast<std::uint32_t>(kept) & 7U};
          for (int k = 1; k < layout; ++k) pair.impulse += contact.points[k].impulse;
          for (int k = 0; k < kept; ++k) {
            const Vec3f arm = contact.arm_a + contact.points[k].offset;
            points_.push_back({patch ? patch_anchor(arm, contact.normal) : arm, contact.points[k].impulse});
          }
          pairs_[first + i] = pair;
          if (!list.rolling.empty()) rolling_moments_[first + i] = contact.pair.rolling_moment;
        }
      },
      contacts);
  index();
}

void TileHistory::recall(std::span<const Touch> touches, float substep) {
  clear();
  const Touch* last = nullptr;
  for (const Touch& touch : touches) {
    const std::uint32_t part = touch.number / max_points;
    if (last == nullptr || !touch.same_pair(*last) || part != last->number / max_points ||
        touch.number <= last->number) {
      pairs_.push_back(
          {pair_key(touch.a, touch.b), {}, static_cast<std::uint32_t>(points_.size()) & Tag::max_index, 0});
    }
    RememberedPair& pair = pairs_[pairs_.size() - 1];
    pair.impulse += touch.force * substep;
    ++pair.point_count;
    points_.push_back({part == 0 ? touch.arm : patch_anchor(touch.arm, touch.normal), touch.force * substep});
    last = &touch;
  }
  index();
}

RememberedContact TileHistory::contact(std::size_t i) const {
  const RememberedPair& pair = pairs_[i];
  return {Tag(static_cast<std::uint32_t>(pair.key >> 32U)), Tag(static_cast<std::uint32_t>(pair.key)), pair.impulse,
          rolling_moment(pair), points(pair)};
}

void TileHistory::add(const RememberedContact& contact) {
  if (!is_blank(contact.rolling_moment)) {
    rolling_moments_.resize(pairs_.size(), {});
    rolling_moments_.push_back(contact.rolling_moment);
  }
  pairs_.push_back({pair_key(contact.a, contact.b), contact.impulse,
                    static_cast<std::uint32_t>(points_.size()) & Tag::max_index,
                    static_cast<std::uint32_t>(contact.points.size()) & 7U});
  for (const RememberedPoint& point : contact.points) points_.push_back(point);
}

void TileHistory::index() {
  const std::size_t buckets = std::bit_ceil(pairs_.size() + 2);
  shift_ = 64U - static_cast<unsigned>(std::countr_zero(buckets));
  bucket_heads_.assign(buckets, none);
  next_in_bucket_.resize(pairs_.size());
  for (std::uint32_t i = 0; i < pairs_.size(); ++i) {
    next_in_bucket_[i] = std::exchange(bucket_heads_[bucket_of(pairs_[i].key)], i);
  }
}

const RememberedPair* TileHistory::look_up(std::uint64_t key, std::uint32_t& previous) const {
  if (pairs_.empty()) return nullptr;
  for (std::uint32_t i = bucket_heads_[bucket_of(key)]; i != none; i = next_in_bucket_[i]) {
    if (pairs_[i].key != key) continue;
    previous = i;
    return &pairs_[i];
  }
  return nullptr;
}

}  // namespace throng::detail
