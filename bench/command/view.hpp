// `throng view`: hands over to the viewer, a program of its own so that the command needs no graphics library.
#pragma once

#include <span>

namespace throng::bench {

/// Replaces this process with `throng-view ARGUMENTS`, from beside this program or else from PATH. Throws `Error` if
/// there is none.
[[noreturn]] void start_viewer(std::span<char* const> arguments);

}  // namespace throng::bench
