// What the benchmarks know of the engine's private layouts. Only internals.cpp includes its private headers.
#pragma once

#include "bench/benchmarks/suite.hpp"

namespace throng::bench {

/// The work of the step's kernels, for one item.
struct KernelWork {
  Work round_pair, corner_pair, face_pair;  ///< In one contact pass.
  Work point_joint, other_joint;            ///< In one substep.
  Work body_pass, integration, bounds, pair_search, thrusters;
};

const KernelWork& kernel_work();

}  // namespace throng::bench
