#pragma once

#include <filesystem>

#include "solver/support/team.hpp"

namespace throng::io {

/// Every rank reads a scene's files for itself. Throws `InputError` on all if their copies of one differ, which would
/// give them different worlds. One that cannot be read is left for its reader to refuse.
void check_same_on_all_ranks(const std::filesystem::path& file, const detail::Team& team);

}  // namespace throng::io
