// A checkpoint on its way to or from a file. Ranks that share the world make these calls together, within
// `Team::together`, and none of them holds more than a piece of the bytes.
#pragma once

#include <cstddef>
#include <span>

#include "solver/checkpoint/sections.hpp"

namespace throng::detail {

struct Simulation;

/// Takes the next bytes of a file.
using ByteOutput = FunctionRef<std::span<const std::byte>>;

THRONG_BEGIN_PRIVATE_EXPORT

/// Only the first rank calls `output`, and not before it is known that the world can be saved. `write_scene` fills the
/// last section, and may be called twice.
void write_checkpoint(const Simulation& world, FunctionRef<ByteWriter&> write_scene, ByteOutput output);

/// Fills a new world, which is of no use if this throws. Returns whether it has turned sleep off, which ranks do.
bool read_checkpoint(const SectionReader& reader, Simulation& world);

THRONG_END_EXPORT

}  // namespace throng::detail
