// Finds one body's touches in a list of many.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "solver/contacts/slot_lists.hpp"
#include "solver/contacts/touch.hpp"

namespace throng::detail {

/// For a list that only grows. Each call is given that list.
class TouchIndex {
 public:
  void clear() {
    places_.clear();
    end_ = 0;
  }

  /// Takes in the touches that are new to it, but none before `first`.
  void extend(std::span<const Touch> touches, std::size_t first = 0);

  /// Appends those that name the body in a slot, in the order of the list.
  void find(std::uint32_t slot, std::span<const Touch> touches, std::vector<Touch>& found) const;

 private:
  SlotLists places_;
  std::size_t end_ = 0;
};

/// For a list that never changes, and that several worlds may search at once. It is built by the first search.
class SharedTouchIndex {
 public:
  SharedTouchIndex() = default;
  SharedTouchIndex(const SharedTouchIndex&) = delete;
  SharedTouchIndex(SharedTouchIndex&& other) noexcept : index_(std::move(other.index_)) {}
  SharedTouchIndex& operator=(const SharedTouchIndex&) = delete;
  SharedTouchIndex& operator=(SharedTouchIndex&&) = delete;
  ~SharedTouchIndex() = default;

  /// See `TouchIndex::find`.
  void find(std::uint32_t slot, std::span<const Touch> touches, std::vector<Touch>& found) const;

 private:
  mutable std::mutex mutex_;
  mutable std::unique_ptr<TouchIndex> index_;
};

/// A list that steps write anew. If the last was searched, the next is indexed as it is written, so that no search has
/// to go through it.
class TouchList {
 public:
  [[nodiscard]] std::span<const Touch> all() const { return touches_.first(touches_.size()); }

  void clear() {
    if (!touches_.empty()) indexes_at_once_ = std::exchange(searched_, false);
    touches_.clear();
    index_.clear();
  }

  void push_back(const Touch& touch) {
    touches_.push_back(touch);
    if (indexes_at_once_) index_.extend(all());
  }

  /// Empties it, for the caller to fill.
  [[nodiscard]] Column<Touch>& refill() {
    clear();
    return touches_;
  }

  /// See `TouchIndex::find`. Only one thread at a time may call it.
  void find(std::uint32_t slot, std::vector<Touch>& found) const {
    searched_ = true;
    index_.extend(all());
    index_.find(slot, all(), found);
  }

 private:
  Column<Touch> touches_;
  mutable TouchIndex index_;
  mutable bool searched_ = false;
  bool indexes_at_once_ = false;
};

}  // namespace throng::detail
