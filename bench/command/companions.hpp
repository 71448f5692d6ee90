// `throng view` and `throng plot` hand over to programs of their own, so that the command needs no graphics library.
#pragma once

#include <span>

namespace throng::bench {

// Each replaces this process with the program from beside this one, or else from PATH. It throws `Error` if there is
// none.

/// `throng-view ARGUMENTS`
[[noreturn]] void start_viewer(std::span<char* const> arguments);
/// `throng-plot ARGUMENTS`
[[noreturn]] void start_plotter(std::span<char* const> arguments);

}  // namespace throng::bench
