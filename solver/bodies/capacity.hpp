// Lets whatever makes many bodies refuse too many at once, and not when the memory is gone.
#pragma once

#include <cstddef>
#include <string>

#include <fmt/format.h>

#include <throng/error.hpp>

#include "soa/body_table.hpp"
#include "solver/support/memory.hpp"

namespace throng::detail {

/// Somewhat less than a sphere that touches nothing takes in a world that steps.
inline constexpr double least_bytes_per_body = 640;

/// Throws an `InputError` about `subject` if no world on this machine could have so many bodies.
inline void check_room_for_bodies(const std::string& subject, std::size_t count) {
  if (count > Tag::max_index) {
    throw InputError(subject, fmt::format("{} bodies are more than the limit of {} in a world", count, Tag::max_index));
  }
  const double needed = least_bytes_per_body * static_cast<double>(count);
  if (const auto usable = static_cast<double>(usable_memory()); needed > usable) {
    throw InputError(subject, fmt::format("{} bodies need at least {} of memory, and this process is limited to {}",
                                          count, in_binary_units(needed), in_binary_units(usable)));
  }
}

}  // namespace throng::detail
