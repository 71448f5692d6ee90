#include "solver/broad_phase/shared_cuts.hpp"

#include <array>
#include <optional>

#include "solver/ranks/spread.hpp"

namespace throng::detail {
namespace {

/// The items of one range, as `halve` wants them. `team` is the ranks that have any.
class SharedItems {
 public:
  SharedItems(const Population& population, std::vector<Traveller>& travellers, const Team& team,
              std::size_t first_rank)
      : spread_(*population.spread),
        own_(population.bodies.own_awake()),
        travellers_(travellers),
        team_(team),
        first_rank_(first_rank) {}

  [[nodiscard]] SortBounds bounds_of(SortRange range) const {
    SortBounds bounds;
    for (const Traveller& traveller : own_of(range)) bounds.include(traveller.item);
    for (const SortBounds& other : team_.each(bounds)) bounds.join(other);
    return bounds;
  }

  [[nodiscard]] SortItem at(std::uint32_t place) const { return traveller_at(place).item; }

  void locate_from(std::uint32_t place, SortRange range) const {
    const Vec3d origin = traveller_at(place).position;
    for (Traveller& traveller : own_of(range)) traveller.item.locate(traveller.position - origin);
  }

  [[nodiscard]] SortRange part_around(std::uint32_t cut, SortRange range, const SortAxis& axis) const {
    SortBuckets buckets(range, axis);
    for (const Traveller& traveller : own_of(range)) buckets.count(traveller.item);
    const std::span<std::uint32_t> counts = buckets.counts();
    std::vector<std::uint32_t> of_ranks(counts.begin(), counts.end());
    team_.pool(of_ranks);
    std::ranges::fill(counts, 0);
    for (std::size_t i = 0; i < of_ranks.size(); ++i) counts[i % counts.size()] += of_ranks[i];
    const SortRange middle = buckets.find(cut);

    using BySide = std::array<std::uint32_t, 3>;
    BySide own{};
    for (const Traveller& traveller : own_of(range)) ++own[buckets.side_of(traveller.item)];
    BySide next{range.first, middle.first, middle.first + middle.count};
    const std::vector<BySide> all = team_.each(own);
    for (const BySide& earlier : std::span(all).first(team_.rank()))
      std::ranges::transform(next, earlier, next.begin(), std::plus{});
    send(own_of(range), [&](const Traveller& traveller) { return next[buckets.side_of(traveller.item)]++; });
    return middle;
  }

 private:
  [[nodiscard]] std::span<Traveller> own_of(SortRange range) const {
    const Share own = own_.within(range.first, range.first + range.count);
    return own.size() == 0 ? std::span<Traveller>()
                           : std::span(&travellers_[range.first + own.first - own_.first], own.size());
  }

  [[nodiscard]] Traveller traveller_at(std::uint32_t place) const {
    return team_.each(own_.has(place) ? travellers_[place - own_.first] : Traveller{})[rank_of(place)];
  }

  [[nodiscard]] std::size_t rank_of(std::uint32_t place) const { return spread_.owner_of_body(place) - first_rank_; }

  template <class PlaceOf>
  void send(std::span<const Traveller> travellers, PlaceOf place_of) const {
    struct Sent {
      Traveller traveller;
      std::uint32_t place;
    };
    std::vector<std::vector<Sent>> lists(team_.size());
    std::vector<Sent> staying;
    staying.reserve(travellers.size());
    for (const Traveller& traveller : travellers) {
      const std::uint32_t place = place_of(traveller);
      (own_.has(place) ? staying : lists[rank_of(place)]).push_back({traveller, place});
    }
    lists = team_.deal(std::move(lists));
    lists.push_back(std::move(staying));
    for (const std::vector<Sent>& list : lists) {
      for (const auto& [traveller, place] : list) travellers_[place - own_.first] = traveller;
    }
  }

  const Spread& spread_;
  Share own_;
  std::vector<Traveller>& travellers_;
  Team team_;
  std::size_t first_rank_;
};

/// Of ranges in rising order. Every second one has no rank in common with the others, so those are cut at once.
void halve_each(std::span<const SortRange> ranges, const Population& population, std::vector<Traveller>& travellers,
                const Team& team) {
  for (std::size_t parity = 0; parity < std::min<std::size_t>(2, ranges.size()); ++parity) {
    for (std::size_t i = parity; i < ranges.size(); i += 2) {
      const std::size_t first = population.spread->owner_of_body(ranges[i].first);
      const std::size_t last = population.spread->owner_of_body(ranges[i].first + ranges[i].count - 1);
      if (team.rank() < first || team.rank() > last) continue;
      const SharedItems items(population, travellers, team.part(first, last + 1), first);
      halve(items, ranges[i]);
    }
    team.wait_for_parts();
  }
}

}  // namespace

SharedCuts make_shared_cuts(const Population& population, const Team& team) {
  const BodyTable& bodies = population.bodies;
  const Share own = bodies.own_awake();
  SharedCuts cuts;
  cuts.travellers.reserve(own.size());
  for (const std::uint32_t body : own.items()) {
    const std::uint32_t row = bodies.first_awake() + body;
    cuts.travellers.push_back({{{}, row}, get(bodies.position, row)});
  }
  SharedItems(population, cuts.travellers, team, 0).locate_from(own.count / 2, {0, own.count});

  std::vector<SortRange> shared;
  const auto enter = [&](SortRange range) {
    const Spread& spread = *population.spread;
    if (spread.owner_of_body(range.first) != spread.owner_of_body(range.first + range.count - 1)) {
      shared.push_back(range);
    } else if (own.has(range.first)) {
      cuts.ranges.push_back({range.first - own.first, range.count});
    }
  };
  enter({0, own.count});
  while (!shared.empty()) {
    halve_each(shared, population, cuts.travellers, team);
    for (const SortRange range : std::exchange(shared, {})) {
      enter(halves_of(range).first);
      enter(halves_of(range).second);
    }
  }
  return cuts;
}

}  // namespace throng::detail
