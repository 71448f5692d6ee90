// Fills a region with bodies. Link throng::geometry.
#pragma once

#include <vector>

#include <throng/processes.hpp>
#include <throng/world.hpp>

THRONG_BEGIN_EXPORT
namespace throng {

/// Adds bodies that lie wholly in the region, and touch neither each other nor anything that their mask lets them hit.
/// A closed mesh counts as solid, unless the region lies wholly inside it.
/// The same world and request give the same bodies on every platform. If `count` bodies find no room, or without it
/// none does, it throws `InputError` and adds none.
std::vector<BodyId> fill(World& world, const Fill& request);

}  // namespace throng
THRONG_END_EXPORT
