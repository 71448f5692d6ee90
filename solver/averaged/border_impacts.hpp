// The impacts of a wave that concern several ranks. A group of them that has a body on a border is sent to all, with
// the states of its bodies. Every rank that knows one of those solves the whole group, to the same bits, so no answer
// has to be sent back.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "solver/averaged/impact.hpp"

namespace throng::detail {

class BorderImpacts {
 public:
  /// All ranks call it together. The `impacts` must have their `group`, and are replaced by all that this rank must
  /// solve. Of a pair's two, one of the `companions` counts. Returns the bodies that have come along and are no ghosts.
  std::span<const std::uint32_t> pool(Column<Impact*>& impacts, std::span<const Impact> companions, SolverState& state,
                                      const Machine& machine);

 private:
  struct Sent {
    Impact impact;
    bool is_companion;
    BodyCopy a, b;
  };

  void take_out(Column<Impact*>& impacts, std::span<const Impact> companions, const SolverState& state,
                const Halo& halo);
  void drop_unrelated(const Halo& halo);

  std::vector<Sent> sent_;
  std::vector<std::uint32_t> strangers_;
};

}  // namespace throng::detail
