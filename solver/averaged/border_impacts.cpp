#include "solver/averaged/border_impacts.hpp"

#include <algorithm>
#include <functional>
#include <unordered_map>

#include "solver/support/union_find.hpp"

namespace throng::detail {

void BorderImpacts::take_out(Column<Impact*>& impacts, std::span<const Impact> companions, const SolverState& state,
                             const Halo& halo) {
  std::vector<bool> on_border(impacts.size());
  for (const Impact* impact : impacts) {
    for (const std::uint32_t body : {impact->pair.a, impact->pair.b}) {
      if (body != state.ground() && halo.is_on_border(body) && state.movable(body)) on_border[impact->group] = true;
    }
  }
  sent_.clear();
  const auto leaves = [&](const Impact* impact) {
    if (!on_border[impact->group]) return false;
    const bool is_companion =
        !std::less{}(impact, companions.data()) && std::less{}(impact, companions.data() + companions.size());
    sent_.push_back({*impact, is_companion, state.copy_of(impact->pair.a), state.copy_of(impact->pair.b)});
    return true;
  };
  impacts.resize(impacts.size() - std::ranges::remove_if(impacts, leaves).size());
}

void BorderImpacts::drop_unrelated(const Halo& halo) {
  UnionFind groups;
  groups.reset(sent_.size());
  std::unordered_map<std::uint32_t, std::uint32_t> first_with;
  std::vector<std::uint32_t> related;
  for (std::uint32_t i = 0; i < sent_.size(); ++i) {
    const Sent& sent = sent_[i];
    for (const auto& [body, copy] : {std::pair(sent.impact.pair.a, &sent.a), {sent.impact.pair.b, &sent.b}}) {
      if (copy->motion.inverse_mass == 0) continue;
      groups.join(i, first_with.try_emplace(body, i).first->second);
      if (halo.knows(body)) related.push_back(i);
    }
  }
  std::vector<bool> is_wanted(sent_.size());
  for (const std::uint32_t i : related) is_wanted[groups.find(i)] = true;
  std::uint32_t count = 0;
  for (std::uint32_t i = 0; i < sent_.size(); ++i) {
    if (is_wanted[groups.find(i)]) sent_[count++] = sent_[i];
  }
  sent_.resize(count);
}

std::span<const std::uint32_t> BorderImpacts::pool(Column<Impact*>& impacts, std::span<const Impact> companions,
                                                   SolverState& state, const Machine& machine) {
  take_out(impacts, companions, state, machine.halo);
  machine.team.pool(sent_);
  drop_unrelated(machine.halo);

  std::vector<Sent*> in_order(sent_.size());
  std::ranges::transform(sent_, in_order.begin(), [](Sent& sent) { return &sent; });
  std::ranges::sort(in_order, {},
                    [](const Sent* sent) { return std::pair(name_of(&sent->impact), !sent->is_companion); });
  strangers_.clear();
  for (const Sent* last = nullptr; Sent * sent : in_order) {
    if (last != nullptr && name_of(&last->impact) == name_of(&sent->impact)) continue;
    last = sent;
    impacts.push_back(&sent->impact);
    for (const auto& [body, copy] : {std::pair(sent->impact.pair.a, &sent->a), {sent->impact.pair.b, &sent->b}}) {
      if (body == state.ground() || machine.halo.knows(body)) continue;
      state.take_copy(body, *copy);
      strangers_.push_back(body);
    }
  }
  return strangers_;
}

}  // namespace throng::detail
