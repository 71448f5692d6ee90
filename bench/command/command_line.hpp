// The command line of `throng` and of `throng-mpi`.
#pragma once

#include "bench/command/cluster.hpp"

namespace throng::bench {

/// Returns the exit status, and has printed any error. With ranks, all call it, and `run` is the only subcommand.
[[nodiscard]] int obey_command_line(int argc, char** argv, const Cluster& cluster = {});

}  // namespace throng::bench
