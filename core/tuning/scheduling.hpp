// Tuning of when bodies are sorted, and of how work is cut up.
#pragma once

#include <cstddef>
#include <cstdint>

namespace throng::detail::tuning {

// These change the order of sums, and so the bits of a run.

/// A pair search costs about as much as the leaves' volumes. At this mean growth, a spatial sort soon pays for itself.
inline constexpr float tolerated_leaf_growth = 2.0F;
/// At this mean growth the tiles are already ragged, and many more pairs are solved twice.
inline constexpr float tidy_leaf_growth = 1.125F;
/// Ragged tiles take some steps to cost as much as a sort, so they are sorted only in each so many steps.
inline constexpr std::uint64_t steps_between_tidyings = 8;
/// The most buckets that one cut of the spatial sort counts bodies into. Their counts stay in the first-level cache.
inline constexpr std::uint32_t most_sort_buckets = 1024;
/// A cut may misplace one in so many bodies. A bucket with more is cut again, so that no outlier or lattice spoils it.
inline constexpr std::uint32_t bodies_per_misplaced = 256;
/// Bodies that lie so many times their extent from the sort's origin get a nearer one, or floats would blur them.
inline constexpr float furthest_sort_origin = 4096;
/// A tree of resting bodies stays apart from a new one if it has so many times the members. Each tree costs every
/// search.
inline constexpr std::size_t resting_tree_ratio = 4;
/// A smaller tree is sorted again whenever bodies come to rest, which takes some tens of microseconds.
inline constexpr std::size_t least_resting_tree = 256;
/// Groups of impacts are bundled into tasks of about so many, which fill a few blocks.
inline constexpr std::size_t impacts_per_task = 64;

// These change no result.

/// In a tile and a round. Scanning all pairs for so many disturbed bodies costs as much as listing every body's pairs.
inline constexpr std::size_t most_scanned_bodies = 24;
/// So few bodies stay in a core's own cache with all their contacts, and reading ahead would only cost time.
inline constexpr std::uint32_t bodies_in_cache = 1024;
/// In bytes. Prefetches run this far ahead of the work: enough to hide the latency of memory, and little of a cache.
inline constexpr std::size_t read_ahead_lead = 12'288;
/// The same for a kernel that works through the columns of the body table.
inline constexpr std::uint32_t rows_read_ahead = 64;
/// Bytes that a round pair may need, with its contact and its place in the cache, against `contact_memory_limit`.
inline constexpr std::uint64_t round_pair_bytes = 192;
/// The same for any other pair, which may have four points.
inline constexpr std::uint64_t patch_pair_bytes = 768;
/// Small groups of the methods that take contacts one at a time are bundled into tasks of about so many points.
inline constexpr std::size_t points_per_task = 64;
/// A world of so few has no loop that pays for waking a thread, and its scratch memory would be most of its size.
inline constexpr std::uint32_t bodies_in_small_world = 128;
/// Threads that share one world get about this much of the work done that they would with a world each.
inline constexpr double parallel_efficiency = 0.8;

}  // namespace throng::detail::tuning
