// The one call that throng needs from a library that passes messages. team.hpp builds all others on it.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <throng/export.hpp>

namespace throng {

THRONG_BEGIN_EXPORT

class Ranks {
 public:
  using Parcel = std::span<const std::byte>;

  Ranks(std::size_t rank, std::size_t count) : rank_(rank), count_(count) {}
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  virtual ~Ranks() = default;

  [[nodiscard]] std::size_t rank() const { return rank_; }
  [[nodiscard]] std::size_t count() const { return count_; }

  /// All ranks call it together. Each gives `parcels[r]` to rank r, and finds in `inboxes[r]` what that gave. If any
  /// raises the `alarm`, nothing is passed and all return false.
  [[nodiscard]] virtual bool exchange(std::span<const Parcel> parcels, std::span<std::vector<std::byte>> inboxes,
                                      bool alarm) noexcept = 0;

  /// How many calls of `Team::together` are under way.
  int depth = 0;

 private:
  std::size_t rank_, count_;
};

THRONG_END_EXPORT

}  // namespace throng
