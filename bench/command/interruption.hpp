// Lets Ctrl-C, a batch system or a closed terminal end a run in good order.
#pragma once

#include "solver/support/team.hpp"

namespace throng::bench {

/// From now on, the first SIGINT, SIGTERM, SIGHUP or SIGXCPU is only noted. A SIGINT or SIGTERM after it ends the
/// program at once. A signal that the program was started to ignore, as by `nohup`, stays ignored.
///
/// For ranks no signal is the second, since a batch system and mpirun each send one. They also note SIGUSR1, which
/// mpirun passes on without killing them.
void defer_interruptions(const detail::Team& team);

/// Whether any rank has noted a signal. All then have.
[[nodiscard]] bool interrupted(const detail::Team& team);

/// If a signal was noted, ends the program by it. A shell then stops its script too, which no exit status makes it do.
void end_if_interrupted();

}  // namespace throng::bench
