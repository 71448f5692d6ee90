#include "solver/ranks/rank_alone.hpp"

#include "solver/step/simulation.hpp"
#include "solver/world/access.hpp"

namespace throng::detail {

RankAlone::RankAlone(const World& world) : world_(world), spread_(WorldAccess::inside(world).spread) {
  WorldAccess::inside(world).check_whole();
  // A process on its own writes nothing, since its other threads may be reading.
  if (spread_ != nullptr) WorldAccess::inside(world).spread = nullptr;
}

RankAlone::~RankAlone() {
  if (spread_ != nullptr) WorldAccess::inside(world_).spread = spread_;
}

}  // namespace throng::detail
