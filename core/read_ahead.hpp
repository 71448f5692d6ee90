// Fetches what later work will need into the cache, a little at a time, while the present work computes.
#pragma once

#include <cstddef>

#include "core/pack.hpp"
#include "core/tuning/scheduling.hpp"

namespace throng::detail {

/// A queue of ranges of memory. Asked for all at once, or out of order, much of it would never come: the processor
/// drops the requests that it has no room for. It is only a hint, and changes no result.
class ReadAhead {
 public:
  template <class T>
  void add(const T* items, std::size_t count) {
    if (count == 0 || count_ == most_ranges) return;
    const auto* first = reinterpret_cast<const char*>(items);
    ranges_[count_++] = {first, first + count * sizeof(T)};
    bytes_ += count * sizeof(T);
  }

  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  /// Sets the pace, so that all is fetched once the calls of `advance` add up to `work`, in any unit.
  void start(std::size_t work) {
    pace_ = bytes_ * unit_pace / sizeof(Chunk) / (work + 1);
    fetch(tuning::read_ahead_lead / sizeof(Chunk));
  }

  [[gnu::always_inline]] void advance(std::size_t work) {
    const std::size_t chunks = work * pace_ / unit_pace + 1;
    fetch(chunks < most_chunks_at_once ? chunks : most_chunks_at_once);
  }

 private:
  using Chunk = Array<Pack, 4>;
  struct Range {
    const char *next, *end;
  };

  static constexpr int most_ranges = 14;
  static constexpr std::size_t most_chunks_at_once = 10;
  static constexpr std::size_t unit_pace = 1U << 16U;  ///< One chunk for each unit of work.

  /// It may run a little past the end of a range, which a prefetch is allowed to.
  [[gnu::always_inline]] void fetch(std::size_t chunks) {
    if (present_.next >= present_.end) {
      if (taken_ == count_) return;
      present_ = ranges_[taken_++];
    }
#pragma GCC unroll 1
    for (std::size_t i = 0; i < chunks; ++i) prefetch(reinterpret_cast<const Chunk*>(present_.next) + i);
    present_.next += chunks * sizeof(Chunk);
  }

  Array<Range, most_ranges> ranges_;  ///< Set only up to `count_`, since clearing it would cost each loop.
  Range present_{};
  int taken_ = 0, count_ = 0;
  std::size_t bytes_ = 0, pace_ = 0;
};

}  // namespace throng::detail
