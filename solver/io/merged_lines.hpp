// Brings the lines of a text from all ranks to the first, in order, and only a few MB at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "solver/support/team.hpp"

namespace throng::io {

/// One rank's lines, in the order of their keys. Only a few may have the same.
struct SortedLines {
  std::size_t count;
  std::function<std::uint64_t(std::size_t)> key_of;
  std::function<void(std::size_t, std::string&)> append_to;
};

using TakeLine = detail::FunctionRef<std::string_view>;

/// All ranks call it. On the first, it calls `take(line)` for the lines of all.
void merge_lines(const detail::Team& team, const SortedLines& own, TakeLine take);

}  // namespace throng::io
