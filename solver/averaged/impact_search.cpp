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

template <class Block>
[[gnu::always_inline]] inline void prefetch_for_test(const Block& block) {
  prefetch_each(block.a, block.b, block.normal, point_of(block, 0).gap, block.grip.speed_scale, block.phased);
}

[[gnu::always_inline]] inline bool hits(const ContactView& contact, const ImpactSearch::Substep& substep) {
  const Prediction<float>& a = substep.state.predictions[contact.pair.a];
  const Prediction<float>& b = substep.state.predictions[contact.pair.b];
  bool found = false;
  for (int i = 0; i < contact.count; ++i)
    found |= is_impact(substep.terms, contact.approach(i, a, b), contact.impact_limit, contact.pair.grip.speed_scale);
  return found;
}

}  // namespace

void ImpactSearch::reset(const Tile& tile) {
  first_body_ = tile.first;
  body_count_ = tile.count;
  watched_ = true;
  disturbances_ = 0;
  disturbed_.clear();
  index_.clear();
}

void ImpactSearch::add_watched(ContactTable& contacts) {
  for_each_layout(
      [&](int layout, auto& list) {
        for (std::size_t block = 0; block < blocks_for(list.size); ++block) {
          if (list.watched[block] == 0) continue;
          if (layout != 0 || index_.empty()) prefetch_for_test(list.blocks[block]);
          for_each_bit(std::exchange(list.watched[block], 0), [&](int lane) {
            suspects_.push_back({layout, block * block_size + static_cast<std::size_t>(lane)});
          });
        }
      },
      contacts);
}

void ImpactSearch::scan_for_disturbed(const ContactTable& contacts) {
  const auto scan = [&](int layout, const auto& list) {
    for (std::size_t at = 0; at < blocks_for(list.size); ++at) {
      const auto& block = list.blocks[at];
      for (const std::uint32_t body : disturbed_) {
        if (!has_body(block, body)) continue;
        for (int lane = 0; lane < block_size; ++lane) {
          if (block.a[lane] == body || block.b[lane] == body)
            suspects_.push_back({layout, at * block_size + static_cast<std::size_t>(lane)});
        }
      }
    }
  };
  for_each_layout(scan, contacts);
}

/// Those that would end the substep in touch.
void ImpactSearch::add_neighbours_of_disturbed(const Substep& substep) {
  const Prediction<float>* predictions = substep.state.predictions.data();
  const auto end_of = [predictions, time = substep.terms.substep](std::uint32_t body) {
    return predictions[body].travel + predictions[body].velocity * time;
  };
  // Few bodies are disturbed, and they lie far apart, so all that they need is asked for at once.
  std::size_t most = 0;
  for (const std::uint32_t body : disturbed_) {
    index_.prefetch_neighbours_of(body);
    most += index_.neighbours_of(body).size();
  }
  for (const std::uint32_t body : disturbed_) {
    for (const PairIndex::Neighbour& neighbour : index_.neighbours_of(body))
      prefetch_each(predictions[neighbour.body].velocity, predictions[neighbour.body].travel.z);
  }
  std::size_t count = suspects_.size();
  suspects_.resize(count + most);
  for (const std::uint32_t body : disturbed_) {
    const Vec3f end = end_of(body);
    for (const PairIndex::Neighbour& neighbour : index_.neighbours_of(body)) {
      suspects_[count] = neighbour.place;
      count += neighbour.gap + dot(neighbour.normal, end - end_of(neighbour.body)) > 0 ? 0U : 1U;
    }
  }
  suspects_.resize(count);
}

/// Calls `visit(place, view)`.
template <class Visit>
[[gnu::always_inline]] inline void ImpactSearch::for_each_suspect(const ContactTable& contacts, Visit visit) {
  for (const PairPlace place : suspects_) {
    if (place.layout() == 0 && !index_.empty()) {
      visit(place, ContactView(index_.round_pair(place.index()), contacts.round, place.index()));
    } else {
      with_layout(place.layout(), contacts, [&](const auto& list) { visit(place, ContactView(list, place.index())); });
    }
  }
}

void ImpactSearch::find_suspects(const Substep& substep) {
  suspects_.clear();
  if (std::exchange(watched_, false)) add_watched(substep.contacts);
  disturbances_ += disturbed_.size();
  if (disturbances_ > tuning::most_scanned_bodies) {
    if (index_.empty()) index_.build(substep.contacts, first_body_, body_count_);
    add_neighbours_of_disturbed(substep);
    for (const PairPlace place : suspects_) {
      if (place.layout() == 0) prefetch(&index_.round_pair(place.index()));
    }
  } else if (!disturbed_.empty()) {
    scan_for_disturbed(substep.contacts);
  }
  disturbed_.clear();
}

void ImpactSearch::drop_misses(const Substep& substep) {
  std::size_t count = 0;
  for_each_suspect(substep.contacts, [&](PairPlace place, const ContactView& contact) {
    suspects_[count] = place;
    count += hits(contact, substep) ? 1U : 0U;
  });
  suspects_.resize(count);
}

[[gnu::flatten]] void ImpactSearch::search(const Substep& substep) {
  find_suspects(substep);
  drop_misses(substep);
  for_each_suspect(substep.contacts, [&](PairPlace /*place*/, const ContactView& contact) {
    prefetch_for_impact(contact.pair.a, substep.state);
    prefetch_for_impact(contact.pair.b, substep.state);
  });
  found_.clear();
  for_each_suspect(substep.contacts, [&](PairPlace /*place*/, const ContactView& contact) {
    const Impact impact = impact_of(contact, substep.state, substep.terms);
    if (impact.speed > 0) found_.push_back(impact);
  });
}

}  // namespace throng::detail
