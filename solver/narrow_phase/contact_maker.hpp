// Turns a tile's candidate pairs into contacts, each with its materials' coefficients and its last impulses.
#pragma once

#include "solver/bodies/population.hpp"
#include "solver/contacts/contact_cache.hpp"
#include "solver/contacts/surface_table.hpp"
#include "solver/narrow_phase/narrow_phase.hpp"
#include "solver/support/machine.hpp"

namespace throng::detail {

struct ContactSources {
  const Population& population;
  const SurfaceTable& surfaces;
  const ContactCache& cache;
  const KernelTable& kernels;
  NarrowPhaseInput input;
  PairSources pairs;
  float substep;
  bool keeps;  ///< Whether costly pairs keep their manifolds.
};

void make_tile_contacts(const Tile& tile, const ContactSources& sources, const TilePairs& found,
                        NarrowPhase& narrow_phase, ContactTable& contacts, KeptTable& kept);

}  // namespace throng::detail
