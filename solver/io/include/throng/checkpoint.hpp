// Checkpoints as files. Link throng::io. docs/checkpoints.md has the guarantees and the format.
#pragma once

#include <filesystem>

#include <throng/io.hpp>

THRONG_BEGIN_EXPORT
namespace throng::io {

/// Writes the whole world, `dt`, and what `describe_script` says. The file is replaced only once the new one is
/// complete and on the disk. Throws `InputError` if the file cannot be made, and `Error` if a write fails.
/// Ranks that share the world all call it, and write one file.
void save_checkpoint(const std::filesystem::path& file, const Scene& scene);

/// Of `defaults` it takes `threads`, `isa`, `jobs` and `ranks`, which no file holds. The file may also hold the bytes
/// of `World::save`. Throws `InputError` if it is cut, damaged or of a later version of the format, or has what ranks
/// cannot do. On ranks, sleep is turned off if no body is asleep, and `ignored_settings` says so.
[[nodiscard]] Scene load_checkpoint(const std::filesystem::path& file, const WorldSettings& defaults = {});

/// Whether this is a regular file that begins as a checkpoint does, whatever its name.
[[nodiscard]] bool is_checkpoint(const std::filesystem::path& file);

}  // namespace throng::io
THRONG_END_EXPORT
