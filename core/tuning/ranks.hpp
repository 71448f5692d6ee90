// Tuning of worlds that several ranks share. None of it changes a result.
#pragma once

#include <cstddef>
#include <cstdint>

namespace throng::detail::tuning {

/// Rows change ranks once the busiest has this much of the work that it would then have. Less would only chase noise.
inline constexpr double tolerated_imbalance = 1.04;
/// The work of tiles is measured in rounds that have at least this share of the awake bodies.
inline constexpr double least_measured_share = 0.9;
/// A body costs about as much as so many of its round pairs.
inline constexpr float pairs_per_body_cost = 2;
/// A pair that may have four points costs about as much as so many round ones.
inline constexpr float patch_pair_cost = 4;
/// When many rows move, their columns go a few at a time, so that no message has more values than this.
inline constexpr std::size_t cells_per_exchange = 1U << 19U;
/// Likewise for their records.
inline constexpr std::size_t records_per_exchange = 1U << 13U;
/// So often, a rank gives back the pages of its former ghosts. Those that it still needs cost a fault each.
inline constexpr std::uint64_t steps_between_sheddings = 16;
/// Likewise between steps, where each borrowed body may cost a page of every column.
inline constexpr std::size_t borrowings_between_sheddings = 64;
/// Likewise while bodies are added, whose rows all ranks write.
inline constexpr std::size_t new_rows_between_sheddings = 8192;

}  // namespace throng::detail::tuning
