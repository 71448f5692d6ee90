// Sums over some of a round's groups. Each tile's part is summed on its own, and the parts are added in order, so the
// rounding does not depend on the ranks.
#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include "solver/support/body_sets.hpp"

namespace throng::detail {

/// Gives each chosen group a *place*, counted from 0.
class ChosenGroups {
 public:
  static constexpr std::uint32_t no_place = UINT32_MAX;

  void reset(const BodySets& groups) {
    all_ = &groups;
    places_.assign(groups.count(), no_place);
    groups_.clear();
  }
  void choose(std::uint32_t group) {
    if (places_[group] != no_place) return;
    places_[group] = count();
    groups_.push_back(group);
  }
  /// Chooses those too that another rank has.
  void agree() {
    struct Choice {
      std::uint32_t set;
    };
    Column<Choice> choices;
    for (const std::uint32_t group : groups_) {
      if (all_->is_shared(group)) choices.push_back({group});
    }
    all_->pool(choices);
    for (const Choice& choice : choices) choose(choice.set);
  }

  [[nodiscard]] const BodySets& all() const { return *all_; }
  [[nodiscard]] std::uint32_t count() const { return static_cast<std::uint32_t>(groups_.size()); }
  [[nodiscard]] std::uint32_t place_of(std::uint32_t group) const { return places_[group]; }
  [[nodiscard]] std::uint32_t place_of_body(std::uint32_t body) const { return places_[all_->of(body)]; }
  [[nodiscard]] std::uint32_t group_in(std::uint32_t place) const { return groups_[place]; }

 private:
  const BodySets* all_ = nullptr;
  Column<std::uint32_t> places_, groups_;
};

/// `Sum{}` must change nothing when it is added with `+=`.
template <class Sum>
class GroupSums {
 public:
  void reset(const ChosenGroups& chosen) {
    chosen_ = &chosen;
    sums_.assign(chosen.count(), {});
    tiles_.assign(chosen.count(), no_tile);
    parts_.clear();
  }

  /// The sum to which a tile adds. Take the tiles in order.
  Sum& part(std::uint32_t place, std::size_t tile) {
    if (tiles_[place] != tile && tiles_[place] != no_tile) set_aside(place);
    tiles_[place] = static_cast<std::uint32_t>(tile);
    return sums_[place];
  }

  /// All ranks call it together, once they have added their own bodies.
  void finish() {
    for (const Part& part : parts_) tiles_[chosen_->place_of(part.set)] = many_tiles;
    for (std::uint32_t place = 0; place < sums_.size(); ++place) {
      if (tiles_[place] == many_tiles || chosen_->all().is_shared(chosen_->group_in(place))) set_aside(place);
    }
    chosen_->all().pool(parts_);
    for (const Part& part : parts_) sums_[chosen_->place_of(part.set)] += part.sum;
  }

  Sum& operator[](std::size_t place) { return sums_[place]; }
  const Sum& operator[](std::size_t place) const { return sums_[place]; }
  [[nodiscard]] std::span<const Sum> all() const { return sums_.first(sums_.size()); }

 private:
  static constexpr std::uint32_t no_tile = UINT32_MAX, many_tiles = no_tile - 1;

  struct Part {
    std::uint32_t set;
    Sum sum;
  };

  void set_aside(std::uint32_t place) { parts_.push_back({chosen_->group_in(place), std::exchange(sums_[place], {})}); }

  const ChosenGroups* chosen_ = nullptr;
  Column<Sum> sums_;
  Column<std::uint32_t> tiles_;  ///< By place: the last that has added to it.
  Column<Part> parts_;
};

}  // namespace throng::detail
