// Lets Ctrl-C, a batch system or a closed terminal end a run in good order.
#pragma once

namespace throng::bench {

/// From now on, the first SIGINT, SIGTERM, SIGHUP or SIGXCPU is only noted. A SIGINT or SIGTERM after it ends the
/// program at once. A signal that the program was started to ignore, as by `nohup`, stays ignored.
void defer_interruptions();

[[nodiscard]] bool interrupted();

/// If a signal was noted, ends the program by it. A shell then stops its script too, which no exit status makes it do.
void end_if_interrupted();

}  // namespace throng::bench
