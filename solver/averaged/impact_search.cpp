#include "solver/averaged/impact_search.hpp"

#include <span>
#include <utility>

#include "core/tuning/scheduling.hpp"
#include "kernels/averaged/impact_detection.hpp"

namespace throng::detail {
namespace {

template <class Block>
bool has_body(const Block& block, std::uint32_t body) {
  std::uint32_t count = 0;
#pragma GCC unroll 1  // Unrolled, it is not vectorised.
  for (int lane = 0; lane < block_size; ++lane)
    count += (block.a[lane] == body ? 1U : 0U) + (block.b[lane] == body ? 1U : 0U);
  return count > 0;
}

}  // namespace

void ImpactSearch::reset(const Tile& tile) {
  first_body_ = tile.first;
  body_count_ = tile.count;
  watched_ = true;
  disturbances_ = 0;
  disturbed_.clear();
  starts_.clear();
}

template <class Block>
void ImpactSearch::test(const ContactList<Block>& list, std::size_t index, const Substep& substep) {
  const ContactView contact(list, index);
  const Prediction<float>& a = substep.state.predictions[contact.pair.a];
  const Prediction<float>& b = substep.state.predictions[contact.pair.b];
  bool hits = false;
  for (int i = 0; i < Block::point_count; ++i)
    hits |= is_impact(substep.terms, contact.approach(i, a, b), contact.impact_limit, contact.pair.grip.speed_scale);
  if (!hits) return;
  // A view of its own, so that the first is never written out.
  const Impact impact = impact_of(ContactView(list, index), substep.state, substep.terms);
  if (impact.speed > 0) found_.push_back(impact);
}

template <class Block>
void ImpactSearch::test_watched(ContactList<Block>& list, const Substep& substep) {
  watched_blocks_.resize(blocks_for(list.size));
  std::size_t count = 0;
  for (std::uint32_t block = 0; block < watched_blocks_.size(); ++block) {
    watched_blocks_[count] = block;
    count += list.watched[block] != 0 ? 1 : 0;
  }
  for (std::size_t i = 0; i < count; ++i) {
    if (i + 2 < count) {
      const Block& later = list.blocks[watched_blocks_[i + 2]];
      prefetch_each(later.a, later.b, later.normal, point_of(later, 0).gap, later.grip.speed_scale, later.phased);
    }
    const std::size_t block = watched_blocks_[i];
    for_each_bit(std::exchange(list.watched[block], 0),
                 [&](int lane) { test(list, block * block_size + static_cast<std::size_t>(lane), substep); });
  }
}

void ImpactSearch::scan_for_disturbed(const Substep& substep) {
  const auto scan = [&](int /*layout*/, const auto& list) {
    for (std::size_t at = 0; at < blocks_for(list.size); ++at) {
      const auto& block = list.blocks[at];
      for (const std::uint32_t body : disturbed_) {
        if (!has_body(block, body)) continue;
        for (int lane = 0; lane < block_size; ++lane) {
          if (block.a[lane] == body || block.b[lane] == body)
            test(list, at * block_size + static_cast<std::size_t>(lane), substep);
        }
      }
    }
  };
  for_each_layout(scan, substep.contacts);
}

/// A counting sort.
void ImpactSearch::list_neighbours(const ContactTable& contacts) {
  starts_.resize(body_count_ + 1);
  std::uint32_t end = 0;
  for (std::uint32_t body = 0; body < body_count_; ++body)
    starts_[body] = end += static_cast<std::uint32_t>(contacts.pair_weights().counts[body]);
  neighbours_.resize(starts_[body_count_] = end);
  for_each_pair_lane(contacts, [&](int layout, const auto& list, std::size_t index) {
    const ContactView contact(list, index);
    const Vec3f normal = contact.round ? contact.normal : Vec3f{};
    const float gap = contact.round ? contact.points[0].gap : -1;
    const auto place = static_cast<std::uint32_t>(index) * ContactTable::layouts + static_cast<std::uint32_t>(layout);
    const std::uint32_t a = contact.pair.a;
    const std::uint32_t b = contact.pair.b;
    if (a - first_body_ < body_count_) neighbours_[--starts_[a - first_body_]] = {b, normal, gap, place};
    if (b - first_body_ < body_count_) neighbours_[--starts_[b - first_body_]] = {a, -normal, gap, place};
  });
}

void ImpactSearch::test_neighbours_of_disturbed(const Substep& substep) {
  const auto neighbours_of = [&](std::uint32_t body) {
    return std::span(neighbours_.data() + starts_[body - first_body_],
                     neighbours_.data() + starts_[body - first_body_ + 1]);
  };
  const Prediction<float>* predictions = substep.state.predictions.data();
  for (const std::uint32_t body : disturbed_) {
    const std::span neighbours = neighbours_of(body);
    for (std::size_t i = 0; i < neighbours.size(); i += 2) prefetch(&neighbours[i]);
  }
  const auto end_of = [&](std::uint32_t body) {
    return predictions[body].travel + predictions[body].velocity * substep.terms.substep;
  };
  for (const std::uint32_t body : disturbed_) {
    const Vec3f end = end_of(body);
    for (const Neighbour& neighbour : neighbours_of(body)) {
      if (neighbour.gap + dot(neighbour.normal, end - end_of(neighbour.body)) > 0) continue;
      with_layout(static_cast<int>(neighbour.place % ContactTable::layouts), substep.contacts,
                  [&](const auto& list) { test(list, neighbour.place / ContactTable::layouts, substep); });
    }
  }
}

void ImpactSearch::search(const Substep& substep) {
  found_.clear();
  if (std::exchange(watched_, false))
    for_each_layout([&](int /*layout*/, auto& list) { test_watched(list, substep); }, substep.contacts);
  if (disturbed_.empty()) return;

  disturbances_ += disturbed_.size();
  if (disturbances_ <= tuning::most_scanned_bodies) {
    scan_for_disturbed(substep);
  } else {
    if (starts_.empty()) list_neighbours(substep.contacts);
    test_neighbours_of_disturbed(substep);
  }
  disturbed_.clear();
}

}  // namespace throng::detail
