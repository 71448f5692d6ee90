// Ranks as threads of one process, so that tests of shared worlds need no MPI and run under the sanitizers.
#pragma once

#include <algorithm>
#include <barrier>
#include <cstddef>
#include <exception>
#include <functional>
#include <span>
#include <thread>
#include <vector>

#include <gtest/gtest.h>

#include "solver/support/ranks.hpp"

namespace throng::test {

class ThreadRanks final : public Ranks {
 public:
  struct Table {
    explicit Table(std::size_t count) : parcels(count), alarms(count), barrier(static_cast<std::ptrdiff_t>(count)) {}

    std::vector<std::span<const Parcel>> parcels;
    std::vector<int> alarms;
    std::barrier<> barrier;
  };

  ThreadRanks(std::size_t rank, Table& table) : Ranks(rank, table.parcels.size()), table_(table) {}

  bool exchange(std::span<const Parcel> parcels, std::span<std::vector<std::byte>> inboxes,
                bool alarm) noexcept override {
    table_.parcels[rank()] = parcels;
    table_.alarms[rank()] = alarm ? 1 : 0;
    table_.barrier.arrive_and_wait();
    const bool calm = std::ranges::count(table_.alarms, 1) == 0;
    for (std::size_t from = 0; calm && from < count(); ++from)
      inboxes[from].assign(table_.parcels[from][rank()].begin(), table_.parcels[from][rank()].end());
    table_.barrier.arrive_and_wait();
    return calm;
  }

 private:
  Table& table_;
};

/// Calls `work(ranks)` on so many threads.
inline void on_ranks(std::size_t count, const std::function<void(Ranks&)>& work) {
  ThreadRanks::Table table(count);
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (std::size_t rank = 0; rank < count; ++rank) {
    threads.emplace_back([&, rank] {
      ThreadRanks ranks(rank, table);
      try {
        work(ranks);
      } catch (const std::exception& error) {
        ADD_FAILURE() << "rank " << rank << " of " << count << ": " << error.what();
      }
    });
  }
}

}  // namespace throng::test
