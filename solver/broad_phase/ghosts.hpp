// What a rank's search for pairs needs of the others: first the bounds of their tiles that are near its own, and then
// the bodies that it has found pairs with. All ranks make each call together.
#pragma once

#include <cstddef>
#include <vector>

#include "solver/broad_phase/pair_search.hpp"

namespace throng::detail {

/// Fetches the tiles of `awake` that this rank's may have pairs with. Returns those of its own that are near any.
std::vector<std::size_t> fetch_near_tiles(BoundsTree& awake, Population& population, const Team& team);
/// The same for the tiles of the rows after those in focus.
void fetch_waiting_tiles(BoundsTree& waiting, const BoundsTree& awake, Population& population, const Team& team);

/// Adds the other ranks' bodies that are in these pairs to the `ghosts`.
void list_ghosts(const TilePairs& pairs, const BodyTable& bodies, std::vector<std::uint32_t>& ghosts);
/// Makes them the machine's halo, and fetches their rows and colliders.
void fetch_ghosts(std::vector<std::uint32_t> ghosts, Population& population, const Machine& machine);

}  // namespace throng::detail
