#include "solver/broad_phase/shared_cuts.hpp"

#include <array>
#include <vector>

#include "solver/ranks/spread.hpp"

namespace throng::detail {
namespace {

/// The items of all ranks, as `halve` wants them.
class SharedItems {
 public:
  SharedItems(const Population& population, const Team& team, SortItem* items, SortSources& sources)
      : spread_(*population.spread),
        own_(population.bodies.own_awake()),
        items_(items),
        sources_(sources),
        team_(team) {}

  [[nodiscard]] std::size_t first_rank_of(SortRange range) const { return spread_.owner_of_body(range.first); }
  [[nodiscard]] std::size_t last_rank_of(SortRange range) const {
    return spread_.owner_of_body(range.first + range.count - 1);
  }
  /// Only the ranks that have some of this range take part.
  [[nodiscard]] SharedItems within(SortRange range) const {
    SharedItems part = *this;
    part.first_rank_ = first_rank_of(range);
    part.team_ = team_.part(part.first_rank_, last_rank_of(range) + 1);
    return part;
  }

  [[nodiscard]] SortBounds bounds_of(SortRange range) const {
    SortBounds bounds;
    for (const SortItem& item : own_of(range)) bounds.include(item);
    for (const SortBounds& other : team_.each(bounds)) bounds.join(other);
    return bounds;
  }

  [[nodiscard]] SortItem at(std::uint32_t place) const {
    return team_.each(own_.has(place) ? items_[place - own_.first] : SortItem{})[rank_of(place)];
  }

  void locate_from(std::uint32_t place, SortRange range) const {
    const Vec3d own = own_.has(place) ? sources_.of(items_[place - own_.first].row).position : Vec3d{};
    const Vec3d origin = team_.each(own)[rank_of(place)];
    for (SortItem& item : own_of(range)) item.locate(sources_.of(item.row).position - origin);
  }

  [[nodiscard]] SortRange part_around(std::uint32_t cut, SortRange range, const SortAxis& axis) const {
    SortBuckets buckets(range, axis);
    for (const SortItem& item : own_of(range)) buckets.count(item);
    const std::span<std::uint32_t> counts = buckets.counts();
    std::vector<std::uint32_t> of_ranks(counts.begin(), counts.end());
    team_.pool(of_ranks);
    std::ranges::fill(counts, 0);
    for (std::size_t i = 0; i < of_ranks.size(); ++i) counts[i % counts.size()] += of_ranks[i];
    const SortRange middle = buckets.find(cut);

    // On each side, the items of earlier ranks come first.
    std::array<std::uint32_t, 3> next{range.first, middle.first, middle.first + middle.count};
    for (std::size_t i = 0; i < team_.rank() * counts.size(); ++i)
      next[buckets.side_of(i % counts.size())] += of_ranks[i];
    move(own_of(range), [&](const SortItem& item) { return next[buckets.side_of(item)]++; });
    return middle;
  }

 private:
  [[nodiscard]] std::span<SortItem> own_of(SortRange range) const {
    const Share own = own_.within(range.first, range.first + range.count);
    return {own.size() == 0 ? items_ : items_ + (range.first + own.first - own_.first), own.size()};
  }

  [[nodiscard]] std::size_t rank_of(std::uint32_t place) const { return spread_.owner_of_body(place) - first_rank_; }

  template <class PlaceOf>
  void move(std::span<SortItem> items, PlaceOf place_of) const {
    struct Traveller {
      SortSources::Source source;
      Array<float, 3> position;
      std::uint32_t place;
    };
    SortItem* const spare = items_ + own_.size();
    std::vector<std::vector<Traveller>> lists(team_.size());
    for (const SortItem& item : items) {
      if (const std::uint32_t place = place_of(item); own_.has(place)) {
        spare[place - own_.first] = item;
      } else {
        lists[rank_of(place)].push_back({sources_.of(item.row), item.position, place});
      }
    }
    for (const std::vector<Traveller>& list : team_.deal(std::move(lists))) {
      for (const auto& [source, position, place] : list) spare[place - own_.first] = {position, sources_.admit(source)};
    }
    std::copy_n(spare + (items.data() - items_), items.size(), items.begin());
  }

  const Spread& spread_;
  Share own_;
  SortItem* items_;
  SortSources& sources_;
  Team team_;
  std::size_t first_rank_ = 0;
};

/// Of ranges in rising order. Every second one has no rank in common with the others, so those are cut at once.
void halve_each(std::span<const SortRange> ranges, const SharedItems& items, const Team& team) {
  for (std::size_t parity = 0; parity < std::min<std::size_t>(2, ranges.size()); ++parity) {
    for (std::size_t i = parity; i < ranges.size(); i += 2) {
      if (items.first_rank_of(ranges[i]) <= team.rank() && team.rank() <= items.last_rank_of(ranges[i]))
        halve(items.within(ranges[i]), ranges[i]);
    }
    team.wait_for_parts();
  }
}

}  // namespace

void make_shared_cuts(const Population& population, const Team& team, SortItem* items, SortSources& sources,
                      Column<SortRange>& ranges) {
  const Share own = population.bodies.own_awake();
  for (std::uint32_t i = 0; i < own.size(); ++i) items[i].row = population.bodies.first_awake() + own.first + i;
  const SharedItems all(population, team, items, sources);
  all.locate_from(own.count / 2, {0, own.count});

  ranges.clear();
  std::vector<SortRange> shared;
  const auto enter = [&](SortRange range) {
    if (all.first_rank_of(range) != all.last_rank_of(range)) {
      shared.push_back(range);
    } else if (own.has(range.first)) {
      ranges.push_back({range.first - own.first, range.count});
    }
  };
  enter({0, own.count});
  while (!shared.empty()) {
    halve_each(shared, all, team);
    for (const SortRange range : std::exchange(shared, {})) {
      enter(halves_of(range).first);
      enter(halves_of(range).second);
    }
  }
}

}  // namespace throng::detail
