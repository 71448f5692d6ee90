#include "solver/step/groups.hpp"

#include <algorithm>
#include <utility>

namespace throng::detail {

void RoundGroups::find_near_resting(const Piece& round) {
  const Share bodies = round.population.bodies.own_awake();
  const std::uint32_t first = round.population.bodies.first_awake();
  round.machine.halo.fit(near_resting_, bodies.count, bodies);
  std::fill_n(near_resting_.begin() + bodies.first, bodies.size(), false);
  if (round.population.bodies.resting_count() == 0) return;
  round.machine.for_each_tile(bodies, [&](const Tile& tile, std::size_t /*worker*/) {
    const auto note = [&](std::uint32_t a, std::uint32_t b) {
      if (std::min(a, b) < first) near_resting_[std::max(a, b) - first] = true;
    };
    const TilePairs& pairs = round.broad_phase.pairs(tile.index);
    pairs.table.for_each([&](ShapeKind /*a*/, ShapeKind kind, const PairList& list) {
      if (!is_scenery(kind)) list.for_each(note);
    });
    for (const Crossing& pair : pairs.crossings) note(pair.a, pair.b);
  });
}

void RoundGroups::find(const Piece& round) {
  if (std::exchange(found_, true)) return;
  const Share bodies = round.population.bodies.own_awake();
  const std::uint32_t first = round.population.bodies.first_awake();
  join_all(bodies, round.machine, true, [&](const Tile& tile, const auto link) {
    round.broad_phase.pairs(tile.index).table.for_each([&](ShapeKind /*a*/, ShapeKind kind, const PairList& list) {
      if (kind != ShapeKind::plane)
        list.for_each([=](std::uint32_t a, std::uint32_t b) { link(a - first, b - first); });
    });
    for (const Crossing& pair : round.broad_phase.pairs(tile.index).crossings) link(pair.a - first, pair.b - first);
  });
  if (round.links != nullptr) {
    for (const RoundJoints::Joint& joint : round.links->joints().joints()) {
      if (std::max(joint.a, joint.b) < bodies.count) join(joint.a, joint.b);
    }
  }
  find_near_resting(round);
  number(round.machine);
}

}  // namespace throng::detail
