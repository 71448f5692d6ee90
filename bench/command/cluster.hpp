// What a run must know of the ranks that share it, in terms that need no MPI. The default is a process on its own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include <throng/settings.hpp>

namespace throng::bench {

/// As `mpi::Traffic`.
struct Traffic {
  std::uint64_t collectives = 0, messages = 0, bytes = 0;
};

struct Cluster {
  Ranks* ranks = nullptr;
  std::size_t ranks_on_machine = 1;
  int threads = 0;  ///< This rank's part of its machine's cores.
  /// What this rank has sent so far.
  std::function<Traffic()> traffic = [] { return Traffic{}; };
};

}  // namespace throng::bench
