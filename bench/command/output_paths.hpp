// Refuses an output that cannot be written, or would cost the user another file. Each throws `InputError`, and changes
// nothing.
#pragma once

#include <string>
#include <vector>

#include "bench/command/run.hpp"

namespace throng::bench {

struct NamedOutput {
  std::string flag;
  std::string file;
};

std::vector<NamedOutput> named_outputs(const RunOptions& options);

/// Each can be written, and none would replace another.
void check_outputs(const RunOptions& options);

/// None would replace a file that the scene was made from. Only a checkpoint or a state table may give way to its
/// successor.
void check_inputs_are_safe(const RunOptions& options, const io::SceneSource& source);

}  // namespace throng::bench
