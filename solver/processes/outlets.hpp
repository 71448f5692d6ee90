// Outlets catch bodies in each piece of a step, by the path of their centres. The world removes them afterwards.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <throng/processes.hpp>

#include "solver/bodies/population.hpp"
#include "solver/contacts/solver_state.hpp"

namespace throng::detail {

struct Drain {
  Outlet outlet;
  Flow flow;
  bool is_open = false;
};

class Catcher {
 public:
  struct Catch {
    BodyId body;
    std::uint32_t drain;
  };

  void clear() { caught_.clear(); }
  /// Call it for a piece that has been solved, before its bodies move.
  void watch(std::span<const Drain> drains, const Population& population, const SolverState& state,
             const StepTerms& terms, const Machine& machine);
  /// Each body that has been caught since `clear`, with the first drain that did, in the order of ids.
  std::span<const Catch> sorted();

 private:
  ByTile<Column<Catch>> tiles_;
  std::vector<Catch> caught_;
};

}  // namespace throng::detail
