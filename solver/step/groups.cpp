#include "solver/step/groups.hpp"

#include <algorithm>
#include <utility>

namespace throng::detail {

void RoundGroups::find(const Piece& round) {
  if (std::exchange(found_, true)) return;
  const std::uint32_t bodies = round.population.bodies.awake_count();
  const std::uint32_t first = round.population.bodies.first_awake();
  near_resting_.assign(bodies, false);
  roots_.join_all(bodies, round.machine, [&](const Tile& tile, const auto& join) {
    round.broad_phase.pairs(tile.index).table.for_each([&](ShapeKind /*a*/, ShapeKind kind, const PairList& list) {
      if (kind == ShapeKind::plane) return;
      list.for_each([&](std::uint32_t row_a, std::uint32_t row_b) {
        const std::uint32_t a = row_a - first;
        const std::uint32_t b = row_b - first;
        if (std::max(a, b) < bodies) {
          join(a, b);
        } else if (!is_scenery(kind)) {
          near_resting_[std::min(a, b)] = true;
        }
      });
    });
  });

  count_ = 0;
  group_of_.resize(bodies);
  for (std::uint32_t body = 0; body < bodies; ++body) {
    const std::uint32_t root = roots_.find(body);
    group_of_[body] = root == body ? count_++ : group_of_[root];
  }
}

}  // namespace throng::detail
