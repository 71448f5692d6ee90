// Copies rows of the body table, and the bodies' records, from rank to rank. All ranks make each call together.
#pragma once

#include <cstdint>
#include <span>

#include "solver/bodies/body_records.hpp"
#include "solver/bodies/population.hpp"
#include "solver/support/machine.hpp"

namespace throng::detail {

struct RowMove {
  std::uint32_t from, to;
};

/// The route's items are rows, counted from `first`. Rows that stay on this rank make their `moves` meanwhile. The
/// slots then lead to the new rows.
void fetch_rows(const Route& route, std::uint32_t first, std::span<const RowMove> moves, Population& population,
                const Machine& machine);

enum class Senders : std::uint8_t { keep_theirs, forget_theirs };

/// Call it before the rows move.
void fetch_records(const Route& route, Senders senders, const Population& population, BodyRecords& records);

}  // namespace throng::detail
