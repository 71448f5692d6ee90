// How ranks write one checkpoint, although none may hold it.
//
// Sizes come before what they measure, and the checksum covers them. So the ranks go through the sections twice: first
// all at once, only to count, and then in turn, passing their pieces to the first. Nothing is written over, so the
// output may be a pipe.
#pragma once

#include "solver/checkpoint/sections.hpp"
#include "solver/checkpoint/streams.hpp"

namespace throng::detail {

/// `write_all` must write the same both times.
void write_through_first_rank(const Team& team, FunctionRef<SectionWriter&> write_all, ByteOutput output);

}  // namespace throng::detail
