// Scratch of which each worker has its own.
//
// Which worker gets which task is up to the scheduler. Left to itself, a worker's scratch would grow whenever it first
// met a large task, however long the world had been steady. So all workers are given the room that any has needed.
#pragma once

#include <cstddef>
#include <ranges>
#include <tuple>
#include <utility>
#include <vector>

namespace throng::detail {

/// Gives each column of `a` and its twin in `b` the room of the larger. A type lists its columns, or members that have
/// some, by returning a `std::tie` from `columns()`. Or it does the work itself, in a `share_room` of its own.
template <class T>
void share_room(T& a, T& b) {
  if constexpr (requires { a.share_room(b); }) {
    a.share_room(b);
  } else if constexpr (std::ranges::range<T>) {
    for (auto twin = b.begin(); auto& item : a) share_room(item, *twin++);
  } else {
    [&]<std::size_t... Member>(std::index_sequence<Member...>) {
      (share_room(std::get<Member>(a.columns()), std::get<Member>(b.columns())), ...);
    }(std::make_index_sequence<std::tuple_size_v<decltype(a.columns())>>());
  }
}

template <class Scratch>
class PerWorker {
 public:
  /// Call it in each step, before the first loop that uses the scratch.
  void prepare(std::size_t workers) {
    if (scratch_.size() < workers) scratch_.resize(workers);
    // The first gathers the largest sizes on the way out, and hands them round on the way back.
    for (std::size_t worker = 1; worker < workers; ++worker) share_room(scratch_[0], scratch_[worker]);
    for (std::size_t worker = 1; worker + 1 < workers; ++worker) share_room(scratch_[0], scratch_[worker]);
  }

  Scratch& operator[](std::size_t worker) { return scratch_[worker]; }

 private:
  std::vector<Scratch> scratch_;
};

}  // namespace throng::detail
