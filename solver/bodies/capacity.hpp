// Lets whatever makes many bodies refuse too many at once, and not when the memory is gone.
#pragma once

#include <cstddef>
#include <string>

#include <fmt/format.h>

#include <throng/error.hpp>

#include "soa/body_table.hpp"
#include "solver/support/memory.hpp"
#include "solver/support/ranks.hpp"

namespace throng::detail {

/// Somewhat less than a sphere that touches nothing takes in a world that steps.
inline constexpr double least_bytes_per_body = 640;

/// What every rank keeps of every body: its slot.
inline constexpr double bytes_per_body_elsewhere = 8;

/// Throws an `InputError` about `subject` if no world on this machine could have so many bodies, or its share of them.
inline void check_room_for_bodies(const std::string& subject, std::size_t count, const Ranks* ranks) {
  if (count > Tag::max_index) {
    throw InputError(subject, fmt::format("{} bodies are more than the limit of {} in a world", count, Tag::max_index));
  }
  const std::size_t shares = ranks == nullptr ? 1 : ranks->count();
  const std::size_t own = count / shares;
  const double needed =
      least_bytes_per_body * static_cast<double>(own) + bytes_per_body_elsewhere * static_cast<double>(count - own);
  if (const auto usable = static_cast<double>(usable_memory()); needed > usable) {
    const std::string where = shares == 1 ? "" : fmt::format(" on each of {} ranks", shares);
    throw InputError(subject, fmt::format("{} bodies need at least {} of memory{}, and this process is limited to {}",
                                          count, in_binary_units(needed), where, in_binary_units(usable)));
  }
}

}  // namespace throng::detail
