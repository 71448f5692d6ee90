#include "solver/io/merged_lines.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace throng::io {
namespace {

/// The ranks share so many lines in each exchange, unless that leaves each too few to be worth one.
constexpr std::size_t lines_per_exchange = 16'384, least_lines_per_rank = 64;

struct KeyedLine {
  std::uint64_t key;
  std::size_t size;
  std::size_t start = 0;
};

/// `text` has the lines one after another.
void take_in_order(std::vector<KeyedLine>& lines, std::string_view text, TakeLine take) {
  std::size_t end = 0;
  for (KeyedLine& line : lines) line.start = std::exchange(end, end + line.size);
  std::ranges::stable_sort(lines, {}, &KeyedLine::key);
  for (const KeyedLine& line : lines) take(text.substr(line.start, line.size));
}

}  // namespace

void merge_lines(const detail::Team& team, const SortedLines& own, TakeLine take) {
  std::string text;
  if (team.size() == 1) {
    for (std::size_t i = 0; i < own.count; ++i, text.clear()) {
      own.append_to(i, text);
      take(text);
    }
    return;
  }
  const std::size_t quota = std::max(lines_per_exchange / team.size(), least_lines_per_rank);
  std::vector<KeyedLine> lines;
  for (std::size_t next = 0; team.any(next < own.count); text.clear(), lines.clear()) {
    // All send their lines up to the key at which the first of them has used its quota.
    const std::uint64_t last_key = team.least(next + quota <= own.count ? own.key_of(next + quota - 1) : UINT64_MAX);
    for (; next < own.count && own.key_of(next) <= last_key; ++next) {
      const std::size_t start = text.size();
      own.append_to(next, text);
      lines.push_back({own.key_of(next), text.size() - start});
    }
    team.collect(lines);
    team.collect(text);
    take_in_order(lines, text, take);
  }
}

}  // namespace throng::io
