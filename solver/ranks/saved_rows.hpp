// The parts of a checkpoint that have a record for each row of the body table, which ranks may share.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/bytes.hpp"
#include "soa/body_table.hpp"

namespace throng::detail {

/// Calls `write(row)` for each row, on the rank that owns it.
template <class Write>
void write_rows(ByteWriter& out, const BodyTable& bodies, Write write) {
  out.in_turns([&] {
    for (const std::uint32_t row : bodies.own_rows().items()) write(row);
  });
}

/// Calls `read(row)` for each row that this rank holds, and skips the others, which have so many `floats` each.
template <class Read>
void read_held_rows(ByteReader& in, const BodyTable& bodies, std::size_t floats, Read read) {
  const Share own = bodies.own_awake_rows();
  std::uint32_t next = 0;
  for (const Share& run : {Share(bodies.resting_count()), own}) {
    in.skip((run.first - next) * floats * sizeof(float));
    for (const std::uint32_t row : run.items()) read(row);
    next = run.end;
  }
  in.skip((bodies.size() - next) * floats * sizeof(float));
}

}  // namespace throng::detail
