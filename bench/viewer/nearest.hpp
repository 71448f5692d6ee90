// Chooses what to mark, when there is too much.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include <throng/math.hpp>

namespace throng::viewer {

/// The indices of the `most` items, out of `count`, whose `place_of(index)` is nearest to `focus`.
template <class PlaceOf>
std::vector<std::size_t> nearest_to(const Vec3d& focus, std::size_t most, std::size_t count, PlaceOf place_of) {
  std::vector<std::pair<double, std::size_t>> ranked(count);
  for (std::size_t i = 0; i < count; ++i) {
    const Vec3d offset = place_of(i) - focus;
    ranked[i] = {dot(offset, offset), i};
  }
  if (count > most) std::ranges::nth_element(ranked, ranked.begin() + static_cast<std::ptrdiff_t>(most));
  std::vector<std::size_t> nearest(std::min(count, most));
  for (std::size_t i = 0; i < nearest.size(); ++i) nearest[i] = ranked[i].second;
  return nearest;
}

}  // namespace throng::viewer
