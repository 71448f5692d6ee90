// Lets Ctrl-C end a run in good order.
#pragma once

namespace throng::bench {

/// From now on, the first SIGINT or SIGTERM is only noted. The second ends the program at once.
void defer_interruptions();

[[nodiscard]] bool interrupted();

/// If a signal was noted, ends the program by it. A shell then stops its script too, which no exit status makes it do.
void end_if_interrupted();

}  // namespace throng::bench
